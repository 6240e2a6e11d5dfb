"""Following causes back in time, from core to core."""

import threading
from array import array
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.edges import Why
from insightlite.analysis.dependencies.graph import CoreGraph, core_graph
from insightlite.analysis.dependencies.hand_overs import CrossCoreSets
from insightlite.analysis.dependencies.program import Program, RowIndices
from insightlite.model.intervals import Times

_STEPS_PER_CHECK = 20_000


class Chain(NamedTuple):
    """Steps from the latest back. Each covers the time between one node and its cause."""

    row: RowIndices  # the instruction that the time goes to
    from_ps: Times
    to_ps: Times
    why: NDArray[np.uint8]


class Causes:
    """A core's graph is built when a walk first enters that core."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._graphs: dict[int, CoreGraph] = {}
        self._hand_overs: dict[int, dict[int, int]] = {}  # by core, the set's row by the wait's
        self.cross_core_sets = CrossCoreSets(program)
        self._lock = threading.Lock()

    def graph(self, group: int, checkpoint: Callable[[], None]) -> CoreGraph:
        with self._lock:
            if group not in self._graphs:
                self._graphs[group] = core_graph(self.program, group, checkpoint)
            return self._graphs[group]

    def hand_overs(self, group: int) -> dict[int, int]:
        if group not in self._hand_overs:
            self._hand_overs[group] = self.cross_core_sets.that_ended_waits(group)
        return self._hand_overs[group]

    def chain(self, row: int, from_end: bool, checkpoint: Callable[[], None], max_steps: int | None = None) -> Chain:
        timeline = self.program.timeline
        columns, parts, taken = timeline.columns, [], set[int]()
        steps_left = max_steps or np.iinfo(np.int64).max
        while row >= 0 and steps_left > 0:
            group = timeline.lanes[int(timeline.lane_of(row))].group
            graph = self.graph(group, checkpoint)
            node = 2 * int(graph.instructions.index_of(np.array(row))) + from_end
            nodes, lost, row = self._walk(group, graph, node, taken, steps_left, checkpoint)
            why = graph.why[nodes]
            why[lost] = Why.UNEXPLAINED
            parts.append((graph.instructions.row[nodes >> 1], (nodes & 1).astype(np.bool_), why))
            from_end, steps_left = True, steps_left - len(nodes)
        rows, is_end, why = (np.concatenate(column) for column in zip(*parts, strict=True))
        # A cause may be drawn a little after its effect.
        time = np.minimum.accumulate(np.where(is_end, columns.end_ps[rows], columns.start_ps[rows]))
        # Time up to an end is that instruction's. Time up to a start is its cause's, unless it was its own fetch.
        owner = np.where(is_end[:-1] | (why[:-1] == Why.FETCH), rows[:-1], rows[1:])
        return Chain(owner, time[1:], time[:-1], why[:-1])

    def _walk(
        self, group: int, graph: CoreGraph, node: int, taken: set[int], max_steps: int, checkpoint: Callable[[], None]
    ) -> tuple[NDArray[np.int32], list[int], int]:
        """The nodes, the places of waits that nothing explains, and the row at which another core takes over."""
        cause, why, nodes, lost = graph.cause.data, graph.why.data, array("i"), list[int]()
        other_core = int(Why.OTHER_CORE)
        while node >= 0 and len(nodes) < max_steps:
            checkpoint()
            for _ in range(min(_STEPS_PER_CHECK, max_steps - len(nodes))):
                nodes.append(node)
                before: int = cause[node]
                if not 0 <= before < node or why[node] == other_core:
                    break
                node = before
            else:
                continue
            # Each instruction may point forward, or to another core, once: so every walk ends.
            row = int(graph.instructions.row[node >> 1])
            if why[node] == other_core and row not in taken and row in self.hand_overs(group):
                taken.add(row)
                return np.frombuffer(nodes, np.int32), lost, self.hand_overs(group)[row]
            if why[node] == other_core or (before > node and row in taken):
                lost.append(len(nodes) - 1)
                before = node - 1
            taken.add(row)
            node = before
        return np.frombuffer(nodes, np.int32), lost, -1
