"""Recognising simulator runs, and choosing the one copy of the trace to read.

A run's folder holds the same trace up to three times: in the container, merged, and per core.
"""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path

from insightlite.model.run import Run
from insightlite.readers.files.file_preview import preview_of
from insightlite.readers.files.folder import CORE_FOLDER, Folder, files_matching, is_in_collectors_folder, recorded_at
from insightlite.readers.files.plain import plain_bytes
from insightlite.readers.formats.msprof.container import BlockType, is_container, read_container
from insightlite.readers.formats.msprof.simulator import csv_tables
from insightlite.readers.trace.chunks import is_open_array
from insightlite.support.errors import InputError
from insightlite.support.i18n import _
from insightlite.support.system import quoted

KIND = "simulator"
CONTAINER_NAME = "visualize_data.bin"
TRACE_NAME = "trace.json"

_STANDARD_NAME = re.compile(r"(visualize_data\.bin|trace\.json)(\.gz)?", re.IGNORECASE)
_CONVERTED = re.compile(r"\.clean\.json|_trace_perfetto\.json")  # PyPTO's and simpler's copies of a trace
_ARRAY_END = re.compile(rb"[}\[]\s*\][^\[\]{]*\Z")
_PID = re.compile(rb'"pid"\s*:\s*(?:"(core\d+(?:\.\w+)?)"|"?\d)')


class Content(Enum):
    CONTAINER = auto()
    MERGED_TRACE = auto()
    CORE_TRACE = auto()


@dataclass(frozen=True)
class RunFiles:
    container: Path | None = None  # the sources and tables come from it, and the trace if no other is named
    merged_trace: Path | None = None
    core_traces: dict[str, Path] = field(default_factory=dict)
    core_folders: dict[str, Path] = field(default_factory=dict)  # with or without a trace; or a lone CSV
    whole_run: Path | None = None  # set when this is one core of several
    cut_trace: Path | None = None  # a merged one that gave way to the cores' own


def cores_named_in(trace: bytes) -> set[str]:
    return {name.decode() for name in _PID.findall(trace) if name}


def content_of(path: Path) -> Content | None:
    preview = preview_of(path)
    if is_container(preview.data):
        return None if read_container(plain_bytes(path)).is_on_board else Content.CONTAINER
    if not preview.is_json:
        return None
    says_op, pid = preview.has_json(rb'"profilingType"\s*:\s*"op"'), _PID.search(preview.data)
    if pid and pid[1] and (says_op or preview.has_json(rb'"pc_addr"|sort_index')):
        return Content.MERGED_TRACE
    if pid and preview.has_json(rb'"pc_addr"'):
        return Content.CORE_TRACE
    return Content.MERGED_TRACE if says_op and b'"pid"' not in preview.data else None


def run_of_file(path: Path) -> Run | None:
    if content := content_of(path):
        return replace(_run(path), is_by_product=content is Content.CORE_TRACE or bool(_CONVERTED.search(path.name)))
    if not csv_tables.is_table(path):
        return None
    is_in_core = CORE_FOLDER.fullmatch(path.parent.name) and csv_tables.has_tables(path.parent)
    return replace(_run(path.parent if is_in_core else path), is_by_product=True)


def runs_in(folder: Folder) -> tuple[list[Run], set[str]]:
    """The run that this folder is, and the names in it that belong to that."""
    cores, standard = _core_folders(folder), [name for name in folder.files if _STANDARD_NAME.fullmatch(name)]
    # In a folder of the simulator's own, a damaged file is still the run: opening it says what is wrong.
    is_core = bool(CORE_FOLDER.fullmatch(folder.path.name))
    is_run = any(is_core or folder.path.name == KIND or _quiet_content(folder.path / name) for name in standard)
    if not (cores or is_run or (is_core and csv_tables.has_tables(folder.path))):
        return [], set()
    container = _container_in(folder)
    tables = [name for name in folder.files if is_core and "_exe" in name.lower()]
    is_stray_core = not (cores or container) and any(
        _quiet_content(folder.path / name) is Content.CORE_TRACE for name in standard
    )
    return [replace(_run(folder.path), is_by_product=is_stray_core)], {
        *cores,
        *standard,
        *tables,
        container.name if container else "",
    }


