"""A table is declared once, as columns of values. Window, terminal, reports, exports and Python render it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from insightlite.model.fields import Unit
from insightlite.tables import cells
from insightlite.tables.levels import Cell, Heading, TreeLevel
from insightlite.wording import numbers

Row = TypeVar("Row")
Values = Sequence[Any] | NDArray[Any]

WHOLE_UNITS = (Unit.COUNT, Unit.CYCLES, Unit.INDEX)


@dataclass(frozen=True, eq=False)
class Column:
    key: str  # for programs, so it never changes
    title: str
    unit: Unit
    values: Values  # None or NaN is unknown
    definition: str = ""
    cell: Callable[[int], Cell] | None = None  # for people, where the unit's usual cell will not do
    nested: tuple[str, str] | None = None  # in a JSON document: the object that holds it, and its key there

    def cell_at(self, row: int) -> Cell:
        return self.cell(row) if self.cell else cells.of_unit(self.values[row], self.unit)

    def plain(self) -> NDArray[Any]:
        """For programs: unrounded, with None for what is unknown. An array of objects is taken to be so already."""
        values = self.values
        if isinstance(values, np.ndarray):
            if values.dtype == object or (self.unit is Unit.US and not np.isnan(values).any()):
                return values
            values = values.tolist()
        return np.fromiter((_plain(value, self.unit) for value in values), object, len(values))


def _plain(value: Any, unit: Unit) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or value != value:
        return None
    if unit is Unit.ADDRESS:
        return hex(value) if value >= 0 else None
    return round(value) if unit in WHOLE_UNITS else value


class ColumnsOf(Generic[Row]):
    """Declares columns over a list of objects, each by a function of one of them."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows

    def __call__(
        self,
        key: str,
        title: str,
        unit: Unit,
        value: Callable[[Row], Any],
        definition: str = "",
        cell: Callable[[Row], Cell] | None = None,
        nested: tuple[str, str] | None = None,
    ) -> Column:
        rows = self._rows
        cell_at = (lambda index: cell(rows[index])) if cell else None
        return Column(key, title, unit, [value(row) for row in rows], definition, cell_at, nested)


@dataclass(frozen=True, eq=False)
class Table(TreeLevel):
    columns: Sequence[Column]  # programs get all. A new one goes last, because released orders hold
    shown: Sequence[str] = ()  # the keys of those that people see, in their order; empty is all
    title: str = ""
    note: str = ""
    row_keys: Values | None = None  # what each row stands for, if not its number
    below: Callable[[int], TreeLevel] | None = None  # the level that a row opens to
    opens: Callable[[int], object] = lambda row: True  # whether it has one
    taken: NDArray[np.intp] | None = None  # which rows of the columns it has, in which order; None is all

    def __len__(self) -> int:
        return len(self.columns[0].values if self.taken is None else self.taken)

    def __getitem__(self, key: str) -> Column:
        return next(column for column in self.columns if column.key == key)

    def take(self, rows: Sequence[int] | NDArray[np.intp]) -> "Table":
        chosen = np.asarray(rows, np.intp)
        return replace(self, taken=chosen if self.taken is None else self.taken[chosen])

    def first(self, count: int) -> "Table":
        return self.take(range(min(count, len(self))))

    def leading(self, *keys: str) -> "Table":
        """With these columns first."""
        return replace(self, columns=[*(self[key] for key in keys), *(c for c in self.columns if c.key not in keys)])

    def without_empty(self) -> "Table":
        """Without the columns in which people would see nothing."""
        rows = [self.source_row(row) for row in range(len(self))]
        return replace(self, shown=[c.key for c in self.shown_columns if any(c.cell_at(row).text for row in rows)])

    def without_times(self) -> "Table":
        """For a profile with no clock, whose times are ticks."""
        unknown = np.full(len(self.columns[0].values), None)
        return replace(self, columns=[replace(c, values=unknown) if c.unit is Unit.US else c for c in self.columns])

    def in_parts(self, rows: int) -> Iterator["Table"]:
        """For programs, of a table in its own order. There is at least one."""
        for first in range(0, max(1, len(self)), rows):
            yield Table([replace(c, values=c.values[first : first + rows], cell=None) for c in self.columns])

    def source_row(self, row: int) -> int:
        """Its place in the columns."""
        return row if self.taken is None else int(self.taken[row])

    def data(self) -> dict[str, NDArray[Any]]:
        rows = slice(None) if self.taken is None else self.taken
        return {column.key: column.plain()[rows] for column in self.columns}

    def flat_data(self) -> dict[str, NDArray[Any]]:
        """For files and frames, whose cells hold no lists."""
        data = self.data()
        for key, values in data.items():
            if len(values) and isinstance(values[0], list):
                data[key] = np.array(["; ".join(parts) or None for parts in values], object)
        return data

    def records(self) -> list[dict[str, Any]]:
        """The rows of a JSON document."""
        records: list[dict[str, Any]] = [{} for _row in range(len(self))]
        for column, values in zip(self.columns, self.data().values(), strict=True):
            for record, value in zip(records, values.tolist(), strict=True):
                if column.nested:
                    record.setdefault(column.nested[0], {})[column.nested[1]] = value
                else:
                    record[column.key] = value
        return records

    @cached_property
    def shown_columns(self) -> list[Column]:
        return [self[key] for key in self.shown] or list(self.columns)

    @property
    def headings(self) -> list[Heading]:
        return [
            Heading(c.title or c.key, c.definition, numbers.unit_symbol(c.unit), is_text=c.unit is Unit.TEXT)
            for c in self.shown_columns
        ]

    def cell_rows(self, first: int = 0, last: int | None = None) -> list[list[Cell]]:
        columns = range(len(self.shown_columns))
        return [[self.cell(row, column) for column in columns] for row in range(len(self))[first:last]]

    def cell(self, row: int, column: int) -> Cell:
        return self.shown_columns[column].cell_at(self.source_row(row))

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        chosen = self.shown_columns[column]
        if chosen.unit is Unit.TEXT:
            return [str(chosen.values[self.source_row(row)] or "") for row in range(len(self))]
        return np.asarray(chosen.values, float)[slice(None) if self.taken is None else self.taken]

    def key(self, row: int) -> Hashable:
        key = self.source_row(row) if self.row_keys is None else self.row_keys[self.source_row(row)]
        return int(key) if isinstance(key, np.integer) else key

    def has_children(self, row: int) -> bool:
        return self.below is not None and bool(self.opens(self.source_row(row)))

    def children(self, row: int) -> TreeLevel:
        assert self.below
        return self.below(self.source_row(row))
