"""The clicked instruction or gap, and why its pipe was idle."""

from PySide6.QtCore import QObject, Signal

from insightlite.analysis.dependencies.idle import Idleness, explain_idle
from insightlite.analysis.profile_analysis import Analysis
from insightlite.gui.state.code_focus import CodeFocus
from insightlite.gui.state.jobs import Jobs
from insightlite.model.timeline import EventClass, Track


class Camera(QObject):
    """Requests to the timeline. The ranges are in picoseconds."""

    lane_revealed = Signal(int)
    range_zoomed = Signal(object, object)
    range_revealed = Signal(object, object)


class Inspection(QObject):
    event_picked = Signal()
    event_inspected = Signal()  # the instruction pane is to come up, or to step back

    def __init__(self, jobs: Jobs, code: CodeFocus, camera: Camera) -> None:
        super().__init__()
        self._jobs, self._code, self._camera = jobs, code, camera
        self.analysis: Analysis | None = None  # once its attribution has been computed
        self.picked: tuple[Track, int] | None = None
        self.idleness: Idleness | None = None  # of the clicked wait or gap

    def pick(self, event: tuple[Track, int] | None, raises_pane: bool = True) -> None:
        """A wait is explained too."""
        self._jobs.cancel(self)
        self.idleness = None
        self._show(event)
        if raises_pane:
            self.event_inspected.emit()
        if event and event[0].event_class == EventClass.WAIT:
            self._explain(event[0].lane, 0, event[0].first_row + event[1])

    def pick_gap(self, lane: int, time_ps: int) -> None:
        """Among tasks, the one that ends the gap says what it waited for."""
        self.pick(None)
        if self.analysis and self.analysis.profile.is_task_graph:
            tasks = self.analysis.attribution.timeline.tracks[lane].get(EventClass.WORK)
            if tasks and (following := int(tasks.start_ps.searchsorted(time_ps))) < len(tasks):
                self.pick((tasks, following))
        else:
            self._explain(lane, time_ps, None)

    def go_to_row(self, row: int, raises_pane: bool = True) -> None:
        if self.analysis:
            self.pick(event := self.analysis.attribution.timeline.locate(row), raises_pane)
            self._reveal(*event)

    def step_to(self, row: int) -> None:
        """To an instruction of the explained chain, which stays."""
        if self.analysis:
            self._show(event := self.analysis.attribution.timeline.locate(row))
            self._reveal(*event)

    def step_along(self, direction: int) -> None:
        """1 goes to the cause, -1 back to the effect."""
        if idle := self.idleness:
            rows = [row for row in (idle.row, *(cause.row for cause in idle.causes)) if row is not None]
            current = self.picked[0].first_row + self.picked[1] if self.picked else None
            at = rows.index(current) if current in rows else 0
            if rows:
                self.step_to(rows[min(max(at + direction, 0), len(rows) - 1)])

    def _reveal(self, track: Track, index: int) -> None:
        self._camera.lane_revealed.emit(track.lane)
        self._camera.range_revealed.emit(int(track.start_ps[index]), int(track.end_ps[index]))

    def _show(self, event: tuple[Track, int] | None) -> None:
        self.picked = event
        self.event_picked.emit()
        if event and self.analysis and (frame := self.analysis.attribution.user_line(*event)[0]):
            self._code.focus_line(frame)

    def _explain(self, lane: int, time_ps: int, wait_row: int | None) -> None:
        def done(idleness: Idleness | None) -> None:
            self.idleness = idleness
            self.event_picked.emit()
            if wait_row is None:
                self.event_inspected.emit()

        if self.analysis and (causes := self.analysis.causes):
            attribution = self.analysis.attribution
            self._jobs.start(
                self, lambda check: explain_idle(causes, attribution, lane, time_ps, wait_row, check), done
            )
