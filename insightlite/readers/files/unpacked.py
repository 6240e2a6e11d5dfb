"""Our own folder for what had to be unpacked: one entry for each state of a packed file."""

import os
from collections.abc import Callable
from pathlib import Path

import xxhash

from insightlite.readers.files.byte_range import ByteRange
from insightlite.support import disk_cache
from insightlite.support.errors import cause_of, file_error
from insightlite.support.i18n import _
from insightlite.support.system import without_length_limit

MAX_BYTES = 64 * 10**9
# Traces pack to a thirtieth or so; deflate can reach a thousandth, but only on one byte repeated.
MAX_EXPANSION, FREE_BYTES = 500, 200 * 10**6

_SAMPLES = 16


def unpacked_folder(packed: Path, fill: Callable[[Path], None]) -> Path:
    """`fill` writes into an empty folder, which appears under its final name only when it is complete."""
    digest = xxhash.xxh3_64(os.fsencode(packed.resolve()) + ByteRange.of_file(packed).state(_SAMPLES))

    def entry_in(root: Path) -> Path:
        entry = without_length_limit(root) / disk_cache.UNPACKED / digest.hexdigest()
        if not entry.is_dir():
            with disk_cache.draft_in(entry.parent) as draft:
                fill(draft)
                disk_cache.publish(draft, entry)
        disk_cache.mark_used(entry)
        return entry

    try:
        return disk_cache.in_writable_folder(entry_in)
    except OSError as error:
        raise file_error(packed, _("it could not be unpacked: {cause}").format(cause=cause_of(error))) from error


def check_expansion(packed: Path, packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > min(MAX_BYTES, max(FREE_BYTES, MAX_EXPANSION * packed_bytes)):
        cause = _(
            "it unpacks to over {times} times its size, or to over {size} GB. If that is right, unpack it yourself"
        )
        raise file_error(packed, cause.format(times=MAX_EXPANSION, size=MAX_BYTES // 10**9))
