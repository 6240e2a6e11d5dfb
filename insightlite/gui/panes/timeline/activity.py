"""A collapsed core's work, in the colours of its pipes."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from insightlite.analysis.drawing.pixels import Scale, occupancies
from insightlite.gui.panes.timeline.track_picture import Strip, levels_of
from insightlite.model.timeline import EventClass, PipeKind, Role, Timeline, Track
from insightlite.wording.palette import pipe_colour

_BAND_PX = 2  # the least for a pipe to have a band of its own
_SAMPLES = 40_000  # of all pipes in view together: with many cores, several pixels share a colour
_LEAST_SAMPLES = 100  # of one pipe
_MOST_LANES = 400  # of one core
_SCALAR_WEIGHT = 0.6  # it is busy nearly always, and would hide the others


def paint_activity(
    painter: QPainter, timeline: Timeline, cores: list[tuple[list[int], QRectF]], scale: Scale, as_shapes: bool
) -> None:
    """Each core is given by its lanes and its area."""
    tracks = [_working_tracks(timeline, lanes) for lanes, _area in cores]
    if not (every := [track for of_core in tracks for track in of_core]):
        return
    samples = min(scale.width_px, max(_LEAST_SAMPLES, _SAMPLES // len(every)))
    busy = occupancies(timeline.columns, every, Scale(scale.from_ps, scale.to_ps, samples))
    levels, lanes = levels_of(busy), [timeline.lanes[track.lane] for track in every]
    weighted = np.fmax(busy * [[_SCALAR_WEIGHT if lane.role is Role.SCALAR else 1] for lane in lanes], -1)
    first = 0
    for of_core, (_lanes, area) in zip(tracks, cores, strict=True):
        rows, first = slice(first, first + len(of_core)), first + len(of_core)
        colours = tuple(pipe_colour(lane.name) for lane in lanes[rows])
        if of_core and area.height() - 4 >= _BAND_PX * len(of_core):
            bands = Strip(levels[rows], colours, np.arange(len(of_core))[:, None])
            bands.draw(painter, area.adjusted(0, 2, 0, -2), as_shapes)
        elif of_core:  # each place has the colour of the pipe that is busiest there
            mixed = Strip(levels[rows].max(axis=0), colours, weighted[rows].argmax(axis=0))
            mixed.draw(painter, area.adjusted(0, 0, 0, -1), as_shapes)


def _working_tracks(timeline: Timeline, lanes: list[int]) -> list[Track]:
    """Of thousands of threads, an even sample."""
    pipes = (
        lane for lane in lanes[:: 1 + len(lanes) // _MOST_LANES] if timeline.lanes[lane].kind is not PipeKind.CONTROL
    )
    return [track for lane in pipes if (track := timeline.tracks[lane].get(EventClass.WORK))]
