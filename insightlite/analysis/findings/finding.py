"""What a rule reports."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from insightlite.model.code import Frame
from insightlite.model.selection import EVERYTHING, Selection

PROBLEM_FROM = 0.05  # of the duration


class Rule(Enum):
    UNTRUSTWORTHY = "untrustworthy"
    DEBUG_PRINT = "debug-print"
    SCALAR_BOUND = "scalar-bound"
    SCALAR_ACCESS = "scalar-access"
    NO_OVERLAP = "no-overlap"
    SMALL_COPIES = "small-copies"
    MISALIGNED_COPIES = "misaligned-copies"
    LOW_LANE_USE = "low-lane-use"
    BANK_CONFLICTS = "bank-conflicts"
    BARRIER_ALL = "barrier-all"
    ICACHE_MISSES = "icache-misses"
    CORE_IMBALANCE = "core-imbalance"
    FEW_CORES = "few-cores"
    LAUNCH_OVERHEAD = "launch-overhead"
    LOW_L2_HIT = "low-l2-hit"
    CROSS_CORE_WAIT = "cross-core-wait"
    BOUND_LINE = "bound-line"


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
    gain_ps: int | None = None  # an estimate
    is_note: bool = False  # whatever its gain
    frame: Frame | None = None
    sites: tuple[int, ...] = ()  # the instructions to blame, the worst first
    selection: Selection = field(default=EVERYTHING)
    close_up: tuple[int, int] | None = None  # a few turns of the pattern, if the whole run would hide it
    title: str = ""  # in place of the rule's own
    fix: str = ""

    def is_problem(self, duration_ps: int) -> bool:
        return not self.is_note and (self.gain_ps is None or self.gain_ps >= PROBLEM_FROM * duration_ps)
