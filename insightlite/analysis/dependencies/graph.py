"""One cause for every start and every end of one core's instructions.

Instruction i, in the order of start and address, has the nodes 2i (its start) and 2i + 1 (its end). A cause is
an earlier node, except that a wait's end may point to its set's. "Explained" means that times coincide.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.flags import flag_pairs
from insightlite.analysis.dependencies.program import Program, RowIndices, is_among
from insightlite.model.instruction_set import Op
from insightlite.model.intervals import Times
from insightlite.model.timeline import EventClass, PipeKind

Mask = NDArray[np.bool_]

FIRST = -1  # the cause of the core's first start
OTHER_CORE = -2  # the cause of a wait's end that another core's set may have brought
_JUMP_CYCLES = 8
_CODE_LINE_BITS = 7
_FETCH_CYCLES = 2000  # how long before an instruction its code line's miss may be logged
_TIES_TRIED = 8


class Link(IntEnum):
    NORMAL = 0
    FETCH = 1  # the instruction cache missed
    UNEXPLAINED = 2


@dataclass(frozen=True, eq=False)
class CoreGraph:
    row: RowIndices  # of the timeline, by instruction
    cause: NDArray[np.int32]  # by node
    link: NDArray[np.uint8]  # by node

    def index_of(self, row: int, start_ps: Times) -> int:
        """`start_ps` is the timeline's column."""
        low, high = 0, len(self.row)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if start_ps[self.row[middle]] < start_ps[row] else (low, middle)
        while self.row[low] != row:
            low += 1
        return low


def core_graph(program: Program, group: int, checkpoint: Callable[[], None]) -> CoreGraph:
    builder = _Builder(program, group, checkpoint)
    for step in (
        builder.end_of_waits,
        builder.end_of_syncs_and_work,
        builder.start_on_pipes,
        builder.start_of_scalars,
        builder.remaining_gaps,
    ):
        checkpoint()
        step()
    return CoreGraph(builder.row, builder.cause, builder.link)


class _Ends:
    """Some instructions, to be searched by their ends."""

    def __init__(self, end: Times, members: RowIndices) -> None:
        self._members = members[np.argsort(end[members], kind="stable")]
        self._ends = end[self._members]

    def latest(self, asking: RowIndices, until_ps: Times) -> RowIndices:
        """The one that ended last by each time, among those that come before the asker; -1 if none."""
        if not len(self._members):
            return np.full(len(asking), -1)
        at = self._ends.searchsorted(until_ps, side="right") - 1
        # An instruction of no length would find itself, or a later one.
        wrong = np.flatnonzero((at >= 0) & (self._members[at] >= asking))
        for _ in range(_TIES_TRIED):
            at[wrong] -= 1
            wrong = wrong[(at[wrong] >= 0) & (self._members[at[wrong]] >= asking[wrong])]
        at[wrong] = -1
        return np.where(at >= 0, self._members[at], -1)


