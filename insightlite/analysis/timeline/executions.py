"""Every execution of some instructions."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.timeline.highlight import Highlight
from insightlite.analysis.whose_code.attribution import NO_LINE, Attribution
from insightlite.model.code import InstructionTable
from insightlite.model.fields import Field, Unit
from insightlite.model.timeline import NO_ADDRESS, PS_PER_US, Timeline

BINS = 40
_LEAST_SPREAD = 0.2  # of the longest, so that a cycle or two of jitter does not look like outliers


class Executions(NamedTuple):
    name: str
    count: int  # type: ignore[assignment]
    total_ps: int
    median_ps: float
    edges_ps: NDArray[np.float64]
    counts: NDArray[np.intp]
    slowest_of_bin: NDArray[np.intp]  # rows; -1 for an empty bin

    @property
    def slowest(self) -> int:
        return int(self.slowest_of_bin[self.slowest_of_bin >= 0][-1])


def executions_by_name(timeline: Timeline, highlight: Highlight, checkpoint: Callable[[], None]) -> list[Executions]:
    """A line has instructions of many kinds, whose durations do not belong in one histogram. The costliest first."""
    columns, rows = timeline.columns, highlight.rows()
    names, found = timeline.sites.name[columns.site[rows]], []
    order = np.argsort(names, kind="stable")
    for part in np.split(order, np.flatnonzero(np.diff(names[order])) + 1) if len(rows) else ():
        checkpoint()
        durations = columns.end_ps[rows[part]] - columns.start_ps[rows[part]]
        high = max(1, int(durations.max()))
        low = min(int(durations.min()), high * (1 - _LEAST_SPREAD))
        edges = np.linspace(low, high, BINS + 1)
        bins = np.minimum(((durations - low) * (BINS / (high - low))).astype(np.intp), BINS - 1)
        longest, slowest = np.zeros(BINS, np.int64), np.full(BINS, -1)
        np.maximum.at(longest, bins, durations)
        is_longest = durations == longest[bins]
        slowest[bins[is_longest]] = rows[part][is_longest]
        name, median = timeline.sites.names[names[part[0]]], float(np.median(durations))
        found.append(
            Executions(name, len(part), int(durations.sum()), median, edges, np.bincount(bins, minlength=BINS), slowest)
        )
    return sorted(found, key=lambda each: -each.total_ps)


def with_user_lines(table: InstructionTable, attribution: Attribution) -> InstructionTable:
    """The profile's table names the innermost frame, which is nearly always a library's."""
    pairs = zip(attribution.timeline.sites.address.tolist(), attribution.stated_line.tolist(), strict=True)
    lines = {address: attribution.frames[line] for address, line in pairs if line != NO_LINE}
    return replace(
        table, frames=[lines.get(a, own) for a, own in zip(table.address.tolist(), table.frames, strict=True)]
    )


def instruction_table_of(attribution: Attribution, group: int | None, mhz: float | None) -> InstructionTable:
    """For a profile that has no table of its own."""
    titles = ("Source", "Pipe", "Instructions Executed", "≈ Cycles")
    timeline, sites = attribution.timeline, attribution.timeline.sites
    count, time_ps, pipe = np.zeros(len(sites)), np.zeros(len(sites)), np.full(len(sites), "", object)
    for lane in range(len(timeline.lanes)) if group is None else timeline.lanes_of_group[group]:
        for track in list(timeline.tracks[lane].values()):
            if track.first_row < timeline.lanes[lane].bounds[-2]:  # notes come last
                here = np.bincount(track.site, minlength=len(sites))
                count, time_ps = (
                    count + here,
                    time_ps + np.bincount(track.site, track.end_ps - track.start_ps, len(sites)),
                )
                pipe[here > 0] = timeline.lanes[lane].name
    ran = np.flatnonzero((count > 0) & (sites.address != NO_ADDRESS))
    ran = ran[np.argsort(sites.address[ran], kind="stable")]
    columns = (
        (Unit.TEXT, np.array(sites.names, object)[sites.name[ran]]),
        (Unit.TEXT, pipe[ran]),
        (Unit.COUNT, count[ran]),
        (Unit.CYCLES, np.rint(time_ps[ran] * (mhz or np.nan) / PS_PER_US)),
    )
    frames = [None if line == NO_LINE else attribution.frames[line] for line in attribution.stated_line[ran].tolist()]
    return InstructionTable(
        sites.address[ran], frames, [Field(t, *column) for t, column in zip(titles, columns, strict=True)]
    )
