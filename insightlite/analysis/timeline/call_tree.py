"""The inline stacks of a selection, from the top down."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.analysis.timeline.tally import Totals
from insightlite.analysis.whose_code.attribution import NO_LINE, Attribution
from insightlite.model.code import Frame
from insightlite.model.stacks import NO_FRAME, Stacks

Rows = NDArray[np.intp]


class _Paths(NamedTuple):
    """One for each stack, line and pipe that took time, the costliest first. A path's frames go outermost first."""

    frames: list[Frame]
    entries: NDArray[np.int32]  # NO_FRAME is all of a path that has no frame to show
    starts: Rows
    depths: Rows
    pipes: list[str]
    pipe: Rows
    totals: Totals


@dataclass(eq=False)
class Call:
    """What it calls is worked out when asked for, since the whole tree can have millions of calls."""

    frame: Frame | None  # None is the root, or what has no stack
    depth: int
    own_ps: int
    inclusive_ps: int
    wait_ps: int  # inclusive, like the instructions
    instructions: int
    critical_ps: int
    _paths: _Paths
    _rows: Rows  # the paths that pass through it

    @property
    def pipe_ps(self) -> Counter[str]:
        """Its inclusive work, by pipe."""
        return self._by_pipe(self._paths.totals.time_ps)

    @property
    def critical_pipe_ps(self) -> Counter[str]:
        return self._by_pipe(self._paths.totals.critical_ps)

    @property
    def calls_any(self) -> bool:
        return bool((self._paths.depths[self._rows] > self.depth + 1).any())

    @cached_property
    def callees(self) -> dict[Frame | None, "Call"]:
        paths, totals, depth = self._paths, self._paths.totals, self.depth + 1
        rows = self._rows[paths.depths[self._rows] > depth]
        if not len(rows):
            return {}
        frames = paths.entries[paths.starts[rows] + depth]
        if len(self._rows) == 1:  # as for most calls; it has the figures of its caller
            frame = None if frames[0] == NO_FRAME else paths.frames[frames[0]]
            own = self.inclusive_ps * int(paths.depths[rows[0]] == depth + 1)
            return {
                frame: Call(
                    frame, depth, own, self.inclusive_ps, self.wait_ps, self.instructions, self.critical_ps, paths, rows
                )
            }
        order = np.argsort(frames, kind="stable")
        rows, (ids, firsts) = rows[order], np.unique(frames[order], return_index=True)
        own_ps = totals.time_ps[rows] * (paths.depths[rows] == depth + 1)
        others = (totals.time_ps, totals.wait_ps, totals.instructions, totals.critical_ps)
        sums = np.add.reduceat(np.stack([own_ps, *(column[rows] for column in others)]), firsts, axis=1).T.tolist()
        members, callees = np.split(rows, firsts[1:]), {}
        for at in np.argsort(rows[firsts]).tolist():
            frame = None if ids[at] == NO_FRAME else paths.frames[ids[at]]
            own, inclusive, wait, count, critical = sums[at]
            callees[frame] = Call(frame, depth, own, inclusive, wait, count, critical, paths, members[at])
        return callees

    def descendants(self) -> Iterator["Call"]:
        """Each is followed by what it calls, the costliest first."""
        for callee in sorted(self.callees.values(), key=lambda call: -call.inclusive_ps):
            yield callee
            yield from callee.descendants()

    def _by_pipe(self, times_ps: NDArray[np.int64]) -> Counter[str]:
        sums = np.zeros(len(self._paths.pipes), np.int64)
        np.add.at(sums, self._paths.pipe[self._rows], times_ps[self._rows])
        return Counter(dict(zip(self._paths.pipes, sums.tolist(), strict=True)))


def call_tree(figures: SelectionFigures, shows_library: bool) -> Call:
    """With library frames folded, their time is their caller's own."""
    attribution, tally = figures.attribution, figures.ranked
    sites, lines = attribution.timeline.sites, len(attribution.frames) + 1
    names, pipe_of_lane = np.unique([lane.name for lane in attribution.timeline.lanes], return_inverse=True)
    places = sites.stack[tally.site].astype(int) * lines + tally.line - NO_LINE
    totals = tally.by(places * len(names) + pipe_of_lane[tally.lane])
    place, pipe = np.divmod(totals.key, max(1, len(names)))
    stacks = _with_inferred_callers(attribution, place // lines, place % lines + NO_LINE)
    is_shown = np.ones_like(attribution.is_user) if shows_library else attribution.is_user
    paths = _Paths(attribution.frames, *_outermost_first(*stacks, is_shown), names.tolist(), pipe, totals)
    time_ps, wait_ps, count, critical_ps = (
        int(column.sum()) for column in (totals.time_ps, totals.wait_ps, totals.instructions, totals.critical_ps)
    )
    return Call(None, -1, 0, time_ps, wait_ps, count, critical_ps, paths, np.arange(len(pipe)))


def _with_inferred_callers(attribution: Attribution, stack: Rows, line: Rows) -> tuple[Stacks, Rows]:
    """A real call hangs under its inferred line. Returns more stacks, and each row's among them."""
    stacks, stack = attribution.timeline.sites.stacks, stack.copy()
    callers_of, added = cache(stacks.above), list[list[int]]()
    for row in np.flatnonzero((line != NO_LINE) & (line != stacks.innermost(attribution.is_user)[stack])).tolist():
        if attribution.frames[line[row]] not in (own := stacks[stack[row]]):
            stack[row] = len(stacks) + len(added)
            added.append([attribution.frame_ids[frame] for frame in own + callers_of(int(line[row]))])
    entries = np.append(stacks.entries, np.fromiter(chain.from_iterable(added), np.int32))
    ends = stacks.bounds[-1] + np.cumsum(list(map(len, added)), dtype=np.int64)
    return Stacks(stacks.frames, entries, np.append(stacks.bounds, ends)), stack


def _outermost_first(stacks: Stacks, stack: Rows, is_shown: NDArray[np.bool_]) -> tuple[NDArray[np.int32], Rows, Rows]:
    shown = np.flatnonzero(is_shown[stacks.entries])
    bounds = shown.searchsorted(stacks.bounds)
    entries = np.append(stacks.entries[shown][::-1], np.int32(NO_FRAME))
    depths = np.diff(bounds)[stack]
    return entries, len(shown) - np.where(depths > 0, bounds[1:][stack], 0), np.maximum(depths, 1)
