"""A collapsed core's work, in the colours of its pipes."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from insightlite.analysis.drawing.pixels import Scale, occupancy
from insightlite.gui.panes.timeline.track_picture import Strip, levels_of
from insightlite.model.timeline import EventClass, PipeKind, Role, Timeline, Track
from insightlite.wording.palette import pipe_colour

_BAND_PX = 2  # the least for a pipe to have a band of its own
_COARSENESS = 4  # pixels that share a colour in a thin row, of which there are many
_SCALAR_WEIGHT = 0.6  # it is busy nearly always, and would hide the others


class ActivityPainter:
    """Keeps its pictures while the scale stays."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._scale: Scale | None = None
        self._strips: dict[tuple[tuple[Track, ...], bool], list[Strip]] = {}

    def paint(self, painter: QPainter, lanes: list[int], area: QRectF, scale: Scale, as_shapes: bool) -> None:
        timeline = self._timeline
        pipes = (lane for lane in lanes if timeline.lanes[lane].kind is not PipeKind.CONTROL)
        tracks = tuple(track for lane in pipes if (track := timeline.tracks[lane].get(EventClass.WORK)))
        if not tracks:
            return
        if scale != self._scale:
            self._scale, self._strips = scale, {}
        has_bands = area.height() - 4 >= _BAND_PX * len(tracks)
        if (tracks, has_bands) not in self._strips:
            self._strips[tracks, has_bands] = self._bands(tracks, scale) if has_bands else [self._mix(tracks, scale)]
        strips = self._strips[tracks, has_bands]
        area = area.adjusted(0, 2, 0, -2) if has_bands else area.adjusted(0, 0, 0, -1)
        edges = np.rint(np.linspace(area.top(), area.bottom(), len(strips) + 1)).tolist()
        for strip, top, bottom in zip(strips, edges, edges[1:], strict=False):
            strip.draw(painter, QRectF(area.left(), top, area.width(), bottom - top), as_shapes)

    def _colour(self, track: Track) -> str:
        return pipe_colour(self._timeline.lanes[track.lane].name)

    def _bands(self, tracks: tuple[Track, ...], scale: Scale) -> list[Strip]:
        return [Strip(levels_of(occupancy(track, scale)), self._colour(track)) for track in tracks]

    def _mix(self, tracks: tuple[Track, ...], scale: Scale) -> Strip:
        """Each place has the colour of the pipe that is busiest there."""
        coarse = Scale(scale.from_ps, scale.to_ps, max(1, scale.width_px // _COARSENESS))
        busy = np.array([occupancy(track, coarse) for track in tracks])
        weights = [[_SCALAR_WEIGHT if self._timeline.lanes[t.lane].role is Role.SCALAR else 1] for t in tracks]
        busiest = np.fmax(busy * weights, -1).argmax(axis=0)
        return Strip(levels_of(np.fmax.reduce(busy)), tuple(map(self._colour, tracks)), busiest)
