"""The critical path of a task graph: back from the last task, each time to what it waited for longest."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.path import UNEXPLAINED, CriticalPath
from insightlite.analysis.tasks.graph import NONE, TaskGraph
from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.model.intervals import Times


class Wait(Enum):
    """The values are in the JSON documents."""

    DATA = "data"
    CORE = "core"
    SCHEDULER = "scheduler"
    UNKNOWN = "unknown"  # for data or for the scheduler: the file states no dependencies


@dataclass(frozen=True, eq=False)
class TaskPath:
    """In the order of time. Each part has a gap before it, and gaps and parts tile the span."""

    graph: TaskGraph
    parts: NDArray[np.intp]

    @cached_property
    def start_ps(self) -> Times:
        start_ps: Times = self.graph.start_ps[self.parts]
        return start_ps

    @cached_property
    def gap_from_ps(self) -> Times:
        return self.start_ps - self.gap_ps

    @cached_property
    def to_ps(self) -> Times:
        return np.append(self.gap_from_ps[1:], self.graph.last_ps)

    @cached_property
    def time_ps(self) -> Times:
        return self.to_ps - self.start_ps

    @cached_property
    def gap_ps(self) -> Times:
        gap_ps: Times = self.graph.delay_ps[self.parts]
        return gap_ps

    @cached_property
    def time_by_name(self) -> dict[str, int]:
        """The most first."""
        times = np.bincount(self.graph.name[self.parts], self.time_ps)
        names = self.graph.timeline.sites.names
        return {names[name]: round(times[name]) for name in np.argsort(-times).tolist() if times[name]}

    @cached_property
    def drawn(self) -> CriticalPath:
        graph, count = self.graph, 2 * len(self.parts)
        lane = np.column_stack([np.full(len(self.parts), UNEXPLAINED), graph.lane[self.parts]]).ravel()
        edges = np.append(np.column_stack([self.gap_from_ps, graph.start_ps[self.parts]]).ravel(), graph.last_ps)
        site, kept = np.repeat(graph.timeline.columns.site[graph.row[self.parts]], 2), np.flatnonzero(np.diff(edges))
        no_lines, no_fetches = np.full(count, NO_LINE, np.int32), np.zeros(count, np.bool_)
        return CriticalPath(lane[kept], site[kept], no_lines[kept], np.append(edges[kept], edges[-1]), no_fetches[kept])


def task_path(graph: TaskGraph) -> TaskPath:
    decided_by = np.where((graph.ready_ps >= graph.free_ps) & (graph.awaited != NONE), graph.awaited, graph.before)
    parts = [int(graph.end_ps.argmax())]
    while (earlier := int(decided_by[parts[-1]])) != NONE:
        parts.append(earlier)
    return TaskPath(graph, np.array(parts[::-1]))


def waited_for(graph: TaskGraph, part: int) -> Wait | None:
    """What held it up last, before the scheduler's turn. None if it follows nothing, or if that is not known."""
    if graph.awaited[part] != NONE and graph.ready_ps[part] >= graph.free_ps[part]:
        return Wait.DATA
    return None if graph.before[part] == NONE or not graph.has_dependencies else Wait.CORE


def delay_kind(graph: TaskGraph) -> Wait:
    return Wait.SCHEDULER if graph.has_dependencies else Wait.UNKNOWN
