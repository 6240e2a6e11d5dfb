"""A run of small copies becomes one."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from insightlite.analysis.dependencies.order import SCALAR_QUEUE
from insightlite.analysis.dependencies.program import RowIndices
from insightlite.analysis.replay.core import Change, Core
from insightlite.analysis.replay.targets import Target
from insightlite.model.instruction_set import Op

GUESSED_BYTES_PER_CYCLE = 32  # what a large copy adds to its pipe's time, once it flows
_COPIES_READ = 16  # of each instruction


@dataclass(frozen=True)
class MergeCopies:
    """The first copy of a run takes all its bytes. The others go, with the scalar code between them.

    A run is the executions of one instruction with no flag or barrier of its pipe between them.
    """

    target: Target

    def change(self, core: Core) -> Change:
        instructions, service_ps = core.instructions, core.graph.service_ps
        copies = np.flatnonzero(core.matches(self.target) & (instructions.op == Op.COPY))
        is_gone, loop_depth = np.zeros(len(instructions), np.bool_), np.zeros(len(instructions), np.int32)
        firsts, extra_ps = [copies[:0]], [np.empty(0)]
        for site in np.unique(instructions.site[copies]).tolist():
            executions = copies[instructions.site[copies] == site]
            is_on_its_pipe = instructions.queue == instructions.queue[executions[0]]
            breaks = np.flatnonzero((is_on_its_pipe & ~instructions.is_work) | (instructions.op == Op.BARRIER_ALL))
            _runs, first, count = np.unique(breaks.searchsorted(executions), return_index=True, return_counts=True)
            if not (size := _mean_bytes(core, executions)) or count.max() < 2:
                continue
            flowing_ps = count * size / GUESSED_BYTES_PER_CYCLE * core.program.tolerances.cycle_ps
            firsts.append(executions[first])
            extra_ps.append(
                np.minimum(flowing_ps, np.add.reduceat(service_ps[executions], first)) - service_ps[firsts[-1]]
            )
            is_gone[np.delete(executions, first)] = True
            loop_depth[executions[first]] += 1
            loop_depth[executions[first + count - 1]] -= 1
        is_gone |= (np.cumsum(loop_depth) > 0) & (instructions.queue == SCALAR_QUEUE) & instructions.is_work
        return Change(np.flatnonzero(is_gone), 0, np.concatenate(firsts), np.concatenate(extra_ps))


def _mean_bytes(core: Core, executions: RowIndices) -> float | None:
    rows = core.instructions.row[executions[:: len(executions) // _COPIES_READ + 1]]
    sizes = [copy.size for row in rows.tolist() if (copy := core.program.copy_at(row))]
    return fmean(sizes) if sizes else None
