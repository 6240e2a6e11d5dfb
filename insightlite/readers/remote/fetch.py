"""Filling the cache's mirror of a server.

A search looks only at the two ends of a file, so a large one is first fetched as a *sketch* of those. A file comes
whole when a run that needs it is opened. Its time and size say which state it is in, so there is no manifest.
"""

import contextlib
import os
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from insightlite.model.run import FileState, Mirror
from insightlite.readers.context import LoadContext
from insightlite.readers.files.file_preview import PREVIEW_BYTES
from insightlite.readers.remote.listing import list_server, quoted
from insightlite.readers.remote.shell import Shell, shell_on
from insightlite.support import disk_cache
from insightlite.support.addresses import address_of
from insightlite.support.errors import InputError, file_error
from insightlite.support.folders import cache_limit_bytes
from insightlite.support.i18n import _

_SKETCH_BYTES = 2 * PREVIEW_BYTES
_LOOKED_INTO = re.compile(r"(.*\.(json|csv|tsv|log|txt|out)|(visualize_data.*|.*_data)\.bin)(\.gz)?", re.IGNORECASE)
_KNOWN_BY_NAME = re.compile(r"instr\.bin|.*\.(zip|tar|tgz|tar\.\w+)", re.IGNORECASE)
_IN_A_CORE = re.compile(r"(?:(.*)/)?core\d+(?:\.[a-z]+\d*)?/[^/]+")
_MOST_BESIDE_A_FILE = 64


def sketch(mirror: Mirror, context: LoadContext, folder: Path | None = None, skipped: Iterable[Path] = ()) -> None:
    """Makes the mirror, or one folder of it, fit to be searched."""
    passed = {mirror.name_of(path) for path in skipped if path.is_relative_to(mirror.top)}
    prefix = mirror.name_of(folder) if folder and folder.is_relative_to(mirror.top) else ""
    entries = {
        name: state
        for name, state in mirror.entries.items()
        if (not prefix or f"{name}/".startswith(f"{prefix}/")) and passed.isdisjoint(_with_parents(name))
    }
    is_file = not mirror.entries.get(mirror.name_of(mirror.target), mirror.entries[""]).is_folder
    is_crowded = is_file and len(entries) > _MOST_BESIDE_A_FILE
    wanted = []
    for name, state in sorted(entries.items()):
        path = mirror.top / name
        if state.is_folder:
            _make_folder(mirror, name)
        elif _LOOKED_INTO.fullmatch(path.name) and not is_crowded and not _is_a_copy(mirror, name):
            wanted.append(name)
        elif (_LOOKED_INTO.fullmatch(path.name) or _KNOWN_BY_NAME.fullmatch(path.name)) and not _has(path, state, 0):
            path.write_bytes(b"")
            _set_time(path, state)
    _fetch(mirror, wanted, context, is_sketch=True)
    if is_file:
        fetch_whole(mirror, [mirror.target], context)
    _set_times_of_folders(mirror, entries)


def fetch_whole(mirror: Mirror, paths: Iterable[Path], context: LoadContext) -> bool:
    """Returns whether anything had to be fetched."""
    names = {mirror.name_of(path) for path in paths if path.is_relative_to(mirror.top)} & mirror.entries.keys()
    if not _fetch(mirror, sorted(names), context, is_sketch=False):
        return False
    _set_times_of_folders(mirror, {name.rpartition("/")[0] for name in names})
    _make_room(mirror, spared={mirror.top / name for name in names})
    return True


def local_copy(path: Path, context: LoadContext) -> Path:
    """A file or a folder with all that it holds, wherever it lies."""
    if (address := address_of(path)) is None:
        return path
    mirror = list_server(address, context.checkpoint)
    if not mirror.is_complete:
        raise file_error(path, _("it holds too many files to fetch"))
    for name in sorted(name for name, state in mirror.entries.items() if state.is_folder):
        _make_folder(mirror, name)
    files = (mirror.top / name for name, state in mirror.entries.items() if not state.is_folder)
    fetch_whole(mirror, [file for file in files if file.is_relative_to(mirror.target)], context)
    return mirror.target


def _with_parents(name: str) -> list[str]:
    return ["", name, *(name[: slash.start()] for slash in re.finditer("/", name))]


def _is_a_copy(mirror: Mirror, name: str) -> bool:
    """A core's own files say nothing to a search that the run's merged ones do not."""
    if (in_core := _IN_A_CORE.fullmatch(name)) is None or mirror.target != mirror.top:
        return False
    beside = f"{in_core[1]}/" if in_core[1] else ""
    return any(beside + merged in mirror.entries for merged in ("visualize_data.bin", "trace.json"))


