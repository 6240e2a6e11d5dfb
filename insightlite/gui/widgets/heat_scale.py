"""The key to a heat map's colours."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from insightlite.gui.state.services import Services
from insightlite.gui.theme import heat_colours

_BAR_PX, _GAP_PX = 64, 5


class HeatScale(QWidget):
    def __init__(self, services: Services, high: str = "100%") -> None:
        super().__init__()
        self._services = services
        self.set_high(high)

    def set_high(self, high: str) -> None:
        self._high, metrics = high, self.fontMetrics()
        self.setFixedSize(metrics.horizontalAdvance("0" + high) + _BAR_PX + 2 * _GAP_PX + 2, metrics.height())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._services.theme
        pixels = heat_colours(theme, np.linspace(0, 1, _BAR_PX))
        with QPainter(self) as painter:
            bar = QRectF(self.fontMetrics().horizontalAdvance("0") + _GAP_PX, self.height() / 2 - 4, _BAR_PX, 8)
            painter.drawImage(bar, QImage(pixels.data, _BAR_PX, 1, QImage.Format.Format_RGB32))
            painter.setPen(QColor(theme.muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignLeft, "0")
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignRight, self._high)
