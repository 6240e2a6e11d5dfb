"""A timeline's events by name, as a table of launches."""

import numpy as np

from insightlite.analysis.timeline.selected import blocks_of, instruction_tracks
from insightlite.model.launches import Launches, Summaries
from insightlite.model.selection import Selection
from insightlite.model.timeline import PS_PER_US, Timeline


def by_name(timeline: Timeline, selection: Selection) -> Launches:
    """Durations are clipped to the selection."""
    names = timeline.sites.names
    count, total, low, high = np.zeros(len(names)), np.zeros(len(names)), *np.full((2, len(names)), np.nan)
    nest = False
    for track in instruction_tracks(timeline, selection):
        for block in blocks_of(track, selection):
            start, end = (
                times[block.rows].clip(selection.from_ps, selection.to_ps) for times in (track.start_ps, track.end_ps)
            )
            chosen = slice(None) if block.mask is None else block.mask
            name, duration_us = timeline.sites.name[track.site[block.rows]][chosen], ((end - start) / PS_PER_US)[chosen]
            count += np.bincount(name, minlength=len(names))
            total += np.bincount(name, duration_us, len(names))
            np.fmin.at(low, name, duration_us)
            np.fmax.at(high, name, duration_us)
            nest |= bool((start[1:] < end[:-1]).any())
    used = np.flatnonzero(count)
    summaries = Summaries(count[used], total[used], low[used], high[used])
    return Launches(
        [names[i] for i in used.tolist()],
        np.arange(len(used)),
        total[used] / count[used],
        {},
        summaries=summaries,
        nest=nest,
    )
