"""In place of the source: an on-board run's counts by address, and how to get lines."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import plain_label
from insightlite.tables.stated_instructions import stated_instructions_table
from insightlite.wording import board_phrases


class AddressPage(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.advice = plain_label(board_phrases.how_to_get_lines(), wrap=True)
        self.advice.setMargin(8)
        self.tree = FigureTree(services, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.advice)
        column.addWidget(self.tree, 1)

    def fill(self, state: ProfileState | None) -> bool:
        """False if there are lines to show instead, or no table."""
        table = state.profile.code.instruction_table if state and state.profile.board else None
        has_lines = bool(state and state.attribution and state.attribution.is_user.any())
        shown = stated_instructions_table(table) if table and not has_lines else None
        self.tree.show_table(shown)
        return shown is not None
