"""A timeline from a short list of events, for formats that are no traces. It takes the same road as one that is."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from insightlite.model.timeline import Links, Timeline
from insightlite.readers.chrome.dialect import ChromeDialect
from insightlite.readers.chrome.reader import read_traces
from insightlite.readers.context import LoadContext
from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.trace.dialect import TraceInput
from insightlite.readers.trace.links import rows_with_operands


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
    events = [_event(span) for span in spans]
    content = msgspec.json.encode(events)
    source = ByteRange(path, 0, len(content), content=content)
    timeline, warnings = read_traces([TraceInput(source, dialect or ChromeDialect())], path, context)
    return replace(timeline, links=_links(timeline, spans, links)) if links else timeline, warnings


def _event(span: Span) -> dict[str, Any]:
    # JSON has no NaN. A negative duration is left out and counted too, and keeps the later events' places.
    start_us, duration_us = (
        (span.start_us, span.duration_us) if math.isfinite(span.start_us + span.duration_us) else (1, -1)
    )
    event = {"ph": "X", "pid": span.group, "tid": span.lane, "name": span.name, "ts": start_us, "dur": duration_us}
    return event | ({"args": span.arguments} if span.arguments else {})


def _links(timeline: Timeline, spans: Sequence[Span], links: Sequence[tuple[Span, Span]]) -> Links:
    """The n-th span has the n-th operand text, which leads to its row."""
    text_ends = np.flatnonzero(np.concatenate(timeline.operands.parts) == 0)
    rows = rows_with_operands(timeline, np.append(0, text_ends[:-1] + 1))
    row_of = dict(zip(map(id, spans), rows.tolist(), strict=True))
    ends = np.array([(row_of[id(cause)], row_of[id(effect)]) for cause, effect in links], np.intp)
    cause, effect = ends[(ends >= 0).all(axis=1)].T
    return Links(cause, effect, timeline.columns.end_ps[cause], timeline.columns.start_ps[effect])
