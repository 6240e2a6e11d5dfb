"""Launches grouped by name, by type of operator, or by name and shape."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.launches.totals import LaunchTotals, totals_by
from insightlite.model.fields import Values
from insightlite.model.launches import Labels, Launches, Summaries, group_keys
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.model.timeline import PS_PER_US, Timeline

Indices = NDArray[np.intp]


class By(Enum):
    """The values are those of `--by`."""

    NAME = "name"
    TYPE = "type"
    SHAPE = "shape"
    LAUNCH = "launch"


@dataclass(frozen=True, eq=False)
class Groups:
    launches: Launches
    by: By
    chosen: Indices  # the launches that are in any group
    group: Indices  # of each of those
    first: Indices  # each group's first launch
    totals: LaunchTotals
    whole_us: float  # what the shares are of
    clipped_us: Values | None  # by launch: its time within a selection

    def __len__(self) -> int:
        return len(self.first)

    def below(self, group: int, by: By) -> "Groups":
        return grouped(self.launches, by, self.members(group), self.whole_us, self.clipped_us)

    def members(self, group: int) -> Indices:
        return self.chosen.compress(self.group == group)

    @cached_property
    def names(self) -> list[str]:
        labels = _types_or_names(self.launches) if self.by is By.TYPE else _names(self.launches)
        return [labels.texts[index] for index in labels.of_launch[self.first].tolist()]

    @cached_property
    def quartiles_us(self) -> NDArray[np.float64]:
        """The lower one, the median and the upper one. A file of summaries has none."""
        duration_us = self.launches.duration_us[self.chosen]
        counts = np.bincount(self.group, ~np.isnan(duration_us), len(self))
        if self.launches.summaries or not len(self):
            return np.full((3, len(self)), np.nan)
        order = np.lexsort((duration_us, self.group))
        at = self.group[order].searchsorted(np.arange(len(self))) + np.outer((0.25, 0.5, 0.75), (counts - 1).clip(0))
        below, above = (duration_us[order][rounded(at).astype(np.intp)] for rounded in (np.floor, np.ceil))
        quartiles: NDArray[np.float64] = below + (above - below) * (at % 1)
        return quartiles

    def distinct(self, labels: Labels | None) -> Indices:
        """How many different ones each group has."""
        if labels is None:
            return np.ones(len(self), np.intp)
        pairs = np.unique(self.group * len(labels.texts) + labels.of_launch[self.chosen])
        return np.bincount(pairs // len(labels.texts), minlength=len(self))

    def common(self, labels: Labels | None) -> list[str | None]:
        """Each group's text, if all its launches have the same."""
        if labels is None:
            return [None] * len(self)
        counted = zip(labels.of_launch[self.first].tolist(), self.distinct(labels).tolist(), strict=True)
        return [labels.texts[index] or None if count == 1 else None for index, count in counted]


def grouped(
    launches: Launches,
    by: By,
    chosen: Indices | None = None,
    whole_us: float | None = None,
    clipped_us: Values | None = None,
) -> Groups:
    """Shares are of `whole_us`, or else of all the chosen launches."""
    part = launches if chosen is None else _part_of(launches, chosen)
    chosen = np.arange(len(launches)) if chosen is None else chosen
    first, group = group_keys(_keys_of(launches, by)[chosen])
    totals = totals_by(part, group, len(first))
    if clipped_us is not None:
        totals = replace(totals, total_us=np.bincount(group, clipped_us[chosen], len(first)).astype(float))
    if (whole_us := whole_us or float(np.nansum(totals.total_us))) and not launches.nest:
        totals = replace(totals, share=totals.total_us / whole_us)
    return Groups(launches, by, chosen, group, chosen[first], totals, whole_us, clipped_us)


def _part_of(launches: Launches, chosen: Indices) -> Launches:
    """With the columns that are added up."""
    summaries = launches.summaries
    return Launches(
        launches.kernels,
        launches.kernel[chosen],
        launches.duration_us[chosen],
        {pipe: ratios[chosen] for pipe, ratios in launches.ratios.items()},
        summaries=summaries and Summaries(*(column[chosen] for column in summaries)),
        metrics=[replace(metric, values=metric.values[chosen]) for metric in launches.metrics],
        nest=launches.nest,
    )


def grouped_in(launches: Launches, by: By, timeline: Timeline | None, selection: Selection) -> Groups:
    """Totals are clipped to the selection. The other figures are of whole launches."""
    if launches.rows is None or timeline is None or selection == EVERYTHING:
        return grouped(launches, by)
    start_ps, end_ps = timeline.columns.start_ps[launches.rows], timeline.columns.end_ps[launches.rows]
    is_in = (start_ps < selection.to_ps) & (end_ps > selection.from_ps)
    if selection.lanes is not None:
        is_in &= np.isin(timeline.lane_of(launches.rows), list(selection.lanes))
    clipped_us: Values = (end_ps.clip(max=selection.to_ps) - start_ps.clip(min=selection.from_ps)) / PS_PER_US
    return grouped(launches, by, np.flatnonzero(is_in), clipped_us=clipped_us)


def _keys_of(launches: Launches, by: By) -> Indices:
    if by is By.SHAPE and launches.shapes:
        return launches.kernel.astype(np.intp) * len(launches.shapes.texts) + launches.shapes.of_launch
    if by is By.TYPE:
        return _types_or_names(launches).of_launch
    return np.arange(len(launches)) if by is By.LAUNCH else launches.kernel


def _names(launches: Launches) -> Labels:
    return Labels(launches.kernels, launches.kernel)


def _types_or_names(launches: Launches) -> Labels:
    """A launch with no type goes by its name."""
    if (types := launches.types) is None:
        return _names(launches)
    texts, number = np.unique(np.array([*types.texts, *launches.kernels], object), return_inverse=True)
    has_type = np.array([bool(text) for text in types.texts])[types.of_launch]
    return Labels(texts.tolist(), number[np.where(has_type, types.of_launch, len(types.texts) + launches.kernel)])
