"""From each kernel back to the call that launched it, and to the operator around that."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.timeline import Timeline, Track
from insightlite.readers.formats.torch.dialect import HOST, OPERATORS, QUEUE, RUNTIME

Rows = NDArray[np.intp]  # -1 is none

_CORRELATION = re.compile(r'"(?:correlation|correlation_id|connection_id)"\s*:\s*"?(\d{1,18})')


class Callers(NamedTuple):
    """By kernel."""

    is_numbered: NDArray[np.bool_]  # it says which call launched it
    call: Rows
    origin: Rows  # on the program's own thread: that call, or the one that queued it
    operator: Rows  # the innermost `aten` one


def tracks_of(timeline: Timeline, group: str, lane: str = "") -> Iterator[tuple[str, Track]]:
    for each, tracks in zip(timeline.lanes, timeline.tracks, strict=True):
        if timeline.groups[each.group].name.startswith(group) and each.name.startswith(lane):
            yield from ((each.name, track) for track in tracks.values())


def rows_of(timeline: Timeline, group: str, lane: str = "") -> Rows:
    parts = (track.first_row + np.arange(len(track)) for _lane, track in tracks_of(timeline, group, lane))
    return np.concatenate([np.empty(0, np.intp), *parts])


def are_named(timeline: Timeline, rows: Rows, pattern: str) -> NDArray[np.bool_]:
    matches = np.array([re.match(pattern, name) is not None for name in timeline.sites.names])
    return matches[timeline.sites.name[timeline.columns.site[rows]]]


def callers_of(timeline: Timeline, kernels: Rows) -> Callers:
    numbers = _correlations(timeline, kernels)
    call = _with_numbers(timeline, rows_of(timeline, HOST, RUNTIME), numbers)
    # torch_npu hands each launch to a second thread.
    queued = rows_of(timeline, HOST, QUEUE)
    is_handed_over = are_named(timeline, queued, "Enqueue")
    taken = _innermost(timeline, queued[~is_handed_over], call)
    handed = _with_numbers(timeline, queued[is_handed_over], _correlations(timeline, taken))
    origin = np.where(handed >= 0, handed, call)
    operators = rows_of(timeline, HOST, OPERATORS)
    return Callers(
        numbers >= 0, call, origin, _innermost(timeline, operators[are_named(timeline, operators, "aten::")], origin)
    )


def _correlations(timeline: Timeline, rows: Rows) -> NDArray[np.int64]:
    numbers, known = np.full(len(rows), -1), rows >= 0
    found = map(_CORRELATION.search, timeline.operands.texts_at(timeline.columns.operand[rows[known]]))
    numbers[known] = [int(number[1]) if number else -1 for number in found]
    return numbers


def _with_numbers(timeline: Timeline, rows: Rows, wanted: NDArray[np.int64]) -> Rows:
    if not len(rows):
        return np.full(len(wanted), -1)
    numbers = _correlations(timeline, rows)
    order = np.argsort(numbers)
    found = order.take(numbers.searchsorted(wanted, sorter=order), mode="clip")
    return np.where((numbers[found] == wanted) & (wanted >= 0), rows[found], -1)


def _innermost(timeline: Timeline, candidates: Rows, calls: Rows) -> Rows:
    """The candidate that runs on the thread of each call as that begins."""
    start_ps, end_ps = timeline.columns.start_ps, timeline.columns.end_ps
    _threads, thread_of_lane = np.unique([lane.name.partition(" ")[2] for lane in timeline.lanes], return_inverse=True)
    found, threads = np.full(len(calls), -1), np.where(calls >= 0, thread_of_lane[timeline.lane_of(calls)], -1)
    for thread in np.unique(threads[threads >= 0]).tolist():
        own, asked = (
            candidates[thread_of_lane[timeline.lane_of(candidates)] == thread],
            np.flatnonzero(threads == thread),
        )
        own, asked = own[np.lexsort((-end_ps[own], start_ps[own]))], asked[np.argsort(start_ps[calls[asked]])]
        waiting = list(zip(start_ps[own].tolist(), end_ps[own].tolist(), own.tolist(), strict=True))[::-1]
        running: list[tuple[int, int, int]] = []
        for index, time_ps in zip(asked.tolist(), start_ps[calls[asked]].tolist(), strict=True):
            while waiting and waiting[-1][0] <= time_ps:
                running.append(waiting.pop())
            while running and running[-1][1] < time_ps:
                running.pop()
            if running:
                found[index] = running[-1][2]
    return found
