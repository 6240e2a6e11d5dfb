"""How long barriers stalled. A trace draws each as its last cycle, so this comes from the profile's own table."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.timeline.selected import instruction_tracks, rows_of
from insightlite.analysis.timeline.tally import Tally
from insightlite.model.fields import Values
from insightlite.model.instruction_set import Op
from insightlite.model.profile import Profile
from insightlite.model.selection import Selection
from insightlite.model.timeline import PS_PER_US, EventClass


class Barriers(NamedTuple):
    executions: int
    cycles: int | None  # summed over cores and pipes; None if the table lacks any
    is_estimate: bool  # the table gives sums, so part of an address's executions are taken at their mean


def stall_cycles(profile: Profile, lanes: NDArray[Any], sites: NDArray[Any]) -> Values:
    """The mean stall of each site on its lane: 0 for what is no barrier, and NaN for one that the table lacks."""
    timeline, cycles = profile.timeline, np.zeros(len(sites))
    assert timeline
    means = {(row.core, row.address): row.cycles / row.executions for row in profile.code.barriers if row.executions}
    for index in np.flatnonzero(barrier_sites(profile, Op.BARRIER)[sites]).tolist():
        core = timeline.groups[timeline.lanes[lanes[index]].group].name
        cycles[index] = means.get((core, int(timeline.sites.address[sites[index]])), np.nan)
    return cycles


def cycles_by_entry(profile: Profile, tally: Tally) -> Values:
    return np.where(tally.instructions > 0, stall_cycles(profile, tally.lane, tally.site) * tally.instructions, 0)


def with_barrier_times(profile: Profile, tally: Tally) -> Tally:
    """The summed durations, with each barrier at its true length."""
    if not (profile.clock and profile.code.barriers):
        return tally
    true_ps = np.nan_to_num(cycles_by_entry(profile, tally)) * (PS_PER_US / profile.clock.mhz)
    return replace(tally, total_ps=np.maximum(tally.total_ps, np.rint(true_ps).astype(np.int64)))


def barriers_in(profile: Profile, selection: Selection) -> Barriers:
    timeline = profile.timeline
    assert timeline
    is_barrier, entries = barrier_sites(profile, Op.BARRIER), [np.empty((3, 0), np.int64)]
    for track in instruction_tracks(timeline, selection) if is_barrier.any() else ():
        if track.event_class == EventClass.SYNC:
            sites = track.site[rows_of(track, selection)] if selection.has_range else track.site
            sites, counts = np.unique(sites[is_barrier[sites]], return_counts=True)
            entries.append(np.stack((np.full(len(sites), track.lane), sites, counts)))
    lanes, sites, counts = np.concatenate(entries, axis=1)
    cycles = float((stall_cycles(profile, lanes, sites) * counts).sum())
    return Barriers(int(counts.sum()), None if np.isnan(cycles) else round(cycles), selection.has_range)


def barrier_sites(profile: Profile, *ops: Op) -> NDArray[np.bool_]:
    """By site."""
    timeline, meanings = profile.timeline, profile.instruction_set
    assert timeline
    by_name = [meanings is not None and meanings.op("", name) in ops for name in timeline.sites.names]
    return np.array(by_name, np.bool_)[timeline.sites.name]
