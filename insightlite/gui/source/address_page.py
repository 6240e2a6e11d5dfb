"""In place of the source: why a profile has no lines of the user's, and its hottest addresses."""

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.instruction_rows import InstructionRows, instruction_columns
from insightlite.gui.widgets.labels import plain_label
from insightlite.gui.widgets.ranking import TIME, AddressRanking, ranking_columns
from insightlite.output import board_phrases, phrases
from insightlite.output.rows import NoRows, Rows
from insightlite.support.i18n import _


class AddressPage(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._state: ProfileState | None = None
        self.advice = plain_label(wrap=True)
        self.advice.setMargin(8)
        self.tree = FigureTree(services, ranking_columns(_("Hottest addresses")), TIME)
        self.tree.setRootIsDecorated(False)
        self.tree.row_chosen.connect(self._choose)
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
            self.tree.set_columns(instruction_columns(table))
            self.tree.show_rows(InstructionRows(table, np.arange(len(table.address))))
            self.advice.setText(board_phrases.how_to_get_lines())
            return True
        self.tree.set_columns(ranking_columns(_("Hottest addresses")))
        if figures and not has_lines:
            self.tree.show_rows(AddressRanking(figures, figures.by_site))
            self.advice.setText(phrases.why_no_lines(figures.attribution))
            return True
        self.tree.show_rows(NoRows())
        return False

    def _choose(self, rows: Rows, row: int) -> None:
        if self._state and self._state.profile.timeline and isinstance(rows, AddressRanking):
            timeline, site = self._state.profile.timeline, int(rows.totals.key[row])
            self._state.highlight_sites(phrases.site_address(timeline, site), np.arange(len(timeline.sites)) == site)
