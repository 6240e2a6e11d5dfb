"""Parsing one stretch of a trace into rows on a store. This is the part that runs in worker processes."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from insightlite.model.timeline import EventClass
from insightlite.readers.columns.layout import Extent
from insightlite.readers.columns.store import Store
from insightlite.readers.trace.chunks import EventStream
from insightlite.readers.trace.dialect import Dialect, Shape, TraceInput
from insightlite.readers.trace.pairing import Half, pair_up
from insightlite.support.errors import InputError, never_cancel

ROW = np.dtype([("start_us", "f8"), ("end_us", "f8"), ("shape", "i4"), ("operand", "u4")])

# Picoseconds in an int64 last 106 days; no run is that long.
_MAX_TIME_US = 2e12
_OTHER, _COMPLETE, _BEGIN, _END, _METADATA, _COUNTER = range(6)
_PHASES = {"X": _COMPLETE, "B": _BEGIN, "E": _END, "M": _METADATA, "C": _COUNTER}

Key = TypeVar("Key", bound=Hashable)


class Job(NamedTuple):
    input_index: int
    input: TraceInput
    start: int
    stop: int


class RowRun(NamedTuple):
    """Rows of one track, in the parser's spool file."""

    group_key: Hashable
    lane_key: Hashable
    event_class: EventClass
    extent: Extent


@dataclass
class Segment:
    job: Job
    parser: str
    # Shape ids are the parser's own and last across its segments, so each shape is sent only once.
    new_shapes: list[Shape] = field(default_factory=list)
    end: int = 0
    is_closed: bool = False
    error: str | None = None  # it counts only if the segment's start proves to be an event's start
    runs: list[RowRun] = field(default_factory=list)
    operands: Extent | None = None
    earliest_us: float = np.inf
    group_keys: list[Hashable] = field(default_factory=list)
    loose: list[Half] = field(default_factory=list)
    process_names: dict[Hashable, str] = field(default_factory=dict)
    samples: dict[tuple[str, str], list[tuple[float, float]]] = field(default_factory=dict)  # by name and unit
    malformed: int = 0


class _Interner(dict[Key, int], Generic[Key]):
    def __init__(self) -> None:
        self.in_order: list[Key] = []

    def __missing__(self, key: Key) -> int:
        self[key] = index = len(self.in_order)
        self.in_order.append(key)
        return index


class _Shapes:
    """The shapes met so far, and what each implies, as arrays to index with shape ids."""

    def __init__(self) -> None:
        self.table: _Interner[tuple[Any, ...]] = _Interner()
        self.known: list[Shape] = []
        self.tracks: _Interner[tuple[Hashable, EventClass]] = _Interner()
        self._labels: _Interner[tuple[Hashable, str]] = _Interner()
        self._stacks: dict[str, str] = {}
        self.phase = self.track = self.label = np.empty(0, np.int32)

    def ids(self, dialect: Dialect, events: Sequence[Any]) -> NDArray[np.intp]:
        ids = np.fromiter(dialect.shape_ids(events, self.table), np.intp, len(events))
        if len(self.table) > len(self.known):
            self._learn(dialect)
        return ids

    def _learn(self, dialect: Dialect) -> None:
        first = len(self.known)
        if len(self.table) > len(self.phase):
            room = 2 * len(self.table)
            self.phase, self.track, self.label = (np.resize(a, room) for a in (self.phase, self.track, self.label))
        for index, (phase, name, lane_key, stack, address) in enumerate(self.table.in_order[first:], first):
            # One string a stack: pickle then sends it once.
            self.known.append(Shape(phase, name, lane_key, self._stacks.setdefault(stack, stack), address))
            self.phase[index] = _PHASES.get(phase, _OTHER)
            self.track[index] = self.tracks[lane_key, dialect.event_class(name)]
            self.label[index] = self._labels[lane_key, name]


