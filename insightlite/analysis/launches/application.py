"""What is known of an application's launches, and which kernels and shapes are worth tuning."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.launches.device_time import devices_of
from insightlite.analysis.launches.groups import By, grouped
from insightlite.model.fields import known
from insightlite.model.launches import Labels, Launches, LaunchKind, SidePipe, combinations
from insightlite.model.profile import Profile
from insightlite.model.timeline import PS_PER_US
from insightlite.support.system import quoted

_CANDIDATES = 20
MOST_LAUNCHES = 5000  # that `msprof op` takes


class Candidate(NamedTuple):
    """The launches of one kernel, or of one of its shapes."""

    kernel: str  # of their names, the one with most time
    profiled_as: str  # empty if `msprof op` does not profile it
    shape: str | None
    shapes: int
    data_types: list[str]
    launches: NDArray[np.intp]
    count: int | None  # type: ignore[assignment]
    median_us: float | None
    at_stake_ps: int  # for which any of its launches ran
    busiest: tuple[SidePipe, float] | None
    turn: int  # of its first launch, among those whose name begins as its own: the collector takes the first so many

    @property
    def command(self) -> str | None:
        if not self.profiled_as or self.turn > MOST_LAUNCHES:
            return None
        count = f" --launch-count={self.turn}" if self.turn > 1 else ""
        return f"msprof op --kernel-name={quoted(self.profiled_as)}{count} ./app"


class Application:
    """Of several devices, all is said of the slowest: the one that waits least for the others."""

    def __init__(self, profile: Profile) -> None:
        assert profile.launches
        self.launches, self.timeline = profile.launches, profile.timeline
        self.devices = devices_of(self.launches, self.timeline)
        self.device = max(self.devices, key=lambda each: each.whole.span_ps - each.whole.exposed_ps, default=None)
        self.own = self.device.own if self.device else np.arange(len(self.launches))
        summaries = self.launches.summaries
        self._total_us = np.nan_to_num(summaries.total_us if summaries else self.launches.duration_us)
        self.compute_ps = self.time_ps(self.own[~self.launches.are(LaunchKind.COLLECTIVE)[self.own]])
        # With no start times on one clock, launches may have run at once, and their sum may pass the duration.
        self.span_ps = round(max(profile.duration_us or 0, 0 if self.device else self._total_us.sum()) * PS_PER_US)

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
        """By kernel and shape."""
        return self._ranked(By.SHAPE, self.of_kind(LaunchKind.KERNEL))

    @cached_property
    def kernels(self) -> list[Candidate]:
        """Each with all its shapes."""
        return self._ranked(By.NAME, self.of_kind(LaunchKind.KERNEL))

    def main_shape(self, kernel: Candidate) -> Candidate:
        return self._ranked(By.SHAPE, kernel.launches, 1)[0]

    @cached_property
    def _by_operator(self) -> Launches:
        """A graph names each layer's launch anew, and `aclnnMm` and `aclnnAddmm` launch the same kernel."""
        launches = self.launches
        if launches.profiled_as is None:
            return launches
        pairs, which = combinations(launches.profiled_as, Labels(launches.kernels, launches.kernel))
        names = Labels([operator or name for operator, name in pairs], which).mapped(str)
        return replace(launches, kernels=names.texts, kernel=names.of_launch.astype(np.intp))

    def _ranked(self, by: By, chosen: NDArray[np.intp], most: int = _CANDIDATES) -> list[Candidate]:
        """The most time at stake first."""
        launches, groups, found = self.launches, grouped(self._by_operator, by, chosen), []
        shapes, counts = groups.common(launches.shapes), groups.distinct(launches.shapes)
        for group in groups.totals.ranked()[:most].tolist():
            members, count = groups.members(group), groups.totals.count[group]
            name = launches.profiled_as.at(int(members[0])) if launches.profiled_as else ""
            stated = launches.data_types
            types = [stated.texts[each] for each in np.unique(stated.of_launch[members]).tolist()] if stated else []
            candidate = Candidate(
                kernel=launches.kernels[np.bincount(launches.kernel[members], self._total_us[members]).argmax()],
                profiled_as=name,
                shape=shapes[group],
                shapes=int(counts[group]),
                data_types=list(dict.fromkeys(filter(None, ";".join(types).split(";")))),
                launches=members,
                count=None if np.isnan(count) else int(count),
                median_us=known(groups.quartiles_us[1, group]),
                at_stake_ps=self.time_ps(members),
                busiest=groups.totals.busiest(group),
                turn=self._turn(name, int(members[0])),
            )
            found.append(candidate)
        return sorted((each for each in found if each.at_stake_ps), key=lambda each: -each.at_stake_ps)

    def _turn(self, name: str, launch: int) -> int:
        if (names := self.launches.profiled_as) is None:
            return 1
        matches = np.array([text.startswith(name) for text in names.texts])[names.of_launch[self.own]]
        return int(matches[: int(np.argmax(self.own == launch)) + 1].sum())
