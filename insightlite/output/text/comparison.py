"""A comparison as plain text."""

from collections.abc import Iterator

from insightlite.analysis.compare.comparison import Comparison
from insightlite.output.text.layout import table_text
from insightlite.support.i18n import _, titled
from insightlite.tables.changes import change_tables
from insightlite.tables.figure_changes import figure_changes, figure_tables
from insightlite.tables.table import Table
from insightlite.wording import compare_phrases as words
from insightlite.wording import finding_phrases
from insightlite.wording.phrases import shortened

_ROWS_SHOWN = 8
_FIGURE_TABLES_SHOWN = 4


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
    figures = figure_tables(figure_changes(comparison))[: None if in_full else _FIGURE_TABLES_SHOWN]
    is_cut = False
    for table in (*change_tables(comparison).values(), *figures):
        shown = table if in_full else _most_changed(table, is_ranked=table not in figures)
        is_cut |= len(shown) < len(table)
        if shown:
            yield ""
            yield _("{title}. {note}").format(title=table.title, note=table.note) if table.note else table.title
            yield from ("  " + line for line in table_text(shown))
    if is_cut:
        yield from ("", _("Rows that changed little or not at all are left out. --all prints them."))


def _most_changed(table: Table, is_ranked: bool) -> Table:
    """The shown figures of every table are before, after, and then changes."""
    rows = table.cell_rows()
    changed = [i for i, row in enumerate(rows) if row[1].value != row[2].value or any(cell.value for cell in row[3:])]
    if not is_ranked and len(changed) > _ROWS_SHOWN:  # counters are in no order, and their units differ
        changed.sort(key=lambda index: -abs(rows[index][-1].value or 0))
    return table.take(changed[:_ROWS_SHOWN])
