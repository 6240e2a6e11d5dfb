"""The median duration of each kernel and shape over its launches, in two runs."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from insightlite.analysis.work import family_of
from insightlite.model.kept import KeptMedian
from insightlite.model.profile import Profile
from insightlite.support.patterns import is_named

_SPREAD_FROM = 3  # launches; fewer show none
_JITTER_US = 1.0  # [H] of a launch in an application, for a kernel whose own spread is not known


class Timing(NamedTuple):
    launches: int | None
    median_us: float
    low_us: float | None  # the quartiles, if there are launches enough
    high_us: float | None

    @property
    def quartiles_us(self) -> tuple[float, float] | None:
        return None if self.low_us is None or self.high_us is None else (self.low_us, self.high_us)

    @staticmethod
    def of(durations_us: list[float]) -> "Timing":
        if len(durations_us) < _SPREAD_FROM:
            return Timing(len(durations_us), statistics.median(durations_us), None, None)
        low, median, high = np.percentile(durations_us, (25, 50, 75)).tolist()
        # Of three launches, one cold one would drag a quartile halfway out to itself.
        usual_us = float(np.median(np.abs(np.subtract(durations_us, median))))
        return Timing(len(durations_us), median, max(low, median - usual_us), min(high, median + usual_us))


class Case(NamedTuple):
    """Launches that do the same work."""

    kernel: str
    shape: str | None = None
    data_types: str | None = None  # only where a run has several for this shape: an edit may change the one type

    @property
    def inputs(self) -> str:
        return " ".join(filter(None, (self.shape, self.data_types)))


class MedianChange(NamedTuple):
    case: Case
    before: Timing | None
    after: Timing | None
    least_us: float = 0  # a smaller change is noise

    @property
    def change_us(self) -> float | None:
        return self.after.median_us - self.before.median_us if self.before and self.after else None

    @property
    def total_change_us(self) -> float:
        """Over all the launches after."""
        return (self.change_us or 0) * ((self.after and self.after.launches) or 1)

    @property
    def has_spread(self) -> bool:
        return all(side and side.quartiles_us for side in (self.before, self.after))

    @property
    def is_noise(self) -> bool:
        """The middle halves of the two runs' launches overlap."""
        if not (self.before and self.after and self.change_us):
            return False
        faster, slower = sorted((self.before, self.after), key=lambda timing: timing.median_us)
        if faster.high_us is None and slower.low_us is None:
            return abs(self.change_us) < self.least_us
        return (slower.low_us or slower.median_us) <= (faster.high_us or faster.median_us)

    @property
    def factor(self) -> float:
        """After over before; 1 for what is noise or cannot be told."""
        if self.before and self.after and self.before.median_us and not self.is_noise:
            return self.after.median_us / self.before.median_us
        return 1


def median_changes(before: Profile, after: Profile, pattern: str | None) -> list[MedianChange]:
    """Of tables of launches, and of a kernel that was launched many times. The worst comes first."""
    if _has_launches(before) and _has_launches(after):
        by_shape = all(side.launches.shapes for side in (before, after) if side.launches)
        old, new = (timings_by_case(side, by_shape) for side in (before, after))
        renamed = _renamed({case.kernel for case in old}, {case.kernel for case in new})
        old = {case._replace(kernel=renamed.get(case.kernel, case.kernel)): timing for case, timing in old.items()}
        cases = (case for case in dict.fromkeys([*old, *new]) if pattern is None or is_named(pattern, case.kernel))
        changes = [MedianChange(case, old.get(case), new.get(case), _JITTER_US) for case in cases]
        return sorted(changes, key=lambda change: (-max(1, change.factor), -abs(change.change_us or 0)))
    if before.board and after.board and (before.run.launches_us or after.run.launches_us):
        durations = (list(side.run.launches_us or filter(None, [side.duration_us])) for side in (before, after))
        first, second = (Timing.of(each) if each else None for each in durations)
        return [MedianChange(Case(after.run.name), first, second)]
    return []


def kernels_before_and_after(changes: Sequence[MedianChange]) -> tuple[set[str], set[str]]:
    return {each.case.kernel for each in changes if each.before}, {each.case.kernel for each in changes if each.after}


def _has_launches(profile: Profile) -> bool:
    return bool(profile.kept.medians if profile.kept else profile.launches and not profile.benchmarks)


def _renamed(before: set[str], after: set[str]) -> dict[str, str]:
    """The kernels that are gone, and of which one new version has come."""
    gone, come = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for families, names in ((gone, before - after), (come, after - before)):
        for name in names:
            families[family_of(name)].append(name)
    return {old[0]: come[family][0] for family, old in gone.items() if len(old) == len(come[family]) == 1}


def timings_by_case(profile: Profile, by_shape: bool = True) -> dict[Case, Timing]:
    if (launches := profile.launches) is None:
        return timings_of_kept(profile.kept.medians if profile.kept else ())
    durations: dict[tuple[int, str, str], list[float]] = defaultdict(list)
    shapes, data_types = (
        labels.each() if labels and by_shape else [""] * len(launches)
        for labels in (launches.shapes, launches.data_types)
    )
    keys = zip(launches.kernel.tolist(), shapes, data_types, strict=True)
    for key, duration_us in zip(keys, launches.duration_us.tolist(), strict=True):
        if not math.isnan(duration_us):
            durations[key].append(duration_us)
    type_counts = Counter((kernel, shape) for kernel, shape, _types in durations)
    return {
        Case(launches.kernels[kernel], shape or None, types if type_counts[kernel, shape] > 1 else None): (
            # A file of summaries has only each kernel's mean.
            Timing(None, float(np.mean(each)), None, None) if launches.summaries else Timing.of(each)
        )
        for (kernel, shape, types), each in durations.items()
    }


def timings_of_kept(medians: Iterable[KeptMedian]) -> dict[Case, Timing]:
    return {
        Case(x.kernel, x.shape, x.data_types): Timing(x.launches, x.median_us, x.low_us, x.high_us) for x in medians
    }
