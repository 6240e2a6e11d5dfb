"""The simulator's two trace dialects."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import msgspec

from insightlite.readers.formats.ascend.dialect import NOTE_PIPES, AscendDialect, pipe_named
from insightlite.readers.trace.dialect import LaneName, Names, Scanning

BARRIER = "BAR"

_HAND_OVERS = frozenset(f"{side}_INTRA_BLOCK{form}" for side in ("SET", "WAIT") for form in ("", "I"))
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


class _SimulatorDialect(AscendDialect):
    longest_us = 1e6  # simulating a second would take days, but a 32-bit count that wrapped comes to more

    def operands(self, events: Sequence[_Event]) -> list[Any]:
        return [_with_pair(event) if event.name in _HAND_OVERS else event.args.detail for event in events]

    def is_regular(self, event: _Event) -> bool:
        return event.name not in _HAND_OVERS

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


def _place(group: Any, pipe: str) -> LaneName:
    return LaneName(str(group), pipe_named(pipe), pipe in NOTE_PIPES)


class MergedDialect(_SimulatorDialect):
    """`pid` is the core and `tid` the pipe."""

    event_type = _Event
    scanning = Scanning.PID_IS_GROUP

    def shape_ids(self, events: Sequence[_Event], table: Mapping[Any, int]) -> list[int]:
        return [table[e.ph, e.name, e.tid, e.args.code, e.args.pc_addr] for e in events]

    def group_keys(self, events: Sequence[_Event]) -> list[Any] | None:
        return [event.pid for event in events]

    def has_place(self, group_key: Any, lane_key: Any) -> bool:
        return "" not in (group_key, lane_key)

    def place(self, group_key: Any, lane_key: Any, names: Names) -> LaneName:
        return _place(group_key, str(lane_key))


class PerCoreDialect(_SimulatorDialect):
    """`pid` is the pipe; `tid` is a drawing row that means nothing."""

    event_type = _PerCoreEvent
    scanning = Scanning.TID_IS_UNUSED

    def shape_ids(self, events: Sequence[_PerCoreEvent], table: Mapping[Any, int]) -> list[int]:
        return [
            table[e.ph, e.name, (e.cname,) if e.pid in _SHARED_PID else e.pid, e.args.code, e.args.pc_addr]
            for e in events
        ]

    def group_keys(self, events: Sequence[_PerCoreEvent]) -> list[Any] | None:
        return None

    def place(self, group_key: Any, lane_key: Any, names: Names) -> LaneName:
        if isinstance(lane_key, tuple):
            return _place(group_key, _PIPE_OF_COLOUR.get(lane_key[0]) or names.get("0") or "0")
        pid = str(lane_key)
        return _place(group_key, names.get(pid) or _PIPE_OF_PID.get(pid) or pid)
