"""Parsing one stretch of a trace into rows on a store. This is the part that runs in worker processes."""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from insightlite.model.timeline import EventClass
from insightlite.readers.trace.chunks import EventStream, later_trace
from insightlite.readers.trace.dialect import PASSED_OVER, Dialect, Shape, TraceInput
from insightlite.readers.trace.layout import Extent
from insightlite.readers.trace.links import UNBOUND, FlowEnd
from insightlite.readers.trace.pairing import Half
from insightlite.readers.trace.store import Store
from insightlite.support.errors import InputError, file_error, never_cancel
from insightlite.support.i18n import _

ROW = np.dtype([("start_us", "f8"), ("duration_us", "f8"), ("shape", "i4"), ("operand", "u4")])

MAX_LANES = 20_000
MAX_STRAYS = 100

_MAX_TIME_US = 1e17  # well past microseconds since 1970
_INVALID, _UNUSED, _COMPLETE, _BEGIN, _END, _METADATA, _COUNTER, _FLOW, _UNDRAWN = range(9)
_PHASES = {"X": _COMPLETE, "B": _BEGIN, "E": _END, "M": _METADATA, "C": _COUNTER, **dict.fromkeys("stf", _FLOW)}
_PHASES |= dict.fromkeys([*"iIbneSTpFRc", PASSED_OVER], _UNUSED) | dict.fromkeys("PNODVv()=", _UNDRAWN)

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
    latest_us: float = -np.inf
    at_zero: list[tuple[Hashable, Hashable, EventClass, Any]] = field(default_factory=list)  # rows that may be strays
    flows: list[FlowEnd] = field(default_factory=list)
    group_keys: list[Hashable] = field(default_factory=list)
    loose: list[Half] = field(default_factory=list)
    names: dict[Hashable, str] = field(default_factory=dict)
    # By name, unit and group.
    samples: dict[tuple[str, str, Hashable], list[tuple[float, float]]] = field(default_factory=dict)
    undrawn: Counter[str] = field(default_factory=Counter)  # by phase
    malformed: int = 0
    holes: list[tuple[int, int]] = field(default_factory=list)
    restarts: list[int] = field(default_factory=list)


class _Interner(dict[Key, int], Generic[Key]):
    def __init__(self) -> None:
        self.in_order: list[Key] = []

    def __missing__(self, key: Key) -> int:
        self[key] = index = len(self.in_order)
        self.in_order.append(key)
        return index


class Shapes:
    """The shapes met so far, and what each implies, as arrays to index with shape ids."""

    def __init__(self) -> None:
        self.table: _Interner[tuple[Any, ...]] = _Interner()
        self.known: list[Shape] = []
        self.tracks: _Interner[tuple[Hashable, EventClass]] = _Interner()
        self._labels: _Interner[tuple[Hashable, str]] = _Interner()
        self._stacks: dict[str, str] = {}
        self.phase = self.track = self.label = np.empty(0, np.int32)

    def as_column(self, dialect: Dialect, ids: list[int]) -> NDArray[np.intp]:
        """`ids` have just been looked up in the table, which may have grown."""
        if len(self.table) > len(self.known):
            self._learn(dialect)
        return np.fromiter(ids, np.intp, len(ids))

    def _learn(self, dialect: Dialect) -> None:
        first = len(self.known)
        if len(self.table) > len(self.phase):
            room = 2 * len(self.table)
            self.phase, self.track, self.label = (np.resize(a, room) for a in (self.phase, self.track, self.label))
        for index, (phase, name, lane_key, stack, *rest) in enumerate(self.table.in_order[first:], first):
            # One string a stack: pickle then sends it once.
            self.known.append(Shape(phase, name, lane_key, self._stacks.setdefault(stack, stack), *rest))
            self.phase[index] = _PHASES.get(phase, _INVALID)
            self.track[index] = self.tracks[lane_key, dialect.event_class(name)]
            self.label[index] = self._labels[lane_key, name]


