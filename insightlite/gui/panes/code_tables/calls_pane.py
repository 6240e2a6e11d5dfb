"""The tree of inline stacks, from the top down."""

from collections.abc import Hashable

from PySide6.QtWidgets import QCheckBox, QMenu

from insightlite.analysis.timeline.call_tree import call_tree
from insightlite.gui.panes.pane import Connections, OnDemandPane
from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.model.code import Frame
from insightlite.support.i18n import _
from insightlite.tables.costs import calls_table
from insightlite.tables.levels import NoRows
from insightlite.tables.table import Table


class CallsPane(OnDemandPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.library, self.tree = QCheckBox(_("Show library frames")), FigureTree(services, 1)
        self.library.setStyleSheet("margin: 4px 8px")
        self.column.addWidget(self.library)
        self.column.addWidget(self.tree, 1)
        self.setFocusProxy(self.tree)
        self.library.clicked.connect(self.reset)
        self.tree.row_chosen.connect(self._choose)
        self.tree.menu_opening.connect(self._extend_menu)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.figures_changed, self.reset)]

    def refresh(self) -> None:
        self.services.jobs.cancel(self)
        if not (self.state and (figures := self.state.figures)):
            self.tree.show_rows(NoRows())
            return

        def work(_checkpoint: Checkpoint) -> tuple[Table, list[tuple[Hashable, ...]]]:
            hottest: list[tuple[Hashable, ...]] = [()]
            call = root = call_tree(figures, shows_library)
            while call.callees:
                call = max(call.callees.values(), key=lambda callee: callee.inclusive_ps)
                hottest.append((*hottest[-1], call.frame))
            return calls_table(figures, list(root.callees.values())), hottest[1:]

        shows_library = self.library.isChecked()
        self.tree.remember_in(self.state.memory.trees, "call tree")
        self.services.jobs.start(self, work, lambda done: self.tree.show_table(*done))

    def _extend_menu(self, menu: QMenu, table: Table, row: int) -> None:
        if isinstance(frame := table.key(row), Frame):
            self.offer_owner(menu, frame.file)

    def _choose(self, table: Table, row: int) -> None:
        if self.state and isinstance(frame := table.key(row), Frame):
            self.state.code.focus_line(frame)
            self.state.highlighter.show_line(frame)
