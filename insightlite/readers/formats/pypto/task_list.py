"""The raw list: each core with its tasks. They are decoded a core at a time, into columns."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from insightlite.model.fields import Values
from insightlite.model.launches import Labels
from insightlite.model.warnings import ProfileWarning
from insightlite.readers.files.file_preview import preview_of
from insightlite.readers.formats.pypto.files import MISSHAPEN, content_of, json_of, lost_tasks
from insightlite.readers.formats.pypto.names import label, lane_of
from insightlite.readers.trace.dialect import LaneName
from insightlite.readers.trace.from_spans import Spans


class _Core(msgspec.Struct, rename="camel"):
    core_type: Any
    block_idx: Any
    tasks: msgspec.Raw = msgspec.Raw(b"null")


class _Task(msgspec.Struct, rename="camel", gc=False):
    exec_start: Any = None
    exec_end: Any = None
    task_id: Any = None
    sub_graph_id: Any = "?"
    semantic_label: Any = None


class _Arguments(msgspec.Struct, gc=False):
    task: Any


_decode_tasks = msgspec.json.Decoder(
    list[_Task | list[Any] | str | float | bool | None] | None, float_hook=float
).decode


class CoreTasks(NamedTuple):
    lane: LaneName
    names: Labels
    start: Values  # these two: in the file's unit
    end: Values
    arguments: bytes  # a line of JSON each

    @property
    def has_fractions(self) -> bool:
        """Ticks are whole, so these are microseconds."""
        return any(np.modf(times[np.isfinite(times)])[0].any() for times in (self.start, self.end))

    def add_to(self, spans: Spans, mhz: float) -> None:
        with np.errstate(all="ignore"):  # absurd times are counted later
            times_us = self.start / mhz, (self.end - self.start) / mhz
        spans.add_all([self.lane], np.zeros(len(self.start), np.int32), self.names, *times_us, self.arguments)


def cores_in(path: Path, warnings: list[ProfileWarning], checkpoint: Callable[[], None]) -> list[CoreTasks] | None:
    """None if the file is no list."""
    if not preview_of(path).data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"["):
        return None
    try:
        return _cores_in(content_of(path), warnings, checkpoint)
    except MISSHAPEN:  # it may be cut short, or be written as only Python's own JSON can be
        return _cores_in(msgspec.json.encode(json_of(path, warnings, holds_tasks=True)), warnings, checkpoint)


def _cores_in(content: bytes, warnings: list[ProfileWarning], checkpoint: Callable[[], None]) -> list[CoreTasks]:
    cores, lost = [], 0
    for core in msgspec.json.decode(content, type=list[_Core]):
        checkpoint()
        listed = _decode_tasks(core.tasks) or []
        tasks = [task for task in listed if type(task) is _Task]
        start, end = _times([task.exec_start for task in tasks]), _times([task.exec_end for task in tasks])
        if not (is_timed := ~np.isnan(start) & ~np.isnan(end)).all():
            tasks, start, end = [tasks[i] for i in np.flatnonzero(is_timed)], start[is_timed], end[is_timed]
        lost += len(listed) - len(tasks)
        if names := Labels.of([str(task.semantic_label or f"subgraph {task.sub_graph_id}") for task in tasks]):
            arguments = msgspec.json.Encoder().encode_lines([_Arguments(task.task_id) for task in tasks])
            cores.append(CoreTasks(lane_of(_name_of(core)), names.mapped(label), start, end, arguments))
    warnings += lost_tasks(lost)
    return cores


def _name_of(core: _Core) -> str:
    kind = str(core.core_type).strip()
    is_core = kind.upper().startswith(("AIC_", "AIV")) or kind.upper() == "AIC"
    return f"{kind[:3].upper()}_{core.block_idx}" if is_core else f"{kind} {core.block_idx}"


def _times(values: list[Any]) -> Values:
    try:
        return np.fromiter(values, np.float64)
    except MISSHAPEN:
        return np.array([_times([value])[0] for value in values] if len(values) > 1 else [math.nan])
