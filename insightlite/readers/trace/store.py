"""Named, append-only byte files that columns are written to and mapped from."""

import contextlib
import mmap
import threading
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import numpy as np
from numpy.typing import NDArray

from insightlite.support import system

Bytes = NDArray[np.uint8]


class Store(Protocol):
    def append(self, name: str, data: NDArray[Any]) -> int:
        """Returns the offset at which the data begins."""

    def read(self, name: str, offset: int, size: int) -> Bytes: ...

    def map(self, name: str) -> Bytes:
        """The whole of a finished file, read-only."""

    def discard(self, name: str) -> None: ...

    def close(self) -> None: ...


class MemoryStore:
    def __init__(self) -> None:
        self._files: dict[str, bytearray] = {}

    def append(self, name: str, data: NDArray[Any]) -> int:
        file = self._files.setdefault(name, bytearray())
        file += data.view(np.uint8).data
        return len(file) - data.nbytes

    def read(self, name: str, offset: int, size: int) -> Bytes:
        return self.map(name)[offset : offset + size]

    def map(self, name: str) -> Bytes:
        return np.frombuffer(memoryview(self._files[name]).toreadonly(), np.uint8)

    def discard(self, name: str) -> None:
        self._files.pop(name, None)

    def close(self) -> None:
        pass


class FolderStore:
    """Writes with system calls, not through a mapping: there a full disk would be a crash, not an error."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_temporary = False  # the folder goes while its columns are still in use
        self._writing: dict[str, BinaryIO] = {}
        self._reading: dict[tuple[str, int], BinaryIO] = {}  # by name and thread

    def append(self, name: str, data: NDArray[Any]) -> int:
        if name not in self._writing:
            self._writing[name] = (self.folder / name).open("xb")
        file = self._writing[name]
        offset = file.tell()
        file.write(data.view(np.uint8).data)
        file.flush()
        return offset

    def read(self, name: str, offset: int, size: int) -> Bytes:
        data = np.empty(size, np.uint8)
        if (key := (name, threading.get_ident())) not in self._reading:
            self._reading[key] = (self.folder / name).open("rb")
        self._reading[key].seek(offset)
        if self._reading[key].readinto(data.data) != size:  # type: ignore[attr-defined]
            raise OSError(f"{name} is too short")
        return data

    def map(self, name: str) -> Bytes:
        if self.is_temporary and system.IS_WINDOWS:  # a mapped file could not be deleted
            return np.frombuffer((self.folder / name).read_bytes(), np.uint8)
        with (self.folder / name).open("rb") as file:
            if not file.seek(0, 2):
                return np.empty(0, np.uint8)
            return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)

    def discard(self, name: str) -> None:
        with contextlib.suppress(OSError):
            for key in [key for key in self._reading if key[0] == name]:
                self._reading.pop(key).close()
            if name in self._writing:
                self._writing.pop(name).close()
            (self.folder / name).unlink()

    def close(self) -> None:
        while self._reading:
            self._reading.popitem()[1].close()
        while self._writing:
            with contextlib.suppress(OSError):  # every append was flushed, or has already failed
                self._writing.popitem()[1].close()
