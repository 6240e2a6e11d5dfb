"""A profile's own table of instruction addresses, with every column that it has."""

from insightlite.model.code import Frame, InstructionTable
from insightlite.model.fields import Unit
from insightlite.support.i18n import N_, _
from insightlite.tables import cells
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table

_TEXT, _COUNT = "Source", "Instructions Executed"
# What a reader looks for first, under short titles, since a pane is narrow.
_LEADING = {"Pipe": N_("Pipe"), "Cycles": N_("Cycles"), "≈ Cycles": N_("≈ Cycles"), _COUNT: N_("Count")}


def stated_instructions_table(table: InstructionTable) -> Table:
    """Its own columns keep the profile's names as their keys. The row keys are addresses."""
    stated = {
        field.name: Column(
            "instructions" if field.name == _COUNT else field.name,
            _(_LEADING[field.name]) if field.name in _LEADING else field.name,
            field.unit,
            field.values,
            field.meaning,
        )
        for field in table.fields
    }
    texts = stated[_TEXT].values if _TEXT in stated and stated[_TEXT].unit is Unit.TEXT else [""] * len(table.address)
    column = ColumnsOf(table.frames)

    def line_cell(frame: Frame | None) -> Cell:
        return Cell(frame.short, tip=str(frame)) if frame else cells.text(None)

    columns = [
        Column("address", _("Address"), Unit.ADDRESS, table.address),
        Column("name", _("Name"), Unit.TEXT, [text.partition(" ")[0] or None for text in texts]),
        *(stated.pop(name) for name in _LEADING if name in stated),
        column(
            "file",
            _("Line"),
            Unit.TEXT,
            lambda frame: frame and frame.file,
            _("Your line that it comes from; without one, the innermost."),
            line_cell,
        ),
        column("line", "", Unit.INDEX, lambda frame: (frame and frame.line) or None),
        *sorted(stated.values(), key=lambda each: each.key == _TEXT),
    ]
    hidden = ("line",) if any(texts) else ("line", "name")
    shown = [each.key for each in columns if each.key not in hidden]
    return Table(columns, shown, _("The profile's table of instructions"), row_keys=table.address)
