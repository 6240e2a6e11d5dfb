"""Launches grouped by kernel."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from insightlite.model.fields import Field, Unit, Values
from insightlite.model.launches import Launches, SidePipe, Summaries


@dataclass(frozen=True, eq=False)
class LaunchTotals:
    """Figures by group. Launches with no duration are counted, and are in no other figure."""

    count: Values
    total_us: Values
    mean_us: Values
    min_us: Values
    max_us: Values
    share: Values  # of all launches' durations added up
    ratios: dict[SidePipe, Values]  # weighted by duration
    metrics: list[Field]  # times are summed, and the rest are means

    def ranked(self) -> NDArray[np.intp]:
        return np.argsort(-self.total_us, kind="stable")

    def ratios_of(self, group: int) -> dict[SidePipe, float]:
        return {pipe: float(values[group]) for pipe, values in self.ratios.items() if not np.isnan(values[group])}

    def busiest(self, group: int) -> tuple[SidePipe, float] | None:
        return max(self.ratios_of(group).items(), key=lambda pair: (pair[1], pair[0]), default=None)


def totals_by(launches: Launches, group: NDArray[np.intp], groups: int) -> LaunchTotals:
    duration = launches.duration_us
    each = launches.summaries or Summaries(np.ones(len(duration)), duration, duration, duration)

    def weighted_mean(values: Values, weights: Values) -> Values:
        is_known = ~np.isnan(values * weights)
        sums, whole = (np.bincount(group[is_known], part[is_known], groups) for part in (values * weights, weights))
        means: Values = np.divide(sums, whole, out=np.full(groups, np.nan), where=whole > 0)
        return means

    def sum_of(values: Values) -> Values:
        return np.where(
            np.bincount(group, ~np.isnan(values), groups) > 0, np.bincount(group, np.nan_to_num(values), groups), np.nan
        )

    low, high = np.full((2, groups), np.nan)
    np.fmin.at(low, group, each.min_us)
    np.fmax.at(high, group, each.max_us)
    total, weights = sum_of(each.total_us), np.nan_to_num(each.count, nan=1)
    return LaunchTotals(
        count=sum_of(each.count),
        total_us=total,
        mean_us=weighted_mean(duration, weights),
        min_us=low,
        max_us=high,
        share=total / (np.nan if launches.nest else np.nansum(each.total_us) or np.nan),
        ratios={pipe: weighted_mean(values, duration) for pipe, values in launches.ratios.items()},
        metrics=[
            replace(
                metric,
                values=sum_of(metric.values) if metric.unit is Unit.US else weighted_mean(metric.values, weights),
            )
            for metric in launches.metrics
        ],
    )


def by_kernel(launches: Launches) -> LaunchTotals:
    return totals_by(launches, launches.kernel, len(launches.kernels))


def of_all(launches: Launches) -> LaunchTotals:
    return totals_by(launches, np.zeros(len(launches), np.intp), 1)
