"""An on-board run's load across cores, memory paths, roofline, stalls and counters."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from insightlite.analysis.board.counters import (
    Flow,
    flows_of,
    is_doubtful,
    spread_of,
    working_blocks,
)
from insightlite.analysis.board.roofline import share_of_roof
from insightlite.model.board import Board, CounterTable, Limit
from insightlite.model.fields import Field, Unit, known
from insightlite.support.i18n import _, listed
from insightlite.tables import cells
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table
from insightlite.wording import board_phrases, limit_phrases, numbers


def loads_table(board: Board) -> Table:
    loads = board.loads
    time, moved, hits = board_phrases.load_fields(loads)
    columns = [
        Column("name", _("Core"), Unit.TEXT, [loads.name(index) for index in range(len(loads.time_us))]),
        Column("time_us", time.name, time.unit, time.values, time.meaning),
        Column("bytes", moved.name, moved.unit, moved.values, moved.meaning),
        Column("l2_hit_rate", _("L2 hit rate"), hits.unit, loads.l2_hit_rate, hits.meaning),
        Column("block_l2_hit_rate", _("L2 hit rate of the whole block"), hits.unit, loads.block_l2_hit_rate),
    ]
    return Table(columns, title=_("Load across cores"))


def memory_table(board: Board, block: int | None) -> Table:
    column = ColumnsOf(flows_of(board, block))
    mark = board_phrases.DOUBT_MARK if is_doubtful(board, block) else ""

    def figure(key: str, name: str, unit: Unit, value: Callable[[Flow], float | None]) -> Column:
        def cell(flow: Flow) -> Cell:
            return cells.of_unit(value(flow), unit)._replace(text=mark + board_phrases.flow_figures(flow)[name])

        return column(key, board_phrases.flow_titles()[name], unit, value, cell=cell)

    def path_cell(flow: Flow) -> Cell:
        return Cell(
            board_phrases.path_name(flow.transfer, board_phrases.has_two_vectors(board)), tip=flow.transfer.remark
        )

    title = _("Memory: {scope}").format(scope=board_phrases.scope_text(board, block))
    columns = [
        column("from", _("Path"), Unit.TEXT, lambda flow: flow.transfer.source, cell=path_cell),
        column("to", "", Unit.TEXT, lambda flow: flow.transfer.target),
        column("vector", "", Unit.INDEX, lambda flow: flow.transfer.vector),
        figure("requests", "requests", Unit.COUNT, lambda flow: flow.requests),
        figure("bytes", "bytes", Unit.BYTES, lambda flow: flow.moved_bytes),
        figure("gib_per_s", "bandwidth", Unit.GIB_PER_S, lambda flow: flow.gib_per_s),
        figure("peak_ratio", "peak", Unit.FRACTION, lambda flow: flow.peak_share),
        column("estimate", "", Unit.FLAG, lambda flow: flow.transfer.is_estimate),
        figure("chip_tb_per_s", "bandwidth", Unit.UNKNOWN, lambda flow: flow.chip_tb_per_s),
    ]
    shown = ("from", "chip_tb_per_s" if block is None else "gib_per_s", "bytes", "requests", "peak_ratio")
    return Table(columns, shown, title, board_phrases.flow_explanation(board, block))


def limits_table(board: Board) -> Table:
    column = ColumnsOf(board.limits)

    def name_cell(limit: Limit) -> Cell:
        return Cell(limit_phrases.limit_name(limit), tip=limit_phrases.limit_definition(limit))

    def rate(key: str, title: str, definition: str, value: Callable[[Limit], float | None]) -> Column:
        def cell(limit: Limit) -> Cell:
            return Cell(limit_phrases.rate_text(limit, value(limit)), value=value(limit))

        return column(key, title, Unit.UNKNOWN, value, definition, cell)

    columns = [
        column("name", _("Limit"), Unit.TEXT, lambda limit: limit.name, cell=name_cell),
        column("unit", "", Unit.TEXT, lambda limit: "bytes" if limit.is_memory else "operations"),
        column(
            "amount",
            _("Total"),
            Unit.COUNT,
            lambda limit: limit.amount,
            _("Of all cores."),
            lambda limit: Cell(limit_phrases.amount_text(limit), value=limit.amount),
        ),
        rate("tera_per_s", _("Achieved"), _("The total over the task's duration."), lambda limit: limit.rate),
        rate("peak_tera_per_s", _("Peak"), _("Of the whole chip."), lambda limit: limit.peak),
        column(
            "share", _("Of peak"), Unit.FRACTION, lambda limit: limit.share, cell=lambda limit: cells.share(limit.share)
        ),
    ]
    shown = ("name", "share", "tera_per_s", "peak_tera_per_s", "amount")
    return Table(columns, shown, _("The chip's limits"), limit_phrases.traffic_text(board))


def roofline_table(board: Board) -> Table:
    column = ColumnsOf([point for chart in board.rooflines for point in chart.points])
    columns = [
        Column(
            "chart", _("Roofline"), Unit.TEXT, [chart.title for chart in board.rooflines for _point in chart.points]
        ),
        column("path", _("Path"), Unit.TEXT, lambda point: point.path),
        column("tb_per_s", "TB/s", Unit.UNKNOWN, lambda point: point.tb_per_s),
        column("peak_tops", _("Peak Top/s"), Unit.UNKNOWN, lambda point: point.peak_tops),
        column("ops_per_byte", "op/B", Unit.UNKNOWN, lambda point: point.ops_per_byte),
        column("tops", "Top/s", Unit.UNKNOWN, lambda point: point.tops),
        column("ratio", _("Of its roof"), Unit.FRACTION, share_of_roof),
    ]
    return Table(columns, title=_("Roofline"), note=limit_phrases.roofline_origin(board))


def stalls_table(board: Board) -> Table:
    column, total = ColumnsOf(board.stalls), sum(stall.samples for stall in board.stalls)
    columns = [
        column("reason", _("Reason"), Unit.TEXT, lambda stall: stall.reason),
        column(
            "share",
            _("Share"),
            Unit.FRACTION,
            lambda stall: stall.samples / total,
            _("Of all stalled samples."),
            lambda stall: cells.share(stall.samples / total),
        ),
        column(
            "samples",
            _("Samples"),
            Unit.COUNT,
            lambda stall: stall.samples,
            _("How often a sampled warp was stalled for this reason."),
        ),
        column("meaning", _("Meaning"), Unit.TEXT, lambda stall: stall.meaning),
    ]
    return Table(columns, title=_("Stall reasons"))


def values_by_block(field: Field) -> list[Any]:
    return [(value or None) if field.unit is Unit.TEXT else known(value) for value in field.values.tolist()]


def counters_table(board: Board) -> Table:
    """A row for each counter and block."""
    fields = [(table.title, field) for table in board.tables for field in table.fields]
    names = np.array([(title, field.name, field.unit.value) for title, field in fields], object).reshape(-1, 3)
    columns = [
        *(
            Column(key, "", Unit.TEXT, names[:, index].repeat(board.blocks))
            for index, key in enumerate(("table", "name", "unit"))
        ),
        Column("block", "", Unit.INDEX, np.tile(np.arange(board.blocks), len(fields))),
        Column("value", "", Unit.UNKNOWN, [value for _title, field in fields for value in values_by_block(field)]),
    ]
    return Table(columns)


def counter_means_table(board: Board, tables: Sequence[CounterTable], block: int | None = None) -> Table:
    """A row for each counter: its mean over the working blocks, or one block's figure."""
    fields, working = [field for table in tables for field in table.fields], working_blocks(board)
    column = ColumnsOf(fields)
    spreads = {field: spread_of(field.values[working]) for field in fields if field.unit is not Unit.TEXT}
    mark = board_phrases.DOUBT_MARK if is_doubtful(board, block) else ""

    def figure(key: str, title: str, part: int) -> Column:
        def value(field: Field) -> float | None:
            if key == "mean" and block is not None and field in spreads:
                return known(field.values[block])
            return spread[part] if (spread := spreads.get(field)) else None

        def cell(field: Field) -> Cell:
            if field.unit is Unit.TEXT:
                texts = dict.fromkeys(field.values if block is None else [field.values[block]])
                return Cell(listed(filter(None, texts)), tip=field.meaning) if key == "mean" else cells.EMPTY
            scaled = None if (figure := value(field)) is None else figure * numbers.unit_factor(field.unit)
            text = (mark if key == "mean" else "") + numbers.plain(scaled)
            return Cell(text, tip=field.meaning, is_muted=not scaled or key != "mean", value=scaled)

        return column(
            key, title, Unit.UNKNOWN, value, _("Over the working blocks.") if part or block is None else "", cell
        )

    columns = [
        Column("table", "", Unit.TEXT, [table.title for table in tables for _field in table.fields]),
        column(
            "name",
            _("Counter"),
            Unit.TEXT,
            lambda field: field.name,
            cell=lambda field: Cell(field.name, tip=f"{field.name}\n{field.meaning}"),
        ),
        column(
            "unit",
            _("Unit"),
            Unit.TEXT,
            lambda field: field.unit.value,
            _("The collector's GB and KB are binary, and are shown as GiB and bytes."),
            lambda field: Cell(numbers.unit_name(field.unit), tip=field.meaning, is_muted=True),
        ),
        figure("mean", _("Mean") if block is None else board_phrases.scope_text(board, block), 0),
        figure("min", _("Min"), 1),
        figure("max", _("Max"), 2),
    ]
    title = board_phrases.table_title(tables[0].title) if len(tables) == 1 else _("Counters")
    return Table(columns, ("name", "mean", "min", "max", "unit"), title)
