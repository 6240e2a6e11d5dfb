"""What PyPTO calls its cores and tasks."""

import re
from typing import Any

from insightlite.model.timeline import PipeKind
from insightlite.readers.formats.chrome.dialect import MARKS, ChromeDialect, Event
from insightlite.readers.trace.dialect import LaneName, Names

_CORE = re.compile(r"(AI[CV])(?:_|\d? \(core)(\d+)")
_NO_CORE = re.compile(r"Fake Core|AICPU|Sched|Orch|Host|Graph Exec", re.IGNORECASE)
_TASK_NAME = re.compile(r"\d+-\d+-\d+-\d+-(\d+)(?:\((.*)\))?|(.+?)(?:\((?:r\d+)?t\d+\)|#\d+)")
KINDS = {"AIC": PipeKind.MATRIX, "AIV": PipeKind.VECTOR}


class TaskDialect(ChromeDialect):
    """Each core is a group with one lane, named after its kind. A task goes by its label, so that like tasks add up."""

    def name_of(self, event: Event) -> str:
        return label(event.name or "") if event.ph == "X" else event.name or ""

    def place(self, group_key: Any, lane_key: Any, names: Names) -> LaneName | None:
        process, thread = names.get(group_key, group_key), names.get((group_key, lane_key[0]), lane_key[0])
        rank, _slash, view = process.rpartition(" / ")
        if view == "Scheduler View":  # the same tasks again
            return None
        lane = lane_of(thread, view)
        # Beside cores there are the host's lanes, and envelopes around whole graphs.
        is_beside = not _CORE.match(thread) and names.has_match(_CORE)
        group = f"{rank}.{lane.group}" if rank else lane.group
        return LaneName(group, lane.lane, lane.is_note or is_beside or lane_key[1] == MARKS)

    def side_and_family(self, group: str) -> tuple[str, str]:
        """A family is a rank."""
        return "", group.rpartition(".")[0]

    def kind(self, lane: str) -> PipeKind:
        return KINDS.get(lane, PipeKind.OTHER)


def label(task_name: str) -> str:
    named = _TASK_NAME.fullmatch(task_name)
    return named[3] or named[2] or f"subgraph {named[1]}" if named else task_name


def lane_of(thread: str, process: str = "") -> LaneName:
    # A fake core's durations are invented, and the scheduler's threads are no cores.
    is_note = bool(_NO_CORE.search(f"{process} {thread}"))
    core = _CORE.match(thread)
    return LaneName(f"{core[1]}_{core[2]}", core[1]) if core and not is_note else LaneName(thread, thread, is_note)
