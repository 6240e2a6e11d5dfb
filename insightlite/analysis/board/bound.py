"""Which pipe bounds an on-board run. The verdict and the roofline both ask here, so that a run has one answer."""

import numpy as np

from insightlite.analysis.board.counters import PipeSpread, pipe_spreads, spread_of
from insightlite.model.board import Board, SubBlocks
from insightlite.model.timeline import PipeKind

BOUND_FROM = 0.8  # the collector's threshold, for the highest ratio of any sub-block
BOUND_FROM_MEAN = 0.7  # [H] so that one odd sub-block does not decide
CLEAR_LEAD = 0.2  # [H] over the next pipe


def longest_side(sub_blocks: SubBlocks) -> str:
    sides = {side: spread_of(sub_blocks.time_us[chosen]) for side, chosen in sub_blocks.working_sides().items()}
    return max(((times.high, side) for side, times in sides.items() if times), default=(0, ""))[1]


def busiest_pipes(sub_blocks: SubBlocks) -> list[PipeSpread]:
    """On the side that runs longest. SCALAR is left out: it counts waiting, and passes 95% on cores that only issue."""
    chosen = sub_blocks.working_sides().get(longest_side(sub_blocks), np.zeros(len(sub_blocks), np.bool_))
    pipes = (each for each in pipe_spreads(sub_blocks, chosen) if sub_blocks.kinds[each.pipe] is not PipeKind.SCALAR)
    return sorted(pipes, key=lambda each: -each.ratio.mean)


def bound_of(board: Board) -> str | None:
    """A little under the collector's threshold, a pipe is the bound if no other comes near it.

    A run with a roofline has the collector's own verdict too, so there that threshold alone decides.
    """
    busiest = busiest_pipes(board.sub_blocks)
    if not busiest or busiest[0].ratio.mean < BOUND_FROM_MEAN:
        return None
    first, *others = busiest
    leads = all(first.ratio.mean - other.ratio.mean >= CLEAR_LEAD for other in others)
    has_collectors_verdict = board.rooflines and not board.is_roofline_derived
    return first.pipe if first.ratio.high >= BOUND_FROM or (leads and not has_collectors_verdict) else None
