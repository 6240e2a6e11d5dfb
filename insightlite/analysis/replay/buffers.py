"""The order that pipes must keep without a barrier, because they use the same buffer."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from insightlite.analysis.dependencies.edges import last_before
from insightlite.analysis.dependencies.program import RowIndices
from insightlite.analysis.replay.core import Core, NewEdges
from insightlite.model.instruction_set import Buffer, Op

Buffers = tuple[Buffer, ...] | None  # None if the operands do not tell

_EXECUTIONS_READ = 64  # of each instruction
_FLAG_CYCLES = 2


def order_on_buffers(core: Core, barriers: RowIndices, has_spare_buffers: bool) -> NewEdges:
    """Each instruction follows the last one of each other pipe that a barrier kept from one of its buffers."""
    if not len(barriers):
        return NewEdges.joined([])
    instructions, found = core.instructions, []
    work = instructions.with_op(Op.COPY, Op.COMPUTE)
    work = work[np.argsort(instructions.site[work], kind="stable")]
    users: dict[int, dict[Buffers, list[RowIndices]]] = defaultdict(lambda: defaultdict(list))
    for executions in np.split(work, np.flatnonzero(np.diff(instructions.site[work])) + 1) if len(work) else ():
        for buffers, its_users in _by_buffers(core, executions):
            users[int(instructions.queue[executions[0]])][buffers].append(its_users)
    for queue, by_buffers in users.items():
        for buffers, parts in by_buffers.items():
            later = np.sort(np.concatenate(parts))
            barrier = last_before(barriers, later)
            for others in (users[other] for other in users if other != queue):
                sharing = [part for theirs in others if _overlap(buffers, theirs) for part in others[theirs]]
                earlier = last_before(np.sort(np.concatenate([later[:0], *sharing])), barrier)
                if has_spare_buffers and core.is_upstream(earlier[-1:], later[-1:]).all():
                    # It waits for what the use before the last barrier waited for.
                    before = later.searchsorted(barrier) - 1
                    earlier = np.where(before >= 0, earlier[before], -1)
                has_one = earlier >= 0
                lag_ps = np.full(has_one.sum(), _FLAG_CYCLES * core.program.tolerances.cycle_ps)
                found.append(NewEdges(2 * earlier[has_one] + 1, 2 * later[has_one], lag_ps))
    return NewEdges.joined(found)


def _by_buffers(core: Core, executions: RowIndices) -> Iterator[tuple[Buffers, RowIndices]]:
    """The executions of one instruction. Buffers are taken in turn, so the first executions tell those of the rest."""
    read = [_buffers_of(core, each) for each in executions[:_EXECUTIONS_READ].tolist()]
    periods = (n for n in range(1, _EXECUTIONS_READ // 2 + 1) if read[n:] == read[:-n])
    period = next(periods, len(read) if len(read) == len(executions) else 0)
    for turn in range(min(period, len(read))):
        yield read[turn], executions[turn::period]
    if not period:
        yield None, executions


def _buffers_of(core: Core, instruction: int) -> Buffers:
    program, row = core.program, int(core.instructions.row[instruction])
    pipe = core.instructions.queue_names[core.instructions.queue[instruction]]
    buffers = program.instruction_set.buffers(program.name_at(row), program.timeline.operands_of(row), pipe)
    return None if buffers is None else tuple(buffers)


def _overlap(ours: Buffers, theirs: Buffers) -> bool:
    if ours is None or theirs is None:
        return True
    return any(a.memory == b.memory and a.first < b.end and b.first < a.end for a in ours for b in theirs)
