"""The load of a task run, and the counts of cores that have no trace."""

from dataclasses import replace

from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import plain_label
from insightlite.tables.pipes import task_load_table, untraced_table
from insightlite.tables.table import Table
from insightlite.wording.phrases import totals_text


class TablePane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.note, self.tree = plain_label(wrap=True), FigureTree(services)
        self.note.setContentsMargins(8, 6, 8, 4)
        self.column.addWidget(self.note)
        self.column.addWidget(self.tree, 1)
        self.setFocusProxy(self.tree)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.figures_changed, self.reset)]

    def reset(self) -> None:
        self.show_table(self.table_of(self.state) if self.state else None)

    def show_table(self, table: Table | None) -> None:
        self.note.setText("" if table is None else table.note)
        self.note.setVisible(bool(self.note.text()))
        self.tree.show_table(table)

    def table_of(self, state: ProfileState) -> Table | None:
        raise NotImplementedError


class LoadPane(TablePane):
    def table_of(self, state: ProfileState) -> Table | None:
        if (figures := state.figures) is None:
            return None
        table = task_load_table(figures.summary)
        return replace(table, note=f"{totals_text(state.profile, figures.selection, figures.summary)}\n{table.note}")


class UntracedPane(TablePane):
    def table_of(self, state: ProfileState) -> Table | None:
        return untraced_table(state.profile)
