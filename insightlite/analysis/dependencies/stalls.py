"""Causes for the stalls that the program's own constraints leave open. Here only times can tell."""

from typing import NamedTuple

import numpy as np

from insightlite.analysis.dependencies.edges import EdgeCollector, Why, last_before, latest_by
from insightlite.analysis.dependencies.order import Mask
from insightlite.analysis.dependencies.program import Program, RowIndices, is_among
from insightlite.model.instruction_set import Op
from insightlite.model.timeline import PipeKind

_CODE_LINE_BITS = 7
_FETCH_CYCLES = 2000  # how long before an instruction its code line's miss may be logged
_LONGEST_FETCH_CYCLES = 4000  # real ones take a few hundred
_STALLS_TO_BELIEVE = 2


class Limit(NamedTuple):
    """A pipe holds only so many instructions. With each, a node waits until an earlier one has left."""

    members: RowIndices  # instructions
    leaves: RowIndices  # nodes, by member
    held: RowIndices
    places: int

    def edges(self, is_kept: Mask | None = None) -> tuple[RowIndices, RowIndices]:
        """Sources and targets. An instruction that is not kept takes no place."""
        kept = slice(None) if is_kept is None else is_kept[self.members]
        source, target = self.leaves[kept][: -self.places], self.held[kept][self.places :]
        is_last = np.diff(target, append=-1) != 0
        return source[is_last], target[is_last]


def add_limits(edges: EdgeCollector, queue: int, stream: RowIndices) -> list[Limit]:
    """The depth of the queue, and the work in flight. Each is the most ever seen, if stalls end as a place frees."""
    instructions = edges.instructions
    members = instructions.of_pipe(queue)
    work = members[instructions.is_work[members]]
    queued = members[members < stream.max(initial=-1)]
    gates, next_gates = instructions.gates(queued), instructions.gates(stream[stream.searchsorted(queued)])
    # A set leaves the queue with the instruction ahead of it.
    passed = np.maximum.accumulate(np.where(is_among(instructions.op[queued], (Op.SET, Op.CROSS_SET)), -1, gates))
    depths = [(queued, np.where(passed >= 0, passed, gates), next_gates), (queued, 2 * queued + 1, next_gates)]
    found = []
    for candidates in (depths, [(work, 2 * work + 1, 2 * work)]):
        stalls, limit = max((_limit(edges, *each) for each in candidates), key=lambda pair: pair[0])
        if stalls >= _STALLS_TO_BELIEVE:
            edges.add(Why.FULL, *limit.edges())
            found.append(limit)
    return found


def _limit(edges: EdgeCollector, members: RowIndices, leaves: RowIndices, held: RowIndices) -> tuple[int, Limit]:
    """With the number of stalls that it explains."""
    time_ps, tolerances = edges.time_ps, edges.tolerances
    if not len(stalled := edges.stalled(held)):
        return 0, Limit(members, leaves, held, 1)
    left = np.maximum.accumulate(time_ps[leaves]).searchsorted(time_ps[held] + tolerances.step_ps, side="right")
    limit = Limit(members, leaves, held, max(1, int((np.arange(1, len(held) + 1) - left).max())))
    source, target = limit.edges()
    is_just_after = np.abs(time_ps[target] - time_ps[source]) <= tolerances.just_ps
    return int(np.count_nonzero(is_just_after & np.isin(target, stalled))), limit


