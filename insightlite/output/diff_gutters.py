"""The figures beside both sides of a source diff. Their bars share one scale."""

from insightlite.analysis.compare.comparison import Comparison
from insightlite.analysis.compare.lines import LineSide
from insightlite.analysis.compare.source_diff import FileDiff
from insightlite.support.i18n import _
from insightlite.tables.levels import Cell
from insightlite.wording import numbers


class Gutters:
    def __init__(self, comparison: Comparison) -> None:
        self._is_timed = all(line.change_us is not None for line in comparison.lines)
        self.title = _("Work") if self._is_timed else _("Instructions")
        self._sides = {
            (line.diff, number, is_after): side
            for line in comparison.lines
            for is_after, number, side in ((False, line.pair.before, line.before), (True, line.pair.after, line.after))
        }
        self._most = max(map(self._weight, self._sides.values()), default=0) or 1

    def cell(self, diff: FileDiff, line: int, is_after: bool) -> Cell:
        if (side := self._sides.get((diff, line, is_after))) is None:
            return Cell("")
        text = numbers.microseconds(side.time_us) if self._is_timed else numbers.count(side.instructions)
        return Cell(text, self._weight(side) / self._most, is_muted=not self._weight(side))

    def _weight(self, side: LineSide) -> float:
        return (side.time_us or 0) if self._is_timed else side.instructions
