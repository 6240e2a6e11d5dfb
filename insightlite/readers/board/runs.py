"""Recognising on-board launches by their files, whatever the depth and names of their folders."""

import contextlib
import re
from dataclasses import dataclass, field
from pathlib import Path

from insightlite.model.run import Run
from insightlite.readers.board import csv_files
from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.input.container import BlockType, is_container, read_container
from insightlite.readers.input.folder import Folder, recorded_at
from insightlite.readers.input.sheets import Sheet
from insightlite.readers.input.values import text
from insightlite.support.errors import InputError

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
_ANALYSIS_TIME = re.compile(r"_\d{17}$")
_ON_BOARD_EVENT = re.compile(
    rb'"pid"\s*:\s*"(BLOCK|AI C|HCCL|warp\.)|"name"\s*:\s*"(SCALAR|VECTOR|CUBE|MTE\d|FIXP)"\s*,\s*"ph"\s*:\s*"X"'
)
_KERNEL_NAME = re.compile(rb'"name"\s*:\s*"([^"\\]*)"')
_SNIFF_BYTES = 64 * 1024


@dataclass(frozen=True)
class LaunchFiles:
    container: Path | None = None
    csvs: dict[str, Path] = field(default_factory=dict)  # by title
    trace: Path | None = None
    dump_info: Path | None = None


def sheet_of(path: Path) -> Sheet | None:
    return Sheet.sniff(path, lambda keys: csv_files.is_basic_info(keys) or csv_files.is_metrics(keys))


def run_of_file(path: Path) -> Run | None:
    is_ours = _is_container(path) or _is_trace(path) or sheet_of(path)
    if path.name.lower() in (_CONTAINER_NAME, _TRACE_NAME) or _title(path.name) in _TABLES:
        with contextlib.suppress(OSError):
            if _is_launch(Folder.listed(path.parent)) and (is_ours or path.name.lower() == _TRACE_NAME):
                return _run(path.parent)
    return _run(path) if is_ours else None


def runs_in(folder: Folder) -> tuple[list[Run], set[str]]:
    others = [folder.path / n for n in folder.files if n.lower().endswith(".bin") and n.lower() != _CONTAINER_NAME]
    paths = [path for path in others if _is_container(path)]
    if _is_launch(folder) or (_TRACE_NAME in folder.files and _is_trace(folder.path / _TRACE_NAME)):
        paths.insert(0, folder.path)
    return [_run(path) for path in paths], set()


def files_of(path: Path) -> LaunchFiles:
    if not path.is_dir():
        if _is_container(path):
            return LaunchFiles(container=path)
        return LaunchFiles(trace=path) if _is_trace(path) else LaunchFiles(csvs={_title(path.name) or path.stem: path})
    named = {name.lower(): path / name for name in Folder.listed(path).files}
    csvs = {title: file for file in named.values() if (title := _title(file.name))}  # of two, the later analysis
    dump_info = path / "dump" / "op_basic_info.txt"
    return LaunchFiles(
        container=named.get(_CONTAINER_NAME),
        csvs={title: file for title, file in csvs.items() if title in _TABLES or _is_csv(file)},
        trace=named.get(_TRACE_NAME),
        dump_info=dump_info if dump_info.is_file() else None,
    )


def _title(file_name: str) -> str | None:
    if not file_name.lower().endswith(".csv"):
        return None
    stem = _ANALYSIS_TIME.sub("", file_name[:-4])
    return _TITLES.get(stem.lower(), stem)


def _is_launch(folder: Folder) -> bool:
    return any(
        _is_container(folder.path / name)
        if name.lower() == _CONTAINER_NAME
        else _title(name) in _TABLES and (_title(name) == BASIC_INFO or _is_csv(folder.path / name))
        for name in folder.files
    )


def _is_container(path: Path) -> bool:
    with contextlib.suppress(InputError):
        file = ByteRange.of_file(path)
        return is_container(file.read(0, 64)) and read_container(file).is_on_board
    return False


def _is_csv(path: Path) -> bool:
    with contextlib.suppress(InputError):
        return sheet_of(path) is not None
    return False


def _is_trace(path: Path) -> bool:
    with contextlib.suppress(InputError):
        head = ByteRange.of_file(path).read(0, _SNIFF_BYTES)
        return not is_container(head) and b'"profilingType"' in head and _ON_BOARD_EVENT.search(head) is not None
    return False


def _run(path: Path) -> Run:
    fallback = path.parent.name if path.name.isdecimal() else path.name
    return Run(path, KIND, _kernel_name(files_of(path)) or fallback, recorded_at(path))


def _kernel_name(files: LaunchFiles) -> str | None:
    with contextlib.suppress(InputError):
        if BASIC_INFO in files.csvs and (sheet := Sheet.sniff(files.csvs[BASIC_INFO], csv_files.is_basic_info)):
            return text(csv_files.basic_cells(sheet)["op name"])
    with contextlib.suppress(InputError):
        if files.container:
            block = read_container(ByteRange.of_file(files.container)).first_whole(BlockType.BASIC_INFO)
            if block and (match := _KERNEL_NAME.search(block.read())):
                return text(match[1].decode(errors="replace"))
    return None
