"""Drawing the events of a lane. Work, waits, sync and notes differ in shape as well as in colour."""

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from insightlite.analysis.critical.path import UNEXPLAINED, CriticalPath
from insightlite.analysis.highlight import Highlight
from insightlite.analysis.pixels import Scale, occupancy
from insightlite.gui.theme import Theme, text_colour_on
from insightlite.gui.timeline.rows import Row
from insightlite.gui.timeline.track_picture import Labeller, Strip, TrackPicture, levels_of
from insightlite.model.timeline import EventClass, Timeline, Track
from insightlite.output.palette import NOTE_COLOUR, pipe_colour

_BACK_TO_FRONT = (EventClass.SYNC, EventClass.WAIT, EventClass.WORK, EventClass.NOTE)
_TICK_PX = 3
_DIMMED = 0.22


class Style(NamedTuple):
    """Everything that a picture of a track depends on, besides the track."""

    scale: Scale  # in device pixels
    density: int
    theme: Theme
    highlight: Highlight | None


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

    def __init__(self, timeline: Timeline, font: QFont) -> None:
        self._timeline = timeline
        self._labeller = Labeller(timeline.sites, font)
        self._style: Style | None = None
        self._pictures: dict[Track, TrackPicture | None] = {}

    def paint(self, painter: QPainter, lane: int, area: QRectF, style: Style, as_shapes: bool) -> None:
        if style != self._style:
            self._style, self._pictures = style, {}
        tracks = self._timeline.tracks[lane]
        ordered = [tracks[event_class] for event_class in _BACK_TO_FRONT if event_class in tracks]
        if style.highlight:
            painter.setOpacity(_DIMMED)
            for track in ordered:
                self._paint_track(painter, track, area, style, as_shapes, labelled=False)
            painter.setOpacity(1)
            ordered = [part for track in ordered if (part := style.highlight.tracks.get((lane, track.event_class)))]
        for track in ordered:
            self._paint_track(painter, track, area, style, as_shapes, labelled=True)

    def paint_path(
        self, painter: QPainter, path: CriticalPath, visible: list[tuple[Row, QRectF]], style: Style, as_shapes: bool
    ) -> None:
        """A line along the top of each lane; what is unexplained runs along the first row, in grey."""
        for index, (row, area) in enumerate(visible):
            for lane, colour in ((row.lane, style.theme.critical), (None if index else UNEXPLAINED, style.theme.muted)):
                if lane is not None and (stretches := path.by_lane.get(lane)):
                    strip = Strip(levels_of(occupancy(stretches, style.scale)), colour)
                    strip.draw(painter, QRectF(area.left(), area.top(), area.width(), _TICK_PX), as_shapes)

    def _paint_track(
        self, painter: QPainter, track: Track, area: QRectF, style: Style, as_shapes: bool, labelled: bool
    ) -> None:
        lane, event_class = self._timeline.lanes[track.lane], track.event_class
        colour = class_colour(event_class, lane.name, style.theme)
        if track not in self._pictures:
            near = track.rows_near(style.scale.from_ps, style.scale.to_ps)
            is_in_view = near.start < near.stop
            self._pictures[track] = (
                TrackPicture(track, style.scale, style.density, colour, self._labeller) if is_in_view else None
            )
        picture = self._pictures[track]
        if picture is None:
            return
        picture.strip.draw(painter, band(event_class, area, not lane.instructions), as_shapes)
        if labelled and picture.labels and (event_class != EventClass.NOTE or not lane.instructions):
            is_filled = event_class == EventClass.WORK
            painter.setPen(QColor(text_colour_on(colour) if is_filled else style.theme.text))
            picture.draw_labels(painter, area.left(), round(area.center().y() - self._labeller.height_px / 2))
