"""The runs under the opened paths and under the folders that the user added."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QTreeWidget, QTreeWidgetItem, QTreeWidgetItemIterator

from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.panes.profiles.run_tree import Node, run_tree
from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.theme import icon, run_icon
from insightlite.gui.widgets.labels import empty_notice, tooltip
from insightlite.gui.widgets.prompts import choose_folder
from insightlite.model.run import Run
from insightlite.readers.discovery.partners import are_partners
from insightlite.readers.discovery.search import Found, find_runs
from insightlite.support.errors import InputError
from insightlite.support.i18n import _

_PATH_ROLE = Qt.ItemDataRole.UserRole
_OPEN_UP_TO_RUNS = 40


class _RunList(QTreeWidget):
    """Opens on a double-click or Enter. `itemActivated` would open on a single click on some desktops."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (item := self.currentItem()):
            self.itemDoubleClicked.emit(item, 0)
        else:
            super().keyPressEvent(event)


class ProfilesPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._roots: dict[Path, Found | str] = {}  # the runs, or why there are none yet
        self._runs: dict[str, Run] = {}
        self.tree = _RunList()
        self.tree.setHeaderHidden(True)
        self.tree.setFrameShape(QFrame.Shape.NoFrame)
        self.tree.setIndentation(12)
        self.tree.setUniformRowHeights(True)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._show_menu)
        self.tree.itemDoubleClicked.connect(self._open)
        self._notice = empty_notice()
        self._notice.setText(_("Add the folder where you keep your profiles, and its runs are listed here."))
        self.add_button = QPushButton(_("Add folder…"), flat=True)
        self.add_button.clicked.connect(self.ask_for_folder)
        self.column.addWidget(self.tree, 1)
        self.column.addWidget(self._notice, 1)
        self.column.addWidget(self.add_button)
        for folder in services.settings.read().folders:
            self.search(Path(folder))
        self.restyle()

    def connections(self, state: ProfileState) -> Connections:
        return []

    def reset(self) -> None:
        current = str(self.state.profile.run.path) if self.state else None
        baseline = str(self.state.comparing.before.profile.run.path) if self.state and self.state.comparing else None
        items = QTreeWidgetItemIterator(self.tree)
        while item := items.value():
            font = item.font(0)
            font.setBold(current is not None and not item.childCount() and item.data(0, _PATH_ROLE) == current)
            font.setItalic(baseline is not None and not item.childCount() and item.data(0, _PATH_ROLE) == baseline)
            item.setFont(0, font)
            if font.bold():
                self.tree.setCurrentItem(item)
            items += 1

    def restyle(self) -> None:
        self._rebuild()

    def ask_for_folder(self) -> None:
        choose_folder(self, _("Add a folder of profiles"), self.add_folder)

    def add_folder(self, folder: Path) -> None:
        """Lists it now and at every start."""
        settings = self.services.settings
        settings.update(folders=tuple(dict.fromkeys([*settings.read().folders, str(folder)])))
        self.search(folder)

    def search(self, root: Path) -> None:
        def work(checkpoint: Checkpoint) -> Found | str:
            try:
                return find_runs(root, checkpoint)
            except InputError as error:
                return str(error).removeprefix(f"{root}: ")

        self._roots.setdefault(root, _("Searching…"))
        self._rebuild()
        self.services.jobs.start((self, root), work, lambda result: self._set_root(root, result))

    def list_found(self, found: Found) -> None:
        """Lists an opened path, unless its runs are listed already."""
        if found.root in self._roots or any(str(run.path) not in self._runs for run in found.runs):
            self._set_root(found.root, found)

    def list_as(self, other: "ProfilesPane") -> None:
        for root, result in other._roots.items():
            if isinstance(result, Found):
                self._set_root(root, result)
            else:
                self.search(root)

    def _set_root(self, root: Path, result: Found | str) -> None:
        self._roots[root] = result
        if isinstance(result, Found):
            kept = set(map(Path, self.services.settings.read().folders)) | {root}
            paths = {run.path for run in result.runs}
            for other, found in list(self._roots.items()):
                if other not in kept and isinstance(found, Found) and all(run.path in paths for run in found.runs):
                    del self._roots[other]
        self._rebuild()

    def _remove(self, root: Path) -> None:
        settings = self.services.settings
        settings.update(folders=tuple(folder for folder in settings.read().folders if Path(folder) != root))
        self.services.jobs.cancel((self, root))
        self._roots.pop(root, None)
        self._rebuild()

    def _rebuild(self) -> None:
        self.tree.clear()
        self._runs = {}
        for root, result in self._roots.items():
            is_found = isinstance(result, Found)
            item = self._item(
                run_tree(root, result.runs) if isinstance(result, Found) else Node(root.name or str(root), root)
            )
            self.tree.addTopLevelItem(item)
            if not is_found:
                self._add_remark(item, str(result))
            elif isinstance(result, Found) and not result.is_complete:
                self._add_remark(item, _("Too much to search: some runs may be missing"))
            for each in result.unreadable if isinstance(result, Found) else ():
                place = each.path.relative_to(root) if each.path.is_relative_to(root) else each.path
                self._add_remark(item, f"{place}: {each.cause}")
            is_short = not isinstance(result, Found) or len(result.runs) <= _OPEN_UP_TO_RUNS
            self.tree.expandRecursively(self.tree.indexFromItem(item), -1 if is_short else 0)
        self.tree.setVisible(bool(self._roots))
        self._notice.setVisible(not self._roots)
        self.reset()

    def _item(self, node: Node) -> QTreeWidgetItem:
        item = QTreeWidgetItem([node.label])
        theme = self.services.theme
        item.setIcon(0, run_icon(node.run.kind, theme) if node.run else icon("folder", theme.muted))
        item.setToolTip(0, tooltip(f"{node.run.shown()}\n{node.run.kind_text}" if node.run else str(node.path)))
        if node.run:
            self._runs[str(node.run.path)] = node.run
        item.setData(0, _PATH_ROLE, str(node.run.path if node.run else node.path))
        item.addChildren([self._item(child) for child in node.children])
        return item

    def _add_remark(self, parent: QTreeWidgetItem, text: str) -> None:
        remark = QTreeWidgetItem(parent, [text])
        remark.setForeground(0, QColor(self.services.theme.muted))
        remark.setToolTip(0, tooltip(text))

    def _open(self, item: QTreeWidgetItem) -> None:
        if not item.childCount() and (run := self._runs.get(item.data(0, _PATH_ROLE))):
            self.services.run_requested.emit(run)
        elif path := item.data(0, _PATH_ROLE):
            below = [run for run in self._runs.values() if run.path.is_relative_to(path)]
            if len(below) > 1 and all(run.kind == "board" for run in below):
                self.services.run_requested.emit(Path(path))
                item.setExpanded(False)  # the double-click is about to toggle it

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if item := self.tree.itemAt(position):
            if not item.childCount() and (run := self._runs.get(item.data(0, _PATH_ROLE))):
                menu.addAction(_("Open"), lambda: self.services.run_requested.emit(run))
                menu.addAction(_("Set as the baseline"), lambda: self.services.baseline_requested.emit(run))
                if self.state and are_partners(self.state.profile.run, run):
                    menu.addAction(_("Pair with the open run"), lambda: self.services.partner_requested.emit(run))
                menu.addSeparator()
            if item.childCount() > 1:
                folder = Path(item.data(0, _PATH_ROLE))
                menu.addAction(_("Open as a table of launches"), lambda: self.services.run_requested.emit(folder))
                menu.addAction(_("Compare as a series…"), lambda: self.services.series_requested.emit([folder]))
            while parent := item.parent():
                item = parent
            root = list(self._roots)[self.tree.indexOfTopLevelItem(item)]
            menu.addAction(_("Search again"), lambda: self.search(root))
            if str(root) not in self.services.settings.read().folders:
                menu.addAction(_("Keep in this list"), lambda: self.add_folder(root))
            menu.addAction(_("Remove from this list"), lambda: self._remove(root))
        menu.addAction(_("Add folder…"), self.ask_for_folder)
        menu.popup(self.tree.viewport().mapToGlobal(position))