class _Collector:
    """The columns of one segment, a batch at a time."""

    def __init__(self, segment: Segment, shapes: _Shapes) -> None:
        self._segment, self._shapes = segment, shapes
        self._groups: _Interner[Hashable] = _Interner()
        self._batches: list[tuple[NDArray[Any], ...]] = []
        self._operands: list[bytes] = []
        self._count = 0

    def add(self, events: list[Any]) -> None:
        dialect, count = self._segment.job.input.dialect, len(events)
        shape = self._shapes.ids(dialect, events)
        phase = self._shapes.phase[shape]
        group = self._group_ids(dialect.group_keys(events), count)
        start = np.fromiter([event.ts for event in events], np.float64, count)
        end = start + np.fromiter([event.dur for event in events], np.float64, count)
        self._operands.append(b"\0".join([event.args.detail for event in events]))

        keep = phase == _COMPLETE
        loose = (phase == _BEGIN) | (phase == _END)
        if loose.any():
            # Nearly every E follows its B at once.
            label = self._shapes.label[shape]
            begin = np.flatnonzero((phase[:-1] == _BEGIN) & (phase[1:] == _END))
            begin = begin[(label[begin] == label[begin + 1]) & (group[begin] == group[begin + 1])]
            begin = np.array([i for i in begin.tolist() if events[i].id == events[i + 1].id], np.intp)
            end[begin], keep[begin] = start[begin + 1], True
            loose[begin] = loose[begin + 1] = False
            for i in np.flatnonzero(loose).tolist():
                self._add_loose(events[i], int(group[i]), int(shape[i]), self._count + i)
        for i in np.flatnonzero(phase == _METADATA).tolist():
            if events[i].name == "process_name":
                self._segment.process_names[events[i].pid] = str(events[i].args.name)
        for i in np.flatnonzero((phase == _COUNTER) & is_sound(start, start)).tolist():
            for name, unit, value in dialect.samples(events[i]):
                if math.isfinite(value):
                    self._segment.samples.setdefault((name, unit), []).append((events[i].ts, value))
        self._batches.append((start, end, shape, group, keep))
        self._count += count

    def _group_ids(self, keys: list[Any] | None, count: int) -> NDArray[np.intp]:
        if keys is None or keys.count(keys[0]) == count:
            return np.full(count, self._groups[keys[0] if keys else self._segment.job.input.group])
        return np.fromiter(map(self._groups.__getitem__, keys), np.intp, count)

    def _add_loose(self, event: Any, group: int, shape_id: int, index: int) -> None:
        shape = self._shapes.known[shape_id]
        which = ("lane", shape.lane_key) if event.id is None else str(event.id)
        key = (self._segment.job.input_index, self._groups.in_order[group], shape.name, which)
        self._segment.loose.append(Half(key, shape.phase == "B", event.ts, group, shape_id, index))

    def finish(self, store: Store) -> None:
        if not self._batches:
            return
        segment = self._segment
        start, end, shape, group, keep = (np.concatenate(column) for column in zip(*self._batches, strict=True))
        operand = self._store_operands(store)
        pairs, unpaired = pair_up(segment.loose)
        for half, end_us in pairs:
            end[half.operand], keep[half.operand] = end_us, True
        segment.loose = [half._replace(operand=int(operand[half.operand])) for half in unpaired]
        segment.group_keys = self._groups.in_order

        kept = np.flatnonzero(keep & is_sound(start, end))
        segment.malformed += int(np.count_nonzero(keep)) - len(kept)
        if not len(kept):
            return
        tracks = self._shapes.tracks.in_order
        slot = (group * len(tracks) + self._shapes.track[shape])[kept]
        order = np.argsort(slot.astype(np.min_scalar_type(slot.max())), kind="stable")  # narrow keys sort by radix
        kept, slot = kept[order], slot[order]
        rows = np.empty(len(kept), ROW)
        for name, column in zip(ROW.names or (), (start, end, shape, operand), strict=True):
            rows[name] = column[kept]
        segment.earliest_us = float(rows["start_us"].min())

        file = spool_name(segment.parser)
        offset = store.append(file, rows)
        bounds = [0, *(np.flatnonzero(np.diff(slot)) + 1).tolist(), len(slot)]
        for first, last in pairwise(bounds):
            group_id, track = divmod(int(slot[first]), len(tracks))
            extent = Extent(file, offset + first * ROW.itemsize, (last - first) * ROW.itemsize)
            segment.runs.append(RowRun(segment.group_keys[group_id], *tracks[track], extent))

    def _store_operands(self, store: Store) -> NDArray[np.intp]:
        """Returns each event's offset. JSON holds no raw NUL, so one can end each text."""
        text = np.frombuffer(b"\0".join([*self._operands, b""]), np.uint8)
        file = f"operands-{self._segment.parser}"
        self._segment.operands = Extent(file, store.append(file, text), len(text))
        return np.append(0, np.flatnonzero(text == 0)[:-1] + 1)


def is_sound(start_us: Any, end_us: Any) -> Any:
    """False for missing times (NaN), negative durations and absurd values."""
    return (start_us > -_MAX_TIME_US) & (end_us >= start_us) & (end_us < _MAX_TIME_US)


def spool_name(parser: str) -> str:
    return f"spool-{parser}"


class SegmentParser:
    def __init__(self, name: str, store: Store) -> None:
        self._name, self._store = name, store
        self._shapes = _Shapes()

    def parse(self, job: Job, checkpoint: Callable[[], None] = never_cancel) -> Segment:
        segment = Segment(job, self._name)
        known = len(self._shapes.known)
        stream = EventStream(job.input.source, job.start, job.input.dialect.event_type)
        collector = _Collector(segment, self._shapes)
        try:
            for events in stream.batches(job.stop):
                collector.add(events)
                checkpoint()
        except InputError as error:
            segment.error = str(error)
        else:
            collector.finish(self._store)
        segment.new_shapes = self._shapes.known[known:]
        segment.end, segment.is_closed = stream.position, stream.is_closed
        segment.malformed += stream.malformed
        return segment
