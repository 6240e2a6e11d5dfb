"""A series of runs as one table. It fills as they are read."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from insightlite.analysis.compare.comparison import REGRESSION_FROM
from insightlite.analysis.compare.series import Step, failed_step, of_the_same_work, step_after
from insightlite.analysis.profile_analysis import Analysis
from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import plain_label
from insightlite.history.reopening import load
from insightlite.model.run import Run
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.passed_over import warnings_about
from insightlite.readers.discovery.rounds import by_age, rounds_of
from insightlite.readers.discovery.search import find_runs
from insightlite.support.errors import InputError
from insightlite.support.i18n import _
from insightlite.tables.changes import series_table

_PROBLEMS_SHOWN = 3


class SeriesDialog(QDialog):
    pair_chosen = Signal(object, object)  # the runs before and after

    def __init__(self, parent: QWidget, services: Services, context: LoadContext, paths: Sequence[Path | Run]) -> None:
        super().__init__(parent)
        self._services, self._context = services, context
        self._is_a_folder = len(paths) == 1
        self.steps: list[Step] = []
        self._problems: list[str] = []
        self.tree, self.status = FigureTree(services), plain_label(muted=True, wrap=True)
        column = QVBoxLayout(self)
        column.addWidget(self.tree, 1)
        column.addWidget(self.status)
        self.setWindowTitle(_("Series"))
        self.resize(self.fontMetrics().horizontalAdvance("8") * 120, self.fontMetrics().height() * 24)
        self.tree.row_opened.connect(self._choose)
        self.finished.connect(lambda: services.jobs.cancel(self))
        self.status.setText(_("Searching…"))
        services.jobs.start(self, lambda checkpoint: self._find(paths, checkpoint), lambda runs: self._read(runs, None))

    def _find(self, paths: Sequence[Path | Run], checkpoint: Checkpoint) -> list[Run]:
        runs: list[Run] = []
        for path in paths:
            if isinstance(path, Run):
                runs.append(path)
                continue
            try:
                found = find_runs(path, checkpoint)
                rounds = rounds_of(found.runs)
                is_one_round = self._is_a_folder and len(rounds) == 1  # then its launches are the series
                runs += found.runs if is_one_round else [run for each in rounds for run in each]
                self._problems += map(str, warnings_about(found.unreadable))
            except InputError as error:
                self._problems.append(str(error))
        return by_age(list(dict.fromkeys(runs)))

    def _read(self, runs: list[Run], previous: Analysis | None) -> None:
        choices, steps = self._services.code_choices, list(self.steps)

        def work(checkpoint: Checkpoint) -> tuple[Step, Analysis] | str:
            try:
                profile = load(runs[0], replace(self._context, checkpoint=checkpoint))
            except InputError as error:
                return str(error)
            analysis = Analysis(profile, choices).completed(checkpoint)
            return step_after(steps, previous, analysis, self._is_a_folder), analysis

        def done(result: tuple[Step, Analysis] | str) -> None:
            if isinstance(result, str):
                self._problems.append(result)
                self.steps.append(failed_step(runs[0], result))
            else:
                self.steps.append(result[0])
            self._read(runs[1:], previous if isinstance(result, str) else result[1])

        table = series_table(self.steps, REGRESSION_FROM)
        self.tree.show_table(table)
        hint = _("Oldest first. A double-click compares a run with the one before it.")
        status = _("Reading… {count:,} to go").format(count=len(runs)) if runs else f"{hint} {table.note}"
        self.status.setText("\n".join([status, *self._problems[:_PROBLEMS_SHOWN]]))
        if runs:
            self._services.jobs.start(self, work, done)

    def _choose(self, index: QModelIndex) -> None:
        if len(self.steps) > 1:
            row = max(1, self.tree.tree_model.locate(index)[1])
            alike = of_the_same_work(self.steps[:row], self.steps[row].work) if self._is_a_folder else []
            self.pair_chosen.emit((alike or self.steps[:row])[-1].run, self.steps[row].run)
