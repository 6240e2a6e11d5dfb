"""What each source line cost before and after."""

from collections.abc import Callable
from dataclasses import dataclass

from insightlite.analysis.compare.figures import time_difference
from insightlite.analysis.compare.source_diff import DiffRow, FileDiff, diff_files
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.timeline.lines import LineCost, LineCosts
from insightlite.model.code import Frame
from insightlite.model.timeline import PS_PER_US


@dataclass(frozen=True)
class LineSide:
    """A line that is gone, or never ran, cost 0. None is a figure that this kind of run does not have."""

    time_us: float | None
    wait_us: float | None
    critical_us: float | None
    instructions: int


@dataclass(frozen=True)
class LineChange:
    diff: FileDiff
    pair: DiffRow
    before: LineSide
    after: LineSide

    @property
    def change_us(self) -> float | None:
        return time_difference(self.before.time_us, self.after.time_us)

    @property
    def frame(self) -> Frame:
        """Where it is now; or where it was."""
        if self.pair.after is None:
            return Frame(self.diff.before_file or "", self.pair.before or 0)
        return Frame(self.diff.file, self.pair.after)

    @property
    def code(self) -> str:
        for lines, number in ((self.diff.after_lines, self.pair.after), (self.diff.before_lines, self.pair.before)):
            if number and number <= len(lines):
                return " ".join(lines[number - 1][:1000].split())
        return ""


def line_changes(
    before: Analysis, after: Analysis, checkpoint: Callable[[], None]
) -> tuple[list[FileDiff], list[LineChange]]:
    """Both come largest change first. There are none unless both runs have lines."""
    if not (before.lines.user_lines and after.lines.user_lines):
        return [], []
    diffs = diff_files(*_texts(before, after), checkpoint)
    costs: dict[tuple[FileDiff, DiffRow], list[LineCost | None]] = {}
    for is_after, analysis in ((False, before), (True, after)):
        by_file = {diff.after_file if is_after else diff.before_file: diff for diff in diffs}
        for cost in analysis.lines.user_lines:
            diff = by_file[cost.frame.file]
            costs.setdefault((diff, diff.pair_of(cost.frame.line, is_after)), [None, None])[is_after] = cost
    changes = [
        LineChange(diff, pair, _side(before, old), _side(after, new)) for (diff, pair), (old, new) in costs.items()
    ]
    changes.sort(key=lambda c: (-abs(c.change_us or 0), -abs(c.after.instructions - c.before.instructions)))
    return list(dict.fromkeys(change.diff for change in changes)), changes


def _texts(before: Analysis, after: Analysis) -> tuple[dict[str, str], dict[str, str]]:
    """Only embedded text will do: a file on this machine may be of either build, or of neither."""

    def of(analysis: Analysis) -> dict[str, str]:
        return {
            line.frame.file: analysis.profile.code.sources.get(line.frame.file, "")
            for line in analysis.lines.user_lines
        }

    old, new = of(before), of(after)
    # A file of which nothing ran any longer is still there.
    return (
        {**{file: text for file, text in before.profile.code.sources.items() if file in new}, **old},
        {**{file: text for file, text in after.profile.code.sources.items() if file in old}, **new},
    )


def _side(analysis: Analysis, cost: LineCost | None) -> LineSide:
    costs: LineCosts = analysis.lines
    is_timed = analysis.profile.kept.lines_are_timed if analysis.profile.kept else costs.table is None

    def in_us(time_ps: int | None, is_known: bool) -> float | None:
        return (time_ps or 0) / PS_PER_US if is_known else None

    return LineSide(
        in_us(cost.time_ps if cost else 0, is_timed),
        in_us(cost.wait_ps if cost else 0, is_timed and costs.wait_ps is not None),
        in_us(cost.critical_ps if cost else 0, is_timed and costs.path_ps is not None),
        cost.instructions if cost else 0,
    )
