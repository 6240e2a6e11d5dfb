"""Recognising cannsim's reports, in any of their layouts. Each kernel's traces are one run."""

import contextlib
import re
from pathlib import Path

from insightlite.model.run import Run
from insightlite.readers.files.file_preview import preview_of
from insightlite.readers.files.folder import Folder, files_matching, recorded_at
from insightlite.support.errors import InputError
from insightlite.support.i18n import _
from insightlite.support.system import quoted

KIND = "simulator"
OLD_SIGN = rb'"name"\s*:\s*"\d\d_(SCALAR|MTE\d|VEC|CUBE|PUSHQ|RVEC|FIXP)|"extra_info"'

_TRACE_NAME = re.compile(r"trace_core(\d+)(?:_(\d+))?(?: ?\(\d+\))?\.json(?:\.gz)?", re.IGNORECASE)
_CORE_FOLDER = re.compile(r"core_\d+")
_REPORT_FILE = r"(trace_core\d.*|summary|aicore_utilization)\.json"
_RUN_FOLDER = re.compile(r"(cannsim|npusim)_\d{14}_(.+)")
_KERNEL_FOLDER = re.compile(r"(?:\d+_)?(.+)_reports")
NEW_SIGN = rb'"AI(C|V\d)_\w+ \(\w+\)"|_SLOT\d\d"|"pid"\s*:\s*"(CHIP\d+\.)?(KERNEL\d+\.)?CORE\d+\.AI'


def run_of_file(path: Path) -> Run | None:
    preview = preview_of(path)
    is_named = _TRACE_NAME.fullmatch(path.name) and preview.has_json(rb'"(SCALAR|MTE\d|RVECEX)"')
    return _run(path) if is_named or preview.has_json(OLD_SIGN) or preview.has_json(NEW_SIGN) else None


def runs_in(folder: Folder) -> tuple[list[Run], set[str]]:
    traces = traces_in(folder)
    # A folder of one's own with a stranger's trace_core0.json in it is not cannsim's.
    if not traces or not (run_folder_of(folder.path) or any(_quietly_ours(path) for path, _core in traces)):
        return [], set()
    # `_smart_pipe` files are other views of the same cores.
    return [_run(folder.path)], {
        name
        for name in (*folder.files, *folder.folders)
        if re.match(r"(?i)trace_core\d|core_\d+$|aicore_utilization", name)
    }


def _quietly_ours(path: Path) -> bool:
    with contextlib.suppress(InputError):
        return run_of_file(path) is not None
    return False


def traces_in(folder: Folder) -> list[tuple[Path, str]]:
    """Each with its core. Of a file that is there zipped too, or copied, one."""
    folders = [folder, *(Folder.listed(folder.path / name) for name in filter(_CORE_FOLDER.fullmatch, folder.folders))]
    found = {
        (core_of(name), part_of(name)): (each.path / name, core_of(name))
        for each in folders
        for name in sorted(each.files, key=len, reverse=True)
        if _TRACE_NAME.fullmatch(name)
    }
    return sorted(found.values())


def every_file(path: Path) -> list[Path]:
    folder = path if path.is_dir() else path.parent
    folder = folder.parent if _CORE_FOLDER.fullmatch(folder.name) else folder
    places = {folder, *(trace.parent for trace, _core in traces_in(Folder.listed(folder)))}
    return [file for place in places for file in files_matching(place, _REPORT_FILE)]


def core_of(file_name: str) -> str:
    named = re.match(r"(?i)trace_core(\d+)", file_name)
    return f"core{int(named[1]) if named else 0}"


def part_of(file_name: str) -> int:
    named = _TRACE_NAME.fullmatch(file_name)
    return int(named[2] or 0) if named else 0


def run_folder_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if _RUN_FOLDER.fullmatch(folder.name)), None)


def report_command(path: Path) -> str:
    folder = run_folder_of(path)
    tool, place = (folder.name.partition("_")[0], quoted(str(folder))) if folder else ("cannsim", "<run folder>")
    return f"{tool} report -e {place} -n all"


def advice(folder: Folder) -> str | None:
    with contextlib.suppress(OSError):
        records = Folder.listed(folder.path / "record").files if "record" in folder.folders else folder.files
        if "instr.bin" in records or (
            _RUN_FOLDER.fullmatch(folder.path.name) and any(name.endswith(".db") for name in records)
        ):
            command = report_command(folder.path).replace("<run folder>", quoted(str(folder.path)))
            return _("it was recorded, but has no report yet. Make one with `{command}`").format(command=command)
    return None


def _run(path: Path) -> Run:
    kernel = next((named[1] for part in reversed(path.parts[-3:]) if (named := _KERNEL_FOLDER.fullmatch(part))), "")
    folder = run_folder_of(path)
    program = (
        folder.name.split("_", 2)[2]
        if folder
        else next((p for p in reversed(path.parts) if p not in ("report", "trace_reports")), "")
    )
    name = (
        program
        if kernel in ("", "trace")
        else f"{program} {kernel}"
        if kernel.startswith("kernel_") and folder
        else kernel
    )
    return Run(path, KIND, name, recorded_at(path))
