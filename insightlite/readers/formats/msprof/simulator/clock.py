"""No file states the simulator's clock, so it is recovered from the times."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from insightlite.model.code import AddressCycles
from insightlite.model.profile import Clock, ClockSource
from insightlite.model.timeline import PS_PER_US, EventClass, Timeline

# Ascending, because times that fit 550 MHz also fit 1650.
_KNOWN_MHZ = (500, 550, 800, 1060, 1224, 1650, 1800, 1850)
# Times are float32: later than this, their error nears what tells two clocks apart.
_PRECISE_UNTIL_PS = 200 * PS_PER_US
_ROWS_PER_TRACK = 64
_ENOUGH_SAMPLES = 4000
_MIN_SAMPLES = 3
_MAX_MEAN_ERROR_CYCLES = 0.02  # a wrong clock gives about 0.25
# Rounding to 1 ns moves a duration this long by 1% at most, and the errors of many cancel.
_LONG_CYCLES = 100
_SNAP = 0.005


def recover_clock(timeline: Timeline, address_cycles: Callable[[], Iterable[AddressCycles]]) -> Clock | None:
    times_ps = _unrounded_times(timeline)
    if len(times_ps) >= _MIN_SAMPLES:
        for mhz in _KNOWN_MHZ:
            cycles = times_ps * (mhz / PS_PER_US)
            if np.abs(cycles - np.rint(cycles)).mean() < _MAX_MEAN_ERROR_CYCLES:
                return Clock(mhz, ClockSource.RECOVERED)
    return _from_cycle_counts(timeline, address_cycles())


def _unrounded_times(timeline: Timeline) -> NDArray[np.int64]:
    """Starts and durations that are no whole nanoseconds. Older releases round all but the flags."""
    origin_ps = timeline.origin_us * PS_PER_US
    if abs(origin_ps) >= _PRECISE_UNTIL_PS:  # only durations are precise, and the sum might overflow
        origin_ps = _PRECISE_UNTIL_PS
    found: set[int] = set()
    for track in (track for lane in timeline.tracks for track in lane.values()):
        start, end = track.start_ps[:_ROWS_PER_TRACK], track.end_ps[:_ROWS_PER_TRACK]
        is_early = end + origin_ps < _PRECISE_UNTIL_PS
        # A flag's duration is the difference of two times; other events state theirs.
        has_precise_duration = is_early | (track.event_class == EventClass.WORK)
        times = np.append(start[is_early] + origin_ps, (end - start)[has_precise_duration])
        off_grid_ps = np.abs((times + 500) % 1000 - 500)
        found.update(times[(off_grid_ps > 2 + times * 1e-7) & (times < _PRECISE_UNTIL_PS)].tolist())
        if len(found) > _ENOUGH_SAMPLES:
            break
    return np.array(sorted(found), np.int64)


def _from_cycle_counts(timeline: Timeline, table: Iterable[AddressCycles]) -> Clock | None:
    """The table's cycles over the trace's time, for the long work instructions of the busiest core."""
    group = timeline.busiest_group
    core = timeline.groups[group].name
    long_rows = {r.address: r for r in table if r.core == core and r.cycles >= _LONG_CYCLES * r.executions > 0}
    sites = timeline.sites
    executions, time_ps = np.zeros(len(sites)), np.zeros(len(sites))
    for lane in timeline.lanes_of_group[group]:
        if work := timeline.tracks[lane].get(EventClass.WORK):
            executions += np.bincount(work.site, minlength=len(sites))
            time_ps += np.bincount(work.site, work.end_ps - work.start_ps, minlength=len(sites))
    matched = [
        (row.cycles, time_ps[site])
        for site in np.flatnonzero((time_ps > 0) & np.isin(sites.address, list(long_rows)))
        if (row := long_rows.get(int(sites.address[site]))) and row.executions == executions[site]
    ]
    if not matched:
        return None
    cycles, total_ps = np.sum(matched, axis=0)
    mhz = float(cycles / total_ps * PS_PER_US)
    nearest = min(_KNOWN_MHZ, key=lambda known: abs(known - mhz))
    if abs(nearest - mhz) <= _SNAP * nearest:
        return Clock(nearest, ClockSource.RECOVERED)
    return Clock(round(mhz), ClockSource.ESTIMATED) if mhz >= 1 else None
