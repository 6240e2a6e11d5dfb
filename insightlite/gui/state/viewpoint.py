"""How one profile's timeline is being looked at, and its markers. Both come back when it is opened again."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from PySide6.QtCore import QObject, Signal

from insightlite.analysis.dependencies.arrows import Arrows, arrows_of, arrows_of_links
from insightlite.analysis.dependencies.walk import Causes
from insightlite.analysis.drawing.sub_rows import SubRow, sub_rows
from insightlite.analysis.timeline.alike import likeness_of
from insightlite.gui.state.jobs import Checkpoint, Jobs
from insightlite.history.views import RunView
from insightlite.model.profile import Events, Profile
from insightlite.model.timeline import Timeline
from insightlite.support.saved_views import LaneOptions, Marker, SavedView, View

_REMEMBERED_RANGES = 100
_SPREAD_UP_TO = 500_000  # events
_ALL_OPEN_UP_TO = 3  # cores


class Viewpoint(QObject):
    lanes_changed = Signal()
    not_saved = Signal(str)
    marks_changed = Signal()  # markers or arrows

    def __init__(self, profile: Profile, jobs: Jobs, folder: Path | None) -> None:
        super().__init__()
        timeline = profile.timeline
        assert timeline
        self._timeline, self._jobs = timeline, jobs
        self._stored = RunView(profile, folder)
        self._stored.file.on_problem = self.not_saved.emit
        self._stored.claim()
        # Host calls are no part of the span, but they are part of the picture.
        self.whole_ps = timeline.extent_ps if profile.host else timeline.span_ps
        self.from_ps, self.to_ps = self.whole_ps
        self.scroll_px: int | None = None  # None keeps the busiest core on top
        self.likeness = likeness_of(timeline) if profile.events is Events.INSTRUCTIONS else None
        self.unfolded: set[int] = set()  # the first cores of classes
        working = {index for index, group in enumerate(timeline.groups) if not group.is_stub}
        self.has_many_cores = self.likeness is not None and len(working) > _ALL_OPEN_UP_TO
        opened = self.likeness.leaders if self.likeness and self.has_many_cores else {*working, timeline.busiest_group}
        self.collapsed = {group.name for index, group in enumerate(timeline.groups) if index not in opened}
        self.options = _first_options(profile, timeline)
        self.earlier_ranges: list[tuple[int, int]] = []
        self.sub_rows: dict[int, list[SubRow]] = {}
        self.arrows: dict[int, Arrows] = {}  # by core, as far as they have been asked for
        self._asked: set[Any] = set()
        self._first_view = self._view()
        saved = self._stored.read()
        self.markers = saved.markers
        if view := saved.view:
            self.from_ps, self.to_ps = timeline.time_ps(view.from_us), timeline.time_ps(view.to_us)
            stubs = {group.name for group in timeline.groups if group.is_stub}
            is_older = self.has_many_cores and not view.knows_folds
            if is_older and not view.scroll_px and set(view.collapsed) == stubs:  # the user had not arranged the cores
                self.options = view.lanes
            else:
                self.scroll_px, self.collapsed = view.scroll_px, set(view.collapsed)
                self.options = msgspec.structs.replace(view.lanes, folds_alike=False) if is_older else view.lanes
        self._saved_view = self._view()
        self._expand()

    def change(self, **options: Any) -> None:
        self.options = msgspec.structs.replace(self.options, **options)
        if "folds_alike" in options:
            self.unfolded = set()
        self._expand()
        self.lanes_changed.emit()

    def adopt(self, options: LaneOptions) -> None:
        self.change(**msgspec.structs.asdict(options))

    def toggle(self, option: str, member: str | None = None) -> None:
        """A switch, or one member of a list."""
        value = getattr(self.options, option)
        self.change(
            **{
                option: not value
                if member is None
                else tuple(m for m in (*value, member) if (m in value) != (m == member))
            }
        )

    def lead_with(self, core: int) -> None:
        """Once the critical path is known, its main core leads, unless the user has arranged the lanes."""
        groups, first = self._timeline.groups, self._first_view
        is_untouched = self.collapsed == set(first.collapsed) and self.options == first.lanes and not self.scroll_px
        if self.likeness and self.has_many_cores and is_untouched and self.likeness.leaders[0] != core:
            leaders = [core, *(each for each in self.likeness.leaders if groups[each].side != groups[core].side)]
            self.likeness = replace(self.likeness, leaders=leaders)
            self.collapsed = {group.name for index, group in enumerate(groups) if index not in leaders}
            self._first_view = msgspec.structs.replace(first, collapsed=tuple(sorted(self.collapsed)))
            self.lanes_changed.emit()

    def reset_lanes(self) -> None:
        self.collapsed, self.scroll_px = set(self._first_view.collapsed), None
        self.adopt(self._first_view.lanes)

    def remember_range(self) -> None:
        if self.earlier_ranges[-1:] != [(self.from_ps, self.to_ps)]:
            self.earlier_ranges = [*self.earlier_ranges[-_REMEMBERED_RANGES:], (self.from_ps, self.to_ps)]

    def replace_marker(self, old: Marker | None, new: Marker | None) -> None:
        """Saved at once, on top of whatever another window has saved."""

        def replaced(saved: SavedView) -> dict[str, list[Marker]]:
            markers = [marker for marker in saved.markers if marker != old] + ([new] if new else [])
            return {"markers": sorted(markers, key=lambda marker: marker.from_us)}

        self._stored.change(replaced)
        self.markers = self._stored.read().markers
        self.marks_changed.emit()

    def save(self) -> None:
        if (view := self._view()) != self._saved_view:
            self._stored.change(lambda _saved: {"view": view})
            self._saved_view = view

    def close(self) -> None:
        self.save()
        for channel in self._asked:
            self._jobs.cancel((self, channel))

    def ask_for_arrows(self, causes: Causes | None, group: int) -> None:
        def work(checkpoint: Checkpoint) -> Arrows:
            if self._timeline.links:
                return arrows_of_links(self._timeline, self._timeline.links)
            assert causes
            return arrows_of(causes, group, checkpoint)

        def done(arrows: Arrows) -> None:
            self.arrows[group] = arrows
            self.marks_changed.emit()

        if ("arrows", group) not in self._asked:
            self._asked.add(("arrows", group))
            self._jobs.start((self, ("arrows", group)), work, done)

    def _expand(self) -> None:
        """One job does all, since each answer lays the lanes out again."""
        timeline, names = self._timeline, set(self.options.expanded)
        named = (lane for lane in range(len(timeline.lanes) if names else 0) if timeline.lane_name(lane) in names)

        def done(rows: dict[int, list[SubRow]]) -> None:
            self.sub_rows |= rows
            self.lanes_changed.emit()

        if lanes := [lane for lane in named if lane not in self.sub_rows]:
            self._asked.add("sub-rows")
            self._jobs.start((self, "sub-rows"), lambda check: {n: sub_rows(timeline, n, check) for n in lanes}, done)

    def _view(self) -> View:
        from_us, to_us = map(self._timeline.file_time_us, (self.from_ps, self.to_ps))
        return View(from_us, to_us, self.scroll_px, tuple(sorted(self.collapsed)), self.options, knows_folds=True)


def _first_options(profile: Profile, timeline: Timeline) -> LaneOptions:
    """A core that runs tasks has one lane, and needs no heading. Nested calls are spread, if there are few."""
    if profile.events is Events.INSTRUCTIONS:
        return LaneOptions()
    if profile.events is Events.OTHER and len(timeline.columns.site) <= _SPREAD_UP_TO:
        is_inside = timeline.columns.start_ps[1:] < timeline.columns.reach_ps[:-1]
        firsts = np.array([lane.bounds for lane in timeline.lanes]).ravel()
        is_inside[firsts[(firsts > 0) & (firsts <= len(is_inside))] - 1] = False  # the row before is another track's
        nested = np.unique(timeline.lane_of(np.flatnonzero(is_inside))).tolist()
        return LaneOptions(colour_by="name", expanded=tuple(map(timeline.lane_name, nested)))
    return LaneOptions(colour_by="name", by_pipe=profile.events is Events.TASKS)