def advice(folder: Folder) -> str | None:
    is_alone = not folder.files and len(folder.folders) == 1
    if "tmp_dump" in folder.folders:
        logs = folder.path / "tmp_dump"
        text = _(
            "it is still running, or was killed, and holds only raw logs. "
            "Export what there is, naming your chip: `{command}`"
        )
    elif "dump" in folder.folders and (is_alone or is_in_collectors_folder(folder.path)):
        logs, text = folder.path / "dump", _("it holds only raw logs. Export them, naming your chip: `{command}`")
    else:
        return None
    command = f"msprof op simulator --soc-version=Ascend910B1 {quoted(f'--export={logs}')}"
    return text.format(command=command)


def files_of(path: Path) -> RunFiles:
    if path.is_dir():
        folder = Folder.listed(path)
        cores, trace = _core_folders(folder), folder.file_named(TRACE_NAME)
        if container := _container_in(folder):
            return _with_container(container, trace, cores)
        if trace:
            return _whole_copies(trace, cores) or files_of(trace)
        if CORE_FOLDER.fullmatch(path.name) and (renamed := _core_trace_in(folder)):
            return _one_core(renamed)
        if not cores and csv_tables.has_tables(path):
            return RunFiles(core_folders={path.name: path}, whole_run=_whole_run_of(path))
        return RunFiles(core_traces=_traces_in(cores), core_folders=cores)

    content = content_of(path)
    if content is None and csv_tables.is_table(path):
        return RunFiles(core_folders={_core_named_in(path): path})
    if content is Content.CORE_TRACE or (content is None and CORE_FOLDER.fullmatch(path.parent.name)):
        return _one_core(path)
    is_standard = _STANDARD_NAME.fullmatch(path.name)
    cores = _cores_under(path.parent) if is_standard else {}
    if content is Content.CONTAINER:
        return RunFiles(container=path, core_folders=cores)
    beside = path.with_name(CONTAINER_NAME)
    is_twin = is_standard and _trace_bytes(beside) == path.stat().st_size
    return RunFiles(container=beside if is_twin else None, merged_trace=path, core_folders=cores)


def every_file(path: Path) -> list[Path]:
    """Of the whole run, even if `path` is one core or one file of it."""
    folder = path if path.is_dir() else path.parent
    folder = folder.parent if CORE_FOLDER.fullmatch(folder.name) else folder
    files = [*files_of(path).core_traces.values(), *files_matching(folder, r"visualize_data")]
    if path.is_dir() or _STANDARD_NAME.fullmatch(path.name) or folder != path.parent:
        for place in (folder, *_cores_under(folder).values()):
            files += files_matching(place, r"trace\.json|.*_(instr|code)_exe.*\.csv")
    return files + files_matching(folder.parent / "dump", "")


def needed_files(path: Path) -> Iterator[list[Path]]:
    """One copy of the trace, and the tables. Which copy is known only once the files before it are there."""
    beside = path.with_name(CONTAINER_NAME) if _STANDARD_NAME.fullmatch(path.name) else None
    yield list(filter(None, [files_of(path).container or beside]))
    files = files_of(path)
    has_trace = path.is_dir() and files.container and _trace_bytes(files.container)
    merged = Folder.listed(path).file_named(TRACE_NAME) if path.is_dir() else path
    if merged and not has_trace:
        yield [merged]
    tables = [file for core in files.core_folders.values() for file in files_matching(core, r".*_exe.*\.csv")]
    if not files.core_traces and (has_trace or (merged and (merged == path or _is_closed(merged)))):
        yield tables
    else:
        in_cores = (file for core in files.core_folders.values() for file in files_matching(core, ""))
        yield [*files.core_traces.values(), *in_cores]


