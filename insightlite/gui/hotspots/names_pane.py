"""The selection by name, for a timeline of tasks or calls."""

from insightlite.analysis.names import by_name
from insightlite.gui.pane import Connections
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.tables.panes import TablePane
from insightlite.output import launch_tables
from insightlite.output.rows import Rows, Table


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
            return launch_tables.names_table(by_name(timeline, selection))

        self.services.jobs.start(self, work, self.show_table)

    def _highlight(self, rows: Rows, row: int) -> None:
        if self.state and (timeline := self.state.profile.timeline):
            name = rows.cell(row, 0).text
            self.state.highlight_sites(name, timeline.sites.name == timeline.sites.names.index(name))
