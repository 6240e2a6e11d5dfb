"""Named figures of one run, in a form that can be set beside another's."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from insightlite.analysis.board.counters import mean_of, pipe_spreads, working_blocks
from insightlite.analysis.launches.by_name import by_name
from insightlite.analysis.launches.totals import by_kernel
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.timeline.balance import balances
from insightlite.analysis.timeline.pipes import PipeFigures
from insightlite.model.fields import Unit, known
from insightlite.model.profile import Events
from insightlite.model.selection import EVERYTHING
from insightlite.model.timeline import PS_PER_US

UNEXPLAINED = "unexplained"
_ROUNDING_US = 5e-5  # a tenth of a cycle


class Figure(NamedTuple):
    time_us: float | None
    beside: float | None = None  # a ratio or a count


class NamedTimes(NamedTuple):
    named: Mapping[str, Figure]
    absent: Figure = Figure(None)  # what holds for a name that is not there


NONE = NamedTimes({})
_NEVER_RAN = Figure(0, 0)


class Change(NamedTuple):
    name: str
    before: Figure
    after: Figure

    @property
    def change_us(self) -> float | None:
        return time_difference(self.before.time_us, self.after.time_us)


class CounterChange(NamedTuple):
    table: str
    name: str
    unit: Unit
    before: float | None
    after: float | None
    meaning: str = ""


def difference(before: float | None, after: float | None) -> float | None:
    return None if before is None or after is None else after - before


def time_difference(before_us: float | None, after_us: float | None) -> float | None:
    change_us = difference(before_us, after_us)
    return 0.0 if change_us and abs(change_us) < _ROUNDING_US else change_us


def times_of(subject: str, analysis: Analysis) -> NamedTimes:
    """`subject` is a key of SUBJECTS."""
    if (kept := analysis.profile.kept) is None:
        return SUBJECTS[subject](analysis)
    times = kept.times.get(subject)
    return NamedTimes({name: Figure(*x) for name, x in times.named.items()}, Figure(*times.absent)) if times else NONE


def changes_of(subject: str, before: Analysis, after: Analysis) -> list[Change]:
    """Largest first. There are none unless both runs have such figures."""
    old, new = times_of(subject, before), times_of(subject, after)
    if NONE in (old, new):
        return []
    changes = [
        Change(name, old.named.get(name, old.absent), new.named.get(name, new.absent))
        for name in dict.fromkeys([*old.named, *new.named])
    ]
    return sorted(changes, key=lambda change: -abs(change.change_us or 0))


def pipes(analysis: Analysis) -> NamedTimes:
    """Mean busy time on a working core, and the ratio."""
    return _by_pipe(analysis, waiting=False)


def waits(analysis: Analysis) -> NamedTimes:
    return _by_pipe(analysis, waiting=True)


def side_pipes(analysis: Analysis) -> NamedTimes:
    return _by_side_and_pipe(analysis, waiting=False)


def side_waits(analysis: Analysis) -> NamedTimes:
    return _by_side_and_pipe(analysis, waiting=True)


def has_two_sides(analysis: Analysis) -> bool:
    if kept := analysis.profile.kept:
        return kept.has_two_sides
    return analysis.profile.timeline is not None and len(analysis.figures().summary.sides) > 1


def _by_side_and_pipe(analysis: Analysis, waiting: bool) -> NamedTimes:
    if analysis.profile.board or not analysis.profile.is_one_kernel:
        return NONE
    sides = analysis.figures().summary.sides
    return _of_traced_pipes(analysis, {f"{s.name}.{pipe.name}": pipe for s in sides for pipe in s.pipes}, waiting)


def _by_pipe(analysis: Analysis, waiting: bool) -> NamedTimes:
    if board := analysis.profile.board:
        sides, named = board.sub_blocks.working_sides(), {}
        for side, chosen in sides.items():
            for pipe in pipe_spreads(board.sub_blocks, chosen):
                ratio = (
                    board.sub_blocks.mean(board.sub_blocks.pipes[pipe.pipe].wait_ratio, chosen)
                    if waiting
                    else pipe.ratio.mean
                )
                if ratio is not None:
                    name = f"{side}.{pipe.pipe}" if len(sides) > 1 else pipe.pipe
                    named[name] = Figure(pipe.wait_us if waiting else pipe.busy_us, ratio)
        return NamedTimes(named)
    if analysis.profile.timeline is None:
        return NONE
    if analysis.profile.events is Events.TASKS:
        summary = analysis.figures().summary
        means = {
            b.kind: Figure(b.utilisation * summary.duration_ps / PS_PER_US, b.utilisation) for b in balances(summary)
        }
        return NONE if waiting else NamedTimes(means)
    return _of_traced_pipes(analysis, {pipe.name: pipe for pipe in analysis.figures().summary.pipes}, waiting)


def _of_traced_pipes(analysis: Analysis, by_name: dict[str, PipeFigures], waiting: bool) -> NamedTimes:
    times = [(name, pipe, pipe.wait_ps if waiting else pipe.busy_ps) for name, pipe in by_name.items()]
    if any(time is None for _name, _pipe, time in times):
        return NONE
    return NamedTimes(
        {name: Figure(time / len(p.lanes) / PS_PER_US, time / p.span_ps) for name, p, time in times if time},
        _absent(analysis),
    )


def _absent(analysis: Analysis) -> Figure:
    """What is not in a whole trace never ran. What is not in one that lost a part may have."""
    timeline = analysis.profile.timeline
    return _NEVER_RAN if timeline and timeline.has_waits and not analysis.profile.is_incomplete else Figure(None)


def working_cores(analysis: Analysis) -> int:
    if kept := analysis.profile.kept:
        return kept.working_cores
    if board := analysis.profile.board:
        return int((~board.sub_blocks.is_idle).sum())
    return (
        len(analysis.figures().summary.working_cores)
        if analysis.profile.timeline and analysis.profile.events is not Events.OTHER
        else 0
    )


def cores(analysis: Analysis) -> NamedTimes:
    if board := analysis.profile.board:
        parts = board.sub_blocks
        return NamedTimes(
            {parts.name(i): Figure(known(parts.time_us[i])) for i in np.flatnonzero(~parts.is_doubtful).tolist()}
        )
    summary = analysis.figures().summary.cores if analysis.profile.timeline else ()
    return NamedTimes({core.name: Figure(core.span_ps / PS_PER_US, core.instructions) for core in summary})


def instructions(analysis: Analysis) -> NamedTimes:
    """Own time of work and waits, summed over cores, and the count."""
    if analysis.profile.timeline is None or analysis.profile.events is not Events.INSTRUCTIONS:
        return NONE
    totals, names = analysis.figures().by_name, analysis.figures().attribution.timeline.sites.names
    time_us = np.where(totals.time_ps > 0, totals.time_ps, totals.wait_ps) / PS_PER_US  # a name works or waits
    rows = zip(totals.key.tolist(), map(known, time_us.tolist()), totals.instructions.tolist(), strict=True)
    return NamedTimes({names[key]: Figure(time, count) for key, time, count in rows}, _absent(analysis))


def critical_path(analysis: Analysis) -> NamedTimes:
    """These add up to the duration, and so do their changes."""
    facts = analysis.diagnosis().facts
    if facts is None or not facts.span_ps:
        return NONE
    times = {**facts.pipe_ps, UNEXPLAINED: facts.time_of(~facts.is_explained)}
    return NamedTimes(
        {name: Figure(time / PS_PER_US, facts.share(time)) for name, time in times.items() if time}, _NEVER_RAN
    )


def kernels(analysis: Analysis) -> NamedTimes:
    """Mean time of a launch, and the count."""
    profile, launches = analysis.profile, analysis.profile.launches
    if launches is None and profile.timeline and profile.events is not Events.INSTRUCTIONS:
        launches = by_name(profile.timeline, EVERYTHING)
    if launches is None:
        return NONE
    totals = by_kernel(launches)
    return NamedTimes(
        {
            name: Figure(known(totals.mean_us[i]), None if np.isnan(totals.count[i]) else int(totals.count[i]))
            for i, name in enumerate(launches.kernels)
        }
    )


# The keys are stored with the figures of a run.
SUBJECTS: dict[str, Callable[[Analysis], NamedTimes]] = {
    "critical_path": critical_path,
    "pipes": pipes,
    "waits": waits,
    "side_pipes": side_pipes,
    "side_waits": side_waits,
    "cores": cores,
    "instructions": instructions,
    "kernels": kernels,
}


def counter_changes(before: Analysis, after: Analysis, with_repeats: bool) -> list[CounterChange]:
    """Means over the working blocks. A counter's second name is left out only if both runs have the first."""
    boards = [analysis.profile.board for analysis in (before, after)]
    repeats = [{(t.title, f.name) for t in b.tables for f in t.fields if f in b.repeats} for b in boards if b]
    left_out = set() if with_repeats or len(repeats) < 2 else repeats[0] & repeats[1]
    rows: dict[tuple[str, str, Unit], CounterChange] = {}
    for side, analysis in (("before", before), ("after", after)):
        if board := analysis.profile.board:
            chosen = working_blocks(board)
            for table in board.tables:
                for field in (field for field in table.fields if field.unit is not Unit.TEXT):
                    key = table.title, field.name, field.unit
                    row = rows.get(key) or CounterChange(*key, None, None, field.meaning)
                    rows[key] = row._replace(**{side: mean_of(field.values[chosen])})  # type: ignore[arg-type]
    return [row for row in rows.values() if (row.table, row.name) not in left_out]
