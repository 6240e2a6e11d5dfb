"""From the CSV's cells to columns."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from insightlite.model.fields import Field, Unit, Values
from insightlite.model.launches import Launches, SidePipe
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.files.sheets import TOTAL_WORDS, Sheet, not_numbers, without_percent
from insightlite.readers.files.values import is_word, number
from insightlite.readers.formats.ascend.dialect import PIPE_KINDS
from insightlite.readers.formats.msprof.board.assembly import outlasts
from insightlite.support.errors import file_error
from insightlite.support.i18n import _, ngettext

_RATIO = re.compile(r"(?:(aic|aiv)_)?(scalar|mte[123]|mac|vec|fixpipe)(?:_exe)?_ratio")
_SIDES = {"aic": "cube", "aiv": "vector", None: "core"}
_PIPES = {"mac": "CUBE", "vec": "VECTOR", "fixpipe": "FIXP"}
_NAME, _START = ("op name", "name"), ("task start time(us)", "start time(us)")
_DURATION = ("task duration(us)", "duration(us)")
_SURPLUS = "\0"  # the key of a cell beyond the header
_MANY_ROWS = 0.1
_CORE_TIMES = ("aicore_time(us)", "aiv_time(us)")


class _Cells:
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

    def offsets_us(self, *keys: str) -> Values:
        """From the earliest. Microseconds since 1970 leave a float no room for their decimals."""
        rounded, cells = self.numbers(*keys), self.text(*keys)
        if cells is None or np.isnan(rounded).all():
            return rounded
        origin, offsets = math.floor(np.nanmin(rounded)), rounded - math.floor(np.nanmin(rounded))
        for row, cell in enumerate(self._sheet.plain_numbers(cells).tolist()):
            whole, _point, decimals = cell.strip().partition(".")
            if whole.isdecimal() and decimals.isdecimal():
                offsets[row] = int(whole) - origin + float("." + decimals)
        return offsets

    def step_us(self, *keys: str) -> float:
        """A spreadsheet saves a long number as it shows it: 1.77806E+15."""
        cells = self.text(*keys)
        rounded = (
            re.findall(r"\d(?:[.,](\d+))?[eE]\+?(\d{1,2})\b", " ".join(cells.unique())) if cells is not None else []
        )
        return min((10.0 ** (int(exponent) - len(decimals)) for decimals, exponent in rounded), default=0)

    def are_split(self) -> np.typing.NDArray[np.bool_]:
        """A duration typed as 1,300 with no quotes has become two cells, and its row one longer than the header."""
        is_long, durations = self.table[_SURPLUS] != "", self.text(*_DURATION)
        if durations is None or not is_long.any():
            return np.zeros(len(self.table), np.bool_)
        is_split = is_long & durations.str.fullmatch(r"\s*\d+")
        if is_split.any():
            self.words[str(durations.name)] = f"{durations[is_split].iloc[0]},…"
        return is_split.to_numpy(np.bool_)

    def are_totals(self) -> "pd.Series[bool]":
        """A kernel may be called Sum, but it has a type."""
        names, types = self.text(*_NAME), self.text("task type", "accelerator core", "op type", "type")
        assert names is not None
        first, name = (each.astype(str).str.strip().str.lower() for each in (self.table.iloc[:, 0], names))
        is_labelled = first.isin(TOTAL_WORDS) | name.isin([*TOTAL_WORDS, ""])
        return (
            is_labelled
            if types is None
            else is_labelled & (types.str.strip().isin(["", "0"]) | (first.isin(TOTAL_WORDS) & (first != name)))
        )


def read_launches(sheets: Sequence[Sheet], checkpoint: Callable[[], None]) -> tuple[Launches, list[ProfileWarning]]:
    cells = _Cells(sheets, checkpoint)
    cells.table = cells.table[~cells.are_totals()]
    is_timed = ~np.isnan(cells.numbers(*_DURATION)) & ~cells.are_split()
    untimed = int((cells.table[~is_timed] != "").any(axis=1).sum())
    if not is_timed.any():
        raise file_error(sheets[0].path, _("nothing was collected: it lists no launch with a duration"))
    cells.table = cells.table[is_timed]

    duration_us, names = cells.numbers(*_DURATION), cells.text(*_NAME)
    assert names is not None
    kernel, kernels = pd.factorize(names.str.strip(), sort=True)
    is_doubtful = np.any([outlasts(cells.numbers(key), duration_us) for key in _CORE_TIMES], axis=0)
    start_us = cells.offsets_us(*_START)
    span_us = None if np.isnan(start_us).all() else float(np.nanmax(start_us + duration_us) - np.nanmin(start_us))
    warnings = _warnings(untimed, len(cells.table), int(np.sum(is_doubtful)))
    if span_us is not None and len(start_us) > 1 and cells.step_us(*_START) > span_us / 100:
        span_us = None
        warnings.append(
            WarningCode.NO_DURATION.says(
                _("A spreadsheet has rounded the start times, so the run's duration is not known.")
            )
        )
    headers = {key: name for sheet in sheets for key, name in zip(sheet.keys, sheet.names, strict=True) if key}
    shapes = cells.text("input shapes")
    launches = Launches(
        kernels=list(kernels),
        kernel=kernel,
        duration_us=duration_us,
        ratios=_ratios(cells, is_doubtful),
        span_us=span_us,
        shapes=None if shapes is None else shapes.str.replace(r'["\s]|^N/A$', "", regex=True).tolist(),
        fields=[Field(name, Unit.TEXT, cells.table[key].to_numpy(object)) for key, name in headers.items()],
    )
    if cells.words:
        warnings.append(not_numbers(sheets[0].path, {headers[key]: cell for key, cell in cells.words.items()}))
    return launches, warnings


def _side_pipe(prefix: str | None, name: str) -> SidePipe:
    pipe = _PIPES.get(name, name.upper())
    return SidePipe(_SIDES[prefix], pipe, PIPE_KINDS[pipe])


def _ratios(cells: _Cells, is_doubtful: np.typing.NDArray[np.bool_]) -> dict[SidePipe, Values]:
    """The ratios, not the times: with a block count of 0 every time is 0, and the ratios still hold."""
    ratios = {
        _side_pipe(match[1], match[2]): cells.numbers(key)
        for key in cells.table.columns
        if (match := _RATIO.fullmatch(key))
    }
    # The side that a kernel does not use is written as 0.
    was_used = {side: np.any([r > 0 for p, r in ratios.items() if p.side == side], axis=0) for side, *_pipe in ratios}
    return {pipe: np.where(was_used[pipe.side] & ~is_doubtful, values, np.nan) for pipe, values in ratios.items()}


def _warnings(untimed: int, timed: int, doubtful: int) -> list[ProfileWarning]:
    warnings = []
    if untimed:
        text = ngettext(
            "{count:,} row was left out: it has no duration.",
            "{count:,} rows were left out: they have no duration.",
            untimed,
        )
        code = WarningCode.DAMAGED if untimed > _MANY_ROWS * (timed + untimed) else WarningCode.ROWS_LEFT_OUT
        warnings.append(code.says(text, count=untimed))
    if doubtful:
        text = ngettext(
            "The counters of {count:,} launch contradict its duration. Its pipe ratios are left out.",
            "The counters of {count:,} launches contradict their durations. Their pipe ratios are left out.",
            doubtful,
        )
        warnings.append(WarningCode.DOUBTFUL_COUNTERS.says(text, count=doubtful))
    return warnings
