"""The runs under the opened paths and under the folders that the user added."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QMenu,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QTreeWidgetItemIterator,
)

from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.panes.profiles.run_tree import Node, run_tree
from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.theme import icon, run_icon
from insightlite.gui.widgets.labels import empty_notice, tooltip
from insightlite.gui.widgets.naming import ask_for_name
from insightlite.gui.widgets.prompts import choose_folder, show_problem
from insightlite.model.run import Run
from insightlite.readers.discovery.partners import are_partners
from insightlite.readers.discovery.search import Found, find_runs
from insightlite.support.addresses import address_of
from insightlite.support.errors import LOGIN_REFUSED, MISSING, InputError
from insightlite.support.i18n import _
from insightlite.wording import numbers

if TYPE_CHECKING:
    from insightlite.history.records import Record

_PATH_ROLE, _LABEL_ROLE = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_OPEN_UP_TO_RUNS = 40
_DURATION_MARGIN_PX = 10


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
        self._runs: dict[str, Run] = {}  # by path, as the user would name it
        self._troubles: dict[Path, str] = {}  # as they are shown
        self.tree = _RunList()
        self.tree.setColumnCount(2)
        self.tree.setHeaderHidden(True)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setMinimumSectionSize(0)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.setAllColumnsShowFocus(True)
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
        services.watching.listed.connect(self._relist)
        services.watching.changed.connect(self._show_history)
        for folder in services.settings.read().folders:
            self.search(Path(folder))
        self.restyle()

    def connections(self, state: ProfileState) -> Connections:
        return []

    def reset(self) -> None:
        current = str(self.state.profile.run.shown()) if self.state else None
        baseline = str(self.state.comparing.before.profile.run.shown()) if self.state and self.state.comparing else None
        for item in self._items():
            font = item.font(0)
            font.setBold(current is not None and not item.childCount() and item.data(0, _PATH_ROLE) == current)
            font.setItalic(baseline is not None and not item.childCount() and item.data(0, _PATH_ROLE) == baseline)
            item.setFont(0, font)
            if font.bold():
                self.tree.setCurrentItem(item)

    def restyle(self) -> None:
        self._rebuild()

    def ask_for_folder(self) -> None:
        choose_folder(self, _("Add a folder of profiles"), self.add_folder)

    def add_folder(self, folder: Path, opens: bool = False) -> None:
        """Lists it now and at every start."""
        self.services.settings.change(lambda old: {"folders": list(dict.fromkeys([*old.folders, str(folder)]))})
        self.search(folder, opens)

    def watches(self, folder: Path) -> bool:
        tops = (found.shown_root if isinstance(found, Found) else root for root, found in self._roots.items())
        return any(folder.is_relative_to(top) for top in tops)

    def search(self, root: Path, opens: bool = False) -> None:
        """If it `opens`, so does the newest run, and why there is none is told in a box."""

        def work(checkpoint: Checkpoint) -> Found | str:
            try:
                return find_runs(root, checkpoint)
            except InputError as error:
                refusals.append(error.code)
                return str(error).removeprefix(f"{root}: ")

        def done(result: Found | str) -> None:
            self._set_root(root, _not_there() if MISSING in refusals else result, LOGIN_REFUSED not in refusals)
            if opens and isinstance(result, Found):
                self.services.run_requested.emit(result.shown_root)
            elif opens and MISSING not in refusals:
                show_problem(self, _("Cannot open the profile"), str(result))

        refusals: list[str] = []
        self._roots.setdefault(root, _("Searching…"))
        self._rebuild()
        self.services.jobs.start((self, root), work, done)

    def list_found(self, found: Found) -> None:
        """Lists an opened path, unless its runs are listed already."""
        if found.shown_root in self._roots or any(str(run.shown()) not in self._runs for run in found.runs):
            self._set_root(found.shown_root, found)

    def list_as(self, other: "ProfilesPane") -> None:
        for root, result in other._roots.items():
            if isinstance(result, Found):
                self._set_root(root, result)
            else:
                self.search(root)

    def name_current(self) -> None:
        """The row that has the keyboard; else the run that is shown."""
        item = self.tree.currentItem() if self.tree.hasFocus() else None
        if run := (item and self._run_of(item)) or (self.state and self.state.profile.run):
            ask_for_name(self, self.services, run)

    def _relist(self, root: Path, found: Found | None) -> None:
        if found is None:
            self._set_root(root, _not_there())
        elif found.runs:
            self._set_root(root, found)
        else:
            self._set_root(root, found.unreadable[-1].cause if found.unreadable else _("No finished run yet"))

    def _set_root(self, root: Path, result: Found | str, is_watched: bool = True) -> None:
        self._roots[root] = result
        if is_watched and not (isinstance(result, Found) and result.runs[0].archive):
            self.services.watching.watch(root)
        if isinstance(result, Found):
            kept = set(map(Path, self.services.settings.read().folders)) | {root}
            paths = {run.path for run in result.runs}
            for other, found in list(self._roots.items()):
                is_covered = all(run.path in paths for run in found.runs) if isinstance(found, Found) else True
                if other not in kept and is_covered and other.is_relative_to(result.shown_root):
                    del self._roots[other]
                    self.services.watching.unwatch(other)
        self._rebuild()

    def _remove(self, root: Path) -> None:
        self.services.settings.change(lambda old: {"folders": [each for each in old.folders if Path(each) != root]})
        self.services.jobs.cancel((self, root))
        self.services.watching.unwatch(root)
        self._roots.pop(root, None)
        self._rebuild()

    def _rebuild(self) -> None:
        folders = (item for item in self._items() if _is_folder(item))
        was_open = {item.data(0, _PATH_ROLE): item.isExpanded() for item in folders}
        scrolled = self.tree.verticalScrollBar().value()
        self.tree.clear()
        self._runs, self._troubles = {}, dict(self.services.watching.troubles)
        for root, result in self._roots.items():
            is_found = isinstance(result, Found)
            if isinstance(result, Found):
                item = self._item(run_tree(result.root, result.runs), result.runs[0].shown)
            else:
                item = self._item(Node(root.name or str(root), root), lambda path: path)
            if address := address_of(root):
                item.setData(0, _LABEL_ROLE, f"{address.host}:{item.text(0)}")
            self.tree.addTopLevelItem(item)
            if trouble := self._troubles.get(root):
                self._add_remark(item, trouble)
            elif not is_found:
                self._add_remark(item, str(result))
            elif isinstance(result, Found) and not result.is_complete:
                self._add_remark(item, _("Too much to search: some runs may be missing"))
            for each in result.unreadable if isinstance(result, Found) else ():
                place = each.path.relative_to(root) if each.path.is_relative_to(root) else each.path
                self._add_remark(item, f"{place}: {each.cause}")
            is_short = not isinstance(result, Found) or len(result.runs) <= _OPEN_UP_TO_RUNS
            self.tree.expandRecursively(self.tree.indexFromItem(item), -1 if is_short else 0)
        for item in self._items():
            if (path := item.data(0, _PATH_ROLE)) in was_open:
                item.setExpanded(was_open[path])
            item.setFirstColumnSpanned(self._run_of(item) is None)
        self._show_history()
        self.tree.verticalScrollBar().setValue(scrolled)
        self.tree.setVisible(bool(self._roots))
        self._notice.setVisible(not self._roots)
        self.reset()

    def _items(self) -> Iterator[QTreeWidgetItem]:
        items = QTreeWidgetItemIterator(self.tree)
        while item := items.value():
            yield item
            items += 1

    def _run_of(self, item: QTreeWidgetItem) -> Run | None:
        return None if _is_folder(item) else self._runs.get(item.data(0, _PATH_ROLE))

    def _item(self, node: Node, shown: Callable[[Path], Path]) -> QTreeWidgetItem:
        item, path = QTreeWidgetItem([node.label]), str(node.run.shown() if node.run else shown(node.path))
        theme = self.services.theme
        item.setIcon(0, run_icon(node.run.kind, theme) if node.run else icon("folder", theme.muted))
        item.setToolTip(0, tooltip(path))
        if node.run:
            self._runs[path] = node.run
        item.setData(0, _PATH_ROLE, path)
        item.setData(0, _LABEL_ROLE, node.label)
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setForeground(1, QColor(theme.muted))
        item.addChildren([self._item(child, shown) for child in node.children])
        return item

    def _show_history(self) -> None:
        """Each run's name, note and duration, as far as they are known."""
        watching = self.services.watching
        if any(watching.troubles.get(root) != self._troubles.get(root) for root in self._roots):
            self._rebuild()
            return
        by_path: dict[str, dict[int, Record]] = defaultdict(dict)
        for known in watching.known.values():
            for record in (each for each in known.records if each.id in known.present):
                by_path[record.path][record.id] = record
        durations = {""}
        for item in self._items():
            if not (path := item.data(0, _PATH_ROLE)):
                continue
            run = self._run_of(item)
            records = list(by_path[path].values()) if run else []
            name, note = next(((x.name, x.note) for x in records if x.name or x.note), ("", ""))
            item.setText(0, " · ".join(filter(None, (name or item.data(0, _LABEL_ROLE), " ".join(note.split())))))
            if run:
                # An application has a duration for each of its kernels, and none for itself.
                duration_us = records[0].facts.duration_us if len(records) == 1 else None
                durations.add(duration := numbers.microseconds(duration_us) if duration_us else "")
                item.setText(1, duration)
                item.setToolTip(0, tooltip("\n".join(filter(None, (name, note, path, run.kind_text)))))
        widest = max(map(self.tree.fontMetrics().horizontalAdvance, durations))
        self.tree.setColumnWidth(1, widest and widest + _DURATION_MARGIN_PX)

    def _add_remark(self, parent: QTreeWidgetItem, text: str) -> None:
        remark = QTreeWidgetItem(parent, [text])
        remark.setForeground(0, QColor(self.services.theme.muted))
        remark.setToolTip(0, tooltip(text))

    def _open(self, item: QTreeWidgetItem) -> None:
        if run := self._run_of(item):
            self.services.run_requested.emit(run)
        elif path := item.data(0, _PATH_ROLE):
            below = [run for run in self._runs.values() if run.shown().is_relative_to(path)]
            if len(below) > 1 and all(run.kind == "board" for run in below):
                self.services.run_requested.emit(Path(path))
                item.setExpanded(False)  # the double-click is about to toggle it

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if item := self.tree.itemAt(position):
            if run := self._run_of(item):
                menu.addAction(_("Open"), lambda: self.services.run_requested.emit(run))
                menu.addAction(_("Set as the baseline"), lambda: self.services.baseline_requested.emit(run))
                if not run.archive:
                    menu.addAction(_("Name and note…"), lambda: ask_for_name(self, self.services, run))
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
        menu.addAction(_("Add a folder on a server…"), lambda: self.services.action_requested.emit("server"))
        menu.popup(self.tree.viewport().mapToGlobal(position))


def _is_folder(item: QTreeWidgetItem) -> bool:
    """A run may have remarks below it, too."""
    first = item.child(0)
    return bool(first and first.data(0, _PATH_ROLE))


def _not_there() -> str:
    return _("Not there now. It is still watched.")
