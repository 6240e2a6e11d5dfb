"""The ways in which a source line is called, and what each costs."""

from typing import NamedTuple

import numpy as np

from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.analysis.whose_code.ownership import Ownership, Reason
from insightlite.model.code import Frame, Stack

_MAX_STACKS = 2000  # the costliest; an outermost line is in every stack of the kernel

Chain = tuple[Frame, ...]  # outermost first


class Caller(NamedTuple):
    chain: Chain  # down to the line, and on through the costliest of what it calls
    time_ps: int  # the line's work under these callers, with what it calls
    wait_ps: int


def chain_of(stack: Stack, ownership: Ownership) -> Chain:
    """Without what is nobody's line."""
    return tuple(frame for frame in reversed(stack) if _is_a_line(frame, ownership))


def _is_a_line(frame: Frame, ownership: Ownership) -> bool:
    return bool(frame.line) and ownership.owner_of(frame.file).reason is not Reason.GENERATED


def callers_of(figures: SelectionFigures, line: Frame) -> list[Caller]:
    """Within the selection, the costliest first. A line that did not run there has its callers, at no cost."""
    attribution, tally = figures.attribution, figures.tally
    sites = attribution.timeline.sites
    count, time_ps, wait_ps = (
        np.bincount(sites.stack[tally.site], column, len(sites.stacks))
        for column in (tally.instructions, tally.time_ps, tally.wait_ps)
    )
    stacks = attribution.member_stack[attribution.member_frame == attribution.frame_ids.get(line)]
    stacks = stacks[count[stacks] > 0] if count[stacks].any() else stacks
    stacks = stacks[np.lexsort((-count[stacks], -wait_ps[stacks], -time_ps[stacks]))][:_MAX_STACKS]
    callers: dict[Chain, Caller] = {}
    is_a_line = np.array([_is_a_line(frame, attribution.ownership) for frame in attribution.frames], np.bool_)
    entries, bounds = sites.stacks.entries, sites.stacks.bounds
    for stack in stacks.tolist():
        own = entries[bounds[stack] : bounds[stack + 1]][::-1]
        chain = tuple(map(attribution.frames.__getitem__, own[is_a_line[own]].tolist()))
        if line in chain:
            above = chain[: chain.index(line)]
            known = callers.get(above, Caller(chain, 0, 0))
            callers[above] = Caller(
                known.chain, known.time_ps + int(time_ps[stack]), known.wait_ps + int(wait_ps[stack])
            )
    return sorted(callers.values(), key=lambda caller: (-caller.time_ps, -caller.wait_ps))
