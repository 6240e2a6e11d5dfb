"""The inline stacks of a selection, from the top down."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.model.code import Frame


@dataclass
class Call:
    frame: Frame | None  # None is the root, or what has no stack
    depth: int = -1
    own_ps: int = 0
    inclusive_ps: int = 0
    wait_ps: int = 0  # inclusive, like the instructions
    instructions: int = 0
    critical_ps: int = 0
    pipe_ps: Counter[str] = field(default_factory=Counter)  # its inclusive work, by pipe
    critical_pipe_ps: Counter[str] = field(default_factory=Counter)
    callees: dict[Frame | None, "Call"] = field(default_factory=dict)

    def descendants(self) -> Iterator["Call"]:
        """Each is followed by what it calls, the costliest first."""
        for callee in sorted(self.callees.values(), key=lambda call: -call.inclusive_ps):
            yield callee
            yield from callee.descendants()


def call_tree(figures: SelectionFigures, shows_library: bool) -> Call:
    """With library frames folded, their time is their caller's own."""
    attribution, tally = figures.attribution, figures.ranked
    sites, lines = attribution.timeline.sites, len(attribution.frames) + 1
    names, pipe_of_lane = np.unique([lane.name for lane in attribution.timeline.lanes], return_inverse=True)
    pipes, places = names.tolist(), sites.stack[tally.site].astype(int) * lines + tally.line - NO_LINE
    totals = tally.by(places * len(pipes) + pipe_of_lane[tally.lane])
    callers_of = cache(sites.stacks.above)
    root = Call(None)
    columns = (
        *np.divmod(totals.key, len(pipes)),
        totals.time_ps,
        totals.wait_ps,
        totals.instructions,
        totals.critical_ps,
    )
    for key, pipe, time_ps, wait_ps, count, critical_ps in zip(*(column.tolist() for column in columns), strict=True):
        stack, line = sites.stacks[key // lines], key % lines + NO_LINE
        if line != NO_LINE and attribution.frames[line] not in stack:  # a real call hangs under its inferred line
            stack += callers_of(line)
        frames: list[Frame | None] = [
            f for f in reversed(stack) if shows_library or attribution.is_user[attribution.frame_ids[f]]
        ]
        calls = [root]
        for frame in frames or [None]:
            calls.append(calls[-1].callees.setdefault(frame, Call(frame, len(calls) - 1)))
        for call in calls:
            call.inclusive_ps += time_ps
            call.wait_ps += wait_ps
            call.instructions += count
            call.critical_ps += critical_ps
            call.pipe_ps[pipes[pipe]] += time_ps
            call.critical_pipe_ps[pipes[pipe]] += critical_ps
        calls[-1].own_ps += time_ps
    return root
