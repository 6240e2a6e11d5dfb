"""A run that is being compared with the baseline."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from insightlite.analysis.compare.comparison import Comparison, compare
from insightlite.analysis.compare.lines import LineChange
from insightlite.analysis.study import study_of
from insightlite.gui.jobs import Checkpoint
from insightlite.gui.services import Services
from insightlite.model.code import Frame

if TYPE_CHECKING:
    from insightlite.gui.state import ProfileState


class Comparing(QObject):
    compared = Signal()
    line_chosen = Signal(object)  # a LineChange
    line_shown = Signal(object)  # likewise, once the diff stands there
    side_changed = Signal()

    def __init__(self, before: "ProfileState", after: "ProfileState", services: Services) -> None:
        super().__init__()
        self.before, self.after, self._services = before, after, services
        self.side = after  # the one that the timeline's commands act on
        self.result: Comparison | None = None
        self.start()

    def start(self) -> None:
        sides, choices = [(s.profile, s.diagnosis) for s in (self.before, self.after)], self._services.code_choices

        def work(checkpoint: Checkpoint) -> Comparison:
            before, after = (study_of(profile, choices, checkpoint, diagnosis) for profile, diagnosis in sides)
            return compare(before, after, checkpoint)

        def done(result: Comparison) -> None:
            self.result = result
            self.compared.emit()

        self._services.jobs.start(self, work, done)

    def choose_side(self, side: "ProfileState") -> None:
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
            state.highlight_line(Frame(file, number) if file and number else None)

    def close(self) -> None:
        self._services.jobs.cancel(self)
