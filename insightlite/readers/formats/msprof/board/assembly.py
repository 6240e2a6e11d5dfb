"""From readings to a Board."""

import math
import statistics
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.model.board import Board, CounterTable, Facts, Loads, PipeCounters, SubBlocks, Topic
from insightlite.model.fields import Field, Unit, Values
from insightlite.readers.files.values import share
from insightlite.readers.formats.msprof.board.chips import COUNTED_PIPES, chip_named, family_of
from insightlite.readers.formats.msprof.board.limits import with_limits
from insightlite.readers.formats.msprof.board.paths import transfers_of
from insightlite.readers.formats.msprof.board.readings import CounterValues, Readings
from insightlite.readers.formats.msprof.board.repeats import repeated_counters

_NOT_ON_VECTOR_CORES = ("MTE1", "FIXP", "CUBE")  # the container lists them there, with zeros
# Start-up code keeps the other pipes busy for a few dozen cycles.
_START_UP_US = 0.1
_SHORT_LIVED = 0.1  # of the longest sub-block


def outlasts(core_us: Values, duration_us: Values | float) -> NDArray[np.bool_]:
    """Counters and duration come from different replays, so they may differ a little."""
    return core_us > 1.25 * duration_us + 1


def did_nothing(sub_blocks: SubBlocks) -> bool:
    """Only counters that were collected can say so: no byte written, and no more than start-up code computed."""
    ratios = [sub_blocks.pipes[pipe].ratio for pipe in ("CUBE", "VECTOR", "FIXP", "MTE3") if pipe in sub_blocks.pipes]
    if not ratios or not (sub_blocks.written_bytes == 0).all():
        return False
    return bool((np.fmax.reduce(ratios) * sub_blocks.time_us < _START_UP_US).all())


def counting_mhz(readings: Readings) -> float | None:
    """The clock that the collector turned cycles into times with."""
    if "core0" not in {part for _, part in readings.sub_blocks}:  # there, cycles are summed over blocks and times not
        ratios = [share(figures["cycles"], figures["time_us"]) for figures in readings.sub_blocks.values()]
        if usable := [ratio for ratio in ratios if ratio >= 1]:
            return round(statistics.median(usable))
    return readings.facts.get("current_mhz") or readings.facts.get("rated_mhz")


def board_of(readings: Readings) -> Board:
    chip = chip_named(readings.facts.get("chip", ""))
    readings.family = family_of(readings.facts.get("chip", "")) or readings.family
    facts = Facts(**readings.facts, cores=chip.cores)
    mhz = counting_mhz(readings) or math.nan
    by_block: list[dict[int, Any]] = [*readings.paths.values(), *readings.counters.values()]
    blocks = 1 + max(
        [*(block for block, _ in readings.sub_blocks), *(max(b, default=-1) for b in by_block)], default=-1
    )
    sub_blocks = _sub_blocks(readings, mhz, facts.duration_us or math.nan)
    tables = _tables(readings, blocks)
    board = Board(
        facts=facts,
        blocks=blocks,
        sub_blocks=sub_blocks,
        loads=_loads(readings, sub_blocks, mhz),
        transfers=transfers_of(readings, chip, blocks),
        tables=tables,
        repeats=repeated_counters(tables),
        rooflines=readings.rooflines,
        has_hits_in_gm_paths=readings.counts_all_reads,
        cache_map=readings.cache_map,
        stalls=readings.stalls,
        has_empty_roofline=readings.has_roofline_block and not readings.rooflines,
    )
    return with_limits(board, readings, mhz)


def _complete(figures: CounterValues, part: str, mhz: float) -> None:
    """Cycles are preferred to the file's percentages, which are rounded, and 0 when above 100."""
    figures.offer("time_us", figures["cycles"] / mhz)
    for pipe in COUNTED_PIPES:
        figures.offer(("ratio", pipe), share(figures["busy_cycles", pipe], figures["cycles"]))
        figures.offer(("ratio", pipe), figures["stated_ratio", pipe])
    if part != "core0":
        figures.offer("cycles", figures["time_us"] * mhz)
    figures.offer("cycles", figures["implied_cycles"])
    figures.offer(("wait_ratio", "VECTOR"), share(figures["vector_wait_us"], figures["time_us"]))
    for pipe in COUNTED_PIPES:
        figures.offer(("ratio", pipe), share(figures["busy_cycles", pipe], figures["cycles"]))
        figures.offer(("wait_ratio", pipe), share(figures["wait_cycles", pipe], figures["cycles"]))
        if part.startswith("vector") and pipe in _NOT_ON_VECTOR_CORES:
            for figure in PipeCounters._fields:
                figures.pop((figure, pipe), None)
    figures.offer("conflict_ratio", share(figures["conflict_cycles"], figures["cycles"]))
    figures.offer("bytes", figures["read_bytes"] + figures["written_bytes"])
    if waits := [value for key, value in figures.items() if isinstance(key, tuple) and key[0] == "cross_core_us"]:
        figures.offer("cross_core_wait_ratio", share(sum(waits), figures["time_us"]))


