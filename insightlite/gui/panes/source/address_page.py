"""In place of the source: why a profile has no lines of the user's, and its hottest addresses."""

import numpy as np
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import plain_label
from insightlite.gui.widgets.what_if_menu import of_an_address, offer_what_if
from insightlite.tables.costs import addresses_table
from insightlite.tables.levels import NoRows
from insightlite.tables.stated_instructions import stated_instructions_table
from insightlite.tables.table import Table
from insightlite.wording import board_phrases, phrases


class AddressPage(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._state: ProfileState | None = None
        self.advice = plain_label(wrap=True)
        self.advice.setMargin(8)
        self.tree = FigureTree(services, 1)
        self.tree.row_chosen.connect(self._choose)
        self.tree.menu_opening.connect(self._extend_menu)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.advice)
        column.addWidget(self.tree, 1)

    def fill(self, state: ProfileState | None) -> bool:
        """False if there are lines to show instead, or nothing yet."""
        self._state, figures = state, state.figures if state else None
        table = state.profile.code.instruction_table if state and state.profile.board else None
        has_lines = bool(figures and figures.attribution.is_user.any())
        if table and not has_lines:
            self.tree.show_table(stated_instructions_table(table))
            self.advice.setText(board_phrases.how_to_get_lines())
            return True
        if figures and not has_lines:
            self.tree.show_table(addresses_table(figures))
            self.advice.setText(phrases.why_no_lines(figures.attribution))
            return True
        self.tree.show_rows(NoRows())
        return False

    def _extend_menu(self, menu: QMenu, table: Table, row: int) -> None:
        if self._state:
            address = int(table["address"].values[table.source_row(row)])
            offer_what_if(menu, self._state, of_an_address(self._state, address))

    def _choose(self, table: Table, row: int) -> None:
        state = self._state
        if state and (timeline := state.profile.timeline):
            address = table["address"].values[table.source_row(row)]
            is_member = (
                timeline.sites.address == address if address >= 0 else np.arange(len(timeline.sites)) == table.key(row)
            )
            state.highlighter.show_sites(table.cell(row, 0).text, is_member)
