"""Comparing two folders of output tensors byte for byte. Files are streamed, so they may be of any size."""

import math
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.readers.context import LoadContext
from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.files.folder import natural_key
from insightlite.readers.files.logs import log_text
from insightlite.readers.remote.fetch import local_copy
from insightlite.support.errors import file_error, never_cancel
from insightlite.support.i18n import _

_PIECE_BYTES = 4 * 2**20


class Status(Enum):
    SAME = "same"
    DIFFERENT = "different"
    MISSING = "missing"


@dataclass
class FileCheck:
    path: str
    status: Status
    expected_size: int | None = None  # None if it is not there
    actual_size: int | None = None
    first_offset: int | None = None
    # With an element type, and of what both files hold:
    first_index: int | None = None
    differing: int | None = None
    max_error: float | None = None  # of the finite pairs
    cosine: float | None = None
    not_finite: int | None = None  # differing pairs with a NaN or an infinity


def verify(
    expected: Path, actual: Path, entries: Path | None, dtype: str | None, checkpoint: Callable[[], None] = never_cancel
) -> list[FileCheck]:
    try:
        expected, actual = (local_copy(path, LoadContext(checkpoint)) for path in (expected, actual))
        entries = entries and local_copy(entries, LoadContext(checkpoint))
        for path in (expected, actual):
            path.stat()
        if not (expected.is_dir() or actual.is_dir()):
            return [_check(expected.name, expected, actual, dtype, checkpoint)]
        if not (expected.is_dir() and actual.is_dir()):
            raise file_error(actual if expected.is_dir() else expected, _("it is a file, and the other is a folder"))
        checks = [
            _check(name, expected / name, actual / name, dtype, checkpoint)
            for entry in (_listed(entries) if entries else [""])
            for name in sorted({*_files(expected, entry), *_files(actual, entry)}, key=natural_key)
            or ([entry] if entry else [])  # a listed file that neither side has is still reported
        ]
    except OSError as error:
        raise file_error(error.filename or expected, error) from error
    if not entries and not any(check.expected_size is not None for check in checks):
        raise file_error(expected, _("the folder holds no files to compare"))
    return checks


def _listed(path: Path) -> list[str]:
    entries = list(
        dict.fromkeys(filter(None, (line.strip().replace("\\", "/") for line in log_text(path).split("\n"))))
    )
    for entry in entries:
        if entry.startswith("/") or ".." in entry.split("/") or ":" in entry:
            raise file_error(path, _("{text!r} does not name a subfolder").format(text=entry))
    if not entries:
        raise file_error(path, _("the file is empty"))
    return [str(PurePosixPath(entry)) for entry in entries]


def _files(root: Path, entry: str) -> Iterator[str]:
    def fail(error: OSError) -> None:
        raise error

    if (root / entry).is_file():
        yield entry
    for folder, folders, files in (
        os.walk(root / entry, onerror=fail, followlinks=True) if (root / entry).is_dir() else ()
    ):
        real = Path(os.path.realpath(folder))  # a link back up would loop
        folders[:] = [name for name in folders if not real.is_relative_to(os.path.realpath(Path(folder, name)))]
        yield from (Path(folder, name).relative_to(root).as_posix() for name in files if name != ".DS_Store")


def _check(name: str, expected: Path, actual: Path, dtype: str | None, checkpoint: Callable[[], None]) -> FileCheck:
    old, new = (ByteRange.of_file(path) if path.exists() and not path.is_dir() else None for path in (expected, actual))
    check = FileCheck(name, Status.MISSING, old.size if old else None, new.size if new else None)
    if not (old and new):
        return check
    shared_bytes, errors = min(old.size, new.size), _Errors(dtype) if dtype else None
    for at in range(0, shared_bytes, _PIECE_BYTES):
        checkpoint()
        pieces = [file.read(at, min(_PIECE_BYTES, shared_bytes - at)) for file in (old, new)]
        if check.first_offset is None and pieces[0] != pieces[1]:
            check.first_offset = at + int(
                np.argmax(np.frombuffer(pieces[0], np.uint8) != np.frombuffer(pieces[1], np.uint8))
            )
        if errors:
            errors.add(*pieces)
        elif check.first_offset is not None:
            break
    if check.first_offset is None and old.size != new.size:
        check.first_offset = shared_bytes
    check.status = Status.SAME if check.first_offset is None else Status.DIFFERENT
    # A file that is no whole number of elements is of another type.
    if errors and old.size % errors.item_bytes == 0 and shared_bytes >= errors.item_bytes:
        errors.fill(check)
    return check


class _Errors:
    def __init__(self, dtype: str) -> None:
        self._is_brain_float = dtype == "bfloat16"
        self._type = np.dtype("uint16" if self._is_brain_float else dtype).newbyteorder("<")
        self.item_bytes = self._type.itemsize
        self._differing = self._not_finite = 0
        self._largest: float | None = None
        self._sums = np.zeros(3)  # of the products: old × new, old × old, new × new

    def add(self, old_bytes: bytes, new_bytes: bytes) -> None:
        old_bits, new_bits = (
            np.frombuffer(data, f"<u{self.item_bytes}", len(data) // self.item_bytes) for data in (old_bytes, new_bytes)
        )
        with np.errstate(all="ignore"):
            old, new = self._values(old_bits), self._values(new_bits)
            is_finite, differs = np.isfinite(old) & np.isfinite(new), old_bits != new_bits
            self._differing += int(differs.sum())
            self._not_finite += int((differs & ~is_finite).sum())
            old, new = old[is_finite], new[is_finite]
            if len(old):
                self._largest = max(self._largest or 0, float(np.abs(old - new).max()))
                self._sums += (old * new).sum(), (old * old).sum(), (new * new).sum()

    def _values(self, bits: NDArray[Any]) -> NDArray[np.float64]:
        return (
            (bits.astype(np.uint32) << 16).view(np.float32) if self._is_brain_float else bits.view(self._type)
        ).astype(np.float64)

    def fill(self, check: FileCheck) -> None:
        product, *squares = self._sums.tolist()
        norms = math.sqrt(squares[0]) * math.sqrt(squares[1])
        check.first_index = None if check.first_offset is None else check.first_offset // self.item_bytes
        check.differing, check.not_finite = self._differing, self._not_finite
        check.max_error = self._largest if self._largest is None or math.isfinite(self._largest) else None
        check.cosine = max(-1.0, min(1.0, product / norms)) if 0 < norms < math.inf else None
