"""What a view of a table asks for: headings, and levels of rows that give a cell at a time."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Heading(NamedTuple):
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


class TreeLevel:
    """The rows under one parent. A flat table is a single level."""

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

    def children(self, row: int) -> "TreeLevel":
        raise NotImplementedError


class NoRows(TreeLevel):
    def __len__(self) -> int:
        return 0

    def sort_keys(self, column: int) -> Sequence[Any]:
        return ()


class ListedRows(TreeLevel):
    """For a few rows, whose cells are made beforehand."""

    def __init__(self, rows: Sequence[Sequence[Cell]]) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def cell(self, row: int, column: int) -> Cell:
        return self._rows[row][column]

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        cells = [row[column] for row in self._rows]
        if any(cell.value is not None for cell in cells):
            return np.array([cell.value for cell in cells], float)
        return [cell.text for cell in cells]


class Sections(TreeLevel):
    """Titles, each of which opens to a level of its own. They keep their order."""

    def __init__(self, titles: Sequence[str], levels: Sequence[TreeLevel]) -> None:
        self._titles, self._levels = titles, levels

    def __len__(self) -> int:
        return len(self._titles)

    def key(self, row: int) -> Hashable:
        return self._titles[row]

    def cell(self, row: int, column: int) -> Cell:
        return Cell("") if column else Cell(self._titles[row], is_bold=True)

    def sort_keys(self, column: int) -> Sequence[Any]:
        return [0] * len(self)

    def has_children(self, row: int) -> bool:
        return True

    def children(self, row: int) -> TreeLevel:
        return self._levels[row]
