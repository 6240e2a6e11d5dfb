"""The duration of each run of a series, oldest first."""

import math
from collections.abc import Collection

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Signal

from insightlite.gui.theme import Theme
from insightlite.gui.widgets.plots import Plot
from insightlite.history.records import Series
from insightlite.tables.history import name_of, outcome_of, tone_of

_MOST_TICKS = 8
_LARGE_DOTS_UP_TO = 80  # runs
_HEADROOM = 1.12


class HistoryChart(Plot):
    run_clicked = Signal(int)  # its place in the series

    def __init__(self) -> None:
        super().__init__()
        self._series: Series = []
        self._durations_us = np.empty(0)
        self._rings = pg.ScatterPlotItem()
        self._accent = ""
        self.tip_at = self._tip_at
        self.clicked.connect(self._choose)

    def show_series(self, series: Series, theme: Theme) -> None:
        self._series, self._accent = series, theme.accent
        self.clear()
        self.restyle(theme)
        self.getAxis("left").setLabel("µs", color=theme.muted)
        facts = [each.record.facts for each in series]
        self._durations_us = durations = np.array([each.duration_us or np.nan for each in facts])
        # An incomplete run stands off the line: its duration is not the kernel's.
        is_whole = np.array([bool(each.duration_us) and not each.is_incomplete for each in facts], bool)
        at, tones = np.arange(len(series)), np.array([tone_of(each) for each in series])
        self.addItem(pg.PlotCurveItem(at[is_whole], durations[is_whole], pen=pg.mkPen(theme.muted), antialias=True))
        spreads = [(x, us) for x, each in enumerate(facts) for us in each.quartiles_us or ()]
        if spreads:
            self.addItem(pg.PlotCurveItem(*np.array(spreads).T, connect="pairs", pen=pg.mkPen(theme.muted, width=3)))
        size = 8 if len(series) <= _LARGE_DOTS_UP_TO else 4
        for tone in (0, 1, -1):
            shown, colour = is_whole & (tones == tone), theme.colour_of_tone(tone) if tone else theme.muted
            self.addItem(pg.ScatterPlotItem(at[shown], durations[shown], size=size, pen=None, brush=colour))
        cut = ~is_whole & ~np.isnan(durations)
        self.addItem(pg.ScatterPlotItem(at[cut], durations[cut], size=size, pen=theme.muted, brush=None))
        self.addItem(self._rings)
        ticks = range(len(series) - 1, -1, -math.ceil(len(series) / _MOST_TICKS) or -1)
        self.getAxis("bottom").setTicks([[(x, f"@{series[x].record.id}") for x in ticks]])
        highest = max([*durations[~np.isnan(durations)], *(us for _x, us in spreads)], default=1)
        self.setRange(xRange=(-0.5, len(series) - 0.5), yRange=(0, highest * _HEADROOM), padding=0.02)

    def ring(self, places: Collection[int]) -> None:
        at = [x for x in places if not np.isnan(self._durations_us[x])]
        self._rings.setData(at, self._durations_us[at], size=15, pen=pg.mkPen(self._accent, width=2), brush=None)

    def _nearest(self, point: QPointF) -> int | None:
        return at if 0 <= (at := round(point.x())) < len(self._series) else None

    def _tip_at(self, point: QPointF) -> str:
        if (at := self._nearest(point)) is None:
            return ""
        each = self._series[at]
        return "\n".join(filter(None, (name_of(each.record), outcome_of(each), each.record.note)))

    def _choose(self, point: QPointF) -> None:
        if (at := self._nearest(point)) is not None:
            self.run_clicked.emit(at)
