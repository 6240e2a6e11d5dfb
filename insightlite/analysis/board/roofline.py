"""The roofline's verdict. The collector carries its best point over from launch to launch, so it is recomputed."""

from enum import Enum
from typing import NamedTuple

from insightlite.analysis.board.bound import bound_of, busiest_pipes
from insightlite.model.board import Board, RoofPoint
from insightlite.model.timeline import Role

BOUND_FROM = 0.8  # of a roof: the collector's threshold
ABOVE_THE_ROOF = 1.05  # beyond rounding and the gap between TB and TiB: the roof does not apply


class Bound(Enum):
    """The values are the collector's words."""

    COMPUTE = "compute bound"
    MEMORY = "memory bound"
    LATENCY_PIPELINE = "latency bound:pipeline caused"
    LATENCY_MEMORY = "latency bound:memory caused"
    LATENCY_COMPUTE = "latency bound:compute caused"
    LATENCY = "latency bound"  # there are no pipe ratios to say more


class RooflineVerdict(NamedTuple):
    bound: Bound
    chart: int
    point: RoofPoint  # the nearest to its roof
    pipe: str | None = None  # the busiest
    pipe_ratio: float | None = None


def ridge(point: RoofPoint) -> float:
    return point.peak_tops / point.tb_per_s


def share_of_roof(point: RoofPoint) -> float:
    return point.tops / min(point.peak_tops, point.ops_per_byte * point.tb_per_s)


def is_above_roof(point: RoofPoint) -> bool:
    return share_of_roof(point) > ABOVE_THE_ROOF


def roofline_verdict(board: Board) -> RooflineVerdict | None:
    points = [
        (i, point) for i, chart in enumerate(board.rooflines) for point in chart.points if not is_above_roof(point)
    ]
    if not points:
        return None
    chart, best = max(points, key=lambda pair: share_of_roof(pair[1]))
    if share_of_roof(best) > BOUND_FROM:
        return RooflineVerdict(Bound.COMPUTE if best.ops_per_byte > ridge(best) else Bound.MEMORY, chart, best)
    if not (pipes := busiest_pipes(board.sub_blocks)):
        return RooflineVerdict(Bound.LATENCY, chart, best)
    is_copy = board.sub_blocks.kinds[pipes[0].pipe].role is Role.TRANSFER
    bound = Bound.LATENCY_MEMORY if is_copy else Bound.LATENCY_COMPUTE
    return RooflineVerdict(
        bound if bound_of(board) else Bound.LATENCY_PIPELINE, chart, best, pipes[0].pipe, pipes[0].ratio.mean
    )
