"""The table of instruction addresses, linked both ways with the source and the timeline."""

import numpy as np
from PySide6.QtWidgets import QCheckBox, QHBoxLayout

from insightlite.gui.panes.pane import Connections, OnDemandPane
from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import filter_field
from insightlite.model.code import Frame, InstructionTable
from insightlite.model.fields import Unit
from insightlite.support.i18n import _
from insightlite.tables.levels import NoRows
from insightlite.tables.stated_instructions import stated_instructions_table
from insightlite.tables.table import Table


class InstructionsPane(OnDemandPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._is_choosing = False
        self.filter, self.only_line = (
            filter_field(_("Filter by address, pipe or text")),
            QCheckBox(_("Only this line's")),
        )
        self.tree = FigureTree(services)
        head = QHBoxLayout()
        head.setContentsMargins(8, 3, 8, 3)
        head.setSpacing(8)
        head.addWidget(self.filter, 1)
        head.addWidget(self.only_line)
        self.column.addLayout(head)
        self.column.addWidget(self.tree, 1)
        self.setFocusProxy(self.tree)
        self.filter.textEdited.connect(self.reset)
        self.only_line.clicked.connect(self.reset)
        self.tree.row_chosen.connect(self._choose)

    def connections(self, state: ProfileState) -> Connections:
        return [
            (state.code.core_changed, self.reset),
            (state.diagnosed, self.reset),
            (state.code.line_changed, self._follow),
            (state.inspection.event_picked, self._follow),
        ]

    def refresh(self) -> None:
        self.services.jobs.cancel(self)
        if (state := self.state) is None:
            self.tree.show_rows(NoRows())
        elif (loaded := state.memory.instruction_tables.get(state.code.core)) is None:
            self.tree.show_rows(NoRows())
            self._load(state, state.code.core)
        else:
            (table, searched), wanted = loaded, self.filter.text().lower()
            is_shown = np.array([wanted in text for text in searched], np.bool_)
            if self.only_line.isChecked():
                is_shown &= _of_line(state, table, state.code.line)
            self.tree.show_table(stated_instructions_table(table).take(np.flatnonzero(is_shown)))
            self._mark_current(state, table, is_shown)

    def _load(self, state: ProfileState, core: int | None) -> None:
        analysis = state.analysis

        def work(checkpoint: Checkpoint) -> tuple[InstructionTable, list[str]] | None:
            if (table := analysis.instruction_table(core)) is None:
                return None
            texts = [field.values for field in table.fields if field.unit is Unit.TEXT]
            return table, [
                " ".join(parts).lower() for parts in zip(map(hex, table.address.tolist()), *texts, strict=True)
            ]

        def done(loaded: tuple[InstructionTable, list[str]] | None) -> None:
            if loaded and analysis is state.analysis:
                state.memory.instruction_tables[core] = loaded
                self.reset()

        self.services.jobs.start(self, work, done)

    def _follow(self) -> None:
        if not self._is_choosing:
            self.reset()

    def _mark_current(
        self, state: ProfileState, table: InstructionTable, is_shown: np.typing.NDArray[np.bool_]
    ) -> None:
        is_current = _of_line(state, table, state.code.line)
        if state.inspection.picked and state.profile.timeline:
            is_current = (
                table.address
                == state.profile.timeline.sites.address[state.inspection.picked[0].site[state.inspection.picked[1]]]
            )
        if len(rows := np.flatnonzero(is_current[is_shown])):
            cycles = next((f.values[is_shown][rows] for f in table.fields if f.unit is Unit.CYCLES), np.zeros(1))
            self.tree.reveal_row(int(rows[np.nan_to_num(cycles).argmax()]))

    def _choose(self, rows: Table, row: int) -> None:
        if (state := self.state) is None:
            return
        self._is_choosing, timeline = True, state.profile.timeline
        frame = state.memory.instruction_tables[state.code.core][0].frames[rows.source_row(row)]
        if timeline and state.attribution:
            is_member = timeline.sites.address == rows.key(row)
            state.highlighter.show_sites(rows.cell(row, 0).text, is_member)
            line = int(state.attribution.stated_line[is_member].max(initial=-1))
            frame = state.attribution.frames[line] if line >= 0 else frame
        if frame and not self.only_line.isChecked():
            state.code.focus_line(frame)
        self._is_choosing = False


def _of_line(state: ProfileState, table: InstructionTable, frame: Frame | None) -> np.typing.NDArray[np.bool_]:
    if frame and state.attribution and state.attribution.frames:
        return np.isin(table.address, state.attribution.timeline.sites.address[state.attribution.sites_under(frame)])
    return np.array([frame is not None and own == frame for own in table.frames], np.bool_)
