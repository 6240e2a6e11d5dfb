"""A CSV table that may have millions of rows: parsed a piece at a time, and only in the columns that are asked for."""

import io
import tempfile
import threading
import weakref
from bisect import bisect_right
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from insightlite.readers.files.sheets import Sheet

SURPLUS = "\0"  # the key of a cell beyond the header

_BYTES_IN_MEMORY, _PIECES_KEPT, _PIECES_AHEAD = 8 * 10**6, 6, 2


class _Piece(NamedTuple):
    sheet: Sheet
    offset: int
    size: int


class LongSheet:
    """Several files may be one table. It keeps a copy of their text, since they may be gone when a row is asked for."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._sheets, self._pieces, self._first_rows = sheets, list[_Piece](), [0]
        self._copy, self._lock = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY), threading.Lock()  # noqa: SIM115
        weakref.finalize(self, self._copy.close)
        self._recent = lru_cache(_PIECES_KEPT)(self._whole_piece)
        self.keys = list(dict.fromkeys(key for sheet in sheets for key in sheet.keys))

    def read(
        self, labels: Collection[str], numbers: Collection[str], texts: Collection[str]
    ) -> Iterator[tuple[Sheet, pd.DataFrame]]:
        """Once. Labels come as categories, and numbers as text wherever a piece spells one of them unusually."""
        for sheet in self._sheets:
            types: dict[str, Any] = dict.fromkeys(numbers, object if sheet.has_decimal_commas else None)
            types |= dict.fromkeys(labels, "category") | dict.fromkeys(texts, object)
            for frame in _parsed_ahead(sheet, self._copied_pieces(sheet), types):
                self._first_rows.append(self._first_rows[-1] + len(frame))
                yield sheet, frame

    def _copied_pieces(self, sheet: Sheet) -> Iterator[bytes]:
        for text in sheet.pieces():
            data = text.encode(errors="replace")
            self._pieces.append(_Piece(sheet, self._copy.tell(), len(data)))
            self._copy.write(data)
            yield data

    def row(self, row: int) -> dict[str, str]:
        """Every cell, as it is written."""
        piece = bisect_right(self._first_rows, row) - 1
        return dict(zip([*self.keys, SURPLUS], self._recent(piece)[row - self._first_rows[piece]], strict=True))

    def column(self, key: str, rows: NDArray[np.integer]) -> NDArray[np.object_]:
        cells, pieces = np.empty(len(rows), object), np.searchsorted(self._first_rows, rows, side="right") - 1
        for piece in np.unique(pieces).tolist():
            own = pieces == piece
            cells[own] = self._recent(piece)[rows[own] - self._first_rows[piece], self.keys.index(key)]
        return cells

    def _whole_piece(self, piece: int) -> NDArray[np.object_]:
        sheet, offset, size = self._pieces[piece]
        with self._lock:
            self._copy.seek(offset)
            data = self._copy.read(size)
        return _parsed(sheet, data, dict.fromkeys([*self.keys, SURPLUS], object)).to_numpy(object)


class WrittenColumn(Sequence[str]):
    """Some rows' cells as they are written, fetched when asked for."""

    def __init__(self, table: LongSheet, key: str, rows: NDArray[np.integer]) -> None:
        self._table, self._key, self._rows = table, key, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._table.column(self._key, self._rows[index])
        return self._table.row(int(self._rows[index]))[self._key]

    def __iter__(self) -> Iterator[str]:
        yield from self[:]


def _parsed_ahead(sheet: Sheet, pieces: Iterator[bytes], types: dict[str, Any]) -> Iterator[pd.DataFrame]:
    """In their order. pandas parses mostly without the GIL, so one piece is used while the next is parsed."""
    ahead: deque[Future[pd.DataFrame]] = deque()
    with ThreadPoolExecutor(1, "table") as pool:
        for data in pieces:
            ahead.append(pool.submit(_parsed, sheet, data, types))
            if len(ahead) > _PIECES_AHEAD:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def _parsed(sheet: Sheet, data: bytes, types: dict[str, Any]) -> pd.DataFrame:
    """`types` has the wanted columns; None lets pandas find numbers. One that the sheet lacks is empty."""
    keys = [*sheet.keys, SURPLUS]
    wanted = {keys.index(key): key for key in types if key in keys}
    # An empty first row as wide as that, or pandas refuses to look for a column that no row has.
    body = io.BytesIO(sheet.delimiter.encode() * len(sheet.keys) + b"\n" + data)
    try:
        frame = pd.read_csv(
            body,
            sep=sheet.delimiter,
            names=range(len(keys)),
            index_col=False,
            usecols=list(wanted),
            dtype={column: types[key] for column, key in wanted.items() if types[key]},
            na_values={column: ["", "N/A"] for column, key in wanted.items() if not types[key]},  # type: ignore[misc]
            keep_default_na=False,
            low_memory=False,
        )
    except ValueError as error:
        raise sheet.invalid(error) from error
    return frame.iloc[1:].rename(columns=wanted).reindex(columns=list(types), fill_value="")
