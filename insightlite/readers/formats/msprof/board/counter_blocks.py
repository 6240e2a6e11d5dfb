"""The container's blocks with figures per block. No field names a file's generation, so each goes by shape."""

import math
import re
from itertools import zip_longest
from typing import Any

from insightlite.model.fields import Unit
from insightlite.readers.files.values import is_word, number, share, text
from insightlite.readers.formats.msprof.board import glossary
from insightlite.readers.formats.msprof.board.chips import COUNTED_PIPES, family_of
from insightlite.readers.formats.msprof.board.readings import (
    BlockNumbers,
    Counter,
    Readings,
    block_number,
    kernel_type,
    part_named,
)

Json = dict[str, Any]

_COUNT_UNITS = {0: Unit.US, 1: Unit.COUNT, 2: Unit.OPERATIONS, 3: Unit.FRACTION, 4: Unit.OPERATIONS}
_ALL_ACTIVE = re.compile(r"(?:(cube|vector) )?all[ _]active\d?", re.IGNORECASE)
_UNITS_OF_BLOCK = (("Cube", "cube0", "CUBE"), ("Vector", "vector0", "VECTOR"), ("Vector1", "vector1", "VECTOR"))
_PRECISE_SHARE = 0.1  # percentages have two decimals
_MIX_PARTS = ("cube0", "vector0", "vector1")
_MAIN_MEMORY_REQUEST_BYTES = 128


def read_basic_info(content: Json, into: Readings) -> None:
    kind = kernel_type(text(content.get("op_type")))
    block_dim = number(content.get("block_dim"))
    into.offer_facts(
        name=text(content.get("name")),
        chip=text(content.get("soc")),
        kernel_type=kind,
        duration_us=number(content["duration"]),
        block_dim=None if math.isnan(block_dim) else int(block_dim),
        device=text(content.get("device_id")),
        current_mhz=number(content.get("cur_freq")),
        rated_mhz=number(content.get("rated_freq")),
    )
    detail = content.get("mix_block_detail") or content.get("block_detail") or []
    if isinstance(detail, list):
        rows = [(entry["block_id"], entry["duration"]) for entry in detail]
    else:
        head = detail["head_name"]
        has_id, times = head[0] == "Block ID", [index for index, name in enumerate(head) if "Duration" in name]
        cells = (row["value"] for row in detail["row"])
        rows = [(row[0] if has_id else 0, [row[index] for index in times if index < len(row)]) for row in cells]
    parts = _MIX_PARTS if kind == "mix" else (part_named(kind),)
    for block_id, times_us in rows:
        for part, time_us in zip(parts, map(number, times_us), strict=False):
            if not math.isnan(time_us):
                into.sub_blocks[block_number(block_id), part].offer("time_us", time_us)


def read_compute_shares(content: Json, into: Readings) -> None:
    for block, part, item in _compute_items(content):
        # The oldest files give a fraction, and call it a count.
        fraction = number(item["value"]) * (0.01 if number(item.get("unit")) == 3 else 1)
        _add_counter(into, f"Compute shares, {part}", item["name"], Unit.FRACTION, block, fraction)
        if pipe := _computing_pipe(item["name"], part):
            into.sub_blocks[block, part].offer(("busy_cycles", pipe), number(item.get("origin_value")))
            into.sub_blocks[block, part].offer(("stated_ratio", pipe), fraction)
            if fraction > _PRECISE_SHARE:
                into.sub_blocks[block, part].offer("implied_cycles", number(item.get("origin_value")) / fraction)
        elif item["name"] == "Cube Wait":
            into.sub_blocks[block, part].offer(("wait_ratio", "CUBE"), fraction)


def read_compute_counts(content: Json, into: Readings) -> None:
    for block, part, item in _compute_items(content):
        name, value = item["name"], number(item["value"])
        is_stall = name.lower().endswith(" block")  # cycles, though its unit says count
        unit = Unit.CYCLES if is_stall else _COUNT_UNITS.get(int(item.get("unit", -1)), Unit.UNKNOWN)
        table = f"Conflicts, {part}" if is_stall else f"Compute counts, {part}"
        _add_counter(into, table, name, unit, block, value / 100 if unit is Unit.FRACTION else value)
        if pipe := _computing_pipe(name, part):
            into.sub_blocks[block, part].offer(("instructions", pipe), value)
        elif name == "Vector Wait" and value:  # cut to whole microseconds, so 0 says nothing
            into.sub_blocks[block, part].offer("vector_wait_us", value)
        elif name.lower().endswith("all block"):
            into.sub_blocks[block, part].offer("conflict_cycles", value)


def _compute_items(content: Json) -> list[tuple[int, str, Json]]:
    numbers, items = BlockNumbers(), []
    for entry in content["subblock_detail"]:
        item, part = entry.get("data_detail", entry), part_named(entry["block_type"])
        items.append((numbers.of(entry["block_id"], (part, item["name"])), part, item))
    return items


def _computing_pipe(name: str, part: str) -> str | None:
    match = _ALL_ACTIVE.fullmatch(name)
    pipe = (match[1] or part[:-1]).upper() if match else None
    return pipe if pipe in COUNTED_PIPES else None


