"""The cells of a table of launches as columns, however it was saved."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from insightlite.model.fields import Values
from insightlite.model.launches import Labels
from insightlite.readers.files.long_sheets import SURPLUS, LongSheet, WrittenColumn
from insightlite.readers.files.sheets import TOTAL_WORDS, Sheet, without_percent
from insightlite.readers.files.values import is_word, number
from insightlite.readers.trace.shapes import Interner

NAME, START = ("op name", "name"), ("task start time(us)", "start time(us)")
DURATION = ("task duration(us)", "duration(us)")
TYPE, TASK_TYPE = ("op type", "type"), ("task type", "accelerator core")

_ROUNDED = re.compile(r"\d(?:[.,](\d+))?[eE]\+?(\d{1,2})\b")
_AS_WRITTEN = re.compile(r"(?:[0-9]{1,18}\.[0-9]+\t?;)+")
_FIRST, _DECIMALS = "\1", "\2"  # keys: of the first column's texts, and of a start time's decimals

Mask = NDArray[np.bool_]


class Cells:
    """Only the columns that are named are parsed. A column goes by the first of its keys that the table has."""

    def __init__(
        self, sheets: Sequence[Sheet], labels: Iterable[str], numbers: Iterable[str], checkpoint: Callable[[], None]
    ) -> None:
        self._table, self._checkpoint = LongSheet(sheets), checkpoint
        self.words: dict[str, str] = {}  # by column, a cell that should have been a number
        self.start_step_us = math.inf  # a spreadsheet saves a long number as it shows it: 1.77806E+15
        keys = self._table.keys
        self._start, self._first = next((key for key in START if key in keys), None), keys[0]
        self._texts = {key: Interner[str]() for key in (*NAME, *TYPE, *TASK_TYPE, *labels) if key in keys}
        self._texts[SURPLUS] = Interner()
        self._odd: dict[str, dict[int, str]] = {key: {} for key in (*DURATION, *START, *numbers) if key in keys}
        self._columns = self._read()
        self.rows = np.arange(len(self._columns[SURPLUS]), dtype=np.int32)  # of the file

    def _read(self) -> dict[str, NDArray[Any]]:
        starts = [key for key in START if key in self._odd]
        kinds = dict.fromkeys(self._texts, np.int32) | dict.fromkeys([*self._odd, _DECIMALS], np.float64)
        packed, rows = {key: bytearray() for key in (*kinds, _FIRST)}, 0  # they grow in place, unlike arrays
        first_label = [] if self._first in self._odd else [self._first]
        for sheet, frame in self._table.read([*self._texts, *first_label], self._odd, starts):
            self._checkpoint()
            found: dict[str, NDArray[Any]] = {_FIRST: _of_distinct(frame[self._first], _is_total, np.bool_)}
            for key, texts in self._texts.items():
                found[key] = _of_distinct(frame[key], texts.__getitem__, np.int32)
            for key in self._odd:
                if key == self._start:
                    found[key], found[_DECIMALS] = self._split(sheet, frame[key], rows)
                else:
                    found[key] = self._numbers_of(sheet, frame[key], rows)
            for key, values in found.items():
                packed[key] += values.tobytes()
            rows += len(frame)
        return {key: np.frombuffer(data, kinds.get(key, np.bool_)) for key, data in packed.items() if data or not rows}

    def _numbers_of(self, sheet: Sheet, cells: "pd.Series[Any]", first_row: int) -> Values:
        if cells.dtype.kind in "fiu":
            values = cells.to_numpy(float)
        else:
            column, cells = str(cells.name), cells.astype(object).fillna("").map(str)
            values = pd.to_numeric(cells, errors="coerce").to_numpy(float, copy=True)
            unread = np.arange(len(values)) if sheet.has_decimal_commas else np.flatnonzero(np.isnan(values))
            which, distinct = pd.factorize(cells.iloc[unread])
            plain = [without_percent(sheet.plain(cell), column) for cell in distinct]
            values[unread] = np.array([number(cell) for cell in plain], float)[which]
            has_word = np.array([is_word(cell) for cell in plain], np.bool_)[which]
            for row, word in zip(unread[has_word].tolist(), which[has_word].tolist(), strict=True):
                self._odd[column][first_row + row] = plain[word]
        return np.where(np.isfinite(values) & (values >= 0), values, np.nan)

    def _split(self, sheet: Sheet, cells: "pd.Series[str]", first_row: int) -> tuple[Values, Values]:
        """Whole microseconds, and the rest. Those since 1970 leave a float no room for their decimals."""
        texts = cells.tolist()
        joined = ";".join(texts) + ";"
        if _AS_WRITTEN.fullmatch(joined) and joined.count(";") == len(texts) and not sheet.has_decimal_commas:
            whole, rest = np.fromstring(joined.replace(".", ";0."), sep=";").reshape(-1, 2).T
            return whole, rest
        rest, whole = np.modf(rounded := self._numbers_of(sheet, cells, first_row))
        steps = (10.0 ** (int(exponent) - len(decimals)) for decimals, exponent in _ROUNDED.findall(joined))
        self.start_step_us = min(self.start_step_us, min(steps, default=math.inf))
        for row in np.flatnonzero(rounded >= 0).tolist():
            before, _point, after = sheet.plain(texts[row]).strip().partition(".")
            if before.isdecimal() and after.isdecimal():
                whole[row], rest[row] = float(before), float("." + after)
        return whole, rest

    def __len__(self) -> int:
        return len(self.rows)

    def keep(self, is_kept: Mask) -> None:
        if not is_kept.all():
            self.rows = self.rows[is_kept]
            for key in self._columns:
                self._checkpoint()
                self._columns[key] = self._columns[key][is_kept]

    def written(self, key: str) -> WrittenColumn:
        return WrittenColumn(self._table, key, self.rows)

    def text(self, keys: Collection[str]) -> Labels | None:
        key = next((key for key in keys if key in self._texts), None)
        return None if key is None else Labels(self._texts[key].in_order, self._columns[key])

    def labels(self, *keys: str) -> Labels:
        """With no quotes or blanks. What is not known is empty."""
        self._checkpoint()
        return (self.text(keys) or Labels([""], np.zeros(len(self), np.int32))).mapped(_plain_label)

    def numbers(self, *keys: str) -> Values:
        if (key := next((key for key in keys if key in self._odd), None)) is None:
            return np.full(len(self), np.nan)
        if self._odd[key] and len(kept := np.intersect1d(list(self._odd[key]), self.rows)):
            self.words[key] = self._odd[key][int(kept[0])]
        return self._columns[key]

    def starts_us(self) -> tuple[int, Values]:
        """An origin, and the times from it."""
        if np.isnan(whole := self.numbers(*START)).all():
            return 0, whole
        origin = int(np.nanmin(whole))
        return origin, whole - origin + self._columns[_DECIMALS]

    def count_filled(self, is_chosen: Mask) -> int:
        """Of the chosen rows, those that have any cell."""
        return sum(any(self._row(row).values()) for row in self.rows[is_chosen].tolist())

    def are_split(self) -> Mask:
        """A duration typed as 1,300 with no quotes has become two cells, and its row one longer than the header."""
        key, is_split = next((key for key in DURATION if key in self._odd), None), np.zeros(len(self), np.bool_)
        is_long = Labels(self._texts[SURPLUS].in_order, self._columns[SURPLUS]).where(bool)
        for at in np.flatnonzero(is_long & (self.numbers(*DURATION) % 1 == 0)).tolist():
            if key and re.fullmatch(r"\s*\d+", cell := self._row(int(self.rows[at]))[key]):
                is_split[at] = True
                self.words.setdefault(key, f"{cell},…")
        return is_split

    def are_totals(self) -> Mask:
        """A kernel may be called Sum, but it has a type."""
        names, types, leads = self.text(NAME), self.text([*TASK_TYPE, *TYPE]), self._columns[_FIRST].view(np.bool_)
        assert names is not None
        is_labelled: Mask = leads | names.where(lambda name: _is_total(name) or not name.strip())
        if types is None:
            return is_labelled
        return is_labelled & (types.where(lambda text: text.strip() in ("", "0")) | leads & ~names.where(_is_total))

    def _row(self, row: int) -> dict[str, str]:
        self._checkpoint()
        return self._table.row(row)


def _of_distinct(cells: "pd.Series[Any]", function: Callable[[str], Any], kind: type[np.generic]) -> NDArray[Any]:
    which, distinct = pd.factorize(cells, use_na_sentinel=False)
    return np.array([function(str(cell)) for cell in distinct.tolist()], kind)[which]


def _is_total(cell: str) -> bool:
    return cell.strip().lower() in TOTAL_WORDS


def _plain_label(cell: str) -> str:
    plain = re.sub(r'["\s]', "", cell)
    return "" if plain.upper() in ("N/A", "NA") else plain
