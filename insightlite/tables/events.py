"""The selected instructions as columns, a few thousand at a time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.timeline.selected import rows_of
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.fields import Unit
from insightlite.model.selection import Selection
from insightlite.model.timeline import NO_ADDRESS, PS_PER_US, EventClass
from insightlite.tables.table import Column, Table

CHUNK_ROWS = 1 << 15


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

    def chunks(self, selection: Selection) -> Iterator[Table]:
        """Lane by lane, in the order of starting. Times are whole, not clipped to the selection."""
        timeline = self._attribution.timeline
        yield self.chunk(0, np.empty(0, np.intp))  # even an empty selection has a header
        for lane in filter(selection.has_lane, range(len(timeline.lanes))):
            tracks = [t for t in timeline.tracks[lane].values() if t.event_class != EventClass.NOTE]
            rows = np.concatenate([np.empty(0, np.intp), *(t.first_row + rows_of(t, selection) for t in tracks)])
            rows = rows[np.argsort(timeline.columns.start_ps[rows], kind="stable")]
            for first in range(0, len(rows), CHUNK_ROWS):
                yield self.chunk(lane, rows[first : first + CHUNK_ROWS])

    def chunk(self, lane: int, rows: NDArray[np.intp]) -> Table:
        timeline = self._attribution.timeline
        columns, line = timeline.columns, self._attribution.lines_of(rows)
        site, start, end = columns.site[rows], columns.start_ps[rows], columns.end_ps[rows]
        classes = self._classes[np.searchsorted(timeline.lanes[lane].bounds, rows, side="right") - 1]
        declared = (
            ("core", Unit.TEXT, np.full(len(rows), timeline.groups[timeline.lanes[lane].group].name, object)),
            ("pipe", Unit.TEXT, np.full(len(rows), timeline.lanes[lane].name, object)),
            ("name", Unit.TEXT, self._names[timeline.sites.name[site]]),
            ("class", Unit.TEXT, classes),
            ("start_us", Unit.US, np.round(timeline.origin_us + start / PS_PER_US, 6)),
            ("end_us", Unit.US, np.round(timeline.origin_us + end / PS_PER_US, 6)),
            ("duration_us", Unit.US, (end - start) / PS_PER_US),
            ("address", Unit.TEXT, self._addresses[site]),
            ("file", Unit.TEXT, self._files[line]),
            ("line", Unit.INDEX, self._lines[line]),
            ("operands", Unit.TEXT, np.array(timeline.operands.texts_at(columns.operand[rows]), object)),
        )
        return Table([Column(key, "", unit, values) for key, unit, values in declared])
