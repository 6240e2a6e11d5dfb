"""`OpBasicInfo.csv` and the metric CSVs. Columns are found by name, whichever file they are in."""

import math
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from insightlite.model.fields import Unit
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.files.sheets import Sheet, not_numbers, without_percent
from insightlite.readers.files.unreadable import last_row_lost
from insightlite.readers.files.values import is_word, number, share, text
from insightlite.readers.formats.msprof.board import glossary
from insightlite.readers.formats.msprof.board.chips import Family
from insightlite.readers.formats.msprof.board.readings import (
    Counter,
    CounterValues,
    Readings,
    block_number,
    kernel_type,
    part_named,
)
from insightlite.support.errors import file_error
from insightlite.support.i18n import _

_GIB = 2**30
_L2_REQUEST_BYTES, _SCALAR_REQUEST_BYTES = 128, 16
_ID_COLUMNS = ("block_id", "sub_block_id")
_BASIC_FIGURES = ("task duration(us)", "block dim", "block num", "current freq", "rated freq")
_PIPES = {
    "scalar": "SCALAR",
    "mte2": "MTE2",
    "mte1": "MTE1",
    "cube": "CUBE",
    "fixpipe": "FIXP",
    "vec": "VECTOR",
    "mte3": "MTE3",
}
_SECOND_VECTOR = 4  # its path ids are this much higher
# By path id. Here a buffer's "read" flows out of it.
_PATHS_IN_BYTES = {2: "gm_to_l1", 3: "l1_to_gm", 9: "l0c_to_l1", 10: "l0c_to_gm", 12: "gm_to_ub", 13: "ub_to_gm"}
_PATHS_IN_BANDWIDTH = {
    4: "l0a_write_bw",
    5: "l0b_write_bw",
    6: "l0a_read_bw",
    7: "l0b_read_bw",
    8: "l0c_write_bw_cube",
    11: "l0c_read_bw_cube",
    12: "gm_to_ub_bw",
    13: "ub_to_gm_bw",
    14: "ub_read_bw_vector",
    15: "ub_write_bw_vector",
}


class Row(NamedTuple):
    block: int
    part: str
    cells: dict[str, str]  # by column name, without those of the other side


def is_basic_info(keys: Collection[str]) -> bool:
    is_application = any(key.startswith(("task start", "task type", "task id", "task wait")) for key in keys)
    return {"op name", "op type", "task duration(us)"} <= set(keys) and not is_application


def is_metrics(keys: Collection[str]) -> bool:
    if any(key.endswith(("duration(us)", "call_count")) for key in keys):
        return False
    return set(_ID_COLUMNS) <= set(keys) or {"aic_time(us)", "aic_total_cycles"} <= set(keys)


def basic_cells(sheet: Sheet) -> dict[str, str]:
    row = next(sheet.rows(), None) or next(sheet.rows(with_totals=True), None)  # a kernel may be called sum
    keys = list(filter(None, sheet.keys))
    if row is None or len(row) < len(keys):
        raise file_error(sheet.path, _("its row is missing or cut short"))
    # A kernel's name is not quoted, and a template's has commas.
    at, surplus = keys.index("op name"), max(0, len(row) - len(sheet.keys))
    row[at : at + surplus + 1] = [",".join(row[at : at + surplus + 1])]
    return dict(zip(sheet.keys, row, strict=False))


def read_basic_info(sheet: Sheet, into: Readings, warnings: list[ProfileWarning]) -> None:
    cells = basic_cells(sheet)
    figures = (
        (name, cells.get(key, "")) for name, key in zip(sheet.names, sheet.keys, strict=True) if key in _BASIC_FIGURES
    )
    if words := {name: cell for name, cell in figures if is_word(cell)}:
        warnings.append(not_numbers(sheet.path, words))
    block_dim = number(cells.get("block dim", cells.get("block num")))
    into.offer_facts(
        name=text(cells["op name"]),
        kernel_type=kernel_type(text(cells["op type"])),
        duration_us=number(cells["task duration(us)"]),
        block_dim=None if math.isnan(block_dim) else int(block_dim),
        device=text(cells.get("device id")),
        current_mhz=number(cells.get("current freq")),
        rated_mhz=number(cells.get("rated freq")),
    )


