"""Listing folders, and what their names say."""

import contextlib
import os
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

RAW_DATA = ("dump", "tmp_dump")
NEEDED_RAW_DATA = "op_basic_info.txt"  # without a container, nothing else names the chip
NOT_SEARCHED = ("__MACOSX", "__pycache__", "node_modules", "site-packages")
CORE_FOLDER = re.compile(r"core\d+(\.[a-z]+\d*)?")

_STAMPED_NAME = re.compile(r"(?:OPPROF|cannsim|npusim)_(\d{14})_.+")
_COLLECTORS_DEPTH = 4


def natural_key(text: str) -> list[str | int]:
    """Sorts core2 before core10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d{1,18})", text))]


def time_in_name(path: Path) -> float | None:
    for part in reversed(path.parts):
        if stamped := _STAMPED_NAME.fullmatch(part):
            with contextlib.suppress(ValueError, OSError):
                return datetime.strptime(stamped[1], "%Y%m%d%H%M%S").timestamp()
    return None


def recorded_at(path: Path) -> float:
    """A stamp in a folder's name survives copying, which the file's own time does not."""
    return time_in_name(path) or path.stat().st_mtime


def is_in_collectors_folder(path: Path) -> bool:
    """`msprof op` makes one folder for a run, with devices, kernels and launches below it."""
    return any(part.startswith("OPPROF_") for part in path.parts[-_COLLECTORS_DEPTH:])


def is_collectors_name(name: str) -> bool:
    """All that such a folder holds is of one profiling."""
    return name.startswith("OPPROF_") or _STAMPED_NAME.fullmatch(name) is not None


def is_named_like_a_run(path: Path) -> bool:
    return _STAMPED_NAME.fullmatch(path.name) is not None


@dataclass(frozen=True)
class Folder:
    path: Path
    files: list[str]
    folders: list[str]

    def file_named(self, name: str) -> Path | None:
        """In any letter case, gzipped or not."""
        found = (own for wanted in (name, name + ".gz") for own in self.files if own.lower() == wanted)
        return next((self.path / own for own in found), None)

    @staticmethod
    def listed(path: Path) -> "Folder":
        files, folders = [], []
        with os.scandir(path) as entries:
            for entry in entries:
                try:
                    if entry.is_dir():
                        folders.append(entry.name)
                    elif entry.is_file():
                        files.append(entry.name)
                except OSError:  # a link that loops, or leads somewhere forbidden
                    continue
        return Folder(path, sorted(files, key=natural_key), sorted(folders, key=natural_key))


def files_matching(folder: Path, pattern: str) -> list[Path]:
    """Those whose name begins so, in any letter case. A folder that cannot be listed has none."""
    try:
        return [folder / name for name in Folder.listed(folder).files if re.match(pattern, name, re.IGNORECASE)]
    except OSError:
        return []
