"""A device's time as compute, communication that no compute hides, and idle. The three add up to its span."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.intervals import Intervals, Times
from insightlite.model.launches import Launches, LaunchKind
from insightlite.model.timeline import Timeline


class Shares(NamedTuple):
    device: str
    step: str | None  # None is the whole run
    from_ps: int
    to_ps: int
    compute_ps: int
    exposed_ps: int
    hidden_ps: int  # communication under compute, which is in neither share

    @property
    def span_ps(self) -> int:
        return self.to_ps - self.from_ps

    @property
    def idle_ps(self) -> int:
        return self.span_ps - self.compute_ps - self.exposed_ps


@dataclass(frozen=True, eq=False)
class Device:
    name: str
    launches: Launches
    own: NDArray[np.intp]  # its launches, by start
    start_ps: Times  # these two: of those
    end_ps: Times

    @cached_property
    def is_collective(self) -> NDArray[np.bool_]:
        return self.launches.are(LaunchKind.COLLECTIVE)[self.own]

    @cached_property
    def busy(self) -> Intervals:
        return Intervals.of(self.start_ps, self.end_ps)

    @cached_property
    def compute(self) -> Intervals:
        return self.part(~self.is_collective)

    @cached_property
    def gap_ps(self) -> Times:
        """How long the device stood idle just before each launch."""
        return np.append(0, (self.start_ps[1:] - self.busy.reach_ps[:-1]).clip(0))

    @cached_property
    def whole(self) -> Shares:
        return self._shares([None], [int(self.start_ps[0])])[0]

    @cached_property
    def steps(self) -> list[Shares]:
        """A step lasts from its first launch to the first of the next."""
        if (steps := self.launches.steps) is None:
            return []
        firsts = np.sort(np.unique(steps.of_launch[self.own], return_index=True)[1])
        names = [steps.at(launch) for launch in self.own[firsts].tolist()]
        # Launches in no step that come before the first have a row of their own. Later ones lie within the steps.
        kept = [at for at, name in enumerate(names) if name or not at]
        return self._shares([names[at] for at in kept], self.start_ps[firsts[kept]].tolist()) if len(kept) > 1 else []

    def part(self, is_chosen: NDArray[np.bool_]) -> Intervals:
        return Intervals.of(self.start_ps[is_chosen], self.end_ps[is_chosen])

    def _shares(self, names: "list[str | None]", starts_ps: list[int]) -> list[Shares]:
        edges = np.array([*starts_ps, self.busy.reach_ps[-1]])
        kinds = (self.compute, self.busy, self.part(self.is_collective))
        compute, busy, communication = (np.diff(each.covered_until(edges)) for each in kinds)
        columns = (edges[:-1], edges[1:], compute, busy - compute, communication - (busy - compute))
        return [Shares(self.name, name, *row) for name, row in zip(names, np.array(columns).T.tolist(), strict=True)]


def devices_of(launches: Launches | None, timeline: Timeline | None) -> list[Device]:
    """Empty if the launches have no start times."""
    if launches is None or launches.rows is None or timeline is None:
        return []
    start_ps, end_ps = timeline.columns.start_ps[launches.rows], timeline.columns.end_ps[launches.rows]
    group = np.array([lane.group for lane in timeline.lanes])[timeline.lane_of(launches.rows)]
    order = np.argsort(start_ps, kind="stable")
    parts = ((timeline.groups[each].name, order[group[order] == each]) for each in np.unique(group).tolist())
    return [Device(name, launches, own, start_ps[own], end_ps[own]) for name, own in parts]
