"""A timeline from columns and edges, for formats that are lists of tasks or launches, and no traces."""

from array import array
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from insightlite.model.fields import Values
from insightlite.model.launches import Labels, group_keys
from insightlite.model.timeline import Links, PipeKind, Timeline
from insightlite.model.warnings import ProfileWarning
from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.trace.batches import Batch, offsets_in
from insightlite.readers.trace.dialect import Dialect, LaneName, Names, TraceInput
from insightlite.readers.trace.index import build_index
from insightlite.readers.trace.layout import map_timeline
from insightlite.readers.trace.links import rows_with_operands
from insightlite.readers.trace.parse import Parsed
from insightlite.readers.trace.parse_damage import damage_warnings, refuse_if_empty
from insightlite.readers.trace.segments import Collector, Job, Segment
from insightlite.readers.trace.shapes import Interner, Shapes
from insightlite.readers.trace.store import MemoryStore
from insightlite.support.errors import never_cancel

_PARSER, _ROWS_AT_ONCE = "spans", 2**16


@dataclass(frozen=True)
class _SpanDialect(Dialect):
    kinds: Mapping[str, PipeKind] = field(default_factory=dict)

    def place(self, group_key: Any, lane_key: Any, names: Names) -> LaneName:
        return LaneName(group_key, *lane_key)

    def kind(self, lane: str) -> PipeKind:
        return self.kinds.get(lane, PipeKind.OTHER)


class Spans:
    def __init__(self) -> None:
        self.start_us, self.duration_us = array("d"), array("d")
        self.edges: list[tuple[int, int]] = []  # from a span to one that depends on it
        self._groups, self._shapes = Interner[Hashable](), Shapes()
        self._group, self._shape = array("i"), array("i")
        self._arguments = bytearray()  # each ended by a NUL

    def add(self, lane: LaneName, name: str, start_us: float, duration_us: float, **arguments: Any) -> int:
        """Returns its number, for the edges."""
        self._arguments += (msgspec.json.encode(arguments) if arguments else b"") + b"\0"
        self._group.append(self._groups[lane.group])
        self._shape.append(self._shape_of(lane, name))
        self.start_us.append(start_us)
        self.duration_us.append(duration_us)
        return len(self._group) - 1

    def add_all(
        self,
        lanes: Sequence[LaneName],
        lane: NDArray[np.int32],
        names: Labels,
        start_us: Values,
        duration_us: Values,
        arguments: bytes = b"",
    ) -> None:
        """`lane` says which of the lanes each is on. `arguments` has a line of JSON for each, or is empty."""
        self._arguments += arguments.replace(b"\n", b"\0") or bytes(len(lane))
        first, which = group_keys(names.of_launch * np.int64(len(lanes)) + lane)
        shapes = [self._shape_of(lanes[lane[span]], names.at(span)) for span in first.tolist()]
        self._group.frombytes(np.array([self._groups[each.group] for each in lanes], np.intc)[lane].tobytes())
        self._shape.frombytes(np.array(shapes, np.intc)[which].tobytes())
        self.start_us.frombytes(start_us.tobytes())
        self.duration_us.frombytes(duration_us.tobytes())

    def _shape_of(self, lane: LaneName, name: str) -> int:
        return self._shapes.table["X", name, (lane.lane, lane.is_note), "", ""]

    def timeline(self, path: Path, kinds: Mapping[str, PipeKind]) -> tuple[Timeline, list[ProfileWarning]]:
        """Invalid times and strays are left out and counted, as in a trace. `path` is for messages."""
        inputs, store = [TraceInput(ByteRange(path, 0, 0), _SpanDialect(kinds=kinds))], MemoryStore()
        self._shapes.as_column(inputs[0].dialect, [])
        offsets = np.append(offsets_in(self._arguments), len(self._arguments))
        segments = [
            self._segment(inputs[0], slice(first, first + _ROWS_AT_ONCE), offsets, store)
            for first in range(0, len(self._group), _ROWS_AT_ONCE)
        ]
        layout = build_index(inputs, Parsed(segments, {_PARSER: self._shapes.known}), store, never_cancel)
        timeline = map_timeline(layout, store)
        refuse_if_empty(path, timeline, layout.damage)
        links = self._links(timeline) if self.edges else None
        return replace(timeline, links=links, has_one_span=True), list(damage_warnings(inputs, layout.damage))

    def _segment(self, trace: TraceInput, rows: slice, offsets: NDArray[np.intp], store: MemoryStore) -> Segment:
        segment = Segment(Job(0, trace, 0, 0), _PARSER)
        collector = Collector(segment, self._shapes, store)
        collector.groups = self._groups
        shape, group = (np.array(column[rows], np.intp) for column in (self._shape, self._group))
        start, duration = np.array(self.start_us[rows]), np.array(self.duration_us[rows])
        no_ids, own = np.zeros(len(shape), np.uint64), offsets[rows.start : rows.stop + 1]
        operands = bytes(self._arguments[own[0] : own[-1]])
        collector.add(Batch(int, shape, group, start, duration, no_ids, no_ids, operands, own[:-1] - own[0], []))
        collector.finish()
        return segment

    def rows_in(self, timeline: Timeline) -> NDArray[np.intp]:
        """By span; -1 if it was left out. Sorting has moved the rows, but each still points to its own arguments."""
        return rows_with_operands(timeline, offsets_in(self._arguments))

    def _links(self, timeline: Timeline) -> Links:
        ends = self.rows_in(timeline)[np.array(self.edges)]
        cause, effect = ends[(ends >= 0).all(axis=1)].T
        return Links(cause, effect, timeline.columns.end_ps[cause], timeline.columns.start_ps[effect])