def read_memory_paths(content: Json, into: Readings) -> None:
    numbers = BlockNumbers()
    for entry in content["core_memory_map"]:
        block, kind = numbers.of(entry["core_no"]), kernel_type(entry.get("op_type"))
        into.family = into.family or family_of(entry.get("soc", ""))
        # Early files have numbers for ids, fractions for percentages, and bandwidths of an unknown scale.
        is_early = isinstance(entry["core_no"], int) and not any(key in entry for key, _, _ in _UNITS_OF_BLOCK)
        percent = 1 if is_early else 0.01
        for key, mix_part, pipe in _UNITS_OF_BLOCK:
            unit = entry.get(key) or {}
            if (cycles := number(unit.get("total_cycles"))) > 0:
                figures = into.sub_blocks[block, mix_part if kind == "mix" else part_named(kind)]
                figures.offer("cycles", cycles)
                figures.offer(("busy_cycles", pipe), number(unit.get("cycle")))
        cache = entry.get("L2cache") or {}
        if number(cache.get("total_request")) > 0 and not is_early:  # there it is of the writes only
            for part in _MIX_PARTS if kind == "mix" else (part_named(kind),):
                if kind != "mix" or (block, part) in into.sub_blocks:
                    key = "block_hit_rate" if kind == "mix" else "hit_rate"
                    into.sub_blocks[block, part].offer(key, number(cache.get("hit_ratio")) * percent)
        for path in entry["memory_unit"]:
            if number(path.get("display")) != 0:
                figures = into.paths[int(path["memory_path"])][block]
                figures.offer("requests", number(path.get("request")))
                if not is_early:
                    figures.offer("gib_per_s", number(path.get("bandwidth")))
                    figures.offer("stated_share", number(path.get("peak_ratio")) * percent)


def read_memory_tables(content: Json, into: Readings) -> None:
    numbers = BlockNumbers()
    for entry in content["table_per_block"]:
        block, kind = numbers.of(entry["block_id"]), kernel_type(entry.get("table_op_type"))
        is_early = any("hit rate" in table["header_name"] for table in entry["table_detail"])
        for table in entry["table_detail"]:
            title, columns = table["table_name"], table["header_name"][1:]
            into.counts_all_reads |= title.startswith("HBM")
            for row in table["row"]:
                cells = row["value"]
                if is_early and len(cells) > len(columns):  # a figure with no title comes before the last
                    cells = [*cells[: len(columns) - 1], cells[-1], *cells[len(columns) - 1 : -1]]
                values = {}
                for index, (column, cell) in enumerate(zip_longest(columns, cells)):
                    column = column or f"column {index + 1}"
                    unit, factor = glossary.unit_of(column)
                    column = glossary.without_unit(column)
                    values[column] = number(cell) * (1 if is_early and unit is Unit.FRACTION else factor)
                    shown = str(cell) if is_word(cell) else values[column]
                    _add_counter(into, title, f"{row['name']}: {column}", unit, block, shown)
                _use_row(into, block, kind, title, row["name"], values)


def _part_of_table(title: str, kind: str | None) -> str:
    if kind != "mix":
        return part_named(kind)
    return "cube0" if "Cube" in title else "vector1" if title.endswith("1") else "vector0"


def _use_row(into: Readings, block: int, kind: str | None, title: str, row: str, values: dict[str, float]) -> None:
    nan, place, is_mix = math.nan, (block, _part_of_table(title, kind)), kind == "mix"
    if title.startswith("Pipe") and (pipe := row.upper()) in COUNTED_PIPES:
        figures, cycles, rate = into.sub_blocks[place], values.get("cycle", nan), values.get("active rate", nan)
        figures.offer(("busy_cycles", pipe), cycles)
        figures.offer(("wait_cycles", pipe), values.get("wait cycles", nan))
        if rate or not cycles > 0:  # a rate above 100% is written as 0
            figures.offer(("stated_ratio", pipe), rate)
        if pipe != "SCALAR":  # not counted, and written as 0
            figures.offer(("instructions", pipe), values.get("instructions", nan))
    elif title.startswith(("GM", "HBM")) and "Main Memory" in row:
        moved_bytes = values.get("requests", nan) * _MAIN_MEMORY_REQUEST_BYTES
        into.sub_blocks[place].offer("read_bytes" if "Read" in row else "written_bytes", moved_bytes)
    elif row in ("UB Read Scalar", "UB Write Scalar"):
        into.sub_blocks[place].offer("scalar_reads" if "Read" in row else "scalar_writes", values.get("requests", nan))
    elif title.startswith("Scalar") and "Internuclear" in row:
        into.sub_blocks[place].offer(("cross_core_us", row), values.get("time", nan))
    elif row == "L2 Cache Total" and not is_mix and values.get("total", 0) > 0:
        into.sub_blocks[place].offer("hit_rate", values.get("hit rate", nan))
    elif row.lower() == "icache total" and not is_mix:  # a mix kernel's is of the whole block
        into.sub_blocks[place].offer("icache_miss_rate", share(values.get("miss", nan), values.get("total", nan)))


def read_core_loads(content: Json, into: Readings) -> None:
    is_mix, numbers = kernel_type(content.get("op_type")) == "mix", BlockNumbers()
    for entry in content["op_detail"]:
        place = numbers.of(entry["core_id"])
        for core in entry["core_detail"]:
            part = part_named(f"{core['subcore_type']}{core['subcore_id']}")
            # Only a mix kernel has an entry a block; in others, the blocks of one core are summed.
            figures = (into.sub_blocks if is_mix else into.cores)[place, part]
            figures.offer("cycles", number(core.get("cycles")))
            figures.offer("bytes", number(core.get("throughput")))
            figures.offer("hit_rate", number(core.get("L2cache_hit_rate")) / 100 or math.nan)  # 0: not collected
            for name, value in (core.get("simt_vf_instructions") or {}).items():
                _add_counter(into, f"Compute counts, {part}", f"SIMT {name}", Unit.UNKNOWN, place, number(value))


def _add_counter(into: Readings, table: str, name: str, unit: Unit, block: int, value: float | str) -> None:
    topic, meaning = glossary.topic_and_meaning(table, name)
    into.counters[Counter(topic, table, name, unit, meaning)][block] = value