class _Builder:
    """Each rule decides only the nodes that no earlier rule has."""

    def __init__(self, program: Program, group: int, checkpoint: Callable[[], None]) -> None:
        self._program, self._group, self._checkpoint = program, group, checkpoint
        timeline, tracks = program.timeline, program.tracks_of(group, EventClass.WORK, EventClass.WAIT, EventClass.SYNC)
        self._step, self._just = program.tolerances.step_ps, program.tolerances.just_ps
        # The scalar unit's queue is number 0, and is there even if the trace has nothing on it.
        names = [None if program.is_scalar(track.lane) else program.queue_of(track.lane) for track in tracks]
        queues = list(dict.fromkeys([None, *names]))
        start = np.concatenate([track.start_ps for track in tracks])
        row = np.concatenate([np.arange(len(track)) + track.first_row for track in tracks])
        order = np.argsort(start, kind="stable")
        self.start = start[order]
        same = self.start[1:] == self.start[:-1]
        tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
        checkpoint()
        order[tied] = order[tied][
            np.lexsort((timeline.sites.address[timeline.columns.site[row[order[tied]]]], self.start[tied]))
        ]
        self.row = row[order]
        self.end = timeline.columns.end_ps[self.row]
        lengths = [len(track) for track in tracks]
        self.queue = np.repeat([queues.index(name) for name in names], lengths).astype(np.uint8)[order]
        self.is_work = np.repeat([track.event_class == EventClass.WORK for track in tracks], lengths)[order]
        self.op = np.concatenate([program.ops_by_site(track.lane)[track.site] for track in tracks])[order]
        self._members = [np.flatnonzero(self.queue == queue) for queue in range(len(queues))]
        self._barriers = _Ends(self.end, self._with(Op.BARRIER_ALL))
        # Until a rule says otherwise, an end follows from its start, and a start from the start before.
        self.cause = np.arange(-1, 2 * len(self.row) - 1, dtype=np.int32)
        self.cause[2::2] -= 1
        self.link = np.zeros(len(self.cause), np.uint8)
        self._is_open = np.ones(len(self.cause), np.bool_)
        self._is_open[0] = False

    def _with(self, *ops: Op) -> RowIndices:
        return np.flatnonzero(is_among(self.op, ops))

    def _open(self, instructions: RowIndices, is_end: bool) -> RowIndices:
        self._checkpoint()
        return instructions[self._is_open[2 * instructions + is_end]]

    def _decide(self, nodes: RowIndices, causes: RowIndices, holds: Mask) -> None:
        self.cause[nodes[holds]] = causes[holds]
        self._is_open[nodes[holds]] = False

    def _after_an_end(self, asking: RowIndices, is_end: bool, ends: _Ends) -> None:
        asking = self._open(asking, is_end)
        time = (self.end if is_end else self.start)[asking]
        found = ends.latest(asking, time + self._step)
        self._decide(2 * asking + is_end, 2 * found + 1, (found >= 0) & (time - self.end[found] <= self._just))

    def _after_a_start(self, asking: RowIndices, among: RowIndices, within_ps: int | Times) -> None:
        if len(among):
            at = among.searchsorted(asking) - 1
            is_near = (at >= 0) & (self.start[asking] - self.start[among[at]] <= within_ps)
            self._decide(2 * asking, 2 * among[at], is_near & self._is_open[2 * asking])

    def end_of_waits(self) -> None:
        flags = self._with(Op.SET, Op.WAIT)
        flags = flags[np.argsort(self.row[flags])]
        sets, waits = (
            flags[self.row[flags].searchsorted(rows)]
            for rows in flag_pairs(self._program, self._group, self._checkpoint)
        )
        has_blocked = (self.end[waits] > self.start[waits]) & (np.abs(self.end[waits] - self.end[sets]) <= self._just)
        self._decide(2 * waits + 1, 2 * sets + 1, has_blocked)
        across = self._with(Op.CROSS_WAIT)
        self._decide(
            2 * across + 1, np.full(len(across), OTHER_CORE), self.end[across] - self.start[across] > self._just
        )

    def end_of_syncs_and_work(self) -> None:
        barriers = self._with(Op.BARRIER_ALL)
        if len(barriers):
            self._after_an_end(barriers, True, _Ends(self.end, np.flatnonzero(self.is_work)))
        for queue, members in enumerate(self._members):
            work = members[self.is_work[members]]
            # A set or a barrier is drawn as its last cycle, so its start says nothing about the stall.
            syncs = members[is_among(self.op[members], (Op.SET, Op.CROSS_SET, Op.BARRIER))]
            if len(syncs):
                self._after_an_end(syncs, True, _Ends(self.end, work))
            if queue:  # scalar work never queues
                ahead = _Ends(self.end, work[self.op[work] != Op.SET_UP]).latest(work, self.end[work])
                self._decide(2 * work + 1, 2 * ahead + 1, (ahead >= 0) & (self.end[ahead] > self.start[work]))

    def start_on_pipes(self) -> None:
        scalars = self._members[0]
        for members in self._members[1:]:
            self._after_an_end(members, False, _Ends(self.end, members[~self.is_work[members]]))
            asking = self._open(members, False)
            if len(scalars):
                at = scalars.searchsorted(asking) - 1
                asking = asking[(at < 0) | (self.start[asking] - self.start[scalars[at]] > 2 * self._just)]
            self._after_an_end(asking, False, _Ends(self.end, members[self.is_work[members]]))
            self._after_a_start(self._open(members, False), members, self._step)
            self._after_an_end(members, False, self._barriers)
            self._after_a_start(self._open(members, False), scalars, 2 * self._just)

    def start_of_scalars(self) -> None:
        scalars = self._members[0]
        self._after_a_start(scalars, scalars, self._step)
        self._after_an_end(scalars, False, self._barriers)
        blocking = scalars[(self.end[scalars] - self.start[scalars] > self._step) | ~self.is_work[scalars]]
        self._after_an_end(scalars, False, _Ends(self.end, blocking))
        asking = self._open(scalars, False)
        is_after_jump = self.op[scalars[scalars.searchsorted(asking) - 1]] == Op.JUMP
        self._after_a_start(
            asking, scalars, self._just + is_after_jump * round(_JUMP_CYCLES * self._program.tolerances.cycle_ps)
        )
        # A full queue holds the scalar unit until its pipe takes the next instruction.
        self._after_a_start(self._open(scalars, False), np.flatnonzero(self.queue != 0), self._just)

    def remaining_gaps(self) -> None:
        everything = np.arange(len(self.row))
        waits = self._open(self._with(Op.WAIT), True)
        waits = waits[self.end[waits] - self.start[waits] > self._just]
        starts = self._open(everything, False)
        self.link[2 * waits + 1] = Link.UNEXPLAINED
        if not len(starts):
            return
        ends = _Ends(self.end, everything)
        self._after_an_end(starts, False, ends)
        self._after_a_start(starts, everything, self._just)
        starts = self._open(starts, False)
        is_fetch = self._follows_a_miss(starts)
        self.link[2 * starts] = np.where(is_fetch, Link.FETCH, Link.UNEXPLAINED)
        # An unexplained gap reaches back only to whatever happened last.
        last = ends.latest(starts, self.start[starts])
        self._decide(2 * starts, 2 * last + 1, ~is_fetch & (last >= 0) & (self.end[last] > self.start[starts - 1]))
        self._after_a_start(starts[is_fetch], self._members[0], np.iinfo(np.int64).max)

    def _follows_a_miss(self, instructions: RowIndices) -> Mask:
        timeline = self._program.timeline
        lanes = timeline.lanes_of_group[self._group]
        notes = [
            t for lane in lanes if timeline.lanes[lane].kind is PipeKind.FETCH for t in timeline.tracks[lane].values()
        ]
        if not notes:
            return np.zeros(len(instructions), np.bool_)
        misses, address = notes[0], timeline.sites.address
        # Misses and askers in one order, by code line and time: an asker's latest miss is the last one before it.
        line = (
            np.append(address[misses.site], address[timeline.columns.site[self.row[instructions]]]) >> _CODE_LINE_BITS
        )
        time = np.append(misses.start_ps, self.start[instructions])
        order = np.lexsort((time, line))
        latest = np.empty(len(order), np.intp)
        latest[order] = order[np.maximum.accumulate(np.where(order < len(misses), np.arange(len(order)), 0))]
        latest, asking = latest[len(misses) :], slice(len(misses), None)
        since_ps = self.start[instructions - 1] - round(_FETCH_CYCLES * self._program.tolerances.cycle_ps)
        is_recent: Mask = (latest < len(misses)) & (line[latest] == line[asking]) & (time[latest] >= since_ps)
        return is_recent & (time[latest] <= time[asking])
