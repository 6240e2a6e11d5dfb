"""What a `FigureTree` shows: columns, and levels of rows that are asked for a cell at a time."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray


class Column(NamedTuple):
    title: str
    definition: str
    sample: str = ""  # the widest usual text; none for the first column, which takes what is left


class Cell(NamedTuple):
    text: str
    bar: float | None = None  # a fraction
    colour: str | None = None  # of the bar; None is the theme's heat
    tip: str = ""
    is_muted: bool = False
    is_bold: bool = False


class Rows:
    """One level of a tree."""

    def __len__(self) -> int:
        raise NotImplementedError

    def cell(self, row: int, column: int) -> Cell:
        raise NotImplementedError

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        """Numbers, or for the first column anything that sorts."""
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
