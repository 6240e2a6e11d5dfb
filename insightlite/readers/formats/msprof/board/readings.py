"""Where the container's blocks and the CSVs put what they hold. Of two readings of one figure, the first stays."""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from insightlite.model.board import CacheMap, RooflineChart, Stall, Topic
from insightlite.model.fields import Unit
from insightlite.readers.formats.msprof.board.chips import Family

# A container's ids have 8 bits.
_ID_WRAP = 256
MAX_BLOCKS = 2**16


class CounterValues(dict[Hashable, float]):
    def __missing__(self, key: Hashable) -> float:
        return math.nan

    def offer(self, key: Hashable, value: float) -> None:
        if not math.isnan(value):
            self.setdefault(key, value)


class Counter(NamedTuple):
    topic: Topic
    table: str
    name: str
    unit: Unit
    meaning: str


@dataclass
class Readings:
    facts: dict[str, Any] = field(default_factory=dict)  # the fields of `Facts`
    family: Family | None = None
    counts_all_reads: bool = False  # before 2025, the paths to and from GM counted L2 hits too
    # By block and part. Keys: "time_us", "cycles", "bytes", "hit_rate", …, and (figure, pipe).
    sub_blocks: dict[tuple[int, str], CounterValues] = field(default_factory=lambda: defaultdict(CounterValues))
    cores: dict[tuple[int, str], CounterValues] = field(default_factory=lambda: defaultdict(CounterValues))
    # By path id and block. Keys: "requests", "bytes", "gib_per_s", "peak_share", "stated_share".
    paths: dict[int, dict[int, CounterValues]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(CounterValues))
    )
    counters: dict[Counter, dict[int, float | str]] = field(default_factory=lambda: defaultdict(dict))  # by block
    rooflines: list[RooflineChart] = field(default_factory=list)
    has_roofline_block: bool = False
    cache_map: CacheMap | None = None
    stalls: list[Stall] = field(default_factory=list)

    def offer_facts(self, **facts: Any) -> None:
        for name, value in facts.items():
            if value and not (isinstance(value, float) and math.isnan(value)):
                self.facts.setdefault(name, value)

    @property
    def is_mix(self) -> bool:
        return self.facts.get("kernel_type") == "mix"

    def merge(self, other: "Readings") -> None:
        self.offer_facts(**other.facts)
        self.family = self.family or other.family
        self.counts_all_reads |= other.counts_all_reads
        pairs: list[tuple[dict[Any, CounterValues], dict[Any, CounterValues]]] = [
            (self.sub_blocks, other.sub_blocks),
            (self.cores, other.cores),
            *((self.paths[path], blocks) for path, blocks in other.paths.items()),
        ]
        for ours, theirs in pairs:
            for place, figures in theirs.items():
                ours[place] = CounterValues({**figures, **ours[place]})
        self.counters.update(other.counters)
        self.rooflines += other.rooflines
        self.has_roofline_block |= other.has_roofline_block
        self.cache_map, self.stalls = self.cache_map or other.cache_map, self.stalls or other.stalls


class BlockNumbers:
    """Undoes the wrap of ids: the k-th time that an id comes for the same thing, it is k wraps higher."""

    def __init__(self) -> None:
        self._seen: dict[Hashable, int] = defaultdict(int)

    def of(self, block_id: Any, thing: Hashable = None) -> int:
        wrapped = block_number(block_id)
        self._seen[wrapped, thing] += 1
        return block_number(wrapped + _ID_WRAP * (self._seen[wrapped, thing] - 1))


def block_number(block_id: Any) -> int:
    """A chip with fused cores has one record and no id."""
    number = int(float(block_id)) if str(block_id)[:1].isdecimal() else 0
    if number >= MAX_BLOCKS:
        raise ValueError(block_id)
    return number


def kernel_type(text: str | None) -> str | None:
    return {"aiv": "vector", "aic": "cube"}.get(text.lower(), text.lower()) if text else None


def part_named(text: str | None) -> str:
    """`cube0`, `vector0` or `vector1`; `core0` for a fused core."""
    name = kernel_type(text) or ""
    if not name.startswith(("cube", "vector")):
        return "core0"
    return name if name[-1].isdecimal() else name + "0"
