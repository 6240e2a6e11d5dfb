"""A comparison as plain text."""

from collections.abc import Iterator

from insightlite.analysis.compare.comparison import Comparison
from insightlite.output import finding_phrases
from insightlite.output.compare import phrases as words
from insightlite.output.compare.tables import board_tables, figure_changes, tables_of
from insightlite.output.rows import Cell, Table
from insightlite.output.text import shortened, table_text
from insightlite.support.i18n import _, titled

_ROWS_SHOWN = 8
_CHANGE = 3  # the column, in every table


def headline_text(comparison: Comparison) -> Iterator[str]:
    headline = words.headline(comparison)
    yield " → ".join(words.both_titles(comparison))
    yield titled(headline.durations, headline.outcome)
    yield from headline.moved


def comparison_text(comparison: Comparison, in_full: bool) -> Iterator[str]:
    yield from headline_text(comparison)
    if comparison.findings:
        yield from ("", _("Findings"))
    for change in comparison.findings:
        place = words.finding_place(comparison, change)
        title = titled(words.status_name(change.status), finding_phrases.title_of(change.finding))
        yield "  " + (_("{text} ({remark})").format(text=title, remark=shortened(place)) if place else title)
    is_cut, figures = False, board_tables(figure_changes(comparison))
    for table in (*tables_of(comparison), *figures[: None if in_full else 4]):
        rows = table.rows if in_full else _changed(table)[:_ROWS_SHOWN]
        is_cut |= len(rows) < len(table.rows)
        if rows:
            yield from (
                "",
                _("{title}. {note}").format(title=table.title, note=table.note) if table.note else table.title,
            )
            yield from ("  " + line for line in table_text(table._replace(rows=rows)))
    if is_cut:
        yield from ("", _("Rows that changed little or not at all are left out. --all prints them."))


def _changed(table: Table) -> list[list[Cell]]:
    rows = [
        row for row in table.rows if row[1].value != row[2].value or (table.key == "lines" and row[_CHANGE + 1].value)
    ]
    # Counters are in no order, and their units differ.
    return (
        sorted(rows, key=lambda row: -abs(row[-1].value or 0))
        if table.key == "figures" and len(rows) > _ROWS_SHOWN
        else rows
    )
