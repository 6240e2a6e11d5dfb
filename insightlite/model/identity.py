"""Knowing a trace again: after it was moved, after it has grown, and as release 0.1 knew it."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import xxhash
from numpy.typing import NDArray

from insightlite.model.timeline import PS_PER_US, Timeline

Witness = tuple[float, str]  # an event's start in the file's time, and its name

_WITNESSES, _NAME_LETTERS = 16, 100


def fingerprint_of(timeline: Timeline) -> str:
    """Of the cores, the count and the span, which two runs can share. Release 0.1 named saved views by it."""
    cores = sorted(timeline.groups[group].name for group in timeline.group_spans_ps)
    first, last = (f"{timeline.file_time_us(time_ps):.4f}" for time_ps in timeline.span_ps)
    return xxhash.xxh3_128_hexdigest(f"{cores} {timeline.instructions} {first} {last}".encode(errors="replace"))


def digest_of(timeline: Timeline) -> str:
    """Of every event's name, code and times, in any order. Saved views are found by it, so it must never change."""
    columns, sites, stacks = timeline.columns, timeline.sites, timeline.sites.stacks
    total = int(
        _hashes(f"{timeline.lane_name(at)} {lane.instructions}" for at, lane in enumerate(timeline.lanes)).sum()
    )
    of_frames = np.append(np.uint64(0), _hashes(map(str, stacks.frames))[stacks.entries].cumsum())
    of_site = _hashes(sites.names)[sites.name] + np.diff(of_frames[stacks.bounds])[sites.stack]
    of_site += sites.address.astype(np.uint64)
    for rows in (slice(first, first + 2**16) for first in range(0, len(columns.site), 2**16)):
        mixed = of_site.take(columns.site[rows])
        for times in (columns.start_ps, columns.end_ps):
            mixed += (times[rows] - timeline.span_ps[0]).view(np.uint64)
            mixed *= np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(32)
        total += int(mixed.sum())
    return xxhash.xxh3_64_hexdigest(f"{fingerprint_of(timeline)} {total % 2**64}".encode())


def _hashes(texts: Iterable[str]) -> NDArray[np.uint64]:
    return np.array([xxhash.xxh3_64_intdigest(text.encode(errors="replace")) for text in texts], np.uint64)


def witnesses_of(timeline: Timeline) -> tuple[Witness, ...]:
    """A few events that stand for the trace."""
    rows = np.unique(np.linspace(0, len(timeline.columns.site) - 1, _WITNESSES).astype(int))
    return tuple((timeline.file_time_us(int(timeline.columns.start_ps[row])), _name(timeline, row)) for row in rows)


def has_all(timeline: Timeline, witnesses: Sequence[Witness]) -> bool:
    """A trace that has grown still has the events that it had."""

    def has(start_us: float, name: str) -> bool:
        start_ps, blur_ps = timeline.time_ps(start_us), 1 + math.ceil(math.ulp(start_us) * PS_PER_US)
        starts = timeline.columns.start_ps
        rows = np.flatnonzero((starts >= start_ps - blur_ps) & (starts <= start_ps + blur_ps))
        return any(_name(timeline, row) == name for row in rows.tolist())

    return all(has(*witness) for witness in witnesses)


def _name(timeline: Timeline, row: int) -> str:
    return timeline.sites.names[int(timeline.sites.name[timeline.columns.site[row]])][:_NAME_LETTERS]
