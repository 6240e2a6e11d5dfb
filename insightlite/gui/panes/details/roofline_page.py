"""The roofline. The plot's units are the logarithms; its axes are labelled with the figures."""

import math
from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QComboBox, QLabel, QSizePolicy

from insightlite.analysis.board.roofline import ridge, roofline_verdict
from insightlite.gui.panes.details.page import Page
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.theme import Theme
from insightlite.gui.widgets.labels import ElidedLabel, plain_label
from insightlite.gui.widgets.plots import Plot
from insightlite.model.board import Board, RoofPoint
from insightlite.output.charts.roofline_layout import (
    Bounds,
    bounds_of,
    place_of,
    roof_labels,
    roof_of,
    share_text,
    ticks,
)
from insightlite.support.i18n import _, sentences
from insightlite.wording import board_phrases, limit_phrases, numbers
from insightlite.wording.palette import series_colour

_REACH_PX, _LEAST_PX = 14, 150
_SYMBOLS = {"o": "●", "s": "■", "t1": "▲", "d": "◆", "t": "▼", "star": "★"}


class RooflinePage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._state: ProfileState | None = None
        self.points: list[RoofPoint] = []
        self.verdict, self.charts, self._note = plain_label(wrap=True), QComboBox(), ElidedLabel()
        self.charts.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._note.setText(_("Roofs are for the whole chip, however few cores the kernel uses"))
        self.plot, self._legend = Plot(), QLabel()
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plot.setMinimumHeight(_LEAST_PX)
        self.plot.tip_at = self.tip_at
        self.plot.showGrid(True, True, 0.6)
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._legend.setWordWrap(True)
        self.column.addWidget(self.verdict)
        self.add_row(self.charts, self._note, stretched=1)
        self.column.addWidget(self.plot, 1)
        self.column.addWidget(self._legend)
        self.charts.activated.connect(self._choose_chart)

    def show_board(self, state: ProfileState, board: Board) -> None:
        self._state, theme, verdict = state, self.services.theme, roofline_verdict(board)
        self.verdict.setText(sentences(board_phrases.verdict_text(verdict), limit_phrases.roofline_origin(board)))
        self.charts.clear()
        self.charts.addItems([chart.title for chart in board.rooflines])
        chosen, usual = state.memory.roofline_chart, verdict.chart if verdict else 0
        self.charts.setCurrentIndex(usual if chosen is None else chosen)
        self.points = board.rooflines[self.charts.currentIndex()].points

        plot = self.plot
        plot.clear()
        plot.restyle(theme)
        bounds = bounds_of(self.points)
        legend = []
        for index, point in enumerate(self.points):
            colour, (symbol, sign) = series_colour(index), list(_SYMBOLS.items())[index % len(_SYMBOLS)]
            knee, roof = math.log10(ridge(point)), math.log10(point.peak_tops)
            plot.plot(*roof_of(point, bounds), pen=pg.mkPen(colour, width=2), antialias=True)
            x, y = place_of(point)
            plot.plot([x, x], [y, min(roof, roof - (knee - x))], pen=pg.mkPen(colour, style=Qt.PenStyle.DotLine))
            spot = pg.ScatterPlotItem([x], [y], symbol=symbol, size=12)
            spot.setBrush(colour)
            spot.setPen(theme.surface)
            spot.setZValue(1)
            plot.addItem(spot)
            text = escape(f"{point.path}: {share_text(point)}").replace(" ", "&nbsp;")
            legend.append(f'<span style="color: {colour}">{sign}</span>&nbsp;{text}')
        self._legend.setText(" &nbsp; &nbsp; ".join(legend))
        for label in roof_labels(self.points, bounds):
            colour = theme.text if label.point is None else series_colour(label.point)
            written = pg.TextItem(label.text, colour, anchor=(1, 1) if label.point is None else (0, 0))
            written.setPos(label.x, label.y)
            plot.addItem(written)
        label_axes(plot, bounds, theme)

    def tip_at(self, position: QPointF) -> str:
        """Every point that is near, because several often coincide."""
        x_per_px, y_per_px = self.plot.getViewBox().viewPixelSize()
        tips = []
        for point in self.points:
            away = (
                (math.log10(point.ops_per_byte) - position.x()) / x_per_px,
                (math.log10(point.tops) - position.y()) / y_per_px,
            )
            if math.hypot(*away) < _REACH_PX:
                text = _("{path}: {share}\n{tops} Top/s at {intensity} op/B\nRoofs: {slope} TB/s, {peak} Top/s\n{mix}")
                figures = map(numbers.short, (point.tops, point.ops_per_byte, point.tb_per_s, point.peak_tops))
                named = dict(zip(("tops", "intensity", "slope", "peak"), figures, strict=True))
                tips.append(text.format(path=point.path, share=share_text(point), mix=point.peak_name, **named))
        return "\n\n".join(tips)

    def _choose_chart(self, index: int) -> None:
        if self._state and self._state.profile.board:
            self._state.memory.roofline_chart = index
            self.show_board(self._state, self._state.profile.board)


def label_axes(plot: Plot, bounds: Bounds, theme: Theme) -> None:
    plot.setRange(xRange=bounds[:2], yRange=bounds[2:], padding=0)
    for side, limits, title in (
        ("bottom", bounds[:2], _("Operations per byte")),
        ("left", bounds[2:], _("Tera-operations per second")),
    ):
        plot.getAxis(side).setTicks([ticks(*limits)])
        plot.setLabel(side, escape(title), color=theme.muted)
