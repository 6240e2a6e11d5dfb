"""The filterable table of kernels. A row's pipe ratios go to the summary; a double-click goes to its run or launch."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QComboBox, QHBoxLayout

from insightlite.analysis.launches.groups import By, grouped_in
from insightlite.analysis.launches.totals import LaunchTotals, of_all
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.profile_state import LaunchChoice, ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, filter_field, plain_label
from insightlite.model.launches import Launches
from insightlite.support.i18n import _, ngettext
from insightlite.tables.launches import GroupsTable, counts_text, groups_table, host_note

_TOTAL = 3  # the column that is sorted by at first. Calls that nest have no share before it
_NAME_PX = 300


class LaunchesPane(Pane):
    _part = "launches"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.filter, self.counts = filter_field(_("Filter by kernel name")), plain_label(muted=True)
        self.grouping = QComboBox()
        self.grouping.setAccessibleName(_("Grouping"))
        for by, title in ((By.NAME, _("By name")), (By.TYPE, _("By type")), (By.SHAPE, _("By shape"))):
            self.grouping.addItem(title, by)
        self.tree = FigureTree(services, _TOTAL)
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.min_name_px = _NAME_PX
        self._table: GroupsTable | None = None
        head = QHBoxLayout()
        head.setContentsMargins(6, 4, 8, 4)
        head.setSpacing(10)
        head.addWidget(self.grouping)
        head.addWidget(self.filter, 1)
        head.addWidget(self.counts)
        self.column.addLayout(head)
        self.column.addWidget(self.tree, 1)
        self.setFocusProxy(self.filter)
        self.filter.textEdited.connect(self._show_rows)
        self.grouping.activated.connect(self._regroup)
        self.tree.row_chosen.connect(self._choose)
        self.tree.row_opened.connect(self._open)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.selection_changed, self._group)]

    @property
    def _launches(self) -> Launches | None:
        return self.state.profile.launches if self.state else None

    def _counts_text(self, launches: float, kernels: int) -> str:
        return counts_text(launches, kernels)

    def reset(self) -> None:
        self.services.jobs.cancel(self)
        self._table = None
        self.tree.show_table(None)
        if (state := self.state) is None or (launches := self._launches) is None:
            return
        self.filter.setText(state.memory.launch_filters.get(self._part, ""))
        self.grouping.setVisible(bool(launches.types or launches.shapes))
        self.grouping.setCurrentIndex(state.memory.launch_grouping if launches.types or launches.shapes else 0)
        self.tree.remember_in(state.memory.trees, self._part, _TOTAL - 1 if launches.nest else _TOTAL)
        self._group()

    def _regroup(self, index: int) -> None:
        if self.state:
            self.state.memory.launch_grouping = index
            self.tree.forget_opened()
            self._group()

    def _group(self) -> None:
        if (state := self.state) is None or (launches := self._launches) is None:
            return
        by, timeline = self.grouping.currentData(), state.profile.timeline
        selection = state.selection

        def work(checkpoint: Checkpoint) -> tuple[GroupsTable, LaunchTotals]:
            return groups_table(grouped_in(launches, by, timeline, selection), _("Kernel / launch")), of_all(launches)

        def done(result: tuple[GroupsTable, LaunchTotals]) -> None:
            self._table, whole = result
            if launches is state.profile.launches and state.launch is None:
                state.choose_launch(LaunchChoice(_("All launches"), whole, 0, None))
            self._show_rows()

        self.services.jobs.start(self, work, done)

    def _show_rows(self) -> None:
        if self.state is None or self._table is None:
            return
        self.state.memory.launch_filters[self._part] = self.filter.text()
        groups, wanted = self._table.groups, self.filter.text().strip().lower()
        ranked = groups.totals.ranked()
        chosen = ranked[np.array([wanted in name.lower() for name in groups.names], np.bool_)[ranked]]
        kernels = np.unique(groups.launches.kernel[groups.chosen[np.isin(groups.group, chosen)]])
        counts = self._counts_text(float(np.nansum(groups.totals.count[chosen])), len(kernels))
        is_of_runs = groups.launches.runs
        self.counts.setText(_("{counts} · double-click to open").format(counts=counts) if is_of_runs else counts)
        table = _with_levels(replace(self._table, taken=chosen))
        self.tree.show_table(table, [(table.key(0),)] if len(chosen) == 1 else ())

    def _choose(self, table: GroupsTable, row: int) -> None:
        if self.state and (launches := self.state.profile.launches) and launches is self._launches:
            own = table.groups.members(table.source_row(row))
            own = own[np.argsort(-np.nan_to_num(launches.duration_us[own]), kind="stable")]
            title = table.cell(row, 0).text
            self.state.choose_launch(LaunchChoice(title, table.groups.totals, table.source_row(row), int(own[0])))
            if launches.rows is not None:
                self.state.highlighter.show_rows(title, launches.rows[own])

    def _open(self, index: QModelIndex) -> None:
        table, row = self.tree.tree_model.locate(index)
        assert isinstance(table, GroupsTable)
        launches, first = table.groups.launches, int(table.groups.first[table.source_row(row)])
        if table.has_children(row):
            self.tree.setExpanded(index.siblingAtColumn(0), not self.tree.isExpanded(index.siblingAtColumn(0)))
        elif launches.runs:
            self.services.run_requested.emit(launches.runs[first])
        elif self.state and launches.rows is not None:
            self.state.zoom_to_row(int(launches.rows[first]))


def _with_levels(table: GroupsTable) -> GroupsTable:
    """A kernel opens to its shapes if it has several, and those to their launches."""
    groups = table.groups
    launches, shapes = groups.launches, groups.distinct(groups.launches.shapes)

    def below(group: int) -> GroupsTable:
        by = By.SHAPE if shapes[group] > 1 else By.LAUNCH
        return _with_levels(groups_table(groups.below(group, by), is_below=True))

    return replace(table, below=below, opens=lambda group: not launches.summaries and groups.totals.count[group] > 1)


class HostPane(LaunchesPane):
    _part = "host"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        note = ElidedLabel()
        note.setText(host_note())
        note.setContentsMargins(8, 2, 8, 2)
        self.column.addWidget(note)
        self.filter.setPlaceholderText(_("Filter by name"))

    @property
    def _launches(self) -> Launches | None:
        return self.state.profile.host if self.state else None

    def _counts_text(self, launches: float, kernels: int) -> str:
        return ngettext("{count:,} host call", "{count:,} host calls", round(launches)).format(count=round(launches))