def explain_stalls(edges: EdgeCollector, program: Program, stream: RowIndices) -> None:
    instructions = edges.instructions
    waits = instructions.with_op(Op.WAIT, Op.CROSS_WAIT)
    has_blocked = instructions.end_ps[waits] - instructions.start_ps[waits] > edges.tolerances.just_ps
    waits = waits[has_blocked]
    # Nothing is guessed for a wait that blocked: its cause is a set, known or not.
    for op, why in ((Op.WAIT, Why.UNEXPLAINED), (Op.CROSS_WAIT, Why.OTHER_CORE)):
        _mark(edges, edges.stalled(2 * waits[instructions.op[waits] == op] + 1), why)

    stalls = edges.stalled(instructions.gates(np.arange(len(instructions))))
    stalls = stalls[stalls >> 1 > 0]
    stalls = _after(edges, Why.LOAD, 2 * stream[instructions.is_work[stream]] + 1, stalls)
    is_fetch = _follows_a_miss(edges, program, stalls, stream)
    _mark(edges, stalls[is_fetch], Why.FETCH)
    stalls = stalls[~is_fetch]
    for queue in np.unique(instructions.queue[stalls >> 1]).tolist():
        own = stalls[instructions.queue[stalls >> 1] == queue]
        _after(edges, Why.ORDER, 2 * instructions.of_pipe(queue) + 1, own)
    for is_end in (True, False):
        stalls = _after(edges, Why.COINCIDES, np.arange(is_end, len(edges.time_ps), 2), edges.stalled(stalls))

    # An unexplained gap reaches back only to whatever happened last.
    if len(stalls):
        last = latest_by(np.arange(1, len(edges.time_ps), 2), edges.time_ps, stalls, 0)
        edges.add(Why.UNEXPLAINED, last, stalls)
        edges.why[stalls] = Why.UNEXPLAINED


def _mark(edges: EdgeCollector, nodes: RowIndices, why: Why) -> None:
    """A node with no constraint at all gets its own start as one, so that the gap has an edge."""
    alone = nodes[(edges.cause[nodes] < 0) & (nodes & 1 == 1)]
    edges.add(why, alone - 1, alone)
    edges.why[nodes] = why


def _after(edges: EdgeCollector, why: Why, nodes: RowIndices, stalls: RowIndices) -> RowIndices:
    """Links the stalls that end just after one of the nodes, and returns the others."""
    if not len(stalls):
        return stalls
    found = latest_by(nodes, edges.time_ps, stalls, edges.tolerances.step_ps)
    is_linked = (found >= 0) & (edges.time_ps[stalls] - edges.time_ps[found] <= edges.tolerances.just_ps)
    edges.add(why, found[is_linked], stalls[is_linked])
    return stalls[~is_linked]


def _follows_a_miss(edges: EdgeCollector, program: Program, stalls: RowIndices, stream: RowIndices) -> Mask:
    """The instruction is the first of a line of code that has just missed the cache."""
    timeline, instructions = program.timeline, edges.instructions
    lanes = (
        lane for lane in timeline.lanes_of_group[instructions.group] if timeline.lanes[lane].kind is PipeKind.FETCH
    )
    misses = next((track for lane in lanes for track in timeline.tracks[lane].values()), None)
    if misses is None:
        return np.zeros(len(stalls), np.bool_)
    code_line, before = timeline.sites.address >> _CODE_LINE_BITS, last_before(stream, stalls >> 1)
    own_line = code_line[instructions.site[stalls >> 1]]
    # Misses and stalls in one order, by code line and time: a stall's latest miss is the last one before it.
    line, time_ps = np.append(code_line[misses.site], own_line), np.append(misses.start_ps, edges.time_ps[stalls])
    order = np.lexsort((time_ps, line))
    latest = np.empty(len(order), np.intp)
    latest[order] = order[np.maximum.accumulate(np.where(order < len(misses), np.arange(len(order)), 0))]
    latest = latest[len(misses) :]
    since_ps = instructions.start_ps[before] - round(_FETCH_CYCLES * edges.tolerances.cycle_ps)
    has_missed: Mask = (latest < len(misses)) & (line[latest] == own_line) & (time_ps[latest] >= since_ps)
    is_first: Mask = (before >= 0) & (code_line[instructions.site[before]] != own_line)
    stall_ps = edges.time_ps[stalls] - edges.time_ps[edges.cause[stalls]]
    is_brief: Mask = stall_ps <= _LONGEST_FETCH_CYCLES * edges.tolerances.cycle_ps
    return has_missed & is_first & is_brief