def rows_of(sheet: Sheet, warnings: list[ProfileWarning]) -> list[Row]:
    """A last row that is cut is left out."""
    lines = list(sheet.rows())
    rows, width = list[Row](), max(index for index, name in enumerate(sheet.names) if name) + 1
    ends_in_comma = False
    for line, values in enumerate(lines, 1):
        cells = dict(zip(sheet.keys, values, strict=False))
        # Where lines end with a comma, one without it may have lost digits too.
        is_cut = len(values) < width + ends_in_comma
        ends_in_comma = len(values) > width
        if is_cut and rows and line == len(lines):
            warnings.append(last_row_lost(sheet.path, WarningCode.ROWS_LEFT_OUT))
            break
        if is_cut or any(values[width:]) or not cells.get("block_id", "0").replace(".", "").isdecimal():
            raise file_error(sheet.path, _("row {row} does not fit the header").format(row=line))
        part = part_named(cells.get("sub_block_id"))
        other_side = {"cube": "aiv_", "vector": "aic_"}.get(part[:-1], "\0")
        own = {
            name: without_percent(value, name)
            for name, key, value in zip(sheet.names, sheet.keys, values, strict=False)
            if name and key not in _ID_COLUMNS and not key.startswith(other_side)
        }
        rows.append(Row(block_number(cells.get("block_id", 0)), part, own))
    if not rows:
        raise file_error(sheet.path, _("it has no rows"))
    cells_of_rows = (cell for row in rows for cell in row.cells.items())
    if words := {name: cell for name, cell in cells_of_rows if is_word(cell) and _holds_figures(name)}:
        warnings.append(not_numbers(sheet.path, words))
    return rows


def _holds_figures(column: str) -> bool:
    return glossary.unit_of(column)[0] is not Unit.UNKNOWN


def read_metrics(tables: dict[str, list[Row]], into: Readings) -> None:
    """`tables` is by title. `into` has the facts already."""
    merged: dict[tuple[int, str], CounterValues] = {}
    for title, rows in tables.items():
        for row in rows:
            figures = merged.setdefault((row.block, row.part), CounterValues())
            for key, value in _counters(title, row, into):
                figures.offer(key, value)
    parts = {part for _block, part in merged}
    if any(str(key).endswith("close_hit") for figures in merged.values() for key in figures):
        into.family = into.family or Family.A950
    elif "core0" in parts:
        into.family = into.family or Family.A310P
    is_mix = into.is_mix or len(parts) > 1
    for (block, part), figures in merged.items():
        _use_pipes(figures, into.sub_blocks[block, part], is_mix)
        averaged_over_us = into.facts.get("duration_us", math.nan) if is_mix else figures["time"]
        _use_paths(figures, block, part, averaged_over_us * _GIB / 1e6, into)
        for key, column in (("scalar_reads", "ub_read_bw_scalar"), ("scalar_writes", "ub_write_bw_scalar")):
            into.sub_blocks[block, part].offer(
                key, figures[column] * averaged_over_us * _GIB / 1e6 / _SCALAR_REQUEST_BYTES
            )
    _use_misses(merged, into, is_mix)


def _counters(title: str, row: Row, into: Readings) -> Iterator[tuple[str, float]]:
    """Files each cell for the tables, and gives it in our units by its name less side and unit."""
    for column, cell in row.cells.items():
        (unit, factor), name = glossary.unit_of(column), glossary.without_unit(column)
        value = number(cell) * factor
        if "_to_" in name.lower() and text(cell) is None:  # a path of the other side
            continue
        topic, meaning = glossary.topic_and_meaning(title, name)
        counter = Counter(topic, f"{title}.csv, {row.part}", name, unit, meaning)
        into.counters[counter][row.block] = cell if is_word(cell) else value
        yield re.sub(r"^ai[cv]_|\(estimate\)", "", name.lower()), value


