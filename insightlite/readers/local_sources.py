"""Source files on this machine, for profiles that embed none."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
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


def folder_map(recorded: str, located: Path) -> tuple[str, str]:
    """The recorded folder and the local one, less what their ends share: it then fits the project's other files."""
    theirs, ours = recorded.replace("\\", "/").split("/")[:-1], located.parent
    while len(theirs) > 2 and theirs[-1] == ours.name:
        theirs, ours = theirs[:-1], ours.parent
    return "/".join(theirs), str(ours)


def mapped_source(recorded: str, maps: Mapping[str, str]) -> LocalSource | None:
    """Only where the path says, never by a guess."""
    spelt = recorded.replace("\\", "/")
    paths = [
        Path(maps[old], spelt.removeprefix(old).lstrip("/"))
        for old in sorted(maps, key=len, reverse=True)
        if spelt.startswith(old + "/") or not old
    ]
    if Path(recorded).is_absolute() and not spelt.startswith("//"):  # a network share would be contacted
        paths.append(Path(recorded))
    return _first_source(recorded, paths)


def find_source(recorded: str, run_path: Path, maps: Mapping[str, str]) -> LocalSource | None:
    """Tries the user's maps, the recorded path, and the folders around the profile."""
    return mapped_source(recorded, maps) or _first_source(recorded, _beside(recorded, run_path))


def _first_source(recorded: str, paths: Iterable[Path]) -> LocalSource | None:
    for path in paths if Path(recorded).suffix.lower() in _SOURCE_SUFFIXES else ():
        with contextlib.suppress(InputError, ValueError):
            return read_source(path)
    return None


def _beside(recorded: str, run_path: Path) -> Iterator[Path]:
    spelt = recorded.replace("\\", "/")
    parts = [part for part in spelt.split("/") if part not in ("", ".", "..") and ":" not in part]
    folders = [run_path, *list(run_path.parents)[:_LEVELS_UP]]
    for length in range(min(_TRAILING_PARTS, len(parts)), 0, -1):
        for folder in folders:
            yield folder.joinpath(*parts[-length:])
