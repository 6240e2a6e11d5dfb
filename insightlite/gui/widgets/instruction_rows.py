"""Rows of a profile's own table of instructions."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.model.code import Frame, InstructionTable
from insightlite.model.fields import Field, Unit
from insightlite.output import cells, numbers
from insightlite.output.rows import Cell, Column, Rows
from insightlite.support.i18n import N_, _

_ADDRESS = 0
_TEXT = "Source"
# What a reader looks for first, under short titles, since a pane is narrow.
_LEADING = {
    "Pipe": N_("Pipe"),
    "Cycles": N_("Cycles"),
    "≈ Cycles": N_("≈ Cycles"),
    "Instructions Executed": N_("Count"),
}


def _fields(table: InstructionTable) -> tuple[list[Field], list[Field]]:
    """Those before the line, and those after it."""
    named = {field.name: field for field in table.fields}
    leading = [replace(named[name], name=_(title)) for name, title in _LEADING.items() if name in named]
    if (text := named.get(_TEXT)) and text.unit is Unit.TEXT:
        names = np.array([whole.partition(" ")[0] for whole in text.values], object)
        leading.insert(0, Field(_("Name"), Unit.TEXT, names))
    rest = [field for field in table.fields if field.name not in _LEADING]
    return leading, sorted(rest, key=lambda field: field.name == _TEXT)


def instruction_columns(table: InstructionTable) -> list[Column]:
    leading, rest = (
        [Column(f.name, f.meaning, numbers.unit_name(f.unit), f.unit is Unit.TEXT) for f in part]
        for part in _fields(table)
    )
    line = Column(_("Line"), _("Your line that it comes from; without one, the innermost."), is_text=True)
    return [Column(_("Address"), ""), *leading, line, *rest]


class InstructionRows(Rows):
    def __init__(self, table: InstructionTable, chosen: NDArray[np.intp]) -> None:
        self._table, self._chosen = table, chosen
        leading, rest = _fields(table)
        self._fields = [None, *leading, None, *rest]  # by column

    def __len__(self) -> int:
        return len(self._chosen)

    def key(self, row: int) -> Hashable:
        return int(self._table.address[self._chosen[row]])

    def frame(self, row: int) -> Frame | None:
        return self._table.frames[int(self._chosen[row])]

    def cell(self, row: int, column: int) -> Cell:
        if column == _ADDRESS:
            return Cell(f"{self._table.address[self._chosen[row]]:#x}")
        if (field := self._fields[column]) is None:
            frame = self.frame(row)
            return Cell(frame.short, tip=str(frame)) if frame else Cell(numbers.MISSING, is_muted=True)
        return cells.of_field(field, int(self._chosen[row]))

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        field = self._fields[column]
        if field is None and column != _ADDRESS:
            return [self.frame(row) or Frame("", 0) for row in range(len(self))]
        values = field.values if field else self._table.address
        return values[self._chosen].tolist() if values.dtype == object else values[self._chosen]
