"""Which events are the device's work. All others are notes: drawn, and in no total."""

import re
from dataclasses import dataclass
from typing import Any

from insightlite.model.launches import LaunchKind
from insightlite.readers.formats import operators
from insightlite.readers.formats.chrome.dialect import ChromeDialect, Event
from insightlite.readers.trace.dialect import LaneName, Names

HOST, DEVICE, _OTHER = "host", "device", "other"  # groups
OPERATORS, RUNTIME, QUEUE = "operators", "runtime", "queue"  # a host thread's lanes
_PLAIN, _COLLECTIVE = "plain", "communication"  # with no category, only an event's process says what it is
_CATEGORIES = re.compile(
    rf"(?P<{OPERATORS}>cpu_op|operator)|(?P<{RUNTIME}>(\w+_)?(runtime|driver))|(?P<{QUEUE}>enqueue|dequeue)"
    rf"|(?P<{DEVICE}>kernel|(\w+_)?mem(cpy|set))|(?P<{_PLAIN}>)",
    re.IGNORECASE,
)
_HARDWARE, _RUNTIMES, _COMMUNICATION = "Ascend Hardware", ("CANN", "AscendCL", "Runtime"), ("Communication", "HCCL")
# The other tasks of a stream wait, signal, or are steps of a collective.
_KERNEL_TASK = re.compile(rb'"Task Type"\s*:\s*"(N/A|\w*(AI_?CORE|AI_?VEC|MIX|AI_?CPU|DSA|DVPP|KERNEL))', re.IGNORECASE)


@dataclass(frozen=True)
class TorchDialect(ChromeDialect):
    counts_host: bool = False  # for a trace with nothing else

    reads_flows = False

    def name_of(self, event: Event) -> str:
        return operators.without_serial(event.name or "")

    def lane_of(self, event: Event) -> tuple[str, str]:
        thread, is_special = super().lane_of(event)
        known = None if is_special else _CATEGORIES.fullmatch(event.cat or "")
        part = known.lastgroup or _OTHER if known else _OTHER
        if part in (_PLAIN, _OTHER) and not is_special and event.ph == "X":
            if operators.kind_of(event.name or "") is LaunchKind.COLLECTIVE:
                return thread, _COLLECTIVE
            if part == _PLAIN and _KERNEL_TASK.search(event.args):
                return thread, DEVICE
        return thread, part

    def is_regular(self, event: Event) -> bool:
        """With no category, the arguments of a task decide its lane."""
        return (bool(event.cat) or event.ph != "X") and super().is_regular(event)

    def pair_key(self, event: Event, shape: Any) -> Any:
        return event.tid, event.id

    def place(self, group_key: Any, lane_key: Any, names: Names) -> LaneName | None:
        (thread, part), process = lane_key, names.get(group_key, "")
        if part == _COLLECTIVE:  # a stream's own row for it counts only if there is no other
            has_own_row = any(name in names.keys_by_name for name in _COMMUNICATION)
            if process in (_COMMUNICATION if has_own_row else (_HARDWARE,)):
                return LaneName(_device(group_key, names), _COLLECTIVE)
        if part == DEVICE and process not in _COMMUNICATION:
            return LaneName(_device(group_key, names), f"stream {thread}")
        part = RUNTIME if part == _PLAIN and process in _RUNTIMES else part
        if part in (OPERATORS, RUNTIME, QUEUE):
            return LaneName(HOST, f"{part} {thread}", is_note=not self.counts_host)
        return LaneName(_OTHER, names.get((group_key, thread), thread), is_note=True)


def _device(group_key: Any, names: Names) -> str:
    """An Ascend's process number means nothing, so its devices are counted."""
    if (process := names.get(group_key, "")) not in (_HARDWARE, *_COMMUNICATION):
        return f"{DEVICE} {group_key}"
    alike = sorted(str(key) for key in names.keys_by_name[process] if isinstance(key, str))
    return f"{DEVICE} {alike.index(group_key)}" if len(alike) > 1 else DEVICE
