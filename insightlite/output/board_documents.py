"""The `--json` documents of an on-board run. Their keys are a contract: add, never rename or remove."""

from insightlite.analysis.board import PipeSpread, flows_of, pipe_spreads, pipes_of
from insightlite.analysis.roofline import roofline_verdict, share_of_roof
from insightlite.model.board import Board, SubBlocks
from insightlite.model.fields import Unit, known
from insightlite.model.profile import Profile
from insightlite.output.documents import SCHEMA, Document, empty_summary


def summary_document(profile: Profile, sub_blocks: SubBlocks) -> Document:
    assert profile.board
    return {
        **empty_summary(profile),
        "duration_us": profile.board.facts.duration_us,
        "pipes": [
            {**_pipe(pipe), "side": side, "min_ratio": pipe.ratio.low, "max_ratio": pipe.ratio.high}
            for side, chosen in sub_blocks.working_sides().items()
            for pipe in pipe_spreads(sub_blocks, chosen)
        ],
        "cores": [
            {
                "name": sub_blocks.name(index),
                "span_us": known(sub_blocks.time_us[index]),
                "stub": bool(sub_blocks.is_idle[index]),
                "doubtful": bool(sub_blocks.is_doubtful[index]),
                "pipes": [_pipe(pipe) for pipe in pipes_of(sub_blocks, index)],
            }
            for index in range(len(sub_blocks))
        ],
    }


def _pipe(pipe: PipeSpread) -> Document:
    return {
        "name": pipe.pipe,
        "instructions": None if pipe.instructions is None else round(pipe.instructions),
        "busy_us": pipe.busy_us,
        "wait_us": pipe.wait_us,
        "ratio": pipe.ratio.mean,
    }


def details_document(profile: Profile, block: int | None) -> Document:
    board = profile.board
    assert board
    facts, loads = board.facts, board.loads
    return {
        "schema": SCHEMA,
        "name": profile.run.name,
        "soc": facts.chip,
        "kernel_type": facts.kernel_type,
        "duration_us": facts.duration_us,
        "block_dim": facts.block_dim,
        "current_mhz": facts.current_mhz,
        "rated_mhz": facts.rated_mhz,
        "warnings": list(profile.warnings),
        "loads": [
            {"name": loads.name(index), "time_us": known(time), "bytes": known(moved), "l2_hit_rate": known(rate)}
            for index, (time, moved, rate) in enumerate(
                zip(loads.time_us, loads.moved_bytes, loads.l2_hit_rate, strict=True)
            )
        ],
        "memory": [
            {
                "from": flow.transfer.source,
                "to": flow.transfer.target,
                "vector": flow.transfer.vector,
                "requests": flow.requests,
                "bytes": flow.moved_bytes,
                "gib_per_s": flow.gib_per_s,
                "peak_ratio": flow.peak_share,
                "estimate": flow.transfer.is_estimate,
            }
            for flow in flows_of(board, block)
        ],
        "roofline": _roofline(board),
        "stalls": [{"reason": stall.reason, "samples": stall.samples} for stall in board.stalls],
        "tables": [
            {
                "name": table.title,
                "topic": table.topic.value,
                "figures": [
                    {
                        "name": field.name,
                        "unit": field.unit.value,
                        "by_block": [
                            (v or None) if field.unit is Unit.TEXT else known(v) for v in field.values.tolist()
                        ],
                    }
                    for field in table.fields
                ],
            }
            for table in board.tables
        ],
    }


def _roofline(board: Board) -> Document:
    verdict = roofline_verdict(board)
    return {
        "verdict": verdict.bound.value if verdict else None,
        "points": [
            {
                "chart": chart.title,
                "path": point.path,
                "tb_per_s": point.tb_per_s,
                "peak_tops": point.peak_tops,
                "ops_per_byte": point.ops_per_byte,
                "tops": point.tops,
                "ratio": share_of_roof(point),
            }
            for chart in board.rooflines
            for point in chart.points
        ],
    }
