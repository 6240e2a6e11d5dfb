"""The median of each kernel and shape over its launches, before and after."""

from collections.abc import Sequence

from insightlite.analysis.compare.medians import MedianChange, Timing
from insightlite.model.fields import Unit
from insightlite.support.i18n import _
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table
from insightlite.wording import compare_phrases as words
from insightlite.wording import numbers


def medians_table(changes: Sequence[MedianChange]) -> Table:
    column = ColumnsOf(changes)

    def side(key: str, title: str) -> list[Column]:
        timings: list[Timing | None] = [getattr(change, key) for change in changes]
        of_side = ColumnsOf(timings)
        return [
            of_side(f"{key}_us", title, Unit.US, lambda timing: timing and timing.median_us, cell=_timing_cell),
            of_side(f"{key}_low_us", "", Unit.US, lambda timing: timing and timing.low_us),
            of_side(f"{key}_high_us", "", Unit.US, lambda timing: timing and timing.high_us),
            of_side(f"{key}_count", "", Unit.COUNT, lambda timing: timing and timing.launches),
        ]

    def name_cell(change: MedianChange) -> Cell:
        return Cell(words.kernel_and_shape(change))

    def change_cell(change: MedianChange) -> Cell:
        if not (change.before and change.after):
            return Cell(numbers.MISSING, is_muted=True)
        share = words.signed_share(change.before.median_us, change.after.median_us)
        if change.is_noise:
            return Cell(_("{change}, noise").format(change=share), is_muted=True, value=change.change_us)
        return Cell(share, value=change.change_us, tone=words.tone_of(change.change_us))

    columns = [
        column("kernel", _("Kernel"), Unit.TEXT, lambda change: change.case.kernel, cell=name_cell),
        column("shape", "", Unit.TEXT, lambda change: change.case.shape),
        *side("before", _("Before")),
        *side("after", _("After")),
        column("change_us", _("Change"), Unit.US, lambda change: change.change_us, cell=change_cell),
        column("noise", "", Unit.FLAG, lambda change: change.is_noise),
        column("data_types", "", Unit.TEXT, lambda change: change.case.data_types),
    ]
    note = _("By kernel and shape. ± is half the range of the middle half of the launches.")
    return Table(columns, ("kernel", "before_us", "after_us", "change_us"), _("Medians"), note)


def _timing_cell(timing: Timing | None) -> Cell:
    if timing is None:
        return Cell(numbers.MISSING, is_muted=True)
    text = numbers.microseconds(timing.median_us)
    if timing.low_us is not None and timing.high_us is not None:
        text += f" ±{numbers.microseconds((timing.high_us - timing.low_us) / 2)}"
    return Cell(text, value=timing.median_us)
