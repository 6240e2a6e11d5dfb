"""Cells for the usual figures. Each carries its unrounded value, for a spreadsheet."""

from insightlite.model.fields import Field, Unit, known
from insightlite.model.timeline import PS_PER_US
from insightlite.output import numbers
from insightlite.output.rows import Cell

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


def of_field(field: Field, row: int) -> Cell:
    if field.unit is Unit.TEXT:
        return Cell(field.values[row], tip=field.values[row])
    value = known(field.values[row])
    scaled = None if value is None else value * numbers.unit_factor(field.unit)
    return Cell(numbers.quantity(value, field.unit), is_muted=not value, value=scaled)
