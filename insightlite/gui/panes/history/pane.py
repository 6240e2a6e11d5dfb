"""Each kernel's runs in a watched folder, in order, as a chart and a table."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QMenu, QSplitter

from insightlite.gui.panes.history.chart import HistoryChart
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice, tool_button, tooltip
from insightlite.gui.widgets.naming import ask_for_name, change_history
from insightlite.gui.widgets.prompts import SimpleDialog, open_dialog, show_problem
from insightlite.history.lookout import Known
from insightlite.history.records import Record, Round, Series, standing_for
from insightlite.history.store import HistoryStore
from insightlite.support.i18n import _
from insightlite.tables.history import history_table, name_of, title_of

_NOTHING = Known([], [], {}, is_whole=False)
_PICKER_CHARACTERS = 62


class HistoryPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.root: Path | None = None
        self.series: Series = []
        self._drawn: object = None
        self._seeks_shown_run = True  # until it is found, or the user picks a folder or a kernel
        self.folders, self.kernels = self._picker(_("Folder")), self._picker(_("Kernel"))
        self.status, self.notice = ElidedLabel(), empty_notice()
        self.compare_button = tool_button(_("Compare"), _("Compare the chosen runs, or one with the run before it"))
        self.name_button = tool_button(_("Name…"), _("Give the chosen run a name and a note"))
        self.chart, self.tree, self._body = HistoryChart(), FigureTree(services), QSplitter()
        self._lay_out()
        self.folders.activated.connect(self._choose_folder)
        self.kernels.activated.connect(self._choose_kernel)
        self.compare_button.clicked.connect(self._compare)
        self.name_button.clicked.connect(self.name_current)
        self.chart.run_clicked.connect(self.tree.reveal_row)
        self.tree.selectionModel().selectionChanged.connect(self._show_choice)
        self.tree.row_opened.connect(self._open_row)
        self.tree.menu_opening.connect(self._add_to_menu)
        services.watching.changed.connect(self.refresh)

    def _picker(self, purpose: str) -> QComboBox:
        picker = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        picker.setAccessibleName(purpose)
        picker.setMaximumWidth(self.fontMetrics().horizontalAdvance("8") * _PICKER_CHARACTERS)
        return picker

    def _lay_out(self) -> None:
        bar = QHBoxLayout()
        bar.setContentsMargins(6, 3, 6, 3)
        bar.setSpacing(6)
        for widget in (self.folders, self.kernels, self.status, self.compare_button, self.name_button):
            bar.addWidget(widget, int(widget is self.status))
        self.tree.header().setStretchLastSection(True)
        for stretch, part in ((1, self.chart), (3, self.tree)):
            self._body.addWidget(part)
            self._body.setStretchFactor(self._body.count() - 1, stretch)
        self._body.setSizes([1000, 2600])
        self.column.addLayout(bar)
        self.column.addWidget(self._body, 1)
        self.column.addWidget(self.notice, 1)
        self.setFocusProxy(self.tree)

    @property
    def known(self) -> Known:
        return self.services.watching.known.get(self.root or Path(), _NOTHING)

    @property
    def chosen(self) -> list[Round]:
        """Oldest first."""
        return [self.series[row] for row in self._chosen_rows()]

    def connections(self, state: ProfileState) -> Connections:
        return []

    def reset(self) -> None:
        self._seeks_shown_run = True
        self.refresh()

    def restyle(self) -> None:
        self._drawn = None
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.services.watching.is_held = False
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.services.watching.wanted_whole = None

    def refresh(self) -> None:
        if not self.isVisible():
            return
        watching, chosen = self.services.watching, {each.record.id for each in self.chosen}
        members = {each.record.id for each in self.series}
        if self._seeks_shown_run and (shown := self._find_shown_run()):
            self._seeks_shown_run, members = False, {shown.id}
            chosen = chosen if shown.id in chosen else members
        if self.root not in watching.roots:
            self.root = next(reversed(watching.roots), None)
        if watching.wanted_whole != self.root:
            watching.wanted_whole = self.root
            watching.wake()
        every = self.known.series
        same = (series for series in every if any(each.record.id in members for each in series))
        newest: Series = max(every, key=lambda series: series[-1].record.recorded_at, default=[])
        self._show(next(same, newest), chosen)

    def name_current(self) -> None:
        if chosen := self.chosen:
            ask_for_name(self, self.services, chosen[-1].record.run)

    def _find_shown_run(self) -> Record | None:
        """The pane goes to its folder even before it is in the history."""
        run = self.state.profile.run if self.state else None
        if run is None:
            return None
        watching = self.services.watching
        for root in sorted(watching.roots, key=lambda root: root != self.root):
            known = watching.known.get(root, _NOTHING)
            if run.record is None:
                here = [each for each in reversed(known.records) if each.id in known.present]
                record = standing_for(run, here)
            else:
                record = next((each for each in known.records if each.id == run.record), None)
            if record or run.shown().is_relative_to(root):
                self.root = root
                return record
        return None

    def _show(self, series: Series, chosen: set[int]) -> None:
        known, roots = self.known, self.services.watching.roots
        _fill(self.folders, [str(root) for root in roots], roots.index(self.root) if self.root else -1)
        self.folders.setVisible(len(roots) > 1)
        at = next((at for at, each in enumerate(known.series) if each is series), -1)
        _fill(self.kernels, [f"{title_of(each)} · {len(each):,}" for each in known.series], at)
        self.kernels.setVisible(bool(series))
        self.status.setText(self._remark() if series else "")
        self.notice.setText(self._remark() or _("No run in this folder yet. New ones are added as they finish."))
        self.notice.setVisible(not series)
        self._body.setVisible(bool(series))
        if (drawn := (series, known.present)) != self._drawn:
            with QSignalBlocker(self.tree.selectionModel()):
                self.series, self._drawn = series, drawn
                self.tree.show_table(history_table(series, known.present).without_empty() if series else None)
            self.chart.show_series(series, self.services.theme)
        if chosen != {each.record.id for each in self.chosen}:
            self._select([row for row, each in enumerate(series) if each.record.id in chosen])
        self._show_choice()

    def _remark(self) -> str:
        if self.root is None:
            return _("Open a run or add a folder, and each kernel's runs are listed here in order.")
        if trouble := self.services.watching.troubles.get(self.root):
            return trouble
        if not self.known.is_whole:
            is_held = self.services.watching.is_held
            return _("Not all earlier runs are read.") if is_held else _("Reading the earlier runs…")
        if unreadable := self.known.unreadable:
            return _("Left out as unreadable ({count:,}): {first}").format(count=len(unreadable), first=unreadable[0])
        return ""

    def _select(self, rows: Sequence[int]) -> None:
        if self.series:
            self.tree.reveal_row(rows[-1] if rows else len(self.series) - 1)
        flags = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
        for row in rows:
            self.tree.selectionModel().select(self.tree.tree_model.index_of_row(row, len(self.series)), flags)

    def _chosen_rows(self) -> list[int]:
        return sorted(self.tree.tree_model.locate(index)[1] for index in self.tree.selectionModel().selectedRows())

    def _show_choice(self) -> None:
        chosen = self.chosen
        self.chart.ring(self._chosen_rows())
        self.compare_button.setEnabled(len(chosen) > 1 or any(each.previous for each in chosen))
        self.name_button.setEnabled(len(chosen) == 1)

    def _choose_folder(self, index: int) -> None:
        self.root, self._seeks_shown_run = self.services.watching.roots[index], False
        self.refresh()

    def _choose_kernel(self, index: int) -> None:
        self._seeks_shown_run = False
        self._show(self.known.series[index], set())

    def _open_row(self, index: QModelIndex) -> None:
        self._open([self.series[self.tree.tree_model.locate(index)[1]]])

    def _compare(self) -> None:
        self._open(self.chosen)

    def _open(self, rounds: list[Round]) -> None:
        runs = [each.record.run for each in rounds]
        if len(rounds) == 1 and rounds[0].previous:
            runs.insert(0, rounds[0].previous.run)
        if len(runs) == 1:
            self.services.run_requested.emit(runs[0])
        elif len(runs) == 2:
            self.services.pair_requested.emit(*runs)
        else:
            self.services.series_requested.emit(runs)

    def _add_to_menu(self, menu: QMenu, _level: object, row: int) -> None:
        services, run, chosen = self.services, self.series[row].record.run, self.chosen or [self.series[row]]
        menu.addSeparator()
        menu.addAction(_("Open"), lambda: services.run_requested.emit(run))
        menu.addAction(_("Set as the baseline"), lambda: services.baseline_requested.emit(run))
        menu.addAction(_("Name and note…"), lambda: ask_for_name(self, services, run))
        menu.addAction(_("Forget…"), lambda: self._ask_to_forget([each.record for each in chosen]))

    def _ask_to_forget(self, records: list[Record]) -> None:
        def forget() -> None:
            change_history(
                self.services,
                lambda: HistoryStore.of_user().forget([record.id for record in records]),
                lambda problem: show_problem(self, _("Forget"), problem),
            )

        names = [name_of(record) for record in records[:5]] + ["…"] * (len(records) > 5)
        text = _("Drop these from the history, with their names and notes? No profile's files are touched.")
        dialog = SimpleDialog(self, _("Forget"), "\n".join([text, "", *names]), None)
        dialog.accepted.connect(forget)
        open_dialog(dialog)


def _fill(picker: QComboBox, texts: list[str], current: int) -> None:
    """Left alone if nothing has changed, as its list may be open."""
    if texts != [picker.itemText(index) for index in range(picker.count())]:
        picker.clear()
        picker.addItems(texts)
        for index, text in enumerate(texts):
            picker.setItemData(index, tooltip(text), Qt.ItemDataRole.ToolTipRole)
    picker.setCurrentIndex(current)
    picker.setToolTip(tooltip(picker.currentText()))
