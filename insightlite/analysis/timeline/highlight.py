"""The instructions of one source line, name, address or search."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.drawing.sub_rows import part_of
from insightlite.analysis.timeline.selected import instruction_tracks
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.code import Frame
from insightlite.model.selection import EVERYTHING
from insightlite.model.timeline import EventClass, Timeline, Track
from insightlite.support.errors import never_cancel

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Highlight:
    title: str
    tracks: dict[tuple[int, EventClass], Track]

    @property
    def instructions(self) -> int:
        return sum(map(len, self.tracks.values()))

    def rows(self) -> NDArray[np.intp]:
        """Of the timeline."""
        return np.concatenate([np.empty(0, np.intp), *(t.rows_of(np.arange(len(t))) for t in self.tracks.values())])

    def within(self, part: Track) -> Track | None:
        """Its share of a sub-row."""
        own = self.tracks.get((part.lane, part.event_class))
        if own is None or own.members is None or part.members is None:
            return own and part
        is_shared = own.members.take(own.members.searchsorted(part.members), mode="clip") == part.members
        return part_of(part, np.flatnonzero(is_shared)) if is_shared.any() else None


def highlight_where(
    timeline: Timeline, title: str, mask_of: Callable[[Track], Mask], checkpoint: Callable[[], None] = never_cancel
) -> Highlight:
    tracks = {}
    for track in instruction_tracks(timeline, EVERYTHING):
        checkpoint()
        if (mask := mask_of(track)).any():
            tracks[track.lane, track.event_class] = track if mask.all() else part_of(track, np.flatnonzero(mask))
    return Highlight(title, tracks)


def highlight_of(attribution: Attribution, frame: Frame, checkpoint: Callable[[], None] = never_cancel) -> Highlight:
    """Those with the line anywhere in their stack, as for line cycles, and those inferred to be its."""
    line, is_member = attribution.frame_ids.get(frame), attribution.sites_under(frame)

    def mask_of(track: Track) -> Mask:
        mask = is_member.take(track.site)
        if attribution.infers:
            orphans = np.flatnonzero(attribution.needs_inference[track.site])
            mask[orphans] |= attribution.inferred_lines(track.lane, track.start_ps[orphans]) == line
        return mask

    return (
        Highlight(frame.short, {})
        if line is None
        else highlight_where(attribution.timeline, frame.short, mask_of, checkpoint)
    )
