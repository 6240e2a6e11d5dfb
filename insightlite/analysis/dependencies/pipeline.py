"""How well one core's pipes overlap, and its tile loop."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from insightlite.analysis.dependencies.program import Program, is_among
from insightlite.model.instruction_set import Op
from insightlite.model.intervals import Times
from insightlite.model.timeline import EventClass, PipeKind, Role, Track

MIN_TILES = 3  # fewer show no steady state
_ODD, _SAME_PACE = 0.25, 0.01  # of the usual period
_MIN_ANCHOR_SHARE = 0.01  # of the span


class Overlap(NamedTuple):
    first: int  # lanes
    second: int
    time_ps: int
    share: float  # of the less busy one's busy time


@dataclass(frozen=True, eq=False)
class TileLoop:
    """A tile runs from one end of the anchor instruction to the next."""

    lane: int
    site: int  # the anchor
    ends_ps: Times
    prologue_ps: int  # from the core's start to the first end, so with the first tile's own work
    drain_ps: int
    busiest_lane: int
    work_per_tile_ps: int  # of that lane

    @property
    def tiles(self) -> int:
        return len(self.ends_ps)

    @property
    def period_ps(self) -> int:
        return int(np.median(np.diff(self.ends_ps)))

    @property
    def steady_turn_ps(self) -> tuple[int, int]:
        """Of the turns that keep the usual pace best, the middle one."""
        error = np.abs(np.diff(self.ends_ps) - self.period_ps)
        usual = np.flatnonzero(error <= error.min() + _SAME_PACE * self.period_ps)
        turn = int(usual[len(usual) // 2])
        return int(self.ends_ps[turn]), int(self.ends_ps[turn + 1])

    @property
    def odd_tiles(self) -> list[int]:
        """Tile k ends at `ends_ps[k]`."""
        return (np.flatnonzero(np.abs(np.diff(self.ends_ps) - self.period_ps) > _ODD * self.period_ps) + 1).tolist()


def working_tracks(program: Program, group: int) -> list[Track]:
    """Busiest first, without FLOWCTRL and others that only accompany a pipe."""
    lanes = program.timeline.lanes
    tracks = [
        t
        for t in program.tracks_of(group, EventClass.WORK)
        if lanes[t.lane].role and lanes[t.lane].kind is not PipeKind.CONTROL
    ]
    return sorted((track for track in tracks if track.union_ps), key=lambda track: -track.union_ps)


def useful_tracks(program: Program, group: int) -> list[Track]:
    """Those that copy or compute."""
    return [t for t in working_tracks(program, group) if program.timeline.lanes[t.lane].role is not Role.SCALAR]


def overlaps(program: Program, group: int) -> list[Overlap]:
    found = []
    for busier, other in combinations(working_tracks(program, group), 2):
        fewer, more = sorted((busier, other), key=len)
        start, end = fewer.stretches()
        time_ps = int((more.covered_until(end) - more.covered_until(start)).sum())
        found.append(Overlap(busier.lane, other.lane, time_ps, time_ps / other.union_ps))
    return found


def tile_loop(program: Program, group: int) -> TileLoop | None:
    """Of the copies and computations that repeat and matter, the one that repeats least is in the outermost loop."""
    timeline, tracks = program.timeline, useful_tracks(program, group)
    first, last = timeline.group_spans_ps[group]
    candidates = []
    for track in tracks:
        count = np.bincount(track.site, minlength=len(timeline.sites))
        time_ps = np.bincount(track.site, np.diff(track.covered_ps, prepend=0), len(count))
        is_useful = is_among(program.ops_by_site(track.lane), (Op.COPY, Op.COMPUTE))
        fits = np.flatnonzero(is_useful & (count >= MIN_TILES) & (time_ps >= _MIN_ANCHOR_SHARE * (last - first)))
        candidates += [(int(count[site]), -time_ps[site], site, track.lane) for site in fits.tolist()]
    if not candidates:
        return None
    # A prefetch before the loop leaves its twin inside one execution short.
    fewest = min(candidates)[0]
    _count, _time, site, lane = min((c for c in candidates if c[0] <= fewest + 1), key=lambda c: (-c[0], c[1]))
    anchor = timeline.tracks[lane][EventClass.WORK]
    ends = np.sort(anchor.end_ps[anchor.site == site])
    work = {t.lane: int(np.median(np.diff(t.covered_until(ends)))) for t in working_tracks(program, group)}
    busiest = max(work, key=work.__getitem__)
    return TileLoop(lane, site, ends, int(ends[0]) - first, last - int(ends[-1]), busiest, work[busiest])
