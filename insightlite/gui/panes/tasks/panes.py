"""The critical path by task, and what a faster kind of task would gain."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSlider

from insightlite.analysis.replay.refusals import Refusal
from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.analysis.what_if.tasks import predict
from insightlite.gui.panes.pane import Connections, OnDemandPane
from insightlite.gui.panes.tables.panes import TablePane
from insightlite.gui.panes.what_if.edit_row import FACTORS
from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, heading, plain_label, resized
from insightlite.support.i18n import _
from insightlite.tables.table import Table
from insightlite.tables.tasks import task_gains_table, task_path_table
from insightlite.wording import task_phrases, what_if_phrases


class PathPane(TablePane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.tree.row_chosen.connect(self._go_to)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.diagnosed, self.reset)]

    def table_of(self, state: ProfileState) -> Table | None:
        tasks = state.diagnosis and state.diagnosis.tasks
        return task_path_table(tasks) if tasks else None

    def _go_to(self, table: Table, row: int) -> None:
        if self.state and isinstance(timeline_row := table.key(row), int):
            self.state.inspection.go_to_row(timeline_row, raises_pane=False)


class TaskGainsPane(OnDemandPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.headline, self.edit, self.limits = (
            heading(""),
            ElidedLabel(muted=False),
            plain_label(muted=True, wrap=True),
        )
        self.headline.setWordWrap(True)
        self.limits.setFont(resized(self.font(), 0.9))
        self.tree, self.slider = FigureTree(services), QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(FACTORS) - 1)
        self.slider.setValue(FACTORS.index(2))
        self.slider.setPageStep(1)
        self.slider.setAccessibleName(_("How many times as fast"))
        self._task = ""
        row = QHBoxLayout()
        row.addWidget(self.edit, 2)
        row.addWidget(self.slider, 1)
        self.column.setContentsMargins(8, 6, 8, 6)
        self.column.setSpacing(3)
        self.column.addWidget(self.headline)
        self.column.addLayout(row)
        self.column.addWidget(self.tree, 1)
        self.column.addWidget(self.limits)
        self.tree.row_chosen.connect(lambda table, row: self._try(table.key(row)))
        self.slider.valueChanged.connect(lambda: self._try(self._task))

    def connections(self, state: ProfileState) -> Connections:
        return [(state.diagnosed, self.reset)]

    def refresh(self) -> None:
        self.services.jobs.cancel(self)
        self._show(None, _("Replaying the run…"))
        if not (self.state and self.state.diagnosis):
            return
        analysis = self.state.analysis

        def work(checkpoint: Checkpoint) -> Table | str:
            try:
                tasks = analysis.replayable_tasks(checkpoint)
            except Refusal as refusal:
                return refusal.cause
            table = task_gains_table(tasks.gains(checkpoint), tasks.graph.span_ps)
            return replace(table, note=task_phrases.limits_text(tasks))

        def done(result: Table | str) -> None:
            self._show(*((None, result) if isinstance(result, str) else (result, "")))
            if isinstance(result, Table) and len(result):
                self.tree.reveal_row(0)
                self._try(str(result.key(0)))

        self.services.jobs.start(self, work, done)

    def _show(self, table: Table | None, headline: str) -> None:
        self.headline.setText(headline)
        self.limits.setText(table.note if table else "")
        self.tree.show_table(table)
        for part in (self.edit, self.slider):
            part.setVisible(bool(table))

    def _try(self, task: str) -> None:
        if self.state and self.state.diagnosis and (tasks := self.state.diagnosis.tasks):
            self._task, request = task, Request(Kind.FASTER, task, FACTORS[self.slider.value()])
            self.edit.setText(what_if_phrases.request_text(request))
            self.services.jobs.start(
                self,
                lambda checkpoint: predict(tasks, [request], checkpoint),
                lambda prediction: self.headline.setText(what_if_phrases.headline(prediction)),
            )
