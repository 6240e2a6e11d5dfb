"""One core's graph, and what edits do to its edges."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.edges import Why
from insightlite.analysis.dependencies.graph import CoreGraph
from insightlite.analysis.dependencies.order import Mask
from insightlite.analysis.dependencies.program import Program, RowIndices
from insightlite.analysis.replay.targets import Target
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.timeline import PipeKind

Lags = NDArray[np.float64]

# The order in which a tile passes the pipes.
_STAGES = {
    PipeKind.LOAD: 1,
    PipeKind.LOCAL_COPY: 2,
    PipeKind.VECTOR: 3,
    PipeKind.MATRIX: 3,
    PipeKind.DRAIN: 4,
    PipeKind.STORE: 4,
}


def _none() -> RowIndices:
    return np.empty(0, np.intp)


class NewEdges(NamedTuple):
    source: RowIndices
    target: RowIndices
    lag_ps: Lags

    @staticmethod
    def joined(parts: Iterable["NewEdges"]) -> "NewEdges":
        empty = NewEdges(_none(), _none(), np.empty(0))
        return NewEdges(*map(np.concatenate, zip(empty, *parts, strict=True)))


@dataclass(frozen=True, eq=False)
class Change:
    """What one edit does to one core."""

    scaled: RowIndices = field(default_factory=_none)  # instructions
    scale: float = 1  # of their delays; with 0 they are removed
    resized: RowIndices = field(default_factory=_none)  # instructions with more or less to do
    extra_service_ps: Lags = field(default_factory=lambda: np.empty(0))
    cut: RowIndices = field(default_factory=_none)  # edges
    added: NewEdges = field(default_factory=lambda: NewEdges.joined([]))

    @property
    def is_empty(self) -> bool:
        return not (len(self.scaled) or len(self.resized) or len(self.cut))


class Edited(NamedTuple):
    lag_ps: Lags  # by edge; minus infinity for one that is cut
    added: NewEdges
    is_kept: Mask  # by instruction


class Core:
    def __init__(self, program: Program, attribution: Attribution, graph: CoreGraph) -> None:
        self.program, self.attribution, self.graph = program, attribution, graph
        self.instructions, self.edges = graph.instructions, graph.edges

    @cached_property
    def owner(self) -> NDArray[np.int32]:
        """By edge, the instruction whose delay it is: as on the critical path, an end's own, and a start's cause."""
        edges = self.edges
        return np.where((edges.target & 1 == 1) | (edges.why == Why.FETCH), edges.target, edges.source) >> 1

    @cached_property
    def lines(self) -> NDArray[np.int32]:
        return self.attribution.lines_of(self.instructions.row)

    def is_upstream(self, senders: RowIndices, receivers: RowIndices) -> Mask:
        """Against the flow of data: such an edge says that a buffer is free again."""
        stage = np.array([_STAGES.get(kind, 0) for kind in self.instructions.queue_kinds])
        sender, receiver = (stage[self.instructions.queue[each]] for each in (senders, receivers))
        is_upstream: Mask = (sender > receiver) & (receiver > 0)
        return is_upstream

    def matches(self, target: Target) -> Mask:
        instructions = self.instructions
        found = np.full(len(instructions), not (target.sites or target.lines))
        if target.sites:
            found |= np.isin(instructions.site, list(target.sites), kind="table")
        if target.lines:
            found |= np.isin(self.lines, list(target.lines), kind="table")
        if target.pipe:
            found &= np.array([name == target.pipe for name in instructions.queue_names])[instructions.queue]
        return found

    def work_of(self, target: Target) -> RowIndices:
        return np.flatnonzero(self.matches(target) & self.instructions.is_work)

    def edges_of(self, why: Why) -> RowIndices:
        return np.flatnonzero(self.edges.why == why)

    def edited(self, changes: Iterable[Change]) -> Edited:
        edges, changes = self.edges, list(changes)
        scale, service_ps = np.ones(len(self.instructions)), self.graph.service_ps.astype(np.float64)
        for change in changes:
            scale[change.scaled] *= change.scale
            service_ps[change.resized] += change.extra_service_ps
        # What nothing explains is not ours to shorten.
        is_delay = (edges.lag_ps > 0) & (edges.why < Why.UNEXPLAINED)
        lag_ps = edges.lag_ps * np.where(is_delay, scale[self.owner], 1) + self._at_ends(service_ps.clip(0) * scale)
        is_kept = scale > 0
        freed, moved = self._with_places_given_up(is_kept)
        for cut in (freed, *(change.cut for change in changes)):
            lag_ps[cut] = -np.inf
        return Edited(lag_ps, NewEdges.joined([moved, *(change.added for change in changes)]), is_kept)

    def without_residuals(self) -> Edited:
        """Only what the model accounts for. One pipe that just happens to follow another is not accounted for."""
        edges, unchanged = self.edges, self.edited([])
        lag_ps = edges.usual_ps + self._at_ends(self.graph.service_ps.astype(np.float64))
        is_on_a_pipe = ~self.instructions.is_in_stream[edges.target >> 1]
        is_guess = (edges.why == Why.UNEXPLAINED) | ((edges.why == Why.COINCIDES) & is_on_a_pipe)
        lag_ps[is_guess & edges.is_inferred] = -np.inf
        return unchanged._replace(lag_ps=lag_ps)

    def _at_ends(self, by_instruction: Lags) -> Lags:
        by_node = np.zeros(2 * len(by_instruction))
        by_node[1::2] = by_instruction
        return by_node.take(self.edges.target)

    def _with_places_given_up(self, is_kept: Mask) -> tuple[RowIndices, NewEdges]:
        """The edges of full queues that no longer hold, and those that hold in their place."""
        if all(is_kept[limit.members].all() for limit in self.graph.limits):
            return _none(), NewEdges.joined([])
        old = self.edges_of(Why.FULL)
        source, target = map(np.concatenate, zip(*(limit.edges(is_kept) for limit in self.graph.limits), strict=True))
        old_keys, keys = self.edges.source[old].astype(np.int64) << 32 | self.edges.target[old], source << 32 | target
        is_new = ~np.isin(keys, old_keys)
        return old[~np.isin(old_keys, keys)], NewEdges(source[is_new], target[is_new], np.zeros(is_new.sum()))
