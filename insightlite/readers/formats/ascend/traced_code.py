"""Counting a timeline's instructions by what they do, for the checks that a reader makes."""

import numpy as np
from numpy.typing import NDArray

from insightlite.model.instruction_set import InstructionSet, Op
from insightlite.model.timeline import EventClass, Timeline, Track

# The checks ask only whether there are none, a few or more, which the first rows of a long track tell.
_ROWS_COUNTED = 100_000


class TracedCode:
    def __init__(self, timeline: Timeline, instruction_set: InstructionSet) -> None:
        self.timeline, self._instruction_set = timeline, instruction_set
        self._ops: dict[str, NDArray[np.uint8]] = {}

    def ops(self, lane: int) -> NDArray[np.uint8]:
        """By site."""
        pipe, sites = self.timeline.lanes[lane].name, self.timeline.sites
        if pipe not in self._ops:
            self._ops[pipe] = np.array([self._instruction_set.op(pipe, n) for n in sites.names], np.uint8)[sites.name]
        return self._ops[pipe]

    def tracks(self, group: int, event_class: EventClass) -> list[Track]:
        found = (self.timeline.tracks[lane].get(event_class) for lane in self.timeline.lanes_of_group[group])
        return [track for track in found if track]

    def count(self, track: Track, *ops: Op) -> int:
        return int(np.isin(self.ops(track.lane)[track.site[:_ROWS_COUNTED]], ops).sum())

    def is_queue(self, lane: int) -> bool:
        """False for a lane that only details another's instructions."""
        return self._instruction_set.queue(self.timeline.lanes[lane].name) is not None
