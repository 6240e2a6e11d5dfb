"""Operators on the host, and the kernels that they launched on the device."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from insightlite.model.fields import Field, Unit
from insightlite.model.launches import Labels, Launches, LaunchKind
from insightlite.model.profile import Events, Profile
from insightlite.model.run import Run
from insightlite.model.timeline import PS_PER_US, Timeline
from insightlite.model.warnings import WarningCode
from insightlite.readers.context import LoadContext
from insightlite.readers.files.file_preview import preview_of
from insightlite.readers.formats import operators
from insightlite.readers.formats.chrome import reader as chrome
from insightlite.readers.formats.torch.callers import Callers, Rows, are_named, callers_of, rows_of
from insightlite.readers.formats.torch.dialect import DEVICE, HOST, RUNTIME, TorchDialect
from insightlite.support.errors import InputError
from insightlite.support.i18n import _, ngettext

_SIGNS = (
    rb'"cat"\s*:\s*"(cpu_op|python_function|gpu_mem\w+|\w+_runtime|GCU_MEM\w+|HostToDevice)"'
    rb'|"(deviceProperties|Ascend Hardware|Overlap Analysis|GCU::\w+|topsLaunchKernel)"'
)
_TASK_TYPE = re.compile(r'"Task Type"\s*:\s*"([^"]*)')
_DIMENSIONS = re.compile(r'"Input Dims"\s*:\s*("[^"]*"|\[[][\d,\s]*\])')
_STEP = "ProfilerStep#"
_SAME_TIME_PS = 2000  # a table and a trace round apart


def run_of_file(path: Path) -> Run | None:
    return chrome.trace_run(path) if preview_of(path).has_json(_SIGNS) and chrome.is_trace(path) else None


def load(run: Run, context: LoadContext) -> Profile:
    for counts_host in (False, True):
        try:
            timeline, warnings = chrome.read_trace(run.path, TorchDialect(counts_host=counts_host), context)
            break
        except InputError:
            if counts_host:  # it has neither kernels nor operators
                return chrome.load(run, context)
    kernels, host = rows_of(timeline, DEVICE), rows_of(timeline, HOST)
    kernels = kernels[np.argsort(timeline.columns.start_ps[kernels], kind="stable")]
    callers = callers_of(timeline, kernels)
    launches = _launches(timeline, kernels, callers) if len(kernels) else None
    # Some traces have the copies, but not the kernels.
    has_only_copies = bool(launches and launches.are(LaunchKind.COPY).all())
    lacks_kernels = launches is None or (has_only_copies and are_named(timeline, host, ".*Launch").any())
    has_a_device = len(rows_of(timeline, HOST, RUNTIME)) or preview_of(run.path).has_json(rb"(?i)\b(gcu|npu)")
    if lacks_kernels and has_a_device:
        warnings.append(WarningCode.NO_DEVICE_TIME.says(_("It has no device kernels, so device time is missing.")))
    if len(host) and (orphans := int(np.sum(callers.is_numbered & (callers.call < 0)))):
        text = ngettext(
            "{count:,} device event is credited to no operator: its launch is not in the trace.",
            "{count:,} device events are credited to no operator: their launches are not in the trace.",
            orphans,
        )
        warnings.append(WarningCode.ROWS_LEFT_OUT.says(text, count=orphans))
    device_us = np.full(len(host), np.nan)
    if launches and not lacks_kernels and (is_credited := callers.operator >= 0).any():
        rows = len(timeline.columns.site)
        device_us = np.bincount(callers.operator[is_credited], launches.duration_us[is_credited], rows)[host]
    calls = replace(_table(timeline, host), metrics=[Field("device_us", Unit.US, device_us)], nest=True)
    return Profile(
        run,
        timeline,
        launches=launches,
        host=calls if len(host) else None,
        events=Events.OTHER,
        times_host=launches is None,
        warnings=tuple(warnings),
    )


def with_table(trace: Profile, table: Profile) -> Profile:
    """The table, with the trace's timeline and host. Unless both have the same launches, the table as it is."""
    if not (trace.launches and table.launches and len(trace.launches) == len(table.launches)):
        return table
    assert trace.timeline and table.timeline and trace.launches.rows is not None
    if trace.warnings or abs(trace.timeline.origin_us - table.timeline.origin_us) > 10**9:
        return table
    traced, listed = (_times_ps(each, table.timeline.origin_us) for each in (trace, table))
    by_trace, by_table = np.lexsort(traced[::-1]), np.lexsort(listed[::-1])
    if np.abs(traced[:, by_trace] - listed[:, by_table]).max() > _SAME_TIME_PS:
        return table
    same = by_trace[np.argsort(by_table)]
    launched_ps = trace.launches.launched_ps
    launches = replace(
        table.launches, rows=trace.launches.rows[same], launched_ps=None if launched_ps is None else launched_ps[same]
    )
    return replace(table, timeline=trace.timeline, host=trace.host, launches=launches)


