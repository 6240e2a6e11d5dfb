"""PyPTO's swimlanes: tasks on cores, as a merged trace, a raw list, or PyPTO 3's records."""

import contextlib
import json
import math
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from insightlite.model.profile import Clock, ClockSource, Events, Profile
from insightlite.model.run import Run
from insightlite.model.timeline import PipeKind
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.context import LoadContext
from insightlite.readers.files.cut_json import closed_early
from insightlite.readers.files.file_preview import preview_of
from insightlite.readers.files.folder import files_matching
from insightlite.readers.files.plain import plain_bytes
from insightlite.readers.files.unreadable import why_unreadable
from insightlite.readers.formats.chrome.dialect import MARKS, ChromeDialect, Event
from insightlite.readers.formats.chrome.reader import is_trace, read_trace, trace_run
from insightlite.readers.trace.dialect import LaneName, Names
from insightlite.readers.trace.from_spans import Spans
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _, ngettext

_MERGED = rb'(Machine|Worker) View"|"AI[CV]\d? \(core\d+\)"'
_RAW, _RECORDS = rb'"execStart"|"coreType"', rb'"aicore_tasks"'
_CORE = re.compile(r"(AI[CV])(?:_|\d? \(core)(\d+)")
_NO_CORE = re.compile(r"Fake Core|AICPU|Sched|Orch|Host|Graph Exec", re.IGNORECASE)
_TASK_NAME = re.compile(r"\d+-\d+-\d+-\d+-(\d+)(?:\((.*)\))?|(.+?)(?:\((?:r\d+)?t\d+\)|#\d+)")
_KINDS = {"AIC": PipeKind.MATRIX, "AIV": PipeKind.VECTOR}
_STAND_IN_MHZ = 1000  # so that a nanosecond stands for a tick
_SINCE_BOOT_TICKS = 10**9  # no task lasts so long
_MAX_JSON_BYTES = 512 * 10**6
_MISSHAPEN = (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError)


class _TaskDialect(ChromeDialect):
    """Each core is a group with one lane, named after its kind. A task goes by its label, so that like tasks add up."""

    def name_of(self, event: Event) -> str:
        return _label(event.name or "") if event.ph == "X" else event.name or ""

    def place(self, group_key: Any, lane_key: Any, names: Names) -> LaneName | None:
        process, thread = names.get(group_key, group_key), names.get((group_key, lane_key[0]), lane_key[0])
        rank, _slash, view = process.rpartition(" / ")
        if view == "Scheduler View":  # the same tasks again
            return None
        lane = _lane_of(thread, view)
        # Beside cores there are the host's lanes, and envelopes around whole graphs.
        is_beside = not _CORE.match(thread) and any(map(_CORE.match, names.values()))
        group = f"{rank}.{lane.group}" if rank else lane.group
        return LaneName(group, lane.lane, lane.is_note or is_beside or lane_key[1] == MARKS)

    def side_and_family(self, group: str) -> tuple[str, str]:
        """A family is a rank."""
        return "", group.rpartition(".")[0]

    def kind(self, lane: str) -> PipeKind:
        return _KINDS.get(lane, PipeKind.OTHER)


def _label(task_name: str) -> str:
    named = _TASK_NAME.fullmatch(task_name)
    return named[3] or named[2] or f"subgraph {named[1]}" if named else task_name


def _lane_of(thread: str, process: str = "") -> LaneName:
    # A fake core's durations are invented, and the scheduler's threads are no cores.
    is_note = bool(_NO_CORE.search(f"{process} {thread}"))
    core = _CORE.match(thread)
    return LaneName(f"{core[1]}_{core[2]}", core[1]) if core and not is_note else LaneName(thread, thread, is_note)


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
        timeline, warnings = read_trace(run.path, _TaskDialect(), context)
        return Profile(run, timeline, events=Events.TASKS, warnings=tuple(warnings))
    warnings = []
    content = _json_of(run.path, warnings, holds_tasks=True)
    try:
        stated_mhz = (
            None
            if isinstance(content, list)
            else float((content.get("metadata") or {}).get("clock_freq_hz") or 0) / 1e6
        )
        counts_us = isinstance(content, list) and _has_fractions(content)
        mhz = 1 if counts_us else clock_mhz or stated_mhz or _STAND_IN_MHZ
        spans, parts = (
            (_raw_tasks(content, mhz, warnings), [])
            if isinstance(content, list)
            else _records(run.path, content, mhz, warnings)
        )
    except _MISSHAPEN as error:
        raise file_error(run.path, _("its tasks are not in the form that PyPTO writes")) from error
    if not spans.start_us:
        raise file_error(run.path, _("nothing was collected: it lists no task"))
    timeline, damage_warnings = spans.timeline(run.path, _KINDS)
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


def _has_fractions(cores: list[Any]) -> bool:
    """Ticks are whole, so these are microseconds."""
    tasks = (task for core in cores for task in core.get("tasks") or () if isinstance(task, dict))
    times = (task.get(key) for task in tasks for key in ("execStart", "execEnd"))
    return any(isinstance(time, float) and math.isfinite(time) and not time.is_integer() for time in times)


def _task_of(rows: NDArray[np.intp], parts_of_tasks: Iterable[list[int]], count: int) -> NDArray[np.intp]:
    """By row: one of the rows of its task. `rows` are those of the spans."""
    task_of = np.arange(count)
    for parts in parts_of_tasks:
        own = rows[parts][rows[parts] >= 0]
        task_of[own] = own[:1]
    return task_of


