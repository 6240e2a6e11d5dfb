"""A table of kernel launches, as columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.fields import Field, Values
from insightlite.model.run import Run
from insightlite.model.timeline import PipeKind


class SidePipe(NamedTuple):
    """Cube and vector cores have pipes of the same name."""

    side: str  # "cube", "vector", or "core" on a chip with fused cores
    pipe: str
    kind: PipeKind


class Launch(NamedTuple):
    kernel: str
    duration_us: float | None = None
    ratios: Mapping[SidePipe, float] = {}


class Summaries(NamedTuple):
    count: Values  # type: ignore[assignment]
    total_us: Values
    min_us: Values
    max_us: Values


@dataclass(frozen=True, eq=False)
class Launches:
    kernels: list[str]  # sorted
    kernel: NDArray[np.intp]
    duration_us: Values
    ratios: dict[SidePipe, Values]
    span_us: float | None = None  # from the first start to the last end
    fields: list[Field] = field(default_factory=list)  # every column of the file
    runs: Sequence[Run] = ()  # one a launch, if each can be opened
    summaries: "Summaries | None" = None  # set if a row stands for many launches, and its duration is their mean
    metrics: list[Field] = field(default_factory=list)  # further figures, by row
    nest: bool = False  # one may run inside another, so their times do not add up
    shapes: Sequence[str] | None = None  # of each launch's inputs, where the file has them

    def __len__(self) -> int:
        return len(self.kernel)

    @staticmethod
    def of(launches: Sequence[Launch], runs: Sequence[Run] = ()) -> "Launches":
        kernels, kernel = np.unique([launch.kernel for launch in launches], return_inverse=True)
        pipes = dict.fromkeys(pipe for launch in launches for pipe in launch.ratios)
        return Launches(
            kernels=kernels.tolist(),
            kernel=kernel,
            duration_us=np.array([launch.duration_us for launch in launches], float),
            ratios={pipe: np.array([launch.ratios.get(pipe) for launch in launches], float) for pipe in pipes},
            runs=runs,
        )
