"""One open profile, and what the user is looking at in it. Panes talk to this, never to each other."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from insightlite.analysis.attribution import Attribution
from insightlite.analysis.critical.idle import Idleness, explain_idle
from insightlite.analysis.figures import Figures, figures_of, with_critical_time
from insightlite.analysis.findings.diagnosis import Diagnosis, can_diagnose, diagnose
from insightlite.analysis.findings.finding import Finding, Rule
from insightlite.analysis.highlight import Highlight, highlight_of, highlight_where
from insightlite.analysis.kernels import LaunchTotals
from insightlite.analysis.whose_code.ownership import Ownership
from insightlite.gui.jobs import Checkpoint
from insightlite.gui.line_history import LineHistory
from insightlite.gui.services import Services
from insightlite.gui.timeline.viewpoint import Viewpoint
from insightlite.model.code import Frame
from insightlite.model.profile import Profile
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.model.timeline import EventClass, Track
from insightlite.readers.local_sources import LocalSource
from insightlite.support.i18n import _
from insightlite.support.saved_views import views_dir

if TYPE_CHECKING:
    from insightlite.gui.compare.comparing import Comparing

_DETAILS_PAGES = {
    Rule.BANK_CONFLICTS: "counters",
    Rule.ICACHE_MISSES: "counters",
    Rule.SCALAR_ACCESS: "counters",
    Rule.SMALL_COPIES: "memory",
}
_COUNTERS = {Rule.BANK_CONFLICTS: "conflict", Rule.ICACHE_MISSES: "icache", Rule.SCALAR_ACCESS: "scalar"}


class LaunchChoice(NamedTuple):
    """One launch, one kernel's, or all."""

    title: str
    totals: LaunchTotals
    group: int
    launch: int | None  # the longest of them


