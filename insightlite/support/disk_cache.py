"""The cache on disk: a folder for each entry, of which the least recently used go first."""

import contextlib
import os
import re
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from insightlite.support.folders import cache_dir, cache_limit_bytes
from insightlite.support.system import without_length_limit

Result = TypeVar("Result")

COLUMNS, UNPACKED, REMOTE = "columns", "unpacked", "remote"
# An open profile goes on reading its unpacked or fetched files by name. Mapped columns outlive their names.
_SPARED_FOR_S = {COLUMNS: 0, UNPACKED: 3600, REMOTE: 3600}
_ABANDONED_AFTER_S = 3600
_UNWANTED = 10**9  # the time of last use that marks an entry which could not be removed
_DRAFT = "draft-"
_OWN_NAME = re.compile(rf"({_DRAFT})?[0-9a-f-]{{12,}}")
_SPARE_PREFIX = "insightlite-spare-"


def in_writable_folder(work: Callable[[Path], Result]) -> Result:
    """Runs it in the cache folder; if that is full or read-only, in the spare one."""
    try:
        return work(cache_dir())
    except OSError:
        return work(spare_folder())


def spare_folder() -> Path:
    """A temporary folder that goes when the program ends."""
    return Path(_spare_in(tempfile.gettempdir()).name)


@cache
def _spare_in(parent: str) -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix=_SPARE_PREFIX, dir=parent, ignore_cleanup_errors=True)


@contextlib.contextmanager
def draft_in(area: Path) -> Iterator[Path]:
    """An empty folder, which is removed unless it has been published."""
    area.mkdir(parents=True, exist_ok=True)
    draft = _draft_name(area)
    draft.mkdir(mode=0o700)
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def publish(draft: Path, entry: Path) -> None:
    """An entry appears under its name only when it is complete."""
    try:
        draft.rename(entry)
    except OSError:
        if not entry.is_dir():  # else another process was faster
            raise
    mark_used(entry)
    trim(cache_limit_bytes())


def mark_used(entry: Path) -> None:
    with contextlib.suppress(OSError):
        os.utime(entry)


def remove(entry: Path) -> int:
    """Returns the bytes that stay: Windows deletes no mapped file. They go at a later trim, unless used again."""
    with contextlib.suppress(OSError):
        entry = entry.rename(_draft_name(entry.parent))  # so that a half-removed one is never taken for whole
        shutil.rmtree(without_length_limit(entry), ignore_errors=True)
    with contextlib.suppress(OSError):
        os.utime(entry, (_UNWANTED, _UNWANTED))
        return size_of(entry)
    return 0


def size_of(entry: Path) -> int:
    return sum(file.stat().st_size for file in without_length_limit(entry).rglob("*") if file.is_file())


class Trimmed(NamedTuple):
    freed_bytes: int
    in_use_bytes: int  # were to go, but could not


def trim(limit_bytes: int, spares_open: bool = True) -> Trimmed:
    """Loads under way keep their drafts."""
    kept_bytes = freed_bytes = in_use_bytes = 0
    with contextlib.suppress(OSError):  # another process is trimming too
        entries = (entry for area in _SPARED_FOR_S for entry in (cache_dir() / area).glob("*"))
        used_at = {entry: entry.stat().st_mtime for entry in entries if _OWN_NAME.fullmatch(entry.name)}
        for entry in sorted(used_at, key=used_at.__getitem__, reverse=True):
            size, idle_s = size_of(entry), time.time() - used_at[entry]
            if entry.name.startswith(_DRAFT) or used_at[entry] == _UNWANTED:
                must_go = idle_s > _ABANDONED_AFTER_S
            else:
                kept_bytes += size
                must_go = kept_bytes > limit_bytes and not (
                    spares_open and max(0, idle_s) < _SPARED_FOR_S[entry.parent.name]
                )
            if must_go:
                left = remove(entry)
                freed_bytes, in_use_bytes = freed_bytes + size - left, in_use_bytes + left
    return Trimmed(freed_bytes, in_use_bytes)


def clear() -> Trimmed:
    return trim(0, spares_open=False)


def _draft_name(area: Path) -> Path:
    return area / f"{_DRAFT}{secrets.token_hex(6)}"
