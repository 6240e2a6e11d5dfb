"""The ratio of every pipe of every block, with its mean and range beside it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from insightlite.analysis.board.counters import PipeSpread, pipe_spreads
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.heat_grid import HeatGrid
from insightlite.model.board import Board
from insightlite.model.fields import known
from insightlite.support.i18n import _
from insightlite.wording import board_phrases, numbers
from insightlite.wording.palette import pipe_colour

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_COLUMN_SAMPLES = ("vector0  ", "▮ VECTOR", " 100.0%", "   88–100%", " ")


class _Row(NamedTuple):
    part: str
    pipe: PipeSpread | None  # None stands for a part that did no work in any block
    sub_block: NDArray[np.intp]  # by block; -1 where there is none


class PipeMap(HeatGrid):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.rows: list[_Row] = []
        self._board: Board | None = None
        self._edges = np.cumsum([0, *map(self.fontMetrics().horizontalAdvance, _COLUMN_SAMPLES)]).tolist()
        self._line_px = self.fontMetrics().height()
        self.tip_of, self.text_of = self._tip, self._text

    def show_board(self, board: Board) -> None:
        self._board, self.rows, sub_blocks = board, [], board.sub_blocks
        for part in np.unique(sub_blocks.part).tolist():
            is_part, by_block = sub_blocks.part == part, np.full(board.blocks, -1)
            by_block[sub_blocks.block[is_part]] = np.flatnonzero(is_part)
            pipes = pipe_spreads(sub_blocks, is_part & sub_blocks.counts)
            self.rows += [_Row(part, pipe, by_block) for pipe in pipes] or [_Row(part, None, by_block)]
        self.values = np.full((len(self.rows), board.blocks), np.nan)
        for values, row in zip(self.values, self.rows, strict=True):
            if row.pipe:
                is_shown = (row.sub_block >= 0) & sub_blocks.counts[row.sub_block]
                values[is_shown] = sub_blocks.pipes[row.pipe.pipe].ratio[row.sub_block[is_shown]]
        self.setMinimumHeight((len(self.rows) + 1) * self._line_px + 4)
        self.setMaximumHeight(len(self.rows) * self._line_px * 5 // 2 + self._line_px + 4)
        self.update()

    def grid_area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(self._edges[-1], self._line_px + 3, -1, -1)

    def paint_margins(self, painter: QPainter) -> None:
        theme, edges = self.services.theme, self._edges

        def write(column: int, top: float, height: float, text: str, colour: str) -> None:
            painter.setPen(QColor(colour))
            area = QRectF(edges[column] + (8 if column == 1 else 0), top, edges[column + 1] - edges[column], height)
            painter.drawText(area, _LEFT if column < 2 else _RIGHT, text)

        for column, title in ((2, _("Mean")), (3, _("Range"))):
            write(column, 0, self._line_px, title, theme.muted)
        blocks, width = self.values.shape[1], self.cell_area(0, 0).width()
        least = (self.fontMetrics().horizontalAdvance(str(blocks)) + 4) / max(width, 1e-6)
        power = 10 ** max(0, math.floor(math.log10(least)))
        for block in range(0, blocks, next(power * step for step in (1, 2, 5, 10) if power * step >= least)):
            centre = self.cell_area(0, block).center().x()
            painter.drawText(QRectF(centre - 30, 0, 60, self._line_px), Qt.AlignmentFlag.AlignCenter, str(block))
        for index, row in enumerate(self.rows):
            cell = self.cell_area(index, 0)
            place = cell.top(), cell.height()
            if index == 0 or row.part != self.rows[index - 1].part:
                write(0, *place, row.part, theme.muted)
                painter.fillRect(
                    QRectF(0, round(cell.top()), self.width() - 1, 1), QColor(theme.muted if index else theme.border)
                )
            if row.pipe:
                painter.fillRect(QRectF(edges[1], cell.center().y() - 5, 4, 10), QColor(pipe_colour(row.pipe.pipe)))
                write(1, *place, row.pipe.pipe, theme.text)
                write(2, *place, numbers.pipe_ratio(row.pipe.ratio.mean), theme.text)
                write(3, *place, board_phrases.range_text(row.pipe.ratio), theme.muted)
            else:
                write(1, *place, self._why_blank(row), theme.muted)

    def _why_blank(self, row: _Row) -> str:
        assert self._board
        return _("idle") if self._board.sub_blocks.is_idle[row.sub_block[row.sub_block >= 0]].all() else numbers.MISSING

    def _text(self, row: int, block: int) -> str:
        index, value = self.rows[row].sub_block[block], known(self.values[row, block])
        if value is not None:
            return f"{value * 100:.0f}" + ("!" if value > 1.005 else "")
        return (
            board_phrases.DOUBT_MARK if self._board and index >= 0 and self._board.sub_blocks.is_doubtful[index] else ""
        )

    def _tip(self, row: int, block: int) -> str:
        index, pipe = int(self.rows[row].sub_block[block]), self.rows[row].pipe
        if self._board is None or index < 0:
            return ""
        sub_blocks = self._board.sub_blocks
        name, time = sub_blocks.name(index), numbers.microseconds(sub_blocks.time_us[index])
        if sub_blocks.is_doubtful[index]:
            return _("{name} claims {time}, which contradicts the task's duration.").format(name=name, time=time)
        if sub_blocks.is_idle[index] or pipe is None:
            return _("{name} ran for {time}, and has no work to show.").format(name=name, time=time)
        ratio = numbers.pipe_ratio(known(self.values[row, block]))
        return _("{name}: {pipe} is busy for {ratio} of {time}.").format(
            name=name, pipe=pipe.pipe, ratio=ratio, time=time
        )
