"""A few events that stand for a trace, by which it is known again after it has grown."""

import math
from collections.abc import Sequence

import numpy as np

from insightlite.model.timeline import PS_PER_US, Timeline

Witness = tuple[float, str]  # an event's start in the file's time, and its name

_WITNESSES, _NAME_LETTERS = 16, 100


def witnesses_of(timeline: Timeline) -> tuple[Witness, ...]:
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
