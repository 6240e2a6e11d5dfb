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
    frames = (frame for frame in reversed(stack) if frame.line)
    return tuple(frame for frame in frames if ownership.owner_of(frame.file).reason is not Reason.GENERATED)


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
    for stack in stacks.tolist():
        chain = chain_of(sites.stacks[stack], attribution.ownership)
        if line in chain:
            above = chain[: chain.index(line)]
            known = callers.get(above, Caller(chain, 0, 0))
            callers[above] = Caller(
                known.chain, known.time_ps + int(time_ps[stack]), known.wait_ps + int(wait_ps[stack])
            )
    return sorted(callers.values(), key=lambda caller: (-caller.time_ps, -caller.wait_ps))
