"""The constraints that follow from the program: its order, its flags and its barriers, whether they bound or not."""

import numpy as np

from insightlite.analysis.dependencies.edges import EdgeCollector, Why, last_before, latest_by
from insightlite.analysis.dependencies.flags import FlagPairs
from insightlite.analysis.dependencies.latency import latency_of
from insightlite.analysis.dependencies.order import SCALAR_QUEUE
from insightlite.analysis.dependencies.program import Program, RowIndices, is_among
from insightlite.model.instruction_set import Op

_SETS = (Op.SET, Op.CROSS_SET)


def add_flags(edges: EdgeCollector, pairs: FlagPairs) -> None:
    sets, waits = map(edges.instructions.index_of, pairs)
    edges.add(Why.FLAG, 2 * sets + 1, 2 * waits + 1)


def add_barriers_of_all(edges: EdgeCollector) -> None:
    instructions = edges.instructions
    barriers = instructions.with_op(Op.BARRIER_ALL)
    for queue in range(len(instructions.queue_names) if len(barriers) else 0):
        is_member = instructions.queue == queue
        _add_awaited(edges, np.flatnonzero(is_member & instructions.is_work), barriers)
        _add_awaited(edges, np.flatnonzero(is_member & ~instructions.is_work & ~instructions.is_in_stream), barriers)


def add_stream(edges: EdgeCollector) -> None:
    instructions = edges.instructions
    stream = np.flatnonzero(instructions.is_in_stream)
    work = stream[instructions.is_work[stream]]
    edges.add(Why.RUN, 2 * work, 2 * work + 1, instructions.end_ps[work] - instructions.start_ps[work])
    syncs = stream[is_among(instructions.op[stream], (*_SETS, Op.BARRIER))]
    _add_awaited(edges, work[instructions.queue[work] == SCALAR_QUEUE], syncs)
    gates = instructions.gates(stream)
    edges.add(Why.ORDER, gates[:-1], gates[1:])


def add_pipe(edges: EdgeCollector, program: Program, queue: int, stream: RowIndices) -> None:
    instructions = edges.instructions
    members = instructions.of_pipe(queue)
    work = members[instructions.is_work[members]]
    _add_runs(edges, program, queue, work)
    _add_awaited(edges, work, members[is_among(instructions.op[members], (*_SETS, Op.BARRIER))])

    # A set waits by the side: it does not hold up what follows it.
    gates = instructions.gates(members)
    holding = gates[~is_among(instructions.op[members], _SETS)]
    edges.add(Why.ORDER, _latest_ahead(edges, holding, gates), gates)
    issuers = last_before(stream, members)
    edges.add(Why.ISSUE, np.where(issuers >= 0, instructions.gates(issuers), -1), gates)


def _add_runs(edges: EdgeCollector, program: Program, queue: int, work: RowIndices) -> None:
    """End = max(start + latency, the end of the work ahead) + service."""
    instructions = edges.instructions
    start_ps, end_ps = instructions.start_ps[work], instructions.end_ps[work]
    ahead = _latest_ahead(edges, 2 * work + 1, 2 * work + 1)
    ahead_ps = np.where(ahead >= 0, np.minimum(edges.time_ps[ahead], end_ps), start_ps)
    latency_ps = np.minimum(latency_of(program, instructions, queue, work, ahead_ps), end_ps - start_ps)
    # A mask that is set just before an instruction ends with that one's latency, and does not hold it up.
    is_level = ahead_ps <= start_ps + latency_ps + edges.tolerances.step_ps
    latency_ps = np.where(is_level, np.maximum(latency_ps, ahead_ps - start_ps), latency_ps)
    edges.service_ps[work] = end_ps - np.maximum(start_ps + latency_ps, ahead_ps)
    edges.add(Why.RUN, 2 * work, 2 * work + 1, latency_ps)
    edges.add(Why.RUN, ahead, 2 * work + 1, np.zeros(len(work), np.int64))


def _add_awaited(edges: EdgeCollector, earlier: RowIndices, syncs: RowIndices) -> None:
    if len(earlier) and len(syncs):
        edges.add(Why.AWAITED, _latest_ahead(edges, 2 * earlier + 1, 2 * syncs + 1), 2 * syncs + 1)


def _latest_ahead(edges: EdgeCollector, nodes: RowIndices, asking: RowIndices) -> RowIndices:
    """Of some nodes in program order, the latest of those before each asking node's instruction; -1 if none.

    Where that one came after the asking node, the order was not kept, and time decides.
    """
    time_ps, just_ps = edges.time_ps, edges.tolerances.just_ps
    is_record = time_ps[nodes] == np.maximum.accumulate(time_ps[nodes])
    found = last_before(nodes[is_record], asking & ~1)
    overtaken = np.flatnonzero((found >= 0) & (time_ps[found] > time_ps[asking] + just_ps))
    if len(overtaken):
        found[overtaken] = latest_by(nodes, time_ps, asking[overtaken], edges.tolerances.step_ps)
    return found
