"""The ratio of every pipe of every core, as a grid: a row for each pipe of each part, a column for each block."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.board.counters import Spread, pipe_spreads, spread_of
from insightlite.analysis.timeline.pipes import CoreFigures, Summary
from insightlite.model.board import Board
from insightlite.model.fields import Values, known
from insightlite.model.timeline import PipeKind, Timeline
from insightlite.support.i18n import _
from insightlite.wording import board_phrases, numbers


class MapRow(NamedTuple):
    part: str  # such as cube0, or veccore1
    title: str  # a pipe; or why the part has none
    ratio: Spread | None = None
    is_pipe: bool = True


class CoreMap(NamedTuple):
    rows: list[MapRow]
    columns: list[str]
    values: Values  # NaN is blank
    tip: Callable[[int, int], str]
    is_doubtful: NDArray[np.bool_]
    lanes: dict[tuple[int, int], list[int]]  # of a trace, by row and column

    def text(self, row: int, column: int) -> str:
        if (value := known(self.values[row, column])) is not None:
            return f"{value * 100:.0f}" + ("!" if value > 1.005 else "")
        return board_phrases.DOUBT_MARK if self.is_doubtful[row, column] else ""


def map_of_board(board: Board) -> CoreMap:
    sub_blocks, rows, places = board.sub_blocks, list[MapRow](), list[NDArray[np.intp]]()
    for part in np.unique(sub_blocks.part).tolist():
        is_part, by_block = sub_blocks.part == part, np.full(board.blocks, -1)
        by_block[sub_blocks.block[is_part]] = np.flatnonzero(is_part)
        blank = MapRow(part, _("idle") if sub_blocks.is_idle[is_part].all() else numbers.MISSING, is_pipe=False)
        pipes = pipe_spreads(sub_blocks, is_part & sub_blocks.counts)
        rows += [MapRow(part, pipe.pipe, pipe.ratio) for pipe in pipes] or [blank]
        places += [by_block] * (len(rows) - len(places))
    sub_block = np.array(places, np.intp).reshape(len(rows), board.blocks)
    values = np.full(sub_block.shape, np.nan)
    for row, indices, of_row in zip(rows, sub_block, values, strict=True):
        if row.is_pipe:
            is_shown = (indices >= 0) & sub_blocks.counts[indices]
            of_row[is_shown] = sub_blocks.pipes[row.title].ratio[indices[is_shown]]

    def tip(row: int, block: int) -> str:
        if (index := int(sub_block[row, block])) < 0:
            return ""
        name, time = sub_blocks.name(index), numbers.microseconds(sub_blocks.time_us[index])
        if sub_blocks.is_doubtful[index]:
            return _("{name} claims {time}, which contradicts the task's duration.").format(name=name, time=time)
        return _ratio_tip(name, rows[row].title, known(values[row, block]), time)

    is_doubtful = (sub_block >= 0) & sub_blocks.is_doubtful[sub_block]
    return CoreMap(rows, [str(block) for block in range(board.blocks)], values, tip, is_doubtful, {})


def map_of_trace(timeline: Timeline, summary: Summary) -> CoreMap:
    """Each part also has a row for how long it ran, since ratios do not show a core that ends late."""
    columns = list(dict.fromkeys(group.family for group in timeline.groups))
    parts: dict[str, dict[int, CoreFigures]] = {}
    part_names = _parts_of(timeline)
    for core in summary.cores:
        parts.setdefault(part_names[core.group], {})[columns.index(timeline.groups[core.group].family)] = core
    rows, values, lanes = list[MapRow](), [], {}
    for part, cores in sorted(parts.items()):
        working = {column: core for column, core in cores.items() if not core.is_stub}
        cells: dict[str, dict[int, tuple[float | None, list[int]]]] = {}
        for column, core in working.items():
            for pipe in core.pipes:
                if pipe.role and timeline.lanes[pipe.lanes[0]].kind is not PipeKind.CONTROL:
                    cells.setdefault(pipe.name, {})[column] = pipe.ratio, list(pipe.lanes)
        cells[_("Span") if working else _("stubs")] = {
            column: (core.span_ps / (summary.duration_ps or 1), timeline.lanes_of_group[core.group])
            for column, core in working.items()
        }
        for index, (title, by_column) in enumerate(cells.items(), 1):
            values.append(np.full(len(columns), np.nan))
            for column, (ratio, its_lanes) in by_column.items():
                values[-1][column], lanes[len(rows), column] = ratio, its_lanes
            rows.append(MapRow(part, title, spread_of(values[-1]), is_pipe=index < len(cells)))
    grid = np.array(values).reshape(len(rows), len(columns))

    def tip(row: int, column: int) -> str:
        if (core := parts[rows[row].part].get(column)) is None:
            return ""
        time, ratio = numbers.duration(core.span_ps), known(grid[row, column])
        if ratio is not None and not rows[row].is_pipe:
            text = _("{name} ran for {time}, {share} of the run.")
            return text.format(name=core.name, time=time, share=numbers.percent(ratio))
        return _ratio_tip(core.name, rows[row].title, ratio, time)

    labels = [name.removeprefix("core") or name for name in columns]
    return CoreMap(rows, labels, grid, tip, np.zeros(grid.shape, np.bool_), lanes)


def _parts_of(timeline: Timeline) -> list[str]:
    """By core. Some runs number the parts through the whole chip, and then each gets its place in its family."""
    stated = [group.name.removeprefix(group.family).lstrip(".") for group in timeline.groups]
    counted, seen = [], Counter[tuple[str, str]]()
    for group in timeline.groups:
        counted.append(f"{group.side}{seen[group.family, group.side]}")
        seen[group.family, group.side] += 1
    return stated if len(set(stated)) <= len(set(counted)) + 1 else counted


def _ratio_tip(name: str, pipe: str, ratio: float | None, time: str) -> str:
    if ratio is None:
        return _("{name} ran for {time}, and has no work to show.").format(name=name, time=time)
    text = _("{name}: {pipe} is busy for {ratio} of {time}.")
    return text.format(name=name, pipe=pipe, ratio=numbers.pipe_ratio(ratio), time=time)
