"""Why a SIMT kernel's warps did not issue."""

from insightlite.gui.panes.details.page import Page
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.model.board import Board
from insightlite.tables.board import stalls_table


class StallsPage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.tree = FigureTree(services, 1)
        self.column.addWidget(self.tree)

    def show_board(self, state: ProfileState, board: Board) -> None:
        self.tree.show_table(stalls_table(board))
