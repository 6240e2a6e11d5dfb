"""Which events a selection holds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.selection import Selection
from insightlite.model.timeline import EventClass, Timeline, Track

# Long tracks are taken in blocks that fit the processor's cache, with a chance to cancel between them.
_BLOCK_ROWS = 1 << 16


class Block(NamedTuple):
    track: Track
    rows: slice
    mask: NDArray[np.bool_] | None  # None if every row is selected

    @property
    def size(self) -> int:
        return self.rows.stop - self.rows.start if self.mask is None else int(np.count_nonzero(self.mask))


def instruction_tracks(timeline: Timeline, selection: Selection) -> Iterator[Track]:
    for lane in range(len(timeline.lanes)) if selection.lanes is None else sorted(selection.lanes):
        yield from (track for track in timeline.tracks[lane].values() if track.event_class != EventClass.NOTE)


def blocks_of(track: Track, selection: Selection) -> Iterator[Block]:
    """An instruction that only touches the range's edge is outside it, unless it has no length."""
    low, high = selection.from_ps, selection.to_ps
    near = track.rows_near(low, high)
    for first in range(near.start, near.stop, _BLOCK_ROWS):
        rows = slice(first, min(first + _BLOCK_ROWS, near.stop))
        start, end = track.start_ps[rows], track.end_ps[rows]
        if start[0] >= low and start[-1] < high:
            yield Block(track, rows, None)
        else:
            yield Block(track, rows, ((start < high) & (end > low)) | ((start == end) & (start >= low)))


def rows_of(track: Track, selection: Selection) -> NDArray[np.intp]:
    """The places in the track of all its selected events."""
    parts = (
        np.arange(block.rows.start, block.rows.stop)
        if block.mask is None
        else block.rows.start + np.flatnonzero(block.mask)
        for block in blocks_of(track, selection)
    )
    return np.concatenate([np.empty(0, np.intp), *parts])


def whole_groups(timeline: Timeline, selection: Selection) -> list[int] | None:
    """The cores, if the selection is all the instructions of some cores and nothing else."""
    if selection.has_range:
        return None
    groups = []
    for group, lanes in enumerate(timeline.lanes_of_group):
        chosen = [selection.has_lane(lane) for lane in lanes if timeline.lanes[lane].instructions]
        if any(chosen):
            if not all(chosen):
                return None
            groups.append(group)
    return groups
