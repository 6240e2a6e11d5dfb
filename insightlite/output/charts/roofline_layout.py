"""Where things lie on a roofline. Coordinates are logarithms."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from insightlite.analysis.board.roofline import is_above_roof, ridge, share_of_roof
from insightlite.model.board import Board, RoofPoint
from insightlite.support.i18n import _
from insightlite.wording import numbers

_MARGIN_DECADES = 0.6


class Bounds(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


def bounds_of(points: Sequence[RoofPoint]) -> Bounds:
    return Bounds(
        *_limits([x for point in points for x in (point.ops_per_byte, ridge(point))]),
        *_limits([y for point in points for y in (point.tops, point.peak_tops)]),
    )


def _limits(values: list[float]) -> tuple[float, float]:
    return math.log10(min(values)) - _MARGIN_DECADES, math.log10(max(values)) + _MARGIN_DECADES


def ticks(low: float, high: float) -> list[tuple[float, str]]:
    factors = (1, 2, 5) if high - low < 4 else (1,)
    values = (factor * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for factor in factors)
    return [(math.log10(value), numbers.short(value)) for value in values if low < math.log10(value) < high]


def place_of(point: RoofPoint) -> tuple[float, float]:
    return math.log10(point.ops_per_byte), math.log10(point.tops)


def roof_of(point: RoofPoint, bounds: Bounds) -> tuple[list[float], list[float]]:
    """Its corners, cut off at the chart's edges."""
    knee, roof = math.log10(ridge(point)), math.log10(point.peak_tops)
    left = max(bounds.left, knee - (roof - bounds.bottom))
    return [left, knee, bounds.right], [roof - (knee - left), roof, roof]


class RoofLabel(NamedTuple):
    text: str
    x: float  # on the roof
    y: float
    point: int | None  # whose slope it names; None is the flat roof


def roof_labels(points: Sequence[RoofPoint], bounds: Bounds) -> list[RoofLabel]:
    """Each slope is named at a height of its own, so that near ones do not collide. Equal ones share a name."""
    labels = [
        RoofLabel(f"{numbers.short(peak)} Top/s", bounds.right, math.log10(peak), None)
        for peak in {point.peak_tops for point in points}
    ]
    slopes = {point.tb_per_s: index for index, point in reversed(list(enumerate(points)))}
    for rank, (slope, index) in enumerate(sorted(slopes.items(), reverse=True), 1):
        (left, knee, _right), (low, high, _same) = roof_of(points[index], bounds)
        along = 1 - rank / (len(slopes) + 2)
        name = points[index].path.removesuffix(" Read + Write")
        text = f"{name} {numbers.short(slope)} TB/s"
        labels.append(RoofLabel(text, left + along * (knee - left), low + along * (high - low), index))
    return labels


def share_text(point: RoofPoint) -> str:
    if is_above_roof(point):
        return _("above its roof")
    return _("{share} of its roof").format(share=numbers.percent(share_of_roof(point)))


class Move(NamedTuple):
    """One path's point in two runs. A run by itself has only `after`."""

    before: RoofPoint | None
    after: RoofPoint | None

    @property
    def point(self) -> RoofPoint:
        point = self.after or self.before
        assert point
        return point

    @property
    def text(self) -> str:
        return f"{self.point.path}: " + " → ".join(share_text(point) for point in self if point)


def moves_by_chart(before: Board | None, after: Board) -> dict[str, list[Move]]:
    old, new = (
        {(c.title, p.path): p for c in board.rooflines for p in c.points} if board else {} for board in (before, after)
    )
    charts: dict[str, list[Move]] = {}
    for key in dict.fromkeys([*new, *old]):
        charts.setdefault(key[0], []).append(Move(old.get(key), new.get(key)))
    return charts
