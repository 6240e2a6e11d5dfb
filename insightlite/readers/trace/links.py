"""A trace's flow events: from loose ends to the events that they join."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.timeline import Links, Timeline

LINK = np.dtype([("from_lane", "i8"), ("from_ps", "i8"), ("to_lane", "i8"), ("to_ps", "i8")])
_SLACK_PS = 1000  # writers round a flow's time and its event's separately


class FlowEnd(NamedTuple):
    key: Hashable
    phase: str  # s starts a flow, t is a step, and f finishes it
    time_us: float
    group_key: Hashable
    lane_key: Hashable
    input_index: int


def flow_steps(ends: Iterable[FlowEnd]) -> Iterator[tuple[FlowEnd, FlowEnd]]:
    """An id may be used again once its flow has finished."""
    by_key: dict[Hashable, list[FlowEnd]] = {}
    for end in ends:
        by_key.setdefault((end.input_index, end.key), []).append(end)
    for flow in by_key.values():
        is_once = sum(end.phase == "s" for end in flow) == 1  # then its start comes first, whatever the clocks say
        flow.sort(key=lambda end: (end.phase != "s" and is_once, end.time_us, "stf".index(end.phase)))
        yield from ((a, b) for a, b in pairwise(flow) if a.phase != "f" and b.phase != "s")


def resolved(timeline: Timeline, links: NDArray[np.void]) -> Links:
    rows = [_rows_at(timeline, links[f"{end}_lane"], links[f"{end}_ps"], end == "to") for end in ("from", "to")]
    kept = np.flatnonzero((rows[0] >= 0) & (rows[1] >= 0))
    return Links(rows[0][kept], rows[1][kept], links["from_ps"][kept], links["to_ps"][kept])


def _rows_at(
    timeline: Timeline, lanes: NDArray[np.int64], times: NDArray[np.int64], is_target: bool
) -> NDArray[np.intp]:
    """The latest event to have started by then, if it still runs; else a target is the next to start. -1 if none."""
    found, found_start = np.full(len(lanes), -1), np.full(len(lanes), np.iinfo(np.int64).min)
    for lane in np.unique(lanes).tolist():
        chosen = np.flatnonzero(lanes == lane)
        for track in timeline.tracks[lane].values():
            at = times[chosen]
            # A flow leaves from an event's end, which may be where the next one starts.
            index = track.start_ps.searchsorted(at + _SLACK_PS if is_target else at, side="right") - 1
            if not is_target:
                index -= (index > 0) & (track.start_ps[index] == at) & (track.end_ps.take(index - 1, mode="clip") == at)
            has_ended = (index < 0) | (track.end_ps[index] + _SLACK_PS < at)
            outer = track.reach_ps.searchsorted(at)  # the first that reaches the time encloses it, or comes next
            index = np.where(has_ended & (is_target | (outer <= index)), outer, index)
            is_better = (index >= 0) & (index < len(track))
            start = track.start_ps.take(index, mode="clip")
            is_better &= (found[chosen] < 0) | (np.abs(start - at) < np.abs(found_start[chosen] - at))
            found[chosen[is_better]], found_start[chosen[is_better]] = (
                track.first_row + index[is_better],
                start[is_better],
            )
    return found
