"""Numbering what events have in common."""

from collections.abc import Hashable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from insightlite.model.timeline import EventClass
from insightlite.readers.trace.dialect import PASSED_OVER, Dialect, Shape

INVALID, UNUSED, COMPLETE, BEGIN, END, METADATA, COUNTER, FLOW, UNDRAWN = range(9)
_PHASES = {"X": COMPLETE, "B": BEGIN, "E": END, "M": METADATA, "C": COUNTER, **dict.fromkeys("stf", FLOW)}
_PHASES |= dict.fromkeys([*"iIbneSTpFRc", PASSED_OVER], UNUSED) | dict.fromkeys("PNODVv()=", UNDRAWN)

Key = TypeVar("Key", bound=Hashable)


class Interner(dict[Key, int], Generic[Key]):
    def __init__(self) -> None:
        self.in_order: list[Key] = []

    def __missing__(self, key: Key) -> int:
        self[key] = index = len(self.in_order)
        self.in_order.append(key)
        return index


class Shapes:
    """The shapes met so far, and what each implies, as arrays to index with shape ids."""

    def __init__(self) -> None:
        self.table: Interner[tuple[Any, ...]] = Interner()
        self.known: list[Shape] = []
        self.tracks: Interner[tuple[Hashable, EventClass]] = Interner()
        self._labels: Interner[tuple[Hashable, str]] = Interner()
        self._stacks: dict[str, str] = {}
        self.phase = self.track = self.label = np.empty(0, np.int32)

    def as_column(self, dialect: Dialect, ids: list[int]) -> NDArray[np.intp]:
        """`ids` have just been looked up in the table, which may have grown."""
        if len(self.table) > len(self.known):
            self._learn(dialect)
        return np.fromiter(ids, np.intp, len(ids))

    def _learn(self, dialect: Dialect) -> None:
        first = len(self.known)
        if len(self.table) > len(self.phase):
            room = 2 * len(self.table)
            self.phase, self.track, self.label = (np.resize(a, room) for a in (self.phase, self.track, self.label))
        for index, (phase, name, lane_key, stack, *rest) in enumerate(self.table.in_order[first:], first):
            # One string a stack: pickle then sends it once.
            self.known.append(Shape(phase, name, lane_key, self._stacks.setdefault(stack, stack), *rest))
            self.phase[index] = _PHASES.get(phase, INVALID)
            self.track[index] = self.tracks[lane_key, dialect.event_class(name)]
            self.label[index] = self._labels[lane_key, name]
