"""Why two runs may not be comparable."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from insightlite.analysis.compare.medians import MedianChange, kernels_before_and_after
from insightlite.analysis.compare.source_diff import FileDiff
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.work import family_of, is_same_kernel, is_version_of, writes_another_amount
from insightlite.model.benchmark import Benchmark
from insightlite.model.code import base_name
from insightlite.model.kept import Work
from insightlite.model.profile import Events, Profile
from insightlite.model.timeline import EventClass, PipeKind, Timeline
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.support.i18n import _

_SAME_CLOCK = 0.01


def comparison_warnings(before: Analysis, after: Analysis, diffs: Sequence[FileDiff]) -> Iterator[ProfileWarning]:
    yield from mismatches(before.profile, after.profile)
    yield from _other_work(before.work, after.work)
    has_lines = [bool(analysis.lines.user_lines) for analysis in (before, after)]
    if has_lines[0] != has_lines[1]:
        yield WarningCode.LINES_NOT_PAIRED.says(_("Only one run has source lines, so lines are not compared."))
    if files := [base_name(diff.file) for diff in diffs if diff.is_by_number]:
        text = _(
            "The text of {files} is not in both profiles, so its lines are paired by number. "
            "An edit above a line misleads that."
        )
        yield WarningCode.LINES_NOT_PAIRED.says(text, files=", ".join(files))
    yield from (warning.code.says(_("Before: {text}"), text=warning) for warning in before.profile.warnings)
    yield from (warning.code.says(_("After: {text}"), text=warning) for warning in after.profile.warnings)


def _other_work(before: Work, after: Work) -> Iterator[ProfileWarning]:
    if (
        before.kind == after.kind == "simulator"
        and before.kernel
        and after.kernel
        and not is_same_kernel(before, after)
    ):
        names = (before.kernel, after.kernel) if before.kernel != after.kernel else (before.file, after.file)
        text = _("The runs are of different kernels: {before} and {after}.")
        yield WarningCode.DIFFERENT_SETUP.says(text, before=names[0], after=names[1])
    elif before.kind == after.kind and writes_another_amount(before, after):
        text = _("The runs write {before:,.0f} and {after:,.0f} bytes. Check that they have the same shape.")
        yield WarningCode.DIFFERENT_SETUP.says(text, before=before.written_bytes, after=after.written_bytes)


def mismatches(before: Profile, after: Profile) -> Iterator[ProfileWarning]:
    if before.run.kind != after.run.kind:
        text = _("The runs are of different kinds, {before} and {after}. Their times do not measure the same thing.")
        yield WarningCode.NOT_COMPARABLE.says(text, before=before.run.kind_text, after=after.run.kind_text)
        return
    if before.chip and after.chip and before.chip != after.chip:
        yield WarningCode.DIFFERENT_SETUP.says(
            _("The runs are of different chips: {before} and {after}."), before=before.chip, after=after.chip
        )
    old_mhz, new_mhz = mhz_of(before), mhz_of(after)
    if old_mhz and new_mhz and abs(new_mhz / old_mhz - 1) > _SAME_CLOCK:
        text = _("The clocks differ: {before:g} and {after:g} MHz. That alone changes the times.")
        yield WarningCode.DIFFERENT_SETUP.says(text, before=old_mhz, after=new_mhz)
    are_versions = before.run.name != after.run.name and is_version_of(before.run.name, after.run.name)
    if before.board and after.board and before.board.facts.name != after.board.facts.name and not are_versions:
        text = _("The kernels have different names: {before} and {after}.")
        yield WarningCode.DIFFERENT_SETUP.says(
            text, before=before.board.facts.name or "?", after=after.board.facts.name or "?"
        )
    if share_nothing(before, after):
        yield WarningCode.NOT_COMPARABLE.says(_("The runs have no kernel in common."))
    if not measure_alike(before, after):
        yield WarningCode.NOT_COMPARABLE.says(
            _("Only one run has a clock, or device time, so their durations do not compare.")
        )
    for old_run, new_run in benchmark_pairs(before, after):
        old_settings, new_settings = (
            {"mode": b.mode, "affinity": b.affinity, **b.settings} for b in (old_run, new_run)
        )
        differing = [
            f"{key} {value} → {new_settings[key]}"
            for key, value in old_settings.items()
            if value and new_settings.get(key) not in (None, value)
        ]
        if differing:
            yield WarningCode.DIFFERENT_SETUP.says(
                _("{model} ran with other settings: {changes}."), model=new_run.name, changes="; ".join(differing)
            )
    wrote_out = before.timeline and before.events is not Events.OTHER and _writes_out(before.timeline)
    if wrote_out and after.timeline and not _writes_out(after.timeline):
        yield WarningCode.DIFFERENT_SETUP.says(_("The run after copies no result out, and the run before does."))
    old, new = Coverage.of(before).cores, Coverage.of(after).cores
    if old and new and old != new and Events.OTHER not in (before.events, after.events):
        text = _(
            "The runs record different cores: {before} before, {after} after, {both} in both. "
            "Sums over cores do not compare."
        )
        yield WarningCode.DIFFERENT_SETUP.says(text, before=len(old), after=len(new), both=len(old & new))


def other_kernels_and_shapes(medians: Sequence[MedianChange]) -> Iterator[ProfileWarning]:
    """What only one run has is judged by no median."""
    before, after = kernels_before_and_after(medians)
    if not (both := before & after):
        return
    alone = [change.case for change in medians if change.change_us is None]
    if shapes := [case for case in alone if case.kernel in both]:
        text = _("The work differs: only one run has {kernel} with the shape {shape}. Such shapes in all: {count:,}.")
        yield WarningCode.DIFFERENT_SETUP.says(
            text, kernel=shapes[0].kernel, shape=shapes[0].inputs or "?", count=len(shapes)
        )
    for kernels, text in (
        (before - both, _("The work differs: only the run before has {kernel}. Such kernels in all: {count:,}.")),
        (after - both, _("The work differs: only the run after has {kernel}. Such kernels in all: {count:,}.")),
    ):
        if kernels:
            yield WarningCode.DIFFERENT_SETUP.says(text, kernel=min(kernels), count=len(kernels))


def other_launch_counts(medians: Sequence[MedianChange]) -> Iterator[ProfileWarning]:
    """It names the kernel whose added or missing launches take most time."""
    counted = [
        (abs(x.after.launches - x.before.launches) * x.after.median_us, x.case, x.before.launches, x.after.launches)
        for x in medians
        if x.before and x.after and x.before.launches and x.after.launches and x.before.launches != x.after.launches
    ]
    if counted:
        _time_us, case, old, new = max(counted, key=lambda each: each[0])
        text = _(
            "The work differs in the launches of {kernel}: {before:,} before, {after:,} after. "
            "That changes the duration, but no median."
        )
        kernel = f"{case.kernel} [{case.inputs}]" if case.inputs else case.kernel
        yield WarningCode.DIFFERENT_SETUP.says(text, kernel=kernel, before=old, after=new)


def _writes_out(timeline: Timeline) -> bool:
    lanes = zip(timeline.lanes, timeline.tracks, strict=True)
    return any(lane.kind in (PipeKind.STORE, PipeKind.DRAIN) and EventClass.WORK in tracks for lane, tracks in lanes)


def measure_alike(before: Profile, after: Profile) -> bool:
    return (before.lacks_clock, before.times_host) == (after.lacks_clock, after.times_host)


class Coverage(NamedTuple):
    """How much of a kernel's run a profile holds."""

    is_incomplete: bool
    is_partial: bool
    cores: frozenset[str]

    @staticmethod
    def of(profile: Profile) -> "Coverage":
        groups = profile.timeline.groups if profile.timeline else ()
        cores = profile.kept.cores if profile.kept else (group.name for group in groups)
        return Coverage(profile.is_incomplete, profile.is_partial, frozenset(cores))

    def compares_with(self, other: "Coverage") -> bool:
        """Two parts of runs do, if they are of the same cores."""
        if self.is_incomplete or other.is_incomplete:
            return False
        return self.cores == other.cores or not (self.is_partial or other.is_partial)


def incomplete_run(before: Profile, after: Profile) -> Profile | None:
    """The one that keeps their durations from being compared."""
    if Coverage.of(before).compares_with(Coverage.of(after)):
        return None
    return max(after, before, key=lambda profile: (profile.is_incomplete, profile.is_partial))


def share_nothing(before: Profile, after: Profile) -> bool:
    """Two single benchmarks may well be of two models."""
    if not (before.launches and after.launches) or len(before.benchmarks) == len(after.benchmarks) == 1:
        return False
    return set(map(family_of, before.launches.kernels)).isdisjoint(map(family_of, after.launches.kernels))


def benchmark_pairs(before: Profile, after: Profile) -> list[tuple[Benchmark, Benchmark]]:
    is_single = len(before.benchmarks) == len(after.benchmarks) == 1
    return [(old, new) for old in before.benchmarks for new in after.benchmarks if is_single or old.name == new.name]


def mhz_of(profile: Profile) -> float | None:
    if profile.board:
        return profile.board.facts.current_mhz or profile.board.facts.rated_mhz
    return profile.clock.mhz if profile.clock else None
