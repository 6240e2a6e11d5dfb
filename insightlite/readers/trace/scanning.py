"""Batches from the compiled scanner. `native/scanner.h` says how it cuts an event up.

One event of each form is decoded here, by the same decoder and dialect as without the scanner. So those alone judge
what is valid, and what it means.
"""

import contextlib
import secrets
from collections.abc import Hashable
from types import ModuleType
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from insightlite.readers.trace.batches import Batch, batch_of, hashes_of, offsets_in
from insightlite.readers.trace.chunks import UNDECODABLE
from insightlite.readers.trace.dialect import TraceInput
from insightlite.readers.trace.shapes import Interner, Shapes

SCAN_BYTES = 2**21
_MOST_FORM_BYTES = 32 * 2**20  # then the scanner starts afresh
_ROW = np.dtype(
    [
        ("ts", "f8"),
        ("dur", "f8"),
        ("id", "u8"),
        ("operand", "i8"),
        ("start", "u4"),
        ("end", "u4"),
        ("form", "u4"),
        ("group", "u4"),
    ]
)
_UNKNOWN, _IRREGULAR = -1, -2  # in place of a form's shape

Rows = NDArray[np.void]


class Scanner:
    """Of one dialect, and of one thread."""

    def __init__(self, module: ModuleType, trace: TraceInput, shapes: Shapes) -> None:
        self._module, self.dialect, self._shapes = module, trace.dialect, shapes
        self._data = bytearray(SCAN_BYTES)
        # Leniently, as damaged chunks are: a time may be written as a string.
        self._decode = msgspec.json.Decoder(trace.dialect.decoded_as(), strict=False).decode
        self._decode_many = msgspec.json.Decoder(list[trace.dialect.decoded_as()], strict=False).decode  # type: ignore[misc]
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._scanner = self._module.new(self.dialect.scanning, self.dialect.origin_us, secrets.randbits(64))
        self._shape_of, self._category_of = np.empty(0, np.intp), np.empty(0, np.uint64)  # by form
        self._keys: dict[int, Hashable] = {}  # by the scanner's number of a group
        self._form_bytes = 0

    def scan(self, trace: TraceInput, at: int, stop: int, groups: Interner[Hashable]) -> tuple[Batch | None, int]:
        """With the bytes that it took. The batch holds until the next call."""
        if self._form_bytes > _MOST_FORM_BYTES:
            self._start_afresh()
        size = trace.source.read_into(self._data, at, stop - at)
        used, packed, operands = self._module.scan(self._scanner, self._data, size)
        rows = np.frombuffer(packed, _ROW)
        if not len(rows):
            return None, 0
        if (taken := self._learn(rows)) < len(rows):
            used, operands, rows = int(rows["start"][taken]), operands[: rows["operand"][taken]], rows[:taken]
        return (self._batch(trace, rows, operands, groups), used) if taken else (None, 0)

    def _learn(self, rows: Rows) -> int:
        """Returns how many rows come before the first that cannot be decoded."""
        if (forms := int(rows["form"].max()) + 1) > len(self._shape_of):
            self._shape_of = np.append(self._shape_of, np.full(forms, _UNKNOWN))
            self._category_of = np.resize(self._category_of, len(self._shape_of))
        unknown = np.flatnonzero(self._shape_of[rows["form"]] == _UNKNOWN)
        if not len(unknown) and rows["group"].max() < len(self._keys) == max(self._keys) + 1:
            return len(rows)
        of_forms = unknown[np.unique(rows["form"][unknown], return_index=True)[1]]
        changes = np.flatnonzero(np.diff(rows["group"], prepend=2**32 - 1))
        numbers, firsts = np.unique(rows["group"][changes], return_index=True)
        of_groups = changes[firsts][[number not in self._keys for number in numbers.tolist()]]
        examples = np.union1d(of_forms, of_groups)
        events = self._decodable(rows[examples])
        taken, examples = int(np.append(examples, len(rows))[len(events)]), examples[: len(events)]
        if events:
            dialect, new = self.dialect, rows[examples]
            self._keys.update(
                zip(new["group"].tolist(), dialect.group_keys(events) or [None] * len(events), strict=True)
            )
            regular = [index for index, event in enumerate(events) if dialect.is_regular(event)]
            chosen = [events[index] for index in regular]
            self._shape_of[new["form"]] = _IRREGULAR
            self._shape_of[new["form"][regular]] = self._shapes.as_column(
                dialect, dialect.shape_ids(chosen, self._shapes.table)
            )
            if dialect.reads_flows:
                self._category_of[new["form"]] = hashes_of([event.cat for event in events])
            self._form_bytes += int((new["end"] - new["start"]).sum())
        return taken

    def _decodable(self, rows: Rows) -> list[Any]:
        """As far as they can be."""
        texts = [self._data[start:end] for start, end in rows[["start", "end"]].tolist()]
        try:
            return list(self._decode_many(b"[%s]" % b",".join(texts)))
        except UNDECODABLE:
            events = []
            with contextlib.suppress(*UNDECODABLE):
                for text in texts:
                    events.append(self._decode(bytes(text)))
            return events

    def _batch(self, trace: TraceInput, rows: Rows, operands: bytes, groups: Interner[Hashable]) -> Batch:
        def event(index: int) -> Any:
            decoded = self._decode(bytes(self._data[rows["start"][index] : rows["end"][index]]))
            self.dialect.shape_ids([decoded], self._shapes.table)  # a dialect may complete its id there
            return decoded

        numbers = np.flatnonzero(np.bincount(rows["group"]))
        group_of = np.zeros(numbers[-1] + 1, np.intp)
        keys = (self._keys[number] for number in numbers.tolist())
        group_of[numbers] = [groups[trace.group if key is None else key] for key in keys]
        form = rows["form"].astype(np.intp)
        columns = (
            self._shape_of[form],
            group_of[rows["group"]],
            rows["ts"].copy(),
            rows["dur"].copy(),
            rows["id"].copy(),
        )
        batch = Batch(event, *columns, self._category_of[form], operands, rows["operand"].copy(), [])
        if not len(irregular := np.flatnonzero(batch.shape == _IRREGULAR)):
            return batch
        decoded = batch_of(self._decodable(rows[irregular]), self.dialect, self._shapes, groups, trace.group)
        for name in ("shape", "start", "duration", "id", "category"):
            getattr(batch, name)[irregular] = getattr(decoded, name)
        texts = operands.split(b"\0")
        for index, text in zip(irregular.tolist(), decoded.operands.split(b"\0"), strict=False):
            texts[index] = text
        flows = [(int(irregular[index]), key, phase) for index, key, phase in decoded.bound_flows]
        operands = b"\0".join(texts)
        return batch._replace(operands=operands, operand=offsets_in(operands), bound_flows=flows)