def _column(entries: list[CounterValues], key: Hashable) -> Values:
    return np.array([figures[key] for figures in entries], float)


def _sub_blocks(readings: Readings, mhz: float, duration_us: float) -> SubBlocks:
    places = sorted(place for place, figures in readings.sub_blocks.items() if _has_run(figures))
    entries = [readings.sub_blocks[place] for place in places]
    for (_, part), figures in zip(places, entries, strict=True):
        _complete(figures, part, mhz)
    pipes = {
        pipe: PipeCounters(*(_column(entries, (figure, pipe)) for figure in PipeCounters._fields))
        for pipe in COUNTED_PIPES
        if any(("ratio", pipe) in figures for figures in entries)
    }
    time_us = _column(entries, "time_us")
    sub_blocks = SubBlocks(
        block=np.array([block for block, _ in places], np.intp),
        part=np.array([part for _, part in places], np.str_),
        side=_sides(places),
        time_us=time_us,
        pipes=pipes,
        kinds=COUNTED_PIPES,
        conflict_ratio=_column(entries, "conflict_ratio"),
        icache_miss_rate=_column(entries, "icache_miss_rate"),
        cross_core_wait_ratio=_column(entries, "cross_core_wait_ratio"),
        read_bytes=_column(entries, "read_bytes"),
        written_bytes=_column(entries, "written_bytes"),
        copied_bytes=_column(entries, "copied_bytes"),
        scalar_accesses=_column(entries, "scalar_reads") + _column(entries, "scalar_writes"),
        is_idle=np.zeros(len(places), np.bool_),
        is_doubtful=outlasts(time_us, duration_us),
    )
    return replace(sub_blocks, is_idle=_idle(sub_blocks))


def _sides(places: list[tuple[int, str]]) -> NDArray[np.str_]:
    return np.array([part.rstrip("0123456789") for _, part in places], np.str_)


def _has_run(figures: CounterValues) -> bool:
    """A kernel with one vector core a block still has tables for a second, full of zeros."""
    return any(value > 0 for value in figures.values())


def _idle(sub_blocks: SubBlocks) -> NDArray[np.bool_]:
    """It copied and computed next to nothing while others did, and was short-lived or its whole side is so."""
    ratios = [counters.ratio for pipe, counters in sub_blocks.pipes.items() if pipe != "SCALAR"]
    if len(ratios) < 2:
        return sub_blocks.is_idle
    worked_us = np.fmax.reduce(ratios) * sub_blocks.time_us
    did_little, did_work, side = worked_us < _START_UP_US, worked_us >= _START_UP_US, sub_blocks.side
    if not did_work.any():
        return sub_blocks.is_idle
    is_short = sub_blocks.time_us < _SHORT_LIVED * sub_blocks.time_us[did_work].max()
    is_idle: NDArray[np.bool_] = did_little & (is_short | ~np.isin(side, side[did_work]))
    return is_idle


def _loads(readings: Readings, sub_blocks: SubBlocks, mhz: float) -> Loads:
    if readings.cores:
        places = sorted(readings.cores)
        entries = [readings.cores[place] for place in places]
        time_us, numbers = _column(entries, "cycles") / mhz, np.arange(len(places))
    else:
        counted = np.flatnonzero(sub_blocks.counts)
        places = list(zip(sub_blocks.block[counted].tolist(), sub_blocks.part[counted].tolist(), strict=True))
        entries = [readings.sub_blocks[place] for place in places]
        time_us, numbers = sub_blocks.time_us[counted], sub_blocks.block[counted]
    parts = np.array([part for _, part in places], np.str_)
    return Loads(
        bool(readings.cores),
        numbers,
        parts,
        _sides(places),
        time_us,
        _column(entries, "bytes"),
        _column(entries, "hit_rate"),
        _column(entries, "block_hit_rate"),
    )


def _tables(readings: Readings, blocks: int) -> list[CounterTable]:
    tables: dict[tuple[Topic, str], CounterTable] = {}
    for counter, by_block in readings.counters.items():
        is_text = any(isinstance(value, str) for value in by_block.values())
        values = np.full(blocks, "", object) if is_text else np.full(blocks, np.nan)
        for block, value in by_block.items():
            values[block] = (
                value if not is_text or isinstance(value, str) else "" if math.isnan(value) else f"{value:g}"
            )
        table = tables.setdefault((counter.topic, counter.table), CounterTable(counter.table, counter.topic, []))
        table.fields.append(Field(counter.name, Unit.TEXT if is_text else counter.unit, values, counter.meaning))
    return sorted(tables.values(), key=lambda table: (list(Topic).index(table.topic), ".csv" in table.title))
