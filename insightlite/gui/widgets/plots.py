"""pyqtgraph plots in the window's colours."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, Signal
from PySide6.QtGui import QCursor, QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QToolTip

from insightlite.gui.theme import Theme
from insightlite.gui.widgets.labels import tooltip

_TIP_MS = 60_000


class Plot(pg.PlotWidget):
    """It stays as it is drawn: no menu, no zoom."""

    clicked = Signal(QPointF)  # in the plot's own units

    def __init__(self, **options: Any) -> None:
        super().__init__(enableMenu=False, **options)
        self.tip_at: Callable[[QPointF], str] = lambda point: ""  # of a point in the plot's own units
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)
        self.setMouseEnabled(False, False)
        self.hideButtons()

    def restyle(self, theme: Theme) -> None:
        self.setBackground(theme.surface)
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(theme.border)
            axis.setTextPen(theme.muted)
            axis.setTickFont(self.font())
            axis.enableAutoSIPrefix(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint())))

    def viewportEvent(self, event: QEvent) -> bool:
        is_tip = event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent)
        if is_tip or (isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove):
            point = self.getViewBox().mapSceneToView(self.mapToScene(self.mapFromGlobal(QCursor.pos())))
            QToolTip.showText(QCursor.pos(), tooltip(self.tip_at(point)), self, QRect(), _TIP_MS)
        return is_tip or bool(super().viewportEvent(event))
