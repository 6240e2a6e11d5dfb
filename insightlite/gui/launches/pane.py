"""The filterable table of kernels. A row's pipe ratios go to the summary; a double-click opens its run."""

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QHBoxLayout

from insightlite.gui.launches.rows import BUSIEST, SHARE, TOTAL, LaunchFigures, LaunchRows, columns
from insightlite.gui.pane import Connections, Pane
from insightlite.gui.services import Services
from insightlite.gui.state import LaunchChoice, ProfileState
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, filter_field, plain_label
from insightlite.output.launch_tables import counts_text, host_note
from insightlite.output.rows import NoRows
from insightlite.support.i18n import _


class LaunchesPane(Pane):
    _part = "launches"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.filter, self.counts = filter_field(_("Filter by kernel name")), plain_label(muted=True)
        self.tree = FigureTree(services, [], TOTAL)
        self.tree.setExpandsOnDoubleClick(False)
        head = QHBoxLayout()
        head.setContentsMargins(6, 4, 8, 4)
        head.setSpacing(10)
        head.addWidget(self.filter, 1)
        head.addWidget(self.counts)
        self.column.addLayout(head)
        self.column.addWidget(self.tree, 1)
        self.setFocusProxy(self.filter)
        self.filter.textEdited.connect(self._show_rows)
        self.tree.row_chosen.connect(self._choose)
        self.tree.row_opened.connect(self._open)

    def connections(self, state: ProfileState) -> Connections:
        return []

    def reset(self) -> None:
        state = self.state
        self.services.jobs.cancel((self, "totals"))
        self.tree.show_rows(NoRows())
        if state is None or (launches := getattr(state.profile, self._part)) is None:
            return
        self.filter.setText(state.views.get(f"{self._part} filter", ""))
        self.tree.remember_in(state.views, f"{self._part} tree")

        def done(figures: LaunchFigures) -> None:
            state.views[f"{self._part} figures"] = figures
            if self._part == "launches":
                state.choose_launch(LaunchChoice(_("All launches"), figures.whole, 0, None))
            self._show_rows()

        if f"{self._part} figures" in state.views:
            self._show_rows()
        else:
            self.services.jobs.start((self, "totals"), lambda checkpoint: LaunchFigures.of(launches), done)

    def _show_rows(self) -> None:
        if self.state is None or (figures := self.state.views.get(f"{self._part} figures")) is None:
            return
        self.state.views[f"{self._part} filter"] = self.filter.text()
        wanted = self.filter.text().strip().lower()
        chosen = np.flatnonzero([wanted in name for name in figures.searched])
        counts = counts_text(float(np.nansum(figures.kernels.count[chosen])), len(chosen), self._part == "host")
        self.counts.setText(
            _("{counts} · double-click to open").format(counts=counts) if figures.launches.runs else counts
        )
        self.tree.set_columns(columns(figures.kernels))
        self.tree.setColumnHidden(SHARE, figures.launches.nest)
        self.tree.setColumnHidden(BUSIEST, not figures.launches.ratios)
        self.tree.show_rows(
            LaunchRows(figures, chosen, are_kernels=True), [(int(chosen[0]),)] if len(chosen) == 1 else ()
        )

    def _choose(self, rows: LaunchRows, row: int) -> None:
        if self.state and self._part == "launches":
            launches = rows.launches_of(row)
            longest = int(launches[np.nan_to_num(rows.figures.launches.duration_us[launches]).argmax()])
            self.state.choose_launch(LaunchChoice(rows.name(row), rows.totals, int(rows.chosen[row]), longest))

    def _open(self, index: QModelIndex) -> None:
        rows, row = self.tree.tree_model.locate(index)
        assert isinstance(rows, LaunchRows)
        if rows.has_children(row):
            self.tree.setExpanded(index.siblingAtColumn(0), not self.tree.isExpanded(index.siblingAtColumn(0)))
        elif runs := rows.figures.launches.runs:
            self.services.run_requested.emit(runs[int(rows.launches_of(row)[0])])


class HostPane(LaunchesPane):
    _part = "host"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        note = ElidedLabel()
        note.setText(host_note())
        note.setContentsMargins(8, 2, 8, 2)
        self.column.addWidget(note)
        self.filter.setPlaceholderText(_("Filter by name"))
