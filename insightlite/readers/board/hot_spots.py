"""Figures per source line and per instruction. Hardware gives execution counts, but no cycles."""

from typing import Any

import numpy as np

from insightlite.model.code import Frame, InstructionTable, LineTable
from insightlite.readers.input.declared_columns import declared_fields

Json = dict[str, Any]

_EXECUTED = "Instructions Executed"
_USUAL_COLUMNS = {"Source": 3, "Pipe": 3, _EXECUTED: 1}


def line_table(content: Json) -> LineTable | None:
    rows = [(file["Source"], row) for file in content["Files"] or () for row in file["Lines"] or ()]
    if not rows:
        return None
    records, cores = [row for _, row in rows], content.get("Cores") or ["ALL"]
    types = content.get("Files Dtype", {}).get("Lines", {})

    def by_core(key: str) -> np.typing.NDArray[np.int64]:
        return np.array([record[key] for record in records], float).reshape(len(rows), len(cores)).astype(np.int64)

    return LineTable(
        cores=cores,
        lines=[Frame(file, int(row["Line"])) for file, row in rows],
        instructions=by_core(_EXECUTED),
        cycles=by_core("Cycles") if types.get("Cycles") else None,
        extras=declared_fields(types, records, ("Line", "Address Range", "Cycles", _EXECUTED))
        if len(cores) == 1
        else [],
    )


def instruction_table(content: Json) -> InstructionTable | None:
    records = sorted(content["Instructions"] or (), key=lambda record: int(record["Address"], 0))
    if not records:
        return None
    types = content.get("Instructions Dtype", {}).get("Instructions") or _USUAL_COLUMNS
    types = {name: types[name] for name in (*_USUAL_COLUMNS, *types) if name in types}
    places = (record.get("AscendC Inner Code") for record in records)
    return InstructionTable(
        address=np.array([int(record["Address"], 0) for record in records], np.int64),
        frames=[Frame.parse(place) if place else None for place in places],
        fields=declared_fields(types, records, ("Address", "AscendC Inner Code")),
    )
