"""The ratio of every pipe of every core, with its mean and range beside it."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from insightlite.gui.state.services import Services
from insightlite.gui.widgets.heat_grid import HeatGrid
from insightlite.output.charts.core_map import CoreMap, MapRow
from insightlite.support.i18n import _
from insightlite.wording import board_phrases, numbers
from insightlite.wording.palette import pipe_colour

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_COLUMN_SAMPLES = ("cubecore0  ", "▮ VECTOR", " 100.0%", "   88–100%", " ")


class PipeMap(HeatGrid):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.rows: list[MapRow] = []
        self._columns: list[str] = []
        self._edges = np.cumsum([0, *map(self.fontMetrics().horizontalAdvance, _COLUMN_SAMPLES)]).tolist()
        self._line_px = self.fontMetrics().height()

    def show_map(self, shown: CoreMap) -> None:
        self.rows, self._columns, self.tip_of, self.text_of = shown.rows, shown.columns, shown.tip, shown.text
        self.values = shown.values if shown.rows else np.full((1, 1), np.nan)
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
        blocks, width = len(self._columns), self.cell_area(0, 0).width()
        least = (self.fontMetrics().horizontalAdvance(max(self._columns, key=len, default="")) + 4) / max(width, 1e-6)
        power = 10 ** max(0, math.floor(math.log10(least)))
        for block in range(0, blocks, next(power * step for step in (1, 2, 5, 10) if power * step >= least)):
            centre = self.cell_area(0, block).center().x()
            painter.drawText(
                QRectF(centre - 30, 0, 60, self._line_px), Qt.AlignmentFlag.AlignCenter, self._columns[block]
            )
        for index, row in enumerate(self.rows):
            cell = self.cell_area(index, 0)
            place = cell.top(), cell.height()
            if index == 0 or row.part != self.rows[index - 1].part:
                write(0, *place, row.part, theme.muted)
                painter.fillRect(
                    QRectF(0, round(cell.top()), self.width() - 1, 1), QColor(theme.muted if index else theme.border)
                )
            if row.is_pipe:
                painter.fillRect(QRectF(edges[1], cell.center().y() - 5, 4, 10), QColor(pipe_colour(row.title)))
            write(1, *place, row.title, theme.text if row.is_pipe else theme.muted)
            if row.ratio:
                write(2, *place, numbers.pipe_ratio(row.ratio.mean), theme.text)
                write(3, *place, board_phrases.range_text(row.ratio), theme.muted)
