"""The simulator's two trace dialects, and what its pipes and instructions mean."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import msgspec

from insightlite.model.timeline import EventClass, Role
from insightlite.readers.input.folder import natural_key
from insightlite.readers.trace.dialect import Dialect, Names, Place, Shape

BARRIER = "BAR"

_WAIT = re.compile(r"WAIT_FLAG|wait_event|WAIT_INTRA_BLOCK|GET_BUF")
_SYNC = re.compile(r"SET_FLAG|set_event|SET_CROSS_CORE|SET_INTRA_BLOCK|RLS_BUF|BAR$")
_HAND_OVERS = frozenset(f"{side}_INTRA_BLOCK{form}" for side in ("SET", "WAIT") for form in ("", "I"))
_DRAWING_ROW = re.compile(r"\s*#\d+$")  # converters spread a pipe over rows, so that no two events overlap
_SET_UP = re.compile(r"MOVEMASK|MOV_SPR|MOV_\w+_SPR", re.IGNORECASE)
_NOTE_NAMES = {"cache_time", "ccu_time"}
_NOTE_PIPES = {"CACHEMISS", "USERMARK"}
_STUB_INSTRUCTIONS = 1000

_ALIASES = {"SCALARLDST": "SCALAR", "VEC": "VECTOR"}
# In the order of the lanes, which follows the data through a core.
_ROLES = {
    "SCALAR": Role.SCALAR,
    "FLOWCTRL": Role.SCALAR,
    "MTE2": Role.TRANSFER,
    "MTE1": Role.TRANSFER,
    "CUBE": Role.COMPUTE,
    "FIXP": Role.TRANSFER,
    "VECTOR": Role.COMPUTE,
    "PUSHQ": Role.COMPUTE,
    "RVECSU": Role.COMPUTE,
    "RVECLP": Role.COMPUTE,
    "RVECLD": Role.COMPUTE,
    "RVECEX": Role.COMPUTE,
    "RVECST": Role.COMPUTE,
    "MTE3": Role.TRANSFER,
}
_PIPE_OF_PID = {
    "10": "SCALAR",
    "20": "SCALAR",
    "30": "VECTOR",
    "40": "CUBE",
    "50": "MTE1",
    "60": "MTE2",
    "70": "MTE3",
    "80": "FIXP",
    "90": "FLOWCTRL",
    "100": "ALL",
    "110": "CACHEMISS",
    "120": "USERMARK",
}
# In a per-core trace these pipes share pid 0, and only the colour tells them apart.
_PIPE_OF_COLOUR = {
    "thread_state_running": "RVECEX",
    "thread_state_iowait": "RVECLP",
    "thread_state_runnable": "RVECST",
    "startup": "RVECLD",
    "thread_state_unknown": "PUSHQ",
    "yellow": "RVECSU",
    "rail_animation": "EVENT",
}

_SHARED_PID = (0, "0", "")

_NO_DETAIL = msgspec.Raw(b"")


class _Args(msgspec.Struct, gc=False, frozen=True):
    code: str = ""
    detail: msgspec.Raw = _NO_DETAIL
    pc_addr: str = ""
    name: str = ""
    throughput: float = msgspec.field(default=math.nan, name="throughput(MB/s)")


_NO_ARGS = _Args()


class _Event(msgspec.Struct, gc=False):
    args: _Args = _NO_ARGS
    dur: float = math.nan
    id: str | int | None = None
    name: str = ""
    ph: str = ""
    pid: str | int = ""
    tid: str | int = ""
    ts: float = math.nan


class _PerCoreEvent(_Event, gc=False):
    cname: str = ""


def pipe_named(name: str) -> str:
    pipe = _DRAWING_ROW.sub("", name)
    return _ALIASES.get(pipe, pipe)


def is_pipe(name: str) -> bool:
    return name in _ROLES


class AscendDialect(Dialect):
    """What the chip's pipes and instructions mean, whoever wrote the trace."""

    def event_class(self, name: str) -> EventClass:
        if name in _NOTE_NAMES:
            return EventClass.NOTE
        return EventClass.WAIT if _WAIT.match(name) else EventClass.SYNC if _SYNC.match(name) else EventClass.WORK

    def pair_key(self, event: Any, shape: Shape) -> Hashable:
        return shape.name, shape.lane_key, None if event.id is None else str(event.id)

    def role(self, lane: str) -> Role | None:
        return Role.COMPUTE if lane.startswith("WARP_") else _ROLES.get(lane)

    def lane_order(self, lane: str) -> Any:
        known = list(_ROLES)
        return lane in _NOTE_PIPES, known.index(lane) if lane in known else len(known), natural_key(lane)

    def is_stub(self, instructions: int, work: Iterable[tuple[str, Iterable[str]]]) -> bool:
        return instructions < _STUB_INSTRUCTIONS and all(
            _SET_UP.match(name)
            for lane, names in work
            if self.role(lane) in (Role.COMPUTE, Role.TRANSFER)
            for name in names
        )


