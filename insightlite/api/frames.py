"""Tables as DataFrames, whose column types do not depend on their content."""

import numpy as np
import pandas as pd

from insightlite.output.export.tables import Data

_WHOLE = ("line", "instructions", "cycles", "count", "block")
_REAL = ("_us", "ratio", "share")
_TEXTS = ("core", "pipe", "name", "class", "address", "file", "operands", "code")
_FLAGS = ("stub", "doubtful", "inferred")


def frame_of(data: Data) -> pd.DataFrame:
    chunks = list(data.chunks)
    columns = {key: np.concatenate([chunk[key] for chunk in chunks] or [np.empty(0, object)]) for key in data.keys}
    series = {key: pd.Series(values, dtype=_type_of(key)) for key, values in columns.items()}
    return pd.DataFrame(
        {key: column.infer_objects() if key not in _TEXTS else column for key, column in series.items()}
    )


def _type_of(key: str) -> str:
    if key.endswith(_REAL) or key in ("before", "after"):
        return "float64"
    return "Int64" if key.endswith(_WHOLE) else "boolean" if key in _FLAGS else "object"
