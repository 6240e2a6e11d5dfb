"""Tables as DataFrames, whose column types do not depend on their content."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from insightlite.model.fields import Unit
from insightlite.tables.table import WHOLE_UNITS, Column, Table

_TYPES = {Unit.US: "float64", Unit.FRACTION: "float64", Unit.FLAG: "boolean", **dict.fromkeys(WHOLE_UNITS, "Int64")}
# Released as plain objects. Other texts get the type that pandas gives strings.
_OBJECTS = ("core", "pipe", "name", "class", "address", "file", "operands", "code")
_FIGURES = ("before", "after")


def frame_of(chunks: Iterable[Table]) -> pd.DataFrame:
    tables = list(chunks)
    data = [table.flat_data() for table in tables]
    columns = tables[0].columns
    return pd.DataFrame({c.key: _series(c, np.concatenate([part[c.key] for part in data])) for c in columns})


def _series(column: Column, values: np.typing.NDArray[np.generic]) -> "pd.Series[float]":
    dtype = "float64" if column.key in _FIGURES else _TYPES.get(column.unit, "object")
    series = pd.Series(values, dtype=dtype)
    return series if column.key in _OBJECTS else series.infer_objects()