def _times_ps(profile: Profile, origin_us: int) -> NDArray[np.int64]:
    """The starts and the ends of its launches."""
    assert profile.timeline and profile.launches
    columns, rows = profile.timeline.columns, profile.launches.rows
    return (
        np.array([columns.start_ps[rows], columns.end_ps[rows]]) + (profile.timeline.origin_us - origin_us) * PS_PER_US
    )


def _table(timeline: Timeline, rows: Rows) -> Launches:
    columns = timeline.columns
    names, index = np.unique(timeline.sites.name[columns.site[rows]], return_inverse=True)
    duration_us = (columns.end_ps[rows] - columns.start_ps[rows]) / PS_PER_US
    return Launches([timeline.sites.names[name] for name in names.tolist()], index, duration_us, {})


def _launches(timeline: Timeline, kernels: Rows, callers: Callers) -> Launches:
    columns, table = timeline.columns, _table(timeline, kernels)
    names = Labels(table.kernels, table.kernel).each()
    found = map(_TASK_TYPE.search, timeline.operands.texts_at(columns.operand[kernels]))
    task_types = [stated[1] if stated else "" for stated in found]
    is_credited = (callers.operator >= 0).tolist()
    callers_names = timeline.sites.name[columns.site[callers.operator]].tolist()
    arguments = timeline.operands.texts_at(columns.operand[callers.operator])
    own_types = [operators.operator_in(name) for name in table.kernels]
    types = (
        own_types[kernel] or (timeline.sites.names[caller] if is_known else "")
        for kernel, caller, is_known in zip(table.kernel.tolist(), callers_names, is_credited, strict=True)
    )
    shape_in = cache(_shape_in)
    asked_ps = np.where(callers.origin >= 0, columns.start_ps[callers.origin], columns.start_ps[kernels])
    profiled_as = Labels(list(map(operators.profiled_as, table.kernels, own_types)), table.kernel)
    kinds = np.fromiter(map(operators.kind_of, names, task_types), np.uint8)
    kinds[(callers.call >= 0) & are_named(timeline, callers.call, "(?i).*mem(cpy|set)")] = LaunchKind.COPY
    return replace(
        table,
        shapes=Labels.of(
            shape_in(text) if is_known else "" for text, is_known in zip(arguments, is_credited, strict=True)
        ),
        types=Labels.of(types),
        steps=_steps(timeline, asked_ps),
        kinds=kinds,
        profiled_as=profiled_as if any(task_types) else None,
        rows=kernels,
        launched_ps=np.where(callers.call >= 0, columns.end_ps[callers.call], np.nan)
        if (callers.call >= 0).any()
        else None,
    )


def _shape_in(arguments: str) -> str:
    """As the tables have it: `32,1024;1024`."""
    stated = _DIMENSIONS.search(arguments)
    text = re.sub(r'\\[rn]|[\s"]', "", stated[1]).replace("],[", ";") if stated else ""
    return re.sub(r"[][]", "", text).strip(";")


def _steps(timeline: Timeline, asked_ps: NDArray[np.int64]) -> Labels | None:
    """A launch is of the step in which the host asked for it. The device's copy of a step's mark begins later."""
    marks = np.arange(len(timeline.columns.site))
    marks = marks[are_named(timeline, marks, _STEP)]
    starts_ps: dict[str, int] = {}
    for row in marks[np.argsort(timeline.columns.start_ps[marks], kind="stable")].tolist():
        name = timeline.sites.names[timeline.sites.name[timeline.columns.site[row]]]
        starts_ps.setdefault(name.removeprefix(_STEP), int(timeline.columns.start_ps[row]))
    return (
        Labels(["", *starts_ps], np.searchsorted(list(starts_ps.values()), asked_ps, side="right"))
        if starts_ps
        else None
    )
