"""A timeline from columns and edges, for formats that are lists of tasks or launches, and no traces."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from insightlite.model.fields import Values
from insightlite.model.timeline import Links, PipeKind, Timeline
from insightlite.model.warnings import ProfileWarning
from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.trace.batches import Batch, group_ids, offsets_in
from insightlite.readers.trace.dialect import Dialect, LaneName, Names, Shape, TraceInput
from insightlite.readers.trace.index import build_index
from insightlite.readers.trace.layout import map_timeline
from insightlite.readers.trace.links import rows_with_operands
from insightlite.readers.trace.parse import Parsed
from insightlite.readers.trace.parse_damage import damage_warnings, refuse_if_empty
from insightlite.readers.trace.segments import Collector, Job, Segment
from insightlite.readers.trace.shapes import Shapes
from insightlite.readers.trace.store import MemoryStore
from insightlite.support.errors import never_cancel


@dataclass(frozen=True)
class _SpanDialect(Dialect):
    kinds: Mapping[str, PipeKind] = field(default_factory=dict)

    def place(self, group_key: Any, lane_key: Any, names: Names) -> LaneName:
        return LaneName(group_key, *lane_key)

    def kind(self, lane: str) -> PipeKind:
        return self.kinds.get(lane, PipeKind.OTHER)


class Spans:
    def __init__(self) -> None:
        self.start_us: list[float] = []
        self.duration_us: list[float] = []
        self.edges: list[tuple[int, int]] = []  # from a span to one that depends on it
        self._groups: list[str] = []
        self._shapes: list[Shape] = []
        self._arguments: list[bytes] = []

    def add(self, lane: LaneName, name: str, start_us: float, duration_us: float, **arguments: Any) -> int:
        """Returns its number, for the edges."""
        self._arguments.append(msgspec.json.encode(arguments) if arguments else b"")
        self._groups.append(lane.group)
        self._shapes.append(Shape("X", name, (lane.lane, lane.is_note), "", ""))
        self.start_us.append(start_us)
        self.duration_us.append(duration_us)
        return len(self._groups) - 1

    def add_all(self, lanes: Sequence[LaneName], names: Sequence[str], start_us: Values, duration_us: Values) -> None:
        """Many, with no arguments. Equal lanes and names share their objects."""
        shape_of = cache(lambda name, lane: Shape("X", name, (lane.lane, lane.is_note), "", ""))
        self._arguments += [b""] * len(names)
        self._groups += [lane.group for lane in lanes]
        self._shapes += map(shape_of, names, lanes)
        self.start_us += start_us.tolist()
        self.duration_us += duration_us.tolist()

    def timeline(self, path: Path, kinds: Mapping[str, PipeKind]) -> tuple[Timeline, list[ProfileWarning]]:
        """Invalid times and strays are left out and counted, as in a trace. `path` is for messages."""
        inputs = [TraceInput(ByteRange(path, 0, 0), _SpanDialect(kinds=kinds))]
        segment, shapes, store = Segment(Job(0, inputs[0], 0, 0), "spans"), Shapes(), MemoryStore()
        collector = Collector(segment, shapes, store)
        shape = shapes.as_column(inputs[0].dialect, [shapes.table[each] for each in self._shapes])
        group, no_ids = group_ids(self._groups, len(shape), collector.groups, ""), np.zeros(len(shape), np.uint64)
        start, duration = np.array(self.start_us, float), np.array(self.duration_us, float)
        operands = b"\0".join([*self._arguments, b""])
        collector.add(Batch(int, shape, group, start, duration, no_ids, no_ids, operands, offsets_in(operands), []))
        collector.finish()
        layout = build_index(inputs, Parsed([segment], {segment.parser: shapes.known}), store, never_cancel)
        timeline = map_timeline(layout, store)
        refuse_if_empty(path, timeline, layout.damage)
        links = self._links(timeline) if self.edges else None
        return replace(timeline, links=links, has_one_span=True), list(damage_warnings(inputs, layout.damage))

    def rows_in(self, timeline: Timeline) -> NDArray[np.intp]:
        """By span; -1 if it was left out. Sorting has moved the rows, but each still points to its own arguments."""
        return rows_with_operands(timeline, np.cumsum([0, *(len(text) + 1 for text in self._arguments[:-1])]))

    def _links(self, timeline: Timeline) -> Links:
        ends = self.rows_in(timeline)[np.array(self.edges)]
        cause, effect = ends[(ends >= 0).all(axis=1)].T
        return Links(cause, effect, timeline.columns.end_ps[cause], timeline.columns.start_ps[effect])
