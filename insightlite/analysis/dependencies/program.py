"""A timeline together with what its instructions mean."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.model.instruction_set import Copy, InstructionSet, Op
from insightlite.model.profile import Profile
from insightlite.model.timeline import PS_PER_US, EventClass, Role, Timeline, Track

RowIndices = NDArray[np.intp]

_USUAL_MHZ = 1800
_ROWS_SAMPLED = 256


@dataclass(frozen=True)
class Tolerances:
    cycle_ps: float
    step_ps: int  # from one instruction to the next, back to back
    just_ps: int  # from a cause to its effect


class Program:
    def __init__(self, profile: Profile) -> None:
        assert profile.timeline and profile.instruction_set
        self.timeline: Timeline = profile.timeline
        self.instruction_set: InstructionSet = profile.instruction_set
        self._mhz = profile.clock.mhz if profile.clock else _USUAL_MHZ
        self._ops: dict[str, NDArray[np.uint8]] = {}

    def ops_by_site(self, lane: int) -> NDArray[np.uint8]:
        name, sites = self.timeline.lanes[lane].name, self.timeline.sites
        if name not in self._ops:
            self._ops[name] = np.array([self.instruction_set.op(name, n) for n in sites.names], np.uint8)[sites.name]
        return self._ops[name]

    def op_of(self, row: int) -> Op:
        return Op(self.ops_by_site(int(self.timeline.lane_of(row)))[self.timeline.columns.site[row]])

    def queue_of(self, lane: int) -> str | None:
        return self.instruction_set.queue(self.timeline.lanes[lane].name)

    def is_scalar(self, lane: int) -> bool:
        return self.timeline.lanes[lane].role is Role.SCALAR

    @cached_property
    def scalar_queue(self) -> str:
        return next((self.queue_of(i) or "" for i in range(len(self.timeline.lanes)) if self.is_scalar(i)), "")

    @cached_property
    def address_ranks(self) -> NDArray[np.int32]:
        """By site: small numbers in the order of the addresses."""
        return np.unique(self.timeline.sites.address, return_inverse=True)[1].astype(np.int32)

    def name_at(self, row: int) -> str:
        sites = self.timeline.sites
        return sites.names[int(sites.name[self.timeline.columns.site[row]])]

    def copy_at(self, row: int) -> Copy | None:
        pipe = self.timeline.lanes[int(self.timeline.lane_of(row))].name
        return self.instruction_set.copy(self.name_at(row), self.timeline.operands_of(row), pipe)

    def tracks_of(self, group: int, *classes: EventClass) -> list[Track]:
        timeline = self.timeline
        lanes = (lane for lane in timeline.lanes_of_group[group] if self.queue_of(lane))
        return [track for lane in lanes for c, track in timeline.tracks[lane].items() if c in classes]

    def rows_with(self, group: int, event_class: EventClass, *ops: Op) -> RowIndices:
        parts = (
            t.first_row + np.flatnonzero(is_among(self.ops_by_site(t.lane), ops)[t.site])
            for t in self.tracks_of(group, event_class)
        )
        return np.concatenate([np.empty(0, np.intp), *parts])

    @cached_property
    def tolerances(self) -> Tolerances:
        """4 cycles, or 6 where a release rounded times to 1 ns; with 2, up to a tenth of a run goes unexplained."""
        timeline, cycle_ps = self.timeline, PS_PER_US / self._mhz
        tracks = self.tracks_of(timeline.busiest_group, EventClass.WORK)
        starts = np.concatenate([np.zeros(1, np.int64), *(track.start_ps[:_ROWS_SAMPLED] for track in tracks)])
        is_rounded = bool(np.median(np.abs((starts + 500) % 1000 - 500)) < 30)
        # The file's times are float32.
        noise_ps = float(np.spacing(np.float32(abs(timeline.file_time_us(timeline.span_ps[1]))))) * PS_PER_US
        step, just = (2.2, 6.2) if is_rounded else (1.2, 4.2)
        return Tolerances(cycle_ps, round(step * cycle_ps + noise_ps), round(just * cycle_ps + 2 * noise_ps))


def is_among(ops: NDArray[Any], wanted: tuple[Op, ...]) -> NDArray[np.bool_]:
    table = np.zeros(len(Op), np.bool_)
    table[list(wanted)] = True
    return table.take(ops)
