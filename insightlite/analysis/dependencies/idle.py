"""Why a pipe was idle: the chain of causes behind a wait or a gap, in a few steps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from insightlite.analysis.dependencies.edges import Why
from insightlite.analysis.dependencies.walk import Causes
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.instruction_set import Flag, Op
from insightlite.model.timeline import EventClass
from insightlite.support.errors import never_cancel

MAX_CAUSES = 12
_MAX_STEPS = 200_000
_NAMED_EVEN_IF_BRIEF = (Op.SET, Op.CROSS_SET, Op.BARRIER_ALL)
_BRIEF = 0.02  # of the idle time


class Cause(NamedTuple):
    row: int | None  # its longest instruction; None is unexplained
    op: Op
    instructions: int
    time_ps: int
    flag: Flag | None = None
    is_fetch: bool = False


@dataclass(frozen=True)
class Idleness:
    lane: int
    from_ps: int
    to_ps: int
    row: int | None  # the wait, or the instruction that ended the gap; None after the lane's last
    flag: Flag | None
    is_wait: bool
    causes: list[Cause]  # the latest first
    is_complete: bool  # else there were too many to list


def explain_idle(
    causes: Causes,
    attribution: Attribution,
    lane: int,
    time_ps: int,
    wait_row: int | None = None,
    checkpoint: Callable[[], None] = never_cancel,
) -> Idleness | None:
    """Of a given wait, or of the gap around a time. None if the lane has no such gap."""
    program, timeline = causes.program, attribution.timeline
    columns, span = timeline.columns, timeline.group_spans_ps.get(timeline.lanes[lane].group)
    if span is None or not timeline.lanes[lane].instructions or not program.queue_of(lane):
        return None
    row = wait_row
    if row is not None:
        from_ps, to_ps = int(columns.start_ps[row]), int(columns.end_ps[row])
    else:
        from_ps, to_ps = span
        for event_class, track in timeline.tracks[lane].items():
            if event_class != EventClass.NOTE:
                at = int(track.start_ps.searchsorted(time_ps, side="right"))
                from_ps = max(from_ps, int(track.reach_ps[at - 1])) if at else from_ps
                if at < len(track) and track.start_ps[at] <= to_ps:
                    row, to_ps = track.first_row + at, int(track.start_ps[at])
        if not from_ps <= time_ps < to_ps:
            return None
    if row is None:
        return Idleness(lane, from_ps, to_ps, None, None, False, [], True)
    # A set or barrier that ends a gap is drawn as its last cycle: the cause lies behind its end.
    from_end = wait_row is not None or program.op_of(row) in (Op.SET, Op.BARRIER, Op.BARRIER_ALL)
    chain = causes.chain(row, from_end, checkpoint, _MAX_STEPS)
    count = int(np.count_nonzero(chain.to_ps > from_ps))
    rows, whys = chain.row[:count], chain.why[:count].astype(np.intp)
    times = chain.to_ps[:count] - np.maximum(chain.from_ps[:count], from_ps)
    lanes, lines = timeline.lane_of(rows), attribution.lines_of(rows)
    ops, queues = np.zeros(count, np.intp), np.zeros(count, np.intp)
    for each in np.unique(lanes).tolist():
        ops[lanes == each] = program.ops_by_site(each)[columns.site[rows[lanes == each]]]
        queues[lanes == each] = -1 - timeline.lanes[each].group if program.is_scalar(each) else each
    # A run of scalar code on one line is one cause, whatever its instructions.
    is_flag = (ops >= Op.SET) & (ops <= Op.BARRIER_ALL)
    kinds = np.stack(
        (
            queues,
            lines,
            np.where(np.isin(whys, (Why.FETCH, Why.UNEXPLAINED)), whys, 0),
            np.where(is_flag, rows, np.where(queues < 0, -1, columns.site[rows] + len(columns.site))),
        )
    )
    found: list[Cause] = []
    for part in np.split(np.arange(count), np.flatnonzero(np.diff(kinds).any(axis=0)) + 1) if count else ():
        longest, time = part[times[part].argmax()], int(times[part].sum())
        op, its_row = Op(ops[longest]), int(rows[longest])
        # What a set or barrier came after is the point of the chain, however brief.
        is_expected = op in (Op.COPY, Op.COMPUTE) and (not found or found[-1].op in _NAMED_EVEN_IF_BRIEF)
        if whys[longest] == Why.UNEXPLAINED:
            found.append(Cause(None, Op.OTHER, 0, time))
        elif op in (Op.COPY, Op.COMPUTE) and chain.to_ps[part[0]] - from_ps <= program.tolerances.just_ps:
            break  # it ended as the idle time began
        elif its_row != row and (op in _NAMED_EVEN_IF_BRIEF or is_expected or time > _BRIEF * (to_ps - from_ps)):
            instructions = len(np.unique(rows[part]))
            found.append(
                Cause(its_row, op, instructions, time, _flag(causes, its_row), bool(whys[longest] == Why.FETCH))
            )
        if len(found) > MAX_CAUSES:
            break
    is_complete = len(found) <= MAX_CAUSES and count < _MAX_STEPS - 1
    return Idleness(
        lane, from_ps, to_ps, row, _flag(causes, row), wait_row is not None, found[:MAX_CAUSES], is_complete
    )


def _flag(causes: Causes, row: int) -> Flag | None:
    program = causes.program
    if program.op_of(row) not in (Op.SET, Op.WAIT):
        return None
    return program.instruction_set.flag(program.timeline.operands_of(row))
