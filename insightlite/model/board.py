"""The hardware counters of one launch.

A block is one logical instance of the kernel; a sub-block is its part on one cube or vector core.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.fields import Field, Values
from insightlite.model.timeline import PipeKind

_THROTTLED = 0.95  # the collector's own threshold


@dataclass(frozen=True)
class Facts:
    name: str | None = None
    chip: str | None = None
    kernel_type: str | None = None
    duration_us: float | None = None
    block_dim: int | None = None
    device: str | None = None
    current_mhz: float | None = None
    rated_mhz: float | None = None
    cores: dict[str, int] = field(default_factory=dict)  # the chip's, by side

    @property
    def is_throttled(self) -> bool:
        return bool(self.current_mhz and self.rated_mhz and self.current_mhz <= _THROTTLED * self.rated_mhz)


class PipeCounters(NamedTuple):
    """By sub-block."""

    ratio: Values  # busy time over the sub-block's own; real counters can pass 1
    wait_ratio: Values  # may overlap the busy time
    instructions: Values
    active_gib_per_s: Values  # while it is busy


@dataclass(frozen=True, eq=False)
class SubBlocks:
    block: NDArray[np.intp]
    part: NDArray[np.str_]  # cube0, vector0, vector1
    side: NDArray[np.str_]  # cube or vector
    time_us: Values
    pipes: dict[str, PipeCounters]
    kinds: dict[str, PipeKind]  # of the pipes
    conflict_ratio: Values  # stalls of the vector unit on UB banks and other resources, over the own time
    icache_miss_rate: Values
    cross_core_wait_ratio: Values
    read_bytes: Values
    written_bytes: Values
    copied_bytes: Values  # of those two, what a vector core's copies carried
    scalar_accesses: Values  # reads and writes of UB by the scalar unit
    is_idle: NDArray[np.bool_]  # launched, but given no work
    is_doubtful: NDArray[np.bool_]  # its counters contradict the task's duration

    def __len__(self) -> int:
        return len(self.block)

    def pipe_of(self, kind: PipeKind) -> str:
        """Its name, whether it was collected or not."""
        return next(pipe for pipe, its_kind in self.kinds.items() if its_kind is kind)

    def name(self, index: int) -> str:
        return f"block{self.block[index]}.{self.part[index]}"

    @property
    def counts(self) -> NDArray[np.bool_]:
        """Which go into means and charts."""
        return ~self.is_idle & ~self.is_doubtful

    def narrowed(self, chosen: NDArray[np.bool_], pipes: Collection[str]) -> "SubBlocks":
        columns = {name: values[chosen] for name, values in vars(self).items() if name not in ("pipes", "kinds")}
        kept = {
            pipe: PipeCounters(*(v[chosen] for v in values)) for pipe, values in self.pipes.items() if pipe in pipes
        }
        return SubBlocks(**columns, pipes=kept, kinds=self.kinds)

    def working_sides(self) -> dict[str, NDArray[np.bool_]]:
        side = self.side
        return {name: self.counts & (side == name) for name in np.unique(side[self.counts]).tolist()}

    def mean(self, ratios: Values, chosen: NDArray[np.bool_]) -> float | None:
        """Weighted by time, so it is all their busy time over all their time."""
        chosen = chosen & ~np.isnan(ratios)
        if not chosen.any():
            return None
        weights = self.time_us[chosen]
        return float(np.average(ratios[chosen], weights=weights if (weights > 0).all() else None))


@dataclass(frozen=True, eq=False)
class Loads:
    """What each core did. Unless the collector summed them by core, the entries are the sub-blocks."""

    is_by_core: bool
    place: NDArray[np.intp]  # the core or block
    part: NDArray[np.str_]
    side: NDArray[np.str_]
    time_us: Values
    moved_bytes: Values
    l2_hit_rate: Values
    block_l2_hit_rate: Values  # of its whole block, which is all that a mix kernel's container has

    def name(self, index: int) -> str:
        return f"{'core' if self.is_by_core else 'block'}{self.place[index]}.{self.part[index]}"


@dataclass(frozen=True, eq=False)
class Transfer:
    """One arrow of the memory diagram. Its figures are by block."""

    source: str
    target: str
    vector: int | None  # which of the block's vector cores, for a path of one
    requests: Values
    moved_bytes: Values
    gib_per_s: Values
    peak_share: Values
    is_estimate: bool = False
    remark: str = ""


class Topic(Enum):
    COMPUTE = "compute"
    PIPES = "pipes"
    CACHE = "cache"
    MEMORY = "memory"
    CONFLICTS = "conflicts"
    OTHER = "other"


@dataclass(frozen=True, eq=False)
class CounterTable:
    title: str
    topic: Topic
    fields: list[Field]  # by block


class RoofPoint(NamedTuple):
    """The kernel against one path's roof. Roofs are for the whole chip."""

    path: str
    tb_per_s: float
    peak_tops: float
    peak_name: str
    ops_per_byte: float
    tops: float


class RooflineChart(NamedTuple):
    title: str
    points: list[RoofPoint]


class Limit(NamedTuple):
    """What the whole chip moved or computed, against what it can. Rates are in 10¹² a second, over the task."""

    name: str  # GM, L2, cube or vector
    amount: float  # bytes or operations
    rate: float
    peak: float | None  # None if it is not known for this chip
    other_peak: float | None = None  # of boards with another make of memory, which the run may have used

    @property
    def is_memory(self) -> bool:
        return self.name in ("GM", "L2")

    @property
    def share(self) -> float | None:
        return self.rate / self.peak if self.peak else None


class CacheSet(NamedTuple):
    index: int  # type: ignore[assignment]
    hits: int
    misses: int
    addresses: list[tuple[int, int]]  # inclusive ranges of the instructions that reached it


@dataclass(frozen=True, eq=False)
class CacheMap:
    size: int
    used: list[CacheSet]


class Stall(NamedTuple):
    reason: str
    samples: float
    meaning: str


@dataclass(frozen=True, eq=False)
class Board:
    facts: Facts
    blocks: int  # with counters; a fused-core chip has one record for all
    sub_blocks: SubBlocks
    loads: Loads
    transfers: list[Transfer]
    tables: list[CounterTable]
    rooflines: list[RooflineChart] = field(default_factory=list)
    cache_map: CacheMap | None = None
    stalls: list[Stall] = field(default_factory=list)  # most frequent first
    has_empty_roofline: bool = False  # it was collected, and has no point to draw
    has_hits_in_gm_paths: bool = False  # as older files do
    is_roofline_derived: bool = False  # from the counters, for want of the collector's
    limits: list[Limit] = field(default_factory=list)
    loaded_bytes: float | None = None  # into all cores
    loaded_from_gm_bytes: float | None = None  # the part that L2 did not hold
    repeats: frozenset[Field] = frozenset()  # counters that another table has too, maybe by another name

    @property
    def distinct_tables(self) -> list[CounterTable]:
        """Each counter once."""
        tables = (replace(t, fields=[f for f in t.fields if f not in self.repeats]) for t in self.tables)
        return [table for table in tables if table.fields]