def _container_in(folder: Folder) -> Path | None:
    """Under its own name, or as a browser renamed it."""
    renamed = [folder.path / name for name in folder.files if re.match(r"(?i)visualize_data\b", name)]
    return folder.file_named(CONTAINER_NAME) or (
        renamed[0] if len(renamed) == 1 and _quiet_content(renamed[0]) else None
    )


def _with_container(container: Path, merged: Path | None, cores: dict[str, Path]) -> RunFiles:
    """A container that lost its trace gives way to another copy, if there is one."""
    if _quiet_content(container) in (Content.MERGED_TRACE, Content.CORE_TRACE):
        return files_of(container)
    if _trace_bytes(container) is None:
        if merged and (whole := _whole_copies(merged, cores)):
            return replace(whole, container=container)
        if merged:
            return RunFiles(container, merged_trace=merged, core_folders=cores)
        if traces := _traces_in(cores):
            return RunFiles(container, core_traces=traces, core_folders=cores)
    return RunFiles(container, core_folders=cores)


def _whole_copies(merged: Path, cores: dict[str, Path]) -> RunFiles | None:
    """The cores' own traces, if the merged one is cut and none of theirs is."""
    if not cores or _is_closed(merged):
        return None
    traces = _traces_in(cores)
    is_whole = len(traces) == len(cores) and all(map(_is_closed, traces.values()))
    return RunFiles(core_traces=traces, core_folders=cores, cut_trace=merged) if is_whole else None


def _is_closed(trace: Path) -> bool:
    file = plain_bytes(trace)
    return _ARRAY_END.search(file.read(max(0, file.size - 512))) is not None or is_open_array(file)


def _core_named_in(file: Path) -> str:
    named = re.search(r"core\d+(\.(cube|vec|mix)core\d*)?", file.name)
    return named[0] if named else "core"


def _one_core(trace: Path) -> RunFiles:
    folder = trace.parent
    if not CORE_FOLDER.fullmatch(folder.name):
        return RunFiles(core_traces={_core_named_in(trace): trace})
    container = folder.parent / CONTAINER_NAME
    return RunFiles(
        container=container if _quiet_content(container) is Content.CONTAINER else None,
        core_traces={folder.name: trace},
        core_folders={folder.name: folder},
        whole_run=_whole_run_of(folder),
    )


def _whole_run_of(core: Path) -> Path | None:
    return core.parent if len(_cores_under(core.parent)) > 1 else None


def _trace_bytes(container: Path) -> int | None:
    if _quiet_content(container) is not Content.CONTAINER:
        return None
    trace = read_container(plain_bytes(container)).first_whole(BlockType.TRACE)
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
    for name in filter(CORE_FOLDER.fullmatch, folder.folders):
        with contextlib.suppress(OSError):
            if _core_trace_in(Folder.listed(folder.path / name)) or csv_tables.has_tables(folder.path / name):
                found[name] = folder.path / name
    return found


def _core_trace_in(core: Folder) -> Path | None:
    others = (core.path / name for name in core.files if ".csv" not in name.lower())
    return core.file_named(TRACE_NAME) or next((p for p in others if _quiet_content(p) is Content.CORE_TRACE), None)


def _traces_in(cores: dict[str, Path]) -> dict[str, Path]:
    traces = {name: _core_trace_in(Folder.listed(folder)) for name, folder in cores.items()}
    return {name: trace for name, trace in traces.items() if trace and trace.stat().st_size}


def _run(path: Path) -> Run:
    return Run(path, KIND, _name(path), recorded_at(path))


def _name(path: Path) -> str:
    """No file names the kernel. Only a tree of several launches does, as `<kernel>/<launch>/simulator`."""
    if _STANDARD_NAME.fullmatch(path.name):
        path = path.parent
    if CORE_FOLDER.fullmatch(path.name):
        return f"{_name(path.parent)} {path.name}" if path.parent.name == KIND else path.name
    if path.name == KIND and path.parent.name:
        path = path.parent
    return path.parent.name if path.name.isdecimal() and path.parent.name else path.name
