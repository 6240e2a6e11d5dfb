"""One open profile, and what the user is looking at in it. Panes talk to this, never to each other."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from insightlite.analysis.attribution import Attribution
from insightlite.analysis.figures import Figures, figures_of
from insightlite.analysis.highlight import Highlight, highlight_of, highlight_of_sites
from insightlite.analysis.kernels import LaunchTotals
from insightlite.gui.jobs import Checkpoint
from insightlite.gui.services import Services
from insightlite.model.code import Frame
from insightlite.model.profile import Profile
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.model.timeline import Track
from insightlite.readers.local_sources import LocalSource


@dataclass
class TimelineViewpoint:
    from_ps: int = 0
    to_ps: int = 1
    scroll_px: int | None = None  # None keeps the busiest core on top
    collapsed: set[int] = field(default_factory=set)


class LaunchChoice(NamedTuple):
    """One launch, one kernel's, or all."""

    title: str
    totals: LaunchTotals
    group: int
    launch: int | None  # the longest of them


class ProfileState(QObject):
    block_changed = Signal()
    launch_chosen = Signal()
    selection_changed = Signal()
    figures_changed = Signal()
    line_focused = Signal()
    highlight_changed = Signal()
    event_picked = Signal()
    clock_changed = Signal()
    lane_revealed = Signal(int)

    def __init__(self, profile: Profile, services: Services) -> None:
        super().__init__()
        self.profile = profile
        self.recovered_clock = profile.clock
        self.selection = EVERYTHING
        self.figures: Figures | None = None  # of the selection, or of the one before while those are computed
        self.focused_line: Frame | None = None
        self.highlight: Highlight | None = None
        self.picked: tuple[Track, int] | None = None
        self.viewpoint = TimelineViewpoint()
        self.block: int | None = None  # None is all of them
        self.launch: LaunchChoice | None = None
        self.views: dict[str, Any] = {}  # what each pane needs to look the same when the user comes back
        self.local_sources: dict[str, LocalSource | None] = {}  # by recorded path; None was looked for in vain
        self.source_hints: list[Path] = []
        self._services = services
        self._whole: Figures | None = None
        if timeline := profile.timeline:
            self.viewpoint.from_ps, self.viewpoint.to_ps = timeline.span_ps
            stubs = {index for index, group in enumerate(timeline.groups) if group.is_stub}
            self.viewpoint.collapsed = stubs - {timeline.busiest_group}
            self._compute(jump=True)

    @property
    def attribution(self) -> Attribution | None:
        return self.figures.attribution if self.figures else None

    def select(self, selection: Selection) -> None:
        self.selection = selection
        self.highlight_line(None)
        self.pick(None)
        self.selection_changed.emit()
        self._compute(jump=selection != EVERYTHING or self.focused_line is None)

    def clear(self) -> None:
        if self.selection != EVERYTHING:
            self.select(EVERYTHING)
        else:
            self.highlight_line(None)
            self.pick(None)

    def focus_line(self, frame: Frame) -> None:
        self.focused_line = frame
        self.line_focused.emit()

    def highlight_line(self, frame: Frame | None) -> None:
        jobs, attribution = self._services.jobs, self.attribution
        if frame and attribution:
            jobs.start(
                (self, "highlight"),
                lambda check: highlight_of(attribution, frame, check),
                self._set_highlight,
            )
        else:
            jobs.cancel((self, "highlight"))
            self._set_highlight(None)

    def highlight_sites(self, title: str, is_member: NDArray[np.bool_]) -> None:
        if attribution := self.attribution:
            self._services.jobs.start(
                (self, "highlight"),
                lambda check: highlight_of_sites(attribution, title, is_member, check),
                self._set_highlight,
            )

    def choose_block(self, block: int | None) -> None:
        self.block = block
        self.block_changed.emit()

    def choose_launch(self, choice: LaunchChoice) -> None:
        self.launch = choice
        self.launch_chosen.emit()

    def pick(self, event: tuple[Track, int] | None) -> None:
        self.picked = event
        self.event_picked.emit()
        if event and self.attribution and (frame := self.attribution.user_line(*event)[0]):
            self.focus_line(frame)

    def set_clock(self, mhz: float | None) -> None:
        """None goes back to the recovered clock."""
        self.profile = self.profile.with_clock(mhz) if mhz else replace(self.profile, clock=self.recovered_clock)
        self._whole = None
        self.clock_changed.emit()
        self._compute(jump=self.focused_line is None)

    def apply_library_rule(self) -> None:
        self._whole = None
        self.highlight_line(None)
        self._compute(jump=True)

    def close(self) -> None:
        for channel in ("figures", "highlight"):
            self._services.jobs.cancel((self, channel))

    def _compute(self, jump: bool) -> None:
        profile, selection, known, rule = (
            self.profile,
            self.selection,
            self.attribution,
            self._services.library_rule,
        )
        timeline = profile.timeline
        if timeline is None:
            return

        def work(checkpoint: Checkpoint) -> Figures:
            attribution = known if known and known.rule is rule else Attribution(timeline, rule)
            return figures_of(profile, attribution, selection, checkpoint)

        def done(figures: Figures) -> None:
            self.figures = figures
            if selection == EVERYTHING:
                self._whole = figures
            self.figures_changed.emit()
            if jump and (top := figures.lines.top):
                self.focus_line(top)

        if selection == EVERYTHING and self._whole:
            self._services.jobs.cancel((self, "figures"))
            done(self._whole)
        else:
            self._services.jobs.start((self, "figures"), work, done)

    def _set_highlight(self, highlight: Highlight | None) -> None:
        self.highlight = highlight if highlight and highlight.tracks else None
        self.highlight_changed.emit()
