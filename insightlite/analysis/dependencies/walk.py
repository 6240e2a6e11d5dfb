"""Following causes back in time, from core to core."""

import threading
from array import array
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.graph import OTHER_CORE, CoreGraph, Link, core_graph
from insightlite.analysis.dependencies.hand_overs import CrossCoreSets
from insightlite.analysis.dependencies.program import Program, RowIndices
from insightlite.model.instruction_set import Op
from insightlite.model.intervals import Times
from insightlite.model.timeline import EventClass

_STEPS_PER_CHECK = 20_000


class Chain(NamedTuple):
    """Steps from the latest back. Each covers the time between one node and its cause."""

    row: RowIndices  # the instruction that the time goes to
    from_ps: Times
    to_ps: Times
    link: NDArray[np.uint8]


class Causes:
    """A core's graph is built when a walk first enters that core."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._graphs: dict[int, CoreGraph] = {}
        self._hand_overs: dict[int, dict[int, int]] = {}  # by core, the set's row by the wait's
        self._cross: CrossCoreSets | None = None
        self._lock = threading.Lock()

    def graph(self, group: int, checkpoint: Callable[[], None]) -> CoreGraph:
        with self._lock:
            if group not in self._graphs:
                self._graphs[group] = core_graph(self.program, group, checkpoint)
            return self._graphs[group]

    def hand_overs(self, group: int) -> dict[int, int]:
        if group not in self._hand_overs:
            self._cross = self._cross or CrossCoreSets(self.program)
            waits = self.program.rows_with(group, EventClass.WAIT, Op.CROSS_WAIT)
            sets = self._cross.sets_for(group, waits)
            self._hand_overs[group] = dict(zip(waits[sets >= 0].tolist(), sets[sets >= 0].tolist(), strict=True))
        return self._hand_overs[group]

    def chain(self, row: int, from_end: bool, checkpoint: Callable[[], None], max_steps: int | None = None) -> Chain:
        timeline = self.program.timeline
        columns, parts, taken = timeline.columns, [], set[int]()
        steps_left = max_steps or np.iinfo(np.int64).max
        while row >= 0 and steps_left > 0:
            group = timeline.lanes[int(timeline.lane_of(row))].group
            graph = self.graph(group, checkpoint)
            node = 2 * graph.index_of(row, columns.start_ps) + from_end
            nodes, lost, row = self._walk(group, graph, node, taken, steps_left, checkpoint)
            link = graph.link[nodes]
            link[lost] = Link.UNEXPLAINED
            parts.append((graph.row[nodes >> 1], (nodes & 1).astype(np.bool_), link))
            from_end, steps_left = True, steps_left - len(nodes)
        rows, is_end, link = (np.concatenate(column) for column in zip(*parts, strict=True))
        # A cause may be drawn a little after its effect.
        time = np.minimum.accumulate(np.where(is_end, columns.end_ps[rows], columns.start_ps[rows]))
        # Time up to an end is that instruction's. Time up to a start is its cause's, unless it was its own fetch.
        owner = np.where(is_end[:-1] | (link[:-1] == Link.FETCH), rows[:-1], rows[1:])
        return Chain(owner, time[1:], time[:-1], link[:-1])

    def _walk(
        self, group: int, graph: CoreGraph, node: int, taken: set[int], max_steps: int, checkpoint: Callable[[], None]
    ) -> tuple[NDArray[np.int32], list[int], int]:
        """The nodes, the places of waits that nothing explains, and the row at which another core takes over."""
        cause, nodes, lost, next_row = graph.cause.data, array("i"), [], -1
        while node >= 0 and len(nodes) < max_steps:
            checkpoint()
            for _ in range(min(_STEPS_PER_CHECK, max_steps - len(nodes))):
                nodes.append(node)
                before: int = cause[node]
                if not 0 <= before < node:
                    break
                node = before
            else:
                continue
            # Only a wait points forward, and each may do so once: so every walk ends.
            row = int(graph.row[node >> 1])
            if before == OTHER_CORE and row not in taken and row in self.hand_overs(group):
                next_row, before = self.hand_overs(group)[row], -1
            elif before == OTHER_CORE or (before > node and row in taken):
                lost.append(len(nodes) - 1)
                before = node - 1
            taken.add(row)
            node = before
        return np.frombuffer(nodes, np.int32), lost, next_row
