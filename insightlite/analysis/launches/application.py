"""What is known of an application's launches, and which kernels and shapes are worth tuning."""

import shlex
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.launches.device_time import devices_of
from insightlite.analysis.launches.groups import By, grouped
from insightlite.model.fields import known
from insightlite.model.launches import LaunchKind, SidePipe
from insightlite.model.profile import Profile
from insightlite.model.timeline import PS_PER_US

_CANDIDATES = 20
_MOST_LAUNCHES = 5000  # that `msprof op` takes


class Candidate(NamedTuple):
    """One kernel with one shape."""

    kernel: str
    short_name: str
    shape: str | None
    data_types: str | None
    launches: NDArray[np.intp]
    count: int | None  # type: ignore[assignment]
    median_us: float | None
    at_stake_ps: int  # for which any of its launches ran
    busiest: tuple[SidePipe, float] | None
    command: str | None


class Application:
    """Of several devices, all is said of the one that takes longest."""

    def __init__(self, profile: Profile) -> None:
        assert profile.launches
        self.launches, self.timeline = profile.launches, profile.timeline
        self.devices = devices_of(self.launches, self.timeline)
        self.device = max(self.devices, key=lambda device: device.whole.span_ps, default=None)
        self.own = self.device.own if self.device else np.arange(len(self.launches))
        summaries = self.launches.summaries
        self._total_us = np.nan_to_num(summaries.total_us if summaries else self.launches.duration_us)
        self.compute_ps = self.time_ps(self.own[~self.launches.are(LaunchKind.COLLECTIVE)[self.own]])
        # With no start times, all that shares can be of is the launches' durations added up.
        self.span_ps = round((profile.duration_us or self._total_us.sum()) * PS_PER_US)

    def time_ps(self, chosen: NDArray[np.intp]) -> int:
        """Launches that run at once count once, where that can be told."""
        if self.device is None:
            return round(float(self._total_us[chosen].sum()) * PS_PER_US)
        is_chosen = np.zeros(len(self.launches), np.bool_)
        is_chosen[chosen] = True
        return self.device.part(is_chosen[self.own]).union_ps

    def of_kind(self, kind: LaunchKind) -> NDArray[np.intp]:
        return self.own[self.launches.are(kind)[self.own]]

    @cached_property
    def candidates(self) -> list[Candidate]:
        """The most time at stake first."""
        groups = grouped(self.launches, By.SHAPE, self.of_kind(LaunchKind.KERNEL))
        shapes, data_types = groups.common(self.launches.shapes), groups.common(self.launches.data_types)
        names = self.launches.profiled_as
        found = [
            Candidate(
                groups.names[group],
                (names and names.at(int(groups.first[group]))) or groups.names[group],
                shapes[group],
                data_types[group],
                members := groups.members(group),
                None if np.isnan(count := groups.totals.count[group]) else int(count),
                known(groups.quartiles_us[1, group]),
                self.time_ps(members),
                groups.totals.busiest(group),
                self._command(int(members[0])),
            )
            for group in groups.totals.ranked()[:_CANDIDATES].tolist()
        ]
        return sorted((each for each in found if each.at_stake_ps), key=lambda each: -each.at_stake_ps)

    def _command(self, launch: int) -> str | None:
        """The collector takes the first launches whose name begins so, and this shape may not be the very first."""
        if (names := self.launches.profiled_as) is None or not (name := names.at(launch)):
            return None
        matches = np.array([text.startswith(name) for text in names.texts])[names.of_launch[self.own]]
        count = min(_MOST_LAUNCHES, int(matches[: int(np.argmax(self.own == launch)) + 1].sum()))
        options = [f"--kernel-name={shlex.quote(name)}", *([f"--launch-count={count}"] if count > 1 else [])]
        return f"msprof op {' '.join(options)} ./app"
