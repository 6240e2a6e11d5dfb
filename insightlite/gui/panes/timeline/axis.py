"""The time axis, in µs or cycles, counted as the file counts."""

import math
from typing import Any

import pyqtgraph as pg

from insightlite.wording import numbers

_MIN_TICK_PX = 64
_PX_PER_DIGIT = 9


class TimeAxis(pg.AxisItem):
    def __init__(self) -> None:
        super().__init__("top")
        self.counts_cycles = False
        self.setStyle(tickLength=-4, tickTextOffset=2, hideOverlappingLabels=True)

    def ticks(self, low: float, high: float, width_px: float) -> tuple[float, list[float]]:
        """Steps of 1, 2 or 5 times a power of ten, far enough apart for their labels."""
        if high <= low or width_px <= 0:
            return 1.0, []
        digits = len(f"{high:,.0f}") + max(0, math.ceil(-math.log10((high - low) / 10)))
        least = (high - low) * max(_MIN_TICK_PX, (digits + 3) * _PX_PER_DIGIT) / width_px
        step = numbers.round_step(max(least, 1.0) if self.counts_cycles else least)
        return step, [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[float]]]:
        return [self.ticks(minVal, maxVal, size)]

    def tickStrings(self, values: list[float], scale: Any, spacing: float) -> list[str]:
        return [numbers.tick(value, spacing) for value in values]
