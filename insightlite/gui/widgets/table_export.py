"""A tree's rows to the clipboard or to a CSV file."""

import codecs
from collections.abc import Iterator, Sequence
from itertools import islice

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.saving import ask_and_save
from insightlite.gui.widgets.tree_model import Snapshot
from insightlite.output.export.spreadsheet import Value, delimited
from insightlite.support.i18n import _, in_english
from insightlite.tables.levels import Heading
from insightlite.wording.numbers import MISSING

_MAX_COPIED = 20_000  # rows; more take long, and belong in a file


def copy_rows(services: Services, columns: Sequence[Heading], parts: list[Snapshot]) -> None:
    def work(checkpoint: Checkpoint) -> tuple[str, int]:
        rows = list(islice(_table(columns, parts, checkpoint), _MAX_COPIED + 2))
        return delimited(rows[: _MAX_COPIED + 1], "\t"), len(rows) - 1

    def done(result: tuple[str, int]) -> None:
        QGuiApplication.clipboard().setText(result[0])
        cut = _("Copied the first {count:,} rows only. Export as CSV writes all.").format(count=_MAX_COPIED)
        services.said.emit(cut if result[1] > _MAX_COPIED else _("Copied to the clipboard"))

    QGuiApplication.clipboard().clear()  # a paste that comes too early must not give the table before
    services.jobs.start("copy", work, done)


def export_rows(services: Services, parent: QWidget, columns: Sequence[Heading], parts: list[Snapshot]) -> None:
    def pieces(checkpoint: Checkpoint) -> Iterator[bytes]:
        yield codecs.BOM_UTF8  # Excel reads UTF-8 only after it
        rows = _table(columns, parts, checkpoint)
        while text := delimited(islice(rows, 1000)):
            yield text.encode(errors="replace")

    ask_and_save(services, parent, _("Export the table"), "table.csv", pieces)


def _table(columns: Sequence[Heading], parts: list[Snapshot], checkpoint: Checkpoint) -> Iterator[list[Value]]:
    def walk(part: Snapshot, above: str) -> Iterator[list[Value]]:
        for row in part.order.tolist():
            checkpoint()
            name, *cells = (part.rows.cell(row, column) for column in range(len(columns)))
            yield [
                above + name.text,
                *(c.text.replace(MISSING, "") if c.value is None else _exact(c.value) for c in cells),
            ]
            if row in part.children:
                yield from walk(part.children[row], f"{above}{name.text} / ")

    yield [in_english(c.title) + (f" ({in_english(c.unit)})" if c.unit else "") for c in columns]
    for part in parts:
        yield from walk(part, "")


def _exact(value: float) -> Value:
    return int(value) if value == int(value) else float(f"{value:.12g}")
