"""Recognising simulator runs, and choosing the one copy of the trace to read.

A run's folder holds the same trace up to three times: in the container, merged, and per core.
"""

import contextlib
import re
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from insightlite.model.run import Run
from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.input.container import BlockType, is_container, read_container
from insightlite.readers.input.folder import Folder, recorded_at
from insightlite.support.errors import InputError

KIND = "simulator"
CONTAINER_NAME = "visualize_data.bin"
TRACE_NAME = "trace.json"

_CORE_NAME = re.compile(r"core\d+(\.[a-z]+\d*)?")
_SNIFF_BYTES = 256 * 1024  # the lane lists of 72 cores come before the first instruction
_PID = re.compile(rb'"pid"\s*:\s*("core\d|\d)')


class Content(Enum):
    CONTAINER = auto()
    MERGED_TRACE = auto()
    CORE_TRACE = auto()


@dataclass(frozen=True)
class RunFiles:
    container: Path | None = None  # the sources and tables come from it, and the trace if no other is named
    merged_trace: Path | None = None
    core_traces: dict[str, Path] = field(default_factory=dict)
    core_folders: dict[str, Path] = field(default_factory=dict)  # with or without a trace
    whole_run: Path | None = None  # set when this is one core of several


def content_of(path: Path) -> Content | None:
    file = ByteRange.of_file(path)
    head = file.read(0, _SNIFF_BYTES)
    if is_container(head):
        return None if read_container(file).is_on_board else Content.CONTAINER
    if not head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith((b"{", b"[")):
        return None
    says_op = re.search(rb'"profilingType"\s*:\s*"op"', head)
    pid = _PID.search(head)
    if pid and pid[1].startswith(b'"') and (says_op or b'"pc_addr"' in head or b"sort_index" in head):
        return Content.MERGED_TRACE
    if pid and b'"pc_addr"' in head:
        return Content.CORE_TRACE
    return Content.MERGED_TRACE if says_op and not re.search(rb'"pid"', head) else None


def run_of_file(path: Path) -> Run | None:
    return _run(path) if content_of(path) else None


def runs_in(folder: Folder) -> tuple[list[Run], set[str]]:
    """The runs that this folder is or directly holds, and the subfolders that belong to them."""
    cores = _core_folders(folder)
    standard = [name for name in (CONTAINER_NAME, TRACE_NAME) if name in folder.files]
    # In a folder of the simulator's own, a damaged file is still the run: opening it says what is wrong.
    is_own = folder.path.name == KIND or _CORE_NAME.fullmatch(folder.path.name)
    is_run = bool(cores) or any(is_own or _quiet_content(folder.path / name) for name in standard)
    others = [n for n in folder.files if n not in standard and n.lower().endswith((".bin", ".json"))]
    runs = [_run(folder.path / name) for name in others if _quiet_content(folder.path / name)]
    return [_run(folder.path), *runs] if is_run else runs, set(cores)


def files_of(path: Path) -> RunFiles:
    if path.is_dir():
        folder = Folder.listed(path)
        cores = _core_folders(folder)
        if CONTAINER_NAME in folder.files:
            return _with_container(path / CONTAINER_NAME, cores)
        if TRACE_NAME in folder.files:
            return files_of(path / TRACE_NAME)
        return RunFiles(core_traces=_traces_in(cores), core_folders=cores)

    content = content_of(path)
    if content is Content.CORE_TRACE or (content is None and _CORE_NAME.fullmatch(path.parent.name)):
        return _one_core(path)
    cores = _cores_under(path.parent) if path.name in (CONTAINER_NAME, TRACE_NAME) else {}
    if content is Content.CONTAINER:
        return RunFiles(container=path, core_folders=cores)
    beside = path.with_name(CONTAINER_NAME)
    is_twin = path.name == TRACE_NAME and _trace_bytes(beside) == path.stat().st_size
    return RunFiles(container=beside if is_twin else None, merged_trace=path, core_folders=cores)


def _with_container(container: Path, cores: dict[str, Path]) -> RunFiles:
    """A container that lost its trace gives way to another copy, if there is one."""
    if _trace_bytes(container) is None:
        if (merged := container.with_name(TRACE_NAME)).is_file():
            return RunFiles(container, merged_trace=merged, core_folders=cores)
        if traces := _traces_in(cores):
            return RunFiles(container, core_traces=traces, core_folders=cores)
    return RunFiles(container, core_folders=cores)


def _one_core(trace: Path) -> RunFiles:
    folder = trace.parent
    if not _CORE_NAME.fullmatch(folder.name):
        named = _CORE_NAME.search(trace.stem)
        return RunFiles(core_traces={named[0] if named else "core": trace})
    container = folder.parent / CONTAINER_NAME
    return RunFiles(
        container=container if _quiet_content(container) is Content.CONTAINER else None,
        core_traces={folder.name: trace},
        core_folders={folder.name: folder},
        whole_run=folder.parent if len(_cores_under(folder.parent)) > 1 else None,
    )


def _trace_bytes(container: Path) -> int | None:
    if _quiet_content(container) is not Content.CONTAINER:
        return None
    trace = read_container(ByteRange.of_file(container)).first_whole(BlockType.TRACE)
    return trace.size if trace else None


def _quiet_content(path: Path) -> Content | None:
    try:
        return content_of(path)
    except InputError:
        return None


def _cores_under(path: Path) -> dict[str, Path]:
    try:
        return _core_folders(Folder.listed(path))
    except OSError:
        return {}


def _core_folders(folder: Folder) -> dict[str, Path]:
    found = {}
    for name in filter(_CORE_NAME.fullmatch, folder.folders):
        with contextlib.suppress(OSError):
            if any(f == TRACE_NAME or "_instr_exe" in f for f in Folder.listed(folder.path / name).files):
                found[name] = folder.path / name
    return found


def _traces_in(cores: dict[str, Path]) -> dict[str, Path]:
    return {name: folder / TRACE_NAME for name, folder in cores.items() if (folder / TRACE_NAME).is_file()}


def _run(path: Path) -> Run:
    return Run(path, KIND, _name(path), recorded_at(path))


def _name(path: Path) -> str:
    """No file names the kernel. Only a tree of several launches does, as `<kernel>/<launch>/simulator`."""
    if path.name in (CONTAINER_NAME, TRACE_NAME):
        path = path.parent
    if _CORE_NAME.fullmatch(path.name):
        return f"{_name(path.parent)} {path.name}" if path.parent.name == KIND else path.name
    if path.name == KIND and path.parent.name:
        path = path.parent
    return path.parent.name if path.name.isdecimal() and path.parent.name else path.name
