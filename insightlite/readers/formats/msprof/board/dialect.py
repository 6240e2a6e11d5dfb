"""On-board traces: pipe and instruction timelines, warps, block spans and communication."""

import re
from collections.abc import Iterable

from insightlite.model.timeline import EventClass
from insightlite.readers.formats.msprof.simulator.dialects import MergedDialect
from insightlite.readers.trace.dialect import Dialect

_USER_MARK = re.compile(r"(MarkStamp|Region)\d+$|AI[CV] BLOCK\d+ (START|END)$")


class BoardDialect(MergedDialect):
    longest_us = Dialect.longest_us

    def event_class(self, name: str) -> EventClass:
        return EventClass.NOTE if _USER_MARK.match(name) else super().event_class(name)

    def is_stub(self, instructions: int, work: Iterable[tuple[str, Iterable[str]]]) -> bool:
        return False  # an event here may be a whole busy stretch, so few events do not mean little work
