"""How long each core ran, before and after, on one scale."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from insightlite.gui.theme import Theme
from insightlite.gui.widgets.labels import ElidedLabel
from insightlite.gui.widgets.plots import Plot
from insightlite.support.i18n import _
from insightlite.wording import numbers
from insightlite.wording.compare_phrases import load_caption


class BalanceChart(QWidget):
    def __init__(self, lines_high: int = 9) -> None:
        super().__init__()
        self.captions, self.plots = [ElidedLabel(muted=False), ElidedLabel(muted=False)], [Plot(), Plot()]
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 4, 8, 0)
        for caption, plot in zip(self.captions, self.plots, strict=True):
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            column = QVBoxLayout()
            column.addWidget(caption)
            column.addWidget(plot, 1)
            row.addLayout(column, 1)
        self.setFixedHeight(self.fontMetrics().height() * lines_high)

    def show_times(self, sides: tuple[list[float], list[float]] | None, theme: Theme) -> None:
        self.setVisible(sides is not None)
        if sides is None:
            return
        longest_us, most_cores = max(map(max, sides)), max(map(len, sides))
        for side, (label, colour) in enumerate(((_("Before"), theme.muted), (_("After"), theme.accent))):
            times_us, plot = sides[side], self.plots[side]
            self.captions[side].setText(load_caption(label, times_us))
            plot.clear()
            plot.restyle(theme)
            bars = pg.BarGraphItem(
                x=np.arange(len(times_us)), height=times_us, width=0.8, brush=colour, pen=pg.mkPen(None)
            )
            plot.addItem(bars)
            plot.setRange(xRange=(-0.6, most_cores - 0.4), yRange=(0, longest_us * 1.12), padding=0)
            plot.getAxis("left").setTicks([[(0, "0"), (longest_us, top := numbers.microseconds(longest_us))]])
            plot.getAxis("left").setStyle(hideOverlappingLabels=False)
            plot.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance(top) + 10)
            plot.getAxis("bottom").setTicks([[]])
            plot.getAxis("bottom").setHeight(self.fontMetrics().height() // 2)
            plot.tip_at = partial(_time_at, times_us)


def _time_at(times_us: list[float], point: QPointF) -> str:
    return numbers.microseconds(times_us[at]) if 0 <= (at := round(point.x())) < len(times_us) else ""
