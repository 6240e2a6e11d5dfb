"""A table of kernel launches, as columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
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
    written_bytes: float | None = None


class LaunchKind(IntEnum):
    KERNEL = 0
    COLLECTIVE = 1  # communication between devices
    COPY = 2
    FALLBACK = 3  # an operator on the device's own CPU


class Labels(NamedTuple):
    """A text for each launch. An empty one is not known."""

    texts: list[str]
    of_launch: NDArray[np.signedinteger]

    @staticmethod
    def of(each: Iterable[str]) -> "Labels | None":
        """None if no launch has one."""
        numbers: dict[str, int] = {}
        of_launch = np.fromiter((numbers.setdefault(text, len(numbers)) for text in each), np.intp)
        return Labels(list(numbers), of_launch) if any(numbers) else None

    def mapped(self, function: Callable[[str], str]) -> "Labels":
        """With sorted texts, each of which some launch has."""
        used = np.flatnonzero(np.bincount(self.of_launch, minlength=len(self.texts)))
        texts, number = np.unique(np.array([function(self.texts[i]) for i in used], object), return_inverse=True)
        renumbered = np.zeros(len(self.texts), np.int32)
        renumbered[used] = number
        return Labels(texts.tolist(), renumbered[self.of_launch])

    def where(self, holds: Callable[[str], bool]) -> NDArray[np.bool_]:
        return np.array([holds(text) for text in self.texts], np.bool_).take(self.of_launch)

    def if_known(self) -> "Labels | None":
        return self if any(self.texts) else None

    def at(self, launch: int) -> str:
        return self.texts[int(self.of_launch[launch])]

    def each(self) -> list[str]:
        return [self.texts[index] for index in self.of_launch.tolist()]


def combinations(*labels: Labels) -> tuple[list[tuple[str, ...]], NDArray[np.int32]]:
    """Those of texts that launches have, and which each launch has."""
    which = np.zeros(len(labels[0].of_launch), np.int64)
    for each in labels:
        first, which = group_keys(which * len(each.texts) + each.of_launch)
    return [tuple(each.at(launch) for each in labels) for launch in first.tolist()], which.astype(np.int32)


def group_keys(keys: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first launch with each key, in the keys' order, and each launch's group. No key is negative."""
    if (size := int(keys.max(initial=0)) + 1) > len(keys):
        return np.unique(keys, return_index=True, return_inverse=True)[1:]
    first = np.full(size, len(keys))  # few keys need no sort, which would hold five copies of them
    np.minimum.at(first, keys, np.arange(len(keys)))
    is_used = first < len(keys)
    return first[is_used], (np.cumsum(is_used) - 1)[keys]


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
    is_main: bool = False  # the file is this table, and a timeline only shows it
    # The rest is of an application's launches, as far as its file tells.
    shapes: Labels | None = None  # these two: of the inputs
    data_types: Labels | None = None
    types: Labels | None = None  # of operator
    steps: Labels | None = None
    kinds: NDArray[np.uint8] | None = None  # each a LaunchKind
    sides: Labels | None = None  # of the cores that its blocks run on
    blocks: Values | None = None
    profiled_as: Labels | None = None  # the name by which `msprof op` finds it
    rows: NDArray[np.intp] | None = None  # of the timeline
    launched_ps: Values | None = None  # when the host asked for it

    def __len__(self) -> int:
        return len(self.kernel)

    def are(self, kind: LaunchKind) -> NDArray[np.bool_]:
        return np.full(len(self), kind is LaunchKind.KERNEL) if self.kinds is None else self.kinds == kind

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
