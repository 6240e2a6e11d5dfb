"""The pyqtgraph view of the timeline: which time range and which lanes it shows."""

import time
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

from insightlite.gui.panes.timeline.axis import TimeAxis
from insightlite.gui.panes.timeline.canvas import Canvas
from insightlite.gui.panes.timeline.painted_canvas import PaintedCanvas
from insightlite.gui.panes.timeline.sections import Section
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.model.timeline import PS_PER_US
from insightlite.support.i18n import _

_ROOM = 0.05
_PAUSE_S = 0.7
_MIN_RANGE_PS = 2000  # a few cycles fill the view


class SharedAxis(NamedTuple):
    """Of timelines that lie one above the other. Their first instructions are aligned."""

    length_ps: int
    names_px: int


class TimelineView(pg.GraphicsView):
    """`Gestures` handles its mouse and keys."""

    moved = Signal()
    painted = Signal()

    def __init__(self, services: Services) -> None:
        self.canvas: Canvas | None = None  # the base class resizes while it is built
        self._shared: SharedAxis | None = None
        super().__init__(background=services.theme.surface)
        self._services, self._moved_at = services, 0.0
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)  # the window takes them
        self.setMinimumSize(200, 80)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.axis = TimeAxis()
        self.axis.setZValue(1)
        self.addItem(self.axis)

    def bind(self, state: ProfileState | None) -> None:
        if self.canvas:
            self.removeItem(self.canvas)
            self.canvas.deleteLater()
        self._shared = None
        self.canvas = PaintedCanvas(state, self._services, self.font()) if state and state.profile.timeline else None
        if self.canvas:
            self.addItem(self.canvas)
            self.restyle()

    def share_axis(self, shared: SharedAxis) -> None:
        if self.canvas:
            self._shared, self.canvas.names_px = shared, shared.names_px
            self.rearrange()
            self.fit()

    def _extent_ps(self, canvas: Canvas) -> tuple[int, int]:
        first = canvas.timeline.span_ps[0]
        return (first, first + self._shared.length_ps) if self._shared else canvas.timeline.extent_ps

    def restyle(self) -> None:
        theme = self._services.theme
        self.setBackground(theme.surface)
        self.axis.setPen(theme.border)
        self.axis.setTickPen(theme.muted)
        self.axis.setTextPen(theme.muted)
        self.axis.setTickFont(self.font())
        self.rearrange()

    def rearrange(self) -> None:
        self._arrange(is_resized=False)

    def _arrange(self, is_resized: bool) -> None:
        if canvas := self.canvas:
            canvas.arrange(self.viewport().width(), self.viewport().height(), is_resized)
            self.axis.setHeight(canvas.axis_px)
            self.axis.setGeometry(QRectF(canvas.plot.left(), 0, canvas.plot.width(), canvas.axis_px))
            self.show_range(canvas.state.viewpoint.from_ps, canvas.state.viewpoint.to_ps)

    def show_range(self, from_ps: float, to_ps: float) -> None:
        if not (canvas := self.canvas):
            return
        first, last = self._extent_ps(canvas)
        length = round(max(_MIN_RANGE_PS, min(to_ps - from_ps, last - first)))
        viewpoint = canvas.state.viewpoint
        viewpoint.from_ps = round(max(first, min(from_ps, last - length)))
        viewpoint.to_ps = viewpoint.from_ps + length
        self._update_axis(canvas)
        self._after_move()

    def fit(self) -> None:
        if self.canvas:
            self.canvas.viewpoint.remember_range()
            self.show_range(*(self._extent_ps(self.canvas) if self._shared else self.canvas.viewpoint.whole_ps))

    def zoom(self, factor: float, about_x: float | None = None) -> None:
        """The time under `about_x` stays there. A factor above 1 zooms in."""
        self._note_move()
        if canvas := self.canvas:
            scale, (first, last) = canvas.time_scale(), self._extent_ps(canvas)
            fixed = 0.5 if about_x is None else min(1, max(0, (about_x - canvas.plot.left()) / scale.width_px))
            before = scale.to_ps - scale.from_ps
            after = max(_MIN_RANGE_PS, min(before / factor, last - first))
            from_ps = scale.from_ps + fixed * (before - after)
            self.show_range(from_ps, from_ps + after)

    def pan(self, fraction: float) -> None:
        self._note_move()
        if self.canvas:
            scale = self.canvas.time_scale()
            shift = fraction * (scale.to_ps - scale.from_ps)
            self.show_range(scale.from_ps + shift, scale.to_ps + shift)

    def scroll_to(self, scroll_px: float) -> None:
        if canvas := self.canvas:
            canvas.state.viewpoint.scroll_px = max(0, min(round(scroll_px), canvas.max_scroll_px))
            self._after_move()

    def toggle_section(self, section: Section) -> None:
        """A fold opens to its cores, still collapsed."""
        if canvas := self.canvas:
            canvas.viewpoint.scroll_px = canvas.scroll_px
            if section.folded:
                canvas.viewpoint.unfolded.add(section.folded[0])
            else:
                canvas.viewpoint.collapsed ^= {section.name}
            self.rearrange()

    def toggle_all_sections(self) -> None:
        if canvas := self.canvas:
            sections = [row.section for row in canvas.rows.headings if row.section]
            names = {section.name for section in sections if not section.folded}
            names |= {canvas.timeline.groups[core].name for section in sections for core in section.folded}
            collapsed = canvas.viewpoint.collapsed
            canvas.viewpoint.collapsed = collapsed - names if names <= collapsed else collapsed | names
            self.rearrange()

    def go_to(self, from_ps: int, to_ps: int) -> None:
        """Zooms to a range with a little room around it, or centres a point. `go_back` undoes it."""
        if canvas := self.canvas:
            canvas.viewpoint.remember_range()
            room = (to_ps - from_ps) * _ROOM or (canvas.viewpoint.to_ps - canvas.viewpoint.from_ps) / 2
            self.show_range(from_ps - room, to_ps + room)

    def zoom_to_selection(self) -> None:
        if canvas := self.canvas:
            state, (first, last) = canvas.state, canvas.timeline.extent_ps
            if state.inspection.picked:
                track, index = state.inspection.picked
                self.go_to(int(track.start_ps[index]), int(track.end_ps[index]) + 1)
            elif state.selection.has_range:
                self.go_to(max(first, state.selection.from_ps), min(last, state.selection.to_ps))

    def go_back(self) -> None:
        if self.canvas and self.canvas.viewpoint.earlier_ranges:
            self.show_range(*self.canvas.viewpoint.earlier_ranges.pop())

    def reveal_lane(self, lane: int) -> None:
        if not (canvas := self.canvas):
            return
        if (heading := canvas.rows.heading_of(lane)) and heading.section and canvas.rows.is_collapsed(heading.section):
            core = canvas.timeline.groups[canvas.timeline.lanes[lane].group]
            self.toggle_section(Section(core.name, []) if heading.section.folded else heading.section)
        picked, heading = canvas.state.inspection.picked, canvas.rows.heading_of(lane)
        row = (canvas.rows.row_with(*picked) if picked and picked[0].lane == lane else None) or canvas.rows.row_of(lane)
        if heading and row:
            area = canvas.row_area(row)
            if area.top() < canvas.plot.top() + canvas.rows.pinned_px or area.bottom() > canvas.plot.bottom():
                self.scroll_to(max(heading.top - canvas.rows.pinned_px, row.bottom - canvas.plot.height()))

    def _note_move(self) -> None:
        """A run of zooms and pans is one step back."""
        if self.canvas and time.monotonic() - self._moved_at > _PAUSE_S:
            self.canvas.viewpoint.remember_range()
        self._moved_at = time.monotonic()

    def reveal_range(self, from_ps: int, to_ps: int) -> None:
        """Pans if none of it is in view, and keeps the zoom."""
        if canvas := self.canvas:
            scale = canvas.time_scale()
            if to_ps < scale.from_ps or from_ps > scale.to_ps:
                left = (from_ps + to_ps - (scale.to_ps - scale.from_ps)) / 2
                self.show_range(left, left + scale.to_ps - scale.from_ps)

    def redraw(self) -> None:
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._arrange(is_resized=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        with self._services.jobs.painting():
            super().paintEvent(event)
        self.painted.emit()

    def _after_move(self) -> None:
        self.moved.emit()
        self.redraw()

    def _update_axis(self, canvas: Canvas) -> None:
        timeline, clock, scale = canvas.timeline, canvas.state.profile.clock, canvas.time_scale()
        clock = None if self._shared else clock  # two clocks would make two axes
        self.axis.counts_cycles = bool(clock and self._services.prefers_cycles)
        per_us = clock.mhz if clock and self.axis.counts_cycles else 1
        origin_us = timeline.axis_origin_us
        low, high = ((origin_us + time_ps / PS_PER_US) * per_us for time_ps in (scale.from_ps, scale.to_ps))
        self.axis.setRange(low, high)
        ticks = self.axis.ticks(low, high, scale.width_px)[1]
        canvas.grid_ps = [round((tick / per_us - origin_us) * PS_PER_US) for tick in ticks]
        canvas.unit_text = (_("Cycles") if self.axis.counts_cycles else _("Time, µs")) + (" ⇄" if clock else "")
