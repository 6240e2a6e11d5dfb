"""The critical path: the chain that ends at the last instruction. Its steps tile the span."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.edges import Why
from insightlite.analysis.dependencies.program import RowIndices
from insightlite.analysis.dependencies.walk import Causes
from insightlite.analysis.whose_code.attribution import NO_LINE, Attribution
from insightlite.model.intervals import Intervals, Times
from insightlite.model.timeline import EventClass

UNEXPLAINED = -1  # in place of a lane


class Segments(NamedTuple):
    lane: RowIndices
    from_ps: Times
    to_ps: Times


@dataclass(frozen=True, eq=False)
class CriticalPath:
    """Steps in the order of time; none is empty."""

    lane: RowIndices
    site: NDArray[np.int32]
    line: NDArray[np.int32]
    edges_ps: Times  # one more than the steps
    is_fetch: NDArray[np.bool_]

    @cached_property
    def time_ps(self) -> Times:
        return np.diff(self.edges_ps)

    @property
    def span_ps(self) -> int:
        return int(self.edges_ps[-1] - self.edges_ps[0])

    @cached_property
    def segments(self) -> Segments:
        """Neighbours on a lane, merged."""
        first = np.flatnonzero(np.diff(self.lane, prepend=UNEXPLAINED - 1))
        return Segments(
            self.lane[first], self.edges_ps[first], self.edges_ps[np.append(first[1:], len(self.lane))[: len(first)]]
        )

    @cached_property
    def by_lane(self) -> dict[int, Intervals]:
        lanes, from_ps, to_ps = self.segments
        order = np.argsort(lanes, kind="stable")
        parts = np.split(order, np.flatnonzero(np.diff(lanes[order])) + 1) if len(order) else []
        return {int(lanes[part[0]]): Intervals.of(from_ps[part], to_ps[part]) for part in parts}


def critical_path(causes: Causes, attribution: Attribution, checkpoint: Callable[[], None]) -> CriticalPath:
    program = causes.program
    timeline, (first_ps, last_ps) = program.timeline, program.timeline.span_ps
    classes = (EventClass.WORK, EventClass.WAIT, EventClass.SYNC)
    tracks = [track for group in range(len(timeline.groups)) for track in program.tracks_of(group, *classes)]
    row, edges, why = np.empty(0, np.intp), np.array([first_ps]), np.empty(0, np.uint8)
    if tracks:
        final = max(tracks, key=lambda track: int(track.reach_ps[-1]))
        last_row = final.first_row + int(final.reach_ps.searchsorted(final.reach_ps[-1]))
        chain = causes.chain(last_row, True, checkpoint)
        row, why, edges = chain.row[::-1], chain.why[::-1], np.append(chain.from_ps[::-1], chain.to_ps[0])
    # Before the chain's first start, its core had not begun.
    row, edges = np.concatenate(([0], row, [0])), np.concatenate(([first_ps], edges, [last_ps]))
    why = np.concatenate(([Why.UNEXPLAINED], why, [Why.UNEXPLAINED]))
    kept = np.flatnonzero(np.diff(edges))
    row, why, edges = row[kept], why[kept], np.append(edges[kept], last_ps)
    checkpoint()
    lane = np.where(why == Why.UNEXPLAINED, UNEXPLAINED, timeline.lane_of(row))
    line = np.where(lane == UNEXPLAINED, NO_LINE, attribution.lines_of(row)).astype(np.int32)
    path = CriticalPath(lane, timeline.columns.site[row], line, edges, why == Why.FETCH)
    path.by_lane  # noqa: B018 (computed here, off the GUI thread)
    return path
