"""The dependency graph of one core. The critical path follows its causes; a replay takes all its edges."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies import constraints
from insightlite.analysis.dependencies.edges import NO_CAUSE, EdgeCollector, Edges, Why, last_before
from insightlite.analysis.dependencies.flags import flag_pairs
from insightlite.analysis.dependencies.order import SCALAR_QUEUE, Instructions, in_program_order
from insightlite.analysis.dependencies.program import Program, RowIndices
from insightlite.analysis.dependencies.stalls import Limit, add_limits, explain_stalls
from insightlite.model.intervals import Times

_MUCH = 0.05  # of a core's span


@dataclass(frozen=True, eq=False)
class CoreGraph:
    instructions: Instructions
    edges: Edges
    service_ps: Times  # by instruction: what it needs of its pipe alone. It is added to the lags of its end
    limits: list[Limit]
    cause: NDArray[np.int32]  # by node: the source of the edge that decided its time
    why: NDArray[np.uint8]  # by node: the kind of that edge

    @property
    def unexplained_on_pipes_ps(self) -> int:
        nodes, time_ps = np.flatnonzero(self.why == Why.UNEXPLAINED), self.instructions.time_ps
        nodes = nodes[~self.instructions.is_in_stream[nodes >> 1] & (self.cause[nodes] != NO_CAUSE)]
        return int((time_ps[nodes] - time_ps[self.cause[nodes]]).sum())


def core_graph(program: Program, group: int, checkpoint: Callable[[], None]) -> CoreGraph:
    """A converter may write addresses that are no program's. Then the order of time explains more."""
    graph = _graph_of(program, in_program_order(program, group, checkpoint), checkpoint)
    if graph.instructions.is_by_time or graph.unexplained_on_pipes_ps <= _MUCH * np.ptp(graph.instructions.time_ps):
        return graph
    by_time = _graph_of(program, in_program_order(program, group, checkpoint, by_address=False), checkpoint)
    return by_time if by_time.unexplained_on_pipes_ps < graph.unexplained_on_pipes_ps / 2 else graph


def _graph_of(program: Program, instructions: Instructions, checkpoint: Callable[[], None]) -> CoreGraph:
    edges, stream = EdgeCollector(instructions, program.tolerances), np.flatnonzero(instructions.is_in_stream)
    pipes = range(SCALAR_QUEUE + 1, len(instructions.queue_names))
    # Of two constraints that are met together, the one that is added first is the cause.
    constraints.add_flags(edges, flag_pairs(program, instructions.group, checkpoint))
    constraints.add_barriers_of_all(edges)
    checkpoint()
    constraints.add_stream(edges)
    limits = []
    for queue in pipes:
        checkpoint()
        constraints.add_pipe(edges, program, queue, stream)
    for queue in pipes:
        checkpoint()
        limits += add_limits(edges, queue, stream)
    explain_stalls(edges, program, stream)
    checkpoint()
    finished = edges.finish()
    _give_causes_to_drawn_starts(edges, stream)
    return CoreGraph(instructions, finished, edges.service_ps, limits, edges.cause, edges.why)


def _give_causes_to_drawn_starts(edges: EdgeCollector, stream: RowIndices) -> None:
    """The start of a wait, set or barrier constrains nothing, but a walk may begin or end there."""
    instructions = edges.instructions
    others = np.flatnonzero(~instructions.is_work)
    issuers = last_before(stream, others)
    edges.cause[2 * others] = np.where(issuers >= 0, instructions.gates(issuers), NO_CAUSE)
    ends = 2 * others[edges.cause[2 * others + 1] == NO_CAUSE] + 1
    edges.cause[ends], edges.why[ends] = ends - 1, Why.RUN
