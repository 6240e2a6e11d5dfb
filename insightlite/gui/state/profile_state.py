"""One open profile, and what the user is looking at in it. Panes talk to this, never to each other."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from insightlite.analysis.launches.totals import LaunchTotals
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.analysis.rules.finding import Finding
from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.gui.state.code_focus import CodeFocus
from insightlite.gui.state.highlighter import Highlighter
from insightlite.gui.state.inspection import Camera, Inspection
from insightlite.gui.state.pairing import Pairing
from insightlite.gui.state.pane_memory import PaneMemory
from insightlite.gui.state.predictions import Predictions
from insightlite.gui.state.services import Services
from insightlite.gui.state.viewpoint import Viewpoint
from insightlite.model.code import Frame
from insightlite.model.profile import Profile
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.model.warnings import sentences_of
from insightlite.readers.local_sources import LocalSource
from insightlite.support.i18n import _
from insightlite.support.saved_views import views_dir

if TYPE_CHECKING:
    from insightlite.gui.state.comparing import Comparing


class LaunchChoice(NamedTuple):
    """One launch, one kernel's, or all."""

    title: str
    totals: LaunchTotals
    group: int
    launch: int | None  # the longest of them


class ProfileState(QObject):
    """It holds the selection, and the results of the analysis as they arrive from background jobs."""

    viewpoint: Viewpoint  # only of a profile with a timeline

    selection_changed = Signal()
    selected_by_hand = Signal()  # not by a finding or an audit, whose pane must stay in view
    part_chosen = Signal()  # a block, or a launch
    figures_changed = Signal()
    diagnosed = Signal()
    clock_changed = Signal()

    def __init__(self, profile: Profile, services: Services, analysis: Analysis | None = None) -> None:
        super().__init__()
        is_usable = analysis and analysis.choices == services.code_choices
        self.analysis = analysis if analysis and is_usable else Analysis(profile, services.code_choices)
        self.recovered_clock = profile.clock
        self.selection = EVERYTHING
        self.block: int | None = None  # None is all of them
        self.launch: LaunchChoice | None = None
        self.figures: SelectionFigures | None = None  # of the selection, or of the one before while those are computed
        self.diagnosis: Diagnosis | None = None
        self.camera, self.highlighter, self.memory = Camera(), Highlighter(services.jobs), PaneMemory()
        self.code = CodeFocus(self.highlighter)
        self.inspection = Inspection(services.jobs, self.code, self.camera)
        self.predictions = Predictions(self.analysis, services.jobs)
        self.pairing = Pairing(self.analysis, services)
        self.local_sources: dict[str, LocalSource | None] = {}  # by recorded path; None was looked for in vain
        self.comparing: Comparing[ProfileState] | None = None  # while it is shown beside the baseline
        self._services = services
        self._is_first_look = True  # the user has not yet chosen what to look at
        self._opening_line: Frame | None = None  # where we have put the source pane meanwhile
        self._owes_jump = False  # the figures under way are to move the source pane
        if profile.timeline:
            self.viewpoint = Viewpoint(profile, services.jobs, views_dir() if services.settings.is_kept else None)
            self.viewpoint.not_saved.connect(services.said)
            self._compute(jump=True)
        else:
            self._diagnose()

    @property
    def profile(self) -> Profile:
        return self.analysis.profile

    @property
    def attribution(self) -> Attribution | None:
        return self.figures.attribution if self.figures else None

    def source_text(self, file: str) -> str | None:
        """As the profile embeds it, or else as it was found on this machine."""
        local = self.local_sources.get(file)
        return self.profile.code.sources.get(file, local.text if local else None)

    @property
    def can_predict(self) -> bool:
        """Whether it is worth offering. A run may still be refused, with the reason."""
        return self.analysis.causes is not None and not self.profile.board and not self.comparing

    @property
    def warnings(self) -> Sequence[str]:
        result = self.comparing.result if self.comparing else None
        return sentences_of(result.warnings if result else self.profile.warnings)

    def select(self, selection: Selection, by_hand: bool = True, jump: bool = True) -> None:
        self.selection, self._is_first_look = selection, False
        self.code.choose_core(None)  # the selection may not include the picked core
        self._unmark()
        self.selection_changed.emit()
        if by_hand:
            self.selected_by_hand.emit()
        self._compute(jump=jump and (selection != EVERYTHING or self.code.line is None))

    def clear(self) -> None:
        if self.selection != EVERYTHING:
            self.select(EVERYTHING)
        else:
            self._unmark()

    def _unmark(self) -> None:
        self.highlighter.show(None)
        self.inspection.pick(None)

    def choose_block(self, block: int | None) -> None:
        self.block = block
        self.part_chosen.emit()

    def choose_launch(self, choice: LaunchChoice) -> None:
        self.launch = choice
        self.part_chosen.emit()

    def show_evidence(self, finding: Finding) -> None:
        memory, selection = self.memory, finding.selection
        if self.profile.board:
            memory.details_page, memory.counter_filter = finding.rule.board_page, finding.rule.counter
            self.part_chosen.emit()
        elif finding.rows:
            self.highlighter.show_rows(finding.kernel or _("this finding"), finding.rows)
            self.inspection.go_to_row(finding.rows[0], raises_pane=False)
        elif timeline := self.profile.timeline:
            self.select(selection, by_hand=False, jump=False)
            self._go_to_code(finding)
            if finding.close_up:
                self.camera.range_zoomed.emit(*finding.close_up)
            elif finding.frame:
                self.highlighter.show_line(finding.frame)
            elif finding.sites:
                self.highlighter.show_sites(_("this finding"), np.isin(np.arange(len(timeline.sites)), finding.sites))
            if selection.lanes:
                self.camera.lane_revealed.emit(min(selection.lanes))
                self.camera.range_revealed.emit(selection.from_ps, selection.to_ps)

    def zoom_to_row(self, row: int) -> None:
        if timeline := self.profile.timeline:
            self.inspection.go_to_row(row)
            self.camera.range_zoomed.emit(int(timeline.columns.start_ps[row]), int(timeline.columns.end_ps[row]))

    def _go_to_code(self, finding: Finding | None) -> None:
        if finding and finding.first_frame:
            self.code.focus_line(finding.first_frame)
        elif finding and finding.sites:
            self.code.focus_site(finding.sites[0])

    def set_clock(self, mhz: float | None) -> None:
        """None goes back to the recovered clock."""
        self._analyse_anew(self.profile.with_clock(mhz) if mhz else replace(self.profile, clock=self.recovered_clock))
        self.clock_changed.emit()
        self._compute(jump=self.code.line is None)

    def apply_code_choices(self) -> None:
        self._analyse_anew(self.profile)
        self.highlighter.show(None)
        self._compute(jump=True)
        if not self.profile.timeline:
            self.code.line = None
            self.figures_changed.emit()

    def _analyse_anew(self, profile: Profile) -> None:
        self.analysis = self.pairing.analysis = Analysis(profile, self._services.code_choices)
        self.memory.instruction_tables.clear()
        self.predictions.follow(self.analysis)
        if profile.timeline:
            self._services.jobs.cancel((self, "diagnosis"))
            self.diagnosis = None

    def close(self) -> None:
        if self.profile.timeline:
            self.viewpoint.close()
        self.predictions.cancel()
        for channel in ((self, "figures"), (self, "diagnosis"), self.highlighter, self.inspection, self.pairing):
            self._services.jobs.cancel(channel)

    def _compute(self, jump: bool) -> None:
        """The first figures come without critical time, which follows the diagnosis."""
        analysis, selection, self._owes_jump = self.analysis, self.selection, jump

        def done(figures: SelectionFigures) -> None:
            is_first = figures.attribution is not self.attribution
            self.figures, self._owes_jump = figures, False
            self.highlighter.attribution, self.inspection.analysis = figures.attribution, analysis
            if is_first:
                self._diagnose()
            self.figures_changed.emit()
            if jump and (top := figures.lines.top):
                self.code.focus_line(top)
                self._opening_line = top
            elif jump and len(sites := figures.by_site.key):
                self.code.focus_site(int(sites[0]))

        if self.profile.timeline:
            self._services.jobs.start(
                (self, "figures"), lambda check: analysis.figures(selection, check, waits_for_path=False), done
            )

    def _diagnose(self) -> None:
        def done(diagnosis: Diagnosis) -> None:
            self.diagnosis = diagnosis
            self.diagnosed.emit()
            if self._is_first_look and self.code.line == self._opening_line:
                self._go_to_code(next((f for f in diagnosis.findings if f.first_frame or f.sites), None))
            if diagnosis.facts:
                self.viewpoint.lead_with(diagnosis.facts.core)
                self._compute(jump=self._owes_jump)

        if self.profile.can_be_diagnosed:
            self._services.jobs.start((self, "diagnosis"), self.analysis.diagnosis, done)
