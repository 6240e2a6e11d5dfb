"""Ascend's pipes, cores and classes of instruction, for every tool that traces them."""

import re
from collections.abc import Hashable, Iterable
from typing import Any

from insightlite.model.timeline import EventClass, PipeKind, Role
from insightlite.readers.files.folder import natural_key
from insightlite.readers.trace.dialect import Dialect, Shape

_WAIT = re.compile(r"WAIT_FLAG|wait_event|WAIT_INTRA_BLOCK|GET_BUF", re.IGNORECASE)
_SYNC = re.compile(r"SET_FLAG|set_event|SET_CROSS_CORE|SET_INTRA_BLOCK|RLS_BUF|(PIPE_)?BAR(RIER)?$", re.IGNORECASE)
_DRAWING_ROW = re.compile(r"\s*#\d+$")  # converters spread a pipe over rows, so that no two events overlap
_SET_UP = re.compile(r"MOVEMASK|MOV_SPR|MOV_\w+_SPR", re.IGNORECASE)
_NOTE_NAMES = {"cache_time", "ccu_time"}
NOTE_PIPES = {"CACHEMISS", "USERMARK"}
_STUB_INSTRUCTIONS = 1000

_ALIASES = {"SCALARLDST": "SCALAR", "S": "SCALAR", "VEC": "VECTOR", "V": "VECTOR", "M": "CUBE", "FIX": "FIXP"}
# In the order of the lanes, which follows the data through a core.
PIPE_KINDS = {
    "SCALAR": PipeKind.SCALAR,
    "FLOWCTRL": PipeKind.CONTROL,
    "MTE2": PipeKind.LOAD,
    "MTE1": PipeKind.LOCAL_COPY,
    "CUBE": PipeKind.MATRIX,
    "FIXP": PipeKind.DRAIN,
    **dict.fromkeys(("VECTOR", "PUSHQ", "RVECSU", "RVECLP", "RVECLD", "RVECEX", "RVECST"), PipeKind.VECTOR),
    "MTE3": PipeKind.STORE,
}
_SIDES = {"cubecore": "cube", "veccore": "vector"}


def pipe_named(name: str) -> str:
    pipe = _DRAWING_ROW.sub("", name)
    usual = pipe.upper().removeprefix("PIPE_")
    usual = _ALIASES.get(usual, usual)
    return usual if usual in PIPE_KINDS or usual == "ALL" else pipe


def is_pipe(name: str) -> bool:
    return name in PIPE_KINDS


class AscendDialect(Dialect):
    """What the chip's pipes and instructions mean, whoever wrote the trace."""

    def event_class(self, name: str) -> EventClass:
        if name in _NOTE_NAMES:
            return EventClass.NOTE
        return EventClass.WAIT if _WAIT.match(name) else EventClass.SYNC if _SYNC.match(name) else EventClass.WORK

    def pair_key(self, event: Any, shape: Shape) -> Hashable:
        return shape.name, shape.lane_key, None if event.id is None else str(event.id)

    def kind(self, lane: str) -> PipeKind:
        if lane.startswith("WARP_"):
            return PipeKind.VECTOR
        return PipeKind.FETCH if lane == "CACHEMISS" else PIPE_KINDS.get(lane, PipeKind.OTHER)

    def side_and_family(self, group: str) -> tuple[str, str]:
        """`core3.veccore1` is the second vector core of `core3`."""
        family, _dot, part = group.partition(".")
        side = part.rstrip("0123456789")
        return _SIDES.get(side, side), family

    def lane_order(self, lane: str) -> Any:
        known = list(PIPE_KINDS)
        return lane in NOTE_PIPES, known.index(lane) if lane in known else len(known), natural_key(lane)

    def is_stub(self, instructions: int, work: Iterable[tuple[str, Iterable[str]]]) -> bool:
        return instructions < _STUB_INSTRUCTIONS and all(
            _SET_UP.match(name)
            for lane, names in work
            if self.kind(lane).role is not Role.SCALAR and lane not in ("ALL", "EVENT")
            for name in names
        )
