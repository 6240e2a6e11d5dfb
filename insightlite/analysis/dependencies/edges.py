"""The constraints of one core: a node comes no sooner than another, plus a lag."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.order import Instructions, Mask
from insightlite.analysis.dependencies.program import RowIndices, Tolerances
from insightlite.model.instruction_set import Op
from insightlite.model.intervals import Times

NO_CAUSE = -1
_JUMP_CYCLES = 8
_TIES_TRIED = 8


class Why(IntEnum):
    RUN = 0  # work ends after its start and its latency, and after the work ahead of it
    ORDER = 1  # a queue is taken in order
    ISSUE = 2  # the scalar unit hands an instruction to its pipe
    AWAITED = 3  # a set or a barrier follows earlier work
    FLAG = 4  # a wait follows its set
    FULL = 5  # a queue, or a pipe's copies in flight, had no place left
    LOAD = 6  # the scalar unit needed what it had loaded
    FETCH = 7  # the instruction cache missed
    COINCIDES = 8  # only the times say that this was the cause
    UNEXPLAINED = 9
    OTHER_CORE = 10  # a wait that blocked, for a set that is not in this core


class Edges(NamedTuple):
    source: NDArray[np.int32]  # nodes
    target: NDArray[np.int32]
    why: NDArray[np.uint8]
    lag_ps: NDArray[np.float32]  # with these, a replay gives the recorded times
    usual_ps: NDArray[np.float32]  # without the residual, which is what the model cannot account for
    is_inferred: Mask  # from times alone


@dataclass
class _Block:
    """No two edges of a block have the same target."""

    why: Why
    source: NDArray[np.int32]
    target: NDArray[np.int32]
    stated_ps: Times | None  # the lags, where they need not be learnt


class EdgeCollector:
    """Takes all the constraints of a core. Of those on a node, the one met last is its cause."""

    def __init__(self, instructions: Instructions, tolerances: Tolerances) -> None:
        self.instructions, self.tolerances, self.time_ps = instructions, tolerances, instructions.time_ps
        nodes = len(self.time_ps)
        self.cause, self.why = np.full(nodes, NO_CAUSE, np.int32), np.zeros(nodes, np.uint8)
        self.service_ps = np.zeros(len(instructions), np.int64)  # what work needs of its pipe alone
        self._slack_ps = np.full(nodes, np.iinfo(np.int64).max)
        self._deciding_block = np.full(nodes, -1, np.int16)
        self._blocks: list[_Block] = []

    def add(self, why: Why, source: RowIndices, target: RowIndices, stated_ps: Times | None = None) -> None:
        """Leaves out the edges with no source, and those that the recorded times contradict."""
        slack_ps = self._gaps(source, target) - (0 if stated_ps is None else stated_ps)
        holds = (source >= 0) & (slack_ps >= -self.tolerances.just_ps)
        if not holds.all():
            source, target, slack_ps = source[holds], target[holds], slack_ps[holds]
            stated_ps = None if stated_ps is None else stated_ps[holds]
        slack_ps = slack_ps.clip(0)
        is_later = slack_ps < self._slack_ps[target]
        decided = target[is_later]
        self.cause[decided], self.why[decided] = source[is_later], why
        self._slack_ps[decided], self._deciding_block[decided] = slack_ps[is_later], len(self._blocks)
        self._blocks.append(_Block(why, source.astype(np.int32), target.astype(np.int32), stated_ps))

    def stalled(self, gates: RowIndices) -> RowIndices:
        """Those that come well after all their constraints so far."""
        gates = gates[self._slack_ps[gates] > self.tolerances.just_ps]
        is_stalled = self._slack_ps[gates] > self._usual_limit(self.cause[gates])
        return gates[is_stalled & (self.why[gates] < Why.FETCH)]

    def finish(self) -> Edges:
        parts = [self._with_lags(number, block) for number, block in enumerate(self._blocks)]
        return Edges(*map(np.concatenate, zip(*parts, strict=True)))

    def _gaps(self, source: RowIndices | NDArray[np.int32], target: RowIndices | NDArray[np.int32]) -> Times:
        gap_ps: Times = self.time_ps[target] - self.time_ps[source]
        return gap_ps - np.where(target & 1, self.service_ps[target >> 1], 0)

    def _usual_limit(self, source: NDArray[np.int32]) -> Times:
        is_after_jump = self.instructions.op[source >> 1] == Op.JUMP
        return self.tolerances.just_ps + np.where(is_after_jump, round(_JUMP_CYCLES * self.tolerances.cycle_ps), 0)

    def _with_lags(self, number: int, block: _Block) -> Edges:
        source, target = block.source, block.target
        gap_ps, is_deciding = self._gaps(source, target), self._deciding_block[target] == number
        why = np.where(is_deciding, self.why[target], block.why).astype(np.uint8)
        if block.stated_ps is not None:
            usual_ps = block.stated_ps.astype(np.float64)
        else:
            is_tight = (gap_ps <= self._usual_limit(source)) & is_deciding
            is_recorded = (is_tight & self.instructions.is_in_stream[target >> 1]) | (why == Why.FETCH)
            usual_ps = np.where(is_recorded, gap_ps, self._learnt_lags(target, gap_ps, is_tight))
        lag_ps = np.where(is_deciding, gap_ps, np.minimum(usual_ps, gap_ps))
        is_inferred = np.full(len(target), block.why >= Why.COINCIDES)
        return Edges(source, target, why, lag_ps.astype(np.float32), usual_ps.astype(np.float32), is_inferred)

    def _learnt_lags(self, target: NDArray[np.int32], gap_ps: Times, is_tight: Mask) -> NDArray[np.float64]:
        """An instruction's mean lag where this constraint decided; if it never did, that of the others."""
        site = self.instructions.site[target >> 1]
        if not is_tight.any():
            return np.zeros(len(target))
        count = np.bincount(site[is_tight], minlength=site.max() + 1)
        total = np.bincount(site[is_tight], gap_ps[is_tight], len(count))
        mean_ps = np.divide(total, count, out=np.full(len(count), total.sum() / count.sum()), where=count > 0)
        return np.asarray(mean_ps[site], np.float64)


def last_before(members: RowIndices, asking: RowIndices) -> RowIndices:
    """In program order; -1 if none."""
    return np.append(members, -1)[members.searchsorted(asking) - 1]


def latest_by(nodes: RowIndices, time_ps: Times, asking: RowIndices, slack_ps: int) -> RowIndices:
    """Of some nodes, the one that came last by the time of each asking node, among earlier instructions'; else -1."""
    if not len(nodes):
        return np.full(len(asking), -1)
    nodes = nodes[np.argsort(time_ps[nodes], kind="stable")]
    at = time_ps[nodes].searchsorted(time_ps[asking] + slack_ps, side="right") - 1
    # An instruction of no length would find itself, or a later one.
    wrong = np.flatnonzero((at >= 0) & (nodes[at] >> 1 >= asking >> 1))
    for _ in range(_TIES_TRIED):
        at[wrong] -= 1
        wrong = wrong[(at[wrong] >= 0) & (nodes[at[wrong]] >> 1 >= asking[wrong] >> 1)]
    at[wrong] = -1
    return np.where(at >= 0, nodes[at], -1)
