"""What a rule reports."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from insightlite.analysis.replay.edits import Edit
from insightlite.model.code import Frame
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.support.i18n import N_

PROBLEM_FROM = 0.05  # of the duration


class Needs(Enum):
    """What a rule must understand of a trace, and stays silent without."""

    NOTHING = auto()
    NAMES = auto()  # it takes a pipe's busy time for work
    COPY_OPERANDS = auto()
    VECTOR_OPERANDS = auto()
    MASKS = auto()


@dataclass(frozen=True, eq=False)
class Rule:
    id: str  # in the JSON documents, so it never changes
    title: str  # this and the fixes are translated when shown
    fix: str
    python_fix: str = ""  # for a kernel in Triton or TileLang
    explains: tuple[str, ...] = ()  # if it is a problem, these rules are its symptoms and are not reported
    outranks: tuple[str, ...] = ()  # it may be their cause, so it goes before them whatever its gain
    needs: Needs = Needs.NOTHING
    means_taking_turns: bool = False  # then no one pipe is the bound
    comes_first: bool = False  # whatever its gain, because it distorts the other figures
    has_line: bool = True  # a simulator run could name the line
    board_page: str = "blocks"  # the page of the details that shows its evidence
    counter: str = ""  # the filter for that page


UNTRUSTWORTHY = Rule(
    "untrustworthy",
    N_("This profile is in doubt"),
    N_("Copy the whole folder, or profile again. Until then the findings may mislead."),
    has_line=False,
)


class Message(NamedTuple):
    """A translated sentence whose figures are still numbers. Formats: `time` (ps), `share`, `size` (bytes), `short`."""

    template: str
    figures: dict[str, Any]


def say(template: str, **figures: Any) -> Message:
    return Message(template, figures)


@dataclass(frozen=True)
class Finding:
    rule: Rule
    evidence: Message
    gain_ps: int | None = None  # a ceiling, unless it is predicted
    is_note: bool = False  # whatever its gain
    is_own_cause: bool = False  # whatever other rules explain: they have left its time out
    frame: Frame | None = None  # the line that holds much of its cost
    frames: tuple[tuple[Frame, float], ...] = ()  # where no line does: those with most, and their shares
    sites: tuple[int, ...] = ()  # the instructions to blame, the worst first
    selection: Selection = field(default=EVERYTHING)
    close_up: tuple[int, int] | None = None  # a few turns of the pattern, if the whole run would hide it
    title: str = ""  # in place of the rule's own
    fix: str = ""
    edits: tuple[Edit, ...] = ()  # the fix, for a replay
    is_predicted: bool = False  # the gain is that of a replay of the edits
    kernel: str = ""  # of an application or a task graph: the kernel or the kind of task that it is about
    shape: str = ""
    command: str = ""  # that profiles it
    rows: tuple[int, ...] = ()  # of the timeline: the evidence, the worst first

    @property
    def first_frame(self) -> Frame | None:
        """Its line; where the cost is spread, the line with most of it."""
        return self.frame or next((frame for frame, _share in self.frames), None)

    def is_problem(self, duration_ps: int) -> bool:
        return not self.is_note and (self.gain_ps is None or self.gain_ps >= PROBLEM_FROM * duration_ps)
