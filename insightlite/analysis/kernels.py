"""Launches grouped by kernel."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from insightlite.model.fields import Values
from insightlite.model.launches import Launches, SidePipe


@dataclass(frozen=True, eq=False)
class LaunchTotals:
    """Figures by group. Launches with no duration are counted, and are in no other figure."""

    count: NDArray[np.intp]
    total_us: Values
    mean_us: Values
    min_us: Values
    max_us: Values
    share: Values  # of all launches' durations added up
    ratios: dict[SidePipe, Values]  # weighted by duration

    def ranked(self) -> NDArray[np.intp]:
        return np.argsort(-self.total_us, kind="stable")

    def ratios_of(self, group: int) -> dict[SidePipe, float]:
        return {pipe: float(values[group]) for pipe, values in self.ratios.items() if not np.isnan(values[group])}

    def busiest(self, group: int) -> tuple[SidePipe, float] | None:
        return max(self.ratios_of(group).items(), key=lambda pair: pair[1], default=None)


def totals_by(launches: Launches, group: NDArray[np.intp], groups: int) -> LaunchTotals:
    duration = launches.duration_us

    def weighted_mean(values: Values, weights: Values) -> Values:
        is_known = ~np.isnan(values * weights)
        sums, whole = (np.bincount(group[is_known], part[is_known], groups) for part in (values * weights, weights))
        means: Values = np.divide(sums, whole, out=np.full(groups, np.nan), where=whole > 0)
        return means

    low, high = np.full((2, groups), np.nan)
    np.fmin.at(low, group, duration)
    np.fmax.at(high, group, duration)
    total = np.where(np.isnan(low), np.nan, np.bincount(group, np.nan_to_num(duration), groups))
    return LaunchTotals(
        count=np.bincount(group, minlength=groups),
        total_us=total,
        mean_us=weighted_mean(duration, np.ones(len(duration))),
        min_us=low,
        max_us=high,
        share=total / (np.nansum(duration) or np.nan),
        ratios={pipe: weighted_mean(values, duration) for pipe, values in launches.ratios.items()},
    )


def by_kernel(launches: Launches) -> LaunchTotals:
    return totals_by(launches, launches.kernel, len(launches.kernels))


def by_launch(launches: Launches) -> LaunchTotals:
    return totals_by(launches, np.arange(len(launches)), len(launches))


def of_all(launches: Launches) -> LaunchTotals:
    return totals_by(launches, np.zeros(len(launches), np.intp), 1)
