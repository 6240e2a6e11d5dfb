"""A run on disk, and the profile read from it."""

from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from insightlite.model.code import Code
from insightlite.model.timeline import PS_PER_US, Timeline


@dataclass(frozen=True)
class Run:
    """Something that can be opened: a folder or a file, and the kind of reader for it."""

    path: Path
    kind: str
    name: str
    recorded_at: float  # seconds since the epoch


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
    code: Code = field(default_factory=Code)
    clock: Clock | None = None
    warnings: tuple[str, ...] = ()
    is_partial: bool = False  # cores are missing, so totals do not describe the kernel

    def with_clock(self, mhz: float) -> "Profile":
        return replace(self, clock=Clock(mhz, ClockSource.USER))
