"""Messages and file choosers. None runs a nested event loop, so loads and jobs go on behind them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHeaderView,
    QMessageBox,
    QTreeView,
    QVBoxLayout,
    QWidget,
)

from insightlite.gui.widgets.labels import plain_label
from insightlite.support.i18n import _

_TYPE_COLUMN, _DATE_COLUMN = 2, 3
_OK_OR_CANCEL = QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel


def open_dialog(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def show_problem(parent: QWidget | None, title: str, message: str, details: str = "") -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, title, "", QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(message)
    if details:
        box.setDetailedText(details)
    open_dialog(box)
    return box


def choose_file(
    parent: QWidget, title: str, on_chosen: Callable[[Path], None], start: str = "", filters: Sequence[str] = ()
) -> None:
    dialog = _chooser(parent, title, on_chosen, start, filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    open_dialog(dialog)


def choose_folder(parent: QWidget, title: str, on_chosen: Callable[[Path], None], start: str = "") -> None:
    dialog = _chooser(parent, title, on_chosen, start, ())
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    open_dialog(dialog)


def choose_target(parent: QWidget, title: str, on_chosen: Callable[[Path], None], suggestion: Path) -> None:
    dialog = _chooser(parent, title, on_chosen, str(suggestion.parent), [f"*{suggestion.suffix}"])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.selectFile(suggestion.name)
    open_dialog(dialog)


def _chooser(
    parent: QWidget, title: str, on_chosen: Callable[[Path], None], start: str, filters: Sequence[str]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, start)
    # Qt's own catalogue lacks these two, and the names of file types.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of &type:"))
    if files := dialog.findChild(QTreeView):  # a system's own dialog has none
        files.hideColumn(_TYPE_COLUMN)
        files.header().setSectionResizeMode(_DATE_COLUMN, QHeaderView.ResizeMode.ResizeToContents)
    if filters:
        dialog.setNameFilters(filters)
    dialog.fileSelected.connect(lambda name: on_chosen(Path(name)))
    return dialog


class SimpleDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        body: QWidget | None,
        buttons: QDialogButtonBox.StandardButton = _OK_OR_CANCEL,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("8") * 56)
        self.buttons = QDialogButtonBox(buttons)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setSpacing(12)
        for widget in (plain_label(text, wrap=True) if text else None, body, self.buttons):
            if widget:
                column.addWidget(widget)
        if body and body.focusPolicy() != Qt.FocusPolicy.NoFocus:
            body.setFocus()  # older Qt would give it to OK
