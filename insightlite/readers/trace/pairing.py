"""Matching begin events to end events that do not follow them at once."""

from collections.abc import Container, Hashable, Iterable
from typing import NamedTuple

_DEEPEST_SEARCH = 1000  # open begins; it keeps a file of nothing but lost ends from taking quadratic time


class Half(NamedTuple):
    """A B or E event. Ids may be reused or absent, so the latest open B of a key takes the next E."""

    key: Hashable
    wider_key: Hashable | None  # to go by if the first finds no partner
    name: str
    begins: bool
    time_us: float
    group: int
    shape: int
    operand: int
    segment: int = 0


Pairs = list[tuple[Half, float]]


def pair_up(halves: Iterable[Half], begin_names: Container[str]) -> tuple[Pairs, list[Half]]:
    """Each matched B with its end time, and the rest. `begin_names` are those of all the file's begins."""
    # A file may be in any order. One that ends where it begins may then have its end first.
    pairs, rest = _in_order(sorted(halves, key=lambda half: half.time_us), begin_names)
    tied, rest = _in_order(_begins_first(rest), begin_names)
    wider = (half if half.wider_key is None else half._replace(key=half.wider_key) for half in rest)
    across, rest = _in_order(_begins_first(wider), begin_names)
    return pairs + tied + across, rest


def _begins_first(halves: Iterable[Half]) -> list[Half]:
    return sorted(halves, key=lambda half: (half.time_us, not half.begins))


def _in_order(halves: Iterable[Half], begin_names: Container[str]) -> tuple[Pairs, list[Half]]:
    open_by_key: dict[Hashable, list[Half]] = {}
    pairs, rest = [], []
    for half in halves:
        begun = open_by_key.setdefault(half.key, [])
        if half.begins:
            begun.append(half)
        elif (at := _closed_by(half, begun, begin_names)) is None:
            rest.append(half)
        else:
            pairs.append((begun[at], half.time_us))
            rest += begun[at + 1 :]  # they began inside it, and their ends are lost
            del begun[at:]
    return pairs, rest + [half for begun in open_by_key.values() for half in begun]


def _closed_by(end: Half, begun: list[Half], begin_names: Container[str]) -> int | None:
    """An end that repeats a begin's name closes that begin. Any other closes the latest."""
    must_match = bool(end.name) and end.name in begin_names
    latest_first = reversed(range(len(begun))[-_DEEPEST_SEARCH:])
    return next((at for at in latest_first if not must_match or begun[at].name == end.name), None)
