"""A timeline as a Chrome trace that Perfetto opens whole.

Perfetto drops slices that overlap on one thread, and counts in whole nanoseconds. So each lane is spread over
threads after the rounding, and the exact duration goes into the arguments.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.arrows import Arrows, arrows_of, arrows_of_links
from insightlite.analysis.dependencies.program import Program
from insightlite.analysis.dependencies.walk import Causes
from insightlite.analysis.drawing.sub_rows import row_numbers
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.timeline.selected import rows_of
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.intervals import Times
from insightlite.model.profile import Profile
from insightlite.model.selection import Selection
from insightlite.model.timeline import EventClass, Track
from insightlite.model.warnings import WarningCode
from insightlite.support.errors import file_error, never_cancel
from insightlite.support.i18n import _
from insightlite.tables.events import CHUNK_ROWS, EventTable

Events = list[dict[str, Any]]

_NOT_WRITTEN = 0
_SUFFIXES = {EventClass.WORK: "", EventClass.WAIT: " wait", EventClass.SYNC: " sync", EventClass.NOTE: " note"}


def trace_pieces(
    analysis: Analysis, selection: Selection, checkpoint: Callable[[], None] = never_cancel
) -> Iterator[bytes]:
    attribution = analysis.attribution
    if any(warning.code is WarningCode.NO_CLOCK for warning in analysis.profile.warnings):
        cause = _("it counts ticks, and a trace needs real times. Set the clock (--clock-mhz)")
        raise file_error(analysis.profile.run.shown(), cause)
    return _pieces(_Writer(analysis.profile, attribution, selection, checkpoint), checkpoint)


def _pieces(writer: "_Writer", checkpoint: Callable[[], None]) -> Iterator[bytes]:
    yield b'{"displayTimeUnit":"ns","traceEvents":['
    for index, events in enumerate(filter(None, writer.events())):
        checkpoint()
        yield (b",\n" if index else b"\n") + msgspec.json.encode(events)[1:-1]
    yield b"\n]}\n"


class _Writer:
    def __init__(
        self, profile: Profile, attribution: Attribution, selection: Selection, checkpoint: Callable[[], None]
    ) -> None:
        self._profile, self._selection, self._checkpoint = profile, selection, checkpoint
        self._timeline, self._table = attribution.timeline, EventTable(attribution)
        # Far from 0 a float loses nanoseconds, and slices would overlap again.
        self._origin_ns = self._timeline.axis_origin_us * 1000
        self._thread = np.full(len(self._timeline.columns.site), _NOT_WRITTEN, np.int32)  # by row
        # Perfetto takes a thread whose id is its process's for the main one, so the ids stay apart.
        self._next_thread = len(self._timeline.groups) + 2

    def events(self) -> Iterator[Events]:
        timeline = self._timeline
        for group, lanes in enumerate(timeline.lanes_of_group):
            tracks = [t for lane in filter(self._selection.has_lane, lanes) for t in timeline.tracks[lane].values()]
            if tracks:
                yield _labels("process", timeline.groups[group].name, group + 1, 0)
            for track in tracks:
                yield from self._slices(group + 1, track)
        if timeline.links:
            yield from self._arrows([arrows_of_links(timeline, timeline.links)])
        elif self._profile.instruction_set:
            causes = Causes(Program(self._profile))
            yield from self._arrows(arrows_of(causes, group, self._checkpoint) for group in range(len(timeline.groups)))
        if self._selection.lanes is None:
            yield from self._counters(len(timeline.groups) + 1)

    def _ns(self, time_ps: Times) -> Times:
        return (time_ps + 500) // 1000

    def _us(self, time_ns: Times) -> list[float]:
        times: list[float] = ((self._origin_ns + time_ns) / 1000).tolist()
        return times

    def _slices(self, process: int, track: Track) -> Iterator[Events]:
        chosen = rows_of(track, self._selection)
        if not len(chosen):
            return
        start, end = self._ns(track.start_ps[chosen]), self._ns(track.end_ps[chosen])
        # An arrow binds to the latest slice on its thread, so none may start where a flag ends.
        numbers = row_numbers(start, end + (track.event_class != EventClass.WORK))
        rows, name = track.first_row + chosen, self._timeline.lanes[track.lane].name + _SUFFIXES[track.event_class]
        self._thread[rows] = self._next_thread + numbers
        for number in range(int(numbers.max()) + 1):
            yield _labels("thread", f"{name} #{number + 1}" if number else name, process, self._next_thread)
            self._next_thread += 1
        for first in range(0, len(rows), CHUNK_ROWS):
            part = slice(first, first + CHUNK_ROWS)
            yield self._chunk(process, track, rows[part], start[part], end[part])

    def _chunk(self, process: int, track: Track, rows: NDArray[np.intp], start: Times, end: Times) -> Events:
        chunk, category = self._table.chunk(track.lane, rows).data(), track.event_class.name.lower()
        told = (chunk[key].tolist() for key in ("name", "duration_us", "address", "file", "line", "operands"))
        columns = zip(self._thread[rows].tolist(), self._us(start), ((end - start) / 1000).tolist(), *told, strict=True)
        events = []
        for thread, time_us, rounded_us, name, exact_us, address, file, line, operands in columns:
            args = {"duration_us": exact_us}
            if address:
                args["address"] = address
            if file:
                args["source"] = f"{file}:{line}"
            if operands:
                args["operands"] = operands
            events.append(
                {
                    "ph": "X",
                    "cat": category,
                    "name": name or "?",
                    "pid": process,
                    "tid": thread,
                    "ts": time_us,
                    "dur": rounded_us,
                    "args": args,
                }
            )
        return events

    def _arrows(self, sets: Iterable[Arrows]) -> Iterator[Events]:
        count = 0
        for arrows in sets:
            kept = np.flatnonzero(
                (self._thread[arrows.set_row] != _NOT_WRITTEN) & (self._thread[arrows.wait_row] != _NOT_WRITTEN)
            )
            for first in range(0, len(kept), CHUNK_ROWS):
                part = kept[first : first + CHUNK_ROWS]
                yield list(self._arrow_events(arrows.set_row[part], arrows.wait_row[part], count + 1))
                count += len(part)

    def _arrow_events(self, sets: NDArray[np.intp], waits: NDArray[np.intp], first_id: int) -> Iterator[dict[str, Any]]:
        columns = self._timeline.columns
        set_start, wait_start, wait_end = (
            self._ns(times) for times in (columns.start_ps[sets], columns.start_ps[waits], columns.end_ps[waits])
        )
        # Perfetto turns an arrow round if its target starts first. So a wait that blocked gets a mark to land on.
        needs_mark = wait_start < set_start
        origins, targets = (
            self._places(sets, set_start),
            self._places(waits, np.where(needs_mark, np.maximum(wait_end, set_start), wait_start)),
        )
        for number, (origin, target, is_marked) in enumerate(
            zip(origins, targets, needs_mark.tolist(), strict=True), first_id
        ):
            arrow = {"cat": "flag", "name": "flag", "id": number, "bp": "e"}
            if is_marked:
                yield {"ph": "i", "s": "t", "cat": "arrow", "name": "wait ends", **target}
            yield from ({"ph": "s", **arrow, **origin}, {"ph": "f", **arrow, **target})

    def _places(self, rows: NDArray[np.intp], time_ns: Times) -> Events:
        lanes = self._timeline.lanes
        places = zip(self._timeline.lane_of(rows).tolist(), self._thread[rows].tolist(), self._us(time_ns), strict=True)
        return [{"pid": lanes[lane].group + 1, "tid": thread, "ts": time_us} for lane, thread, time_us in places]

    def _counters(self, process: int) -> Iterator[Events]:
        if self._timeline.series:
            yield _labels("process", "counters", process, 0)
        for series in self._timeline.series:
            is_in = (series.time_ps >= self._selection.from_ps) & (series.time_ps <= self._selection.to_ps)
            samples = zip(self._us(self._ns(series.time_ps[is_in])), series.values[is_in].tolist(), strict=True)
            yield [
                {"ph": "C", "name": series.name, "pid": process, "ts": time_us, "args": {series.unit or "value": value}}
                for time_us, value in samples
            ]


def _labels(kind: str, name: str, process: int, thread: int) -> Events:
    common = {"ph": "M", "pid": process, "tid": thread}
    return [
        {**common, "name": f"{kind}_name", "args": {"name": name}},
        {**common, "name": f"{kind}_sort_index", "args": {"sort_index": thread or process}},
    ]
