"""A grid of fractions as colours. Its cost follows its pixels, not its cells."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from insightlite.gui.state.services import Services
from insightlite.gui.theme import heat_colours, text_colour_on
from insightlite.gui.widgets.labels import resized, tooltip
from insightlite.model.fields import Values

_MIN_RULED_PX = 7


class HeatGrid(QWidget):
    cell_clicked = Signal(int, int)  # row, column

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self.values: Values = np.full((1, 1), np.nan)
        self.tip_of: Callable[[int, int], str] = lambda row, column: ""
        self.text_of: Callable[[int, int], str] | None = None
        self.marked: tuple[int | None, int] | None = None  # with no row, the whole column
        self.selected: list[tuple[int, int]] = []

    def grid_area(self) -> QRectF:
        return QRectF(self.rect())

    def cell_area(self, row: int, column: int) -> QRectF:
        area, (rows, columns) = self.grid_area(), self.values.shape
        width, height = area.width() / columns, area.height() / rows
        return QRectF(area.left() + column * width, area.top() + row * height, width, height)

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        area, (rows, columns) = self.grid_area(), self.values.shape
        row, column = (
            (point.y() - area.top()) / area.height() * rows,
            (point.x() - area.left()) / area.width() * columns,
        )
        return (int(row), int(column)) if 0 <= row < rows and 0 <= column < columns else None

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, area, (rows, columns) = self.services.theme, self.grid_area(), self.values.shape
        pixels = heat_colours(theme, self.values)
        with QPainter(self) as painter:
            painter.drawImage(area, QImage(pixels.data, columns, rows, QImage.Format.Format_RGB32))
            first = self.cell_area(0, 0)
            painter.setPen(QPen(QColor(theme.surface), 1))
            if first.width() >= _MIN_RULED_PX:
                xs = (round(self.cell_area(0, column).left()) for column in range(1, columns))
                painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in xs])
            if first.height() >= _MIN_RULED_PX:
                ys = (round(self.cell_area(row, 0).top()) for row in range(1, rows))
                painter.drawLines([QLineF(area.left(), y, area.right(), y) for y in ys])
            if self.text_of and first.width() >= self.fontMetrics().horizontalAdvance("?") + 2:
                painter.setFont(
                    resized(self.font(), 0.85 if first.width() < self.fontMetrics().horizontalAdvance("8888") else 1)
                )
                longest = 4 if first.width() >= painter.fontMetrics().horizontalAdvance("88") + 3 else 0
                for (row, column), pixel in np.ndenumerate(pixels):
                    if len(text := self.text_of(row, column)) > longest and text != "?":
                        continue
                    painter.setPen(QColor(text_colour_on(f"#{pixel & 0xFFFFFF:06X}")))
                    painter.drawText(self.cell_area(row, column), Qt.AlignmentFlag.AlignCenter, text)
            if self.marked:
                marked_row, column = self.marked
                box = self.cell_area(marked_row or 0, column)
                painter.setPen(QPen(QColor(theme.accent), 2))
                painter.drawRect(
                    box.united(self.cell_area(rows - 1, column)) if marked_row is None else box.adjusted(-2, -2, 2, 2)
                )
            painter.setPen(QPen(QColor(theme.accent), 2))
            for cell in self.selected:
                painter.drawRect(self.cell_area(*cell).adjusted(1, 1, -1, -1))
            painter.setFont(self.font())
            self.paint_margins(painter)

    def paint_margins(self, painter: QPainter) -> None:
        """For whatever lies outside `grid_area`."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self.cell_at(event.position()):
            self.cell_clicked.emit(*cell)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            cell = self.cell_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(self.tip_of(*cell) if cell else ""), self)
            return True
        return super().event(event)
