"""Parsing one stretch of a trace into rows on a store. This is the part that runs in workers."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.timeline import EventClass
from insightlite.readers.trace.batches import Batch, batch_of, hashes_of
from insightlite.readers.trace.chunks import CHUNK_BYTES, EventStream, later_trace
from insightlite.readers.trace.dialect import Dialect, Shape, TraceInput
from insightlite.readers.trace.layout import Extent
from insightlite.readers.trace.links import FLOW_END, FLOW_PHASES, UNBOUND
from insightlite.readers.trace.pairing import Half
from insightlite.readers.trace.scanning import Scanner
from insightlite.readers.trace.shapes import (
    BEGIN,
    COMPLETE,
    COUNTER,
    END,
    FLOW,
    INVALID,
    METADATA,
    UNDRAWN,
    Interner,
    Shapes,
)
from insightlite.readers.trace.store import Store
from insightlite.support.errors import InputError, file_error, never_cancel
from insightlite.support.i18n import _
from insightlite.support.native import scanner_module

ROW = np.dtype([("start_us", "f8"), ("duration_us", "f8"), ("shape", "i4"), ("operand", "u4")])

MAX_LANES = 20_000
MAX_STRAYS = 100

_MAX_TIME_US = 1e17  # well past microseconds since 1970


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
    latest_us: float = -np.inf
    at_zero: list[tuple[Hashable, Hashable, EventClass, Any]] = field(default_factory=list)  # rows that may be strays
    flows: Extent | None = None
    group_keys: list[Hashable] = field(default_factory=list)
    loose: list[Half] = field(default_factory=list)
    names: dict[Hashable, str] = field(default_factory=dict)
    # By name, unit and group.
    samples: dict[tuple[str, str, Hashable], list[tuple[float, float]]] = field(default_factory=dict)
    undrawn: Counter[str] = field(default_factory=Counter)  # by phase
    malformed: int = 0
    holes: list[tuple[int, int]] = field(default_factory=list)
    restarts: list[int] = field(default_factory=list)
    scanned_bytes: int = 0


class Collector:
    """The columns of one segment, a batch at a time."""

    def __init__(self, segment: Segment, shapes: Shapes, store: Store) -> None:
        self._segment, self._shapes, self._store = segment, shapes, store
        self.groups: Interner[Hashable] = Interner()
        self._batches: list[tuple[NDArray[Any], ...]] = []
        self._flows: list[NDArray[np.void]] = []

    def add(self, batch: Batch) -> None:
        dialect, event, shape, group = self._segment.job.input.dialect, batch.event, batch.shape, batch.group
        phase, start, duration = self._shapes.phase[shape], batch.start, batch.duration
        if dialect.us_per_unit != 1:
            start, duration = start * dialect.us_per_unit, duration * dialect.us_per_unit
        operand = batch.operand + self._store_operands(batch.operands)
        has = np.bincount(phase, minlength=UNDRAWN + 1)

        def indices_of(wanted: int) -> list[int]:
            return np.flatnonzero(phase == wanted).tolist() if has[wanted] else []

        self._segment.malformed += int(np.isfinite(start[indices_of(INVALID)]).sum())  # `{}` may end an array
        keep = phase == COMPLETE
        if has[BEGIN] or has[END]:
            # Nearly every E follows its B at once.
            label, loose = self._shapes.label[shape], (phase == BEGIN) | (phase == END)
            begin = np.flatnonzero((phase[:-1] == BEGIN) & (phase[1:] == END) & (start[:-1] <= start[1:]))
            begin = begin[np.all([column[begin] == column[begin + 1] for column in (label, group, batch.id)], axis=0)]
            duration[begin], keep[begin] = start[begin + 1] - start[begin], True
            loose[begin] = loose[begin + 1] = False
            for i in np.flatnonzero(loose).tolist():
                self._add_loose(event(i), float(start[i]), int(group[i]), int(shape[i]), int(operand[i]))
        for i in indices_of(METADATA):
            if naming := dialect.naming(event(i)):
                self._segment.names[naming[0]] = naming[1]
        if dialect.reads_flows and (has[FLOW] or batch.bound_flows):
            self._add_flows(batch._replace(operand=operand), start, np.flatnonzero(phase == FLOW))
        self._segment.undrawn.update(self._shapes.known[shape[i]].phase for i in indices_of(UNDRAWN))
        for i in indices_of(COUNTER):
            for name, unit, value in dialect.samples(event(i)) if is_sound(dialect, start[i], 0) else ():
                if math.isfinite(value):
                    series = name, unit, self.groups.in_order[group[i]]
                    self._segment.samples.setdefault(series, []).append((float(start[i]), value))
        if max(len(self._shapes.tracks) // len(EventClass), len(self.groups)) > 4 * MAX_LANES:
            raise too_many_lanes(self._segment.job.input)
        self._batches.append(tuple(column[keep] for column in (start, duration, shape, group, operand)))

    def _add_flows(self, batch: Batch, start_us: NDArray[np.float64], own: NDArray[np.intp]) -> None:
        """`own` are the flows' own events. Others may carry one."""
        carriers = np.array([index for index, _key, _phase in batch.bound_flows], np.intp)
        index = np.append(own, carriers)
        shapes, which = np.unique(batch.shape[own], return_inverse=True)
        phases = np.array([FLOW_PHASES.index(self._shapes.known[shape].phase) for shape in shapes.tolist()], np.int8)
        ends = np.empty(len(index), FLOW_END)
        keys = batch.id[own] * np.uint64(0x9E3779B97F4A7C15) + batch.category[own]
        ends["key"] = np.append(keys, hashes_of(key for _index, key, _phase in batch.bound_flows))
        ends["phase"] = np.append(
            phases[which], [FLOW_PHASES.index(phase) for _index, _key, phase in batch.bound_flows]
        )
        ends["time_us"], ends["group"], ends["shape"] = start_us[index], batch.group[index], batch.shape[index]
        ends["operand"] = np.append(np.full(len(own), UNBOUND), batch.operand[carriers])
        order = np.argsort(index, kind="stable")
        self._flows.append(ends[order[is_sound(self._segment.job.input.dialect, start_us[index[order]], 0)]])

    def _add_loose(self, event: Any, time_us: float, group: int, shape_id: int, operand: int) -> None:
        """They are paired when all segments are in, so that the result does not depend on where those were cut."""
        job, shape = self._segment.job, self._shapes.known[shape_id]
        own_key = job.input_index, job.input.dialect.pair_key(event, shape)
        keys = (self.groups.in_order[group], own_key), own_key if job.input.dialect.may_change_group(event) else None
        if math.isfinite(time_us):
            self._segment.loose.append(Half(*keys, shape.name, shape.phase == "B", time_us, group, shape_id, operand))
        else:
            self._segment.malformed += 1

    def finish(self) -> None:
        if not self._batches:
            return
        segment, store = self._segment, self._store
        start, duration, shape, group, operand = (np.concatenate(column) for column in zip(*self._batches, strict=True))
        if self._flows:
            flows, file = np.concatenate(self._flows), spool_name(segment.parser)
            segment.flows = Extent(file, store.append(file, flows), flows.nbytes)
        segment.group_keys = self.groups.in_order

        kept = np.flatnonzero(is_sound(segment.job.input.dialect, start, duration))
        segment.malformed += len(start) - len(kept)
        tracks, is_at_zero = self._shapes.tracks.in_order, start[kept] == -segment.job.input.dialect.origin_us
        if np.count_nonzero(is_at_zero) <= MAX_STRAYS:
            for i in kept[is_at_zero].tolist():
                row = (float(start[i]), float(duration[i]), int(shape[i]), int(operand[i]))
                lane_key, event_class = tracks[int(self._shapes.track[shape[i]])]
                segment.at_zero.append((segment.group_keys[group[i]], lane_key, event_class, row))
            kept = kept[~is_at_zero]
        if not len(kept):
            return
        slot = (group * len(tracks) + self._shapes.track[shape])[kept]
        order = np.argsort(slot.astype(np.min_scalar_type(slot.max())), kind="stable")  # narrow keys sort by radix
        kept, slot = kept[order], slot[order]
        rows = np.empty(len(kept), ROW)
        for name, column in zip(ROW.names or (), (start, duration, shape, operand), strict=True):
            rows[name] = column[kept]
        segment.earliest_us = float(rows["start_us"].min())
        segment.latest_us = float((rows["start_us"] + rows["duration_us"]).max())

        file = spool_name(segment.parser)
        offset = store.append(file, rows)
        bounds = [0, *(np.flatnonzero(np.diff(slot)) + 1).tolist(), len(slot)]
        for first, last in pairwise(bounds):
            group_id, track = divmod(int(slot[first]), len(tracks))
            extent = Extent(file, offset + first * ROW.itemsize, (last - first) * ROW.itemsize)
            segment.runs.append(RowRun(segment.group_keys[group_id], *tracks[track], extent))

    def _store_operands(self, operands: bytes) -> int:
        """Returns where they begin among the segment's."""
        file = f"operands-{self._segment.parser}"
        offset = self._store.append(file, np.frombuffer(operands, np.uint8))
        so_far = self._segment.operands or Extent(file, offset, 0)
        self._segment.operands = Extent(file, so_far.offset, so_far.size + len(operands))
        return so_far.size