class ProfileState(QObject):
    viewpoint: Viewpoint  # only of a profile with a timeline

    block_changed = Signal()
    launch_chosen = Signal()
    selection_changed = Signal()
    selected_by_hand = Signal()  # not by a finding or an audit, whose pane must stay in view
    diagnosed = Signal()
    figures_changed = Signal()
    line_focused = Signal()  # the source pane is to go there
    line_changed = Signal()  # also when the user moved there
    core_changed = Signal()
    event_inspected = Signal()  # the instruction pane is to come up, or to step back
    highlight_changed = Signal()
    event_picked = Signal()
    clock_changed = Signal()
    lane_revealed = Signal(int)
    range_zoomed = Signal(object, object)
    range_revealed = Signal(object, object)

    def __init__(self, profile: Profile, services: Services) -> None:
        super().__init__()
        self.profile = profile
        self.recovered_clock = profile.clock
        self.selection = EVERYTHING
        self.figures: Figures | None = None  # of the selection, or of the one before while those are computed
        self.focused_line: Frame | None = None
        self.diagnosis: Diagnosis | None = None
        self.idleness: Idleness | None = None  # of the clicked wait or gap
        self.highlight: Highlight | None = None
        self.picked: tuple[Track, int] | None = None
        self.core: int | None = None  # whose figures the source and its tables show; None is all
        self._history = LineHistory()
        self.block: int | None = None  # None is all of them
        self.launch: LaunchChoice | None = None
        self.views: dict[Any, Any] = {}  # what each pane needs to look the same when the user comes back
        self.local_sources: dict[str, LocalSource | None] = {}  # by recorded path; None was looked for in vain
        self.comparing: Comparing | None = None  # while it is shown beside the baseline
        self._services = services
        self._whole: Figures | None = None
        self._table_ownership: Ownership | None = None
        self._owes_jump = False  # the figures under way are to move the source pane
        if profile.timeline:
            self.viewpoint = Viewpoint(profile, services.jobs, views_dir() if services.settings.is_kept else None)
            self.viewpoint.not_saved.connect(services.said)
            self._compute(jump=True)
        elif profile.board:
            self._diagnose(None)

    @property
    def attribution(self) -> Attribution | None:
        return self.figures.attribution if self.figures else None

    @property
    def ownership(self) -> Ownership:
        if self.attribution and self.attribution.frames:
            return self.attribution.ownership
        if self._table_ownership is None:
            self._table_ownership = Ownership.of_tables(self.profile.code, self._services.code_choices)
        return self._table_ownership

    def source_text(self, file: str) -> str | None:
        """As the profile embeds it, or else as it was found on this machine."""
        local = self.local_sources.get(file)
        return self.profile.code.sources.get(file, local.text if local else None)

    @property
    def warnings(self) -> Sequence[str]:
        return self.comparing.result.warnings if self.comparing and self.comparing.result else self.profile.warnings

    def select(self, selection: Selection, by_hand: bool = True, jump: bool = True) -> None:
        self.selection = selection
        self.choose_core(None)  # the selection may not include the picked core
        self.highlight_line(None)
        self.pick(None)
        self.selection_changed.emit()
        if by_hand:
            self.selected_by_hand.emit()
        self._compute(jump=jump and (selection != EVERYTHING or self.focused_line is None))

    def show_evidence(self, finding: Finding) -> None:
        timeline = self.profile.timeline
        if self.profile.board:
            self.views["details page"] = _DETAILS_PAGES.get(finding.rule, "blocks")
            self.views["counters"] = 0, _COUNTERS.get(finding.rule, "")
            self.block_changed.emit()
        elif timeline:
            self.select(finding.selection, by_hand=False, jump=False)
            if finding.frame:
                self.focus_line(finding.frame)
            if finding.close_up:
                self.range_zoomed.emit(*finding.close_up)
            elif finding.frame:
                self.highlight_line(finding.frame)
            elif finding.sites:
                self.highlight_sites(_("this finding"), np.isin(np.arange(len(timeline.sites)), finding.sites))
            if finding.selection.lanes:
                self.lane_revealed.emit(min(finding.selection.lanes))
                self.range_revealed.emit(finding.selection.from_ps, finding.selection.to_ps)

    def clear(self) -> None:
        if self.selection != EVERYTHING:
            self.select(EVERYTHING)
        else:
            self.highlight_line(None)
            self.pick(None)

    def focus_line(self, frame: Frame) -> None:
        self._history.leave(self.focused_line, frame)
        self._go_to_line(frame)

    def note_line(self, frame: Frame) -> None:
        """The user has moved there in the source pane."""
        self.focused_line = frame
        self.line_changed.emit()
        self.highlight_line(frame)

    def step_in_history(self, direction: int) -> None:
        if frame := self._history.step(self.focused_line, direction):
            self._go_to_line(frame)

    def _go_to_line(self, frame: Frame) -> None:
        self.focused_line = frame
        self.line_focused.emit()
        self.line_changed.emit()

    def choose_core(self, core: int | None) -> None:
        if core != self.core:
            self.core = core
            self.core_changed.emit()

    def highlight_line(self, frame: Frame | None) -> None:
        jobs, attribution = self._services.jobs, self.attribution
        if frame and attribution:
            jobs.start(
                (self, "highlight"),
                lambda check: highlight_of(attribution, frame, check),
                self.set_highlight,
            )
        else:
            self.set_highlight(None)

    def highlight_sites(self, title: str, is_member: NDArray[np.bool_]) -> None:
        if attribution := self.attribution:
            self._services.jobs.start(
                (self, "highlight"),
                lambda check: highlight_where(
                    attribution.timeline, title, lambda track: is_member.take(track.site), check
                ),
                self.set_highlight,
            )

    def choose_block(self, block: int | None) -> None:
        self.block = block
        self.block_changed.emit()

    def choose_launch(self, choice: LaunchChoice) -> None:
        self.launch = choice
        self.launch_chosen.emit()

    def pick(self, event: tuple[Track, int] | None, raises_pane: bool = True) -> None:
        """A wait is explained too."""
        self._services.jobs.cancel((self, "idle"))
        self.idleness = None
        self._show_event(event)
        if raises_pane:
            self.event_inspected.emit()
        if event and event[0].event_class == EventClass.WAIT:
            self._explain(event[0].lane, 0, event[0].first_row + event[1])

    def pick_gap(self, lane: int, time_ps: int) -> None:
        self.pick(None)
        self._explain(lane, time_ps, None)

    def go_to_row(self, row: int, raises_pane: bool = True) -> None:
        if timeline := self.profile.timeline:
            self.pick(event := timeline.locate(row), raises_pane)
            self._reveal(*event)

    def step_to(self, row: int) -> None:
        """To an instruction of the explained chain, which stays."""
        if timeline := self.profile.timeline:
            self._show_event(event := timeline.locate(row))
            self._reveal(*event)

    def _reveal(self, track: Track, index: int) -> None:
        self.lane_revealed.emit(track.lane)
        self.range_revealed.emit(int(track.start_ps[index]), int(track.end_ps[index]))

    def step_along(self, direction: int) -> None:
        """1 goes to the cause, -1 back to the effect."""
        if idle := self.idleness:
            rows = [row for row in (idle.row, *(cause.row for cause in idle.causes)) if row is not None]
            current = self.picked[0].first_row + self.picked[1] if self.picked else None
            if rows:
                self.step_to(
                    rows[min(max((rows.index(current) if current in rows else 0) + direction, 0), len(rows) - 1)]
                )

    def _show_event(self, event: tuple[Track, int] | None) -> None:
        self.picked = event
        self.event_picked.emit()
        if event and self.attribution and (frame := self.attribution.user_line(*event)[0]):
            self.focus_line(frame)

    def _explain(self, lane: int, time_ps: int, wait_row: int | None) -> None:
        causes, attribution = self.diagnosis.causes if self.diagnosis else None, self.attribution

        def done(idleness: Idleness | None) -> None:
            self.idleness = idleness
            self.event_picked.emit()
            if wait_row is None:
                self.event_inspected.emit()

        if causes and attribution:
            self._services.jobs.start(
                (self, "idle"), lambda check: explain_idle(causes, attribution, lane, time_ps, wait_row, check), done
            )

    def set_clock(self, mhz: float | None) -> None:
        """None goes back to the recovered clock."""
        self.profile = self.profile.with_clock(mhz) if mhz else replace(self.profile, clock=self.recovered_clock)
        self._whole = None
        self.clock_changed.emit()
        self._compute(jump=self.focused_line is None)

    def apply_code_choices(self) -> None:
        if self.profile.timeline:
            self._services.jobs.cancel((self, "diagnosis"))
            self._whole = self.diagnosis = None
        self._table_ownership = None
        self.highlight_line(None)
        self._compute(jump=True)
        if not self.profile.timeline:
            self.focused_line = None
            self.figures_changed.emit()

    def close(self) -> None:
        if self.profile.timeline:
            self.viewpoint.close()
        for channel in ("figures", "highlight", "diagnosis", "idle"):
            self._services.jobs.cancel((self, channel))

    def _compute(self, jump: bool) -> None:
        profile, selection, known, choices = (
            self.profile,
            self.selection,
            self.attribution,
            self._services.code_choices,
        )
        timeline = profile.timeline
        if timeline is None:
            return
        path, whole, self._owes_jump = self.diagnosis.path if self.diagnosis else None, self._whole, jump

        def work(checkpoint: Checkpoint) -> Figures:
            attribution = known if known and known.choices is choices else Attribution(timeline, choices)
            figures = (
                whole if whole and selection == EVERYTHING else figures_of(profile, attribution, selection, checkpoint)
            )
            return with_critical_time(figures, path) if path else figures

        def done(figures: Figures) -> None:
            is_new_attribution = figures.attribution is not self.attribution
            self.figures, self._owes_jump = figures, False
            if is_new_attribution:
                self._diagnose(figures.attribution)
            if selection == EVERYTHING:
                self._whole = figures
            self.figures_changed.emit()
            if jump and (top := figures.lines.top):
                self.focus_line(top)

        if selection == EVERYTHING and whole and (whole.lines.path_ps is not None or not path):
            self._services.jobs.cancel((self, "figures"))
            done(whole)
        else:
            self._services.jobs.start((self, "figures"), work, done)

    def _diagnose(self, attribution: Attribution | None) -> None:
        profile = self.profile

        def done(diagnosis: Diagnosis) -> None:
            self.diagnosis = diagnosis
            self.diagnosed.emit()
            if diagnosis.path:
                self._compute(jump=self._owes_jump)

        if can_diagnose(profile):
            self._services.jobs.start((self, "diagnosis"), lambda check: diagnose(profile, attribution, check), done)

    def set_highlight(self, highlight: Highlight | None) -> None:
        self._services.jobs.cancel((self, "highlight"))
        self.highlight = highlight if highlight and highlight.tracks else None
        self.highlight_changed.emit()
