"""A tree's rows to the clipboard or to a CSV file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from insightlite.gui.jobs import Checkpoint
from insightlite.gui.services import Services
from insightlite.gui.widgets.prompts import choose_target, show_problem
from insightlite.gui.widgets.tree_model import Snapshot
from insightlite.output.numbers import MISSING
from insightlite.output.rows import Column
from insightlite.output.spreadsheet import Value, delimited
from insightlite.support.errors import file_error
from insightlite.support.files import write_atomically
from insightlite.support.i18n import _


def copy_rows(services: Services, columns: Sequence[Column], parts: list[Snapshot]) -> None:
    services.jobs.start(
        "copy", lambda check: delimited(_table(columns, parts, check), "\t"), QGuiApplication.clipboard().setText
    )


def export_rows(services: Services, parent: QWidget, columns: Sequence[Column], parts: list[Snapshot]) -> None:
    def save(path: Path) -> None:
        def work(checkpoint: Checkpoint) -> str:
            try:  # Excel reads UTF-8 only after a byte order mark
                write_atomically(path, delimited(_table(columns, parts, checkpoint)).encode("utf-8-sig", "replace"))
            except OSError as error:
                return str(file_error(path, error))
            return ""

        def done(problem: str) -> None:
            if problem:
                show_problem(parent, _("Cannot save the table"), problem)
            else:
                services.saved(path)

        services.jobs.start(("export", path), work, done)

    choose_target(parent, _("Export the table"), save, services.export_folder / "table.csv")


def _table(columns: Sequence[Column], parts: list[Snapshot], checkpoint: Checkpoint) -> Iterator[list[Value]]:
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

    yield [f"{column.title} ({column.unit})" if column.unit else column.title for column in columns]
    for part in parts:
        yield from walk(part, "")


def _exact(value: float) -> Value:
    return int(value) if value == int(value) else float(f"{value:.12g}")
