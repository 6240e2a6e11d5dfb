"""Values that a file may spell as a number or as text, or leave out."""

import math
from typing import Any

MISSING_TEXTS = frozenset({"", "na", "n/a", "#n/a", "nan", "-nan", "inf", "-inf", "null", "none", "-", "-1"})
_UNDERFLOW = 2.0**63  # an unsigned counter that went below zero


def number(value: Any) -> float:
    """NaN for anything that is no measurement, -1 included."""
    try:
        result = float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan
    return result if 0 <= result < _UNDERFLOW else math.nan


def text(value: Any) -> str | None:
    text = "" if value is None else str(value).strip()
    return None if text.lower() in MISSING_TEXTS else text


def is_word(value: Any) -> bool:
    """Whether it is there, and is no number."""
    if text(value) is None:
        return False
    try:
        float(value)
    except (TypeError, ValueError, OverflowError):
        return True
    return False


def share(part: float, whole: float) -> float:
    return part / whole if whole > 0 else math.nan
