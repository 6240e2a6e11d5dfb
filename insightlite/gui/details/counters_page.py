"""Every counter, as the files name it."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtWidgets import QComboBox

from insightlite.analysis.board import is_doubtful, spread_of, working_blocks
from insightlite.gui.details.page import Page
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import filter_field
from insightlite.model.board import Board, CounterTable
from insightlite.model.fields import Field, Unit, known
from insightlite.output import board_phrases, cells, numbers
from insightlite.output.rows import Cell, Column, Rows
from insightlite.support.i18n import _, listed

_NAME, _VALUE, _MIN, _MAX, _UNIT = range(5)


class _Counters(Rows):
    def __init__(self, fields: list[Field], board: Board, block: int | None) -> None:
        self._fields, self._block = fields, block
        self._mark = board_phrases.DOUBT_MARK * is_doubtful(board, block)
        self._figures = np.full((len(fields), _UNIT), np.nan)
        chosen = working_blocks(board)
        for figures, field in zip(self._figures, fields, strict=True):
            if field.unit is not Unit.TEXT:
                values = field.values * numbers.unit_factor(field.unit)
                figures[_VALUE:] = spread_of(values[chosen]) or np.nan
                if block is not None:
                    figures[_VALUE] = values[block]

    def __len__(self) -> int:
        return len(self._fields)

    def cell(self, row: int, column: int) -> Cell:
        field = self._fields[row]
        if column == _NAME:
            return Cell(field.name, tip=f"{field.name}\n{field.meaning}")
        if column == _UNIT:
            return Cell(numbers.unit_name(field.unit), tip=field.meaning, is_muted=True)
        if field.unit is Unit.TEXT:
            texts = dict.fromkeys(field.values if self._block is None else [field.values[self._block]])
            return Cell(listed(filter(None, texts)), tip=field.meaning) if column == _VALUE else cells.EMPTY
        value = known(self._figures[row, column])
        text = (self._mark if column == _VALUE else "") + numbers.plain(value)
        return Cell(text, tip=field.meaning, is_muted=not value or column != _VALUE, value=value)

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        if column in (_NAME, _UNIT):
            return [self.cell(row, column).text for row in range(len(self))]
        return self._figures[:, column]


class _Tables(Rows):
    def __init__(self, tables: list[CounterTable], board: Board, block: int | None) -> None:
        self._tables, self._board, self._block = tables, board, block

    def __len__(self) -> int:
        return len(self._tables)

    def key(self, row: int) -> Hashable:
        return self._tables[row].topic, self._tables[row].title

    def cell(self, row: int, column: int) -> Cell:
        return Cell(self._tables[row].title, is_bold=True) if column == _NAME else cells.EMPTY

    def sort_keys(self, column: int) -> Sequence[Any]:
        return [0] * len(self)

    def has_children(self, row: int) -> bool:
        return True

    def children(self, row: int) -> Rows:
        return _Counters(self._tables[row].fields, self._board, self._block)


class CountersPage(Page):
    follows_block = True

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._state: ProfileState | None = None
        self.topics, self.filter = QComboBox(), filter_field(_("Filter all counters by name"))
        self.topics.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.tree = FigureTree(services, [], None)
        self.add_row(self.topics, self.filter, stretched=1)
        self.column.addWidget(self.tree, 1)
        self.topics.activated.connect(self._choose)
        self.filter.textEdited.connect(self._choose)

    def show_board(self, state: ProfileState, board: Board) -> None:
        self._state = state
        topics = list(dict.fromkeys(table.topic for table in board.tables))
        index, wanted = state.views.get("counters", (0, ""))
        self.topics.clear()
        self.topics.addItems([board_phrases.topic_name(topic) for topic in topics])
        self.topics.setCurrentIndex(index)
        self.topics.setEnabled(not wanted)
        if self.filter.text() != wanted:
            self.filter.setText(wanted)
        tables = []
        for table in board.tables:
            title = board_phrases.table_title(table.title)
            fields = [
                field for field in table.fields if wanted.lower() in f"{table.title} {title} {field.name}".lower()
            ]
            if fields and (wanted or table.topic is topics[index]):
                tables.append(CounterTable(title, table.topic, fields))
        over_blocks = _("Over the working blocks.")
        self.tree.set_columns(
            [
                Column(_("Counter"), ""),
                Column(
                    _("Mean") if state.block is None else board_phrases.scope_text(board, state.block),
                    over_blocks * (state.block is None),
                ),
                Column(_("Min"), over_blocks),
                Column(_("Max"), over_blocks),
                Column(
                    _("Unit"), _("The collector's GB and KB are binary, and are shown as GiB and bytes."), is_text=True
                ),
            ]
        )
        self.tree.remember_in(state.views, "counters tree")
        self.tree.show_rows(_Tables(tables, board, state.block), [((table.topic, table.title),) for table in tables])

    def _choose(self) -> None:
        if self._state and self._state.profile.board:
            self._state.views["counters"] = self.topics.currentIndex(), self.filter.text()
            self.show_board(self._state, self._state.profile.board)
