"""The edits. Each says what it changes in a core's graph; none knows whether the kernel stays correct."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from insightlite.analysis.dependencies.edges import Why
from insightlite.analysis.dependencies.order import SCALAR_QUEUE
from insightlite.analysis.dependencies.program import is_among
from insightlite.analysis.replay.buffers import order_on_buffers
from insightlite.analysis.replay.core import Change, Core, NewEdges
from insightlite.analysis.replay.targets import Target
from insightlite.model.instruction_set import Op

_FLAG_DISTANCE = 32  # scalar instructions between a loop and the flags that serve it


class Edit(Hashable, Protocol):
    def change(self, core: Core) -> Change: ...


@dataclass(frozen=True)
class Faster:
    target: Target
    factor: float

    def change(self, core: Core) -> Change:
        return Change(core.work_of(self.target), 1 / self.factor)


@dataclass(frozen=True)
class Remove:
    """Its flags and barriers stay."""

    target: Target

    def change(self, core: Core) -> Change:
        return Change(core.work_of(self.target), 0)


@dataclass(frozen=True)
class LessWork:
    """As many instructions, with the same latency, each of which needs its pipe for less time."""

    target: Target
    saved: float  # a share

    def change(self, core: Core) -> Change:
        work = core.work_of(self.target)
        return Change(resized=work, extra_service_ps=-self.saved * core.graph.service_ps[work].astype(np.float64))


@dataclass(frozen=True)
class DropBarrier:
    """Pipes that use one buffer keep their order, as they would with a flag in the barrier's place."""

    target: Target
    has_spare_buffers: bool = False

    def change(self, core: Core) -> Change:
        instructions, awaited = core.instructions, core.edges_of(Why.AWAITED)
        is_dropped = core.matches(self.target) & is_among(instructions.op, (Op.BARRIER, Op.BARRIER_ALL))
        of_all_pipes = np.flatnonzero(is_dropped & (instructions.op == Op.BARRIER_ALL))
        return Change(
            np.flatnonzero(is_dropped),
            0,
            cut=awaited[is_dropped[core.edges.target[awaited] >> 1]],
            added=order_on_buffers(core, of_all_pipes, self.has_spare_buffers),
        )


@dataclass(frozen=True)
class DoubleBuffer:
    """A wait for a free buffer takes the set that its execution before had."""

    def change(self, core: Core) -> Change:
        instructions, edges, flags = core.instructions, core.edges, core.edges_of(Why.FLAG)
        flags = flags[core.is_upstream(edges.source[flags] >> 1, edges.target[flags] >> 1)]
        flags = flags[np.lexsort((edges.target[flags], instructions.site[edges.target[flags] >> 1]))]
        repeats = np.flatnonzero(np.diff(instructions.site[edges.target[flags] >> 1]) == 0)
        earlier, later = flags[repeats], flags[repeats + 1]
        added = NewEdges(
            edges.source[earlier].astype(np.intp),
            edges.target[later].astype(np.intp),
            np.minimum(edges.usual_ps[later], edges.lag_ps[later]).astype(np.float64),
        )
        # A wait outside any loop has no second buffer to take.
        return Change(cut=np.union1d(earlier, later), added=added)


@dataclass(frozen=True)
class Vectorise:
    """A loop over elements goes, with the flags between it and the pipes. What takes its place costs nothing."""

    target: Target

    def change(self, core: Core) -> Change:
        instructions, edges, flags = core.instructions, core.edges, core.edges_of(Why.FLAG)
        is_scalar = instructions.queue == SCALAR_QUEUE
        is_gone = core.matches(self.target) & is_scalar
        # The flags of a loop that ran once a tile stand just outside it.
        stream = np.flatnonzero(is_scalar)
        is_near = is_gone.copy()
        window = np.ones(2 * min(_FLAG_DISTANCE, (len(stream) - 1) // 2) + 1)
        if len(stream):
            is_near[stream] = np.convolve(is_gone[stream], window, "same") > 0
        sets, waits = edges.source[flags] >> 1, edges.target[flags] >> 1
        is_cut = is_near[sets] | is_near[waits]
        is_gone[sets[is_cut]] = is_gone[waits[is_cut]] = True
        return Change(np.flatnonzero(is_gone), 0, cut=flags[is_cut])


@dataclass(frozen=True)
class NoFetches:
    """The instruction cache never misses."""

    def change(self, core: Core) -> Change:
        fetches = core.edges_of(Why.FETCH)
        source, target = (nodes[fetches].astype(np.intp) for nodes in (core.edges.source, core.edges.target))
        return Change(cut=fetches, added=NewEdges(source, target, np.zeros(len(fetches))))


def together(edits: Sequence[Edit]) -> list[Edit]:
    """Two speed-ups multiply; anything else is done once. Spare buffers loosen what a dropped barrier leaves too."""
    once = [edit for index, edit in enumerate(edits) if isinstance(edit, Faster) or edit not in edits[:index]]
    is_doubled = DoubleBuffer() in once
    return [replace(edit, has_spare_buffers=is_doubled) if isinstance(edit, DropBarrier) else edit for edit in once]
