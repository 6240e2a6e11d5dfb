"""Whether a change in duration comes from how the work is spread over the cores."""

import math
from typing import NamedTuple

from insightlite.analysis.board.bound import longest_side
from insightlite.analysis.compare.comparison import Comparison
from insightlite.analysis.profile_analysis import Analysis
from insightlite.model.timeline import PS_PER_US

_MOST_OF_THE_CHANGE = 0.6
_WORTH_A_CAUSE = 1.05  # a factor in the duration


class Load(NamedTuple):
    """Of the working cores of the side that runs longest."""

    slowest_us: float
    mean_us: float

    @property
    def imbalance(self) -> float:
        return self.slowest_us / self.mean_us


def changed_balance(comparison: Comparison) -> tuple[Load, Load] | None:
    """Before and after, if that explains most of the change."""
    before, after, speedup = _load(comparison.before), _load(comparison.after), comparison.speedup
    if not (before and after and speedup) or abs(math.log(speedup)) < math.log(_WORTH_A_CAUSE):
        return None
    explained = math.log(before.imbalance / after.imbalance) / math.log(speedup)
    return (before, after) if explained >= _MOST_OF_THE_CHANGE else None


def times_to_draw(comparison: Comparison) -> tuple[list[float], list[float]] | None:
    """Before and after, if either run has several working cores."""
    before, after = core_times_us(comparison.before), core_times_us(comparison.after)
    return (before, after) if sum(before) > 0 and sum(after) > 0 and max(len(before), len(after)) > 1 else None


def core_times_us(analysis: Analysis) -> list[float]:
    """Of the working cores of the side that runs longest."""
    if kept := analysis.profile.kept:
        return kept.core_times_us
    if board := analysis.profile.board:
        chosen = board.sub_blocks.working_sides().get(longest_side(board.sub_blocks))
        return [] if chosen is None else [time for time in board.sub_blocks.time_us[chosen].tolist() if time >= 0]
    if not analysis.profile.is_one_kernel:
        return []
    sides = ([core.span_ps / PS_PER_US for core in side.cores] for side in analysis.figures().summary.sides)
    return max(sides, key=max, default=[])


def _load(analysis: Analysis) -> Load | None:
    times_us = core_times_us(analysis)
    return Load(max(times_us), sum(times_us) / len(times_us)) if sum(times_us) > 0 else None
