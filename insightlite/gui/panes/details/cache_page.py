"""The L2 heat map. A cell is one cache set, and leads to the instructions that reached it."""

import numpy as np
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout

from insightlite.gui.panes.details.page import Page
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.heat_grid import HeatGrid
from insightlite.gui.widgets.heat_scale import HeatScale
from insightlite.gui.widgets.labels import ElidedLabel, plain_label
from insightlite.model.board import Board, CacheSet
from insightlite.model.code import InstructionTable
from insightlite.support.i18n import _
from insightlite.tables.stated_instructions import stated_instructions_table
from insightlite.tables.table import Table
from insightlite.wording import numbers

_SETS_PER_ROW = 128


class CachePage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._state: ProfileState | None = None
        self._sets: dict[int, CacheSet] = {}
        self.figures, self.grid, self._scale = QComboBox(), HeatGrid(services), HeatScale(services)
        self.figures.addItems([_("Misses"), _("Hits")])
        note = ElidedLabel()
        note.setText(_("From the collector's software model of L2; it need not match the counters"))
        self.chosen, self.instructions = plain_label(wrap=True), FigureTree(services)

        self.add_row(self.figures, note, self._scale, stretched=1)
        side, body = QVBoxLayout(), QHBoxLayout()
        side.addWidget(self.chosen)
        side.addWidget(self.instructions, 1)
        body.addWidget(self.grid, 1)
        body.addLayout(side, 1)
        self.column.addLayout(body, 1)
        self.grid.tip_of = lambda row, column: self._describe(row * _SETS_PER_ROW + column)
        self.grid.cell_clicked.connect(self._choose_cell)
        self.figures.activated.connect(lambda index: self._choose())
        self.instructions.row_chosen.connect(self._jump)

    def show_board(self, state: ProfileState, board: Board) -> None:
        assert board.cache_map
        self._state, self._sets = state, {each.index: each for each in board.cache_map.used}
        self.figures.setCurrentIndex(state.memory.cache_figure)
        counts = np.full(-(-board.cache_map.size // _SETS_PER_ROW) * _SETS_PER_ROW, np.nan)
        counts[list(self._sets)] = [s.hits if self.figures.currentIndex() else s.misses for s in self._sets.values()]
        self._scale.set_high(numbers.plain(np.nanmax(counts)))
        self.grid.values = (counts / (np.nanmax(counts) or 1)).reshape(-1, _SETS_PER_ROW)
        index = int(np.nanargmax(counts)) if state.memory.cache_set is None else state.memory.cache_set
        self.grid.marked = divmod(index, _SETS_PER_ROW)
        self.grid.update()
        self.chosen.setText(self._describe(index))

        ranges = self._sets[index].addresses if index in self._sets else []
        table = state.profile.code.instruction_table
        if table is None:  # only the addresses are known
            firsts = sorted({address for pair in ranges for address in pair})
            table = InstructionTable(np.array(firsts, np.int64), [None] * len(firsts), [])
        is_in = np.zeros(len(table.address), np.bool_)
        for first, last in ranges:
            is_in[table.address.searchsorted(first) : table.address.searchsorted(last, side="right")] = True
        self.instructions.show_table(stated_instructions_table(table).take(np.flatnonzero(is_in)))

    def _describe(self, index: int) -> str:
        found = self._sets.get(index) or CacheSet(index, 0, 0, [])
        return _("Set {index}: {hits:,} hits, {misses:,} misses").format(
            index=index, hits=found.hits, misses=found.misses
        )

    def _choose_cell(self, row: int, column: int) -> None:
        self._choose(row * _SETS_PER_ROW + column)
        model = self.instructions.tree_model
        if model.rowCount():
            self._jump(*model.locate(model.index(0, 0)))

    def _choose(self, cache_set: int | None = None) -> None:
        if self._state and self._state.profile.board:
            memory = self._state.memory
            memory.cache_figure = self.figures.currentIndex()
            memory.cache_set = memory.cache_set if cache_set is None else cache_set
            self.show_board(self._state, self._state.profile.board)

    def _jump(self, rows: object, row: int) -> None:
        table = self._state.profile.code.instruction_table if self._state else None
        if self._state and table and isinstance(rows, Table) and (frame := table.frames[rows.source_row(row)]):
            self._state.code.focus_line(frame)
