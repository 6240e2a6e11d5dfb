"""Two runs side by side, and a series of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from insightlite.analysis.compare import figures
from insightlite.analysis.compare.comparability import (
    comparison_warnings,
    incomplete_run,
    measure_alike,
    other_kernels_and_shapes,
    other_launch_counts,
)
from insightlite.analysis.compare.figures import Change, changes_of, difference
from insightlite.analysis.compare.findings import FindingChange, finding_changes
from insightlite.analysis.compare.lines import LineChange, line_changes
from insightlite.analysis.compare.medians import MedianChange, kernels_before_and_after, median_changes
from insightlite.analysis.compare.source_diff import FileDiff
from insightlite.analysis.profile_analysis import Analysis
from insightlite.model.code import Frame
from insightlite.model.profile import Profile
from insightlite.model.warnings import ProfileWarning
from insightlite.support.errors import never_cancel
from insightlite.support.patterns import is_named

REGRESSION_FROM = 0.02


@dataclass(frozen=True, eq=False)
class Comparison:
    before: Analysis
    after: Analysis
    warnings: list[ProfileWarning]
    critical_path: list[Change]
    pipes: list[Change]
    waits: list[Change]
    side_pipes: list[Change]  # these two: only of traces with cube and vector cores
    side_waits: list[Change]
    cores: list[Change]
    instructions: list[Change]
    kernels: list[Change]
    diffs: list[FileDiff]
    lines: list[LineChange]
    findings: list[FindingChange]
    medians: list[MedianChange]
    is_of_medians: bool  # of one kernel's launches: their medians, added up over its shapes, stand for the durations

    @property
    def profiles(self) -> tuple[Profile, Profile]:
        return self.before.profile, self.after.profile

    @cached_property
    def lone_kernels(self) -> set[str]:
        """Those that only one of the runs has."""
        before, after = kernels_before_and_after(self.medians)
        return before ^ after

    @property
    def _added_up(self) -> list[MedianChange]:
        """A shape that only one run has is other work, but the same work may have moved to another kernel."""
        shared = [change for change in self.medians if change.before and change.after]
        lone = [change for change in self.medians if change.case.kernel in self.lone_kernels]
        return [*shared, *lone] if shared else []

    @property
    def before_us(self) -> float | None:
        if self.is_of_medians:
            return sum(change.before.median_us for change in self._added_up if change.before) or None
        return self.before.profile.duration_us

    @property
    def after_us(self) -> float | None:
        if self.is_of_medians:
            return sum(change.after.median_us for change in self._added_up if change.after) or None
        return self.after.profile.duration_us

    @property
    def change_us(self) -> float | None:
        return difference(self.before_us, self.after_us)

    @property
    def speedup(self) -> float | None:
        is_of_one_unit = measure_alike(*self.profiles)
        return speedup_of(self.before_us, self.after_us) if is_of_one_unit and not self.incomplete else None

    @property
    def incomplete(self) -> Profile | None:
        return incomplete_run(*self.profiles)

    def line_at(self, frame: Frame, is_after: bool) -> LineChange | None:
        places = (
            ((c.diff.after_file, c.pair.after) if is_after else (c.diff.before_file, c.pair.before), c)
            for c in self.lines
        )
        return next((change for place, change in places if place == frame), None)


def speedup_of(before_us: float | None, after_us: float | None) -> float | None:
    return before_us / after_us if before_us and after_us else None


def is_slower(before_us: float | None, after_us: float | None, by_more_than: float) -> bool:
    """The margin keeps a run that is exactly at the limit from failing by rounding."""
    return bool(before_us and after_us and after_us > before_us * (1 + by_more_than) * (1 + 1e-12))


def compare(
    before: Analysis, after: Analysis, checkpoint: Callable[[], None] = never_cancel, kernel: str | None = None
) -> Comparison:
    """`kernel` is a pattern of names. In tables of launches, only those are judged."""
    medians = median_changes(before.profile, after.profile, kernel)
    before, after = before.completed(checkpoint), after.completed(checkpoint)
    diffs, lines = line_changes(before, after, checkpoint)

    def of_both(subject: str) -> list[Change]:
        return changes_of(subject, before, after)

    is_of_medians = bool(medians and (kernel or before.profile.board or len(before.profile.runs) > 1))
    # The lanes of an application are streams, which no pipe of a kernel can be set against.
    has_like_lanes = (before.profile.run.kind == "launches") == (after.profile.run.kind == "launches")
    has_sides = has_like_lanes and (figures.has_two_sides(before) or figures.has_two_sides(after))
    return Comparison(
        before=before,
        after=after,
        warnings=[
            *comparison_warnings(before, after, diffs),
            *other_kernels_and_shapes(medians),
            *other_launch_counts([] if is_of_medians else medians),
        ],
        critical_path=of_both("critical_path"),
        pipes=of_both("pipes") if has_like_lanes else [],
        waits=of_both("waits") if has_like_lanes else [],
        side_pipes=of_both("side_pipes") if has_sides else [],
        side_waits=of_both("side_waits") if has_sides else [],
        cores=of_both("cores") if before.profile.run.kind == after.profile.run.kind else [],
        instructions=of_both("instructions"),
        kernels=[]
        if len(before.profile.benchmarks) == len(after.profile.benchmarks) == 1
        else [change for change in of_both("kernels") if kernel is None or is_named(kernel, change.name)],
        diffs=diffs,
        lines=lines,
        findings=finding_changes(before, after, diffs),
        medians=medians,
        is_of_medians=is_of_medians,
    )
