"""Source code, call stacks, and the figures that a profile itself gives per line."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.fields import Field, Unit

_MAX_LINE = 1000  # characters that are quoted of a line


# A symbolizer may add a column, or a discriminator.
_PLACE = re.compile(r"(.+?):(\d{1,9})(?::\d+)?(?: ?\(discriminator ?\d+\))?")


class Frame(NamedTuple):
    """A source line. The path is that of the machine that built the kernel; line 0 is no line."""

    file: str
    line: int

    @staticmethod
    def parse(text: str) -> "Frame":
        place = _PLACE.fullmatch(text := text.rstrip())
        return Frame(place[1], int(place[2])) if place else Frame(text, 0)

    @property
    def short(self) -> str:
        return f"{base_name(self.file)}:{self.line}" if self.line else base_name(self.file)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


Stack = tuple[Frame, ...]  # innermost first


def normal_path(recorded_path: str) -> str:
    """With forward slashes, and without `..` where that can be."""
    return posixpath.normpath(recorded_path.replace("\\", "/"))


def base_name(recorded_path: str) -> str:
    return recorded_path.replace("\\", "/").rpartition("/")[2]


@dataclass(frozen=True, eq=False)
class LineTable:
    """The profile's own figures per line and core, inclusive over the stack."""

    cores: list[str]
    lines: list[Frame]
    instructions: NDArray[np.int64]  # lines × cores
    cycles: NDArray[np.int64] | None  # hardware counts executions only
    cap: int | None = None  # a figure equal to this stands for "at least"
    extras: list[Field] = field(default_factory=list)  # by line, for all cores together

    @property
    def number_extras(self) -> list[Field]:
        return [extra for extra in self.extras if extra.unit is not Unit.TEXT]


@dataclass(frozen=True, eq=False)
class InstructionTable:
    """The profile's own figures per instruction address."""

    address: NDArray[np.int64]
    frames: list[Frame | None]
    fields: list[Field]


class AddressCycles(NamedTuple):
    """One instruction on one core, as the profile's own table has it."""

    core: str
    address: int
    executions: int
    cycles: int


@dataclass(frozen=True, eq=False)
class Code:
    decode_sources: Callable[[], Mapping[str, str]] = dict  # a summary needs none of them
    line_table: LineTable | None = None
    instruction_table: InstructionTable | None = None
    # A simulator's table can be large, so it is read when asked for: of one core, or with None of all.
    read_instruction_table: Callable[[str | None], InstructionTable | None] = lambda core: None
    barriers: Sequence[AddressCycles] = ()  # a trace draws only their last cycle
    quoted: Mapping[Frame, str] = field(default_factory=dict)  # single lines, of files that are not embedded
    _lines: dict[str, list[str]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def sources(self) -> Mapping[str, str]:
        """Embedded text by recorded path."""
        return self.decode_sources()

    def line(self, frame: Frame) -> str:
        """Its text with single blanks; empty if the profile does not embed it."""
        if frame in self.quoted:
            return " ".join(self.quoted[frame][:_MAX_LINE].split())
        if frame.file not in self._lines:
            self._lines[frame.file] = self.sources.get(frame.file, "").split("\n")
        return " ".join("".join(self._lines[frame.file][max(0, frame.line - 1) : frame.line])[:_MAX_LINE].split())
