"""A stretch of events as columns, whoever decoded it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.readers.trace.dialect import Dialect
from insightlite.readers.trace.shapes import BEGIN, END, FLOW, Interner, Shapes

Hashes = NDArray[np.uint64]

_FNV_START, _FNV_FACTOR = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_LONGEST_ID = 256  # bytes; a longer one is hashed by itself


class Batch(NamedTuple):
    event: Callable[[int], Any]  # for the few that need more than their columns
    shape: NDArray[np.intp]
    group: NDArray[np.intp]
    start: NDArray[np.float64]  # these two: in the file's unit
    duration: NDArray[np.float64]
    id: Hashes  # these two: of begins, ends and flows
    category: Hashes
    operands: bytes  # each ended by a NUL, which JSON cannot hold
    operand: NDArray[np.intp]  # offsets into those
    bound_flows: Sequence[tuple[int, Hashable, str]]


def batch_of(events: list[Any], dialect: Dialect, shapes: Shapes, groups: Interner[Hashable], only_group: str) -> Batch:
    count, shape = len(events), shapes.as_column(dialect, dialect.shape_ids(events, shapes.table))
    phase, (ids, categories) = shapes.phase[shape], np.zeros((2, count), np.uint64)
    flows = np.flatnonzero((phase == FLOW) & dialect.reads_flows)
    identified = np.append(np.flatnonzero((phase == BEGIN) | (phase == END)), flows)
    ids[identified] = hashes_of([events[i].id for i in identified.tolist()])
    categories[flows] = hashes_of([events[i].cat for i in flows.tolist()])
    return Batch(
        events.__getitem__,
        shape,
        group_ids(dialect.group_keys(events), count, groups, only_group),
        np.fromiter(dialect.starts(events), np.float64, count),
        np.fromiter([event.dur for event in events], np.float64, count),
        ids,
        categories,
        operands := b"\0".join([*dialect.operands(events), b""]),
        offsets_in(operands),
        list(dialect.bound_flows(events)) if dialect.reads_flows else [],
    )


def offsets_in(operands: bytes | bytearray) -> NDArray[np.intp]:
    return np.append(0, np.flatnonzero(np.frombuffer(operands, np.uint8) == 0)[:-1] + 1)


def group_ids(keys: list[Any] | None, count: int, groups: Interner[Hashable], only_group: str) -> NDArray[np.intp]:
    if keys is None or keys.count(keys[0]) == count:
        return np.full(count, groups[keys[0] if keys else only_group])
    return np.fromiter(map(groups.__getitem__, keys), np.intp, count)


def hashes_of(ids: Iterable[object]) -> Hashes:
    """FNV-1a of their texts, as the scanner has it. Each distinct one is hashed once, and all of those at once."""
    numbers = Interner[str]()
    which = [numbers[str(each)] for each in ids]
    texts = [text.encode(errors="replace") for text in numbers.in_order]
    sizes, hashes = np.fromiter(map(len, texts), np.intp, len(texts)), np.full(len(texts), _FNV_START)
    width = min(_LONGEST_ID, max(1, int(sizes.max(initial=1))))
    for at, column in enumerate(np.array(texts, f"S{width}").view(np.uint8).reshape(-1, width).T):
        hashes = np.where(at < sizes, (hashes ^ column) * _FNV_FACTOR, hashes)
    for long in np.flatnonzero(sizes > width).tolist():
        value = int(hashes[long])
        for byte in texts[long][width:]:
            value = (value ^ byte) * int(_FNV_FACTOR) % 2**64
        hashes[long] = value
    return hashes.take(np.array(which, np.intp))
