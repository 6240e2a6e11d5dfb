"""The whole chip: how far from its limits, how busy its pipes are, and how even its load."""

from html import escape

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel

from insightlite.gui.panes.details.load_chart import LoadChart
from insightlite.gui.panes.details.page import Page
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.heat_scale import HeatScale
from insightlite.gui.widgets.labels import ElidedLabel, heading, plain_label
from insightlite.gui.widgets.pipe_map import PipeMap
from insightlite.model.board import Board
from insightlite.output.charts.core_map import map_of_board
from insightlite.support.i18n import _
from insightlite.tables.board import limits_table
from insightlite.wording import board_phrases
from insightlite.wording.palette import part_colour


class BlocksPage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._state: ProfileState | None = None
        self.pipe_map, self._map_note = PipeMap(services), ElidedLabel()
        self._no_pipes = plain_label(board_phrases.how_to_collect("Default"), muted=True, wrap=True)
        self._load_title, self._legend = heading(""), QLabel()
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self.charts = [LoadChart() for _index in range(3)]

        self.limits, self._traffic = FigureTree(services), ElidedLabel(muted=False)
        self.limits.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._limits_title = heading(_("The chip's limits"))
        self.add_row(self._limits_title, self._traffic, stretched=1)
        self.column.addWidget(self.limits)
        self.add_row(heading(_("Pipe ratios by block, %")), self._map_note, HeatScale(services), stretched=1)
        self.column.addWidget(self.pipe_map, 3)
        self.column.addWidget(self._no_pipes)
        self.column.addSpacing(4)
        self.add_row(self._load_title, self._legend)
        charts = self._chart_row = QHBoxLayout()
        charts.setSpacing(14)
        for chart in self.charts:
            charts.addWidget(chart, 1)
        self.column.addLayout(charts, 2)
        self.pipe_map.cell_clicked.connect(self._choose)

    def show_board(self, state: ProfileState, board: Board) -> None:
        self._state, sub_blocks, loads = state, board.sub_blocks, board.loads
        self.pipe_map.setVisible(bool(sub_blocks.pipes))
        self._no_pipes.setVisible(not sub_blocks.pipes)
        self.pipe_map.marked = None if state.block is None else (None, state.block)
        self.pipe_map.show_map(map_of_board(board))
        self._show_limits(board)
        idle = _("{count:,} of {total:,} sub-blocks are idle, and left blank")
        count = int(sub_blocks.is_idle.sum())
        self._map_note.setText(idle.format(count=count, total=len(sub_blocks)) if count else "")
        self._load_title.setText(_("Load by core") if loads.is_by_core else _("Load by block"))
        parts = np.unique(loads.part).tolist()
        chips = (f'<span style="color: {part_colour(part)}">■</span> {escape(part)}' for part in parts)
        self._legend.setText(" &nbsp; ".join(chips) if len(parts) > 1 else "")
        places = len(loads.place) if loads.is_by_core else board.blocks
        for chart, field in zip(self.charts, board_phrases.load_fields(loads), strict=True):
            chart.show_field(loads, field, places, self.services.theme)
            self._chart_row.setStretchFactor(chart, int(not chart.plot.isHidden()))
        lines = max(chart.spread.text().count("\n") + 1 for chart in self.charts)
        for chart in self.charts:  # so that the three plots end on one line
            chart.spread.setMinimumHeight(self.fontMetrics().lineSpacing() * (lines + 1))
            chart.spread.setAlignment(Qt.AlignmentFlag.AlignTop)

    def _show_limits(self, board: Board) -> None:
        table = limits_table(board)
        self.limits.show_table(table)
        self._traffic.setText(table.note)
        self.limits.setFixedHeight(self.limits.height_for(len(table)) + 2)
        for widget in (self._limits_title, self._traffic, self.limits):
            widget.setVisible(bool(table))

    def _choose(self, row: int, block: int) -> None:
        if self._state:
            self._state.choose_block(None if block == self._state.block else block)
