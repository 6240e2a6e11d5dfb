"""`insightlite verify` in the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDialog, QGridLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import plain_label
from insightlite.gui.widgets.prompts import choose_file, choose_folder
from insightlite.model.tensor_types import TENSOR_TYPES
from insightlite.readers.formats.tensor_files import FileCheck, Status, verify
from insightlite.support.errors import InputError
from insightlite.support.i18n import _
from insightlite.tables.verification import outcome_text, verification_table


class VerifyDialog(QDialog):
    def __init__(self, parent: QWidget, services: Services) -> None:
        super().__init__(parent)
        self._services, self._form = services, QGridLayout()
        self.expected = self._path_field(_("Expected outputs"), choose_folder)
        self.actual = self._path_field(_("Actual outputs"), choose_folder)
        self.entries = self._path_field(_("List of cases"), choose_file)
        self.entries.setPlaceholderText(_("Optional: a list.txt with one subfolder a line"))
        self.dtype, self.start_button = QComboBox(), QPushButton(_("Verify"), default=True)
        for name in (None, *TENSOR_TYPES):
            self.dtype.addItem(name or _("Bytes only"), name)
        for column, widget in enumerate((plain_label(_("Element type")), self.dtype, self.start_button)):
            self._form.addWidget(widget, 4, column)
        self.outcome, self.tree = (
            plain_label(_("Compares two folders byte for byte."), wrap=True),
            FigureTree(services),
        )
        layout = QVBoxLayout(self)
        layout.addLayout(self._form)
        layout.addWidget(self.outcome)
        layout.addWidget(self.tree, 1)
        self.setWindowTitle(_("Verify outputs"))
        self.resize(self.fontMetrics().horizontalAdvance("8") * 125, self.fontMetrics().height() * 30)
        self.start_button.clicked.connect(self._start)
        self.dtype.activated.connect(self._forget)
        self.finished.connect(lambda: services.jobs.cancel(self))

    def _path_field(self, title: str, choose: Callable[[QWidget, str, Callable[[Path], None]], None]) -> QLineEdit:
        field, button, row = QLineEdit(), QPushButton(_("Choose…"), autoDefault=False), self._form.rowCount()
        field.setAccessibleName(title)
        field.textChanged.connect(self._forget)
        button.clicked.connect(lambda: choose(self, title, lambda path: field.setText(str(path))))
        for column, widget in enumerate((plain_label(title), field, button)):
            self._form.addWidget(widget, row, column)
        return field

    def _forget(self) -> None:
        """A result must not stand under folders that it is not of."""
        self._services.jobs.cancel(self)
        self.tree.show_table(None)
        self._say(_("Compares two folders byte for byte."), 0)

    def _start(self) -> None:
        expected, actual, entries = (
            Path(text) if (text := field.text().strip()) else None
            for field in (self.expected, self.actual, self.entries)
        )
        dtype = self.dtype.currentData()

        def work(checkpoint: Checkpoint) -> list[FileCheck] | str:
            try:
                return (
                    verify(expected, actual, entries, dtype, checkpoint)
                    if expected and actual
                    else _("Choose both folders.")
                )
            except InputError as error:
                return str(error)

        def done(result: list[FileCheck] | str) -> None:
            if isinstance(result, str):
                self._say(result, 1)
            else:
                self._say(outcome_text(result), -1 if all(check.status is Status.SAME for check in result) else 1)
                self.tree.show_table(
                    verification_table(sorted(result, key=lambda check: check.status is Status.SAME), dtype)
                )

        self.tree.show_table(None)
        self._say(_("Comparing…"), 0)
        self._services.jobs.start(self, work, done)

    def _say(self, text: str, tone: int) -> None:
        self.outcome.setText(text)
        self.outcome.setStyleSheet(f"color: {self._services.theme.colour_of_tone(tone)}")
