"""The state of the files under a path, without reading any: enough to tell which runs are new or changed.

A *place* is what one profiling leaves: a collector's folder with all below it, another folder with its own files and
its cores' folders, or one file. Its *stamp* changes whenever a file that a reader may need does.
"""

import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import xxhash

from insightlite.model.run import FileState, Mirror
from insightlite.readers.files.folder import CORE_FOLDER, NOT_SEARCHED, RAW_DATA, is_collectors_name, time_in_name
from insightlite.readers.remote.listing import list_server
from insightlite.support.addresses import absolute, address_of
from insightlite.support.errors import MISSING, InputError, file_error, missing, never_cancel

_MAX_FOLDERS = 30_000
_OF_A_FOLDER = re.compile(r".*\.(bin|json|csv)(\.gz)?", re.IGNORECASE)  # a log beside a run may grow for ever
_ON_ITS_OWN = re.compile(r".*\.(bin|json|csv|tsv|log|txt|out)(\.gz)?", re.IGNORECASE)
_CONTAINER = "visualize_data.bin"
_OF_A_LAUNCH = re.compile(r"/\d+/")

Entries = Mapping[str, FileState]  # by the path below the top, with slashes


@dataclass(frozen=True)
class Place:
    stamp: str
    modified_at: float
    size: int
    has_container: bool
    is_collecting: bool  # the simulator's raw logs are still being written
    has_launches: bool  # in numbered folders, which are written one after another


@dataclass(frozen=True, eq=False)
class Survey:
    top: Path  # on this machine
    places: dict[str, Place]  # by the path below the top, with slashes
    mirror: Mirror | None = None
    file: Path | None = None  # set if that alone was asked about

    @property
    def shown_top(self) -> Path:
        return Path(self.mirror.translate(str(self.top))) if self.mirror else self.top

    @property
    def shown_path(self) -> Path:
        return self.shown_top / self.file.name if self.file else self.shown_top

    def place_of(self, path: Path) -> str:
        """Of a run or of a file, as the user would name that."""
        if self.file:
            return self.file.name
        parts = (self.shown_top.name, *path.relative_to(self.shown_top).parts)
        depth = next((depth for depth, part in enumerate(parts) if is_collectors_name(part)), len(parts))
        return "/".join(parts[1 : depth + 1])

    def recorded_at(self, place: str) -> float:
        return time_in_name(self.shown_top / place) or self.places[place].modified_at


def survey_of(path: Path, checkpoint: Callable[[], None]) -> Survey:
    """Of the whole run, if the path is a part of one. Raises InputError; its code is MISSING if nothing is there."""
    if address := address_of(path):
        mirror = list_server(address, checkpoint)
        shown = Path(mirror.translate(str(mirror.target)))
        if (whole := _whole_run_of(shown)) != shown:
            return survey_of(whole, checkpoint)
        if (state := mirror.entries.get(mirror.name_of(mirror.target))) and not state.is_folder:
            return _of_a_file(mirror.target, state, mirror)
        return Survey(mirror.top, _places(mirror.top.name, mirror.entries), mirror)
    top = _whole_run_of(absolute(path))
    try:
        if not top.is_dir():
            status = top.stat()
            return _of_a_file(top, FileState(status.st_size, status.st_mtime_ns, False), None)
        os.scandir(top).close()
        return Survey(top, _places(top.name, dict(_walk(top, checkpoint))))
    except (FileNotFoundError, NotADirectoryError) as error:
        raise missing(top) from error
    except OSError as error:
        raise file_error(top, error) from error


def survey_if_there(path: Path, checkpoint: Callable[[], None] = never_cancel) -> Survey | None:
    try:
        return survey_of(path, checkpoint)
    except InputError as error:
        if error.code == MISSING:
            return None
        raise


def _whole_run_of(path: Path) -> Path:
    if collected := next((each for each in (*reversed(path.parents), path) if is_collectors_name(each.name)), None):
        return collected
    return path.parent if path.name in (_CONTAINER, "OpBasicInfo.csv") and path.parent.name else path


def _of_a_file(file: Path, state: FileState, mirror: Mirror | None) -> Survey:
    return Survey(file.parent, {file.name: _place({file.name: state})}, mirror, file)


def _walk(top: Path, checkpoint: Callable[[], None]) -> Iterator[tuple[str, FileState]]:
    """Beside a container, a core's folder stands for its files: there may be hundreds to a run."""
    waiting, seen = deque([""]), set[tuple[int, int]]()
    while waiting and len(seen) < _MAX_FOLDERS:
        checkpoint()
        folder = waiting.popleft()
        try:
            with os.scandir(f"{top}/{folder}") as listing:
                entries = [each for each in listing if not each.name.startswith(".") and each.name not in NOT_SEARCHED]
        except OSError:  # it was deleted meanwhile, or is not ours to read
            continue
        has_container = any(entry.name == _CONTAINER for entry in entries)
        for entry in entries:
            try:
                if not ((is_folder := entry.is_dir()) or _ON_ITS_OWN.fullmatch(entry.name)):
                    continue
                status = entry.stat()
            except OSError:
                continue
            yield folder + entry.name, FileState(status.st_size, status.st_mtime_ns, is_folder)
            is_leaf = not is_folder or entry.name in RAW_DATA or (has_container and CORE_FOLDER.fullmatch(entry.name))
            if not is_leaf and not (status.st_ino and (status.st_dev, status.st_ino) in seen):  # a link may loop
                seen.add((status.st_dev, status.st_ino or len(seen)))
                waiting.append(f"{folder}{entry.name}/")


def _places(top_name: str, entries: Entries) -> dict[str, Place]:
    members: dict[str, dict[str, FileState]] = defaultdict(dict)
    collected: dict[str, str | None] = {"": "" if is_collectors_name(top_name) else None}  # by folder
    for name in sorted(name for name in entries if name):  # a folder comes before what it holds
        folder, _slash, own = name.rpartition("/")
        state, around = entries[name], collected.get(folder)
        if state.is_folder:
            collected[name] = around = name if around is None and is_collectors_name(own) else around
        if around is not None:
            inside = members[around]
            if own == "tmp_dump" or (not state.is_folder and _OF_A_FOLDER.fullmatch(own)):
                inside[name.removeprefix(around).lstrip("/")] = state
        elif not state.is_folder:
            above, _slash, last = folder.rpartition("/")
            is_in_core = CORE_FOLDER.fullmatch(last) is not None
            if _OF_A_FOLDER.fullmatch(own):
                members[above if is_in_core else folder][f"{last}/{own}" if is_in_core else own] = state
            if _ON_ITS_OWN.fullmatch(own) and not is_in_core:
                members[name][own] = state
    return {name: _place(files) for name, files in members.items()}


def _place(files: Entries) -> Place:
    stamp = xxhash.xxh3_64_hexdigest(
        repr([(name, *state[:2]) for name, state in files.items()]).encode(errors="replace")
    )
    newest_ns = max((state.modified_ns for state in files.values()), default=0)
    has_launches = any(map(_OF_A_LAUNCH.search, files))
    size = sum(state.size for state in files.values())
    return Place(stamp, newest_ns / 1e9, size, _has(files, _CONTAINER), _has(files, "tmp_dump"), has_launches)


def _has(names: Collection[str], last_part: str) -> bool:
    return any(name.endswith(last_part) for name in names)
