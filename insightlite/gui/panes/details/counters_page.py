"""Every counter, as the files name it."""

from PySide6.QtWidgets import QComboBox

from insightlite.gui.panes.details.page import Page
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import filter_field
from insightlite.model.board import Board, CounterTable
from insightlite.support.i18n import _
from insightlite.tables.board import counter_means_table
from insightlite.wording import board_phrases


class CountersPage(Page):
    follows_block = True

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._state: ProfileState | None = None
        self.topics, self.filter = QComboBox(), filter_field(_("Filter all counters by name"))
        self.topics.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.tree = FigureTree(services)
        self.add_row(self.topics, self.filter, stretched=1)
        self.column.addWidget(self.tree, 1)
        self.topics.activated.connect(self._choose)
        self.filter.textEdited.connect(self._choose)

    def show_board(self, state: ProfileState, board: Board) -> None:
        self._state = state
        topics = list(dict.fromkeys(table.topic for table in board.distinct_tables))
        index, wanted = state.memory.counter_topic, state.memory.counter_filter
        self.topics.clear()
        self.topics.addItems([board_phrases.topic_name(topic) for topic in topics])
        self.topics.setCurrentIndex(index)
        self.topics.setEnabled(not wanted)
        if self.filter.text() != wanted:
            self.filter.setText(wanted)
        tables = [table for table in board.distinct_tables if table.topic is topics[index]]
        if wanted:  # a name from a CSV is still found
            tables = _matching(board.distinct_tables, wanted) or _matching(board.tables, wanted)
        self.tree.remember_in(state.memory.trees, "counters tree")
        self.tree.show_sections([counter_means_table(board, [table], state.block) for table in tables], len(tables))

    def _choose(self) -> None:
        if self._state and self._state.profile.board:
            self._state.memory.counter_topic, self._state.memory.counter_filter = (
                self.topics.currentIndex(),
                self.filter.text(),
            )
            self.show_board(self._state, self._state.profile.board)


def _matching(tables: list[CounterTable], wanted: str) -> list[CounterTable]:
    found = []
    for table in tables:
        titles = f"{table.title} {board_phrases.table_title(table.title)}"
        if fields := [field for field in table.fields if wanted.lower() in f"{titles} {field.name}".lower()]:
            found.append(CounterTable(table.title, table.topic, fields))
    return found