def is_sound(dialect: Dialect, start_us: Any, duration_us: Any) -> Any:
    """False for missing times (NaN), negative durations and absurd values."""
    return (abs(start_us) < _MAX_TIME_US) & (duration_us >= 0) & (duration_us < dialect.longest_us)


def too_many_lanes(trace: TraceInput) -> InputError:
    return file_error(trace.source.shown, _("it has over {count:,} lanes").format(count=MAX_LANES))


def spool_name(parser: str) -> str:
    return f"spool-{parser}"


class SegmentParser:
    def __init__(self, name: str, store: Store) -> None:
        self._name, self._store = name, store
        self._shapes = Shapes()
        self._scanner: Scanner | None = None

    def parse(self, job: Job, checkpoint: Callable[[], None] = never_cancel) -> Segment:
        segment = Segment(job, self._name)
        known = len(self._shapes.known)
        stream = EventStream(job.input.source, job.start, job.input.dialect.decoded_as())
        collector = Collector(segment, self._shapes, self._store)
        try:
            for batch in self._batches(segment, stream, collector.groups):
                with np.errstate(all="ignore"):  # absurd times are counted later
                    collector.add(batch)
                checkpoint()
        except InputError as error:
            segment.error = str(error)
        else:
            collector.finish()
        segment.new_shapes = self._shapes.known[known:]
        segment.end, segment.is_closed = stream.position, stream.is_closed
        segment.malformed += stream.malformed
        segment.holes, segment.restarts = stream.holes, stream.restarts
        if stream.is_closed and (restart := later_trace(job.input.source, stream.position)):
            segment.restarts.append(restart)
        return segment

    def _batches(self, segment: Segment, stream: EventStream, groups: Interner[Hashable]) -> Iterator[Batch]:
        """Where the scanner stops, the decoder takes a chunk: twice as many each time that it stops at once."""
        trace, stop = segment.job.input, segment.job.stop
        scanner, chunks, owed = self._scanner_for(trace), 1, 0
        while stream.position < stop and not stream.is_closed:
            if scanner and not owed:
                batch, used = scanner.scan(trace, stream.position, stop, groups)
                stream.position += used
                segment.scanned_bytes += used
                owed, chunks = (chunks, 2 * chunks) if used < CHUNK_BYTES else (0, 1)
                if batch:
                    yield batch
                continue
            owed = max(0, owed - 1)
            if events := stream.next_chunk(stop):
                yield batch_of(events, trace.dialect, self._shapes, groups, trace.group)

    def _scanner_for(self, trace: TraceInput) -> Scanner | None:
        if not (self._scanner and self._scanner.dialect == trace.dialect):
            module = None if trace.dialect.scanning is None else scanner_module()
            self._scanner = Scanner(module, trace, self._shapes) if module else None
        return self._scanner