def _use_pipes(cells: CounterValues, figures: CounterValues, is_mix: bool) -> None:
    time_us = cells["time"]
    # A mix kernel's ratios are over the task's whole microseconds, or not, by a collector option. A pipe tells which.
    busiest = max(_PIPES, key=lambda name: cells.get(f"{name}_time", 0))
    to_own = share(share(cells[f"{busiest}_time"], cells[f"{busiest}_ratio"]), time_us) if is_mix else 1
    for name, pipe in _PIPES.items():
        figures.offer(("ratio", pipe), share(cells[f"{name}_time"], time_us))
        figures.offer(("ratio", pipe), cells[f"{name}_ratio"] * to_own)
        figures.offer(("wait_ratio", pipe), cells[f"{name}_wait_ratio"] * to_own)
        figures.offer(("instructions", pipe), cells[f"{name}_instructions"])
        figures.offer(("active_gib_per_s", pipe), cells[f"{name}_active_bw"])
    figures.offer(("instructions", "CUBE"), cells["cube_total_instr_number"])
    figures.offer(("wait_ratio", "SCALAR"), share(cells["scalar_wait_time"], time_us))
    figures.offer("copied_bytes", cells["gm_to_ub_datas"] + cells["ub_to_gm_datas"])
    figures.offer("conflict_ratio", cells["vec_total_cflt_ratio"] * to_own)
    for key, column in (
        ("time_us", "time"),
        ("cycles", "total_cycles"),
        ("icache_miss_rate", "icache_miss_rate"),
        ("read_bytes", "read_main_memory_datas"),
        ("written_bytes", "write_main_memory_datas"),
        ("hit_rate", "total_hit_rate"),
        ("hit_rate", "l2_cache_hit_rate"),
    ):
        figures.offer(key, cells[column])
    hits, misses = (_total(cells, rf"(close|far)_{kind}$") for kind in ("hit", "(miss|victim)"))
    figures.offer("hit_rate", share(hits, hits + misses))
    for cell, value in cells.items():
        if flag := re.fullmatch(r"scalar_wait_id(\d+)_time", str(cell)):
            figures.offer(("cross_core_us", f"Scalar Internuclear ID{flag[1]}"), value)


def _use_paths(cells: CounterValues, block: int, part: str, bytes_at_1_gib_per_s: float, into: Readings) -> None:
    def offer(path: int, **values: float) -> None:
        for key, value in values.items():
            if not math.isnan(value):
                into.paths[path + _SECOND_VECTOR if part == "vector1" else path][block].offer(key, value)

    for path, name in _PATHS_IN_BANDWIDTH.items():
        offer(path, gib_per_s=cells[name])
    for path, name in _PATHS_IN_BYTES.items():
        moved_bytes = cells[f"{name}_datas"]
        gib_per_s = share(moved_bytes, bytes_at_1_gib_per_s)
        offer(path, bytes=moved_bytes, gib_per_s=gib_per_s, peak_share=cells[f"{name}_bw_usage_rate"])
    for path, name in _PATHS_IN_BANDWIDTH.items():
        offer(path, implied_bytes=cells[name] * bytes_at_1_gib_per_s)


def _use_misses(merged: dict[tuple[int, str], CounterValues], into: Readings, is_mix: bool) -> None:
    """What L2 fetched from GM is its read misses."""
    misses: dict[int, float] = {}
    for (block, _part), cells in merged.items():
        misses[block] = misses.get(block, 0) + _total(cells, r"read_cache_miss_allocate$")
    for (block, _part), cells in merged.items():
        if not math.isnan(misses[block]):
            time_us = into.facts.get("duration_us", math.nan) if is_mix else cells["time"]
            into.paths[0][block].offer("requests", misses[block])
            into.paths[0][block].offer("gib_per_s", share(misses[block] * _L2_REQUEST_BYTES * 1e6 / _GIB, time_us))


def _total(cells: CounterValues, pattern: str) -> float:
    values = [value for name, value in cells.items() if re.search(pattern, str(name))]
    return sum(values) if values else math.nan
