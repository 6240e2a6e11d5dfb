"""The median duration of each kernel and shape over its launches, in two runs."""

import statistics
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from insightlite.analysis.work import family_of
from insightlite.model.profile import Profile
from insightlite.support.patterns import is_named

_SPREAD_FROM = 3  # launches; fewer show none
_JITTER_US = 1.0  # [H] of a launch in an application, for a kernel whose own spread is not known


class Timing(NamedTuple):
    launches: int | None
    median_us: float
    low_us: float | None  # the quartiles, if there are launches enough
    high_us: float | None

    @staticmethod
    def of(durations_us: list[float]) -> "Timing":
        if len(durations_us) < _SPREAD_FROM:
            return Timing(len(durations_us), statistics.median(durations_us), None, None)
        low, median, high = np.percentile(durations_us, (25, 50, 75)).tolist()
        # Of three launches, one cold one would drag a quartile halfway out to itself.
        usual_us = float(np.median(np.abs(np.subtract(durations_us, median))))
        return Timing(len(durations_us), median, max(low, median - usual_us), min(high, median + usual_us))


class MedianChange(NamedTuple):
    kernel: str
    shape: str | None
    before: Timing | None
    after: Timing | None
    least_us: float = 0  # a smaller change is noise

    @property
    def change_us(self) -> float | None:
        return self.after.median_us - self.before.median_us if self.before and self.after else None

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
    if before.launches and after.launches and not (before.benchmarks or after.benchmarks):
        by_shape = all(side.launches and side.launches.shapes for side in (before, after))
        old, new = (timings_by_kernel(side, by_shape) for side in (before, after))
        renamed = _renamed(before.launches.kernels, after.launches.kernels)
        old = {(renamed.get(kernel, kernel), shape): timing for (kernel, shape), timing in old.items()}
        changes = [MedianChange(*key, old.get(key), new.get(key), _JITTER_US) for key in dict.fromkeys([*old, *new])]
        changes = [change for change in changes if pattern is None or is_named(pattern, change.kernel)]
        return sorted(changes, key=lambda change: (-max(1, change.factor), -abs(change.change_us or 0)))
    if before.board and after.board and (before.run.launches_us or after.run.launches_us):
        durations = (list(side.run.launches_us or filter(None, [side.duration_us])) for side in (before, after))
        first, second = (Timing.of(each) if each else None for each in durations)
        return [MedianChange(after.run.name, None, first, second)]
    return []


def _renamed(before: list[str], after: list[str]) -> dict[str, str]:
    """The kernels that are gone, and of which one new version has come."""
    gone, come = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for families, names in ((gone, set(before) - set(after)), (come, set(after) - set(before))):
        for name in names:
            families[family_of(name)].append(name)
    return {old[0]: come[family][0] for family, old in gone.items() if len(old) == len(come[family]) == 1}


def timings_by_kernel(profile: Profile, by_shape: bool) -> dict[tuple[str, str | None], Timing]:
    launches = profile.launches
    assert launches
    durations: dict[tuple[str, str | None], list[float]] = defaultdict(list)
    shapes = launches.shapes.each() if by_shape and launches.shapes else [""] * len(launches)
    for kernel, shape, duration_us in zip(launches.kernel.tolist(), shapes, launches.duration_us.tolist(), strict=True):
        if not np.isnan(duration_us):
            durations[launches.kernels[kernel], shape or None].append(duration_us)
    if launches.summaries:  # the file has only each kernel's mean
        return {key: Timing(None, float(np.mean(means)), None, None) for key, means in durations.items()}
    return {key: Timing.of(each) for key, each in durations.items()}
