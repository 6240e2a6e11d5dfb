"""Tiles are shared out evenly among the cores of a side."""

import math
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from insightlite.analysis.dependencies.pipeline import tile_loop
from insightlite.analysis.dependencies.program import Program
from insightlite.analysis.replay.core import Change, Core
from insightlite.model.instruction_set import Op
from insightlite.model.timeline import EventClass


@dataclass(frozen=True)
class Balance:
    """A core loses its last tiles above the even share. Those that take them up then end no later than it does."""

    def change(self, core: Core) -> Change:
        instructions = core.instructions
        if (loop := tile_loop(core.program, instructions.group)) is None:
            return Change()
        anchors = np.flatnonzero(instructions.site == loop.site)
        even = math.ceil(fmean(_tiles_by_core(core.program, instructions.group, loop.site)))
        if len(anchors) <= even:
            return Change()
        # Whole turns of the loop say how often each instruction runs in them; its last executions go.
        surplus = np.bincount(instructions.site[anchors[even - 1] : anchors[-1]], minlength=instructions.site.max() + 1)
        by_site, count = np.argsort(instructions.site, kind="stable"), np.bincount(instructions.site)
        from_last = np.repeat(np.cumsum(count), count) - np.arange(len(by_site))
        return Change(by_site[from_last <= np.repeat(surplus, count)], 0)


def _tiles_by_core(program: Program, group: int, anchor: int) -> list[int]:
    """Of the cores of that one's side that copy or compute at all."""
    groups, site = program.timeline.groups, program.timeline.columns.site
    peers = (other for other, core in enumerate(groups) if core.side == groups[group].side and not core.is_stub)
    work = (program.rows_with(other, EventClass.WORK, Op.COPY, Op.COMPUTE) for other in {group, *peers})
    return [int(np.count_nonzero(site[rows] == anchor)) for rows in work if len(rows)]
