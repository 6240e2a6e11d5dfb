"""Which cores are replayed together, and which need no replay of their own."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.program import Program
from insightlite.analysis.dependencies.walk import Causes
from insightlite.model.instruction_set import Op
from insightlite.model.timeline import EventClass

REPLAYED_IN_FULL = 150_000  # instructions; beyond them, a team is left out if a slower one runs all that it runs
_IDLE = 0.1  # busy, of a core's span
_MAY_DIFFER = 0.01  # of a team's instructions


class Team(NamedTuple):
    """Cores that wait for each other, or one that waits for none."""

    groups: tuple[int, ...]
    end_ps: int
    instructions: int
    is_covered: bool = False  # a slower team runs all that it runs


def teams_to_replay(causes: Causes, checkpoint: Callable[[], None]) -> list[Team]:
    """The last to end first."""
    program, chosen, total = causes.program, list[Team](), 0
    counts: list[NDArray[np.int64]] = []
    teams = sorted(_teams(causes, checkpoint), key=lambda team: -team.end_ps)
    for team in [team for team in teams if not _only_idles(program, team)] or teams:
        checkpoint()
        count = np.zeros(len(program.timeline.sites), np.int64)
        for track in (track for group in team.groups for track in program.tracks_of(group, EventClass.WORK)):
            count += np.bincount(track.site, minlength=len(count))
        is_covered = any((count - other).clip(0).sum() <= _MAY_DIFFER * team.instructions for other in counts)
        if not is_covered or total + team.instructions <= REPLAYED_IN_FULL:
            chosen.append(team._replace(is_covered=is_covered))
            total += team.instructions
        if not is_covered:
            counts.append(count)
    return chosen


def _only_idles(program: Program, team: Team) -> bool:
    """Start-up code, however long its core then lingers, is not what the kernel ends with."""

    def idles(group: int) -> bool:
        core, (first_ps, last_ps) = program.timeline.groups[group], program.timeline.group_spans_ps[group]
        is_mostly_idle = core.busy_ps < _IDLE * (last_ps - first_ps)
        return core.is_stub or (
            is_mostly_idle and not len(program.rows_with(group, EventClass.WORK, Op.COPY, Op.COMPUTE))
        )

    return all(map(idles, team.groups))


def _teams(causes: Causes, checkpoint: Callable[[], None]) -> list[Team]:
    program, timeline = causes.program, causes.program.timeline
    classes = (EventClass.WORK, EventClass.WAIT, EventClass.SYNC)
    sizes = {group: sum(map(len, program.tracks_of(group, *classes))) for group in timeline.group_spans_ps}
    team_of = {group: frozenset([group]) for group, size in sizes.items() if size}
    for group in team_of:
        checkpoint()
        lanes = np.unique(timeline.lane_of(causes.cross_core_sets.pairs(group).set_row)).tolist()
        joined = team_of[group].union(*(team_of[timeline.lanes[lane].group] for lane in lanes))
        team_of.update(dict.fromkeys(joined, joined))
    return [
        Team(tuple(sorted(team)), max(timeline.group_spans_ps[g][1] for g in team), sum(sizes[g] for g in team))
        for team in dict.fromkeys(team_of.values())
    ]
