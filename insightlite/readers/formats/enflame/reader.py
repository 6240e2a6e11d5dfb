"""topsprof and tcu output as a table of kernels, and as a timeline where the start times can carry one."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from insightlite.model.profile import Events, Profile
from insightlite.model.run import Run
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.context import LoadContext
from insightlite.readers.files.file_preview import preview_of
from insightlite.readers.files.folder import Folder
from insightlite.readers.files.logs import log_text
from insightlite.readers.files.unreadable import last_row_lost
from insightlite.readers.formats.chrome.reader import file_title
from insightlite.readers.formats.enflame.console import SIGNS, read_console
from insightlite.readers.formats.enflame.records import Record, launches_of
from insightlite.readers.formats.enflame.sheet import read_sheet, sheet_of
from insightlite.readers.trace.dialect import LaneName
from insightlite.readers.trace.from_spans import Spans
from insightlite.support.errors import file_error
from insightlite.support.i18n import _, ngettext
from insightlite.support.system import quoted

_BINARY_SUFFIXES = (".vpd", ".tcd")
_PRECISE = 0.1  # a start's last digit, over a usual duration


def run_of_file(path: Path) -> Run | None:
    if sheet_of(path) or SIGNS.search(preview_of(path).text):
        return Run(path, "launches", file_title(path), path.stat().st_mtime)
    if path.suffix.lower() in _BINARY_SUFFIXES:
        raise file_error(path, _how_to_convert(path.name))
    return None


def advice(folder: Folder) -> str | None:
    return next((_how_to_convert(name) for name in folder.files if name.lower().endswith(_BINARY_SUFFIXES)), None)


def _how_to_convert(name: str) -> str:
    text = _(
        "its format is not published. Convert it with `{command}` (older versions say "
        "--import-profile), and open what that prints"
    )
    return text.format(command=f"topsprof --import {quoted(name)} --print-gcu-trace --timeunit usec")


def load(run: Run, context: LoadContext) -> Profile:
    try:
        report = (
            read_sheet(sheet) if (sheet := sheet_of(run.path)) else read_console(log_text(run.path), context.checkpoint)
        )
    except ValueError as error:
        raise file_error(run.path, _("times in cycles are not read. Profile with --timeunit usec")) from error
    kernels, timeline, rows, warnings = report.kernels(), None, None, list[ProfileWarning]()
    if not (kernels or report.host):
        raise file_error(run.path, _("nothing was collected: it lists no kernel"))
    if not kernels:
        warnings.append(WarningCode.NO_DEVICE_TIME.says(_("It has no device kernels, so device time is missing.")))
    if _are_precise(report.launches):
        spans = Spans()
        for launch in report.launches:
            if launch.start:
                spans.add(LaneName(launch.place, "kernels"), launch.name, launch.start.us, launch.mean_us)
        timeline, warnings = spans.timeline(run.path, {})
        placed = spans.rows_in(timeline)
        has_one_clock = sum(group.name.startswith("process") for group in timeline.groups) < 2
        is_whole = kernels is report.launches and len(placed) == len(kernels) and placed.min() >= 0
        rows = placed if is_whole and has_one_clock else None
    elif report.launches:
        warnings.append(
            WarningCode.NO_TRACE.says(
                _("Its start times are too coarse for a timeline. For one, profile with --timeunit usec.")
            )
        )
    if len(places := {launch.place for launch in report.launches if launch.place.startswith("process")}) > 1:
        warnings.append(
            WarningCode.DOUBTFUL_TIMES.says(
                _("It holds {count} processes, each with its own clock. The table adds their launches up."),
                count=len(places),
            )
        )
    if report.is_cut:
        warnings.append(last_row_lost(run.path))
    if report.summaries and report.listed_percent < 99 - len(report.summaries) / 100:
        text = _(
            "Its rows cover only {share:.0f}% of the device time, so some are missing. "
            "Shares are of those that are here."
        )
        warnings.append(WarningCode.CUT_SHORT.says(text, share=report.listed_percent))
    if crash := re.search(r"Segmentation fault|core dumped", preview_of(run.path).text):
        text = _("The program crashed ({cause}), so the profile may be incomplete.")
        warnings.append(WarningCode.UNFINISHED.says(text, cause=crash[0]))
    if report.unread:
        text = ngettext(
            "{count:,} row could not be read, and was left out.",
            "{count:,} rows could not be read, and were left out.",
            report.unread,
        )
        warnings.append(WarningCode.ROWS_LEFT_OUT.says(text, count=report.unread))
    return Profile(
        run,
        timeline,
        launches=replace(launches_of(kernels, report.span_us), rows=rows) if kernels else None,
        host=launches_of(report.host, None, nest=True) if report.host else None,
        events=Events.OTHER,
        warnings=tuple(warnings),
    )


def _are_precise(launches: Sequence[Record]) -> bool:
    steps = [launch.start.step_us for launch in launches if launch.start]
    return bool(steps) and max(steps) <= _PRECISE * statistics.median(launch.mean_us for launch in launches)
