"""Telling the three forms apart, and giving each its clock."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from insightlite.model.profile import Clock, ClockSource, Events, Profile
from insightlite.model.run import Run
from insightlite.model.warnings import WarningCode
from insightlite.readers.context import LoadContext
from insightlite.readers.files.file_preview import preview_of
from insightlite.readers.files.folder import files_matching
from insightlite.readers.formats.chrome.reader import is_trace, read_trace, trace_run
from insightlite.readers.formats.pypto.files import MISSHAPEN, json_of
from insightlite.readers.formats.pypto.names import KINDS, TaskDialect
from insightlite.readers.formats.pypto.records import recorded_tasks
from insightlite.readers.formats.pypto.task_list import cores_in
from insightlite.readers.trace.from_spans import Spans
from insightlite.support.errors import file_error
from insightlite.support.i18n import _

_MERGED = rb'(Machine|Worker) View"|"AI[CV]\d? \(core\d+\)"'
_RAW, _RECORDS = rb'"execStart"|"coreType"', rb'"aicore_tasks"'
_STAND_IN_MHZ = 1000  # so that a nanosecond stands for a tick


def run_of_file(path: Path) -> Run | None:
    preview = preview_of(path)
    is_ours = (
        preview.has_json(_MERGED)
        if is_trace(path)
        else preview.has_json(_RECORDS) or (preview.has_json(_RAW) and preview.has_json(rb'"blockIdx"'))
    )
    return trace_run(path) if is_ours else None


def every_file(path: Path) -> list[Path]:
    names = r"(deps|name_map.*|program|merged_swimlane.*|.*_swimlane_records|tilefwk_.*)\.json|dyn_topo|bubble_analysis"
    return files_matching(path.parent, names)


def load(run: Run, context: LoadContext, clock_mhz: float | None = None) -> Profile:
    if is_trace(run.path):
        timeline, warnings = read_trace(run.path, TaskDialect(), context)
        return Profile(run, timeline, events=Events.TASKS, warnings=tuple(warnings))
    warnings = []
    spans, parts, stated_mhz, counts_us = Spans(), list[list[int]](), None, False
    try:
        if cores := cores_in(run.path, warnings, context.checkpoint):
            counts_us = any(core.has_fractions for core in cores)
            mhz = 1 if counts_us else clock_mhz or _STAND_IN_MHZ
            while cores:
                cores.pop(0).add_to(spans, mhz)
        elif cores is None:
            content = json_of(run.path, warnings, holds_tasks=True)
            stated_mhz = float((content.get("metadata") or {}).get("clock_freq_hz") or 0) / 1e6
            mhz = clock_mhz or stated_mhz or _STAND_IN_MHZ
            spans, parts = recorded_tasks(run.path, content, mhz, warnings)
    except MISSHAPEN as error:
        raise file_error(run.path, _("its tasks are not in the form that PyPTO writes")) from error
    if not spans.start_us:
        raise file_error(run.path, _("nothing was collected: it lists no task"))
    timeline, damage_warnings = spans.timeline(run.path, KINDS)
    if parts:
        timeline = replace(timeline, task_of=_task_of(spans.rows_in(timeline), parts, len(timeline.columns.site)))
    profile = Profile(run, timeline, events=Events.TASKS, warnings=(*warnings, *damage_warnings))
    if counts_us:
        return profile
    profile = replace(
        profile, clock=Clock(mhz, ClockSource.RECOVERED), retimed=lambda mhz: load(run, LoadContext(), mhz)
    )
    if clock_mhz or stated_mhz:
        return profile
    lack = WarningCode.NO_CLOCK.says(
        _(
            "The file gives no clock, so 1 ns stands for one tick here: ratios hold, times do not. Set the clock "
            "(--clock-mhz): 50 on a 910B, 1000 on a 950, 1800 for the cost model."
        )
    )
    return replace(profile, clock=None, lacks_clock=True, warnings=(lack, *profile.warnings))


def _task_of(rows: NDArray[np.intp], parts_of_tasks: Iterable[list[int]], count: int) -> NDArray[np.intp]:
    """By row: one of the rows of its task. `rows` are those of the spans."""
    task_of = np.arange(count)
    for parts in parts_of_tasks:
        own = rows[parts][rows[parts] >= 0]
        task_of[own] = own[:1]
    return task_of
