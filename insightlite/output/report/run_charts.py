"""The map of cores and the flame graph, as plain numbers for the templates to draw."""

from typing import Any

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.timeline.call_tree import call_tree
from insightlite.model.fields import known
from insightlite.model.profile import Events
from insightlite.output.charts.core_map import map_of_board, map_of_trace
from insightlite.output.charts.flame_layout import flame_boxes
from insightlite.support.i18n import _
from insightlite.wording import numbers
from insightlite.wording.palette import pipe_colour

Chart = dict[str, Any]

_MAX_COLUMNS, _MAX_ROWS, _MAX_BOXES = 64, 40, 400


def cores_chart(analysis: Analysis) -> Chart | None:
    profile = analysis.profile
    if profile.board and profile.board.sub_blocks.pipes:
        shown = map_of_board(profile.board)
    elif profile.timeline and profile.events is Events.INSTRUCTIONS and len(profile.timeline.groups) > 1:
        shown = map_of_trace(profile.timeline, analysis.figures().summary)
    else:
        return None
    columns = range(min(len(shown.columns), _MAX_COLUMNS))
    return {
        "columns": shown.columns[:_MAX_COLUMNS],
        "left_out": len(shown.columns) - len(columns),
        "rows": [
            {
                "part": row.part if not index or row.part != shown.rows[index - 1].part else "",
                "title": row.title,
                "mean": numbers.pipe_ratio(row.ratio.mean) if row.ratio else "",
                "cells": [(shown.text(index, column), known(shown.values[index, column])) for column in columns],
            }
            for index, row in enumerate(shown.rows[:_MAX_ROWS])
        ],
    }


def flame_charts(analysis: Analysis) -> list[Chart]:
    if not (analysis.profile.timeline and analysis.profile.timeline.has_stacks and analysis.lines.user_lines):
        return []
    figures, charts = analysis.figures(), []
    root = call_tree(figures, shows_library=False)
    for title, is_critical in ((_("Work"), False), (_("Critical"), True)):
        if boxes := sorted(flame_boxes(figures, root, is_critical), key=lambda box: -box.width)[:_MAX_BOXES]:
            pipes = dict.fromkeys(box.pipes[0][0] for box in boxes)
            charts.append(
                {
                    "title": title,
                    "depth": 1 + max(box.depth for box in boxes),
                    "boxes": boxes,
                    "colours": {pipe: pipe_colour(pipe) for pipe in pipes},
                }
            )
    return charts
