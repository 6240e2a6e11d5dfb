"""The load of a task run, and the counts of cores that have no trace."""

from insightlite.gui.pane import Connections, Pane
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import plain_label
from insightlite.output import other_tables
from insightlite.output.phrases import totals_text
from insightlite.output.rows import Table


class TablePane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.note, self.tree = plain_label(wrap=True), FigureTree(services, [], None)
        self.note.setContentsMargins(8, 6, 8, 4)
        self.column.addWidget(self.note)
        self.column.addWidget(self.tree, 1)
        self.setFocusProxy(self.tree)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.figures_changed, self.reset)]

    def reset(self) -> None:
        self.show_table(self.table_of(self.state) if self.state else None)

    def show_table(self, table: Table | None) -> None:
        self.note.setText(table.note if table else "")
        self.note.setVisible(bool(table and table.note))
        self.tree.show_table(table)

    def table_of(self, state: ProfileState) -> Table | None:
        raise NotImplementedError


class LoadPane(TablePane):
    def table_of(self, state: ProfileState) -> Table | None:
        if (figures := state.figures) is None:
            return None
        table = other_tables.load_table(figures.summary)
        return table._replace(note=f"{totals_text(state.profile, figures.selection, figures.summary)}\n{table.note}")


class UntracedPane(TablePane):
    def table_of(self, state: ProfileState) -> Table | None:
        return other_tables.untraced_table(state.profile.untraced)
