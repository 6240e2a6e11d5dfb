"""From parsed segments to the sorted, indexed columns of a Timeline, one track at a time."""

import contextlib
import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Generator, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.model.code import Frame
from insightlite.model.intervals import Intervals, Times, union_length
from insightlite.model.stacks import Stacks
from insightlite.model.timeline import NO_ADDRESS, PS_PER_US, EventClass, Group, Lane
from insightlite.readers.files.folder import natural_key
from insightlite.readers.trace.dialect import Dialect, Shape, TraceInput
from insightlite.readers.trace.gather import Gathered, LanePieces, Piece
from insightlite.readers.trace.layout import Extent, Layout
from insightlite.readers.trace.links import FLOW_END, LINK, UNBOUND, flow_steps
from insightlite.readers.trace.parse import Parsed, processor_count
from insightlite.readers.trace.segments import ROW, spool_name
from insightlite.readers.trace.store import Store

_NOISY_FROM_US, _FAR_US = 1e9, 4e12
_LINKS_AT_ONCE, _ROWS_AT_ONCE = 2**18, 2**16
_WORTH_A_THREAD, _ROWS_AHEAD, _MAX_THREADS = 2000, 2**18, 4  # the first two are rows

_Track = tuple[Intervals, dict[str, NDArray[Any]]]  # with its other columns


@dataclass
class _SiteTable:
    names: list[str]
    frames: list[Frame]
    name: NDArray[np.int32]
    site_of_shape: dict[str, NDArray[np.int32]]  # by parser


def build_index(inputs: Sequence[TraceInput], parsed: Parsed, store: Store, checkpoint: Callable[[], None]) -> Layout:
    sites = _store_sites(parsed.shapes, store)
    gathered = Gathered(inputs, parsed, sites.site_of_shape)
    pieces = gathered.pieces
    layout = Layout(
        origin_us=math.floor(gathered.earliest_us) if pieces else 0,
        groups=[],
        lanes=[],
        names=sites.names,
        frames=sites.frames,
        operand_parts=[segment.operands for segment in parsed.segments if segment.operands],
        damage=gathered.damage,
        line_texts={
            s.stack.partition("\n")[0]: s.code for known in parsed.shapes.values() for s in known if s.code and s.stack
        },
    )
    writer = _GroupWriter(layout, inputs[0].dialect, sites, store, checkpoint)
    writer.write_all(pieces)
    _store_series(parsed, gathered, layout, store)
    _store_links(parsed, gathered, layout, store)
    for parser in parsed.shapes:
        store.discard(spool_name(parser))
    layout.origin_us += inputs[0].dialect.origin_us
    return layout


def _store_series(parsed: Parsed, gathered: Gathered, layout: Layout, store: Store) -> None:
    samples: dict[tuple[str, str, int, Hashable], list[tuple[float, float]]] = defaultdict(list)
    for segment in parsed.segments:
        for (name, unit, group), more in segment.samples.items():
            samples[name, unit, segment.job.input_index, group] += more
    owners = Counter(name for name, *_rest in samples)
    for (name, unit, input_index, group), pairs in samples.items():
        title = name if owners[name] == 1 else f"{name} ({gathered.group_title(input_index, group)})"
        time_us, values = np.array(sorted(pairs)).T
        store.append("series-time", _picoseconds(time_us - layout.origin_us, layout))
        store.append("series-value", values.copy())
        layout.series.append((title, unit, len(pairs)))


def _picoseconds(offset_us: NDArray[np.float64], layout: Layout) -> Times:
    """Far from 0 a float holds no digits below the nanosecond, only noise that would make neighbours overlap."""
    step_ps = 1000 if abs(layout.origin_us) > _NOISY_FROM_US else 1
    times: Times = np.rint(offset_us.clip(-_FAR_US, _FAR_US) * (PS_PER_US / step_ps)).astype(np.int64) * step_ps
    return times


