"""The selected instructions as columns, a few thousand at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.attribution import Attribution
from insightlite.analysis.selected import rows_of
from insightlite.model.selection import Selection
from insightlite.model.timeline import NO_ADDRESS, PS_PER_US, EventClass

EVENT_KEYS = (
    "core",
    "pipe",
    "name",
    "class",
    "start_us",
    "end_us",
    "duration_us",
    "address",
    "file",
    "line",
    "operands",
)
CHUNK_ROWS = 1 << 15

Chunk = dict[str, NDArray[Any]]


class EventTable:
    """Texts are shared objects, picked by index, so that a row costs no new strings."""

    def __init__(self, attribution: Attribution) -> None:
        self._attribution, sites = attribution, attribution.timeline.sites
        self._names = np.array(sites.names, object)
        self._addresses = np.array([None if a == NO_ADDRESS else hex(a) for a in sites.address.tolist()], object)
        # NO_LINE is -1, and so picks the last.
        self._files = np.array([*(frame.file for frame in attribution.frames), None], object)
        self._lines = np.array([*(frame.line for frame in attribution.frames), None], object)
        self._classes = np.array([event_class.name.lower() for event_class in EventClass], object)

    def chunks(self, selection: Selection) -> Iterator[Chunk]:
        """Lane by lane, in the order of starting. Times are whole, not clipped to the selection."""
        timeline = self._attribution.timeline
        for lane in filter(selection.has_lane, range(len(timeline.lanes))):
            tracks = [t for t in timeline.tracks[lane].values() if t.event_class != EventClass.NOTE]
            rows = np.concatenate([np.empty(0, np.intp), *(t.first_row + rows_of(t, selection) for t in tracks)])
            rows = rows[np.argsort(timeline.columns.start_ps[rows], kind="stable")]
            for first in range(0, len(rows), CHUNK_ROWS):
                yield self.chunk(lane, rows[first : first + CHUNK_ROWS])

    def chunk(self, lane: int, rows: NDArray[np.intp]) -> Chunk:
        timeline = self._attribution.timeline
        columns, line = timeline.columns, self._attribution.lines_of(rows)
        site, start, end = columns.site[rows], columns.start_ps[rows], columns.end_ps[rows]
        values = (
            np.full(len(rows), timeline.groups[timeline.lanes[lane].group].name, object),
            np.full(len(rows), timeline.lanes[lane].name, object),
            self._names[timeline.sites.name[site]],
            self._classes[np.searchsorted(timeline.lanes[lane].bounds, rows, side="right") - 1],
            np.round(timeline.origin_us + start / PS_PER_US, 6),
            np.round(timeline.origin_us + end / PS_PER_US, 6),
            (end - start) / PS_PER_US,
            self._addresses[site],
            self._files[line],
            self._lines[line],
            np.array(timeline.operands.texts_at(columns.operand[rows]), object),
        )
        return dict(zip(EVENT_KEYS, values, strict=True))
