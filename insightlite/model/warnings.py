"""What the user must know before trusting a profile or a comparison."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum


class WarningCode(Enum):
    """The values are in the JSON documents, so they never change. `docs/formats.md` explains each."""

    UNFINISHED = "unfinished"
    NO_WORK = "no-work"
    CUT_SHORT = "cut-short"
    DAMAGED = "damaged"
    MISSING_CORES = "missing-cores"
    MISSING_WORKING_CORES = "missing-working-cores"
    NO_TRACE = "no-trace"
    NO_WAITS = "no-waits"
    NO_CLOCK = "no-clock"
    NO_DURATION = "no-duration"
    NO_DEVICE_TIME = "no-device-time"
    PART_LEFT_OUT = "part-left-out"
    ROWS_LEFT_OUT = "rows-left-out"
    NOT_A_NUMBER = "not-a-number"
    DOUBTFUL_TIMES = "doubtful-times"
    DOUBTFUL_COUNTERS = "doubtful-counters"
    THROTTLED = "throttled"
    FAILED_RUN = "failed-run"
    CORRECTED = "corrected"
    PASSED_OVER = "passed-over"
    DIFFERENT_SETUP = "different-setup"
    NOT_COMPARABLE = "not-comparable"
    LINES_NOT_PAIRED = "lines-not-paired"

    def says(self, template: str, /, **values: object) -> "ProfileWarning":
        return ProfileWarning(self, template, values)


# Such a run looks fast, so it gets no speed-up, passes no gate, and shows no finding as fixed.
_OF_AN_INCOMPLETE_RUN = (
    WarningCode.UNFINISHED,
    WarningCode.NO_WORK,
    WarningCode.CUT_SHORT,
    WarningCode.DAMAGED,
    WarningCode.MISSING_WORKING_CORES,
)


@dataclass(frozen=True)
class ProfileWarning:
    code: WarningCode
    template: str
    values: Mapping[str, object] = field(hash=False)

    @property
    def voids_duration(self) -> bool:
        return self.code in _OF_AN_INCOMPLETE_RUN

    def __str__(self) -> str:
        """With no values the template is finished text, which may hold a file name with braces."""
        return self.template.format(**self.values).strip() if self.values else self.template


def sentences_of(warnings: Iterable[ProfileWarning]) -> list[str]:
    return [str(warning) for warning in warnings]
