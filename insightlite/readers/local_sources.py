"""Source files on this machine, for profiles that embed none."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.input.text import decode_source
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _

MAX_SOURCE_BYTES = 10 * 2**20

# A profile may name any path, so only files that look like source are read unasked.
_SOURCE_SUFFIXES = {".asc", ".c", ".cc", ".cce", ".cpp", ".cppm", ".cu", ".cxx", ".h", ".hpp", ".inc", ".inl", ".py"}
_LEVELS_UP = 5
_TRAILING_PARTS = 4


class LocalSource(NamedTuple):
    path: Path
    text: str


def read_source(path: Path) -> LocalSource:
    file = ByteRange.of_file(path)
    if file.size > MAX_SOURCE_BYTES:
        raise file_error(path, _("too large for a source file"))
    return LocalSource(path, decode_source(file.read()))


def find_source(recorded: str, run_path: Path, hints: Sequence[Path] = ()) -> LocalSource | None:
    """Tries the recorded path, the folders of files that the user located, and those around the profile."""
    if Path(recorded).suffix.lower() in _SOURCE_SUFFIXES:
        for path in _candidates(recorded, run_path, hints):
            with contextlib.suppress(InputError, ValueError):
                return read_source(path)
    return None


def _candidates(recorded: str, run_path: Path, hints: Sequence[Path]) -> Iterator[Path]:
    spelt = recorded.replace("\\", "/")
    if Path(recorded).is_absolute() and not spelt.startswith("//"):  # a network share would be contacted
        yield Path(recorded)
    parts = [part for part in spelt.split("/") if part not in ("", ".", "..") and ":" not in part]
    folders = [*hints, run_path, *list(run_path.parents)[:_LEVELS_UP]]
    for length in range(min(_TRAILING_PARTS, len(parts)), 0, -1):
        for folder in folders:
            yield folder.joinpath(*parts[-length:])
