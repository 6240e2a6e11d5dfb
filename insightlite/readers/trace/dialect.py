"""What the generic parser needs to know about one tool's traces."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from insightlite.model.timeline import EventClass, Role
from insightlite.readers.input.byte_range import ByteRange


class Shape(NamedTuple):
    """Everything about an event that repeats. Interning it whole costs one look-up an event."""

    phase: str
    name: str
    lane_key: Hashable
    stack: str
    address: str


class Dialect(Protocol):
    """Instances are sent to worker processes, so they hold no state."""

    # A msgspec Struct with at least `ts` and `dur` (µs), `id`, `pid`, `name`, `args.name` and `args.detail`.
    @property
    def event_type(self) -> type[Any]: ...

    def shape_ids(self, events: Sequence[Any], table: Mapping[Any, int]) -> list[int]:
        """Looks each event up in `table`, by a tuple with the fields of a `Shape`."""

    def group_keys(self, events: Sequence[Any]) -> list[Any] | None:
        """Each event's group, or None if the whole file is one group."""

    def event_class(self, name: str) -> EventClass: ...

    def lane_name(self, lane_key: Any, process_names: Mapping[Any, str]) -> str: ...

    def samples(self, event: Any) -> Iterable[tuple[str, str, float]]:
        """The name, unit and value of each series that a counter event sets."""

    def is_note_lane(self, lane: str) -> bool: ...

    def role(self, lane: str) -> Role | None: ...

    def lane_order(self, lane: str) -> Any: ...

    def is_stub(self, instructions: int, work: Iterable[tuple[str, Iterable[str]]]) -> bool:
        """`work` gives each lane's name and the names of its work, lazily."""


@dataclass(frozen=True)
class TraceInput:
    source: ByteRange
    dialect: Dialect
    group: str = ""  # for a file that is one group
