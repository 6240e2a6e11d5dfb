"""A torch_gcu trace: operators on the host, and the kernels that they launched on the device."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.model.fields import Field, Unit
from insightlite.model.launches import Launches
from insightlite.model.profile import Events, Profile
from insightlite.model.run import Run
from insightlite.model.timeline import PS_PER_US, EventClass, Timeline, Track
from insightlite.model.warnings import WarningCode
from insightlite.readers.context import LoadContext
from insightlite.readers.files.file_preview import preview_of
from insightlite.readers.formats.chrome.dialect import ChromeDialect, Event
from insightlite.readers.formats.chrome.reader import is_trace, read_trace, trace_run
from insightlite.readers.trace.dialect import LaneName, Names
from insightlite.support.errors import InputError
from insightlite.support.i18n import _, ngettext

_HOST, _OPERATORS, _RUNTIME, _DEVICE, _OTHER = "host", "operators", "runtime", "device", "other"
_PARTS = {
    "cpu_op": _OPERATORS,
    "gcu_runtime": _RUNTIME,
    "kernel": _DEVICE,
    "gcu_memcpy": _DEVICE,
    "gcu_memset": _DEVICE,
}
_CORRELATION = re.compile(r'"correlation"\s*:\s*"?(\d{1,18})')

RowIndices = NDArray[np.intp]


@dataclass(frozen=True)
class _TorchDialect(ChromeDialect):
    """Host events are notes: drawn, and in no total, so that they are never added to the device's."""

    counts_host: bool = False  # for a trace with nothing else

    reads_flows = False

    def lane_of(self, event: Event) -> tuple[str, str]:
        thread, part = super().lane_of(event)
        return thread, _OTHER if part else _PARTS.get((event.cat or "").lower(), _OTHER)

    def pair_key(self, event: Event, shape: Any) -> Any:
        return event.tid, event.id

    def place(self, group_key: Any, lane_key: Any, names: Names) -> LaneName | None:
        thread, part = lane_key
        if part == _DEVICE:
            return LaneName(f"{_DEVICE} {group_key}", f"stream {thread}")
        if part == _OTHER:
            return LaneName(_OTHER, names.get((group_key, thread), thread), is_note=True)
        return LaneName(_HOST, f"{part} {thread}", is_note=not self.counts_host)


def run_of_file(path: Path) -> Run | None:
    preview = preview_of(path)
    is_ours = preview.has_json(rb'"(gcu_runtime|GCU_MEM\w+|GCU::\w+|topsLaunchKernel)"') or (
        preview.has_json(rb'"cpu_op"') and preview.has_json(rb"(?i)\bgcu")
    )
    return trace_run(path) if is_ours and is_trace(path) else None


def load(run: Run, context: LoadContext) -> Profile:
    try:
        timeline, warnings = read_trace(run.path, _TorchDialect(), context)
    except InputError:
        timeline, warnings = read_trace(run.path, _TorchDialect(counts_host=True), context)
    kernels, host = _rows_of(timeline, _DEVICE), _rows_of(timeline, _HOST)
    credited_ps, orphans = _credit(timeline, kernels)
    is_launch = np.array(["Launch" in name for name in timeline.sites.names])[
        timeline.sites.name[timeline.columns.site[host]]
    ]
    launched = set(_correlations(timeline, host[is_launch])) - {None}
    has_kernels = bool(len(kernels)) and not (launched and launched.isdisjoint(_correlations(timeline, kernels)))
    if not has_kernels:
        warnings.append(WarningCode.NO_DEVICE_TIME.says(_("It has no device kernels, so device time is missing.")))
    if orphans:
        text = ngettext(
            "{count:,} device event is credited to no operator: its launch is not in the trace.",
            "{count:,} device events are credited to no operator: their launches are not in the trace.",
            orphans,
        )
        warnings.append(WarningCode.ROWS_LEFT_OUT.says(text, count=orphans))
    device_us = Field(
        "device_us", Unit.US, credited_ps[host] / PS_PER_US if has_kernels else np.full(len(host), np.nan)
    )
    return Profile(
        run,
        timeline,
        launches=_table(timeline, kernels, []),
        host=_table(timeline, host, [device_us]),
        events=Events.OTHER,
        times_host=not len(kernels),
        warnings=tuple(warnings),
    )


def _tracks(timeline: Timeline, group: str) -> Iterator[tuple[str, Track]]:
    for lane, tracks in zip(timeline.lanes, timeline.tracks, strict=True):
        if timeline.groups[lane.group].name.startswith(group):
            yield lane.name, tracks.get(EventClass.WORK) or tracks[EventClass.NOTE]


def _rows_of(timeline: Timeline, group: str) -> RowIndices:
    return np.concatenate(
        [np.empty(0, np.intp), *(t.first_row + np.arange(len(t)) for _lane, t in _tracks(timeline, group))]
    )


def _table(timeline: Timeline, rows: RowIndices, metrics: list[Field]) -> Launches | None:
    columns = timeline.columns
    names, index = np.unique(timeline.sites.name[columns.site[rows]], return_inverse=True)
    duration_us = (columns.end_ps[rows] - columns.start_ps[rows]) / PS_PER_US
    kernels = [timeline.sites.names[name] for name in names.tolist()]
    return Launches(kernels, index, duration_us, {}, metrics=metrics, nest=bool(metrics)) if len(rows) else None


def _correlations(timeline: Timeline, rows: RowIndices) -> list[int | None]:
    found = map(_CORRELATION.search, timeline.operands.texts_at(timeline.columns.operand[rows]))
    return [int(number[1]) if number else None for number in found]


def _credit(timeline: Timeline, kernels: RowIndices) -> tuple[NDArray[np.float64], int]:
    """By row: the device time of the launches whose innermost aten operator it is. And the kernels that have none."""
    columns, host = timeline.columns, dict(_tracks(timeline, _HOST))
    is_aten = np.array([name.startswith("aten::") for name in timeline.sites.names])[timeline.sites.name]
    owners: dict[int | None, int] = {}
    for lane, calls in host.items():
        if lane.startswith(_RUNTIME) and (operators := host.get(_OPERATORS + lane.removeprefix(_RUNTIME))):
            aten = operators.first_row + np.flatnonzero(is_aten[operators.site])
            aten = aten[np.lexsort((-columns.end_ps[aten], columns.start_ps[aten]))]
            waiting = list(
                zip(columns.start_ps[aten].tolist(), columns.end_ps[aten].tolist(), aten.tolist(), strict=True)
            )[::-1]
            running: list[tuple[int, int, int]] = []
            for time_ps, number in zip(
                calls.start_ps.tolist(), _correlations(timeline, calls.first_row + np.arange(len(calls))), strict=True
            ):
                while waiting and waiting[-1][0] <= time_ps:
                    running.append(waiting.pop())
                while running and running[-1][1] < time_ps:
                    running.pop()
                if running and number is not None:
                    owners[number] = running[-1][2]
    owner = np.array([owners.get(number, -1) for number in _correlations(timeline, kernels)], np.intp)
    owned = kernels[owner >= 0]
    credited = np.bincount(owner[owner >= 0], columns.end_ps[owned] - columns.start_ps[owned], len(columns.site))
    return credited.astype(float), len(kernels) - len(owned)
