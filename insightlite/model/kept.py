"""What stays of a large run after its files are gone: all that a comparison asks of it.

It is stored, so a field may be added with a default, and none may be renamed or removed.
"""

import math

import msgspec

_OTHER_WORK = 1.25  # [H] a factor in the bytes written
_START_UP_BYTES = {"board": 65536}  # [H] what a board's counters may see of start-up code; a trace has exact copies


class Work(msgspec.Struct, frozen=True):
    """What a run computed, as far as its profile tells."""

    kind: str
    kernel: str = ""  # its name; empty if the profile has none
    file: str = ""  # the name of the file with its entry; without one, of the folder around the run
    shape: str = ""
    written_bytes: float | None = None
    kernels: tuple[str, ...] = ()  # of an application: those that take longest
    tasks: tuple[str, ...] = ()  # of a task graph: their names
    build: str = ""  # what the compiler appended to the kernel's name, such as a tiling key

    @property
    def title(self) -> str:
        return self.kernel or self.file

    @property
    def full_name(self) -> str:
        return self.kernel + self.build


def are_other_amounts(kind: str, one_bytes: float | None, other_bytes: float | None) -> bool:
    """No profile of a single kernel states its shape, but tuning leaves the size of the result as it is."""
    if not (one_bytes and other_bytes):
        return False
    is_much = abs(one_bytes - other_bytes) > _START_UP_BYTES.get(kind, 0)
    return is_much and abs(math.log(one_bytes / other_bytes)) > math.log(_OTHER_WORK)


class KeptLine(msgspec.Struct, frozen=True):
    file: str
    line: int
    instructions: int
    time_ps: int | None
    wait_ps: int | None
    critical_ps: int


class KeptFinding(msgspec.Struct, frozen=True):
    rule: str
    title: str
    evidence: str
    gain_ps: int | None
    is_note: bool
    is_predicted: bool
    frame: tuple[str, int] | None
    frames: list[tuple[str, int, float]]


class KeptTimes(msgspec.Struct, frozen=True):
    named: dict[str, tuple[float | None, float | None]]
    absent: tuple[float | None, float | None]


class KeptMedian(msgspec.Struct, frozen=True):
    """Of one kernel, shape and data type in a table of launches."""

    kernel: str
    shape: str | None
    data_types: str | None
    launches: int | None
    median_us: float
    low_us: float | None
    high_us: float | None


class KeptFigures(msgspec.Struct, frozen=True):
    work: Work
    duration_us: float | None
    chip: str | None
    mhz: float | None
    lacks_clock: bool
    times_host: bool
    is_partial: bool
    warnings: list[tuple[str, str]]  # code and sentence
    cores: list[str]
    working_cores: int
    has_two_sides: bool
    core_times_us: list[float]
    times: dict[str, KeptTimes]
    sources: dict[str, str]
    lines: list[KeptLine]
    work_ps: int
    wait_ps: int | None
    path_ps: int | None
    lines_are_timed: bool
    is_diagnosed: bool
    bound: str | None
    verdict: str
    findings: list[KeptFinding]
    checked: list[str]
    medians: tuple[KeptMedian, ...] = ()
