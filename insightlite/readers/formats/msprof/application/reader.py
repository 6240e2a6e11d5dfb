"""msprof's `op_summary_*.csv`, and torch_npu's `kernel_details.csv`: the same table under other column names."""

import contextlib
import re
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from pathlib import Path

from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.readers.context import LoadContext
from insightlite.readers.files.folder import Folder, files_matching, natural_key
from insightlite.readers.files.sheets import Sheet
from insightlite.readers.files.unreadable import last_row_lost
from insightlite.readers.formats.torch import reader as torch_trace
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _
from insightlite.support.system import quoted

KIND = "launches"
_SLICE = re.compile(r"op_summary_slice_\d+(_\d+\.csv)")
_TABLE_NAMES = (
    r"(op_summary|op_statistic|api_statistic|task_time|step_trace|kernel_details|operator_details|communication)"
    r".*\.(csv|json)"
)
_LAUNCH_TABLES = r"(op_summary|kernel_details).*\.csv"
_TORCH_OUTPUT, _MSPROF_OUTPUT = "ASCEND_PROFILER_OUTPUT", "mindstudio_profiler_output"
_DEEPEST_FILE = 4  # folders below the top of a profiling
_LARGEST_TRACE_BYTES = 300 * 10**6  # a larger one would make the table wait for it
_TRACE_NAMES = r"(trace_view|msprof_\w*\d)\.json"
_TELLING_COLUMNS = {"task start time(us)", "task type", "task id", "stream id", "accelerator core", "wait time(us)"}


def _is_header(keys: Collection[str]) -> bool:
    names = set(keys)
    has_launches = {"op name", "task duration(us)"} <= names or {"name", "duration(us)"} <= names
    return has_launches and bool(names & _TELLING_COLUMNS or {"type", "start time(us)"} <= names)


def run_of_file(path: Path) -> Run | None:
    if Sheet.sniff(path, _is_header) is None:
        return None
    first = _slices(path)[0]
    return Run(first, KIND, first.stem, first.stat().st_mtime)


def load(run: Run, context: LoadContext) -> Profile:
    from insightlite.readers.formats.msprof.application.table import read_table  # it imports pandas

    sheets = []
    for path in _slices(run.path):
        if (sheet := Sheet.sniff(path, _is_header)) is None:
            raise file_error(path, _("it has no header of a table of launches"))
        sheets.append(sheet)
    profile = _with_host(read_table(run, sheets, context.checkpoint), context)
    cut = (last_row_lost(sheet.path) for sheet in sheets if sheet.ends_inside_a_row)
    return replace(profile, warnings=(*profile.warnings, *cut))


def _with_host(table: Profile, context: LoadContext) -> Profile:
    """The trace beside a table has the same launches, and the host's calls. One of another run is left alone."""
    traces = files_matching(table.run.path.parent, _TRACE_NAMES + "$")
    if not (table.timeline and table.launches and table.launches.rows is not None and traces):
        return table
    with contextlib.suppress(InputError):
        if traces[-1].stat().st_size <= _LARGEST_TRACE_BYTES:
            return torch_trace.with_table(torch_trace.load(replace(table.run, path=traces[-1]), context), table)
    return table


def runs_in(folder: Folder) -> tuple[list[Run], set[str]]:
    """All that one profiling leaves is one run: its table of launches."""
    if _is_of_torch(folder):
        exported = folder.path / _TORCH_OUTPUT
        has_run = files_matching(exported, r"kernel_details\.csv|trace_view\.json") or not exported.exists()
        return [], {name for name in folder.folders if name == "FRAMEWORK" or (has_run and name.startswith("PROF_"))}
    tables = [name for name in folder.files if re.match(_LAUNCH_TABLES, name, re.IGNORECASE)]
    is_exported = folder.path.name in (_TORCH_OUTPUT, _MSPROF_OUTPUT)
    for name in reversed(tables if is_exported or len(tables) == 1 else ()):  # a later export has a later name
        with contextlib.suppress(InputError):
            if run := run_of_file(folder.path / name):
                return [run], {*tables, *(each for each in folder.files if re.match(_TRACE_NAMES, each))}
    return [], set()


def advice(folder: Folder) -> str | None:
    if _is_of_torch(folder) and _TORCH_OUTPUT not in folder.folders:
        command = f"torch_npu.profiler.profiler.analyse({str(folder.path)!r})"
        return _("it is not analysed yet. In Python, run `{command}`").format(command=command)
    is_raw = any(
        re.fullmatch(r"device_\d+", name) and (folder.path / name / "data").is_dir() for name in folder.folders
    )
    if is_raw and _MSPROF_OUTPUT not in folder.folders and not any(folder.path.glob("device_*/summary")):
        command = f"msprof --export=on --output={quoted(str(folder.path))}"
        return _("it is not exported yet. Run `{command}`").format(command=command)
    return None


def run_around(path: Path) -> Path | None:
    """What to open instead of a file of a profiling that is not read."""
    for folder in islice(path.parents, _DEEPEST_FILE):
        is_its_top = folder.name.startswith("PROF_") or folder.name.endswith("_ascend_pt")
        outputs = (
            [folder / _TORCH_OUTPUT, folder / _MSPROF_OUTPUT] if is_its_top else [folder] * (folder == path.parent)
        )
        if (
            not is_its_top
            and not re.match(_TABLE_NAMES, path.name)
            and folder.name not in (_TORCH_OUTPUT, _MSPROF_OUTPUT)
        ):
            continue
        for names in (_LAUNCH_TABLES, _TRACE_NAMES):
            if found := [file for output in outputs for file in files_matching(output, names)]:
                return None if path in found else found[-1]
    return None


def _is_of_torch(folder: Folder) -> bool:
    is_named = folder.path.name.endswith("_ascend_pt") or any(name.startswith("PROF_") for name in folder.folders)
    return _TORCH_OUTPUT in folder.folders or (is_named and "FRAMEWORK" in folder.folders)


def every_file(path: Path) -> list[Path]:
    return files_matching(path.parent, f"{_TABLE_NAMES}|{_TRACE_NAMES}")


def files_beside_trace(trace: Path) -> list[Path]:
    """An application's trace is of one run with the tables beside it."""
    return every_file(trace) if re.match(_TRACE_NAMES, trace.name) else []


def _slices(path: Path) -> list[Path]:
    """A long table is split over several files with one time stamp."""
    if (own := _SLICE.fullmatch(path.name)) is None:
        return [path]
    names = [n for n in Folder.listed(path.parent).files if (other := _SLICE.fullmatch(n)) and other[1] == own[1]]
    return [path.with_name(name) for name in sorted(names, key=natural_key)]
