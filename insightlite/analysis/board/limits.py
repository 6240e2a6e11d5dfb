"""Which of the chip's limits a run comes nearest to."""

from insightlite.analysis.board.roofline import ABOVE_THE_ROOF, BOUND_FROM
from insightlite.model.board import Board, Limit


def nearest_limit(board: Board) -> Limit | None:
    """A peak that the run passes is not this chip's, and decides nothing."""
    known = [limit for limit in board.limits if limit.share is not None and limit.share <= ABOVE_THE_ROOF]
    return max(known, key=lambda limit: limit.share or 0, default=None)


def is_reached(limit: Limit) -> bool:
    return (limit.share or 0) > BOUND_FROM
