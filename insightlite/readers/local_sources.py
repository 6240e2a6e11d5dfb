"""Source files on this machine, for profiles that embed none."""

import contextlib
import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, takewhile
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from insightlite.model.code import base_name, normal_path
from insightlite.model.run import collectors_folder
from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.files.text import decode_source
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


def located_maps(recorded: str, located: Path, run_path: Path) -> dict[str, str]:
    """What to remember: the folder, and the file itself if it has another name here."""
    path = normal_path(recorded)
    maps = {posixpath.dirname(path): str(located.parent)}
    if base_name(recorded) != located.name:
        maps[path] = str(located)
    prefix = "" if _is_absolute(path) else _project_prefix(run_path)
    return {prefix + place: local for place, local in maps.items()}


def _project_prefix(run_path: Path) -> str:
    """Every project has a `kernel/kernel.cpp`, so a relative path holds only for the runs in one folder."""
    collected = collected.parent if (collected := collectors_folder(run_path)) else None
    return f"{(collected or (run_path if run_path.is_dir() else run_path.parent)).as_posix()}/./"


def _is_absolute(path: str) -> bool:
    return PurePosixPath(path).is_absolute() or PureWindowsPath(path).is_absolute()


def find_source(
    recorded: str, run_path: Path, maps: Mapping[str, str], found: Iterable[Path] = ()
) -> LocalSource | None:
    """Where the path says comes before any guess. A relative one says little, so the profile's own folders go first.

    `found` are this profile's other files on this machine: sources are often copied into one folder.
    """
    path = normal_path(recorded)
    prefix = _project_prefix(run_path)
    maps = {place.removeprefix(prefix): local for place, local in maps.items()}
    stated: list[Path] = []
    if not _is_absolute(path) and not path.startswith(".."):
        stated = [folder / path for folder in _folders_around(run_path)]
    stated += _mapped(path, maps)
    if Path(recorded).is_absolute() and not path.startswith("//"):  # a network share would be contacted
        stated.append(Path(recorded))
    in_one_folder = (other.with_name(base_name(path)) for other in found)
    return _first_source(recorded, chain(stated, _neighbours(path, maps), _beside(path, run_path), in_one_folder))


def _mapped(path: str, maps: Mapping[str, str]) -> Iterator[Path]:
    for old in sorted(maps, key=len, reverse=True):
        place = normal_path(old).rstrip("/")
        if path == place or path.startswith(place + "/") or not old:
            yield Path(maps[old], path.removeprefix(place if old else "").lstrip("/"))


def _neighbours(path: str, maps: Mapping[str, str]) -> Iterator[Path]:
    """Where it lies from a located folder, as it did on the machine that built it."""
    parts = path.split("/")
    for old, local in maps.items():
        folder = normal_path(old).split("/")
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(folder, parts[:-1], strict=False))))
        # A relative path begins at the project. Absolute ones must share more than a top folder.
        is_one_project = shared > 2 if parts[0] == "" or ":" in parts[0] else folder[0] != "" and ":" not in folder[0]
        if old and is_one_project and len(folder) - shared <= _LEVELS_UP:
            yield Path(os.path.normpath(Path(local, *[".."] * (len(folder) - shared), *parts[shared:])))


def _folders_around(run_path: Path) -> list[Path]:
    return [run_path, *list(run_path.parents)[:_LEVELS_UP]]


def _first_source(recorded: str, paths: Iterable[Path]) -> LocalSource | None:
    for path in paths if Path(recorded).suffix.lower() in _SOURCE_SUFFIXES else ():
        with contextlib.suppress(InputError, ValueError):
            return read_source(path)
    return None


def _beside(path: str, run_path: Path) -> Iterator[Path]:
    parts = [part for part in path.split("/") if part not in ("", ".", "..") and ":" not in part]
    for length in range(min(_TRAILING_PARTS, len(parts)), 0, -1):
        for folder in _folders_around(run_path):
            yield folder.joinpath(*parts[-length:])
