"""What is read from a run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from insightlite.model.benchmark import Benchmark
from insightlite.model.board import Board
from insightlite.model.code import Code
from insightlite.model.identity import digest_of
from insightlite.model.instruction_set import InstructionSet
from insightlite.model.kept import KeptFigures
from insightlite.model.launches import Launches
from insightlite.model.run import Run
from insightlite.model.timeline import PS_PER_US, Timeline
from insightlite.model.untraced import UntracedCore
from insightlite.model.warnings import ProfileWarning


class ClockSource(Enum):
    RECOVERED = "recovered"
    ESTIMATED = "estimated"  # it matches no known chip
    USER = "user"


class Events(Enum):
    """What a timeline is made of."""

    INSTRUCTIONS = auto()  # on the pipes of cores
    TASKS = auto()  # on cores
    OTHER = auto()  # on the threads of processes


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
    host: Launches | None = None  # calls on the host. They nest, and are never added to the device's time
    benchmarks: Sequence[Benchmark] = ()
    untraced: Sequence[UntracedCore] = ()
    events: Events = Events.INSTRUCTIONS
    code: Code = field(default_factory=Code)
    instruction_set: InstructionSet | None = None
    clock: Clock | None = None
    chip: str | None = None  # as far as the profile tells
    warnings: tuple[ProfileWarning, ...] = ()
    is_partial: bool = False  # cores are missing, so totals do not describe the kernel
    # Of a file that counts ticks: the profile again, for a clock in MHz.
    retimed: "Callable[[float], Profile] | None" = None
    lacks_clock: bool = False  # ticks stand in for nanoseconds, so no time is known in µs
    times_host: bool = False  # for want of device events
    kept: KeptFigures | None = None  # all that there is, of a run whose files are gone

    @property
    def duration_us(self) -> float | None:
        if self.kept:
            return self.kept.duration_us
        if self.board:
            return self.board.facts.duration_us
        if self.benchmarks:
            return self.benchmarks[0].mean_us if len(self.benchmarks) == 1 else None
        if self.timeline:
            first, last = self.timeline.span_ps
            return (last - first) / PS_PER_US
        return self.launches.span_us if self.launches else None

    @property
    def is_incomplete(self) -> bool:
        return any(warning.voids_duration for warning in self.warnings)

    def in_real_us(self, time_us: float | None) -> float | None:
        """For programs. With no clock, ticks stand in for times on the screen, and must not pass for microseconds."""
        return None if self.lacks_clock else time_us

    @property
    def runs(self) -> list[Run]:
        """All that it was read from: a table of many runs has more than its own."""
        return [self.run, *(self.launches.runs if self.launches else ())]

    @property
    def is_one_kernel(self) -> bool:
        """With its counters or its instructions."""
        return bool(self.board or (self.timeline and self.instruction_set))

    @property
    def is_application(self) -> bool:
        """Its launches are those of one program."""
        return bool(self.launches and not (self.launches.runs or self.benchmarks))

    @property
    def is_task_graph(self) -> bool:
        return bool(self.timeline) and self.events is Events.TASKS

    @property
    def can_be_diagnosed(self) -> bool:
        return self.kept.is_diagnosed if self.kept else self.is_one_kernel or self.is_application or self.is_task_graph

    @property
    def is_preview(self) -> bool:
        """Its trace is still being read."""
        return not (self.timeline or self.board or self.launches or self.host or self.untraced or self.kept)

    @cached_property
    def digest(self) -> str:
        """Of its trace."""
        return digest_of(self.timeline) if self.timeline else ""

    def prepare(self) -> None:
        """Computes what is otherwise left to its first use, which may be on the GUI thread."""
        _ = self.code.sources
        if timeline := self.timeline:
            _ = timeline.span_ps, timeline.extent_ps, timeline.lanes_of_group, timeline.busiest_group, self.digest

    def source_files(self) -> set[str]:
        """The recorded paths in its stacks and its line table."""
        frames = self.timeline.sites.stacks.frames if self.timeline else []
        lines = self.code.line_table.lines if self.code.line_table else []
        return {frame.file for frame in (*frames, *lines)}

    def with_clock(self, mhz: float) -> "Profile":
        return replace(self.retimed(mhz) if self.retimed else self, clock=Clock(mhz, ClockSource.USER))
