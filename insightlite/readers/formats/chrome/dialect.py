"""The Trace Event Format as it stands: a process is a group, a thread is a lane, and arguments are operands."""

import contextlib
import decimal
import math
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import msgspec

from insightlite.readers.trace.dialect import Dialect, LaneName, Names, Scanning, Shape

_NO_ARGS = msgspec.Raw(b"")
# Asynchronous events pair by id; S, T, p and F are their old kind. An instant is an event of no length.
_ASYNCHRONOUS, _INSTANT = ("b", "e", "S", "F"), ("i", "I", "n", "T", "p", "R")
_PHASES = {"b": "B", "S": "B", "e": "E", "F": "E", **dict.fromkeys(_INSTANT, "X")}
_FLOW_PHASES = {(False, True): "s", (True, True): "t", (True, False): "f"}  # by flow_in and flow_out
_EXACTLY = decimal.Context(traps=[])
_LINE_BREAK = re.compile(rb"[\r\n]\s*")  # it can only lie between values
ASYNC, MARKS = "async", "marks"

Id = str | int | float | None


class Event(msgspec.Struct, gc=False):
    args: msgspec.Raw = _NO_ARGS
    bind_id: Id = None
    cat: str | None = ""
    dur: float = math.nan
    flow_in: bool | None = None
    flow_out: bool | None = None
    id: Id = None
    id2: dict[str, Id] | None = None
    name: str | None = ""
    ph: str = ""
    pid: Id = ""
    scope: Id = None
    tid: Id = ""
    ts: float = math.nan


class _ExactEvent(Event, gc=False):
    ts: decimal.Decimal = decimal.Decimal("nan")  # type: ignore[assignment]


def id_text(number: Id) -> str:
    """1, 1.0 and "1" are one id."""
    return f"{number:.0f}" if type(number) is float and number.is_integer() else str(number)


def _whole_id(event: Event) -> str:
    """An id holds within its scope, and a local one within its process too."""
    own = next(iter(event.id2.values())) if event.id2 else event.id
    parts = event.scope, event.pid if "local" in (event.id2 or ()) else None, own
    return ":".join(id_text(part) for part in parts if part is not None)


def arguments_of(event: Event) -> dict[str, Any]:
    with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        if isinstance(arguments := msgspec.json.decode(event.args), dict):
            return arguments
    return {}


class ChromeDialect(Dialect):
    """A lane's key is its thread, and which of the thread's lanes it is."""

    event_type = Event
    scanning = Scanning.PID_IS_GROUP | Scanning.ARGS_IS_OPERAND
    reads_flows = True

    def decoded_as(self) -> type[Any]:
        return _ExactEvent if self.origin_us else self.event_type

    def starts(self, events: Sequence[Any]) -> list[float]:
        if not self.origin_us:
            return super().starts(events)
        subtract, origin = _EXACTLY.subtract, decimal.Decimal(self.origin_us)
        return [float(subtract(event.ts, origin)) for event in events]

    def shape_ids(self, events: Sequence[Event], table: Mapping[Any, int]) -> list[int]:
        name_of, lane_of = self.name_of, self.lane_of
        return [table[_PHASES.get(e.ph, e.ph), name_of(e), lane_of(e), "", ""] for e in events]

    def name_of(self, event: Event) -> str:
        return event.name or ""

    def lane_of(self, event: Event) -> tuple[str, str]:
        if event.id2 or event.scope is not None:
            event.id = _whole_id(event)
        if event.ph in _INSTANT:
            event.dur = 0
            return id_text(event.tid), MARKS
        return (event.cat or "", ASYNC) if event.ph in _ASYNCHRONOUS else (id_text(event.tid), "")

    def group_keys(self, events: Sequence[Event]) -> list[Any] | None:
        return [id_text(event.pid) for event in events]

    def operands(self, events: Sequence[Event]) -> list[Any]:
        joined = b"\0".join([event.args for event in events])
        return (_LINE_BREAK.sub(b"", joined) if b"\n" in joined else joined).split(b"\0")

    def is_regular(self, event: Event) -> bool:
        return not (event.ph in _INSTANT or event.id2 or event.scope is not None or event.bind_id is not None)

    def pair_key(self, event: Event, shape: Shape) -> Hashable:
        """An end event need not repeat the name."""
        return shape.lane_key, id_text(event.id) if event.ph in _ASYNCHRONOUS else None

    def may_change_group(self, event: Event) -> bool:
        return event.ph in _ASYNCHRONOUS and "local" not in (event.id2 or ())

    def bound_flows(self, events: Sequence[Event]) -> Iterable[tuple[int, Hashable, str]]:
        return [
            (index, id_text(event.bind_id), _FLOW_PHASES[bool(event.flow_in), bool(event.flow_out)])
            for index, event in enumerate(events)
            if event.bind_id is not None and (event.flow_in or event.flow_out)
        ]

    def naming(self, event: Event) -> tuple[Hashable, str] | None:
        if event.name not in ("process_name", "thread_name") or (name := arguments_of(event).get("name")) is None:
            return None
        return id_text(event.pid) if event.name == "process_name" else (id_text(event.pid), id_text(event.tid)), str(
            name
        )

    def samples(self, event: Event) -> Iterable[tuple[str, str, float]]:
        arguments = arguments_of(event)
        name = event.name or "" if event.id is None else f"{event.name} {id_text(event.id)}"
        for key, value in arguments.items():
            with contextlib.suppress(TypeError, ValueError, OverflowError):
                yield f"{name} {key}" if len(arguments) > 1 else name or key, "", float(value)

    def place(self, group_key: Any, lane_key: Any, names: Names) -> LaneName | None:
        thread, part = lane_key
        group = _label(group_key, group_key, names, "process")
        if part == ASYNC:
            return LaneName(group, f"{thread} (async)".strip())
        return LaneName(group, _label(thread, (group_key, thread), names, "thread"), part == MARKS)


def _label(own_id: str, key: Hashable, names: Names, noun: str) -> str:
    """Two that have one name stay two."""
    if not (name := names.get(key)):
        return f"{noun} {own_id}".strip() if own_id.lstrip("-").isdecimal() or not own_id else own_id
    return f"{name} ({own_id})" if names.is_shared(key) else name
