"""Cores that wait for each other, as one graph with its edges in an order that serves every edit."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.edges import Why
from insightlite.analysis.dependencies.flags import FlagPairs
from insightlite.analysis.dependencies.order import Mask
from insightlite.analysis.dependencies.program import RowIndices
from insightlite.analysis.replay.core import Core, Edited, Lags, NewEdges
from insightlite.model.intervals import Times

_EDGES_PER_CHECK = 50_000
_NUDGES = 50


class Replayed(NamedTuple):
    time_ps: Lags  # by node
    edges: NewEdges  # those that were followed one by one
    edited: Sequence[Edited]  # by core

    @property
    def last_node(self) -> int:
        return 2 * int(self.time_ps[1::2].argmax()) + 1

    @property
    def end_ps(self) -> int:
        return round(float(self.time_ps[self.last_node]))


class Network:
    def __init__(self, cores: list[Core], pairs: FlagPairs, checkpoint: Callable[[], None]) -> None:
        self.cores = cores
        self.first_nodes = np.cumsum([0, *(2 * len(core.instructions) for core in cores)])
        recorded_ps = np.concatenate([core.instructions.time_ps for core in cores])
        sets, waits = map(self._ends_of, pairs)
        is_blocked = np.concatenate([core.graph.why == Why.OTHER_CORE for core in cores])
        self._across_ps, self._usual_across_ps = _lags_across(recorded_ps, sets, waits, is_blocked)
        numbered = list(zip(cores, self.first_nodes.tolist(), strict=False))
        source = np.concatenate([*(core.edges.source + first for core, first in numbered), sets], dtype=np.int32)
        target = np.concatenate([*(core.edges.target + first for core, first in numbered), waits], dtype=np.int32)

        # In its own core's graph, a wait for another core has the whole stall as the residual of some edge.
        stalls = np.flatnonzero(np.concatenate([core.edges.why == Why.OTHER_CORE for core in cores]))
        self._answered = stalls[np.isin(target[stalls], waits)]

        checkpoint()
        self._rank = _ranks(recorded_ps, source, target, checkpoint)
        # Nothing follows the ends of most scalar instructions, so those are worked out together at the end.
        is_leaf = np.repeat(np.concatenate([c.instructions.is_in_stream & c.instructions.is_work for c in cores]), 2)
        is_leaf[0::2] = is_leaf[source] = False
        self._leaves = np.flatnonzero(is_leaf[target]).astype(np.int32)
        self._leaf_ends = target[self._leaves]
        inner = np.flatnonzero(~is_leaf[target] & (self._rank[source] < self._rank[target]))
        checkpoint()
        self._inner = inner[np.argsort(self._rank[target[inner]], kind="stable")].astype(np.int32)
        self._source, self._target = source[self._inner], target[self._inner]
        is_constrained = is_leaf.copy()
        is_constrained[self._target] = True
        self._unconstrained = np.flatnonzero(~is_constrained)
        self._unconstrained_ps, self._first_ps = recorded_ps[self._unconstrained], int(recorded_ps.min())

    def __len__(self) -> int:
        return int(self.first_nodes[-1]) // 2

    def replay(self, edited: Sequence[Edited], checkpoint: Callable[[], None], is_usual: bool = False) -> Replayed:
        lag_ps = np.concatenate(
            [*(each.lag_ps for each in edited), self._usual_across_ps if is_usual else self._across_ps]
        )
        lag_ps[self._answered] = np.minimum(lag_ps[self._answered], 0)
        edges = self._with_added(NewEdges(self._source, self._target, lag_ps[self._inner]), edited)  # type: ignore[arg-type]
        time_ps = np.full(self.first_nodes[-1], float(self._first_ps))
        time_ps[self._unconstrained] = self._unconstrained_ps
        times = time_ps.data
        for first in range(0, len(edges.source), _EDGES_PER_CHECK):
            checkpoint()
            for source, target, lag in zip(
                *(each[first : first + _EDGES_PER_CHECK].data for each in edges), strict=True
            ):
                if (time := times[source] + lag) > times[target]:
                    times[target] = time
        time_ps[self._leaf_ends] = time_ps[self._leaf_ends - 1] + lag_ps[self._leaves]
        return Replayed(time_ps, edges, edited)

    def path_by_pipe(self, replayed: Replayed) -> dict[tuple[int, str], float]:
        """The critical path of a replay: its time by core and pipe."""
        time_ps, (source, target, lag_ps) = replayed.time_ps, replayed.edges
        cause = np.full(len(time_ps), -1, np.int32)
        cause[self._leaf_ends] = self._leaf_ends - 1
        decides = np.flatnonzero(time_ps[source] + lag_ps == time_ps[target])[::-1]
        cause[target[decides]] = source[decides]
        steps, node, causes = [], replayed.last_node, cause.data
        while node >= 0:
            steps.append(node)
            node = causes[node]
        nodes = np.array(steps)
        owner = np.where(nodes[:-1] & 1, nodes[:-1], nodes[1:])
        spent_ps, found = -np.diff(time_ps[nodes]), dict[tuple[int, str], float]()
        for core, first, end in zip(self.cores, self.first_nodes, self.first_nodes[1:], strict=False):
            is_own, instructions = (owner >= first) & (owner < end), core.instructions
            by_queue = np.bincount(instructions.queue[(owner[is_own] - first) >> 1], spent_ps[is_own])
            found |= {
                (instructions.group, name): float(time)
                for name, time in zip(instructions.queue_names, by_queue, strict=False)
            }
        return found

    def _ends_of(self, rows: RowIndices) -> RowIndices:
        nodes = np.zeros(len(rows), np.intp)
        for core, first in zip(self.cores, self.first_nodes.tolist(), strict=False):
            own_rows = core.instructions.row
            is_own = (rows >= own_rows.min()) & (rows <= own_rows.max())
            nodes[is_own] = first + 2 * core.instructions.index_of(rows[is_own]) + 1
        return nodes

    def _with_added(self, edges: NewEdges, edited: Sequence[Edited]) -> NewEdges:
        source, target, lag_ps = NewEdges.joined(
            NewEdges(each.added.source + first, each.added.target + first, each.added.lag_ps)
            for each, first in zip(edited, self.first_nodes.tolist(), strict=False)
        )
        kept = np.flatnonzero(self._rank[source] < self._rank[target])
        if not len(kept):
            return edges
        kept = kept[np.argsort(self._rank[target[kept]], kind="stable")]
        at = self._rank[edges.target].searchsorted(self._rank[target[kept]])
        return NewEdges(
            *(np.insert(old, at, new[kept]) for old, new in zip(edges, (source, target, lag_ps), strict=True))
        )


def _lags_across(recorded_ps: Times, sets: RowIndices, waits: RowIndices, is_blocked: Mask) -> tuple[Lags, Lags]:
    """With the residuals and without. Of the sets that a blocked wait needed, the last decided."""
    last_ps = np.full(len(recorded_ps) if len(waits) else 0, np.iinfo(np.int64).min)
    np.maximum.at(last_ps, waits, recorded_ps[sets])
    gap_ps = (recorded_ps[waits] - recorded_ps[sets]).astype(np.float64)
    decides = is_blocked[waits] & (recorded_ps[sets] == last_ps[waits])
    usual_ps = np.full(len(waits), np.median(gap_ps[decides]) if decides.any() else 0)
    return np.where(decides, gap_ps, np.minimum(usual_ps, gap_ps)), usual_ps


def _ranks(
    recorded_ps: Times, source: NDArray[np.int32], target: NDArray[np.int32], checkpoint: Callable[[], None]
) -> NDArray[np.int32]:
    """The nodes' places in the order of time. A cause may be drawn a little after its effect, which is then put off."""
    key, is_backward = recorded_ps.copy(), source > target
    for _ in range(_NUDGES):
        checkpoint()
        wanted = key[source] + is_backward
        if not len(early := np.flatnonzero(key[target] < wanted)):
            break
        np.maximum.at(key, target[early], wanted[early])
    rank = np.empty(len(key), np.int32)
    rank[np.argsort(key, kind="stable")] = np.arange(len(key), dtype=np.int32)
    return rank
