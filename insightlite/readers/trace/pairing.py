"""Matching begin events to end events that do not follow them at once."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple


class Half(NamedTuple):
    """A B or E event. Ids may be reused or absent, so the latest open B of a key takes the next E."""

    key: Hashable
    begins: bool
    time_us: float
    group: int
    shape: int
    operand: int
    segment: int = 0


def pair_up(halves: Iterable[Half]) -> tuple[list[tuple[Half, float]], list[Half]]:
    """Each matched B with its end time, and the rest in an order fit to be paired again."""
    # A file may be in any order. One that ends where it begins may then have its end first.
    pairs, rest = _in_order(sorted(halves, key=lambda half: half.time_us))
    more, rest = _in_order(sorted(rest, key=lambda half: (half.time_us, not half.begins)))
    return pairs + more, rest


def _in_order(halves: Iterable[Half]) -> tuple[list[tuple[Half, float]], list[Half]]:
    open_by_key: dict[Hashable, list[Half]] = {}
    pairs, early_ends = [], []
    for half in halves:
        if half.begins:
            open_by_key.setdefault(half.key, []).append(half)
        elif begun := open_by_key.get(half.key):
            pairs.append((begun.pop(), half.time_us))
        else:
            early_ends.append(half)
    return pairs, early_ends + [half for begun in open_by_key.values() for half in begun]
