"""A named column of figures that knows its unit and its meaning."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]  # NaN is "not measured"


class Unit(Enum):
    COUNT = "count"
    CYCLES = "cycles"
    US = "us"
    FRACTION = "fraction"
    BYTES = "bytes"
    GIB_PER_S = "GiB/s"
    OPERATIONS = "operations"
    UNKNOWN = "unknown"  # a number, shown as it came
    TEXT = "text"
    INDEX = "index"  # a whole number that names something, such as a line
    ADDRESS = "address"  # negative if there is none
    FLAG = "flag"


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    unit: Unit
    values: Any  # Values, or for Unit.TEXT a sequence of strings
    meaning: str = ""


def known(value: float | np.floating[Any] | None) -> float | None:
    """None for NaN, which must reach neither JSON nor the screen."""
    return None if value is None or not np.isfinite(value) else float(value)
