"""Named figures of one run, in a form that can be set beside another's."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from insightlite.analysis.balance import balances
from insightlite.analysis.board import mean_of, pipe_spreads, working_blocks
from insightlite.analysis.kernels import by_kernel
from insightlite.analysis.names import by_name
from insightlite.analysis.study import Study
from insightlite.model.fields import Unit, known
from insightlite.model.profile import Events
from insightlite.model.selection import EVERYTHING
from insightlite.model.timeline import PS_PER_US

UNEXPLAINED = "unexplained"
_ROUNDING_US = 5e-5  # a tenth of a cycle


class Figure(NamedTuple):
    time_us: float | None
    beside: float | None = None  # a ratio or a count


class Figures(NamedTuple):
    named: Mapping[str, Figure]
    absent: Figure = Figure(None)  # what holds for a name that is not there


NONE = Figures({})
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


def changes_of(figures_of: Callable[[Study], Figures], before: Study, after: Study) -> list[Change]:
    """Largest first."""
    old, new = figures_of(before), figures_of(after)
    changes = [
        Change(name, old.named.get(name, old.absent), new.named.get(name, new.absent))
        for name in dict.fromkeys([*old.named, *new.named])
    ]
    return sorted(changes, key=lambda change: -abs(change.change_us or 0))


def pipes(study: Study) -> Figures:
    """Mean busy time on a working core, and the ratio."""
    return _by_pipe(study, waiting=False)


def waits(study: Study) -> Figures:
    return NONE if study.profile.lacks_waits else _by_pipe(study, waiting=True)


def _by_pipe(study: Study, waiting: bool) -> Figures:
    if board := study.profile.board:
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
        return Figures(named)
    if study.figures is None:
        return NONE
    if study.profile.events is Events.TASKS:
        summary = study.figures.summary
        means = {
            b.kind: Figure(b.utilisation * summary.duration_ps / PS_PER_US, b.utilisation) for b in balances(summary)
        }
        return NONE if waiting else Figures(means)
    times = ((pipe, pipe.wait_ps if waiting else pipe.busy_ps) for pipe in study.figures.summary.pipes)
    return Figures(
        {p.name: Figure(time / len(p.lanes) / PS_PER_US, time / p.span_ps) for p, time in times if time}, _NEVER_RAN
    )


def working_cores(study: Study) -> int:
    if board := study.profile.board:
        return int((~board.sub_blocks.is_idle).sum())
    return len(study.figures.summary.working_cores) if study.figures and study.profile.events is not Events.OTHER else 0


def cores(study: Study) -> Figures:
    if board := study.profile.board:
        parts = board.sub_blocks
        return Figures(
            {parts.name(i): Figure(known(parts.time_us[i])) for i in np.flatnonzero(~parts.is_doubtful).tolist()}
        )
    summary = study.figures.summary.cores if study.figures else ()
    return Figures({core.name: Figure(core.span_ps / PS_PER_US, core.instructions) for core in summary})


def instructions(study: Study) -> Figures:
    """Own time of work and waits, summed over cores, and the count."""
    if study.figures is None or study.profile.events is not Events.INSTRUCTIONS:
        return NONE
    totals, names = study.figures.by_name, study.figures.attribution.timeline.sites.names
    rows = zip(
        totals.key.tolist(), (totals.time_ps + totals.wait_ps).tolist(), totals.instructions.tolist(), strict=True
    )
    return Figures({names[key]: Figure(time / PS_PER_US, count) for key, time, count in rows}, _NEVER_RAN)


def critical_path(study: Study) -> Figures:
    """These add up to the duration, and so do their changes."""
    facts = study.diagnosis.facts
    if facts is None or not facts.span_ps:
        return NONE
    times = {**facts.pipe_ps, UNEXPLAINED: facts.time_of(~facts.is_explained)}
    return Figures(
        {name: Figure(time / PS_PER_US, facts.share(time)) for name, time in times.items() if time}, _NEVER_RAN
    )


def kernels(study: Study) -> Figures:
    """Mean time of a launch, and the count."""
    profile, launches = study.profile, study.profile.launches
    if launches is None and profile.timeline and profile.events is not Events.INSTRUCTIONS:
        launches = by_name(profile.timeline, EVERYTHING)
    if launches is None:
        return NONE
    totals = by_kernel(launches)
    return Figures(
        {
            name: Figure(known(totals.mean_us[i]), None if np.isnan(totals.count[i]) else int(totals.count[i]))
            for i, name in enumerate(launches.kernels)
        }
    )


def counter_changes(before: Study, after: Study) -> list[CounterChange]:
    """Means over the working blocks."""
    rows: dict[tuple[str, str, Unit], CounterChange] = {}
    for side, study in (("before", before), ("after", after)):
        if board := study.profile.board:
            chosen = working_blocks(board)
            for table in board.tables:
                for field in (field for field in table.fields if field.unit is not Unit.TEXT):
                    key = table.title, field.name, field.unit
                    row = rows.get(key) or CounterChange(*key, None, None, field.meaning)
                    rows[key] = row._replace(**{side: mean_of(field.values[chosen])})  # type: ignore[arg-type]
    return list(rows.values())
