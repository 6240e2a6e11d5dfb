"""The device's time as compute, communication and idle. A click on a step selects it."""

from insightlite.analysis.launches.device_time import Shares
from insightlite.gui.panes.pane import Connections
from insightlite.gui.panes.tables.panes import TablePane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.tables.applications import device_time_table
from insightlite.tables.table import Table


class DevicePane(TablePane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.tree.min_name_px = 80
        self.tree.row_chosen.connect(self._select)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.diagnosed, self.reset)]

    def table_of(self, state: ProfileState) -> Table | None:
        application = state.diagnosis and state.diagnosis.application
        return device_time_table(application.devices) if application else None

    def _select(self, table: Table, row: int) -> None:
        if self.state and isinstance(shares := table.key(row), Shares):
            self.state.select(EVERYTHING if shares.step is None else Selection(None, shares.from_ps, shares.to_ps))
