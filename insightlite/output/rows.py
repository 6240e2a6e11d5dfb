"""Tables for people: columns, cells, and levels of rows that are asked for a cell at a time."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Column(NamedTuple):
    title: str
    definition: str
    unit: str = ""  # of the cells' values
    is_text: bool = False  # aligned left


class Cell(NamedTuple):
    text: str
    bar: float | None = None  # a fraction
    colour: str | None = None  # of the bar; None is the theme's heat
    tip: str = ""
    is_muted: bool = False
    is_bold: bool = False
    value: float | None = None  # unrounded, in the column's unit
    elides_end: bool = False  # else the middle, which keeps the ends of names and paths
    tone: int = 0  # of a change: -1 is better, 1 worse


class Table(NamedTuple):
    key: str
    title: str
    note: str
    columns: list[Column]
    rows: list[list[Cell]]


class Rows:
    """One level of a tree."""

    def __len__(self) -> int:
        raise NotImplementedError

    def cell(self, row: int, column: int) -> Cell:
        raise NotImplementedError

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        """An array of numbers, in which NaN goes last, or a list of anything that sorts."""
        raise NotImplementedError

    def key(self, row: int) -> Hashable:
        """What the row stands for. It identifies the row when the figures change."""
        return row

    def tiers(self) -> Sequence[int] | None:
        """Rows of a lower tier come first, whatever the sort."""
        return None

    def has_children(self, row: int) -> bool:
        return False

    def children(self, row: int) -> "Rows":
        raise NotImplementedError


class NoRows(Rows):
    def __len__(self) -> int:
        return 0

    def sort_keys(self, column: int) -> Sequence[Any]:
        return ()


class ListedRows(Rows):
    """For a few rows, whose cells are made beforehand."""

    def __init__(self, rows: Sequence[Sequence[Cell]], below: Sequence[Rows] = ()) -> None:
        self._rows, self._below = rows, below

    def __len__(self) -> int:
        return len(self._rows)

    def cell(self, row: int, column: int) -> Cell:
        return self._rows[row][column]

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        cells = [row[column] for row in self._rows]
        if any(cell.value is not None for cell in cells):
            return np.array([cell.value for cell in cells], float)
        return [cell.text for cell in cells]

    def has_children(self, row: int) -> bool:
        return bool(self._below)

    def children(self, row: int) -> Rows:
        return self._below[row]
