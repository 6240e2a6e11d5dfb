"""What the generic parser needs to know about one tool's traces."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from insightlite.model.timeline import EventClass, PipeKind
from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.files.folder import natural_key

PASSED_OVER = "passed over"  # the phase of a sound event that a dialect has no use for


class Names(dict[Hashable, str]):
    """What a file calls its processes, by id, and its threads, by both ids. It is whole before it is asked."""

    @cached_property
    def keys_by_name(self) -> dict[str, list[Hashable]]:
        keys: dict[str, list[Hashable]] = {}
        for key, name in self.items():
            keys.setdefault(name, []).append(key)
        return keys

    def is_shared(self, key: Hashable) -> bool:
        """Whether another process has its name, or another thread of its process."""
        return self._uses[_process_of(key), self[key]] > 1

    def has_match(self, pattern: re.Pattern[str]) -> bool:
        if pattern not in self._matches:
            self._matches[pattern] = any(map(pattern.match, self.keys_by_name))
        return self._matches[pattern]

    @cached_property
    def _uses(self) -> Counter[tuple[Hashable, str]]:
        return Counter((_process_of(key), name) for key, name in self.items())

    @cached_property
    def _matches(self) -> dict[re.Pattern[str], bool]:
        return {}


def _process_of(key: Hashable) -> Hashable:
    return key[0] if isinstance(key, tuple) else None


class Scanning(IntFlag):
    """What the compiled scanner may cut out of an event. The values are those of `scanner.h`."""

    PID_IS_GROUP = 1  # and no shape depends on it
    TID_IS_UNUSED = 2
    ARGS_IS_OPERAND = 4  # else `args.detail` is


class Shape(NamedTuple):
    """Everything about an event that repeats. Interning it whole costs one look-up an event."""

    phase: str
    name: str
    lane_key: Hashable
    stack: str
    address: str
    code: str = ""  # the text of its innermost line


class LaneName(NamedTuple):
    group: str
    lane: str
    is_note: bool = False  # all its events are drawn, and in no total


@dataclass(frozen=True)
class Dialect:
    """Instances are sent to worker processes, and their `repr` is part of the cache's key."""

    us_per_unit: float = 1
    origin_us: int = 0  # what `starts` takes from each of the file's times

    # A msgspec Struct with at least `ts`, `dur`, `id`, `pid` and `name`.
    event_type: ClassVar[type[Any]]
    scanning: ClassVar[Scanning | None] = None  # None if every event must be decoded
    reads_flows: ClassVar[bool] = False
    longest_us: ClassVar[float] = 2e12  # an event that lasts longer is not valid

    def decoded_as(self) -> type[Any]:
        return self.event_type

    def starts(self, events: Sequence[Any]) -> list[float]:
        return [event.ts for event in events]

    def shape_ids(self, events: Sequence[Any], table: Mapping[Any, int]) -> list[int]:
        """Looks each event up in `table`, by a tuple with the fields of a `Shape`. It is called first."""
        raise NotImplementedError

    def group_keys(self, events: Sequence[Any]) -> list[Any] | None:
        """Each event's group, or None if the whole file is one group."""
        raise NotImplementedError

    def operands(self, events: Sequence[Any]) -> list[Any]:
        """Each event's operands, as the bytes of a JSON value."""
        raise NotImplementedError

    def is_regular(self, event: Any) -> bool:
        """Whether those that differ from it only in times, id and operands have its shape, and need nothing done."""
        return True

    def pair_key(self, event: Any, shape: Shape) -> Hashable:
        """What a begin event and its end have in common, within a group."""
        raise NotImplementedError

    def may_change_group(self, event: Any) -> bool:
        """Whether a begin or an end may pair with one of another group, if its own has none for it."""
        return False

    def bound_flows(self, events: Sequence[Any]) -> Iterable[tuple[int, Hashable, str]]:
        """Of the events that are themselves the end of a flow: the index, the flow's key, and a flow event's phase."""
        return ()

    def naming(self, event: Any) -> tuple[Hashable, str] | None:
        """The entry of `Names` that a metadata event gives."""
        raise NotImplementedError

    def samples(self, event: Any) -> Iterable[tuple[str, str, float]]:
        """The name, unit and value of each series that a counter event sets."""
        raise NotImplementedError

    def place(self, group_key: Any, lane_key: Any, names: Names) -> LaneName | None:
        """None leaves the lane out."""
        raise NotImplementedError

    def has_place(self, group_key: Any, lane_key: Any) -> bool:
        """False if a field that says where it ran is missing."""
        return True

    def event_class(self, name: str) -> EventClass:
        return EventClass.WORK

    def kind(self, lane: str) -> PipeKind:
        return PipeKind.OTHER

    def side_and_family(self, group: str) -> tuple[str, str]:
        return "", group

    def lane_order(self, lane: str) -> Any:
        return natural_key(lane)

    def is_stub(self, instructions: int, work: Iterable[tuple[str, Iterable[str]]]) -> bool:
        """`work` gives each lane's name and the names of its work, lazily."""
        return False


@dataclass(frozen=True)
class TraceInput:
    source: ByteRange
    dialect: Dialect
    group: str = ""  # for a file that is one group
