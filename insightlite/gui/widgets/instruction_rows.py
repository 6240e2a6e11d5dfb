"""Rows of a profile's own table of instructions."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.model.code import Frame, InstructionTable
from insightlite.model.fields import Unit
from insightlite.output import cells, numbers
from insightlite.output.rows import Cell, Column, Rows
from insightlite.support.i18n import _

_ADDRESS, _LINE = range(2)


def instruction_columns(table: InstructionTable) -> list[Column]:
    return [
        Column(_("Address"), ""),
        Column(_("Line"), _("The innermost line that it comes from."), is_text=True),
        *(Column(f.name, f.meaning, numbers.unit_name(f.unit), f.unit is Unit.TEXT) for f in table.fields),
    ]


class InstructionRows(Rows):
    def __init__(self, table: InstructionTable, chosen: NDArray[np.intp]) -> None:
        self._table, self._chosen = table, chosen

    def __len__(self) -> int:
        return len(self._chosen)

    def key(self, row: int) -> Hashable:
        return int(self._table.address[self._chosen[row]])

    def frame(self, row: int) -> Frame | None:
        return self._table.frames[int(self._chosen[row])]

    def cell(self, row: int, column: int) -> Cell:
        if column == _ADDRESS:
            return Cell(f"{self._table.address[self._chosen[row]]:#x}")
        if column == _LINE:
            frame = self.frame(row)
            return Cell(frame.short, tip=str(frame)) if frame else Cell(numbers.MISSING, is_muted=True)
        return cells.of_field(self._table.fields[column - 2], int(self._chosen[row]))

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        if column == _LINE:
            return [self.frame(row) or Frame("", 0) for row in range(len(self))]
        values = self._table.address if column == _ADDRESS else self._table.fields[column - 2].values
        return values[self._chosen].tolist() if values.dtype == object else values[self._chosen]
