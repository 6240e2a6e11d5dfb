"""The duration of each run of a series, oldest first."""

import math
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Signal

from insightlite.gui.theme import Theme
from insightlite.gui.widgets.plots import Plot
from insightlite.history.records import Record, Series
from insightlite.support.i18n import _
from insightlite.tables.history import name_of, outcome_of, tone_of
from insightlite.wording import numbers

_MOST_TICKS, _TICK_CHARACTERS = 7, 8
_LOGARITHMIC_FROM = 10
_LARGE_DOTS_UP_TO = 80  # runs
_HEADROOM = 1.12


class HistoryChart(Plot):
    run_clicked = Signal(int)  # its place in the series

    def __init__(self) -> None:
        super().__init__()
        self._series: Series = []
        self._heights = np.empty(0)
        self._rings = pg.ScatterPlotItem()
        self._accent = ""
        self.tip_at = self._tip_at
        self.clicked.connect(self._choose)

    def show_series(self, series: Series, theme: Theme) -> None:
        self._series, self._accent = series, theme.accent
        self.clear()
        self.restyle(theme)
        facts = [each.record.facts for each in series]
        durations_us = np.array([each.duration_us or np.nan for each in facts])
        # An incomplete run stands off the line: its duration is not the kernel's.
        is_whole = np.array([bool(each.duration_us) and not each.is_incomplete for each in facts], bool)
        spreads = np.array([(x, us) for x, each in enumerate(facts) for us in each.quartiles_us or ()]).reshape(-1, 2)
        height_of = self._scale(np.concatenate([durations_us[~np.isnan(durations_us)], spreads[:, 1]]), theme)
        self._heights = heights = height_of(durations_us)
        at, tones = np.arange(len(series)), np.array([tone_of(each) for each in series])
        self.addItem(pg.PlotCurveItem(at[is_whole], heights[is_whole], pen=pg.mkPen(theme.muted), antialias=True))
        bar_pen = pg.mkPen(theme.muted, width=3)
        self.addItem(pg.PlotCurveItem(spreads[:, 0], height_of(spreads[:, 1]), connect="pairs", pen=bar_pen))
        size = 8 if len(series) <= _LARGE_DOTS_UP_TO else 4
        for tone in (0, 1, -1):
            shown, colour = is_whole & (tones == tone), theme.colour_of_tone(tone) if tone else theme.muted
            self.addItem(pg.ScatterPlotItem(at[shown], heights[shown], size=size, pen=None, brush=colour))
        cut = ~is_whole & ~np.isnan(heights)
        self.addItem(pg.ScatterPlotItem(at[cut], heights[cut], size=size, pen=theme.muted, brush=None))
        self.addItem(self._rings)
        ticks = range(len(series) - 1, -1, -math.ceil(len(series) / _MOST_TICKS) or -1)
        self.getAxis("bottom").setTicks([[(x, _short_name(series[x].record)) for x in ticks]])
        self.setXRange(-0.5, len(series) - 0.5, padding=0.02)

    def ring(self, places: Collection[int]) -> None:
        at = [x for x in places if not np.isnan(self._heights[x])]
        self._rings.setData(at, self._heights[at], size=15, pen=pg.mkPen(self._accent, width=2), brush=None)

    def _scale(self, values_us: NDArray[np.float64], theme: Theme) -> Callable[[NDArray[np.float64]], Any]:
        """From 0, so that a small change looks small. But one slow first version must not flatten all the others."""
        lowest, highest = (values_us.min(), values_us.max()) if len(values_us) else (1, 1)
        is_logarithmic = highest > lowest * _LOGARITHMIC_FROM
        if is_logarithmic:
            bottom, top = math.log10(lowest) - 0.25, math.log10(highest) + 0.2
            ticks = [(float(power), 10.0**power) for power in range(math.ceil(bottom), math.floor(top) + 1)]
        else:
            bottom, top, step = 0, highest * _HEADROOM, numbers.round_step(highest / 4)
            ticks = [(us, us) for us in np.arange(0, top, step).tolist()]
        axis = self.getAxis("left")
        axis.setTicks([[(height, f"{us:,.6g}") for height, us in ticks]])
        axis.setLabel(_("µs, log scale") if is_logarithmic else "µs", color=theme.muted)
        self.setYRange(bottom, top, padding=0.02)
        return np.log10 if is_logarithmic else np.asarray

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


def _short_name(record: Record) -> str:
    return name if len(name := name_of(record)) <= _TICK_CHARACTERS else f"@{record.id}"
