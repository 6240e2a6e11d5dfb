"""Finding the runs at, under or around a path."""

import os
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from insightlite.model.run import Run
from insightlite.readers.catalog import READERS
from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.input.diagnosis import why_unreadable
from insightlite.readers.input.folder import Folder, natural_key
from insightlite.support.errors import InputError, file_error, never_cancel
from insightlite.support.i18n import _

MAX_FOLDERS = 20_000

_RAW_DATA = {"dump", "tmp_dump"}
_SKIPPED = {*_RAW_DATA, "__MACOSX", "__pycache__", "node_modules", "site-packages"}
_PROFILE_NAMES = ("visualize_data.bin", "trace.json")


@dataclass(frozen=True)
class Found:
    root: Path
    runs: list[Run]  # by path, never empty
    is_complete: bool = True  # False if the search stopped at MAX_FOLDERS

    @property
    def newest(self) -> Run:
        return max(reversed(self.runs), key=lambda run: run.recorded_at)


def find_runs(path: Path, checkpoint: Callable[[], None] = never_cancel) -> Found:
    """Raises InputError, saying why, if there is none."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (resolving links would change the names that the user knows)
    try:
        if not path.exists():
            raise file_error(path, _("no such file or folder"))
        try:
            return _search(path, checkpoint) if path.is_dir() else _of_file(path)
        except InputError:
            if enclosing := _enclosing(path):
                return _search(enclosing, checkpoint)
            raise
    except OSError as error:
        raise file_error(error.filename or path, error) from error


def _of_file(path: Path) -> Found:
    for reader in READERS:
        if run := reader.run_of_file(path):
            return Found(path, [run])
    raise file_error(path, why_unreadable(ByteRange.of_file(path)))


def _enclosing(path: Path) -> Path | None:
    """For a part of a run that is no run itself (raw logs, a core's CSVs), the run's folder."""
    for folder in (path, path.parent):
        if folder.name in _RAW_DATA:
            return folder.parent
    if path.suffix == ".csv" and "_exe" in path.stem:
        return _enclosing(path.parent) if not (path.parent / "trace.json").exists() else path.parent
    if path.is_dir() and any(path.glob("*_exe*.csv")):
        return path.parent
    return None


def _search(root: Path, checkpoint: Callable[[], None]) -> Found:
    """Breadth first, so that a search that hits its limit has found the nearest runs."""
    top = Folder.listed(root)
    waiting = deque([root])
    seen: set[Path] = set()
    runs: dict[Path, Run] = {}
    suspect: Path | None = None
    while waiting and len(seen) < MAX_FOLDERS:
        checkpoint()
        path = waiting.popleft()
        try:
            if (real := path.resolve()) in seen:
                continue
            seen.add(real)
            folder = Folder.listed(path)
            skipped = set(_SKIPPED)
            for reader in READERS:
                found, owned = reader.runs_in(folder)
                for run in found:
                    runs.setdefault(run.path, run)  # the earlier reader wins
                skipped |= owned
        except OSError:
            continue
        suspect = suspect or next((path / name for name in _PROFILE_NAMES if name in folder.files), None)
        waiting += (path / name for name in folder.folders if name not in skipped and not name.startswith("."))
    if runs:
        return Found(root, sorted(runs.values(), key=lambda run: natural_key(str(run.path))), not waiting)
    if suspect:
        raise file_error(suspect, why_unreadable(ByteRange.of_file(suspect)))
    raise file_error(root, _why_none(top, gave_up=bool(waiting)))


def _why_none(folder: Folder, gave_up: bool) -> str:
    if gave_up:
        return _("no profile in the first {count:,} folders. Choose a folder nearer to it").format(count=MAX_FOLDERS)
    if not folder.files and not folder.folders:
        return _("the folder is empty")
    if _RAW_DATA & set(folder.folders):
        return _("it holds only raw logs. Export them with `msprof op simulator --export=<this folder>/dump`")
    return _("no profile in this folder. Expected an OPPROF_* folder from `msprof op [simulator]`")
