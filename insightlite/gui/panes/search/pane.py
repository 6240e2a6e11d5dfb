"""Searching the instructions: the hits are highlighted, counted, listed, and stepped through."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QToolButton

from insightlite.analysis.timeline.search import Hits, Query, Where, search_somewhere
from insightlite.analysis.whose_code.attribution import NO_LINE, Attribution
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, filter_field, tool_button
from insightlite.support.errors import InputError
from insightlite.support.i18n import _, ngettext
from insightlite.tables import cells
from insightlite.tables.levels import Cell, Heading, NoRows, TreeLevel
from insightlite.wording import numbers, phrases

_NAME, _LINE, _START, _DURATION, _LANE, _OPERANDS = range(6)
_TYPING_MS = 200


class _HitRows(TreeLevel):
    def __init__(self, attribution: Attribution, rows: NDArray[np.intp]) -> None:
        self._attribution, self._timeline, self.rows = attribution, attribution.timeline, rows

    def __len__(self) -> int:
        return len(self.rows)

    def cell(self, row: int, column: int) -> Cell:
        timeline, at = self._timeline, int(self.rows[row])
        start_ps = int(timeline.columns.start_ps[at])
        if column == _NAME:
            return Cell(phrases.site_name(timeline, int(timeline.columns.site[at])))
        if column == _START:
            return Cell(numbers.instant(timeline.axis_time_us(start_ps)), value=timeline.axis_time_us(start_ps))
        if column == _DURATION:
            return cells.duration(int(timeline.columns.end_ps[at]) - start_ps)
        if column == _LANE:
            return Cell(timeline.lane_name(int(timeline.lane_of(at))))
        if column == _LINE:
            line = int(self._attribution.lines_of(self.rows[row : row + 1])[0])
            return Cell(
                phrases.site_address(timeline, int(timeline.columns.site[at]))
                if line == NO_LINE
                else self._attribution.frames[line].short
            )
        return Cell(operands := timeline.operands_of(at), tip=operands, elides_end=True)

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        columns, rows = self._timeline.columns, self.rows
        if column in (_START, _DURATION):
            return columns.start_ps[rows] if column == _START else columns.end_ps[rows] - columns.start_ps[rows]
        if column == _LINE:
            return self._attribution.lines_of(rows)
        return rows if column == _LANE else columns.site[rows]  # sites are in the order of their names


class SearchPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._hits: Hits | None = None
        self._at = -1
        self.text, self.where, self.status = filter_field(_("Search the instructions")), QComboBox(), ElidedLabel()
        for where, title in zip(Where, (_("Name"), _("Operand"), _("Address"), _("Source line")), strict=True):
            self.where.addItem(title, where)
        self.options: list[QToolButton] = [
            tool_button(text, tip, checkable=True)
            for text, tip in (("Aa", _("Match case")), ("\\b", _("Whole words")), (".*", _("Regular expression")))
        ]
        self.previous, self.next = tool_button("▲", _("Previous hit (Shift+F3)")), tool_button("▼", _("Next hit (F3)"))
        columns = [
            Heading(_("Instruction"), ""),
            Heading(_("Line"), _("Its user line, or else its address."), is_text=True),
            Heading(_("Start"), _("As on the timeline's axis."), "µs"),
            Heading(_("Duration"), _("From its start to its end."), "µs"),
            Heading(_("Lane"), _("Its core and pipe."), is_text=True),
            Heading(_("Operands"), _("As the trace has them. They sort by their instruction."), is_text=True),
        ]
        self.tree = FigureTree(services)
        self.tree.set_columns(columns)
        self.tree.setRootIsDecorated(False)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)

        for widgets in ((self.text, self.where, *self.options), (self.status, self.previous, self.next)):
            row = QHBoxLayout()
            row.setContentsMargins(8, 3, 4, 0)
            row.setSpacing(3)
            for index, widget in enumerate(widgets):
                row.addWidget(widget, int(index == 0))
            self.column.addLayout(row)
        self.column.addWidget(self.tree, 1)
        self.setFocusProxy(self.text)
        self._typing.timeout.connect(self._search)
        self.text.textEdited.connect(lambda: self._typing.start())
        self.text.returnPressed.connect(
            lambda: self._search(then_step=True) if self._typing.isActive() else self.step(1)
        )
        for signal in (self.where.activated, *(option.clicked for option in self.options)):
            signal.connect(lambda: self._search())
        self.previous.clicked.connect(lambda: self.step(-1))
        self.next.clicked.connect(lambda: self.step(1))
        self.tree.row_chosen.connect(lambda rows, row: self._go_to(row))

    def connections(self, state: ProfileState) -> Connections:
        return []

    def reset(self) -> None:
        self.services.jobs.cancel(self)
        query, hits = (self.state.memory.query, self.state.memory.hits) if self.state else (Query(""), None)
        self.text.setText(query.text)
        self.where.setCurrentIndex(list(Where).index(query.where))
        for option, is_on in zip(self.options, query[2:], strict=True):
            option.setChecked(is_on)
        self._show(hits)

    def step(self, direction: int) -> None:
        """The first step goes to the first hit in or after the view."""
        state, hits = self.state, self._hits
        if state and state.profile.timeline and hits and len(hits.rows):
            if self._at < 0:
                starts = state.profile.timeline.columns.start_ps
                self._at = bisect_left(hits.rows, state.viewpoint.from_ps, key=lambda row: starts[row]) - (
                    direction > 0
                )
            self._go_to((self._at + direction) % len(hits.rows))
            self.tree.reveal_row(self._at)

    def _search(self, then_step: bool = False) -> None:
        self._typing.stop()
        state = self.state
        if not (state and (attribution := state.attribution)):
            return
        query, code = (
            Query(self.text.text(), self.where.currentData(), *(o.isChecked() for o in self.options)),
            state.profile.code,
        )

        def work(checkpoint: Checkpoint) -> Hits | str:
            try:
                return search_somewhere(attribution, code, query, checkpoint) if query.text else ""
            except InputError as error:
                return str(error)

        def done(result: Hits | str) -> None:
            hits = result if isinstance(result, Hits) else None
            state.memory.query, state.memory.hits = query, hits
            state.highlighter.show(hits.highlight if hits else None)
            self._show(hits, result if isinstance(result, str) else "")
            if then_step:
                self.step(1)

        self.status.setText(_("Searching…"))
        self.services.jobs.start(self, work, done)

    def _show(self, hits: Hits | None, problem: str = "") -> None:
        self._hits, self._at = hits, -1
        attribution, count = self.state.attribution if self.state else None, len(hits.rows) if hits else 0
        self.tree.show_rows(_HitRows(attribution, hits.rows) if hits and attribution else NoRows())
        text = ngettext("{count:,} hit", "{count:,} hits", count).format(count=count) if hits else problem
        if hits and hits.where is not self.where.currentData():
            found_in = self.where.itemText(list(Where).index(hits.where))
            text = _("None by {asked}; {hits} by {found}").format(
                asked=self.where.currentText(), hits=text, found=found_in
            )
        self.status.setText(text)
        for button in (self.previous, self.next):
            button.setEnabled(count > 0)

    def _go_to(self, at: int) -> None:
        if self.state and self._hits:
            self._at = at
            self.status.setText(_("Hit {number:,} of {count:,}").format(number=at + 1, count=len(self._hits.rows)))
            self.state.highlighter.show(self._hits.highlight)
            self.state.inspection.go_to_row(int(self._hits.rows[at]), raises_pane=False)
