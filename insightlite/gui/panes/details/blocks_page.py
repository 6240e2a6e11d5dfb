"""All blocks at once: how busy their pipes are, and how even their load."""

from html import escape

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel

from insightlite.gui.panes.details.load_chart import LoadChart
from insightlite.gui.panes.details.page import Page
from insightlite.gui.panes.details.pipe_map import PipeMap
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.heat_scale import HeatScale
from insightlite.gui.widgets.labels import ElidedLabel, heading, plain_label
from insightlite.model.board import Board
from insightlite.support.i18n import _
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
        self.pipe_map.show_board(board)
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

    def _choose(self, row: int, block: int) -> None:
        if self._state:
            self._state.choose_block(None if block == self._state.block else block)
