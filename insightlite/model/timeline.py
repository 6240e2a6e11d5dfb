"""Events as columns: no Python object per event."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.code import Stack
from insightlite.model.intervals import Intervals, Times
from insightlite.model.stacks import Stacks

PS_PER_US = 1_000_000
NO_ADDRESS = -1
_LONG_CLOCK_US = 1e9
_WINDOW_BYTES = 64
_ESCAPED = re.compile(r"\\\\|((?:\\u(?!00[0-7])[0-9a-fA-F]{4})+)")  # a backslash, or letters beyond ASCII
_HASH_FACTORS = np.arange(1, 2 * _WINDOW_BYTES // 8, 2, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)


def in_us(time_ps: float | None) -> float | None:
    return None if time_ps is None else time_ps / PS_PER_US


class EventClass(IntEnum):
    WORK = 0
    WAIT = 1
    SYNC = 2
    NOTE = 3  # drawn, but no instruction and in no total


class Role(Enum):
    COMPUTE = "compute"
    TRANSFER = "transfer"
    SCALAR = "scalar"


class PipeKind(Enum):
    """What a pipe is for. Above the readers this is asked, and never a pipe's name."""

    SCALAR = "scalar"
    CONTROL = "control"  # jumps, which the scalar unit runs
    LOAD = "load"  # copies into the core
    STORE = "store"  # copies out of it
    LOCAL_COPY = "local copy"  # between its buffers
    DRAIN = "drain"  # copies results out of the matrix unit
    VECTOR = "vector"
    MATRIX = "matrix"
    FETCH = "fetch"  # misses of the instruction cache
    OTHER = "other"

    @property
    def role(self) -> Role | None:
        return _ROLES.get(self)


_ROLES = {
    **dict.fromkeys((PipeKind.SCALAR, PipeKind.CONTROL), Role.SCALAR),
    **dict.fromkeys((PipeKind.LOAD, PipeKind.STORE, PipeKind.LOCAL_COPY, PipeKind.DRAIN), Role.TRANSFER),
    **dict.fromkeys((PipeKind.VECTOR, PipeKind.MATRIX), Role.COMPUTE),
}


@dataclass(frozen=True)
class Lane:
    """One pipe of one core."""

    group: int
    name: str
    kind: PipeKind
    bounds: tuple[int, ...]  # the rows of class c are bounds[c] to bounds[c + 1]
    longest_ps: tuple[int, ...]  # by class

    @property
    def role(self) -> Role | None:
        return self.kind.role

    @property
    def instructions(self) -> int:
        return self.bounds[EventClass.NOTE] - self.bounds[0]


@dataclass(frozen=True)
class Group:
    """One core."""

    name: str
    busy_ps: int  # the union of its work
    is_stub: bool  # it ran start-up code only
    side: str  # cores of one side are alike, such as "cube" or "vector"; empty where all are
    family: str  # shared by the cube and vector cores that work together


@dataclass(frozen=True, eq=False)
class Sites:
    """What the executions of one instruction share. Events refer to a site by its index."""

    names: list[str]
    stacks: Stacks
    name: NDArray[np.int32]
    stack: NDArray[np.int32]
    address: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.name)


@dataclass(frozen=True, eq=False)
class Operands:
    """Operand texts as the file has them (JSON), each ended by a NUL, decoded only when asked for."""

    parts: list[NDArray[np.uint8]]
    part_offsets: list[int]

    def text_at(self, offset: int) -> str:
        part = bisect_right(self.part_offsets, offset) - 1
        rest = self.parts[part][offset - self.part_offsets[part] :]
        size = 256
        while b"\0" not in (raw := rest[:size].tobytes()) and size < len(rest):
            size *= 8
        return operand_text(raw.partition(b"\0")[0])

    def texts_at(self, offsets: NDArray[np.int64]) -> list[str]:
        """Many at once; equal texts are one object."""
        texts, decoded = np.empty(len(offsets), object), lru_cache(maxsize=None)(operand_text)
        part_of = np.searchsorted(self.part_offsets, offsets, side="right") - 1
        for part in np.unique(part_of).tolist():
            chosen, raw = np.flatnonzero(part_of == part), self.parts[part].tobytes()
            starts = (offsets[chosen] - self.part_offsets[part]).tolist()
            texts[chosen] = [decoded(raw[start : raw.find(0, start)]) for start in starts]
        return list(texts)

    def distinct(
        self, offsets: NDArray[np.int64], checkpoint: Callable[[], None]
    ) -> tuple[NDArray[np.intp], list[str]]:
        """The different texts, and which each offset has."""
        hashes = np.zeros(len(offsets), np.uint64)
        part_of = np.searchsorted(self.part_offsets, offsets, side="right") - 1
        order = np.argsort(part_of, kind="stable")
        for chosen in np.split(order, np.flatnonzero(np.diff(part_of[order])) + 1) if len(order) else ():
            checkpoint()
            part = int(part_of[chosen[0]])
            hashes[chosen] = _hashes_of_texts(self.parts[part], offsets[chosen] - self.part_offsets[part])
        _values, first, which = np.unique(hashes, return_index=True, return_inverse=True)
        return which, [self.text_at(offset) for offset in offsets[first].tolist()]


