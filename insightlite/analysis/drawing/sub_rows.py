"""A lane spread over rows in which nothing overlaps."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from insightlite.model.intervals import Intervals, Times
from insightlite.model.timeline import EventClass, Timeline, Track
from insightlite.support.errors import never_cancel

SubRow = dict[EventClass, Track]


def row_numbers(start: Times, end: Times) -> NDArray[np.intp]:
    """Each start takes the row of the earliest end that is not yet reused, or a new one. `start` is sorted."""
    count = np.arange(len(start))
    end = np.maximum(end, start + 1)  # an instant needs room too
    by_end = np.argsort(end, kind="stable")
    opened = np.maximum.accumulate(count + 1 - end[by_end].searchsorted(start, side="right"))
    parent = np.where(np.diff(opened, prepend=0) > 0, count, by_end[count - opened])
    while not np.array_equal(further := parent[parent], parent):
        parent = further
    return opened.take(parent) - 1


def nesting_depths(start: Times, end: Times) -> NDArray[np.intp] | None:
    """How many enclose each, as calls do. None if any two overlap in part, for then depth means nothing."""
    end = np.maximum(end, start + 1)
    order = np.lexsort((-end, start))
    start, end = start[order], end[order]
    depth = np.arange(len(start)) - np.sort(end).searchsorted(start, side="right")
    # The latest one level up must enclose each.
    place = depth * len(start) + np.arange(len(start))
    by_place = np.argsort(place)
    parent = by_place[place[by_place].searchsorted(place - len(start)) - 1]
    if not ((depth == 0) | ((depth[parent] == depth - 1) & (end[parent] >= end))).all():
        return None
    return depth[np.argsort(order)]


def sub_rows(timeline: Timeline, lane: int, checkpoint: Callable[[], None] = never_cancel) -> list[SubRow]:
    """Work comes first, then waits, sync and notes, each class in rows of its own."""
    rows: list[SubRow] = []
    for event_class, track in timeline.tracks[lane].items():
        checkpoint()
        depths = nesting_depths(track.start_ps, track.end_ps)
        numbers = row_numbers(track.start_ps, track.end_ps) if depths is None else depths
        order = np.argsort(numbers, kind="stable")
        for members in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
            checkpoint()
            rows.append({event_class: part_of(track, members)})
    return rows


def part_of(track: Track, members: NDArray[np.intp]) -> Track:
    part = Intervals.of(track.start_ps[members], track.end_ps[members])
    return replace(
        track,
        **vars(part),
        site=track.site[members],
        members=members if track.members is None else track.members[members],
    )
