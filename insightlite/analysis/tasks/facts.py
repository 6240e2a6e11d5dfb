"""A task graph's path, its floors, and what a faster kind of task would gain."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.tasks.graph import TaskGraph
from insightlite.analysis.tasks.path import task_path
from insightlite.model.intervals import Intervals, Times
from insightlite.model.timeline import PipeKind, Timeline
from insightlite.support.errors import never_cancel

Checkpoint = Callable[[], None]

DEPENDENCIES, DISPATCH = "dependencies", "dispatch"  # limits, like a side's name. They are in the JSON documents
SIDES = {PipeKind.MATRIX: "cube", PipeKind.VECTOR: "vector"}
JOINED = " + "  # between the names of one task's parts
_KINDS_REPLAYED = 12


class Floor(NamedTuple):
    """The run would take this long even if nothing else limited it."""

    limit: str
    time_ps: int | None  # None if the file states no dependencies
    cores: int | None = None


class TaskGain(NamedTuple):
    name: str
    critical_ps: int
    at_2x_ps: int
    if_free_ps: int


class TaskFacts:
    def __init__(self, timeline: Timeline, checkpoint: Checkpoint) -> None:
        self.graph = graph = TaskGraph(timeline)
        self.path = task_path(graph)
        self.path.drawn.by_lane  # noqa: B018 (computed here, off the GUI thread)
        self.side = np.array([SIDES.get(lane.kind, "core") for lane in timeline.lanes])[graph.lane]
        self.floors = self._floors(graph.duration_ps, checkpoint)
        self._gains: list[TaskGain] | None = None

    @cached_property
    def cores(self) -> int:
        return len(np.unique(self.graph.lane))

    @cached_property
    def rank_spans_ps(self) -> dict[str, int]:
        """The slowest first. Empty for one rank."""
        graph = self.graph
        ranks = {rank: graph.rank == rank for rank in np.unique(graph.rank).tolist()}
        spans = {rank: int(graph.end_ps[own].max() - graph.start_ps[own].min()) for rank, own in ranks.items()}
        return dict(sorted(spans.items(), key=lambda pair: -pair[1])) if len(spans) > 1 else {}

    def busy(self, is_chosen: NDArray[np.bool_]) -> Intervals:
        return Intervals.of(self.graph.start_ps[is_chosen], self.graph.end_ps[is_chosen])

    def with_at_most(self, cores: int, is_chosen: NDArray[np.bool_]) -> Intervals:
        """When some of these tasks run, but no more than so many."""
        times = np.concatenate([self.graph.start_ps[is_chosen], self.graph.end_ps[is_chosen]])
        order = np.argsort(times, kind="stable")
        times, working = times[order], np.cumsum(np.where(order < len(order) // 2, 1, -1))[:-1]
        holds = (working > 0) & (working <= cores) & (np.diff(times) > 0)
        return Intervals.of(times[:-1][holds], times[1:][holds])

    def gain_ps(self, duration_ps: Times, checkpoint: Checkpoint = never_cancel) -> int:
        """Each task keeps its core, its turn on that, and its scheduler's delay."""
        return self._replayed_ps - int(self.graph.ends_ps(duration_ps, self.graph.delay_ps, checkpoint).max())

    def bound_with(self, duration_ps: Times, checkpoint: Checkpoint) -> Floor:
        return highest(self._floors(duration_ps, checkpoint))

    def faster(self, is_chosen: NDArray[np.bool_], factor: float, duration_ps: Times | None = None) -> Times:
        duration_ps = self.graph.duration_ps if duration_ps is None else duration_ps
        return np.where(is_chosen, (duration_ps / factor).astype(np.int64), duration_ps)

    def gains(self, checkpoint: Checkpoint = never_cancel) -> list[TaskGain]:
        """Of the kinds with most of the path, the largest first."""
        if self._gains is None:
            graph, names, found = self.graph, self.graph.timeline.sites.names, {}
            for name in list(self.path.time_by_name)[:_KINDS_REPLAYED]:
                # The cube and the vector half of one task would each hide what the other gains.
                halves = np.unique(graph.name[np.isin(graph.task, graph.task[graph.name == names.index(name)])])
                is_it, title = np.isin(graph.name, halves), JOINED.join(names[half] for half in halves.tolist())
                at_2x, if_free = (self.gain_ps(self.faster(is_it, factor), checkpoint) for factor in (2, np.inf))
                found[title] = TaskGain(title, int(self.path.time_ps[is_it[self.path.parts]].sum()), at_2x, if_free)
            self._gains = sorted(found.values(), key=lambda gain: -gain.at_2x_ps)
        return self._gains

    @cached_property
    def model_error(self) -> float:
        """How far a replay is off if every task has the median delay, in place of its own."""
        usual_ps = np.full(len(self.graph), int(np.median(self.graph.delay_ps)))
        replayed_ps = int(self.graph.ends_ps(self.graph.duration_ps, usual_ps, never_cancel).max())
        return abs(replayed_ps - self.graph.span_ps) / max(1, self.graph.span_ps)

    @cached_property
    def _replayed_ps(self) -> int:
        """The span, but for the rounding of times that seem to overlap."""
        return int(self.graph.ends_ps(self.graph.duration_ps, self.graph.delay_ps, never_cancel).max())

    def _floors(self, duration_ps: Times, checkpoint: Checkpoint) -> list[Floor]:
        graph, nothing = self.graph, np.zeros(len(self.graph), np.int64)
        chain_ps = dispatch_ps = None
        if graph.has_dependencies:
            chain_ps = int(graph.ends_ps(duration_ps, nothing, checkpoint, on_cores=False).max())
            dispatch_ps = int(graph.ends_ps(nothing, graph.delay_ps, checkpoint).max())
        capacities = []
        for side in np.unique(self.side).tolist():
            by_rank = ((self.side == side) & (graph.rank == rank) for rank in np.unique(graph.rank).tolist())
            loads = [(int(duration_ps[own].sum()), len(np.unique(graph.lane[own]))) for own in by_rank if own.any()]
            capacities.append(Floor(side, *max((work_ps // cores, cores) for work_ps, cores in loads)))
        return [Floor(DEPENDENCIES, chain_ps), *capacities, Floor(DISPATCH, dispatch_ps)]


def highest(floors: list[Floor]) -> Floor:
    return max(floors, key=lambda floor: floor.time_ps or 0)