class Collector:
    """The columns of one segment, a batch at a time."""

    def __init__(self, segment: Segment, shapes: Shapes) -> None:
        self._segment, self._shapes = segment, shapes
        self._groups: _Interner[Hashable] = _Interner()
        self._batches: list[tuple[NDArray[Any], ...]] = []
        self._operands: list[bytes] = []
        self._count = 0

    def add(self, events: list[Any]) -> None:
        dialect, count = self._segment.job.input.dialect, len(events)
        shape = self._shapes.as_column(dialect, dialect.shape_ids(events, self._shapes.table))
        phase = self._shapes.phase[shape]
        group = self._group_ids(dialect.group_keys(events), count)
        start = np.fromiter(dialect.starts(events), np.float64, count)
        duration = np.fromiter([event.dur for event in events], np.float64, count)
        if dialect.us_per_unit != 1:
            start, duration = start * dialect.us_per_unit, duration * dialect.us_per_unit
        self._operands.append(b"\0".join(dialect.operands(events)))

        self._segment.malformed += int(np.isfinite(start[phase == _INVALID]).sum())  # `{}` may end an array
        keep = phase == _COMPLETE
        loose = (phase == _BEGIN) | (phase == _END)
        if loose.any():
            # Nearly every E follows its B at once.
            label = self._shapes.label[shape]
            begin = np.flatnonzero((phase[:-1] == _BEGIN) & (phase[1:] == _END))
            begin = begin[(label[begin] == label[begin + 1]) & (group[begin] == group[begin + 1])]
            begin = np.array([i for i in begin.tolist() if events[i].id == events[i + 1].id], np.intp)
            duration[begin], keep[begin] = start[begin + 1] - start[begin], True
            loose[begin] = loose[begin + 1] = False
            for i in np.flatnonzero(loose).tolist():
                self._add_loose(events[i], float(start[i]), int(group[i]), int(shape[i]), self._count + i)
        for i in np.flatnonzero(phase == _METADATA).tolist():
            if naming := dialect.naming(events[i]):
                self._segment.names[naming[0]] = naming[1]
        if dialect.reads_flows:
            self._add_flows(events, start, group, shape)
        self._segment.undrawn.update(events[i].ph for i in np.flatnonzero(phase == _UNDRAWN).tolist())
        for i in np.flatnonzero((phase == _COUNTER) & is_sound(dialect, start, 0)).tolist():
            for name, unit, value in dialect.samples(events[i]):
                if math.isfinite(value):
                    series = name, unit, self._groups.in_order[group[i]]
                    self._segment.samples.setdefault(series, []).append((float(start[i]), value))
        if max(len(self._shapes.tracks) // len(EventClass), len(self._groups)) > 4 * MAX_LANES:
            raise too_many_lanes(self._segment.job.input)
        self._batches.append((start, duration, shape, group, keep))
        self._count += count

    def add_columns(
        self,
        groups: list[str],
        shapes: list[Shape],
        start_us: list[float],
        duration_us: list[float],
        operands: list[bytes],
    ) -> None:
        """Whole events that come from no trace."""
        shape = self._shapes.as_column(self._segment.job.input.dialect, [self._shapes.table[each] for each in shapes])
        group, keep = self._group_ids(groups, len(groups)), np.ones(len(groups), np.bool_)
        self._batches.append((np.array(start_us, float), np.array(duration_us, float), shape, group, keep))
        self._operands += operands

    def _group_ids(self, keys: list[Any] | None, count: int) -> NDArray[np.intp]:
        if keys is None or keys.count(keys[0]) == count:
            return np.full(count, self._groups[keys[0] if keys else self._segment.job.input.group])
        return np.fromiter(map(self._groups.__getitem__, keys), np.intp, count)

    def _add_flows(
        self, events: list[Any], start: NDArray[np.float64], group: NDArray[np.intp], shape: NDArray[np.intp]
    ) -> None:
        job, known = self._segment.job, self._shapes.known
        is_timed = is_sound(job.input.dialect, start, 0)

        def add(i: int, key: Hashable, phase: str, operand: int = UNBOUND) -> None:
            if is_timed[i]:
                where = self._groups.in_order[group[i]], known[shape[i]].lane_key, job.input_index
                self._segment.flows.append(FlowEnd(key, phase, float(start[i]), *where, operand))

        for i in np.flatnonzero(self._shapes.phase[shape] == _FLOW).tolist():
            add(i, (events[i].cat, str(events[i].id)), known[shape[i]].phase)
        for i, key, phase in job.input.dialect.bound_flows(events):
            add(i, key, phase, self._count + i)

    def _add_loose(self, event: Any, time_us: float, group: int, shape_id: int, index: int) -> None:
        job, shape = self._segment.job, self._shapes.known[shape_id]
        own_key = job.input_index, job.input.dialect.pair_key(event, shape)
        keys = (self._groups.in_order[group], own_key), own_key if job.input.dialect.may_change_group(event) else None
        if math.isfinite(time_us):
            self._segment.loose.append(Half(*keys, shape.name, shape.phase == "B", time_us, group, shape_id, index))
        else:
            self._segment.malformed += 1

    def finish(self, store: Store) -> None:
        if not self._batches:
            return
        segment = self._segment
        start, duration, shape, group, keep = (np.concatenate(column) for column in zip(*self._batches, strict=True))
        operand = self._store_operands(store)
        # They are paired when all segments are in, so that the result does not depend on where those were cut.
        segment.loose = [half._replace(operand=int(operand[half.operand])) for half in segment.loose]
        segment.flows = [
            end if end.operand == UNBOUND else end._replace(operand=int(operand[end.operand])) for end in segment.flows
        ]
        segment.group_keys = self._groups.in_order

        kept = np.flatnonzero(keep & is_sound(segment.job.input.dialect, start, duration))
        segment.malformed += int(np.count_nonzero(keep)) - len(kept)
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

    def _store_operands(self, store: Store) -> NDArray[np.intp]:
        """Returns each event's offset. JSON holds no raw NUL, so one can end each text."""
        text = np.frombuffer(b"\0".join([*self._operands, b""]), np.uint8)
        file = f"operands-{self._segment.parser}"
        self._segment.operands = Extent(file, store.append(file, text), len(text))
        return np.append(0, np.flatnonzero(text == 0)[:-1] + 1)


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

    def parse(self, job: Job, checkpoint: Callable[[], None] = never_cancel) -> Segment:
        segment = Segment(job, self._name)
        known = len(self._shapes.known)
        stream = EventStream(job.input.source, job.start, job.input.dialect.decoded_as())
        collector = Collector(segment, self._shapes)
        try:
            for events in stream.batches(job.stop):
                with np.errstate(all="ignore"):  # absurd times are counted later
                    collector.add(events)
                checkpoint()
        except InputError as error:
            segment.error = str(error)
        else:
            collector.finish(self._store)
        segment.new_shapes = self._shapes.known[known:]
        segment.end, segment.is_closed = stream.position, stream.is_closed
        segment.malformed += stream.malformed
        segment.holes, segment.restarts = stream.holes, stream.restarts
        if stream.is_closed and (restart := later_trace(job.input.source, stream.position)):
            segment.restarts.append(restart)
        return segment
