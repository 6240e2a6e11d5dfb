"""A run that is being compared with the baseline."""

from typing import Generic, Protocol, TypeVar

from PySide6.QtCore import QObject, Signal

from insightlite.analysis.compare.comparison import Comparison, compare
from insightlite.analysis.compare.lines import LineChange
from insightlite.analysis.profile_analysis import Analysis
from insightlite.gui.state.highlighter import Highlighter
from insightlite.gui.state.services import Services
from insightlite.model.code import Frame


class Side(Protocol):
    analysis: Analysis
    highlighter: Highlighter


State = TypeVar("State", bound=Side)


class Comparing(QObject, Generic[State]):
    compared = Signal()
    line_chosen = Signal(object)  # a LineChange
    line_shown = Signal(object)  # likewise, once the diff stands there
    side_changed = Signal()

    def __init__(self, before: State, after: State, services: Services) -> None:
        super().__init__()
        self.before, self.after, self._services = before, after, services
        self.side = after  # the one that the timeline's commands act on
        self.result: Comparison | None = None
        self.start()

    def start(self) -> None:
        before, after = self.before.analysis, self.after.analysis

        def done(result: Comparison) -> None:
            self.result = result
            self.compared.emit()

        self._services.jobs.start(self, lambda checkpoint: compare(before, after, checkpoint), done)

    def choose_side(self, side: State) -> None:
        if side is not self.side:
            self.side = side
            self.side_changed.emit()

    def choose_line(self, line: LineChange) -> None:
        """Shows it in the diff, and marks its instructions in both timelines."""
        self.mark_lines(line.diff.before_file, line.pair.before, line.diff.after_file, line.pair.after)
        self.line_chosen.emit(line)

    def mark_lines(
        self, before_file: str | None, before: int | None, after_file: str | None, after: int | None
    ) -> None:
        for state, file, number in ((self.before, before_file, before), (self.after, after_file, after)):
            state.highlighter.show_line(Frame(file, number) if file and number else None)

    def close(self) -> None:
        self._services.jobs.cancel(self)
