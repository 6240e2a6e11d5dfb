"""Drawing the events of a lane. Work, waits, sync and notes differ in shape as well as in colour."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from insightlite.analysis.dependencies.path import UNEXPLAINED, CriticalPath
from insightlite.analysis.drawing.pixels import Scale, occupancy, peaks
from insightlite.analysis.timeline.barriers import barrier_sites
from insightlite.analysis.timeline.highlight import Highlight
from insightlite.gui.panes.timeline.colouring import SiteColours
from insightlite.gui.panes.timeline.rows import Row
from insightlite.gui.panes.timeline.track_picture import Labeller, Strip, TrackPicture, levels_of
from insightlite.gui.theme import Theme, faded, text_colour_on
from insightlite.model.instruction_set import Op
from insightlite.model.intervals import Intervals
from insightlite.model.profile import Profile
from insightlite.model.timeline import EventClass, Series, Track
from insightlite.support.i18n import _
from insightlite.wording import numbers
from insightlite.wording.palette import BARRIER_COLOUR, NOTE_COLOUR, pipe_colour

_BACK_TO_FRONT = (EventClass.SYNC, EventClass.WAIT, EventClass.WORK, EventClass.NOTE)
_TICK_PX = 3
_DIMMED = 0.22
_MANY_BARRIERS = 0.05  # of the pixels


class Style(NamedTuple):
    """Everything that a picture of a track depends on, besides the track."""

    scale: Scale  # in device pixels
    density: int
    theme: Theme
    highlight: Highlight | None
    colours: SiteColours | None


def class_colour(event_class: EventClass, pipe: str, theme: Theme) -> str:
    if event_class == EventClass.WORK:
        return pipe_colour(pipe)
    return {EventClass.WAIT: theme.wait, EventClass.SYNC: theme.text, EventClass.NOTE: NOTE_COLOUR}[event_class]


def band(event_class: EventClass, lane: QRectF, is_note_lane: bool = False) -> QRectF:
    """Work fills the lane; a wait is a thin band in its middle; sync ticks its foot and notes its head."""
    full = lane.adjusted(0, 2, 0, -2)
    if event_class == EventClass.WORK:
        return full.adjusted(0, 0, 0, -1)
    if event_class == EventClass.SYNC:
        return QRectF(full.left(), full.bottom() - 1, full.width(), _TICK_PX)
    if event_class == EventClass.NOTE and not is_note_lane:
        return QRectF(full.left(), full.top() - 1, full.width(), _TICK_PX)
    inset = round(full.height() * 0.25)
    return full.adjusted(0, inset, 0, -inset)


class LanePainter:
    """Keeps its pictures while the style stays, so hovering and scrolling compute nothing again."""

    def __init__(self, profile: Profile, font: QFont) -> None:
        assert profile.timeline
        timeline = self._timeline = profile.timeline
        self._is_barrier = barrier_sites(profile, Op.BARRIER, Op.BARRIER_ALL)
        self._barriers: dict[Track, Intervals | None] = {}
        self._labeller = Labeller(timeline.sites, font)
        self._style: Style | None = None
        self._highlighted: dict[Track, Track | None] = {}
        self._pictures: dict[Track, TrackPicture | None] = {}

    def paint(self, painter: QPainter, row: Row, area: QRectF, style: Style, as_shapes: bool) -> None:
        if style != self._style:
            if not self._style or style.highlight is not self._style.highlight:
                self._highlighted = {}
            self._style, self._pictures = style, {}
        ordered = [row.tracks[event_class] for event_class in _BACK_TO_FRONT if event_class in row.tracks]
        if style.highlight:
            painter.setOpacity(_DIMMED)
            for track in ordered:
                self._paint_track(painter, track, area, style, as_shapes, labelled=False)
                if track not in self._highlighted:
                    own = style.highlight.tracks.get((track.lane, track.event_class))
                    self._highlighted[track] = own if track.members is None else style.highlight.within(track)
            painter.setOpacity(1)
            ordered = [part for track in ordered if (part := self._highlighted[track])]
        for track in ordered:
            self._paint_track(painter, track, area, style, as_shapes, labelled=True)
        if not style.highlight:
            self._paint_barriers(painter, row, area, style, as_shapes)

    def paint_series(self, painter: QPainter, series: Series, area: QRectF, style: Style) -> None:
        """Each has a scale of its own, whose top is written at its right."""
        top, values = float(series.values.max()), np.nan_to_num(peaks(series, style.scale))
        heights = np.rint(values.clip(0) / (top if top > 0 else 1) * (area.height() - 3))
        edges, step = [0, *(np.flatnonzero(np.diff(heights)) + 1).tolist(), len(heights)], area.width() / len(heights)
        for left, right in pairwise(edges):
            bar = QRectF(
                area.left() + left * step, area.bottom() - 1 - heights[left], (right - left) * step, heights[left]
            )
            painter.fillRect(bar, faded(pipe_colour("MTE2"), 0.6))
        painter.setPen(QColor(style.theme.text))
        text = _("up to {value} {unit}").format(value=numbers.short(top), unit=series.unit)
        painter.drawText(area.adjusted(0, 1, -4, 0), Qt.AlignmentFlag.AlignRight, text)

    def paint_path(
        self, painter: QPainter, path: CriticalPath, rows: list[tuple[list[int], QRectF]], style: Style, as_shapes: bool
    ) -> None:
        """A line on the upper edge of each lane's work; what is unexplained runs along the first row, in grey."""
        for index, (lanes, area) in enumerate(rows):
            top = area.top() + (2 if area.height() > 2 * _TICK_PX else 0)
            for lane in lanes if index else [*lanes, UNEXPLAINED]:
                if stretches := path.by_lane.get(lane):
                    colour = style.theme.muted if lane == UNEXPLAINED else style.theme.critical
                    strip = Strip(levels_of(occupancy(stretches, style.scale)), colour)
                    strip.draw(painter, QRectF(area.left(), top, area.width(), _TICK_PX), as_shapes)

    def _paint_barriers(self, painter: QPainter, row: Row, area: QRectF, style: Style, as_shapes: bool) -> None:
        """A trace gives each one cycle, which would be lost. Where they are many, they leave the work in view."""
        if not (track := row.tracks.get(EventClass.SYNC)):
            return
        if track not in self._barriers:
            chosen = self._is_barrier.take(track.site)
            self._barriers[track] = Intervals.of(track.start_ps[chosen], track.end_ps[chosen]) if chosen.any() else None
        if barriers := self._barriers[track]:
            is_marked = ~np.isnan(occupancy(barriers, style.scale))
            is_few = is_marked.mean() < _MANY_BARRIERS
            if is_few:
                is_marked[1:] |= is_marked[:-1].copy()
            is_tall = is_few or EventClass.WORK not in row.tracks
            top = area.top() + 1 if is_tall else area.bottom() - _TICK_PX - 1
            strip = Strip(levels_of(np.where(is_marked, 1, np.nan)), BARRIER_COLOUR)
            strip.draw(painter, QRectF(area.left(), top, area.width(), area.bottom() - 1 - top), as_shapes)

    def _paint_track(
        self, painter: QPainter, track: Track, area: QRectF, style: Style, as_shapes: bool, labelled: bool
    ) -> None:
        lane, event_class = self._timeline.lanes[track.lane], track.event_class
        colour = class_colour(event_class, lane.name, style.theme)
        if track not in self._pictures:
            near = track.rows_near(style.scale.from_ps, style.scale.to_ps)
            is_in_view = near.start < near.stop
            self._pictures[track] = (
                TrackPicture(
                    track,
                    style.scale,
                    style.density,
                    colour,
                    self._labeller,
                    style.colours if event_class == EventClass.WORK else None,
                )
                if is_in_view
                else None
            )
        picture = self._pictures[track]
        if picture is None:
            return
        picture.strip.draw(painter, band(event_class, area, not lane.instructions), as_shapes)
        has_room = area.height() >= self._labeller.height_px
        if labelled and has_room and picture.labels and (event_class != EventClass.NOTE or not lane.instructions):
            is_filled = event_class == EventClass.WORK
            painter.setPen(
                QColor(
                    text_colour_on(style.colours.colours[0] if style.colours else colour)
                    if is_filled
                    else style.theme.text
                )
            )
            picture.draw_labels(painter, area.left(), round(area.center().y() - self._labeller.height_px / 2))
