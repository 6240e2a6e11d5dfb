"""A timeline from a short list of events, for formats that are no traces. It takes the same road as one that is."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from insightlite.model.timeline import Timeline
from insightlite.readers.chrome.dialect import ChromeDialect
from insightlite.readers.chrome.reader import read_traces
from insightlite.readers.context import LoadContext
from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.trace.dialect import TraceInput


class Span(NamedTuple):
    group: str
    lane: str
    name: str
    start_us: float
    duration_us: float
    arguments: dict[str, Any] | None = None


def timeline_of(
    path: Path,
    spans: Sequence[Span],
    context: LoadContext,
    links: Sequence[tuple[Span, Span]] = (),
    dialect: ChromeDialect | None = None,
) -> tuple[Timeline, list[str]]:
    events: list[dict[str, Any]] = [
        {"ph": "X", "pid": s.group, "tid": s.lane, "name": s.name, "ts": s.start_us, "dur": s.duration_us}
        | ({"args": s.arguments} if s.arguments else {})
        for s in spans
    ]
    for number, (cause, effect) in enumerate(links):
        events.append(
            {"ph": "s", "id": number, "pid": cause.group, "tid": cause.lane, "ts": cause.start_us + cause.duration_us}
        )
        events.append({"ph": "f", "id": number, "pid": effect.group, "tid": effect.lane, "ts": effect.start_us})
    content = msgspec.json.encode(events)
    return read_traces(
        [TraceInput(ByteRange(path, 0, len(content), content=content), dialect or ChromeDialect())], path, context
    )
