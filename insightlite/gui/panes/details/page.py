"""What the pages of the details pane have in common."""

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.model.board import Board


class Page(QWidget):
    follows_block = False  # it shows one block, or all

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(8, 6, 8, 6)
        self.column.setSpacing(6)

    def add_row(self, *widgets: QWidget, stretched: int = 0) -> None:
        row = QHBoxLayout()
        for index, widget in enumerate(widgets):
            row.addWidget(widget, int(index == stretched))
        self.column.addLayout(row)

    def show_board(self, state: ProfileState, board: Board) -> None:
        """Called whenever the profile, the block or the theme changes. Its choices are kept in `state.memory`."""
        raise NotImplementedError
