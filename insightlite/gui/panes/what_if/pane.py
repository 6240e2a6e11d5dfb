"""The edits that are being tried, the predicted time, the plan, and what each line can gain."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QStackedWidget, QTabBar, QToolButton, QVBoxLayout, QWidget

from insightlite.analysis.what_if.line_gains import Gain
from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.panes.what_if.edit_row import EditRow
from insightlite.gui.state.predictions import Predictions
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets import what_if_menu
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import heading, plain_label, resized, scrolled, tool_button
from insightlite.support.i18n import _, sentences
from insightlite.tables.table import Table
from insightlite.tables.what_if import gains_table, plan_table
from insightlite.wording import what_if_phrases as words

PLAN, GAINS = range(2)
_TABLE_ROWS = 6


class WhatIfPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.headline, self.detail = heading(""), plain_label(wrap=True)
        self.headline.setWordWrap(True)
        self.limits = plain_label(muted=True, wrap=True)
        self.limits.setFont(resized(self.font(), 0.9))
        self.rows: list[EditRow] = []
        self._was_seen = False
        self.add_button = tool_button(_("Add an edit") + " ▾", _("Or right-click a line or a lane"))
        self.add_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.add_button.setMenu(QMenu(self))
        self.add_button.menu().aboutToShow.connect(self._fill_menu)
        self.stop_button = tool_button("", _("Stop the replay, or start it again"))
        self.stop_button.clicked.connect(self._stop_or_start)
        self.tabs = QTabBar(drawBase=False, usesScrollButtons=False)
        self.tabs.addTab(_("Plan"))
        self.tabs.addTab(_("What each line can gain"))
        self.plan, self.gains = FigureTree(services), FigureTree(services, 3)
        self.plan.row_chosen.connect(self._follow_plan)
        self.gains.row_chosen.connect(self._go_to)
        self.gains.row_opened.connect(self._try_current)
        self.gains.menu_opening.connect(self._extend_menu)
        self._lay_out()

    def _lay_out(self) -> None:
        self._tables, self._row_column = QStackedWidget(), QVBoxLayout()
        self._tables.setMinimumHeight(_TABLE_ROWS * (self.fontMetrics().height() + 4))
        for tree in (self.plan, self.gains):
            tree.min_name_px = 100
            self._tables.addWidget(tree)
        self.tabs.currentChanged.connect(self._tables.setCurrentIndex)
        self._row_column.setSpacing(0)
        buttons, tabs = QHBoxLayout(), QHBoxLayout()
        buttons.addWidget(self.add_button)
        buttons.addStretch()
        buttons.addWidget(self.stop_button)
        tabs.addWidget(self.tabs)
        tabs.addStretch()
        column = QVBoxLayout(body := QWidget())
        column.setContentsMargins(8, 6, 8, 6)
        column.setSpacing(3)
        column.addWidget(self.headline)
        column.addWidget(self.detail)
        for part in (self._row_column, buttons, tabs):
            column.addLayout(part)
        column.addWidget(self._tables, 100)
        column.addStretch(1)
        column.addWidget(self.limits)
        self.column.setContentsMargins(0, 1, 0, 0)  # Qt paints no widget that its children cover wholly
        self.column.addWidget(scrolled(body))

    def connections(self, state: ProfileState) -> Connections:
        predictions = state.predictions
        return [
            (predictions.edits_changed, self._show_edits),
            (predictions.changed, self._show_prediction),
            (predictions.gains_changed, self._show_gains),
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        """A tab behind another counts as visible, so only a paint says that the user has come here."""
        if not self._was_seen:
            self._was_seen = True
            QTimer.singleShot(0, self, self._prepare)

    def _prepare(self) -> None:
        if self.state and self.state.profile.timeline:
            self.state.predictions.prepare()

    def reset(self) -> None:
        self._was_seen = False
        self.update()
        self._show_edits()
        self._show_gains()
        self._show_prediction()

    def _show_edits(self) -> None:
        for row in self.rows:
            row.hide()
            row.deleteLater()
        state = self.state
        self.rows = [EditRow(state, switch) for switch in state.predictions.switches] if state else []
        for row in self.rows:
            self._row_column.addWidget(row)
        plan, had_plan = state.predictions.plan if state else None, self.tabs.isTabVisible(PLAN)
        self.plan.show_table(plan_table(plan) if plan else None)
        self.tabs.setTabVisible(PLAN, bool(plan))
        # With one step, its switch says it all.
        if not plan or not had_plan:
            self.tabs.setCurrentIndex(PLAN if plan and len(plan) > 1 else GAINS)

    def _show_gains(self) -> None:
        gains = self.state.predictions.gains if self.state else None
        self.gains.show_table(gains_table(self.state.profile, gains) if self.state and gains else None)
        by_address = bool(gains and gains[0].site is not None)
        self.tabs.setTabText(GAINS, _("What each address can gain") if by_address else _("What each line can gain"))

    def _show_prediction(self) -> None:
        if self.state is None:
            return
        predictions = self.state.predictions
        headline, detail = _texts(predictions)
        self.headline.setText(headline)
        self.detail.setText(detail)
        what_if = predictions.what_if
        self.limits.setText(sentences(words.accuracy_text(what_if.replay), words.not_modelled()) if what_if else "")
        for part in (self.add_button, self.tabs, self._tables, *self.rows):
            part.setVisible(not predictions.is_refused)
        self.stop_button.setText(_("Cancel") if predictions.is_busy else _("Go on"))
        self.stop_button.setVisible(predictions.gains is None and not predictions.is_refused)

    def _stop_or_start(self) -> None:
        if self.state and self.state.predictions.is_busy:
            self.state.predictions.cancel()
        else:
            self._prepare()

    def _fill_menu(self) -> None:
        menu, state = self.add_button.menu(), self.state
        menu.clear()
        if not (state and (timeline := state.profile.timeline)):
            return
        findings = state.diagnosis.findings if state.diagnosis else []
        by_lane = (what_if_menu.of_a_lane(state, lane) for lane in range(len(timeline.lanes)))
        for requests in (
            what_if_menu.of_a_line(state, state.code.line),
            [Request(Kind.DOUBLE_BUFFER), Request(Kind.BALANCE)],
            list(dict.fromkeys(requests[0] for requests in by_lane if requests)),
            [Request(Kind.FIX, finding.rule.id) for finding in findings if finding.is_predicted],
        ):
            what_if_menu.add_requests(menu, state, requests)
            menu.addSeparator()

    def _follow_plan(self, table: Table, row: int) -> None:
        if self.state:
            self.state.predictions.follow_plan(table.source_row(row) + 1)

    def _requests(self, table: Table, row: int) -> list[Request]:
        gain, state = table.key(row), self.state
        assert isinstance(gain, Gain) and state and state.profile.timeline
        if gain.site is None:
            return what_if_menu.of_a_line(state, gain.frame)
        return what_if_menu.of_an_address(state, int(state.profile.timeline.sites.address[gain.site]))

    def _go_to(self, table: Table, row: int) -> None:
        if self.state and isinstance(gain := table.key(row), Gain) and gain.frame:
            self.state.code.focus_line(gain.frame)
            self.state.highlighter.show_line(gain.frame)

    def _try_current(self) -> None:
        table, row = self.gains.tree_model.locate(self.gains.currentIndex())
        if self.state and isinstance(table, Table):
            self.state.predictions.add(*self._requests(table, row)[:1])

    def _extend_menu(self, menu: QMenu, table: Table, row: int) -> None:
        if self.state:
            what_if_menu.offer_what_if(menu, self.state, self._requests(table, row))


def _texts(predictions: Predictions) -> tuple[str, str]:
    if predictions.problem:
        return _("No prediction"), predictions.problem
    if answer := predictions.answer:
        prediction = answer.prediction
        return words.headline(prediction), sentences(words.bound_text(prediction), words.unused_text(answer))
    if predictions.what_if is None:
        return _("Replaying the run…") if predictions.is_busy else _("The run has not been replayed."), ""
    return _("Try a change before you make it"), _("Switch an edit on, or right-click a line or a lane.")
