"""What turns the files of a store into a Timeline."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from insightlite.model.code import Frame
from insightlite.model.stacks import Stacks
from insightlite.model.timeline import Columns, Group, Lane, Operands, Series, Sites, Timeline
from insightlite.readers.trace.links import LINK, resolved
from insightlite.readers.trace.store import Store


class Extent(msgspec.Struct, frozen=True):
    file: str
    offset: int
    size: int


class ParseDamage(msgspec.Struct):
    """What a trace held that gave no event. Counts, not sentences, so the cache has no language."""

    malformed: int = 0
    unpaired: int = 0
    cut_inputs: list[int] = []
    undrawn: dict[str, int] = {}  # by phase
    strays: int = 0
    early: int = 0  # at time 0 and well before the rest, but not so far as to be left out
    holes: list[tuple[int, int, int]] = []  # input, offset and size of damage that is longer than any usual event
    restarts: list[tuple[int, int]] = []  # input and offset of another trace's beginning


class Layout(msgspec.Struct):
    origin_us: int
    groups: list[Group]
    lanes: list[Lane]
    names: list[str]
    frames: list[Frame]
    operand_parts: list[Extent]
    damage: ParseDamage
    series: list[tuple[str, str, int]] = []  # name, unit, samples
    line_texts: dict[str, str] = {}
    has_links: bool = False


def map_timeline(layout: Layout, store: Store) -> Timeline:
    rows = layout.lanes[-1].bounds[-1] if layout.lanes else 0

    def column(name: str, dtype: type[np.generic]) -> NDArray[Any]:
        if not rows:
            return np.empty(0, dtype)
        data = store.map(name)
        if len(data) != rows * np.dtype(dtype).itemsize:
            raise OSError(f"{name} has the wrong size")
        return data.view(dtype)

    files = {name: store.map(name) for name in {part.file for part in layout.operand_parts}}
    parts = [files[part.file][part.offset : part.offset + part.size] for part in layout.operand_parts]
    timeline = Timeline(
        origin_us=layout.origin_us,
        groups=layout.groups,
        lanes=layout.lanes,
        columns=Columns(
            start_ps=column("start", np.int64),
            end_ps=column("end", np.int64),
            reach_ps=column("reach", np.int64),
            covered_ps=column("covered", np.int64),
            site=column("site", np.int32),
            operand=column("operand", np.int64),
        ),
        sites=Sites(
            names=layout.names,
            stacks=Stacks(
                layout.frames, store.map("stack-entries").view(np.int32), store.map("stack-bounds").view(np.int64)
            ),
            name=store.map("site-name").view(np.int32),
            stack=store.map("site-stack").view(np.int32),
            address=store.map("site-address").view(np.int64),
        ),
        operands=Operands(parts, np.cumsum([0, *map(len, parts)])[:-1].tolist()),
        series=_series(layout, store),
        line_texts=layout.line_texts,
    )
    return replace(timeline, links=resolved(timeline, store.map("links").view(LINK))) if layout.has_links else timeline


def _series(layout: Layout, store: Store) -> list[Series]:
    if not layout.series:
        return []
    cuts = np.cumsum([count for _name, _unit, count in layout.series])[:-1]
    times, values = (
        np.split(store.map("series-time").view(np.int64), cuts),
        np.split(store.map("series-value").view(np.float64), cuts),
    )
    return [Series(*named[:2], time, value) for named, time, value in zip(layout.series, times, values, strict=True)]
