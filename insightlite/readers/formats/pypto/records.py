"""PyPTO 3's records, with the graph beside them."""

from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import Any

from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.formats.pypto.files import MISSHAPEN, json_of, lost_tasks
from insightlite.readers.formats.pypto.names import label, lane_of
from insightlite.readers.trace.from_spans import Spans
from insightlite.support.errors import InputError
from insightlite.support.i18n import _

_SINCE_BOOT_TICKS = 10**9  # no task lasts so long


def recorded_tasks(
    path: Path, records: dict[str, Any], mhz: float, warnings: list[ProfileWarning]
) -> tuple[Spans, list[list[int]]]:
    """With the spans of each task, which can run on many cores. Names and dependencies lie beside the records."""
    kinds, graph = (records.get("metadata") or {}).get("core_types") or [], _beside(path, "deps.json*", warnings)
    names = _beside(path, "name_map*.json*", warnings).get("callable_id_to_name") or {}
    kernels = {str(task["task_id"]): task.get("kernel_ids") or [] for task in graph.get("tasks") or ()}
    spans, by_task = Spans(), dict[str, list[int]]()
    lost = 0
    for row in records.get("aicore_tasks") or ():
        try:
            core, task, _register, start, end, *_rest = row
            if not start and (not end or end > _SINCE_BOOT_TICKS):  # the core never wrote this record
                raise ValueError(row)
            kind = str(kinds[int(core)]).upper() if kinds else "AIC"
            own = kernels.get(str(task), [])[:1] if kind == "AIC" else kernels.get(str(task), [])[1:]
            kernel = next((number for number in own if number >= 0), None)
            name = "task" if kernel is None else str(names.get(str(kernel), f"kernel {kernel}"))
            times_us = float(start) / mhz, (float(end) - float(start)) / mhz
            span = spans.add(lane_of(f"{kind}_{core}"), label(name), *times_us, task=str(task))
            by_task.setdefault(str(task), []).append(span)
        except MISSHAPEN:
            lost += 1
    warnings += lost_tasks(lost)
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
        content = json_of(file, warnings) if (file := max(path.parent.glob(pattern), default=None)) else {}
    except InputError as error:
        warnings.append(WarningCode.PART_LEFT_OUT.says(str(error)))
        return {}
    return content if isinstance(content, dict) else {}
