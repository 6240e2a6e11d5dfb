"""Cells for the usual figures. Each carries its unrounded value, for a spreadsheet."""

from typing import Any

from insightlite.model.fields import Unit, known
from insightlite.model.timeline import PS_PER_US
from insightlite.support.i18n import listed
from insightlite.tables.levels import Cell
from insightlite.wording import numbers

EMPTY = Cell("")


def count(value: float | None) -> Cell:
    value = known(value)
    return Cell(numbers.count(None if value is None else round(value)), value=value)


def microseconds(time_us: float | None) -> Cell:
    return Cell(numbers.microseconds(time_us), is_muted=not known(time_us), value=known(time_us))


def duration(time_ps: float | None) -> Cell:
    return microseconds(None if time_ps is None else time_ps / PS_PER_US)


def share(fraction: float | None, colour: str | None = None) -> Cell:
    fraction = known(fraction)
    return Cell(numbers.pipe_ratio(fraction), fraction, colour, value=None if fraction is None else fraction * 100)


def quiet_share(fraction: float | None) -> Cell:
    """With no bar, and empty for 0: for a column in which most rows have nothing."""
    return EMPTY if fraction == 0 else share(fraction)._replace(bar=None)


def text(value: str | None) -> Cell:
    return Cell(numbers.MISSING, is_muted=True) if value is None else Cell(value, tip=value)


def marked(mark: str, cell: Cell) -> Cell:
    return cell if cell.value is None else cell._replace(text=mark + cell.text)


def of_unit(value: Any, unit: Unit) -> Cell:
    if unit is Unit.TEXT:
        return text(listed(value) if isinstance(value, list) else value)
    if unit is Unit.ADDRESS:
        return text(hex(value) if value >= 0 else None)
    if (value := known(value)) is None:
        return Cell(numbers.MISSING, is_muted=True)
    return Cell(numbers.quantity(value, unit), is_muted=not value, value=value * numbers.unit_factor(unit))
