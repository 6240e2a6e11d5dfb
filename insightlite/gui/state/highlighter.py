"""Which instructions stand out in the timeline."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from insightlite.analysis.timeline.highlight import Highlight, highlight_of, highlight_where
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.gui.state.jobs import Checkpoint, Jobs
from insightlite.model.code import Frame


class Highlighter(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.attribution: Attribution | None = None  # once it has been computed
        self.current: Highlight | None = None

    def show_line(self, frame: Frame | None) -> None:
        if frame and (attribution := self.attribution):
            self._jobs.start(self, lambda checkpoint: highlight_of(attribution, frame, checkpoint), self.show)
        else:
            self.show(None)

    def show_sites(self, title: str, is_member: NDArray[np.bool_]) -> None:
        if attribution := self.attribution:
            timeline = attribution.timeline
            self._jobs.start(
                self, lambda check: highlight_where(timeline, title, lambda t: is_member.take(t.site), check), self.show
            )

    def show_rows(self, title: str, rows: Sequence[int] | NDArray[np.intp]) -> None:
        def work(checkpoint: Checkpoint) -> Highlight:
            is_member = np.zeros(len(timeline.columns.site), np.bool_)
            is_member[np.asarray(rows)] = True
            return highlight_where(timeline, title, lambda t: is_member[t.first_row : t.first_row + len(t)], checkpoint)

        if self.attribution:
            timeline = self.attribution.timeline
            self._jobs.start(self, work, self.show)

    def show(self, highlight: Highlight | None) -> None:
        self._jobs.cancel(self)
        self.current = highlight if highlight and highlight.tracks else None
        self.changed.emit()
