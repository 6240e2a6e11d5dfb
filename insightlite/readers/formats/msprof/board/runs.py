"""Recognising on-board launches by their files, whatever the depth and names of their folders."""

import contextlib
import re
from dataclasses import dataclass, field
from pathlib import Path

from insightlite.model.run import Run
from insightlite.readers.files.file_preview import preview_of, preview_or_nothing
from insightlite.readers.files.folder import Folder, files_matching, recorded_at
from insightlite.readers.files.plain import plain_bytes
from insightlite.readers.files.sheets import Sheet
from insightlite.readers.files.values import text
from insightlite.readers.formats.msprof.board import csv_files
from insightlite.readers.formats.msprof.container import BlockType, is_container, read_container
from insightlite.support.errors import InputError
from insightlite.support.i18n import _

KIND = "board"
BASIC_INFO = "OpBasicInfo"
_CONTAINER_NAME, _TRACE_NAME = "visualize_data.bin", "trace.json"
_TABLES = (
    BASIC_INFO,
    "PipeUtilization",
    "ArithmeticUtilization",
    "Memory",
    "MemoryL0",
    "MemoryUB",
    "L2Cache",
    "ResourceConflictRatio",
)
_TITLES = {title.lower(): title for title in _TABLES}
_CSV_NAME = re.compile(
    r"(.*?)(_\d{17})?( ?\(\d+\))?\.csv(\.gz)?", re.IGNORECASE
)  # with the time of analysis, or as a copy
_ON_BOARD_EVENT = re.compile(
    rb'"pid"\s*:\s*"(BLOCK|AI C|HCCL|warp\.)|"name"\s*:\s*"(SCALAR|VECTOR|CUBE|MTE\d|FIXP)"\s*,\s*"ph"\s*:\s*"X"'
)
_BOARD_SCHEMA = rb'"schemaVersion"\s*:\s*1\b'
_KERNEL_NAME = re.compile(rb'"name"\s*:\s*"([^"\\]*)"')


@dataclass(frozen=True)
class LaunchFiles:
    container: Path | None = None
    csvs: dict[str, Path] = field(default_factory=dict)  # by title
    trace: Path | None = None
    dump_info: Path | None = None


def sheet_of(path: Path) -> Sheet | None:
    return Sheet.sniff(path, lambda keys: csv_files.is_basic_info(keys) or csv_files.is_metrics(keys))


def run_of_file(path: Path) -> Run | None:
    is_ours = _is_container(path) if is_container(preview_of(path).data) else _is_trace(path) or sheet_of(path)
    if path.name.lower() in (_CONTAINER_NAME, _TRACE_NAME) or _title(path.name) in _TABLES:
        with contextlib.suppress(OSError):
            if _is_launch(Folder.listed(path.parent)) and (is_ours or path.name.lower() == _TRACE_NAME):
                return _run(path.parent)
    return _run(path) if is_ours else None


def runs_in(folder: Folder) -> tuple[list[Run], set[str]]:
    trace = folder.file_named(_TRACE_NAME)
    if not (_is_launch(folder) or (trace and _is_trace(trace))):
        return [], set()
    files = files_of(folder.path)
    tables = (name for name in folder.files if _title(name) in files.csvs)
    return [_run(folder.path)], {*tables, *(path.name for path in (files.container, files.trace) if path)}


def advice(folder: Folder) -> str | None:
    if "dump" in folder.folders and files_matching(folder.path / "dump", r"op_basic_info\.txt|DeviceProf\d*\.bin"):
        return _("it holds only raw counters: `msprof op` stopped before it had analysed them. Run it again")
    return None


def files_of(path: Path) -> LaunchFiles:
    if not path.is_dir():
        if _is_container(path):
            return LaunchFiles(container=path)
        return LaunchFiles(trace=path) if _is_trace(path) else LaunchFiles(csvs={_title(path.name) or path.stem: path})
    folder = Folder.listed(path)
    csvs = {title: path / name for name in folder.files if (title := _title(name))}  # of two, the later analysis
    renamed = [path / name for name in folder.files if name.lower().startswith("visualize_data")]
    dump_info = path / "dump" / "op_basic_info.txt"
    return LaunchFiles(
        container=folder.file_named(_CONTAINER_NAME) or (renamed[0] if len(renamed) == 1 else None),
        csvs={title: file for title, file in csvs.items() if title in _TABLES or _is_csv(file)},
        trace=folder.file_named(_TRACE_NAME),
        dump_info=dump_info if dump_info.is_file() else None,
    )


def every_file(path: Path) -> list[Path]:
    folder, read = path if path.is_dir() else path.parent, files_of(path)
    written = files_matching(folder, rf"visualize_data|trace\.json|({'|'.join(_TABLES)})(_\d+)?\.csv")
    return [*read.csvs.values(), *written, *files_matching(folder / "dump", "")]


def _title(file_name: str) -> str | None:
    if (named := _CSV_NAME.fullmatch(file_name)) is None:
        return None
    stem = named[1]
    return _TITLES.get(stem.lower(), stem)


def _is_launch(folder: Folder) -> bool:
    return any(
        _is_container(folder.path / name)
        if name.lower().removesuffix(".gz") == _CONTAINER_NAME
        else _title(name) in _TABLES and (_title(name) == BASIC_INFO or _is_csv(folder.path / name))
        for name in folder.files
    )


def _is_container(path: Path) -> bool:
    with contextlib.suppress(InputError):
        return is_container(preview_of(path).data) and read_container(plain_bytes(path)).is_on_board
    return False


def _is_csv(path: Path) -> bool:
    with contextlib.suppress(InputError):
        return sheet_of(path) is not None
    return False


def _is_trace(path: Path) -> bool:
    preview = preview_or_nothing(path)
    if not preview.has_json(b'"profilingType"'):
        return False
    # An instruction timeline looks like a simulator's trace, less its operands and its list of lanes.
    is_of_instructions = b'"pc_addr"' in preview.data and not re.search(rb'"detail"|"ph"\s*:\s*"[MB]"', preview.data)
    return _ON_BOARD_EVENT.search(preview.data) is not None or (is_of_instructions and preview.has_json(_BOARD_SCHEMA))


def _run(path: Path) -> Run:
    fallback = path.parent.name if path.name.isdecimal() else path.name
    return Run(path, KIND, _kernel_name(files_of(path)) or fallback, recorded_at(path))


def _kernel_name(files: LaunchFiles) -> str | None:
    with contextlib.suppress(InputError):
        if BASIC_INFO in files.csvs and (sheet := Sheet.sniff(files.csvs[BASIC_INFO], csv_files.is_basic_info)):
            return text(csv_files.basic_cells(sheet)["op name"])
    with contextlib.suppress(InputError):
        if files.container:
            block = read_container(plain_bytes(files.container)).first_whole(BlockType.BASIC_INFO)
            if block and (match := _KERNEL_NAME.search(block.read())):
                return text(match[1].decode(errors="replace"))
    return None
