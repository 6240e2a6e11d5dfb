"""The column cache.

An entry is a folder `<place>-<content>`. It appears under that name only when it is complete, with a manifest
that holds a checksum of every file. No two loads share a draft and no file is ever rewritten, so there is
nothing to lock.
"""

import contextlib
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import msgspec
import xxhash

from insightlite import __version__
from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.trace.layout import Layout
from insightlite.readers.trace.store import FolderStore
from insightlite.support import disk_cache
from insightlite.support.folders import cache_dir, cache_limit_bytes

# Raise it when the files, the layout, or what a parser makes of a trace changes.
FORMAT_VERSION = 9

_MANIFEST = "manifest"
_LAYOUT = "layout"
_SAMPLES = 256


class CacheKey(NamedTuple):
    place: str  # which files
    content: str  # in which state


def key_of(sources: Sequence[ByteRange], reading: str, checkpoint: Callable[[], None]) -> CacheKey:
    """`reading` names whatever else decides the result."""
    place, content = (xxhash.xxh3_64(), xxhash.xxh3_128(os.fsencode(f"{FORMAT_VERSION} {__version__} {reading}")))
    for source in sources:
        content.update(source.state(max(4, _SAMPLES // len(sources)), checkpoint))
        place.update(os.fsencode(source.path.resolve()) + b"\0")
    return CacheKey(place.hexdigest(), content.hexdigest())


def columns_folder() -> Path:
    return cache_dir() / disk_cache.COLUMNS


def find(key: CacheKey, checkpoint: Callable[[], None]) -> tuple[Layout, FolderStore] | None:
    """A damaged entry is removed."""
    entry = _entry_of(key)
    with contextlib.suppress(OSError, UnicodeError, msgspec.DecodeError):
        if msgspec.json.decode((entry / _MANIFEST).read_bytes()) == _checksums(entry, checkpoint):
            disk_cache.mark_used(entry)
            return msgspec.msgpack.decode((entry / _LAYOUT).read_bytes(), type=Layout), FolderStore(entry)
    disk_cache.remove(entry)
    return None


def keep(key: CacheKey, store: FolderStore, layout: Layout, checkpoint: Callable[[], None]) -> FolderStore:
    """Returns the store where it then is. Windows cannot move mapped files, so this comes before mapping."""
    draft = store.folder
    with contextlib.suppress(OSError, UnicodeError):
        (draft / _LAYOUT).write_bytes(msgspec.msgpack.encode(layout))
        if disk_cache.size_of(draft) <= cache_limit_bytes():
            (draft / _MANIFEST).write_bytes(msgspec.json.encode(_checksums(draft, checkpoint)))
            for earlier in set(columns_folder().glob(f"{key.place}-*")) - {_entry_of(key)}:
                disk_cache.remove(earlier)  # no other state of these files will come back
            disk_cache.publish(draft, _entry_of(key))
    return store if draft.is_dir() else FolderStore(_entry_of(key))


def _entry_of(key: CacheKey) -> Path:
    return columns_folder() / f"{key.place}-{key.content}"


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
