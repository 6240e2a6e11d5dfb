"""The summary tree of hardware counters: means by side, then every sub-block; or the ratios of launches."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.board import PipeSpread, mean_of, pipe_spreads, pipes_of
from insightlite.model.board import SubBlocks
from insightlite.model.launches import SidePipe
from insightlite.output import board_phrases, cells
from insightlite.output.palette import pipe_colour
from insightlite.output.rows import Cell, Column, ListedRows, Rows
from insightlite.support.i18n import _

_NAME, _RATIO, _TIME = 0, 1, 3


def board_columns() -> list[Column]:
    return [
        Column(_("Sub-block / pipe"), _("A sub-block is one block's part on one cube or vector core.")),
        Column(_("Ratio"), _("Busy time over the sub-block's own time. ! is above 100%, as the counter has it."), "%"),
        Column(_("Range"), _("The lowest and highest ratio among the working sub-blocks.")),
        Column(_("Time"), _("A pipe's busy time, a sub-block's own time. For several, the mean."), "µs"),
        Column(_("Wait"), _("Time blocked on a flag. On a board it can overlap the busy time."), "µs"),
        Column(_("Instr."), _("Instructions executed. For several sub-blocks, the mean.")),
    ]


def launch_columns() -> list[Column]:
    return [
        Column(_("Side / pipe"), ""),
        Column(_("Ratio"), _("Busy time over the cores' time, weighted by duration."), "%"),
    ]


def _pipe_name(pipe: str) -> Cell:
    return Cell(pipe, tip=board_phrases.scalar_caveat() if pipe == "SCALAR" else "")


def launch_rows(ratios: dict[SidePipe, float]) -> ListedRows:
    sides = list(dict.fromkeys(pipe.side for pipe in ratios))
    pipes = [
        ListedRows(
            [[_pipe_name(p.pipe), cells.share(r, pipe_colour(p.pipe))] for p, r in ratios.items() if p.side == side]
        )
        for side in sides
    ]
    names = (_("{side} cores").format(side=board_phrases.side_name(side)).capitalize() for side in sides)
    return ListedRows([[Cell(name, is_bold=True), cells.EMPTY] for name in names], pipes)


def _pipe_rows(pipes: list[PipeSpread], has_range: bool, is_doubtful: bool = False) -> Rows:
    rows = []
    for pipe in pipes:
        ratio = cells.share(pipe.ratio.mean, pipe_colour(pipe.pipe))
        spread = Cell(board_phrases.range_text(pipe.ratio), is_muted=True) if has_range else cells.EMPTY
        times = cells.microseconds(pipe.busy_us), cells.microseconds(pipe.wait_us)
        figures = [ratio, spread, *times, cells.count(pipe.instructions)]
        rows.append([_pipe_name(pipe.pipe), *(map(_doubted, figures) if is_doubtful else figures)])
    return ListedRows(rows)


def _doubted(cell: Cell) -> Cell:
    if cell.value is None:
        return cell
    return cell._replace(text=board_phrases.DOUBT_MARK + cell.text, bar=None, is_muted=True)


class SubBlockRows(Rows):
    """The first rows stand for the sides."""

    def __init__(self, sub_blocks: SubBlocks) -> None:
        self._sub_blocks = sub_blocks
        self.sides = list(sub_blocks.working_sides().items())

    def __len__(self) -> int:
        return len(self.sides) + len(self._sub_blocks)

    def key(self, row: int) -> Hashable:
        return self.sides[row][0] if row < len(self.sides) else row - len(self.sides)

    def block(self, row: int) -> int | None:
        return None if row < len(self.sides) else int(self._sub_blocks.block[row - len(self.sides)])

    def tiers(self) -> Sequence[int]:
        return [0] * len(self.sides) + np.where(self._sub_blocks.counts, 1, 2).tolist()  # type: ignore[no-any-return]

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        sub_blocks = self._sub_blocks
        keys: NDArray[Any] = sub_blocks.time_us if column == _TIME else np.arange(len(sub_blocks))
        if column == _RATIO and sub_blocks.pipes:
            keys = np.fmax.reduce([counters.ratio for counters in sub_blocks.pipes.values()])
        return np.append(np.zeros(len(self.sides)), keys)

    def cell(self, row: int, column: int) -> Cell:
        sub_blocks, index = self._sub_blocks, row - len(self.sides)
        if index < 0:
            side, chosen = self.sides[row]
            if column == _NAME:
                return Cell(
                    board_phrases.side_text(side, int(chosen.sum())),
                    tip=_("Means. Idle sub-blocks are left out."),
                    is_bold=True,
                )
            return cells.microseconds(mean_of(sub_blocks.time_us[chosen])) if column == _TIME else cells.EMPTY
        if column == _NAME:
            return Cell(sub_blocks.name(index), is_muted=not sub_blocks.counts[index])
        if column == _TIME:
            time = cells.microseconds(sub_blocks.time_us[index])
            return (
                _doubted(time)
                if sub_blocks.is_doubtful[index]
                else time._replace(is_muted=bool(sub_blocks.is_idle[index]))
            )
        if sub_blocks.is_idle[index]:
            return Cell(_("idle"), is_muted=True) if column == _RATIO else cells.EMPTY
        busiest = max(pipes_of(sub_blocks, index), key=lambda pipe: pipe.ratio.mean, default=None)
        if busiest is None or column != _RATIO or sub_blocks.is_doubtful[index]:
            return cells.EMPTY
        tip = _("Its busiest pipe: {pipe}").format(pipe=busiest.pipe)
        return cells.share(busiest.ratio.mean, pipe_colour(busiest.pipe))._replace(tip=tip)

    def has_children(self, row: int) -> bool:
        return bool(self._sub_blocks.pipes)

    def children(self, row: int) -> Rows:
        sub_blocks, index = self._sub_blocks, row - len(self.sides)
        if index < 0:
            return _pipe_rows(pipe_spreads(sub_blocks, self.sides[row][1]), has_range=True)
        return _pipe_rows(pipes_of(sub_blocks, index), False, bool(sub_blocks.is_doubtful[index]))