def _json_of(path: Path, warnings: list[ProfileWarning], holds_tasks: bool = False) -> Any:
    file = plain_bytes(path)
    if file.size > _MAX_JSON_BYTES:
        raise file_error(path, _("a list of tasks is read up to {size} MB").format(size=_MAX_JSON_BYTES // 10**6))
    text = file.read().decode("utf-8-sig", errors="replace")
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text)
    try:
        content = json.loads(closed_early(text))
    except (ValueError, RecursionError) as error:
        raise file_error(path, why_unreadable(path)) from error
    code = WarningCode.CUT_SHORT if holds_tasks else WarningCode.PART_LEFT_OUT
    warnings.append(code.says(_("{file} is damaged or cut short. What came after that is missing."), file=path.name))
    return content


def _add_task(spans: Spans, core: str, name: str, start: Any, end: Any, mhz: float, task: Any) -> int:
    return spans.add(_lane_of(core), _label(name), float(start) / mhz, (float(end) - float(start)) / mhz, task=task)


@contextlib.contextmanager
def _counting_losses(warnings: list[ProfileWarning]) -> Iterator[list[Any]]:
    lost: list[Any] = []
    yield lost
    if lost:
        text = ngettext(
            "{count:,} task was left out: its fields are not valid.",
            "{count:,} tasks were left out: their fields are not valid.",
            len(lost),
        )
        warnings.append(WarningCode.ROWS_LEFT_OUT.says(text, count=len(lost)))


def _raw_tasks(cores: list[Any], mhz: float, warnings: list[ProfileWarning]) -> Spans:
    spans = Spans()
    with _counting_losses(warnings) as lost:
        for core in cores:
            kind = str(core["coreType"]).strip()
            name = (
                f"{kind[:3].upper()}_{core['blockIdx']}"
                if kind.upper().startswith(("AIC_", "AIV")) or kind.upper() == "AIC"
                else f"{kind} {core['blockIdx']}"
            )
            for task in core.get("tasks") or ():
                try:
                    label = task.get("semanticLabel") or f"subgraph {task.get('subGraphId', '?')}"
                    _add_task(spans, name, str(label), task["execStart"], task["execEnd"], mhz, task.get("taskId"))
                except _MISSHAPEN:
                    lost.append(task)
    return spans


def _records(
    path: Path, records: dict[str, Any], mhz: float, warnings: list[ProfileWarning]
) -> tuple[Spans, list[list[int]]]:
    """With the spans of each task, which can run on many cores. Names and dependencies lie beside the records."""
    kinds, graph = (records.get("metadata") or {}).get("core_types") or [], _beside(path, "deps.json*", warnings)
    names = _beside(path, "name_map*.json*", warnings).get("callable_id_to_name") or {}
    kernels = {str(task["task_id"]): task.get("kernel_ids") or [] for task in graph.get("tasks") or ()}
    spans, by_task = Spans(), dict[str, list[int]]()
    with _counting_losses(warnings) as lost:
        for row in records.get("aicore_tasks") or ():
            try:
                core, task, _register, start, end, *_rest = row
                if not start and (not end or end > _SINCE_BOOT_TICKS):  # the core never wrote this record
                    raise ValueError(row)
                kind = str(kinds[int(core)]).upper() if kinds else "AIC"
                own = kernels.get(str(task), [])[:1] if kind == "AIC" else kernels.get(str(task), [])[1:]
                kernel = next((number for number in own if number >= 0), None)
                name = "task" if kernel is None else str(names.get(str(kernel), f"kernel {kernel}"))
                span = _add_task(spans, f"{kind}_{core}", name, start, end, mhz, str(task))
                by_task.setdefault(str(task), []).append(span)
            except _MISSHAPEN:
                lost.append(row)
    last = {task: max(own, key=lambda i: spans.start_us[i] + spans.duration_us[i]) for task, own in by_task.items()}
    first = {task: min(own, key=spans.start_us.__getitem__) for task, own in by_task.items()}
    for cause, effect in _between_those_that_ran(graph.get("edges") or (), by_task):
        to_each = ((last[cause], part) for part in by_task[effect])
        spans.edges += dict.fromkeys([*to_each, *((part, first[effect]) for part in by_task[cause])])
    if not kernels:
        warnings.append(
            WarningCode.PART_LEFT_OUT.says(
                _("Without a readable deps.json beside it, tasks have no names and no arrows.")
            )
        )
    return spans, list(by_task.values())


def _between_those_that_ran(edges: Iterable[Any], ran: Container[str]) -> Iterator[tuple[str, str]]:
    """A task that only allocates or joins runs on no core. What follows it, follows all that it follows."""
    causes: dict[str, list[str]] = {}
    for edge in edges:
        causes.setdefault(str(edge["succ"]), []).append(str(edge["pred"]))
    for effect in (task for task in causes if task in ran):
        waiting, seen = list(causes[effect]), {effect}
        while waiting:
            if (cause := waiting.pop()) not in seen:
                seen.add(cause)
                if cause in ran:
                    yield cause, effect
                else:
                    waiting += causes.get(cause, ())


def _beside(path: Path, pattern: str, warnings: list[ProfileWarning]) -> dict[str, Any]:
    try:
        content = _json_of(file, warnings) if (file := max(path.parent.glob(pattern), default=None)) else {}
    except InputError as error:
        warnings.append(WarningCode.PART_LEFT_OUT.says(str(error)))
        return {}
    return content if isinstance(content, dict) else {}
