"""Figures per source line and per instruction. Hardware gives execution counts, but no cycles."""

from typing import Any

import numpy as np

from insightlite.model.code import Frame, LineTable
from insightlite.readers.formats.msprof.declared_columns import declared_fields

Json = dict[str, Any]

_EXECUTED = "Instructions Executed"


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
