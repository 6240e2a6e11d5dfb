"""One core's instructions in the order of its program. A trace has only times, and a pipe runs long after the issue."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.program import Program, RowIndices, is_among
from insightlite.model.instruction_set import Op
from insightlite.model.intervals import Times
from insightlite.model.timeline import EventClass, PipeKind

Mask = NDArray[np.bool_]

SCALAR_QUEUE = 0
_MOSTLY_FITS = 0.9  # of the pipes' instructions; with fewer, the addresses are not those of one program


@dataclass(frozen=True, eq=False)
class Instructions:
    """Instruction i has two nodes: 2i, its start, and 2i + 1, its end."""

    group: int
    row: RowIndices  # of the timeline
    site: NDArray[np.int32]
    op: NDArray[np.uint8]
    queue: NDArray[np.uint8]
    is_work: Mask
    time_ps: Times  # by node
    queue_names: list[str]
    queue_kinds: list[PipeKind]
    is_by_time: bool  # the addresses did not give the order

    def __len__(self) -> int:
        return len(self.row)

    @property
    def start_ps(self) -> Times:
        return self.time_ps[0::2]

    @property
    def end_ps(self) -> Times:
        return self.time_ps[1::2]

    @cached_property
    def is_in_stream(self) -> Mask:
        """The stream is what the scalar unit steps through, and is held up by. It issues the rest to the pipes."""
        return _is_in_stream(self.queue, self.op)

    def gates(self, instructions: RowIndices) -> RowIndices:
        """The node that lets the next instruction go: the start of work, the end of a wait, set or barrier."""
        return 2 * instructions + ~self.is_work[instructions]

    def with_op(self, *ops: Op) -> RowIndices:
        return np.flatnonzero(is_among(self.op, ops))

    def of_pipe(self, queue: int) -> RowIndices:
        return np.flatnonzero((self.queue == queue) & ~self.is_in_stream)

    def index_of(self, rows: RowIndices) -> RowIndices:
        first_row, by_row = self._by_row
        return by_row[rows - first_row].astype(np.intp)

    @cached_property
    def _by_row(self) -> tuple[int, NDArray[np.int32]]:
        first_row = int(self.row.min())
        by_row = np.empty(int(self.row.max()) - first_row + 1, np.int32)
        by_row[self.row - first_row] = np.arange(len(self))
        return first_row, by_row


def in_program_order(
    program: Program, group: int, checkpoint: Callable[[], None], by_address: bool = True
) -> Instructions:
    timeline, tracks = program.timeline, program.tracks_of(group, EventClass.WORK, EventClass.WAIT, EventClass.SYNC)
    # The scalar unit's queue is there even if the trace has nothing on it.
    queues = {program.scalar_queue: PipeKind.SCALAR}
    for track in tracks:
        queues.setdefault(program.queue_of(track.lane) or "", timeline.lanes[track.lane].kind)
    lengths = [len(track) for track in tracks]
    row = np.concatenate([np.arange(len(track)) + track.first_row for track in tracks])
    site = np.concatenate([track.site for track in tracks])
    op = np.concatenate([program.ops_by_site(track.lane)[track.site] for track in tracks])
    queue = np.repeat(np.array([list(queues).index(program.queue_of(t.lane) or "") for t in tracks], np.uint8), lengths)
    is_work = np.repeat([track.event_class == EventClass.WORK for track in tracks], lengths)
    start_ps, end_ps = timeline.columns.start_ps[row], timeline.columns.end_ps[row]
    gate_ps, address = np.where(is_work, start_ps, end_ps), program.address_ranks[site]
    checkpoint()

    is_in_stream = _is_in_stream(queue, op)
    stream, issued = np.flatnonzero(is_in_stream), np.flatnonzero(~is_in_stream)
    stream = stream[np.lexsort((address[stream], start_ps[stream]))]
    checkpoint()
    issued = issued[np.lexsort((gate_ps[issued], queue[issued], address[issued]))]
    # A pipe's instruction cannot pass its gate before the stream has come to it.
    reached_ps = np.maximum.accumulate(gate_ps[stream])
    latest = reached_ps.searchsorted(gate_ps[issued] + program.tolerances.just_ps, side="right")
    slot = _slots_by_address(address[stream], address[issued], queue[issued], latest, checkpoint)
    is_by_time = not by_address or bool(np.count_nonzero(slot >= 0) < _MOSTLY_FITS * len(slot))
    by_time = reached_ps.searchsorted(gate_ps[issued], side="right")
    if is_by_time:
        slot, within = by_time, np.lexsort((address[issued], is_work[issued], gate_ps[issued], by_time))
    else:
        slot = np.where(slot >= 0, slot, by_time)
        within = np.argsort(slot, kind="stable")
    checkpoint()
    order = np.insert(stream, slot[within], issued[within])
    time_ps = np.column_stack((start_ps[order], end_ps[order])).ravel()
    columns = row[order], site[order], op[order], queue[order], is_work[order]
    return Instructions(group, *columns, time_ps, list(queues), list(queues.values()), is_by_time)


def _is_in_stream(queue: NDArray[np.uint8], op: NDArray[np.uint8]) -> Mask:
    is_in_stream: Mask = (queue == SCALAR_QUEUE) | (op == Op.BARRIER_ALL)
    return is_in_stream


def _slots_by_address(
    stream: NDArray[np.int32],
    issued: NDArray[np.int32],
    queue: NDArray[np.uint8],
    latest: RowIndices,
    checkpoint: Callable[[], None],
) -> RowIndices:
    """How many of the stream come before each issued instruction; -1 where the addresses do not tell.

    `stream` and `issued` hold addresses, the latter sorted by address, queue and time. An instruction of a pipe cannot
    jump, so its n-th execution comes before the n-th execution of the stream's next address.
    """
    slot = np.full(len(issued), -1)
    if not len(stream):
        return slot
    by_address = np.argsort(stream, kind="stable")
    visits = np.bincount(stream)
    addresses, bounds = np.flatnonzero(visits), np.append(0, np.cumsum(visits[visits > 0]))
    # One instruction may go to two pipes, as when it sets a register that both have.
    first = np.flatnonzero((np.diff(issued, prepend=-1) != 0) | (queue != np.roll(queue, 1)))
    count, following = np.diff(first, append=len(issued)), addresses.searchsorted(issued[first], side="right")
    is_last = following == len(addresses)
    is_matched = np.append(np.diff(bounds), -1)[following] == count

    matched = np.repeat(is_matched, count)
    slot[matched] = by_address[(np.repeat(bounds[following] - first, count) + np.arange(len(issued)))[matched]]
    for each in np.flatnonzero(is_last).tolist():  # with no next address, it follows the last one
        if len(places := by_address[bounds[-2] :][-count[each] :]) == count[each]:
            slot[first[each] : first[each] + count[each]] = places + 1
    # The next address is also reached by jumps.
    for each in np.flatnonzero(~is_matched & ~is_last).tolist():
        checkpoint()
        executions = slice(first[each], first[each] + count[each])
        places = by_address[bounds[following[each]] : bounds[following[each] + 1]]
        fell_through = places[stream[places - 1] == addresses[following[each] - 1]]
        if len(fell_through) >= count[each]:
            places = fell_through
        # The latest places that fit in time, each taken once.
        nth = np.arange(count[each])
        fit = places.searchsorted(latest[executions], side="right") - 1
        fit = np.minimum.accumulate((fit - nth)[::-1])[::-1] + nth
        slot[executions] = np.where(fit >= 0, places[fit.clip(0)], -1)
    return np.where(slot <= latest, slot, -1)
