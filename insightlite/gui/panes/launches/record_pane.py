"""Every column of one launch, as the file has it."""

from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice
from insightlite.support.i18n import _
from insightlite.tables import cells
from insightlite.tables.levels import Cell, Heading, ListedRows


class RecordPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._title, self._notice = ElidedLabel(), empty_notice()
        self._title.setContentsMargins(8, 4, 8, 2)
        self._notice.setText(_("Click a kernel or a launch to see all that the file says of it."))
        self.tree = FigureTree(services)
        self.tree.set_columns([Heading(_("Column"), ""), Heading(_("Value"), "", is_text=True)])
        self.tree.setRootIsDecorated(False)
        for widget, stretch in ((self._title, 0), (self.tree, 1), (self._notice, 1)):
            self.column.addWidget(widget, stretch)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.part_chosen, self.reset)]

    def reset(self) -> None:
        launches, choice = (self.state.profile.launches, self.state.launch) if self.state else (None, None)
        launch = choice.launch if choice else None
        self._notice.setVisible(launch is None)
        self._title.setVisible(launch is not None)
        self.tree.setVisible(launch is not None)
        if launches and choice and launch is not None:
            is_one = choice.totals.count[choice.group] == 1
            title = _("Launch {number:,}") if is_one else _("Launch {number:,}, this kernel's longest")
            self._title.setText(title.format(number=launch + 1))
            self.tree.show_rows(
                ListedRows([[Cell(f.name), cells.of_unit(f.values[launch], f.unit)] for f in launches.fields])
            )
