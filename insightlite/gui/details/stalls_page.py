"""Why a SIMT kernel's warps did not issue."""

from insightlite.gui.details.page import Page
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.model.board import Board
from insightlite.output import cells
from insightlite.output.rows import Cell, Column, ListedRows
from insightlite.support.i18n import _


class StallsPage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        columns = [
            Column(_("Reason"), ""),
            Column(_("Share"), _("Of all stalled samples."), "%"),
            Column(_("Samples"), _("How often a sampled warp was stalled for this reason.")),
            Column(_("Meaning"), "", is_text=True),
        ]
        self.tree = FigureTree(services, columns, 1)
        self.tree.setRootIsDecorated(False)
        self.column.addWidget(self.tree)

    def show_board(self, state: ProfileState, board: Board) -> None:
        total = sum(stall.samples for stall in board.stalls)
        rows = [
            [Cell(s.reason), cells.share(s.samples / total), cells.count(s.samples), Cell(s.meaning)]
            for s in board.stalls
        ]
        self.tree.show_rows(ListedRows(rows))
