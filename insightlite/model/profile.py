"""What is read from a run."""

from dataclasses import dataclass, field, replace
from enum import Enum

from insightlite.model.board import Board
from insightlite.model.code import Code
from insightlite.model.instruction_set import InstructionSet
from insightlite.model.launches import Launches
from insightlite.model.run import Run
from insightlite.model.timeline import PS_PER_US, Timeline


class ClockSource(Enum):
    RECOVERED = "recovered"
    ESTIMATED = "estimated"  # it matches no known chip
    USER = "user"


@dataclass(frozen=True)
class Clock:
    mhz: float
    source: ClockSource

    def cycles(self, time_ps: float) -> int:
        return round(time_ps * self.mhz / PS_PER_US)


@dataclass(frozen=True, eq=False)
class Profile:
    """Its parts are optional: a pane or command asks for a part, never for a vendor."""

    run: Run
    timeline: Timeline | None = None
    board: Board | None = None
    launches: Launches | None = None
    code: Code = field(default_factory=Code)
    instruction_set: InstructionSet | None = None
    clock: Clock | None = None
    chip: str | None = None  # as far as the profile tells
    warnings: tuple[str, ...] = ()
    is_partial: bool = False  # cores are missing, so totals do not describe the kernel
    lacks_waits: bool = False  # the trace was cut before its flags, so wait and idle times are not known

    @property
    def duration_us(self) -> float | None:
        if self.board:
            return self.board.facts.duration_us
        if self.timeline:
            first, last = self.timeline.span_ps
            return (last - first) / PS_PER_US
        return self.launches.span_us if self.launches else None

    def with_clock(self, mhz: float) -> "Profile":
        return replace(self, clock=Clock(mhz, ClockSource.USER))
