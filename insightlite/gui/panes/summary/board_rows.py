"""The summary tree of hardware counters: means by side, then every sub-block; or the ratios of launches."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.board.counters import mean_of, pipes_of
from insightlite.analysis.pipe_use import of_sub_block
from insightlite.model.board import SubBlocks
from insightlite.support.i18n import _
from insightlite.tables import cells
from insightlite.tables.levels import Cell, TreeLevel
from insightlite.tables.pipes import OF_A_BOARD, doubted, pipes_table, tables_by_side
from insightlite.wording import board_phrases
from insightlite.wording.palette import pipe_colour

_NAME, _RATIO, _TIME = 0, 1, 3


class SubBlockRows(TreeLevel):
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
                doubted(time)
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

    def children(self, row: int) -> TreeLevel:
        if row < len(self.sides):
            return tables_by_side(self._sub_blocks)[self.sides[row][0]]
        pipes = of_sub_block(self._sub_blocks, row - len(self.sides)).pipes
        return pipes_table([pipe._replace(ratios=None) for pipe in pipes], OF_A_BOARD)
