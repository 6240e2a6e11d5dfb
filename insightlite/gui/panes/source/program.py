"""The program listing in the source pane's editor."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from insightlite.analysis.timeline.lines import LineCosts
from insightlite.analysis.timeline.listing import FILE, Listing, listing_costs, listing_of
from insightlite.analysis.what_if.requests import Request
from insightlite.gui.panes.source.columns import Coverage
from insightlite.gui.panes.source.editor import SourceEditor
from insightlite.gui.panes.source.gutters import FileCosts
from insightlite.gui.state.jobs import Checkpoint, Jobs
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.widgets.what_if_menu import of_an_address
from insightlite.output.listing_text import listing_text
from insightlite.support.i18n import _


class _Listed(NamedTuple):
    listing: Listing
    text: str


class ProgramListing:
    def __init__(self, editor: SourceEditor, jobs: Jobs, on_shown: Callable[[], None]) -> None:
        self._editor, self._jobs, self._on_shown = editor, jobs, on_shown
        self._state: ProfileState | None = None
        self._listed: _Listed | None = None
        self._costs: LineCosts | None = None
        self._owes_jump = True
        self.is_wanted = False

    def bind(self, state: ProfileState | None) -> None:
        self.hide()
        self._state, self._listed = state, None

    def hide(self) -> None:
        self._jobs.cancel(self)
        self.is_wanted, self._costs, self._owes_jump = False, None, True

    def show(self) -> None:
        """With the figures of the selection."""
        self.is_wanted = True
        if not (self._state and (figures := self._state.figures)):
            return
        known, core = self._listed, self._state.code.core

        def work(checkpoint: Checkpoint) -> tuple[_Listed, LineCosts]:
            listing = known.listing if known else listing_of(figures.profile, checkpoint)
            return known or _Listed(listing, listing_text(listing)), listing_costs(listing, figures, core)

        self._jobs.start(self, work, lambda result: self._fill(*result))

    def _fill(self, listed: _Listed, costs: LineCosts) -> None:
        if self._costs is None:
            self._editor.show_text("listing.cpp", listed.text)  # for the colours of numbers and comments
        self._listed, self._costs = listed, costs
        left_out = listed.listing.left_out
        heading = _("Operands are those of one execution, and turns those of one core")
        self._editor.heading.setText(
            _("Rarely run instructions left out: {count:,}").format(count=left_out) if left_out else heading
        )
        self._editor.set_costs(FileCosts(costs, costs.by_file.get(FILE, {}), Coverage.ADDRESSES))
        self._on_shown()
        if self._owes_jump:
            self.go_to_site()

    def go_to_site(self) -> None:
        """The focused one; else the hottest."""
        self._owes_jump = self._costs is None
        if self._state and self._listed and self._costs:
            site, top = self._state.code.site, self._costs.top
            row = -1 if site is None else int(self._listed.listing.row_of_site[site])
            self._editor.go_to(row + 1 if row >= 0 else top.line if top else 0)

    def step_to_hot_line(self, direction: int) -> None:
        lines = [line.frame.line for line in self._costs.lines if line.time_ps] if self._costs else []
        if lines:
            current = self._editor.current_line
            self._editor.choose_far(lines[(lines.index(current) + direction) % len(lines) if current in lines else 0])

    def choose(self, number: int) -> None:
        if self._state and self._listed and 0 < number <= len(self._listed.listing.instructions):
            listing = self._listed.listing
            chosen, is_member = listing.instructions[number - 1], listing.row_of_site == number - 1
            self._state.code.site = int(np.argmax(is_member))
            title = f"{chosen.address:#x} {chosen.name}" if chosen.address >= 0 else chosen.name
            self._state.highlighter.show_sites(title, is_member)

    def requests_at(self, number: int) -> list[Request]:
        if self._state and self._listed and 0 < number <= len(self._listed.listing.instructions):
            return of_an_address(self._state, self._listed.listing.instructions[number - 1].address)
        return []
