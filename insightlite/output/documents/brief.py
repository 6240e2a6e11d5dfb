"""A document cut down for a reader that pays by the byte. It keeps every key, and counts the rows that it drops."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from insightlite.output.documents.common import Document

MAX_BYTES = 7_900
_MOST_ROWS, _LONGEST_TEXT = 40, 600
_DETAIL = ("critical_path", "tables")  # long and unranked, so their first rows say nothing
_ANSWER = ("findings", "warnings", "warning_codes", "medians")  # cut last
_ANSWER_WEIGHT = 0.1


def brief_json(document: Document, keeps_last: str = "") -> str:
    """`keeps_last` is the key of a list whose last rows matter most."""
    left_out: Counter[str] = Counter()
    brief = _capped({**document, **({keeps_last: document[keeps_last][::-1]} if keeps_last else {})}, "", left_out)
    while len(text := _compact({**brief, "left_out": left_out})) > MAX_BYTES:
        if not (lists := list(_lists_in(brief, ""))):
            break
        name, rows = max(lists, key=lambda each: len(_compact(each[1])) * (_ANSWER_WEIGHT if each[0] in _ANSWER else 1))
        kept = len(rows) * 3 // 4
        left_out[name] += len(rows) - kept
        del rows[kept:]
    return _compact({**brief, keeps_last: brief[keeps_last][::-1], "left_out": left_out}) if keeps_last else text


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _capped(value: Any, name: str, left_out: Counter[str]) -> Any:
    if isinstance(value, dict):
        return {key: _capped(part, f"{name}.{key}".lstrip("."), left_out) for key, part in value.items()}
    if isinstance(value, list):
        kept = 0 if name in _DETAIL and len(value) > _MOST_ROWS // 4 else _MOST_ROWS
        if len(value) > kept:
            left_out[name] += len(value) - kept
        return [_capped(row, name, left_out) for row in value[:kept]]
    if isinstance(value, float):
        return float(f"{value:.7g}") if abs(value) < 1e7 else value
    return value[:_LONGEST_TEXT] + "…" if isinstance(value, str) and len(value) > _LONGEST_TEXT else value


def _lists_in(value: Any, name: str) -> Iterator[tuple[str, list[Any]]]:
    """The outermost, that have rows."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _lists_in(part, f"{name}.{key}".lstrip("."))
    elif isinstance(value, list) and value:
        yield name, value
