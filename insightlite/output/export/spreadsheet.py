"""Rows for a spreadsheet, in which a profile's text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence

Value = str | float | int | None

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def inert(value: Value) -> Value:
    if isinstance(value, str) and (value.lstrip().startswith(_STARTS_A_FORMULA) or value.startswith(("\t", "\r"))):
        return "'" + value
    return value


def delimited(rows: Iterable[Sequence[Value]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([map(inert, row) for row in rows])
    return text.getvalue()
