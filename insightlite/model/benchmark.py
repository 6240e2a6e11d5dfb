"""One timed run of a whole model."""

from dataclasses import dataclass, field
from enum import Enum


class Check(Enum):
    """Of the model's outputs against the expected ones."""

    NOT_CHECKED = "not checked"
    PASSED = "passed"
    FAILED = "failed"


@dataclass
class Benchmark:
    name: str = ""
    model: str | None = None  # its path
    repeats: int | None = None
    min_us: float | None = None
    mean_us: float | None = None
    max_us: float | None = None
    percentiles_us: dict[int, float] = field(default_factory=dict)  # that share of the runs was at least as fast
    memory_bytes: int | None = None
    mode: str | None = None  # how much of the device the model takes
    affinity: str | None = None
    settings: dict[str, str] = field(default_factory=dict)  # versions and the like, under the tool's own names
    check: Check = Check.NOT_CHECKED
    errors: list[str] = field(default_factory=list)

    @property
    def has_failed(self) -> bool:
        return self.mean_us is None
