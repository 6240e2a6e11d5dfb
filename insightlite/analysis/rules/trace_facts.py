"""What the rules on a trace have to go by. Each figure is computed when a rule first asks for it."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.audit import Audit, CodeLocation, audit
from insightlite.analysis.dependencies.path import UNEXPLAINED, CriticalPath
from insightlite.analysis.dependencies.pipeline import Overlap, TileLoop, overlaps, tile_loop, useful_tracks
from insightlite.analysis.dependencies.program import is_among
from insightlite.analysis.dependencies.walk import Causes
from insightlite.analysis.replay.targets import Target
from insightlite.analysis.rules.finding import Finding, Message, Rule
from insightlite.analysis.whose_code.attribution import NO_LINE, Attribution
from insightlite.model.code import Frame
from insightlite.model.instruction_set import Op
from insightlite.model.profile import Profile
from insightlite.model.selection import Selection
from insightlite.model.timeline import EventClass, PipeKind, Role, Track

Mask = NDArray[np.bool_]

START_UP_CYCLES = 2500  # [H] a kernel's usual cold loads before its first copy
_CORES_AUDITED = 3
_SITES_NAMED = 3
MUCH_OF_THE_COST = 0.4  # [H] of a finding's, for it to name one line
SHORT_RUN_CYCLES = 18_000  # [H] 10 µs: below that, a cold start is much of the run
IN_A_LOOP = 64  # [H] executions; set-up code has loops too, but short ones


class TraceFacts:
    def __init__(
        self,
        profile: Profile,
        causes: Causes,
        attribution: Attribution,
        path: CriticalPath,
        checkpoint: Callable[[], None],
    ) -> None:
        self.profile, self.causes, self.attribution, self.path = profile, causes, attribution, path
        self.program, self.timeline = causes.program, causes.program.timeline
        self.span_ps, self.checkpoint = path.span_ps, checkpoint
        self.is_explained: Mask = path.lane != UNEXPLAINED
        self.lane_ps = np.bincount(
            path.lane[self.is_explained], path.time_ps[self.is_explained], len(self.timeline.lanes)
        )

    def cycles(self, count: float) -> int:
        return round(count * self.program.tolerances.cycle_ps)

    def time_of(self, steps: Mask) -> int:
        return int(self.path.time_ps[steps].sum())

    def share(self, time_ps: float) -> float:
        return time_ps / self.span_ps if self.span_ps else 0

    @cached_property
    def path_cores(self) -> list[int]:
        """By their time on the path, the most first."""
        times = np.bincount([lane.group for lane in self.timeline.lanes], self.lane_ps)
        return [group for group in np.argsort(-times).tolist() if times[group]] or [self.timeline.busiest_group]

    @property
    def core(self) -> int:
        return self.path_cores[0]

    def side_of(self, group: int) -> str:
        return self.timeline.groups[group].side

    def kind_of(self, pipe: str) -> PipeKind:
        """Of a lane's name, or of a queue's."""
        lanes = enumerate(self.timeline.lanes)
        return next((x.kind for index, x in lanes if pipe in (x.name, self.program.queue_of(index))), PipeKind.OTHER)

    @cached_property
    def working_cores(self) -> list[int]:
        """Stubs run masks and flags too, so a working core is one that copies or computes."""
        groups = (group for group, core in enumerate(self.timeline.groups) if not core.is_stub)
        return [
            group for group in groups if any(self.useful_count(track) for track in useful_tracks(self.program, group))
        ]

    def useful_count(self, track: Track) -> int:
        self.checkpoint()
        return int(np.count_nonzero(is_among(self.program.ops_by_site(track.lane), (Op.COPY, Op.COMPUTE))[track.site]))

    @cached_property
    def pipe_ps(self) -> dict[str, int]:
        """The path by pipe, the most first."""
        times: dict[str, int] = {}
        for lane in np.flatnonzero(self.lane_ps).tolist():
            pipe = self.program.queue_of(lane) or ""
            times[pipe] = times.get(pipe, 0) + int(self.lane_ps[lane])
        return dict(sorted(times.items(), key=lambda pair: -pair[1]))

    @cached_property
    def side_pipe_ps(self) -> dict[tuple[str, str], int]:
        """The path by side and pipe, the most first."""
        times: dict[tuple[str, str], int] = {}
        for lane in np.flatnonzero(self.lane_ps).tolist():
            times[self.side_pipe_of(lane)] = times.get(self.side_pipe_of(lane), 0) + int(self.lane_ps[lane])
        return dict(sorted(times.items(), key=lambda pair: -pair[1]))

    def on_main_side_of(self, steps: Mask) -> Mask:
        """By step: whether it is on the side that has most of these steps' time."""
        side_of_lane = np.unique([self.side_of(lane.group) for lane in self.timeline.lanes], return_inverse=True)[1]
        side = side_of_lane.take(self.path.lane)
        is_on_it: Mask = side == np.bincount(side[steps], self.path.time_ps[steps], 1).argmax()
        return is_on_it

    def side_pipe_of(self, lane: int) -> tuple[str, str]:
        return self.side_of(self.timeline.lanes[lane].group), self.program.queue_of(lane) or ""

    @cached_property
    def is_scalar(self) -> Mask:
        """By step."""
        is_scalar_lane = np.array([lane.role is Role.SCALAR for lane in self.timeline.lanes], np.bool_)
        return self.is_explained & is_scalar_lane.take(self.path.lane)

    @cached_property
    def useful(self) -> list[Track]:
        """The copying and computing lanes of all working cores, the busiest first."""
        tracks = (track for group in self.working_cores for track in useful_tracks(self.program, group))
        return sorted(tracks, key=lambda track: -track.union_ps)

    @property
    def floor_ps(self) -> int:
        return self.useful[0].union_ps if self.useful else 0

    @cached_property
    def scalar_tracks(self) -> list[Track]:
        return [t for t in self.program.tracks_of(self.core, EventClass.WORK) if self.program.is_scalar(t.lane)]

    @property
    def scalar_floor_ps(self) -> int:
        return max((track.union_ps for track in self.scalar_tracks), default=0)

    def ceiling(self, gain_ps: float, sites: Collection[int] = (), frees_scalar: bool = False) -> int:
        """A gain is at most what is left above the pipe that needs longest, once these instructions are gone."""
        floor_ps = 0 if frees_scalar else self.scalar_floor_ps
        for group in self.path_cores[:_CORES_AUDITED]:
            graph = self.causes.graph(group, self.checkpoint)
            stays = ~np.isin(graph.instructions.site, list(sites))
            by_queue = np.bincount(graph.instructions.queue[stays], graph.service_ps[stays], 1)
            floor_ps = max(floor_ps, int(by_queue.max()))
        return max(0, min(round(gain_ps), self.span_ps - floor_ps))

    def needed_between(self, from_ps: int, to_ps: int) -> int:
        """The least that the main core's work in this range could take: what its busiest pipe needs."""
        graph, window_ps = self.causes.graph(self.core, self.checkpoint), np.array([from_ps, to_ps])
        is_inside = (graph.instructions.end_ps > from_ps) & (graph.instructions.end_ps <= to_ps)
        by_queue = np.bincount(graph.instructions.queue[is_inside], graph.service_ps[is_inside], 1)
        return int(max([by_queue.max(), *(np.diff(track.covered_until(window_ps))[0] for track in self.scalar_tracks)]))

    @property
    def is_short(self) -> bool:
        return self.span_ps < self.cycles(SHORT_RUN_CYCLES)

    @cached_property
    def scalar_executions(self) -> NDArray[np.intp]:
        """By site, on the path's main core."""
        counts = (self.executions(track.lane) for track in self.scalar_tracks)
        return sum(counts, np.zeros(len(self.timeline.sites), np.intp))

    @cached_property
    def is_cold_start(self) -> Mask:
        """By step, in a short run: instruction fetches, and what sets the queues up. Neither grows with the shape."""
        if not (self.is_short and self.useful):
            return np.zeros(len(self.path.lane), np.bool_)
        attribution, meanings = self.attribution, self.program.instruction_set
        sets_up = np.array([meanings.is_set_up_file(frame.file) for frame in attribution.frames], np.bool_)
        is_set_up = np.isin(self.timeline.sites.stack, attribution.member_stack[sets_up[attribution.member_frame]])
        is_fixed = (is_set_up | (self.scalar_executions < IN_A_LOOP))[self.path.site]
        is_before_work = self.is_explained & (self.path.edges_ps[:-1] < self.first_useful_ps)
        is_cold: Mask = (is_before_work & is_fixed) | self.path.is_fetch
        return is_cold

    @cached_property
    def first_useful_ps(self) -> int:
        """When the first copy or computation of any core starts."""
        starts = [int(self.path.edges_ps[-1])]
        for track in self.useful:
            found = is_among(self.program.ops_by_site(track.lane), (Op.COPY, Op.COMPUTE))[track.site]
            starts += [int(track.start_ps[found.argmax()])] if found.any() else []
        return min(starts)

    @cached_property
    def loop(self) -> TileLoop | None:
        return tile_loop(self.program, self.core)

    @cached_property
    def overlaps(self) -> list[Overlap]:
        return overlaps(self.program, self.core)

    @cached_property
    def audits(self) -> list[Audit]:
        return audit(self.program, self.attribution, self.path_cores[:_CORES_AUDITED], self.checkpoint)

    @cached_property
    def _site_ps(self) -> NDArray[Any]:
        return np.bincount(
            self.path.site[self.is_explained], self.path.time_ps[self.is_explained], len(self.timeline.sites)
        )

    def critical_ps(self, sites: Collection[int]) -> int:
        return int(self._site_ps[list(set(sites))].sum())

    def steps_at(self, sites: Collection[int]) -> Mask:
        return self.is_explained & np.isin(self.path.site, list(sites))

    def top_place(self, steps: Mask) -> CodeLocation | None:
        """The user line with most of these steps' time; the site, if most of it has no line."""
        path, steps = self.path, steps & self.is_explained
        has_line = steps & (path.line != NO_LINE)
        if has_line.any() and self.time_of(has_line) * 4 >= self.time_of(steps):
            return CodeLocation(int(np.bincount(path.line[has_line], path.time_ps[has_line]).argmax()))
        return (
            CodeLocation(NO_LINE, int(np.bincount(path.site[steps], path.time_ps[steps]).argmax()))
            if steps.any()
            else None
        )

    def steps_of(self, place: CodeLocation) -> Mask:
        return self.steps_at([place.site]) if place.line == NO_LINE else self.path.line == place.line

    def executions(self, lane: int, event_class: EventClass = EventClass.WORK) -> NDArray[np.intp]:
        """By site."""
        track = self.timeline.tracks[lane].get(event_class)
        return np.bincount(track.site if track else [], minlength=len(self.timeline.sites))

    def close_up(self, site: int, turns: int) -> tuple[int, int] | None:
        """Some executions from the middle of the run, on the path's main core."""
        tracks = self.program.tracks_of(self.core, EventClass.WORK, EventClass.SYNC)
        ends = np.sort(np.concatenate([track.end_ps[track.site == site] for track in tracks]))
        first = max(0, (len(ends) - turns) // 2)
        return (int(ends[first]), int(ends[min(first + turns, len(ends) - 1)])) if len(ends) > 1 else None

    def lanes_of(self, steps: Mask) -> frozenset[int]:
        return frozenset(np.flatnonzero(np.bincount(self.path.lane[steps & self.is_explained])).tolist())

    def finding(
        self, rule: Rule, evidence: Message, gain_ps: int | None, steps: Mask, is_of_a_loop: bool = False, **fields: Any
    ) -> Finding:
        """It blames the top place of these steps, and its evidence is their lanes and times.

        A fault of a whole loop has no line of its own, so the loop's hottest line stands for it.
        """
        path, steps = self.path, steps & self.is_explained
        place, at = self.top_place(steps), np.flatnonzero(steps)
        lines = self._shares_of_lines(steps) if place and place.line != NO_LINE else ()
        frame = lines[0][0] if lines and (is_of_a_loop or lines[0][1] >= MUCH_OF_THE_COST) else None
        blamed = steps & self.steps_of(place) if place and frame else steps
        by_site = np.bincount(path.site[blamed], path.time_ps[blamed])
        defaults = {
            "frame": frame,
            "frames": () if frame else lines,
            "sites": tuple(
                site for site in np.argsort(-by_site, kind="stable")[:_SITES_NAMED].tolist() if by_site[site]
            ),
            "selection": Selection(self.lanes_of(steps), int(path.edges_ps[at[0]]), int(path.edges_ps[at[-1] + 1]))
            if len(at)
            else Selection(),
        }
        return Finding(rule, evidence, gain_ps, **{**defaults, **fields})

    def _shares_of_lines(self, steps: Mask) -> tuple[tuple[Frame, float], ...]:
        has_line = steps & (self.path.line != NO_LINE)
        shares = np.bincount(self.path.line[has_line], self.path.time_ps[has_line]) / self.time_of(steps)
        most = np.argsort(-shares, kind="stable")[:_SITES_NAMED].tolist()
        return tuple((self.attribution.frames[line], float(shares[line])) for line in most if shares[line])

    def target_of(self, steps: Mask, pipe: str | None = None) -> Target:
        """The instructions of these steps, wherever they run."""
        return Target("", sites=frozenset(np.unique(self.path.site[steps & self.is_explained]).tolist()), pipe=pipe)
