"""Sorting the parsed segments' rows into the tracks that they belong to."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.model.timeline import EventClass
from insightlite.readers.trace.dialect import LaneName, Names, TraceInput
from insightlite.readers.trace.layout import Extent, ParseDamage
from insightlite.readers.trace.pairing import pair_up
from insightlite.readers.trace.parse import Parsed
from insightlite.readers.trace.segments import MAX_LANES, MAX_STRAYS, ROW, is_sound, too_many_lanes
from insightlite.support.errors import file_error
from insightlite.support.i18n import _

_MAX_SPAN_US = 3e12  # a third of what picoseconds in an int64 can hold
_EARLY_FROM, _STRAY_FROM = 2, 10  # a gap this many times the run's length


class Piece(NamedTuple):
    """Some rows of a track, and how to make their ids global."""

    rows: Extent | NDArray[Any]
    site_of_shape: NDArray[np.int32]
    operand_base: int

    @property
    def count(self) -> int:  # type: ignore[override]
        return self.rows.size // ROW.itemsize if isinstance(self.rows, Extent) else len(self.rows)


LanePieces = dict[EventClass, list[Piece]]
_LateRow = tuple[
    int, Hashable, Hashable, EventClass, tuple[float, float, int, int]
]  # by segment, group, lane and class


class Gathered:
    def __init__(
        self, inputs: Sequence[TraceInput], parsed: Parsed, site_of_shape: dict[str, NDArray[np.int32]]
    ) -> None:
        self._inputs, self._parsed, self._site_of_shape = inputs, parsed, site_of_shape
        segments = parsed.segments
        self.damage = ParseDamage(sum(segment.malformed for segment in segments), 0, parsed.cut_inputs)
        self.damage.holes = [(s.job.input_index, *hole) for s in segments for hole in s.holes]
        self.damage.restarts = [(s.job.input_index, offset) for s in segments for offset in s.restarts]
        self.damage.undrawn = dict(sum((segment.undrawn for segment in segments), Counter[str]()))
        self.pieces: dict[str, dict[str, LanePieces]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
        self.earliest_us = min((segment.earliest_us for segment in segments), default=math.inf)
        self._latest_us = max((segment.latest_us for segment in segments), default=-math.inf)
        self._names = [Names() for _input in inputs]
        self.operand_bases, self._count = [0], 0
        for segment in segments:
            self._names[segment.job.input_index].update(segment.names)
            self.operand_bases.append(self.operand_bases[-1] + (segment.operands.size if segment.operands else 0))
        for index, segment in enumerate(segments):
            for run in segment.runs:
                self._add(index, *run)
        paired, zero_us = self._paired(), -inputs[0].dialect.origin_us
        self._add_late([row for row in paired if row[-1][0] != zero_us])
        at_zero = [(index, *row) for index, segment in enumerate(segments) for row in segment.at_zero]
        self._add_unless_stray([*at_zero, *(row for row in paired if row[-1][0] == zero_us)])
        if sum(map(len, self.pieces.values())) > MAX_LANES:
            raise too_many_lanes(inputs[0])
        if self._latest_us - self.earliest_us > _MAX_SPAN_US:
            raise file_error(
                inputs[0].source.shown, _("its events lie over a month apart, so they are not of one clock")
            )

    def place(self, input_index: int, group_key: Hashable, lane_key: Hashable) -> LaneName | None:
        return self._inputs[input_index].dialect.place(group_key, lane_key, self._names[input_index])

    def group_title(self, input_index: int, group_key: Hashable) -> str:
        return self._names[input_index].get(str(group_key), str(group_key))

    def _add(self, index: int, group_key: Hashable, lane_key: Hashable, event_class: EventClass, rows: Any) -> None:
        segment = self._parsed.segments[index]
        piece = Piece(rows, self._site_of_shape[segment.parser], self.operand_bases[index])
        if not segment.job.input.dialect.has_place(group_key, lane_key):
            self.damage.malformed += piece.count
        elif place := self.place(segment.job.input_index, group_key, lane_key):
            self.pieces[place.group][place.lane][EventClass.NOTE if place.is_note else event_class].append(piece)
            self._count += piece.count

    def _paired(self) -> list[_LateRow]:
        segments, rows = self._parsed.segments, list[_LateRow]()
        begin_names = {shape.name for known in self._parsed.shapes.values() for shape in known if shape.phase == "B"}
        halves = (half._replace(segment=i) for i, s in enumerate(segments) for half in s.loose)
        pairs, unpaired = pair_up(halves, begin_names)
        self.damage.unpaired = len(unpaired)
        for half, end_us in pairs:
            segment = segments[half.segment]
            shape, row = (
                self._parsed.shapes[segment.parser][half.shape],
                (half.time_us, end_us - half.time_us, half.shape, half.operand),
            )
            if is_sound(segment.job.input.dialect, *row[:2]):
                rows.append(
                    (
                        half.segment,
                        segment.group_keys[half.group],
                        shape.lane_key,
                        segment.job.input.dialect.event_class(shape.name),
                        row,
                    )
                )
            else:
                self.damage.malformed += 1
        return rows

    def _add_late(self, late: list[_LateRow]) -> None:
        by_track: dict[tuple[int, Hashable, Hashable, EventClass], list[tuple[float, float, int, int]]] = defaultdict(
            list
        )
        for index, group_key, lane_key, event_class, row in late:
            by_track[index, group_key, lane_key, event_class].append(row)
            self.earliest_us, self._latest_us = min(self.earliest_us, row[0]), max(self._latest_us, row[0] + row[1])
        for track, rows in by_track.items():
            self._add(*track, np.array(rows, ROW))

    def _add_unless_stray(self, at_zero: list[_LateRow]) -> None:
        """A time that a writer never set is 0. It would squeeze the run into a pixel, and make its ratios nonsense."""
        gap_us = self.earliest_us - max((row[-1][0] + row[-1][1] for row in at_zero), default=0)
        is_few = len(at_zero) <= min(MAX_STRAYS, self._count // 2)
        if at_zero and is_few and gap_us > _STRAY_FROM * (self._latest_us - self.earliest_us):
            self.damage.strays = len(at_zero)
        else:
            if len(at_zero) * MAX_STRAYS <= self._count and gap_us > _EARLY_FROM * (self._latest_us - self.earliest_us):
                self.damage.early = len(at_zero)
            self._add_late(at_zero)
