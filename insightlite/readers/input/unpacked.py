"""Our own folder for what had to be unpacked: one entry for each state of a packed file."""

import contextlib
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import xxhash

from insightlite.support.errors import cause_of, file_error
from insightlite.support.folders import cache_dir, cache_limit_bytes
from insightlite.support.i18n import _

MAX_BYTES = 64 * 10**9
# Traces pack to a thirtieth or so; deflate can reach a thousandth, but only on one byte repeated.
MAX_EXPANSION, FREE_BYTES = 500, 200 * 10**6

_IN_USE_S = 3600  # an entry this fresh may be open in a window
_SAMPLE_BYTES = 64 * 1024


def unpacked_folder(packed: Path, fill: Callable[[Path], None]) -> Path:
    """`fill` writes into an empty folder, which appears under its final name only when it is complete."""
    status, digest = packed.stat(), xxhash.xxh3_128(os.fsencode(packed.resolve()))
    digest.update(repr((status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode())
    with packed.open("rb") as file:  # Windows has no ctime that a copy cannot restore
        digest.update(file.read(_SAMPLE_BYTES))
        file.seek(max(0, status.st_size - _SAMPLE_BYTES))
        digest.update(file.read())
    try:
        return _entry(cache_dir() / "unpacked" / digest.hexdigest()[:20], fill)
    except OSError:
        try:
            return _entry(Path(_spare_folder().name) / digest.hexdigest()[:20], fill)
        except OSError as error:
            raise file_error(packed, _("it could not be unpacked: {cause}").format(cause=cause_of(error))) from error


@cache
def _spare_folder() -> "tempfile.TemporaryDirectory[str]":
    """For a cache that is full or read-only. It goes when the program ends."""
    return tempfile.TemporaryDirectory(prefix="insightlite-", ignore_cleanup_errors=True)


def _entry(entry: Path, fill: Callable[[Path], None]) -> Path:
    if entry.is_dir():
        with contextlib.suppress(OSError):
            os.utime(entry)
        return entry
    entry.parent.mkdir(parents=True, exist_ok=True)
    trim_unpacked(cache_limit_bytes(), _IN_USE_S)
    draft = entry.with_name(f"draft-{secrets.token_hex(6)}")
    draft.mkdir(mode=0o700)
    try:
        fill(draft)
        if not entry.is_dir():  # another process may have been faster
            draft.rename(entry)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return entry


def trim_unpacked(limit_bytes: int, spared_s: float) -> int:
    """Removes the entries that were used longest ago. Returns the bytes freed."""
    kept_bytes = freed_bytes = 0
    with contextlib.suppress(OSError):
        entries = {entry: entry.stat().st_mtime for entry in (cache_dir() / "unpacked").iterdir()}
        for entry in sorted(entries, key=entries.__getitem__, reverse=True):
            size, is_draft = (
                sum(f.stat().st_size for f in entry.rglob("*") if f.is_file()),
                entry.name.startswith("draft"),
            )
            kept_bytes += size
            if (kept_bytes > limit_bytes or is_draft) and time.time() - entries[entry] >= (
                _IN_USE_S if is_draft else spared_s
            ):
                # Renamed first, so that a half-removed entry is never taken for a whole one.
                shutil.rmtree(entry.rename(entry.with_name(f"draft-{secrets.token_hex(6)}")), ignore_errors=True)
                freed_bytes += size
    return freed_bytes


def check_expansion(packed: Path, packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > min(MAX_BYTES, max(FREE_BYTES, MAX_EXPANSION * packed_bytes)):
        cause = _(
            "it unpacks to over {times} times its size, or to over {size} GB. If that is right, unpack it yourself"
        )
        raise file_error(packed, cause.format(times=MAX_EXPANSION, size=MAX_BYTES // 10**9))
