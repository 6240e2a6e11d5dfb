"""Hardware counters over all blocks at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.board import Board, Loads, SubBlocks, Transfer
from insightlite.model.fields import Values, known


class Spread(NamedTuple):
    mean: float
    low: float
    high: float

    @property
    def relative(self) -> float:
        """How far the smallest is below the largest."""
        return (self.high - self.low) / self.high if self.high else 0


class PipeSpread(NamedTuple):
    """One pipe over some sub-blocks. Times and instructions are means too."""

    pipe: str
    ratio: Spread
    busy_us: float | None
    wait_us: float | None
    instructions: float | None


class Flow(NamedTuple):
    """A transfer of one block, or of all: then bytes and requests are totals, and the rest means."""

    transfer: Transfer
    requests: float | None
    moved_bytes: float | None
    gib_per_s: float | None
    peak_share: float | None
    chip_tb_per_s: float | None = None  # of all blocks: their bytes over the task's duration


def spread_of(values: Values) -> Spread | None:
    values = values[~np.isnan(values)]
    return Spread(float(values.mean()), float(values.min()), float(values.max())) if len(values) else None


def mean_of(values: Values) -> float | None:
    spread = spread_of(values)
    return spread.mean if spread else None


def pipe_spreads(sub_blocks: SubBlocks, chosen: NDArray[np.bool_]) -> list[PipeSpread]:
    spreads, time_us = [], sub_blocks.time_us[chosen]
    for pipe, counters in sub_blocks.pipes.items():
        if ratio := spread_of(counters.ratio[chosen]):
            spreads.append(
                PipeSpread(
                    pipe,
                    ratio._replace(mean=sub_blocks.mean(counters.ratio, chosen) or 0),
                    mean_of(counters.ratio[chosen] * time_us),
                    mean_of(counters.wait_ratio[chosen] * time_us),
                    mean_of(counters.instructions[chosen]),
                )
            )
    return spreads


def pipes_of(sub_blocks: SubBlocks, index: int) -> list[PipeSpread]:
    """The pipes of one sub-block."""
    spreads, time_us = [], sub_blocks.time_us[index]
    for pipe, counters in sub_blocks.pipes.items():
        if (ratio := known(counters.ratio[index])) is not None:
            times = known(ratio * time_us), known(counters.wait_ratio[index] * time_us)
            spreads.append(PipeSpread(pipe, Spread(ratio, ratio, ratio), *times, known(counters.instructions[index])))
    return spreads


def load_spreads(loads: Loads, values: Values) -> dict[str, Spread]:
    """By side: cube and vector cores do different jobs, so only those of one kind are compared."""
    side = loads.side
    return {name: spread for name in np.unique(side).tolist() if (spread := spread_of(values[side == name]))}


def working_blocks(board: Board) -> NDArray[np.bool_]:
    """The blocks that go into means. If none would, all do."""
    sub_blocks, counts = board.sub_blocks, np.zeros(board.blocks, np.bool_)
    counts[sub_blocks.block[sub_blocks.counts]] = True
    return counts if counts.any() else ~counts


def doubtful_blocks(board: Board) -> NDArray[np.bool_]:
    is_doubtful = np.zeros(board.blocks, np.bool_)
    is_doubtful[board.sub_blocks.block[board.sub_blocks.is_doubtful]] = True
    return is_doubtful


def is_doubtful(board: Board, block: int | None) -> bool:
    """Whether the figures of a block, or the means over all, rest on contradictory counters."""
    return bool(doubtful_blocks(board)[working_blocks(board) if block is None else block].all())


def flows_of(board: Board, block: int | None) -> list[Flow]:
    chosen = working_blocks(board) if block is None else np.arange(board.blocks) == block

    def total(values: Values) -> float | None:
        return None if np.isnan(values[chosen]).all() else float(np.nansum(values[chosen]))

    def flow(path: Transfer) -> Flow:
        moved_bytes, duration_us = total(path.moved_bytes), board.facts.duration_us
        rate = moved_bytes / duration_us / 1e6 if block is None and moved_bytes is not None and duration_us else None
        means = mean_of(path.gib_per_s[chosen]), mean_of(path.peak_share[chosen])
        return Flow(path, total(path.requests), moved_bytes, *means, rate)

    return [flow(path) for path in board.transfers]
