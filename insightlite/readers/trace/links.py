"""A trace's flow events: from loose ends to the events that they join."""

import numpy as np
from numpy.typing import NDArray

from insightlite.model.timeline import Links, Timeline

LINK = np.dtype([(f"{side}_{name}", "i8") for side in ("from", "to") for name in ("lane", "ps", "operand")])
# The key is a 64-bit hash of the category and id. If an event carries the flow itself, the operand is the offset of its
# operands, which no other has.
FLOW_END = np.dtype(
    [("key", "u8"), ("phase", "i1"), ("time_us", "f8"), ("group", "i4"), ("shape", "i4"), ("operand", "i8")]
)
FLOW_PHASES, _START, _FINISH = "stf", 0, 2  # t is a step between them
UNBOUND = -1
_SLACK_PS = 1000  # writers round a flow's time and its event's separately


def flow_steps(key: NDArray[np.uint64], phase: NDArray[np.int8], time_us: NDArray[np.float64]) -> NDArray[np.intp]:
    """The ends that each step leads from and to. An id may be used again once its flow has finished."""
    order = np.argsort(key, kind="stable")
    flow = np.cumsum(np.append(False, np.diff(key[order]) != 0), dtype=np.int32)
    phase, time_us = phase[order], time_us[order]
    # If a flow starts once, that comes first, whatever the clocks say.
    time_us[(phase == _START) & (np.bincount(flow, phase == _START) == 1)[flow]] = -np.inf
    is_one_flow, later_us = flow[1:] == flow[:-1], np.diff(time_us)
    is_unsorted = is_one_flow & ((later_us < 0) | ((later_us == 0) & (phase[1:] < phase[:-1])))
    ends = np.flatnonzero(np.isin(flow, flow[1:][is_unsorted]))
    moved = ends[np.lexsort((phase[ends], time_us[ends], flow[ends]))]
    order[ends], phase[ends] = order[moved], phase[moved]
    steps = np.flatnonzero(is_one_flow & (phase[:-1] != _FINISH) & (phase[1:] != _START))
    return np.array([order[steps], order[steps + 1]])[:, np.argsort(order[steps])]


def resolved(timeline: Timeline, links: NDArray[np.void]) -> Links:
    source, target = (_rows_of(timeline, links, side) for side in ("from", "to"))
    kept = np.flatnonzero((source >= 0) & (target >= 0))
    source, target, links = source[kept], target[kept], links[kept]
    # A bound flow states no time of its own: it leaves as late as its event allows.
    leaves_ps = links["to_ps"].clip(timeline.columns.start_ps[source], timeline.columns.end_ps[source])
    from_ps = np.where(links["from_operand"] == UNBOUND, links["from_ps"], leaves_ps)
    return Links(source, target, from_ps, links["to_ps"].copy())


def rows_with_operands(timeline: Timeline, offsets: NDArray[np.int64]) -> NDArray[np.intp]:
    """-1 for an event that was left out."""
    column = timeline.columns.operand
    order = np.argsort(column)
    rows = order.take(column.searchsorted(offsets, sorter=order), mode="clip")
    return np.where(column[rows] == offsets, rows, -1)


def _rows_of(timeline: Timeline, links: NDArray[np.void], side: str) -> NDArray[np.intp]:
    rows = _rows_at(timeline, links[f"{side}_lane"], links[f"{side}_ps"], side == "to")
    if (is_bound := links[f"{side}_operand"] != UNBOUND).any():
        rows[is_bound] = rows_with_operands(timeline, links[f"{side}_operand"][is_bound])
    return rows


def _rows_at(
    timeline: Timeline, lanes: NDArray[np.int64], times: NDArray[np.int64], is_target: bool
) -> NDArray[np.intp]:
    """The latest event to have started by then, if it still runs; else a target is the next to start. -1 if none."""
    found, found_start = np.full(len(lanes), -1), np.full(len(lanes), np.iinfo(np.int64).min)
    order = np.argsort(lanes.astype(np.uint16), kind="stable")
    for chosen in np.split(order, np.flatnonzero(np.diff(lanes[order])) + 1):
        for track in timeline.tracks[lanes[chosen[0]]].values():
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
