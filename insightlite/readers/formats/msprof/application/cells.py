"""The cells of a table of launches, however it was saved."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from insightlite.model.fields import Values
from insightlite.readers.files.sheets import TOTAL_WORDS, Sheet, without_percent
from insightlite.readers.files.values import is_word, number

NAME, START = ("op name", "name"), ("task start time(us)", "start time(us)")
DURATION = ("task duration(us)", "duration(us)")
_SURPLUS = "\0"  # the key of a cell beyond the header


class Cells:
    def __init__(self, sheets: Sequence[Sheet], checkpoint: Callable[[], None]) -> None:
        self._sheet, self._checkpoint = sheets[0], checkpoint
        self.words: dict[str, str] = {}  # by column, a cell that should have been a number
        frames = []
        for sheet in sheets:
            for frame in sheet.frames():
                checkpoint()
                frame.columns = pd.Index([*sheet.keys, _SURPLUS])
                frames.append(frame.loc[:, ~frame.columns.duplicated()])
        self.table = (
            pd.concat(frames, ignore_index=True).fillna("")
            if frames
            else pd.DataFrame(columns=[*sheets[0].keys, _SURPLUS])
        )

    def text(self, *keys: str) -> "pd.Series[str] | None":
        self._checkpoint()
        return next((self.table[key] for key in keys if key in self.table), None)

    def labels(self, *keys: str) -> list[str]:
        """With no quotes or blanks. What is not known is empty."""
        if (cells := self.text(*keys)) is None:
            return [""] * len(self.table)
        which, distinct = pd.factorize(cells)
        plain = np.array([re.sub(r'["\s]', "", str(cell)) for cell in distinct], object)
        plain[np.isin([text.upper() for text in plain], ("N/A", "NA"))] = ""
        return list(plain[which])

    def numbers(self, *keys: str) -> Values:
        if (cells := self.text(*keys)) is None:
            return np.full(len(self.table), np.nan)
        column = str(cells.name)
        values = pd.to_numeric(self._sheet.plain_numbers(cells), errors="coerce").to_numpy(float, copy=True)
        unread = np.flatnonzero(np.isnan(values))
        which, distinct = pd.factorize(cells.iloc[unread])
        plain = [without_percent(cell, column) for cell in distinct]
        values[unread] = np.array([number(cell) for cell in plain], float)[which]
        if word := next(filter(is_word, plain), None):
            self.words[column] = word
        return np.where(np.isfinite(values) & (values >= 0), values, np.nan)

    def offsets_us(self, *keys: str) -> tuple[int, Values]:
        """An origin, and the times from it. Microseconds since 1970 leave a float no room for their decimals."""
        rounded, cells = self.numbers(*keys), self.text(*keys)
        if cells is None or np.isnan(rounded).all():
            return 0, rounded
        origin, offsets = math.floor(np.nanmin(rounded)), rounded - math.floor(np.nanmin(rounded))
        for row, cell in enumerate(self._sheet.plain_numbers(cells).tolist()):
            whole, _point, decimals = cell.strip().partition(".")
            if whole.isdecimal() and decimals.isdecimal():
                offsets[row] = int(whole) - origin + float("." + decimals)
        return origin, offsets

    def step_us(self, *keys: str) -> float:
        """A spreadsheet saves a long number as it shows it: 1.77806E+15."""
        cells = self.text(*keys)
        rounded = (
            re.findall(r"\d(?:[.,](\d+))?[eE]\+?(\d{1,2})\b", " ".join(cells.unique())) if cells is not None else []
        )
        return min((10.0 ** (int(exponent) - len(decimals)) for decimals, exponent in rounded), default=0)

    def are_split(self) -> np.typing.NDArray[np.bool_]:
        """A duration typed as 1,300 with no quotes has become two cells, and its row one longer than the header."""
        is_long, durations = self.table[_SURPLUS] != "", self.text(*DURATION)
        if durations is None or not is_long.any():
            return np.zeros(len(self.table), np.bool_)
        is_split = is_long & durations.str.fullmatch(r"\s*\d+")
        if is_split.any():
            self.words[str(durations.name)] = f"{durations[is_split].iloc[0]},…"
        return is_split.to_numpy(np.bool_)

    def are_totals(self) -> "pd.Series[bool]":
        """A kernel may be called Sum, but it has a type."""
        names, types = self.text(*NAME), self.text("task type", "accelerator core", "op type", "type")
        assert names is not None
        first, name = (each.astype(str).str.strip().str.lower() for each in (self.table.iloc[:, 0], names))
        is_labelled = first.isin(TOTAL_WORDS) | name.isin([*TOTAL_WORDS, ""])
        return (
            is_labelled
            if types is None
            else is_labelled & (types.str.strip().isin(["", "0"]) | (first.isin(TOTAL_WORDS) & (first != name)))
        )
