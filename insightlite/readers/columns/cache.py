"""The column cache.

An entry is a folder `<place>-<content>-<random>`. It counts only once it has a manifest, which is written
last, atomically, and holds a checksum of every file. No two loads share a folder and no file is ever
rewritten, so there is nothing to lock.
"""

import contextlib
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import msgspec
import xxhash

from insightlite import __version__
from insightlite.readers.columns.layout import Layout
from insightlite.readers.columns.store import FolderStore, StoreError
from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.input.unpacked import trim_unpacked
from insightlite.support.errors import file_error
from insightlite.support.files import write_atomically
from insightlite.support.folders import cache_dir, cache_limit_bytes

# Raise it when the files, the layout, or what a parser makes of a trace changes.
FORMAT_VERSION = 5

_MANIFEST = "manifest"
_LAYOUT = "layout"
_ENTRY_NAME = re.compile(r"[0-9a-f]{16}-[0-9a-f]{32}-[0-9a-f]{8}")
_ABANDONED_AFTER_S = 600
_SAMPLES, _SAMPLE_BYTES = 256, 4096


class CacheKey(NamedTuple):
    place: str  # which files
    content: str  # in which state


class _Manifest(msgspec.Struct):
    version: int
    checksums: dict[str, str]


def key_of(sources: Sequence[ByteRange], reading: str) -> CacheKey:
    """`reading` names whatever else decides the result."""
    place, content = (xxhash.xxh3_64(), xxhash.xxh3_128(os.fsencode(f"{FORMAT_VERSION} {__version__} {reading}")))
    for source in sources:
        try:
            status = source.path.stat()
        except OSError as error:
            raise file_error(source.path, error) from error
        place.update(os.fsencode(source.path.resolve()) + b"\0")
        # Copying tools restore mtime but cannot restore ctime. Windows has no such ctime, hence the samples.
        stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
        content.update(repr((source.offset, source.size, stamp)).encode())
        samples = max(4, _SAMPLES // len(sources))
        for index in range(samples + 1):
            content.update(source.read(max(0, source.size - _SAMPLE_BYTES) * index // samples, _SAMPLE_BYTES))
    return CacheKey(place.hexdigest(), content.hexdigest())


class ColumnCache:
    def __init__(self) -> None:
        self.folder = cache_dir() / "columns"

    def find(self, key: CacheKey, checkpoint: Callable[[], None]) -> tuple[Layout, FolderStore] | None:
        for entry in self._entries(f"{key.place}-{key.content}"):
            if not _is_published(entry):
                continue
            try:
                manifest = msgspec.json.decode((entry / _MANIFEST).read_bytes(), type=_Manifest)
                if manifest == _Manifest(FORMAT_VERSION, _checksums(entry, checkpoint)):
                    layout = msgspec.msgpack.decode((entry / _LAYOUT).read_bytes(), type=Layout)
                    with contextlib.suppress(OSError):
                        os.utime(entry / _MANIFEST)  # the least recently used entry goes first
                    return layout, FolderStore(entry)
            except (OSError, UnicodeError, msgspec.DecodeError):
                pass
            remove_folder(entry)
        return None

    def new_entry(self, key: CacheKey) -> FolderStore:
        entry = self.folder / f"{key.place}-{key.content}-{secrets.token_hex(4)}"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            entry.mkdir(mode=0o700)
        except OSError as error:
            raise StoreError(str(error)) from error
        return FolderStore(entry)

    def publish(self, key: CacheKey, entry: Path, layout: Layout, checkpoint: Callable[[], None]) -> bool:
        try:
            (entry / _LAYOUT).write_bytes(msgspec.msgpack.encode(layout))
            if _size_of(entry) > cache_limit_bytes():
                return False
            manifest = _Manifest(FORMAT_VERSION, _checksums(entry, checkpoint))
            # Earlier states of the same files will not be asked for again.
            superseded = [other for other in self._entries(key.place) if _is_published(other)]
            write_atomically(entry / _MANIFEST, msgspec.json.encode(manifest))
        except (OSError, UnicodeError):
            return False
        for other in superseded:
            remove_folder(other)
        self._trim(cache_limit_bytes())
        return True

    def clear(self) -> int:
        """Returns the bytes freed. Loads under way keep their folders."""
        before = self.size_bytes()
        self._trim(0)
        return max(0, before - self.size_bytes()) + trim_unpacked(0, 0)

    def size_bytes(self) -> int:
        return sum(map(_size_of, self._entries()))

    def _trim(self, limit_bytes: int) -> None:
        kept_bytes = 0
        for entry in sorted(self._entries(), key=_last_touched, reverse=True):
            if _is_published(entry):
                kept_bytes += _size_of(entry)
                if kept_bytes > limit_bytes:
                    remove_folder(entry)
            else:
                remove_if_abandoned(entry)

    def _entries(self, prefix: str = "") -> list[Path]:
        try:
            return [p for p in self.folder.iterdir() if _ENTRY_NAME.fullmatch(p.name) and p.name.startswith(prefix)]
        except OSError:
            return []


def remove_folder(folder: Path) -> None:
    """Windows refuses to delete a mapped file. What stays has no manifest and is swept up later."""
    with contextlib.suppress(OSError):
        (folder / _MANIFEST).unlink()
    shutil.rmtree(folder, ignore_errors=True)


def remove_if_abandoned(folder: Path) -> None:
    if time.time() - _last_touched(folder) > _ABANDONED_AFTER_S:
        remove_folder(folder)


def _is_published(entry: Path) -> bool:
    return os.access(entry / _MANIFEST, os.F_OK)


def _statuses(folder: Path) -> list[os.stat_result]:
    try:
        return [file.stat() for file in folder.iterdir()] or [folder.stat()]
    except OSError:
        return []


def _size_of(folder: Path) -> int:
    return sum(status.st_size for status in _statuses(folder))


def _last_touched(folder: Path) -> float:
    return max((status.st_mtime for status in _statuses(folder)), default=time.time())


def _checksums(entry: Path, checkpoint: Callable[[], None]) -> dict[str, str]:
    def checksum(path: Path) -> str:
        digest, buffer = xxhash.xxh3_64(), memoryview(bytearray(1 << 19))
        with path.open("rb", buffering=0) as file:
            while size := file.readinto(buffer):
                digest.update(buffer[:size])
                checkpoint()
        return digest.hexdigest()

    files = [path for path in entry.iterdir() if path.name != _MANIFEST]
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return dict(zip((path.name for path in files), pool.map(checksum, files), strict=True))
