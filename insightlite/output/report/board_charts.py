"""The charts of on-board runs and benchmarks, as plain numbers for the templates to draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from insightlite.analysis.board.counters import flows_of, is_doubtful
from insightlite.model.benchmark import Benchmark
from insightlite.model.board import Board, RoofPoint
from insightlite.output.charts import roofline_layout
from insightlite.output.charts.memory_layout import memory_diagram
from insightlite.output.charts.roofline_layout import Move
from insightlite.support.i18n import _
from insightlite.tables.benchmarks import latency
from insightlite.wording import board_phrases as words
from insightlite.wording import numbers
from insightlite.wording.compare_phrases import load_caption
from insightlite.wording.palette import part_colour, series_colour

Chart = dict[str, Any]

_PLOT = (52, 10, 448, 250)  # left, top, width, height
_ACROSS, _DOWN = 10, 22  # pixels to a unit of the memory diagram
_MAX_BARS = 300


def roofline_charts(before: Board | None, after: Board) -> list[Chart]:
    return [_roofline(title, moves) for title, moves in roofline_layout.moves_by_chart(before, after).items()]


def _roofline(title: str, moves: list[Move]) -> Chart:
    bounds = roofline_layout.bounds_of([point for move in moves for point in move if point])
    left, top, width, height = _PLOT

    def x(value: float) -> float:
        return round(left + (value - bounds.left) / (bounds.right - bounds.left) * width, 1)

    def y(value: float) -> float:
        return round(top + (bounds.top - value) / (bounds.top - bounds.bottom) * height, 1)

    def place(point: RoofPoint | None) -> tuple[float, float] | None:
        return (x(roofline_layout.place_of(point)[0]), y(roofline_layout.place_of(point)[1])) if point else None

    return {
        "title": title,
        "plot": _PLOT,
        "across": [(x(at), text) for at, text in roofline_layout.ticks(bounds.left, bounds.right)],
        "up": [(y(at), text) for at, text in roofline_layout.ticks(bounds.bottom, bounds.top)],
        "labels": [
            (label.text, x(label.x), y(label.y), label.point is None)
            for label in roofline_layout.roof_labels([move.point for move in moves], bounds)
        ],
        "paths": [
            {
                "colour": series_colour(index),
                "text": move.text,
                "roof": " ".join(
                    f"{x(a)},{y(b)}" for a, b in zip(*roofline_layout.roof_of(move.point, bounds), strict=True)
                ),
                "before": place(move.before),
                "after": place(move.after),
            }
            for index, move in enumerate(moves)
        ],
    }


def memory_chart(board: Board) -> Chart | None:
    if not board.transfers:
        return None
    flows = flows_of(board, None)
    diagram, mark = memory_diagram(flows), words.DOUBT_MARK * is_doubtful(board, None)
    figure = "bandwidth" if any(flow.gib_per_s is not None for flow in flows) else "bytes"
    return {
        "size": (diagram.width * _ACROSS, diagram.height * _DOWN),
        "note": words.flow_explanation(board, None),
        "boxes": [
            (b.name, b.left * _ACROSS, b.top * _DOWN, (b.right - b.left) * _ACROSS, (b.bottom - b.top) * _DOWN)
            for b in diagram.boxes
        ],
        "arrows": [
            {
                "points": " ".join(f"{x * _ACROSS:.1f},{y * _DOWN:.1f}" for x, y in arrow.points),
                "at": (arrow.label_at[0] * _ACROSS, arrow.label_at[1] * _DOWN - 6),
                "label": mark + words.flow_figures(arrow.flow)[figure],
                "tip": ", ".join(
                    f"{title}: {words.flow_figures(arrow.flow)[name]}" for name, title in words.flow_titles().items()
                ),
                "is_used": bool(arrow.flow.requests or arrow.flow.moved_bytes or arrow.flow.gib_per_s),
            }
            for arrow in diagram.arrows
        ],
    }


def load_charts(board: Board) -> list[Chart]:
    loads, charts = board.loads, []
    for field in words.load_fields(loads):
        if not np.isnan(values := field.values[:_MAX_BARS]).all():
            most = float(np.nanmax(values)) or 1
            bars = [
                (
                    np.nan_to_num(value) / most * 100,
                    part_colour(loads.part[i]),
                    f"{loads.name(i)}: {numbers.quantity(value, field.unit)}",
                )
                for i, value in enumerate(values.tolist())
            ]
            charts.append(
                {
                    "title": field.name,
                    "note": _("; ").join(words.load_texts(loads, field)),
                    "bars": bars,
                    "left_out": len(field.values) - len(bars),
                }
            )
    return charts


def balance_charts(sides: tuple[list[float], list[float]]) -> list[Chart]:
    """How long each core ran, before and after, on one scale."""
    longest_us = max(map(max, sides))
    return [
        {
            "title": label,
            "note": load_caption(label, times_us),
            "bars": [(us / longest_us * 100, part_colour(""), numbers.microseconds(us)) for us in times_us[:_MAX_BARS]],
            "left_out": len(times_us[_MAX_BARS:]),
        }
        for label, times_us in zip((_("Before"), _("After")), sides, strict=True)
    ]


def latency_bars(benchmarks: Sequence[Benchmark]) -> list[tuple[str, float, str]]:
    most = max((benchmark.mean_us or 0 for benchmark in benchmarks), default=0) or 1
    return [
        (b.name, b.mean_us / most * 80, latency(b.mean_us).text)
        for b in benchmarks[:_MAX_BARS]
        if b.mean_us is not None
    ]
