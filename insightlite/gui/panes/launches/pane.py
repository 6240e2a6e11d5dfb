"""The filterable table of kernels. A row's pipe ratios go to the summary; a double-click opens its run."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QHBoxLayout

from insightlite.analysis.launches.totals import by_kernel, by_launch, of_all
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.pane_memory import LaunchFigures
from insightlite.gui.state.profile_state import LaunchChoice, ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, filter_field, plain_label
from insightlite.model.launches import Launches
from insightlite.support.i18n import _, ngettext
from insightlite.tables.launches import counts_text, host_note, kernels_table, single_launches_table
from insightlite.tables.table import Table

_TOTAL = 3  # the column that is sorted by at first. Calls that nest have no share before it


class LaunchesPane(Pane):
    _part = "launches"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.filter, self.counts = filter_field(_("Filter by kernel name")), plain_label(muted=True)
        self.tree = FigureTree(services, _TOTAL)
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

    @property
    def _launches(self) -> Launches | None:
        return self.state.profile.launches if self.state else None

    def _counts_text(self, launches: float, kernels: int) -> str:
        return counts_text(launches, kernels)

    def reset(self) -> None:
        self.services.jobs.cancel(self)
        self.tree.show_table(None)
        if (state := self.state) is None or (launches := self._launches) is None:
            return
        self.filter.setText(state.memory.launch_filters.get(self._part, ""))
        self.tree.remember_in(state.memory.trees, self._part, _TOTAL - 1 if launches.nest else _TOTAL)

        def done(figures: LaunchFigures) -> None:
            state.memory.launch_figures[self._part] = figures
            if launches is state.profile.launches:
                state.choose_launch(LaunchChoice(_("All launches"), figures.whole, 0, None))
            self._show_rows()

        if self._part in state.memory.launch_figures:
            self._show_rows()
        else:
            self.services.jobs.start(
                self, lambda check: LaunchFigures(of_all(launches), by_kernel(launches), by_launch(launches)), done
            )

    def _show_rows(self) -> None:
        state, launches = self.state, self._launches
        if state is None or launches is None or (figures := state.memory.launch_figures.get(self._part)) is None:
            return
        state.memory.launch_filters[self._part] = self.filter.text()
        wanted, ranked = self.filter.text().strip().lower(), figures.kernels.ranked()
        chosen = ranked[np.array([wanted in name.lower() for name in launches.kernels], np.bool_)[ranked]]
        counts = self._counts_text(float(np.nansum(figures.kernels.count[chosen])), len(chosen))
        self.counts.setText(_("{counts} · double-click to open").format(counts=counts) if launches.runs else counts)
        table = replace(
            kernels_table(launches, _("Kernel / launch"), figures.kernels),
            taken=chosen,
            below=lambda kernel: single_launches_table(launches, figures.singles).take(
                np.flatnonzero(launches.kernel == kernel)
            ),
            opens=lambda kernel: not launches.summaries and figures.kernels.count[kernel] > 1,
        )
        self.tree.show_table(table, [(int(chosen[0]),)] if len(chosen) == 1 else ())

    def _choose(self, table: Table, row: int) -> None:
        if self.state and (launches := self.state.profile.launches) and launches is self._launches:
            figures, own = self.state.memory.launch_figures[self._part], _launches_of(launches, table, row)
            longest = int(own[np.nan_to_num(launches.duration_us[own]).argmax()])
            totals = figures.kernels if table.below else figures.singles
            self.state.choose_launch(LaunchChoice(table.cell(row, 0).text, totals, table.source_row(row), longest))

    def _open(self, index: QModelIndex) -> None:
        table, row = self.tree.tree_model.locate(index)
        assert isinstance(table, Table)
        if table.has_children(row):
            self.tree.setExpanded(index.siblingAtColumn(0), not self.tree.isExpanded(index.siblingAtColumn(0)))
        elif (launches := self._launches) and launches.runs:
            self.services.run_requested.emit(launches.runs[int(_launches_of(launches, table, row)[0])])


def _launches_of(launches: Launches, table: Table, row: int) -> NDArray[np.intp]:
    """The row is a kernel, or one launch under it."""
    return (
        np.flatnonzero(launches.kernel == table.source_row(row)) if table.below else np.array([table.source_row(row)])
    )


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
