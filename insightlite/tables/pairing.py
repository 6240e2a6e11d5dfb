"""The pipe ratios of an on-board run and a simulator run, side by side."""

from collections.abc import Callable

from insightlite.analysis.pairing import Pair, RatioPair
from insightlite.model.fields import Unit
from insightlite.support.i18n import _
from insightlite.tables import cells
from insightlite.tables.table import Column, ColumnsOf, Table
from insightlite.wording import board_phrases
from insightlite.wording.palette import pipe_colour


def paired_ratios_table(pair: Pair) -> Table:
    column, has_sides = ColumnsOf(pair.ratios), len({each.side for each in pair.ratios}) > 1

    def name(each: RatioPair) -> str:
        return board_phrases.pipe_of_side(each.pipe, each.side) if has_sides else each.pipe

    def ratio(key: str, title: str, definition: str, value: Callable[[RatioPair], float | None]) -> Column:
        return column(
            key, title, Unit.FRACTION, value, definition, lambda x: cells.share(value(x), pipe_colour(x.pipe))
        )

    columns = [
        column("pipe", _("Pipe ratio"), Unit.TEXT, name),
        ratio("board", _("On the board"), board_phrases.scalar_caveat(), lambda each: each.on_board),
        ratio("simulator", _("In the simulator"), _("Its shape may be smaller."), lambda each: each.simulated),
    ]
    return Table(columns)
