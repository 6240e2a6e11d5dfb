"""The columns that a container's line and instruction tables declare. Records carry more keys than are meant."""

import json
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from insightlite.model.fields import Field, Unit
from insightlite.readers.input.values import number, text
from insightlite.support.i18n import N_, _

_HIDDEN, _INTEGER, _FLOAT, _TEXT, _PERCENT, _JSON, _PERCENT_WITH_DETAILS = 0, 1, 2, 3, 4, 5, 100
_MEANINGS = {
    "Source": N_("The instruction and its operands."),
    "Pipe": N_("The pipe that runs it."),
    "Instructions Executed": N_("How often it ran."),
    "Process Bytes": N_("The bytes moved to or from GM. The counter has 32 bits and can wrap."),
    "L2Cache Hit Rate": N_("From the collector's software model of L2, so it need not match the counters."),
    "GPR Count": N_("Registers in use. It means something on the 950 only."),
    "Stall Sampling(All Samples)": N_("Its share of the kernel's samples."),
    "Stall Sampling(Not Issue)": N_("Its share of the kernel's samples in which nothing could be issued."),
}


def declared_fields(types: dict[str, Any], records: Sequence[dict[str, Any]], skipped: Collection[str]) -> list[Field]:
    """Columns with no value at all are left out."""
    fields = []
    for name, kind in types.items():
        if kind != _HIDDEN and name not in skipped:
            cells, meaning = [record.get(name) for record in records], _(_MEANINGS[name]) if name in _MEANINGS else ""
            fields += _fields(name, kind, cells, meaning)
    return [f for f in fields if (any(f.values) if f.unit is Unit.TEXT else not np.isnan(f.values).all())]


def _fields(name: str, kind: int, cells: list[Any], meaning: str) -> list[Field]:
    if kind == _PERCENT_WITH_DETAILS:
        shares = np.array([number((cell or {}).get("Percent")) for cell in cells])
        reasons = np.array([_reasons((cell or {}).get("Details") or {}) for cell in cells], object)
        title = _("{column}: reasons").format(column=name)
        return [Field(name, Unit.FRACTION, shares, meaning), Field(title, Unit.TEXT, reasons, _("Samples by reason."))]
    if kind == _JSON:
        return [Field(name, Unit.TEXT, np.array([json.dumps(cell) if cell else "" for cell in cells], object), meaning)]
    cells = [cell[0] if isinstance(cell, list) and cell else cell for cell in cells]
    if kind == _PERCENT or name == "L2Cache Hit Rate":
        return [Field(name, Unit.FRACTION, np.array([number(cell) / 100 for cell in cells]), meaning)]
    if kind in (_INTEGER, _FLOAT):
        unit = Unit.BYTES if "Bytes" in name else Unit.COUNT if kind == _INTEGER else Unit.UNKNOWN
        return [Field(name, unit, np.array([number(cell) for cell in cells]), meaning)]
    return [Field(name, Unit.TEXT, np.array([text(cell) or "" for cell in cells], object), meaning)]


def _reasons(samples: dict[str, Any]) -> str:
    ranked = sorted(((number(count), reason) for reason, count in samples.items() if number(count) > 0), reverse=True)
    return ", ".join(f"{reason} {count:g}" for count, reason in ranked)
