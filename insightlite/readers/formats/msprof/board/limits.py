"""A run's bytes and operations for the whole chip, the chip's peaks, and the roofline that follows from them."""

import math
import re
from dataclasses import replace

import numpy as np

from insightlite.model.board import Board, Limit, RooflineChart, RoofPoint
from insightlite.model.fields import Unit, Values, known
from insightlite.readers.formats.msprof.board.chips import Family, bandwidths_of, chip_named
from insightlite.readers.formats.msprof.board.readings import Readings

_CUBE_OPS_PER_CYCLE = 8192  # in FP16; twice that in INT8
# Lanes, by the container's name of a type and by the CSV's.
_VECTOR_LANES = (("fp32", "fp32", 64), ("fp16", "fp16", 128), ("s32", "int32", 64), ("s16", "int16", 128))
_ALL_VECTOR_LANES = (*_VECTOR_LANES, ("misc", "misc", 32))
_TERA_US = 1e6  # 10¹² a second, in a microsecond
_ROOF_OF = {"GM": r"(GM|HBM) Read \+ Write", "L2": r"L2 Read \+ Write"}
_PEAK_OF = {"cube": r"Cube_(?!.*Vec_).*", "vector": r"Vec_(?!.*Cube_).*"}


def with_limits(board: Board, readings: Readings, mhz: float) -> Board:
    duration_us = board.facts.duration_us
    if not duration_us or board.sub_blocks.is_doubtful.any():
        return board
    loaded, stored = _core_traffic(board)
    from_gm, to_gm = (math.nan, math.nan) if readings.counts_all_reads else _gm_traffic(board)
    amounts = {"GM": from_gm + np.nan_to_num(to_gm), "L2": loaded + np.nan_to_num(stored)}
    limits = [_memory_limit(board, name, amount, duration_us) for name, amount in amounts.items()]
    if readings.family in (None, Family.A910B):  # other chips count their operations in other ways
        limits += _compute_limits(board, mhz, duration_us)
    limits = [limit for limit in limits if limit.amount > 0 or (limit.is_memory and limit.amount == 0)]
    derived = [] if board.rooflines else _rooflines(limits)
    return replace(
        board,
        limits=limits,
        loaded_bytes=known(loaded),
        loaded_from_gm_bytes=known(np.minimum(from_gm, loaded)),  # misses include instruction fetches
        rooflines=board.rooflines or derived,
        is_roofline_derived=bool(derived),
    )


def _total(columns: list[Values]) -> float:
    values = np.concatenate([np.empty(0), *columns])
    return math.nan if np.isnan(values).all() else float(np.nansum(values))


def _core_traffic(board: Board) -> tuple[float, float]:
    """By the copy paths, and no more than the cores' own counters: early files count those paths in other units."""
    paths = [t for t in board.transfers if not t.is_estimate and "GM" not in (t.source, t.target)]
    copied = (
        _total([path.moved_bytes for path in paths if path.source == "L2"]),
        _total([path.moved_bytes for path in paths if path.target == "L2"]),
    )
    counted = _total([board.sub_blocks.read_bytes]), _total([board.sub_blocks.written_bytes])
    loaded, stored = (float(np.fmin(a, b or math.nan)) for a, b in zip(copied, counted, strict=True))
    return loaded, stored


def _gm_traffic(board: Board) -> tuple[float, float]:
    return (
        _total([path.moved_bytes for path in board.transfers if path.source == "GM"]),
        _total([path.moved_bytes for path in board.transfers if path.target == "GM"]),
    )


def _memory_limit(board: Board, name: str, amount: float, duration_us: float) -> Limit:
    """The file's own roof goes before the figures for its chip."""
    points = (point for chart in board.rooflines for point in chart.points)
    if point := next((point for point in points if re.fullmatch(_ROOF_OF[name], point.path)), None):
        rate = point.tops / point.ops_per_byte
        return Limit(name, rate * duration_us * _TERA_US, rate, point.tb_per_s)
    peak, other = bandwidths_of(board.facts.chip or "").get(name, (None, None))
    rate = amount / duration_us / _TERA_US
    if peak and other and (_has_other_memory(board) or peak < rate <= other):
        peak, other = other, None
    return Limit(name, amount, rate, peak, other)


def _has_other_memory(board: Board) -> bool:
    """The share that the file states for one path betrays which peak the collector used."""
    usual = chip_named(board.facts.chip or "").peaks.get(("L2", "L1"), math.nan)
    with np.errstate(all="ignore"):
        implied = [t.gib_per_s / t.peak_share for t in board.transfers if (t.source, t.target) == ("L2", "L1")]
    peaks = [peak for values in implied for peak in values.tolist() if math.isfinite(peak)]
    return bool(peaks and np.median(peaks) > 1.05 * usual)


def _counter(board: Board, table: str, name: str) -> float:
    """Summed over all sub-blocks."""
    fields = (field for each in board.tables if each.title.startswith(table) for field in each.fields)
    return _total([f.values for f in fields if f.unit is not Unit.TEXT and re.fullmatch(name, f.name, re.IGNORECASE)])


def _compute_limits(board: Board, mhz: float, duration_us: float) -> list[Limit]:
    sub_blocks, cube_cycles = board.sub_blocks, math.nan
    if "CUBE" in sub_blocks.pipes:
        cube_cycles = _total([sub_blocks.pipes["CUBE"].ratio * sub_blocks.time_us]) * mhz
    has_integers = _counter(board, "", "Cube INT|aic_cube_int8_ratio") > 0
    cube_width = _CUBE_OPS_PER_CYCLE * (2 if has_integers else 1)
    limits, points = [], [point for chart in board.rooflines for point in chart.points]
    for side, (operations, width) in {"cube": (cube_cycles * cube_width, cube_width), "vector": _vector(board)}.items():
        stated = (point.peak_tops for point in points if re.fullmatch(_PEAK_OF[side], point.peak_name))
        peak = next(stated, known(width * mhz * board.facts.cores.get(side, math.nan) / _TERA_US))
        limits.append(Limit(side, operations, operations / duration_us / _TERA_US, peak))
    return limits


def _vector(board: Board) -> tuple[float, float]:
    """Operations, and the mean lanes of the types that ran. Masks are not counted, so every lane counts as used."""
    lanes = np.array([count for _container, _csv, count in _ALL_VECTOR_LANES])
    repeats = np.nan_to_num([_counter(board, "Compute counts", f"(vector )?{x}") for x, _csv, _n in _ALL_VECTOR_LANES])
    ratios = np.nan_to_num([_counter(board, "", f"aiv_vec_{x}_ratio") for _container, x, _n in _ALL_VECTOR_LANES])
    if repeats[: len(_VECTOR_LANES)].any():
        return float(repeats @ lanes), float(np.average(lanes, weights=repeats))
    if ratios[: len(_VECTOR_LANES)].any():
        return _counter(board, "", "aiv_vec_fops"), float(np.average(lanes, weights=ratios))
    return math.nan, math.nan


def _rooflines(limits: list[Limit]) -> list[RooflineChart]:
    """As the collector draws its first chart: all units together, against each memory."""
    units = [limit for limit in limits if not limit.is_memory]
    if not units or not all(unit.peak for unit in units):
        return []
    peak, rate = sum(unit.peak or 0 for unit in units), sum(unit.rate for unit in units)
    name = " + ".join(unit.name.capitalize() for unit in units)
    points = [
        RoofPoint(f"{memory.name} Read + Write", memory.peak, peak, name, rate / memory.rate, rate)
        for memory in limits
        if memory.is_memory and memory.peak and memory.rate
    ]
    return [RooflineChart("GM/L2", points)] if points else []
