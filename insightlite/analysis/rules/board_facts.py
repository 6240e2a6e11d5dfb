"""What the rules on hardware counters have to go by. They judge the side, cube or vector, that runs longest."""

import math

import numpy as np

from insightlite.analysis.board.bound import bound_of, longest_side
from insightlite.analysis.board.counters import spread_of
from insightlite.model.board import Board
from insightlite.model.fields import Values
from insightlite.model.timeline import PS_PER_US, PipeKind
from insightlite.support.i18n import _

LONG_RUN_US = 10  # [H] below that, start-up and cold misses are the run
COLD_START_US = 2.5  # [H] a real kernel that does next to nothing takes 2.7
SCALAR_RATIO = 0.3  # [P]
FEWEST_CORES = {"cube": 20, "vector": 40}  # of any chip with split cores


class BoardFacts:
    def __init__(self, board: Board) -> None:
        self.board, self.sub_blocks = board, board.sub_blocks
        self.sides = {s: c for s, c in self.sub_blocks.working_sides().items() if spread_of(self.sub_blocks.time_us[c])}
        self.side = longest_side(self.sub_blocks)
        self.side_name = {"cube": _("cube"), "vector": _("vector")}.get(self.side, self.side)
        self.chosen = self.sides.get(self.side, np.zeros(len(self.sub_blocks), np.bool_))
        self.times = spread_of(self.sub_blocks.time_us[self.chosen])
        self.time_us = self.times.mean if self.times else 0
        self.count = int(self.chosen.sum())
        self.cores = board.facts.cores.get(self.side)
        self.waves = math.ceil(self.count / self.cores) if self.cores else 1
        means = {pipe: self.ratio(counters.ratio) for pipe, counters in self.sub_blocks.pipes.items()}
        self.scalar_pipe = self.sub_blocks.pipe_of(PipeKind.SCALAR)
        self.scalar = means.pop(self.scalar_pipe, None) or 0
        self.pipes = dict(sorted(((p, r) for p, r in means.items() if r is not None), key=lambda pair: -pair[1]))
        self.has_all_pipes = len(self.pipes) >= 2
        self.bound = bound_of(board)

    @property
    def scalar_alone(self) -> float:
        """The least share of the time for which SCALAR works, and no other pipe of its core does."""
        waiting = self.ratio(self.sub_blocks.cross_core_wait_ratio) or 0
        return max(0, min(self.scalar, 1 - sum(self.pipes.values())) - waiting)

    @property
    def cold_start_us(self) -> float:
        """Of a sub-block's time with no copy or computation, what its start can account for."""
        return min(COLD_START_US, max(0, 1 - sum(self.pipes.values())) * self.time_us) if self.has_all_pipes else 0

    @property
    def cold_share(self) -> float:
        return self.cold_start_us / self.time_us if self.time_us else 0

    def ratio(self, values: Values) -> float | None:
        return self.sub_blocks.mean(values, self.chosen)

    def ratio_of(self, kind: PipeKind) -> float:
        return self.pipes.get(self.sub_blocks.pipe_of(kind), 0)

    def busiest_but(self, pipe: str = "") -> float:
        return max((ratio for other, ratio in self.pipes.items() if other != pipe), default=0)

    def gain(self, share: float) -> int:
        """The most that a share of each sub-block's time can be. The slowest core sets the duration."""
        longest_us = max(self.times.high if self.times else 0, self.time_us * self.waves)
        return round(max(0, share) * min(longest_us, self.board.facts.duration_us or math.inf) * PS_PER_US)
