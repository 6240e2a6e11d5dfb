"""A track as a row of pixels. The cost follows the number of pixels, not of events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.intervals import Intervals, Times
from insightlite.model.timeline import Columns, EventClass, Series, Track

MIN_BOX_PX = 4
_ROWS_PER_PIXEL_WALKED = 2
_REACH_PX = 3  # how near the cursor must be to an event too thin to hit


@dataclass(frozen=True)
class Scale:
    from_ps: int
    to_ps: int
    width_px: int

    @property
    def ps_per_px(self) -> float:
        return (self.to_ps - self.from_ps) / self.width_px

    @cached_property
    def edges_ps(self) -> Times:
        offsets: Times = np.rint(np.arange(self.width_px + 1) * self.ps_per_px).astype(np.int64)
        return offsets + self.from_ps

    @cached_property
    def widths_ps(self) -> NDArray[np.float64]:
        return np.maximum(np.diff(self.edges_ps), 1).astype(np.float64)

    def x_of(self, time_ps: Any) -> Any:
        return (time_ps - self.from_ps) / self.ps_per_px

    def time_at(self, x_px: float) -> int:
        return self.from_ps + round(x_px * self.ps_per_px)


class Boxes(NamedTuple):
    """The instructions wide enough to be told apart. They do not overlap, and are in no order."""

    index: NDArray[np.intp]  # type: ignore[assignment]
    left_px: NDArray[np.intp]
    right_px: NDArray[np.intp]


NO_BOXES = Boxes(*np.empty((3, 0), np.intp))


def occupancy(track: Intervals, scale: Scale) -> NDArray[np.float64]:
    """The covered fraction of each pixel; NaN where nothing is, and 0 where only instants are."""
    edges = scale.edges_ps
    near = track.rows_near(scale.from_ps, scale.to_ps)
    last = track.start_ps[near].searchsorted(edges) + (near.start - 1)  # the last row that starts before each edge
    covered = track.covered_ps.take(last) - np.maximum(track.reach_ps.take(last) - edges, 0)
    covered[: last.searchsorted(0)] = 0
    busy = covered[1:] - covered[:-1]
    fraction: NDArray[np.float64] = busy / scale.widths_ps
    fraction[(busy == 0) & (last[1:] == last[:-1])] = np.nan
    return fraction


def occupancies(columns: Columns, tracks: Sequence[Track], scale: Scale) -> NDArray[np.float64]:
    """As `occupancy`, a row for each of many whole tracks. One search is all that each costs by itself."""
    edges = scale.edges_ps
    started = np.array([track.start_ps.searchsorted(edges) for track in tracks])
    last = started + np.array([[track.first_row - 1] for track in tracks])
    covered = columns.covered_ps.take(last) - np.maximum(columns.reach_ps.take(last) - edges, 0)
    busy = np.diff(covered * (started > 0))
    return np.where((busy == 0) & (np.diff(started) == 0), np.nan, busy / scale.widths_ps)


def owners(track: Track, scale: Scale) -> NDArray[np.int32]:
    """The site of the event that owns the start of each pixel, or else of the next event."""
    return track.site.take(track.reach_ps.searchsorted(scale.edges_ps[:-1], side="right"), mode="clip")


def peaks(series: Series, scale: Scale) -> NDArray[np.float64]:
    """The highest value in each pixel; NaN before the first sample."""
    held = series.time_ps.searchsorted(scale.edges_ps, side="right") - 1
    first = max(0, int(held[0]))
    values = series.values[first : max(0, int(held[-1])) + 1]
    at = np.maximum(held - first, 0)
    highest = np.maximum(
        np.maximum.reduceat(values, at)[:-1], values[at[1:]] * (series.time_ps[held[1:]] < scale.edges_ps[1:])
    )
    return np.where(held[1:] >= 0, highest, np.nan)


def boxes(track: Intervals, scale: Scale) -> Boxes:
    """Each instruction shows its own part. Wholly covered ones go on top once there are few enough to walk."""
    near = track.rows_near(scale.from_ps, scale.to_ps)
    if near.stop - near.start <= _ROWS_PER_PIXEL_WALKED * scale.width_px:
        index = np.arange(near.start, near.stop)
    else:
        found_at = track.reach_ps.searchsorted(scale.edges_ps[::MIN_BOX_PX], side="right")
        index = found_at[np.append(True, found_at[1:] != found_at[:-1]) & (found_at < near.stop)]
    start, end = track.start_ps.take(index), track.end_ps.take(index)
    earlier = track.reach_ps.take(index - 1)
    if len(index) and index[0] == 0:
        earlier[0] = start[0]
    is_covered = end <= earlier
    left, right = _pixels(np.where(is_covered, start, np.maximum(start, earlier)), scale), _pixels(end, scale)
    wide = np.flatnonzero(right - left >= MIN_BOX_PX)
    found = Boxes(index[wide], left[wide], right[wide])
    return _uppermost(found, is_covered[wide], scale) if is_covered[wide].any() else found


def _pixels(time_ps: Times, scale: Scale) -> NDArray[np.intp]:
    x_px: NDArray[np.float64] = np.rint(scale.x_of(time_ps))
    return np.minimum(np.maximum(x_px, 0), scale.width_px).astype(np.intp)


def _uppermost(found: Boxes, is_covered: NDArray[np.bool_], scale: Scale) -> Boxes:
    order = np.argsort(is_covered, kind="stable")
    widths = (found.right_px - found.left_px)[order]
    x_px = np.arange(widths.sum()) + np.repeat(found.left_px[order] - (np.cumsum(widths) - widths), widths)
    height = np.full(scale.width_px, -1)
    np.maximum.at(height, x_px, np.repeat(np.arange(len(order)), widths))
    edges = np.concatenate(([0], np.flatnonzero(np.diff(height)) + 1, [scale.width_px]))
    shown = height[edges[:-1]] >= 0
    return Boxes(found.index[order[height[edges[:-1][shown]]]], edges[:-1][shown], edges[1:][shown])


def event_at(shown: Mapping[EventClass, Track], scale: Scale, x_px: int) -> tuple[Track, int] | None:
    """The event drawn at a pixel, or a thin one next to it."""
    front_to_back = (EventClass.WORK, EventClass.WAIT, EventClass.SYNC, EventClass.NOTE)
    tracks = [track for event_class in front_to_back if (track := shown.get(event_class))]
    drawn = [(track, boxes(track, scale)) for track in tracks]

    def in_box(classes: tuple[EventClass, ...]) -> tuple[Track, int] | None:
        for track, found in drawn:
            hits = found.index[(found.left_px <= x_px) & (x_px < found.right_px)]
            if len(hits) and track.event_class in classes:
                return track, int(hits[0])
        return None

    def within(reach_px: int, event_class: EventClass) -> tuple[Track, int] | None:
        if track := shown.get(event_class):
            near = track.rows_near(scale.time_at(x_px - reach_px), scale.time_at(x_px + reach_px + 1))
            if near.start < near.stop:
                return track, near.start
        return None

    return (
        in_box((EventClass.WORK,))
        or within(0, EventClass.WORK)
        or in_box((EventClass.WAIT, EventClass.SYNC, EventClass.NOTE))
        or next(filter(None, (within(_REACH_PX, event_class) for event_class in sorted(front_to_back))), None)
    )
