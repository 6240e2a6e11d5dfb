"""msprof's `op_summary_*.csv`, and torch_npu's `kernel_details.csv`: the same table under other column names."""

import re
from collections.abc import Collection
from pathlib import Path

from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.readers.context import LoadContext
from insightlite.readers.files.folder import Folder, files_matching, natural_key
from insightlite.readers.files.sheets import Sheet
from insightlite.readers.files.unreadable import last_row_lost
from insightlite.support.errors import file_error
from insightlite.support.i18n import _

KIND = "launches"
_SLICE = re.compile(r"op_summary_slice_\d+(_\d+\.csv)")
_TABLE_NAMES = (
    r"(op_summary|op_statistic|api_statistic|task_time|step_trace|kernel_details|operator_details|communication)"
    r".*\.(csv|json)"
)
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
    from insightlite.readers.formats.msprof.application.table import read_launches  # it imports pandas

    sheets = []
    for path in _slices(run.path):
        if (sheet := Sheet.sniff(path, _is_header)) is None:
            raise file_error(path, _("it has no header of a table of launches"))
        sheets.append(sheet)
    launches, warnings = read_launches(sheets, context.checkpoint)
    warnings += [last_row_lost(sheet.path) for sheet in sheets if sheet.ends_inside_a_row]
    return Profile(run, launches=launches, warnings=tuple(warnings))


def every_file(path: Path) -> list[Path]:
    return files_matching(path.parent, f"{_TABLE_NAMES}|{_TRACE_NAMES}")


def files_beside_trace(trace: Path) -> list[Path]:
    """An application's trace is read as a plain one, but it is of one run with the tables beside it."""
    return every_file(trace) if re.match(_TRACE_NAMES, trace.name) else []


def _slices(path: Path) -> list[Path]:
    """A long table is split over several files with one time stamp."""
    if (own := _SLICE.fullmatch(path.name)) is None:
        return [path]
    names = [n for n in Folder.listed(path.parent).files if (other := _SLICE.fullmatch(n)) and other[1] == own[1]]
    return [path.with_name(name) for name in sorted(names, key=natural_key)]
