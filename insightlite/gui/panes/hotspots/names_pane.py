"""The selection by name, for a timeline of tasks or calls."""

from insightlite.analysis.launches.by_name import by_name
from insightlite.gui.panes.pane import Connections
from insightlite.gui.panes.tables.panes import TablePane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.tables.launches import names_table
from insightlite.tables.levels import TreeLevel
from insightlite.tables.table import Table


class NamesPane(TablePane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.tree.row_chosen.connect(self._highlight)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.selection_changed, self.reset)]

    def reset(self) -> None:
        self.services.jobs.cancel(self)
        if not (self.state and (timeline := self.state.profile.timeline)):
            self.show_table(None)
            return
        selection = self.state.selection

        def work(checkpoint: object) -> Table:
            return names_table(by_name(timeline, selection))

        self.services.jobs.start(self, work, self.show_table)

    def _highlight(self, rows: TreeLevel, row: int) -> None:
        if self.state and (timeline := self.state.profile.timeline):
            name = rows.cell(row, 0).text
            self.state.highlighter.show_sites(name, timeline.sites.name == timeline.sites.names.index(name))
