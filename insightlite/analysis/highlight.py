"""The instructions of one source line, name or address."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.attribution import Attribution
from insightlite.analysis.selected import instruction_tracks
from insightlite.model.code import Frame
from insightlite.model.intervals import Intervals
from insightlite.model.selection import EVERYTHING
from insightlite.model.timeline import EventClass, Track
from insightlite.support.errors import never_cancel


@dataclass(frozen=True, eq=False)
class Highlight:
    title: str
    tracks: dict[tuple[int, EventClass], Track]  # for drawing only: their rows are not the timeline's

    @property
    def instructions(self) -> int:
        return sum(map(len, self.tracks.values()))


def highlight_of(attribution: Attribution, frame: Frame, checkpoint: Callable[[], None] = never_cancel) -> Highlight:
    """Those with the line anywhere in their stack, as for line cycles, and those inferred to be its."""
    line = attribution.frame_ids.get(frame)
    if line is None:
        return Highlight(frame.short, {})
    is_member = np.isin(attribution.timeline.sites.stack, attribution.member_stack[attribution.member_frame == line])
    return _highlight(attribution, frame.short, is_member, line, checkpoint)


def highlight_of_sites(
    attribution: Attribution, title: str, is_member: NDArray[np.bool_], checkpoint: Callable[[], None] = never_cancel
) -> Highlight:
    return _highlight(attribution, title, is_member, None, checkpoint)


def _highlight(
    attribution: Attribution, title: str, is_member: NDArray[np.bool_], line: int | None, checkpoint: Callable[[], None]
) -> Highlight:
    tracks = {}
    for track in instruction_tracks(attribution.timeline, EVERYTHING):
        checkpoint()
        mask = is_member[track.site]
        if attribution.infers and line is not None:
            orphans = np.flatnonzero(attribution.needs_inference[track.site])
            mask[orphans] |= attribution.inferred_lines(track.lane, track.start_ps[orphans]) == line
        if mask.all():
            tracks[track.lane, track.event_class] = track
        elif mask.any():
            part = Intervals.of(track.start_ps[mask], track.end_ps[mask])
            tracks[track.lane, track.event_class] = replace(track, **vars(part), site=track.site[mask])
    return Highlight(title, tracks)
