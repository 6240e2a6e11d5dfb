"""One pass over a selection's events. Every ranking and gutter is then a regrouping of its small result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.path import UNEXPLAINED, CriticalPath
from insightlite.analysis.timeline.selected import Block, blocks_of, instruction_tracks
from insightlite.analysis.whose_code.attribution import NO_LINE, Attribution
from insightlite.model.selection import Selection
from insightlite.model.timeline import EventClass
from insightlite.support.errors import never_cancel

Numbers = NDArray[np.int64]


class Totals(NamedTuple):
    """Figures by some key. Times are clipped to the selection."""

    key: Numbers
    instructions: Numbers
    total_ps: Numbers  # summed durations, so overlaps count many times
    longest_ps: Numbers
    time_ps: Numbers  # own time of work
    wait_ps: NDArray[Any]  # own time of waits; NaN if the trace lacks them
    inferred_ps: Numbers  # the part of both whose user line is inferred
    critical_ps: Numbers
    barrier_cycles: NDArray[Any]  # NaN where a barrier's stall is not known

    def at(self, keys: Sequence[int]) -> "Totals":
        """In this order. A key that is not here has zeros."""
        place = {key: index for index, key in enumerate(self.key.tolist())}
        rows = np.array([place.get(key, -1) for key in keys], np.intp)
        return Totals(np.array(keys, np.int64), *(np.append(column, 0)[rows] for column in self[1:]))

    @property
    def knows_longest(self) -> NDArray[np.bool_]:
        """Of barriers only the sum is known, which is more than their drawn lengths could make."""
        return self.longest_ps * self.instructions >= self.total_ps


@dataclass(frozen=True, eq=False)
class Tally:
    """Entries by lane, site and user line. The same combination may have several."""

    lane: Numbers
    site: Numbers
    line: Numbers  # a frame id, or NO_LINE
    instructions: Numbers
    total_ps: Numbers
    longest_ps: Numbers
    time_ps: Numbers
    wait_ps: Numbers
    inferred_ps: Numbers
    critical_ps: Numbers

    def with_path(self, path: CriticalPath, selection: Selection) -> "Tally":
        """Adds entries that have critical time, and nothing else."""
        first, last = path.edges_ps.searchsorted([selection.from_ps, selection.to_ps])
        steps = slice(max(0, first - 1), last)
        time_ps = np.diff(path.edges_ps[steps.start : last + 1].clip(selection.from_ps, selection.to_ps))
        lane, site, line = path.lane[steps], path.site[steps], path.line[steps]
        chosen = lane != UNEXPLAINED if selection.lanes is None else np.isin(lane, list(selection.lanes))
        added = np.zeros((len(fields(self)), 0), np.int64)
        if chosen.any():
            ids = np.stack((lane[chosen], site[chosen], line[chosen] - NO_LINE))
            sizes = ids.max(axis=1) + 1
            key, slot = _slots(np.ravel_multi_index(tuple(ids), sizes))
            times = _sum(slot, time_ps[chosen], len(key))
            added = np.zeros((len(added), np.count_nonzero(times)), np.int64)
            added[:3], added[-1] = np.unravel_index(key[times > 0], sizes), times[times > 0]
            added[2] += NO_LINE
        return Tally(
            *(np.append(getattr(self, column.name), more) for column, more in zip(fields(self), added, strict=True))
        )

    def where(self, mask: NDArray[np.bool_]) -> "Tally":
        return Tally(*(getattr(self, column.name)[mask] for column in fields(self)))

    def by(self, keys: NDArray[Any], barrier_cycles: NDArray[Any] | None = None) -> Totals:
        """Ranked by time, then wait, then count. Both arguments are by entry."""
        key, slot = _slots(keys)
        count, total, time, wait, inferred, critical = (
            _sum(slot, column, len(key))
            for column in (
                self.instructions,
                self.total_ps,
                self.time_ps,
                self.wait_ps,
                self.inferred_ps,
                self.critical_ps,
            )
        )
        longest = _largest(slot, self.longest_ps, len(key))
        stalls = np.full(len(key), np.nan) if barrier_cycles is None else np.bincount(slot, barrier_cycles, len(key))
        order = np.lexsort((-count, -wait, -time))
        order = order[(count + critical)[order] > 0]
        return Totals(
            *(column[order] for column in (key, count, total, longest, time, wait, inferred, critical, stalls))
        )


def tally(attribution: Attribution, selection: Selection, checkpoint: Callable[[], None] = never_cancel) -> Tally:
    parts = [np.empty((len(fields(Tally)), 0), np.int64)]
    for track in instruction_tracks(attribution.timeline, selection):
        for block in blocks_of(track, selection):
            checkpoint()
            if block.size:
                parts.append(_tally_block(attribution, selection, block))
    return Tally(*np.concatenate(parts, axis=1))


def _tally_block(attribution: Attribution, selection: Selection, block: Block) -> Numbers:
    track, rows = block.track, block.rows
    start, end, reach = track.start_ps[rows], track.end_ps[rows], track.reach_ps[rows]
    own_start, site = track.own_start_ps(rows), track.site[rows].astype(np.intp)
    if start[0] < selection.from_ps or reach[-1] > selection.to_ps:
        low, high = selection.from_ps, selection.to_ps
        duration, own = (end.clip(low, high) - start.clip(low, high), reach.clip(low, high) - own_start.clip(low, high))
    else:
        duration, own = end - start, reach - own_start
    if block.mask is not None:
        start, site, duration, own = (column[block.mask] for column in (start, site, duration, own))

    # An inferred line differs from one execution to the next, so it joins the key.
    site_count, keys = len(attribution.timeline.sites), site
    if attribution.infers and len(orphans := np.flatnonzero(attribution.needs_inference[site])):
        lines = attribution.inferred_lines(track.lane, start[orphans]).astype(np.intp)
        keys[orphans] += (lines - NO_LINE) * site_count

    key, slot = _slots(keys)
    count = np.bincount(slot, minlength=len(key))
    used = np.flatnonzero(count)
    inferred_line, site = np.divmod(key[used], site_count)
    is_inferred = inferred_line > 0
    own = _sum(slot, own, len(key))[used] * (track.event_class != EventClass.SYNC)
    return np.stack(
        [
            np.full(len(used), track.lane),
            site,
            np.where(is_inferred, inferred_line + NO_LINE, attribution.stated_line[site]),
            count[used],
            _sum(slot, duration, len(key))[used],
            _largest(slot, duration, len(key))[used],
            own * (track.event_class == EventClass.WORK),
            own * (track.event_class == EventClass.WAIT),
            own * is_inferred,
            np.zeros(len(used), np.int64),
        ]
    )


def _slots(keys: NDArray[Any]) -> tuple[Numbers, NDArray[np.intp]]:
    """Candidate keys, and each entry's place among them. Dense keys need no sort."""
    if len(keys):
        low, high = int(keys.min()), int(keys.max())
        if high - low < 4 * len(keys) + 256:
            return np.arange(low, high + 1), keys - low
    return np.unique(keys.astype(np.int64), return_inverse=True)


def _sum(slot: NDArray[np.intp], values: Numbers, size: int) -> Numbers:
    sums = np.zeros(size, np.int64)
    np.add.at(sums, slot, values)
    return sums


def _largest(slot: NDArray[np.intp], values: Numbers, size: int) -> Numbers:
    largest = np.zeros(size, np.int64)
    np.maximum.at(largest, slot, values)
    return largest