def _make_folder(mirror: Mirror, name: str) -> None:
    """Without what the server no longer has."""
    folder = mirror.top / name
    mirror.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    if not mirror.is_complete or len(folder.relative_to(mirror.top).parts) >= mirror.depth:
        return
    for path in folder.iterdir():
        state = mirror.entries.get(mirror.name_of(path))
        if path.is_dir() and not (state and state.is_folder) and not path.name.startswith("."):
            shutil.rmtree(path, ignore_errors=True)
        elif path.is_file() and (state is None or state.is_folder):
            path.unlink(missing_ok=True)


def _has(path: Path, state: FileState, least_bytes: int) -> bool:
    with contextlib.suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns == state.modified_ns and least_bytes <= status.st_size <= state.size
    return False


def _fetch(mirror: Mirror, names: Sequence[str], context: LoadContext, is_sketch: bool) -> bool:
    sizes = {name: mirror.entries[name].size for name in names}
    sizes = {name: min(size, _SKETCH_BYTES) for name, size in sizes.items()} if is_sketch else sizes
    sizes = {name: size for name, size in sizes.items() if not _has(mirror.top / name, mirror.entries[name], size)}
    disk_cache.mark_used(mirror.folder)
    if not sizes:
        return False
    done_bytes, total_bytes, wrong = 0, sum(sizes.values()), []
    try:
        with shell_on(mirror.host, context.checkpoint) as shell, disk_cache.draft_in(mirror.folder.parent) as draft:
            _ask_for(shell, mirror, sizes)
            for name, size in sizes.items():
                with (draft / "file").open("wb") as file:
                    for piece in shell.answer(context.checkpoint):
                        if file.tell() + len(piece) > size + 1:
                            raise InputError(_("the server's answer is garbled"))
                        done_bytes += file.write(piece)
                        if not is_sketch and done_bytes < total_bytes:
                            context.on_progress(done_bytes, total_bytes)
                    is_right = file.tell() == size
                if not is_right:
                    wrong.append(mirror.top / name)
                _put_in_place(draft / "file", mirror.top / name, mirror.entries[name], size if is_right else 0)
    except InputError as error:
        raise InputError(f"{mirror.translate(str(mirror.target))}: {error}", error.code) from error
    if wrong and not is_sketch:
        cause = _("it cannot be read on the server, or is still being written")
        raise file_error(mirror.translate(str(wrong[0])), cause)
    return True


def _ask_for(shell: Shell, mirror: Mirror, sizes: dict[str, int]) -> None:
    """One byte more than was listed shows a file that has grown since."""
    commands = []
    for name, size in sizes.items():
        path = quoted("/" + (mirror.top / name).relative_to(mirror.folder).as_posix())
        ends = f"{{ head -c {PREVIEW_BYTES} {path}; tail -c {PREVIEW_BYTES} {path}; }}"
        commands.append(f"{ends if size < mirror.entries[name].size else f'head -c {size + 1} {path}'} | gzip -4")
    shell.send("\n".join(commands))


def _put_in_place(draft: Path, path: Path, state: FileState, size: int) -> None:
    """What did not come whole is left empty, so that it is passed over aloud, and asked for again."""
    os.truncate(draft, size)
    _set_time(draft, state)
    if not _has(path, state, size):  # another window may have fetched more of it meanwhile
        draft.replace(path)


def _set_time(path: Path, state: FileState) -> None:
    os.utime(path, ns=(state.modified_ns, state.modified_ns))


def _set_times_of_folders(mirror: Mirror, names: Iterable[str]) -> None:
    """A run whose name has no stamp is dated by its folder."""
    for name in names:
        if (state := mirror.entries.get(name)) and state.is_folder and mirror.top / name != mirror.folder:
            with contextlib.suppress(OSError):
                _set_time(mirror.top / name, state)


def _make_room(mirror: Mirror, spared: set[Path]) -> None:
    """The mirror of a server in daily use is never the cache's oldest entry, so it drops its own oldest traces."""
    with contextlib.suppress(OSError):
        large = {file: status for file in mirror.folder.rglob("*") if (status := file.stat()).st_size > _SKETCH_BYTES}
        kept_bytes = 0
        for file in sorted(large, key=lambda file: -large[file].st_ctime):
            kept_bytes += large[file].st_size
            if kept_bytes > cache_limit_bytes() // 2 and file not in spared:
                file.unlink()
    disk_cache.trim(cache_limit_bytes())
