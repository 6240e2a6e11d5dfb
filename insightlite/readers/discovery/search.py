"""Finding the runs at, under or around a path."""

import contextlib
import os
import re
from collections import deque
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path

from insightlite.model.run import Archive, Mirror, Run
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery import passed_over
from insightlite.readers.discovery.catalog import READERS
from insightlite.readers.discovery.passed_over import PassedOver
from insightlite.readers.files.archives import is_archive, unpack_archive
from insightlite.readers.files.folder import (
    CORE_FOLDER,
    NOT_SEARCHED,
    RAW_DATA,
    Folder,
    is_collectors_name,
    natural_key,
)
from insightlite.readers.files.local_names import is_inside
from insightlite.readers.files.unreadable import what_is_read, why_unreadable
from insightlite.readers.formats.msprof.application.reader import run_around
from insightlite.readers.remote.fetch import sketch
from insightlite.readers.remote.listing import list_server
from insightlite.support.addresses import absolute, address_of
from insightlite.support.errors import InputError, file_error, missing, never_cancel
from insightlite.support.i18n import _

# Of those that hold no run. Past the second limit, only runs that are folders are still found.
MAX_FOLDERS, MAX_FILES = 5_000, 2_000

_SKIPPED = {*RAW_DATA, *NOT_SEARCHED}
_NOT_ON_A_DISK = {Path("/proc"), Path("/sys"), Path("/dev"), Path("/run")}
# In a folder only these are looked into. A file that is named is, whatever its name.
_CANDIDATE = re.compile(r"[^.]+|[^.].*\.(bin|json|csv|tsv|log|txt|out)(\.gz)?", re.IGNORECASE)
_ARCHIVE_NAME = re.compile(r".*\.(zip|tar|tgz|tar\.\w+)", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    root: Path
    runs: list[Run]  # by path; never empty, unless some were skipped
    is_complete: bool = True  # False if the search stopped at a limit
    unreadable: Sequence[PassedOver] = ()

    @property
    def shown_root(self) -> Path:
        return self.runs[0].shown(self.root)

    @property
    def newest(self) -> Run:
        return max(reversed(self.runs), key=lambda run: (not run.is_by_product, run.recorded_at))

    def unreadable_since(self, run: Run) -> list[PassedOver]:
        return [each for each in self.unreadable if each.recorded_at > run.recorded_at]


def find_runs(
    path: Path,
    checkpoint: Callable[[], None] = never_cancel,
    on_progress: Callable[[int, int], None] = lambda done_bytes, total_bytes: None,
) -> Found:
    """Raises InputError, saying why, if there is none. `on_progress` is of a file that is fetched from a server."""
    if address := address_of(path):
        return find_on_server(list_server(address, checkpoint), LoadContext(checkpoint, on_progress))
    return find_here(absolute(path), checkpoint)


def find_on_server(mirror: Mirror, context: LoadContext, skipped: Set[Path] | None = None) -> Found:
    def shown(path: Path) -> Path:
        return Path(mirror.translate(str(path)))

    try:
        sketch(mirror, context, skipped=[path for path in skipped or () if is_collectors_name(path.name)])
        found = find_here(mirror.target, context.checkpoint, skipped)
    except OSError as error:
        raise file_error(error.filename or mirror.folder, error) from error
    except InputError as error:
        raise InputError(mirror.translate(str(error)), error.code) from error
    runs = [
        replace(run, archive=run.archive._replace(path=shown(run.archive.path)))
        if run.archive
        else replace(run, mirror=mirror)
        for run in found.runs
    ]
    # Advice quotes commands, which are typed on the server.
    unreadable = [
        PassedOver(shown(each.path), each.cause.replace(str(mirror.folder), ""), each.recorded_at)
        for each in found.unreadable
    ]
    return Found(found.root, runs, found.is_complete and mirror.is_complete, unreadable)


def find_here(path: Path, checkpoint: Callable[[], None], skipped: Set[Path] | None = None) -> Found:
    """`skipped` are folders and files whose runs the caller knows. If given, finding no other is no error."""
    try:
        if (
            not path.exists()
            and (archive := next((p for p in path.parents if p.is_file()), None))
            and is_archive(archive)
        ):
            return _inside(_of_archive(archive, checkpoint), path)
        path.stat()
        try:
            return _search(path, checkpoint, skipped) if path.is_dir() else _of_file(path, checkpoint)
        except InputError:
            if enclosing := _enclosing(path):
                return _search(enclosing, checkpoint)
            raise
    except FileNotFoundError as error:
        raise missing(error.filename or path) from error
    except OSError as error:
        raise file_error(error.filename or path, error) from error


def _of_file(path: Path, checkpoint: Callable[[], None]) -> Found:
    if is_archive(path):
        return _of_archive(path, checkpoint)
    if run := _run_of_file(path):
        return Found(path, [run])
    if instead := run_around(path):
        raise file_error(path, _("this file of the profile is not read. Open {file}").format(file=instead))
    raise file_error(path, why_unreadable(path))


def _run_of_file(path: Path) -> Run | None:
    return next(
        (replace(run, format=name) for name, reader in READERS.items() if (run := reader.run_of_file(path))), None
    )


def _of_archive(path: Path, checkpoint: Callable[[], None]) -> Found:
    archive = Archive(path, *unpack_archive(path, checkpoint))
    try:
        found = _search(archive.folder, checkpoint)
    except InputError as error:
        raise InputError(archive.explain(str(error))) from error
    unreadable = [
        PassedOver(Path(archive.translate(str(each.path))), each.cause, each.recorded_at) for each in found.unreadable
    ]
    return replace(found, runs=[replace(run, archive=archive) for run in found.runs], unreadable=unreadable)


def _inside(found: Found, path: Path) -> Found:
    """`runs` lists the runs of an archive as if it were a folder."""
    as_spelt = [run for run in found.runs if is_inside(run.shown(), path)]
    if runs := as_spelt or [run for run in found.runs if run.shown().is_relative_to(path)]:
        return replace(found, runs=runs, unreadable=[e for e in found.unreadable if e.path.is_relative_to(path)])
    raise file_error(path, _("the archive holds no run there"))


def _enclosing(path: Path) -> Path | None:
    """For a part of a run that is no run itself (raw logs, a core's CSVs), the run's folder."""
    for folder in (path, path.parent):
        if folder.name in RAW_DATA:
            return folder.parent
    if path.name in ("cannsim.log", "npusim.log", "deps.json") or path.name.startswith("name_map"):
        return path.parent
    if path.name == "instr.bin" and path.parent.name == "record":
        return path.parent.parent
    return None


def _search(root: Path, checkpoint: Callable[[], None], skipped: Set[Path] | None = None) -> Found:
    """Breadth first, so that a search that hits its limit has found the nearest runs."""
    top = Folder.listed(root)
    waiting = deque([root])
    seen: set[Path] = set()
    runs: dict[Path, Run] = {}
    listed, unreadable = list[Path](), list[PassedOver]()
    files_left = MAX_FILES
    while waiting and len(seen) - len(runs) < MAX_FOLDERS:
        checkpoint()
        path = waiting.popleft()
        if skipped and path in skipped and is_collectors_name(path.name):
            continue
        try:
            if (real := Path(os.path.realpath(path))) in seen or real in _NOT_ON_A_DISK:
                continue
            seen.add(real)
            folder, taken, runs_before = Folder.listed(path), set(_SKIPPED), len(runs)
            if skipped and path in skipped:  # but a run of its own may lie below it
                waiting += (path / name for name in folder.folders if not _is_part_of_a_run(name))
                continue
            taken.update(name for name in folder.files if skipped and path / name in skipped)
            for name, reader in READERS.items():
                found, owned = reader.runs_in(folder)
                for run in found:
                    runs.setdefault(run.path, replace(run, format=name))  # the earlier reader wins
                taken |= owned
        except OSError as error:
            unreadable.append(passed_over.unlisted(path, error))
            continue
        listed.append(path)
        unknown_files = []
        is_only_file = path == root and len(folder.files) == 1
        for name in (
            name for name in folder.files if name not in taken and (is_only_file or _CANDIDATE.fullmatch(name))
        ):
            if files_left <= 0:
                break
            checkpoint()
            files_left -= 1
            with contextlib.suppress(InputError, OSError):
                if loose := _run_of_file(path / name):
                    runs.setdefault(loose.path, loose)
                    files_left += 1
                    continue
            unknown_files.append(name)
        unreadable += passed_over.unreadable_in(folder, unknown_files, has_run=len(runs) > runs_before)
        waiting += (path / name for name in folder.folders if name not in taken and not name.startswith("."))
    is_complete = not waiting and files_left > 0
    if not runs and skipped is None:
        first = next(iter(unreadable), None)
        raise file_error(first.path, first.cause) if first else file_error(root, _why_none(top, is_complete))
    in_order = sorted(runs.values(), key=lambda run: natural_key(str(run.path)))
    unreadable = passed_over.without_raw_data_of_runs(unreadable, in_order)
    unreadable += passed_over.empty_runs(listed, in_order, unreadable) if not waiting else []
    return Found(root, in_order, is_complete, unreadable)


def _is_part_of_a_run(name: str) -> bool:
    return name in _SKIPPED or name.startswith(".") or CORE_FOLDER.fullmatch(name) is not None


def _why_none(folder: Folder, is_complete: bool) -> str:
    if not is_complete:
        return _(
            "no profile in the nearest {folders:,} folders and {files:,} files. Choose a folder nearer to it"
        ).format(folders=MAX_FOLDERS, files=MAX_FILES)
    if not folder.files and not folder.folders:
        return _("the folder is empty")
    if archive := next(filter(_ARCHIVE_NAME.fullmatch, folder.files), None):
        return _("{file} in it is an archive, and is not searched. Open that itself, or unpack it").format(file=archive)
    if len(folder.files) == 1 and not folder.folders:
        return f"{folder.files[0]}: {why_unreadable(folder.path / folder.files[0])}"
    return _("no profile in this folder. {formats}").format(formats=what_is_read())
