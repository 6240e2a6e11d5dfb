"""The table of instruction addresses, linked both ways with the source and the timeline."""

from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QCheckBox, QHBoxLayout

from insightlite.analysis.attribution import Attribution
from insightlite.analysis.executions import instruction_table_of, with_user_lines
from insightlite.gui.jobs import Checkpoint
from insightlite.gui.pane import Connections, OnDemandPane
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.instruction_rows import InstructionRows, instruction_columns
from insightlite.gui.widgets.labels import filter_field
from insightlite.model.code import Frame, InstructionTable
from insightlite.model.fields import Unit
from insightlite.output.rows import NoRows
from insightlite.support.i18n import _


class _Table(NamedTuple):
    table: InstructionTable
    searched: list[str]
    attribution: Attribution | None  # that its lines are by


class InstructionsPane(OnDemandPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._is_choosing = False
        self.filter, self.only_line = (
            filter_field(_("Filter by address, pipe or text")),
            QCheckBox(_("Only this line's")),
        )
        self.tree = FigureTree(services, [], None)
        self.tree.setRootIsDecorated(False)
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
            (state.core_changed, self.reset),
            (state.diagnosed, self.reset),
            (state.line_changed, self._follow),
            (state.event_picked, self._follow),
        ]

    def refresh(self) -> None:
        self.services.jobs.cancel(self)
        if (state := self.state) is None:
            self.tree.show_rows(NoRows())
        elif (loaded := state.views.get(("instruction table", state.core))) is None or (
            loaded.attribution is not state.attribution
        ):
            self.tree.show_rows(NoRows())
            self._load(state, state.core)
        else:
            table, wanted = loaded.table, self.filter.text().lower()
            is_shown = np.array([wanted in text for text in loaded.searched], np.bool_)
            if self.only_line.isChecked():
                is_shown &= _of_line(state, table, state.focused_line)
            self.tree.set_columns(instruction_columns(table))
            self.tree.show_rows(InstructionRows(table, np.flatnonzero(is_shown)))
            self._mark_current(state, table, is_shown)

    def _load(self, state: ProfileState, core: int | None) -> None:
        profile, attribution = state.profile, state.attribution

        def work(checkpoint: Checkpoint) -> _Table | None:
            timeline, mhz = profile.timeline, profile.clock.mhz if profile.clock else None
            table = profile.code.instruction_table or profile.code.read_instruction_table(
                timeline.groups[core].name if timeline and core is not None else None
            )
            if (table := table or (instruction_table_of(attribution, core, mhz) if attribution else None)) is None:
                return None
            table = with_user_lines(table, attribution) if attribution else table
            texts = [field.values for field in table.fields if field.unit is Unit.TEXT]
            rows = zip(map(hex, table.address.tolist()), *texts, strict=True)
            return _Table(table, [" ".join(parts).lower() for parts in rows], attribution)

        def done(loaded: _Table | None) -> None:
            if loaded:
                state.views["instruction table", core] = loaded
                self.reset()

        self.services.jobs.start(self, work, done)

    def _follow(self) -> None:
        if not self._is_choosing:
            self.reset()

    def _mark_current(
        self, state: ProfileState, table: InstructionTable, is_shown: np.typing.NDArray[np.bool_]
    ) -> None:
        is_current = _of_line(state, table, state.focused_line)
        if state.picked and state.profile.timeline:
            is_current = table.address == state.profile.timeline.sites.address[state.picked[0].site[state.picked[1]]]
        if len(rows := np.flatnonzero(is_current[is_shown])):
            cycles = next((f.values[is_shown][rows] for f in table.fields if f.unit is Unit.CYCLES), np.zeros(1))
            self.tree.reveal_row(int(rows[np.nan_to_num(cycles).argmax()]))

    def _choose(self, rows: InstructionRows, row: int) -> None:
        if (state := self.state) is None:
            return
        self._is_choosing, frame, timeline = True, rows.frame(row), state.profile.timeline
        if timeline and state.attribution:
            is_member = timeline.sites.address == rows.key(row)
            state.highlight_sites(f"{rows.key(row):#x}", is_member)
            line = int(state.attribution.stated_line[is_member].max(initial=-1))
            frame = state.attribution.frames[line] if line >= 0 else frame
        if frame and not self.only_line.isChecked():
            state.focus_line(frame)
        self._is_choosing = False


def _of_line(state: ProfileState, table: InstructionTable, frame: Frame | None) -> np.typing.NDArray[np.bool_]:
    if frame and state.attribution and state.attribution.frames:
        return np.isin(table.address, state.attribution.timeline.sites.address[state.attribution.sites_under(frame)])
    return np.array([frame is not None and own == frame for own in table.frames], np.bool_)