def _hashes_of_texts(data: NDArray[np.uint8], starts: NDArray[np.int64]) -> NDArray[np.uint64]:
    """All texts at once, a window at a time. Most end in their first."""
    padded = np.append(data[starts.min() :], np.zeros(_WINDOW_BYTES, np.uint8))
    windows = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW_BYTES)
    hashes, unfinished, at = np.zeros(len(starts), np.uint64), np.arange(len(starts)), starts - starts.min()
    while len(unfinished):
        window = windows[at]
        window *= np.logical_and.accumulate(window != 0, axis=1)
        words = window.view(np.uint64) * _HASH_FACTORS
        hashes[unfinished] = hashes[unfinished] * _HASH_FACTORS[-1] + (words ^ words >> np.uint64(29)).sum(axis=1)
        goes_on = window[:, -1] != 0
        unfinished, at = unfinished[goes_on], at[goes_on] + _WINDOW_BYTES
    return hashes


def _unescaped(escape: re.Match[str]) -> str:
    return str(json.loads(f'"{escape[1]}"')) if escape[1] else escape[0]


def operand_text(raw: bytes) -> str:
    encoded = raw.decode(errors="replace")
    if "\\" not in encoded:
        return encoded[1:-1] if encoded.startswith('"') else encoded
    text = str(json.loads(encoded, strict=False)) if encoded.startswith('"') else _ESCAPED.sub(_unescaped, encoded)
    return text if text.isascii() else text.encode(errors="replace").decode()  # JSON can spell half a character


@dataclass(frozen=True, eq=False)
class Columns:
    """One row per event, sorted by lane, class, start and end. See `Intervals` for reach and covered."""

    start_ps: Times
    end_ps: Times
    reach_ps: Times
    covered_ps: Times
    site: NDArray[np.int32]
    operand: NDArray[np.int64]  # an offset into `Operands`


@dataclass(frozen=True, eq=False)
class Track(Intervals):
    """The events of one class on one lane."""

    site: NDArray[np.int32]
    lane: int
    event_class: EventClass
    first_row: int
    longest_ps: int  # no event is longer
    members: NDArray[np.intp] | None = None  # for a part of a track, its events' places in the whole

    def rows_of(self, index: Any) -> Any:
        """The timeline's row of one event, or of an array of them."""
        return self.first_row + (index if self.members is None else self.members[index])


class Series(NamedTuple):
    """A figure that holds from each time to the next."""

    name: str
    unit: str
    time_ps: Times
    values: NDArray[np.float64]


class Links(NamedTuple):
    """The dependencies that a file states, from one event to another."""

    from_row: NDArray[np.intp]
    to_row: NDArray[np.intp]
    from_ps: Times
    to_ps: Times


class Event(NamedTuple):
    """One row, with its names looked up."""

    row: int
    lane: int
    event_class: EventClass
    name: str
    start_ps: int
    end_ps: int
    own_ps: int
    address: int | None
    stack: Stack
    operands: str


