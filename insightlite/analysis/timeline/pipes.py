"""Busy, wait and idle time of each pipe and core."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from insightlite.analysis.timeline.selected import blocks_of
from insightlite.model.intervals import union_length
from insightlite.model.selection import Selection
from insightlite.model.timeline import EventClass, Role, Timeline, Track
from insightlite.support.errors import never_cancel


@dataclass(frozen=True)
class PipeFigures:
    name: str
    role: Role | None
    lanes: tuple[int, ...]  # several for a pipe of the whole kernel
    instructions: int
    busy_ps: int
    wait_ps: int | None  # None if the trace lacks its waits
    span_ps: int

    @property
    def idle_ps(self) -> int | None:
        return None if self.wait_ps is None else self.span_ps - self.busy_ps - self.wait_ps

    @property
    def ratio(self) -> float | None:
        return self.busy_ps / self.span_ps if self.span_ps else None


@dataclass(frozen=True)
class CoreFigures:
    group: int
    name: str
    is_stub: bool
    span_ps: int
    busy_ps: int  # the union of the work of all its pipes
    pipes: list[PipeFigures]
    side: str

    @property
    def instructions(self) -> int:
        return sum(pipe.instructions for pipe in self.pipes)


@dataclass(frozen=True)
class SideFigures:
    """The working cores of one kind. Cube and vector cores do different jobs, so they are never pooled."""

    name: str  # empty where all cores are of one kind
    cores: list[CoreFigures]
    pipes: list[PipeFigures]  # summed over them


@dataclass(frozen=True)
class Summary:
    duration_ps: int
    cores: list[CoreFigures]
    pipes: list[PipeFigures]  # summed over all working cores, whatever their side

    @property
    def instructions(self) -> int:
        return sum(core.instructions for core in self.cores)

    @property
    def working_cores(self) -> list[CoreFigures]:
        return [core for core in self.cores if not core.is_stub]

    @cached_property
    def sides(self) -> list[SideFigures]:
        by_side: dict[str, list[CoreFigures]] = defaultdict(list)
        for core in self.working_cores:
            by_side[core.side].append(core)
        return [SideFigures(side, cores, _kernel_pipes(cores)) for side, cores in sorted(by_side.items())]


def summarise(timeline: Timeline, selection: Selection, checkpoint: Callable[[], None] = never_cancel) -> Summary:
    cores, spans = [], []
    for group, all_lanes in enumerate(timeline.lanes_of_group):
        lanes = [lane for lane in all_lanes if selection.has_lane(lane) and timeline.lanes[lane].instructions]
        if not lanes:
            continue
        first, last = timeline.group_spans_ps[group]
        first, last = max(first, selection.from_ps), min(last, selection.to_ps)
        if first > last:
            continue
        checkpoint()
        spans.append((first, last))
        whole = max(timeline.span_ps[0], selection.from_ps), min(timeline.span_ps[1], selection.to_ps)
        pipes = [
            _pipe(timeline, lane, selection, *(whole if timeline.has_one_span else (first, last))) for lane in lanes
        ]
        busy_ps = _core_busy(timeline, group, pipes, first, last)
        core = timeline.groups[group]
        cores.append(CoreFigures(group, core.name, core.is_stub, last - first, busy_ps, pipes, core.side))
    duration_ps = max(last for _, last in spans) - min(first for first, _ in spans) if spans else 0
    pipes = _kernel_pipes([core for core in cores if not core.is_stub])
    return Summary(duration_ps, cores, pipes)


def _pipe(timeline: Timeline, index: int, selection: Selection, first: int, last: int) -> PipeFigures:
    lane, tracks = timeline.lanes[index], timeline.tracks[index]
    work, waits = tracks.get(EventClass.WORK), tracks.get(EventClass.WAIT)
    instructions = lane.instructions
    if selection.has_range:
        counted = (track for track in tracks.values() if track.event_class != EventClass.NOTE)
        instructions = sum(block.size for track in counted for block in blocks_of(track, selection))
    busy_ps = int(np.diff(work.covered_until(np.array([first, last])))[0]) if work else 0
    wait_ps = _wait_outside_work(waits, work, first, last) if waits else 0
    return PipeFigures(
        lane.name, lane.role, (index,), instructions, busy_ps, wait_ps if timeline.has_waits else None, last - first
    )


def _wait_outside_work(waits: Track, work: Track | None, first: int, last: int) -> int:
    start, end = (times.clip(first, last) for times in waits.stretches(waits.rows_near(first, last)))
    under_work = (work.covered_until(end) - work.covered_until(start)).sum() if work else 0
    return int((end - start).sum() - under_work)


def _core_busy(timeline: Timeline, group: int, pipes: list[PipeFigures], first: int, last: int) -> int:
    working = [pipe for pipe in pipes if pipe.busy_ps]
    if len(working) <= 1:
        return sum(pipe.busy_ps for pipe in working)
    has_all_lanes = len(pipes) == sum(bool(timeline.lanes[i].instructions) for i in timeline.lanes_of_group[group])
    if has_all_lanes and (first, last) == timeline.group_spans_ps[group]:
        return timeline.groups[group].busy_ps
    tracks = (timeline.tracks[pipe.lanes[0]][EventClass.WORK] for pipe in working)
    stretches = (track.stretches(track.rows_near(first, last)) for track in tracks)
    return union_length([(start.clip(first, last), end.clip(first, last)) for start, end in stretches])


def _kernel_pipes(cores: list[CoreFigures]) -> list[PipeFigures]:
    by_name: dict[str, list[PipeFigures]] = defaultdict(list)
    for core in cores:
        for pipe in core.pipes:
            by_name[pipe.name].append(pipe)
    return [
        PipeFigures(
            name=name,
            role=pipes[0].role,
            lanes=tuple(pipe.lanes[0] for pipe in pipes),
            instructions=sum(pipe.instructions for pipe in pipes),
            busy_ps=sum(pipe.busy_ps for pipe in pipes),
            wait_ps=_total_wait_ps(pipes),
            span_ps=sum(pipe.span_ps for pipe in pipes),
        )
        for name, pipes in by_name.items()
    ]


def _total_wait_ps(pipes: list[PipeFigures]) -> int | None:
    known = [pipe.wait_ps for pipe in pipes if pipe.wait_ps is not None]
    return sum(known) if len(known) == len(pipes) else None
