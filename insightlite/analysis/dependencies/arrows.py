"""Arrows: from sets to the waits of one core, or those that a file states."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from insightlite.analysis.dependencies.flags import flag_pairs
from insightlite.analysis.dependencies.program import RowIndices
from insightlite.analysis.dependencies.walk import Causes
from insightlite.model.intervals import Times
from insightlite.model.timeline import Links, Timeline


@dataclass(frozen=True, eq=False)
class Arrows:
    """From a set's end to its wait's end, in the order of the latter."""

    set_row: RowIndices
    wait_row: RowIndices
    set_lane: RowIndices
    wait_lane: RowIndices
    from_ps: Times
    to_ps: Times
    earliest_ps: Times  # the earliest start of this arrow and all after it

    def near(self, from_ps: int, to_ps: int) -> RowIndices:
        first, last = int(self.to_ps.searchsorted(from_ps)), int(self.earliest_ps.searchsorted(to_ps, side="right"))
        return np.arange(first, max(first, last))

    def touching(self, row: int) -> RowIndices:
        return np.flatnonzero((self.set_row == row) | (self.wait_row == row))


def arrows_of(causes: Causes, group: int, checkpoint: Callable[[], None]) -> Arrows:
    timeline, across = causes.program.timeline, causes.hand_overs(group)
    within = flag_pairs(causes.program, group, checkpoint)
    sets = np.append(within.set_row, list(across.values())).astype(np.intp)
    waits = np.append(within.wait_row, list(across)).astype(np.intp)
    return arrows_of_links(timeline, Links(sets, waits, timeline.columns.end_ps[sets], timeline.columns.end_ps[waits]))


def arrows_of_links(timeline: Timeline, links: Links) -> Arrows:
    order = np.argsort(links.to_ps, kind="stable")
    sets, waits, from_ps, to_ps = (column[order] for column in links)
    earliest_ps = np.minimum.accumulate(from_ps[::-1])[::-1].copy()
    return Arrows(sets, waits, timeline.lane_of(sets), timeline.lane_of(waits), from_ps, to_ps, earliest_ps)
