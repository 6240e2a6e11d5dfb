"""Every command and gesture, searchable. Enter runs the chosen one."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from insightlite.gui.widgets.labels import filter_field
from insightlite.support.i18n import _


class Entry(NamedTuple):
    title: str
    keys: str
    action: QAction | None = None


def shortcut_text(action: QAction, most: int = 3) -> str:
    return ",  ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()[:most])


def _gestures() -> list[Entry]:
    return [
        Entry(_("Select lanes and a time range"), _("Drag")),
        Entry(_("Select a whole lane"), _("Click its name")),
        Entry(_("Select a time range on all lanes"), _("Drag along the axis")),
        Entry(_("Inspect an instruction"), _("Click it")),
        Entry(_("Ask why a pipe is idle"), _("Click a wait or a gap")),
        Entry(_("Highlight a line's instructions"), _("Click the source line")),
        Entry(_("Zoom about the cursor"), _("Ctrl+wheel")),
        Entry(_("Scroll the lanes"), _("Wheel, ↑, ↓")),
        Entry(_("Pan"), _("Middle-drag, Space+drag, Shift+wheel, ←, →")),
        Entry(_("Copy or export a table"), _("Right-click it")),
    ]


class CommandList(QDialog):
    def __init__(self, parent: QWidget, commands: Sequence[Entry]) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Commands and keys"))
        self._entries = [*commands, *_gestures()]
        self.filter, self.tree = (
            filter_field(_("Type to find a command")),
            QTreeWidget(columnCount=2),
        )
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        column = QVBoxLayout(self)
        column.addWidget(self.filter)
        column.addWidget(self.tree)
        self.resize(self.fontMetrics().horizontalAdvance("8") * 90, self.fontMetrics().height() * 30)
        self.filter.textChanged.connect(self._list)
        self.tree.itemActivated.connect(self._run)
        self._list("")

    def _list(self, wanted: str) -> None:
        self.tree.clear()
        for entry in self._entries:
            if all(word in f"{entry.title} {entry.keys}".lower() for word in wanted.lower().split()):
                item = QTreeWidgetItem(self.tree, [entry.title, entry.keys])
                item.setData(0, Qt.ItemDataRole.UserRole, entry.action)
                item.setDisabled(entry.action is not None and not entry.action.isEnabled())
                if self.tree.currentItem() is None and not item.isDisabled():
                    self.tree.setCurrentItem(item)

    def _run(self, item: QTreeWidgetItem | None) -> None:
        if item and (action := item.data(0, Qt.ItemDataRole.UserRole)):
            self.accept()
            action.trigger()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.tree.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run(self.tree.currentItem())
        else:
            super().keyPressEvent(event)
