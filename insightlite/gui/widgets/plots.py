"""pyqtgraph plots in the window's colours."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QFrame, QToolTip

from insightlite.gui.theme import Theme
from insightlite.gui.widgets.labels import tooltip


class Plot(pg.PlotWidget):
    """It stays as it is drawn: no menu, no zoom."""

    def __init__(self, **options: Any) -> None:
        super().__init__(enableMenu=False, **options)
        self.tip_at: Callable[[QPointF], str] = lambda point: ""  # of a point in the plot's own units
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.scene().sigMouseMoved.connect(self._show_tip)

    def restyle(self, theme: Theme) -> None:
        self.setBackground(theme.surface)
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(theme.border)
            axis.setTextPen(theme.muted)
            axis.setTickFont(self.font())
            axis.enableAutoSIPrefix(False)

    def _show_tip(self, position: QPointF) -> None:
        QToolTip.showText(QCursor.pos(), tooltip(self.tip_at(self.getViewBox().mapSceneToView(position))), self)
