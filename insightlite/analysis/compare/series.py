"""Runs in a row, each set against the one before it."""

from collections.abc import Sequence
from typing import NamedTuple

from insightlite.analysis.compare.comparability import Coverage, mismatches
from insightlite.analysis.compare.comparison import is_slower
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.work import is_same_work, of_its_own_build
from insightlite.model.kept import Work
from insightlite.model.run import Run
from insightlite.model.warnings import ProfileWarning


class Step(NamedTuple):
    """One run of a series. It keeps little, so that a long series fits in memory."""

    run: Run
    duration_us: float | None
    previous_us: float | None  # of the last run before it whose duration compares with its own
    first_us: float | None
    bound: str | None
    problems: list[str]
    warnings: list[ProfileWarning]
    failure: str = ""  # why it could not be read
    coverage: Coverage | None = None
    work: Work | None = None

    def is_regression(self, by_more_than: float) -> bool:
        return is_slower(self.previous_us, self.duration_us, by_more_than)


def failed_step(run: Run, cause: str) -> Step:
    return Step(run, None, None, None, None, [], [], cause)


def of_the_same_work(steps: Sequence[Step], work: Work | None) -> list[Step]:
    """Another version of the kernel is not, if the two have run side by side."""
    if work is None:
        return []
    alike = [(step, step.work) for step in steps if step.work and is_same_work(step.work, work)]
    own = {step.run.profiling for step, other in alike if other.full_name == work.full_name}
    beside = {other.full_name for step, other in alike if step.run.profiling in own} - {work.full_name}
    alike = [(step, other) for step, other in alike if other.full_name not in beside]
    return of_its_own_build([step for step, _other in alike], [other for _step, other in alike], work)


def step_after(steps: Sequence[Step], previous: Analysis | None, analysis: Analysis, may_be_mixed: bool) -> Step:
    """Runs that the user named one by one are a series by that. Those that lie in one folder `may_be_mixed`."""
    profile, diagnosis = analysis.profile, analysis.diagnosis()
    if may_be_mixed:
        steps = of_the_same_work(steps, analysis.work)
        previous = previous if previous and steps and steps[-1].run == previous.profile.run else None
    coverage = Coverage.of(profile)
    results = [
        (s.duration_us, s.coverage) for s in steps if s.duration_us and s.coverage and not s.coverage.is_incomplete
    ]
    durations = [duration_us for duration_us, other in results if coverage.compares_with(other)]
    is_first = not results and not coverage.is_incomplete
    return Step(
        run=profile.run,
        duration_us=profile.duration_us,
        previous_us=durations[-1] if durations else None,
        first_us=durations[0] if durations else profile.duration_us if is_first else None,
        bound=diagnosis.bound,
        problems=list(dict.fromkeys(f.rule.id for f in diagnosis.findings if diagnosis.is_problem(f))),
        warnings=[
            *(warning for warning in profile.warnings if warning.voids_duration),
            *(mismatches(previous.profile, profile) if previous else ()),
        ],
        coverage=coverage,
        work=analysis.work,
    )
