"""The columns that a container's line and instruction tables declare. Records carry more keys than are meant."""

import json
import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from insightlite.model.code import Frame, InstructionTable
from insightlite.model.fields import Field, Unit
from insightlite.readers.files.values import number, text
from insightlite.support.i18n import N_, _

_HIDDEN, _INTEGER, _FLOAT, _TEXT, _PERCENT, _JSON, _PERCENT_WITH_DETAILS = 0, 1, 2, 3, 4, 5, 100
_USUAL_COLUMNS = {"Source": _TEXT, "Pipe": _TEXT, "Instructions Executed": _INTEGER, "Cycles": _INTEGER}
_NOT_SUMMED: dict[str, Callable[[list[float]], float]] = {
    "GPR Count": max,
    "UB Read Conflict": max,
    "UB Write Conflict": max,
    "Vector Utilization Percentage": min,
}
_GARBAGE_FOR_MARKS = ("ICacheCycles", "CcuCycles", "ScalarCycles", "RealStallCycles")
_MEANINGS = {
    "Cycles": N_("Summed durations. Overlaps count many times, and flags and barriers count their whole stall."),
    "Vector Utilization Percentage": N_(
        "The least bytes of an execution over those of 255 repeats. It is not lane use."
    ),
    "UB Read Conflict": N_("At most how many more than one source block of a repeat share a bank group."),
    "UB Write Conflict": N_("At most how many more than one target block of a repeat share a bank group."),
    "ICacheCycles": N_("Cycles from fetch to dispatch."),
    "CcuCycles": N_("Cycles from dispatch to start."),
    "ScalarCycles": N_("Cycles from fetch to start."),
    "RealStallCycles": N_("Cycles since the warp's previous issue."),
    "TheoreticalStallCycles": N_("The stall that the compiler planned."),
    "Source": N_("The instruction and its operands."),
    "Pipe": N_("The pipe that runs it."),
    "Instructions Executed": N_("How often it ran."),
    "Process Bytes": N_("The bytes moved to or from GM. The counter has 32 bits and can wrap."),
    "L2Cache Hit Rate": N_("From the collector's software model of L2, so it need not match the counters."),
    "GPR Count": N_("The most registers in use. On a board it means something on the 950 only."),
    "Stall Sampling(All Samples)": N_("Its share of the kernel's samples."),
    "Stall Sampling(Not Issue)": N_("Its share of the kernel's samples in which nothing could be issued."),
}


def declared_fields(
    types: dict[str, Any], records: Sequence[dict[str, Any]], skipped: Collection[str], core: int | None = None
) -> list[Field]:
    """Of one core, or of all together. Columns with no value at all are left out."""
    fields = []
    for name, kind in types.items():
        if kind != _HIDDEN and name not in skipped:
            cells, meaning = [record.get(name) for record in records], _(_MEANINGS[name]) if name in _MEANINGS else ""
            if kind in (_INTEGER, _FLOAT, _PERCENT):
                cells = [_combined(name, cell, core) for cell in cells]
            if name in _GARBAGE_FOR_MARKS:
                cells = [
                    None if record.get("Pipe") == "USERMARK" else cell
                    for record, cell in zip(records, cells, strict=True)
                ]
            fields += _fields(name, kind, cells, meaning)
    return [f for f in fields if (any(f.values) if f.unit is Unit.TEXT else not np.isnan(f.values).all())]


def _combined(name: str, cell: Any, core: int | None) -> Any:
    if not isinstance(cell, list):
        return cell
    values = [value for value in map(number, cell if core is None else cell[core : core + 1]) if not math.isnan(value)]
    return _NOT_SUMMED.get(name, sum)(values) if values else None


def instruction_table(content: dict[str, Any], core_name: str | None = None) -> InstructionTable | None:
    cores = content.get("Cores") or []
    if core_name is not None and core_name not in cores:
        return None
    core = None if core_name is None else cores.index(core_name)
    records = sorted(content["Instructions"] or (), key=lambda record: int(record["Address"], 0))
    records = [record for record in records if core is None or record["Instructions Executed"][core]]
    if not records:
        return None
    types = content.get("Instructions Dtype", {}).get("Instructions") or _USUAL_COLUMNS
    types = {name: types[name] for name in (*_USUAL_COLUMNS, *types) if name in types}
    places = (record.get("AscendC Inner Code") for record in records)
    return InstructionTable(
        address=np.array([int(record["Address"], 0) for record in records], np.int64),
        frames=[Frame.parse(place) if place else None for place in places],
        fields=declared_fields(types, records, ("Address", "AscendC Inner Code"), core),
    )


def _fields(name: str, kind: int, cells: list[Any], meaning: str) -> list[Field]:
    if kind == _PERCENT_WITH_DETAILS:
        shares = np.array([number((cell or {}).get("Percent")) for cell in cells])
        reasons = np.array([_reasons((cell or {}).get("Details") or {}) for cell in cells], object)
        title = _("{column}: reasons").format(column=name)
        return [Field(name, Unit.FRACTION, shares, meaning), Field(title, Unit.TEXT, reasons, _("Samples by reason."))]
    if kind == _JSON:
        return [Field(name, Unit.TEXT, np.array([json.dumps(cell) if cell else "" for cell in cells], object), meaning)]
    if kind == _PERCENT or name == "L2Cache Hit Rate":
        return [Field(name, Unit.FRACTION, np.array([number(cell) / 100 for cell in cells]), meaning)]
    if kind in (_INTEGER, _FLOAT):
        unit = Unit.BYTES if "Bytes" in name else Unit.COUNT if kind == _INTEGER else Unit.UNKNOWN
        return [Field(name, unit, np.array([number(cell) for cell in cells]), meaning)]
    return [Field(name, Unit.TEXT, np.array([text(cell) or "" for cell in cells], object), meaning)]


def _reasons(samples: dict[str, Any]) -> str:
    ranked = sorted(((number(count), reason) for reason, count in samples.items() if number(count) > 0), reverse=True)
    return ", ".join(f"{reason} {count:g}" for count, reason in ranked)