@dataclass(frozen=True, eq=False)
class Timeline:
    origin_us: int  # the file's time at which our picoseconds count from 0
    groups: list[Group]
    lanes: list[Lane]  # by group
    columns: Columns
    sites: Sites
    operands: Operands
    series: Sequence[Series] = ()
    links: Links | None = None
    line_texts: Mapping[str, str] = field(default_factory=dict)  # by `path:line`, where the events quote them
    has_waits: bool = True  # False if the file lost or left out its waits: waiting is then unknown, not 0
    has_one_span: bool = (
        False  # ratios are over the whole run: a stream or a thread, unlike a core, has no span of its own
    )
    task_of: NDArray[np.intp] | None = None  # by row, if the parts of one task run on several cores

    @cached_property
    def tracks(self) -> list[dict[EventClass, Track]]:
        """Each lane's tracks; a class with no events has none."""
        return [
            {c: self._track(index, c) for c in EventClass if lane.bounds[c] < lane.bounds[c + 1]}
            for index, lane in enumerate(self.lanes)
        ]

    @cached_property
    def lanes_of_group(self) -> list[list[int]]:
        lanes: list[list[int]] = [[] for _ in self.groups]
        for index, lane in enumerate(self.lanes):
            lanes[lane.group].append(index)
        return lanes

    @cached_property
    def group_spans_ps(self) -> dict[int, tuple[int, int]]:
        """First start and last end of the instructions of each group that has any."""
        spans: dict[int, tuple[int, int]] = {}
        for lane, tracks in zip(self.lanes, self.tracks, strict=True):
            for track in tracks.values():
                if track.event_class != EventClass.NOTE:
                    span = int(track.start_ps[0]), int(track.reach_ps[-1])
                    first, last = spans.get(lane.group, span)
                    spans[lane.group] = min(first, span[0]), max(last, span[1])
        return spans

    @cached_property
    def span_ps(self) -> tuple[int, int]:
        spans = self.group_spans_ps.values()
        return min(first for first, _ in spans), max(last for _, last in spans)

    @cached_property
    def extent_ps(self) -> tuple[int, int]:
        """First start and last end of everything that is drawn."""
        ends = (int(track.reach_ps[-1]) for lane in self.tracks for track in lane.values())
        return 0, max(ends, default=0)

    @property
    def instructions(self) -> int:
        return sum(lane.instructions for lane in self.lanes)

    @cached_property
    def busiest_group(self) -> int:
        groups = self.groups
        return max(
            range(len(groups)), key=lambda g: (g in self.group_spans_ps, not groups[g].is_stub, groups[g].busy_ps)
        )

    @property
    def has_stacks(self) -> bool:
        return bool(self.sites.stacks.frames)

    @property
    def axis_origin_us(self) -> int:
        """A clock that has run since boot, or since 1970, would make labels that nobody can read."""
        return self.origin_us if abs(self.origin_us) < _LONG_CLOCK_US else 0

    def axis_time_us(self, time_ps: float) -> float:
        return self.axis_origin_us + time_ps / PS_PER_US

    def file_time_us(self, time_ps: float) -> float:
        return self.origin_us + time_ps / PS_PER_US

    def time_ps(self, file_time_us: float) -> int:
        return round((file_time_us - self.origin_us) * PS_PER_US)

    def lane_name(self, lane: int) -> str:
        return f"{self.groups[self.lanes[lane].group].name}/{self.lanes[lane].name}"

    def lane_of(self, rows: Any) -> Any:
        """Of one row, or of an array of them."""
        return self._lane_ends.searchsorted(rows, side="right")

    @cached_property
    def _lane_ends(self) -> NDArray[np.intp]:
        return np.array([lane.bounds[-1] for lane in self.lanes], np.intp)

    def locate(self, row: int) -> tuple[Track, int]:
        track = next(
            t for t in self.tracks[int(self.lane_of(row))].values() if t.first_row <= row < t.first_row + len(t)
        )
        return track, row - track.first_row

    def operands_of(self, row: int) -> str:
        return self.operands.text_at(int(self.columns.operand[row]))

    def event(self, track: Track, index: int) -> Event:
        site, row = track.site[index], track.first_row + index
        address = int(self.sites.address[site])
        return Event(
            row=row,
            lane=track.lane,
            event_class=track.event_class,
            name=self.sites.names[self.sites.name[site]],
            start_ps=int(track.start_ps[index]),
            end_ps=int(track.end_ps[index]),
            own_ps=int(track.covered_ps[index] - (track.covered_ps[index - 1] if index else 0)),
            address=None if address == NO_ADDRESS else address,
            stack=self.sites.stacks[self.sites.stack[site]],
            operands=self.operands_of(row),
        )

    def _track(self, lane: int, event_class: EventClass) -> Track:
        bounds, columns = self.lanes[lane].bounds, self.columns
        rows = slice(bounds[event_class], bounds[event_class + 1])
        return Track(
            start_ps=columns.start_ps[rows],
            end_ps=columns.end_ps[rows],
            reach_ps=columns.reach_ps[rows],
            covered_ps=columns.covered_ps[rows],
            site=columns.site[rows],
            lane=lane,
            event_class=event_class,
            first_row=rows.start,
            longest_ps=self.lanes[lane].longest_ps[event_class],
        )
