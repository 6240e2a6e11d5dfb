"""One figure of every core as bars. The axis starts at 0, so a small spread looks small."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from insightlite.gui.theme import Theme
from insightlite.gui.widgets.labels import plain_label, tooltip
from insightlite.gui.widgets.plots import Plot
from insightlite.model.board import Loads
from insightlite.model.fields import Field, Unit
from insightlite.support.i18n import _
from insightlite.wording import board_phrases, numbers
from insightlite.wording.palette import part_colour

_GROUP_WIDTH = 0.84


class LoadChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.spread = plain_label(), plain_label(muted=True, wrap=True)
        self.plot = Plot()
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plot.setMinimumHeight(64)
        self.plot.setMaximumHeight(self.fontMetrics().height() * 16)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(1)
        column.addWidget(self.title)
        column.addWidget(self.plot, 1)
        column.addWidget(self.spread)
        column.addStretch()

    def show_field(self, loads: Loads, field: Field, places: int, theme: Theme) -> None:
        self.title.setText(field.name)
        self.title.setToolTip(tooltip(field.meaning))
        self.spread.setText("\n".join(board_phrases.load_texts(loads, field)))
        self.plot.restyle(theme)
        self.plot.setVisible(not np.isnan(field.values).all())
        self.plot.clear()
        parts, slot = np.unique(loads.part, return_inverse=True)
        width, is_known = _GROUP_WIDTH / max(1, len(parts)), ~np.isnan(field.values)
        xs = loads.place + (slot + 0.5) * width - _GROUP_WIDTH / 2
        for part in parts.tolist():
            if (shown := is_known & (loads.part == part)).any():
                bars: dict[str, Any] = {"x": xs[shown], "height": field.values[shown], "width": width}
                self.plot.addItem(pg.BarGraphItem(**bars, brush=part_colour(part), pen=pg.mkPen(None)))
        top = 1.0 if field.unit is Unit.FRACTION else float(np.max(field.values[is_known], initial=0))
        self.plot.setRange(xRange=(-0.6, places - 0.4), yRange=(0, (top or 1) * 1.12), padding=0)
        labels = {0.0: "0", top: "100%" if field.unit is Unit.FRACTION else numbers.quantity(top, field.unit)}
        self.plot.getAxis("left").setTicks([list(labels.items()) if is_known.any() else []])
        self.plot.getAxis("left").setStyle(hideOverlappingLabels=False)
        self.plot.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance(labels[top]) + 10)
        self.plot.getAxis("bottom").setTicks([[(x, str(x)) for x in range(0, places, max(1, -(-places // 5)))]])

        def tip_at(point: QPointF) -> str:
            if not len(xs) or abs(xs[(index := int(np.abs(xs - point.x()).argmin()))] - point.x()) > 0.5:
                return ""
            value = numbers.quantity(field.values[index], field.unit)
            return _("{name}: {value}").format(name=loads.name(index), value=value)

        self.plot.tip_at = tip_at