class _SimulatorDialect(AscendDialect):
    longest_us = 1e6  # simulating a second would take days, but a 32-bit count that wrapped comes to more

    def operands(self, events: Sequence[_Event]) -> list[Any]:
        return [_with_pair(event) if event.name in _HAND_OVERS else event.args.detail for event in events]

    def naming(self, event: _Event) -> tuple[Hashable, str] | None:
        return (str(event.pid), event.args.name) if event.name == "process_name" else None

    def samples(self, event: _Event) -> Iterable[tuple[str, str, float]]:
        return [(event.name, "MiB/s", event.args.throughput)]  # the vendor's MB is binary


def _with_pair(event: _Event) -> Any:
    """A set and its wait on another core share an id, which is kept as one more operand."""
    detail = bytes(event.args.detail) or b'""'
    if not (re.fullmatch(r"intra_\d+", str(event.id)) and detail.endswith(b'"')):
        return detail
    operands = detail[1:-1].rstrip(b",")
    return b'"%s"' % b",".join(filter(None, [operands, f"pair:{event.id}".encode()]))


def _place(group: Any, pipe: str) -> Place:
    return Place(str(group), pipe_named(pipe), pipe in _NOTE_PIPES)


class MergedDialect(_SimulatorDialect):
    """`pid` is the core and `tid` the pipe."""

    event_type = _Event

    def shape_ids(self, events: Sequence[_Event], table: Mapping[Any, int]) -> list[int]:
        return [table[e.ph, e.name, e.tid, e.args.code, e.args.pc_addr] for e in events]

    def group_keys(self, events: Sequence[_Event]) -> list[Any] | None:
        return [event.pid for event in events]

    def has_place(self, group_key: Any, lane_key: Any) -> bool:
        return "" not in (group_key, lane_key)

    def place(self, group_key: Any, lane_key: Any, names: Names) -> Place:
        return _place(group_key, str(lane_key))


class PerCoreDialect(_SimulatorDialect):
    """`pid` is the pipe; `tid` is a drawing row that means nothing."""

    event_type = _PerCoreEvent

    def shape_ids(self, events: Sequence[_PerCoreEvent], table: Mapping[Any, int]) -> list[int]:
        return [
            table[e.ph, e.name, (e.cname,) if e.pid in _SHARED_PID else e.pid, e.args.code, e.args.pc_addr]
            for e in events
        ]

    def group_keys(self, events: Sequence[_PerCoreEvent]) -> list[Any] | None:
        return None

    def place(self, group_key: Any, lane_key: Any, names: Names) -> Place:
        if isinstance(lane_key, tuple):
            return _place(group_key, _PIPE_OF_COLOUR.get(lane_key[0]) or names.get("0") or "0")
        pid = str(lane_key)
        return _place(group_key, names.get(pid) or _PIPE_OF_PID.get(pid) or pid)