def _store_links(parsed: Parsed, gathered: Gathered, layout: Layout, store: Store) -> None:
    lanes = {(layout.groups[lane.group].name, lane.name): index for index, lane in enumerate(layout.lanes)}

    @cache
    def lane_at(*keys: Any) -> int:
        place = gathered.place(*keys)
        return lanes.get(place[:2], -1) if place else -1

    ends = np.empty(
        sum(segment.flows.size for segment in parsed.segments if segment.flows) // FLOW_END.itemsize, FLOW_END
    )
    at = 0
    for segment, base in zip(parsed.segments, gathered.operand_bases, strict=False):
        if segment.flows:
            own, known = ends[at : (at := at + segment.flows.size // FLOW_END.itemsize)], parsed.shapes[segment.parser]
            own[:] = store.read(segment.flows.file, segment.flows.offset, segment.flows.size).view(FLOW_END)
            places, which = np.unique(own["group"].astype(np.int64) * len(known) + own["shape"], return_inverse=True)
            keys = (divmod(place, len(known)) for place in places.tolist())
            found = [lane_at(segment.job.input_index, segment.group_keys[g], known[s].lane_key) for g, s in keys]
            own["group"] = np.array(found, np.int32)[which]  # from here on, its lane
            own["key"] += np.uint64(segment.job.input_index * 0xC2B2AE3D27D4EB4F % 2**64)
            own["operand"][own["operand"] != UNBOUND] += base
    if not len(ends):
        return
    steps = flow_steps(ends["key"], ends["phase"], ends["time_us"])
    steps = steps[:, (ends["group"][steps] >= 0).all(axis=0)]
    for first in range(0, steps.shape[1], _LINKS_AT_ONCE):
        links = np.empty(min(_LINKS_AT_ONCE, steps.shape[1] - first), LINK)
        for side, chosen in zip(("from", "to"), ends[steps[:, first : first + _LINKS_AT_ONCE]], strict=True):
            links[f"{side}_lane"], links[f"{side}_operand"] = chosen["group"], chosen["operand"]
            links[f"{side}_ps"] = _picoseconds(chosen["time_us"] - layout.origin_us, layout)
        store.append("links", links)
        layout.has_links = True


def _store_sites(shapes: dict[str, list[Shape]], store: Store) -> _SiteTable:
    """Sites are numbered in sorted order, so that no id depends on who parsed what."""
    keys = {
        parser: [(s.name, s.stack, s.address) if s.phase in ("X", "B") else None for s in known]
        for parser, known in shapes.items()
    }
    sites = sorted({key for known in keys.values() for key in known if key})
    names = sorted({name for name, _, _ in sites})
    stacks = sorted({stack for _, stack, _ in sites})
    name_ids, stack_ids = ({text: index for index, text in enumerate(texts)} for texts in (names, stacks))
    site_ids: dict[Hashable, int] = {site: index for index, site in enumerate(sites)}
    name = np.array([name_ids[name] for name, _, _ in sites], np.int32)
    store.append("site-name", name)
    store.append("site-stack", np.array([stack_ids[stack] for _, stack, _ in sites], np.int32))
    store.append("site-address", np.array([_address(text) for _, _, text in sites], np.int64))
    by_parser = {parser: np.array([site_ids.get(key, 0) for key in known], np.int32) for parser, known in keys.items()}
    columns = Stacks.parse(stacks)
    store.append("stack-entries", columns.entries)
    store.append("stack-bounds", columns.bounds)
    return _SiteTable(names, columns.frames, name, by_parser)


def _address(text: str) -> int:
    try:
        address = int(text, 0)
    except ValueError:
        return NO_ADDRESS
    return address if 0 <= address < 2**63 else NO_ADDRESS


@dataclass
class _GroupWriter:
    layout: Layout
    dialect: Dialect
    sites: _SiteTable
    store: Store
    checkpoint: Callable[[], None]
    rows_written: int = 0

    def write_all(self, pieces: Mapping[str, dict[str, LanePieces]]) -> None:
        groups = {
            name: {lane: pieces[name][lane] for lane in sorted(pieces[name], key=self.dialect.lane_order)}
            for name in sorted(pieces, key=natural_key)
        }
        tracks = [
            lane[each] for lanes in groups.values() for lane in lanes.values() for each in EventClass if lane.get(each)
        ]
        with contextlib.closing(self._indexed(tracks)) as indexed:
            for name, lanes in groups.items():
                self._write(name, lanes, indexed)

    def _indexed(self, tracks: list[list[Piece]]) -> Generator[_Track, None, None]:
        """In their order. Threads work a little ahead, as far as that takes next to no memory."""
        ahead: deque[tuple[int, Future[_Track] | list[Piece]]] = deque()
        waiting, rows_ahead = deque(tracks), 0
        with ThreadPoolExecutor(min(_MAX_THREADS, processor_count()), "index") as pool:
            while waiting or ahead:
                while waiting and (rows_ahead + (rows := sum(x.count for x in waiting[0])) <= _ROWS_AHEAD or not ahead):
                    pieces, rows_ahead = waiting.popleft(), rows_ahead + rows
                    ahead.append(
                        (rows, pool.submit(self._index, pieces) if _WORTH_A_THREAD <= rows <= _ROWS_AHEAD else pieces)
                    )
                rows, work = ahead.popleft()
                rows_ahead -= rows
                yield work.result() if isinstance(work, Future) else self._index(work)

    def _write(self, name: str, lanes: dict[str, LanePieces], indexed: Iterator[_Track]) -> None:
        work: dict[str, NDArray[Any]] = {}  # the sites that each lane's work came from
        stretches: list[tuple[Times, Times]] = []
        instructions = 0
        for lane_name in lanes:
            bounds, longest_ps = [self.rows_written], [0] * len(EventClass)
            for event_class in EventClass:
                if lanes[lane_name].get(event_class):
                    intervals, site = self._write_track(*next(indexed))
                    longest_ps[event_class] = int((intervals.end_ps - intervals.start_ps).max())
                    if event_class == EventClass.WORK:
                        stretches.append(intervals.stretches())
                        work[lane_name] = (
                            site if len(site) < len(self.sites.name) else np.flatnonzero(np.bincount(site))
                        )
                    del intervals, site
                bounds.append(self.rows_written)
            lane = Lane(
                len(self.layout.groups), lane_name, self.dialect.kind(lane_name), tuple(bounds), tuple(longest_ps)
            )
            self.layout.lanes.append(lane)
            instructions += lane.instructions
        is_stub = self.dialect.is_stub(instructions, ((lane, self._names(used)) for lane, used in work.items()))
        self.layout.groups.append(Group(name, union_length(stretches), is_stub, *self.dialect.side_and_family(name)))

    def _names(self, used_sites: NDArray[Any]) -> Iterator[str]:
        for name in set(self.sites.name[used_sites].tolist()):
            yield self.sites.names[name]

    def _index(self, pieces: list[Piece]) -> _Track:
        columns = self._read(pieces)
        order = _sorted_order(columns["start"], columns["end"], columns["site"], columns["operand"])
        if order is not None:
            for name in columns:  # one at a time, to hold a single spare copy
                self.checkpoint()
                columns[name] = columns[name].take(order)
        del order
        return Intervals.of(columns["start"], columns["end"]), columns

    def _write_track(
        self, intervals: Intervals, columns: dict[str, NDArray[Any]]
    ) -> tuple[Intervals, NDArray[np.int32]]:
        site = columns["site"]
        columns |= {"reach": intervals.reach_ps, "covered": intervals.covered_ps}
        while columns:
            self.checkpoint()
            self.store.append(*columns.popitem())
        self.rows_written += len(intervals)
        return intervals, site

    def _read(self, pieces: list[Piece]) -> dict[str, NDArray[Any]]:
        count = sum(piece.count for piece in pieces)
        columns: dict[str, NDArray[Any]] = {name: np.empty(count, np.int64) for name in ("start", "end", "operand")}
        columns["site"] = np.empty(count, np.int32)
        start_us, end_us = columns["start"].view(np.float64), columns["end"].view(np.float64)  # for now
        at = 0
        for piece in pieces:
            self.checkpoint()
            rows = piece.rows
            if isinstance(rows, Extent):
                rows = self.store.read(rows.file, rows.offset, rows.size).view(ROW)
            into = slice(at, at := at + len(rows))
            start_us[into], end_us[into] = rows["start_us"], rows["duration_us"]
            columns["site"][into] = piece.site_of_shape.take(rows["shape"])
            np.add(rows["operand"], piece.operand_base, out=columns["operand"][into], dtype=np.int64)
        for first in range(0, count, _ROWS_AT_ONCE):
            part = slice(first, first + _ROWS_AT_ONCE)
            offset_us = start_us[part] - self.layout.origin_us
            columns["end"][part] = _picoseconds(offset_us + end_us[part], self.layout)
            columns["start"][part] = _picoseconds(offset_us, self.layout)
        return columns


def _sorted_order(start: Times, *tie_breakers: NDArray[Any]) -> NDArray[np.intp] | None:
    """By start, then by the other keys; None if that is the order already.

    Rows arrive nearly sorted and ties are few, so this is far cheaper than a lexsort of everything.
    """
    if (start[1:] > start[:-1]).all():
        return None
    order = np.argsort(start, kind="stable")
    ordered = start[order]
    same = ordered[1:] == ordered[:-1]
    tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
    rows = order[tied]
    order[tied] = rows[np.lexsort([key[rows] for key in (*reversed(tie_breakers), start)])]
    return order
