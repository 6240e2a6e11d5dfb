"""Which rows the timeline has, and where each lies from the top of the scrolled content."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from insightlite.gui.state.viewpoint import Viewpoint
from insightlite.model.timeline import EventClass, Series, Timeline, Track
from insightlite.readers.files.folder import natural_key
from insightlite.support.i18n import _

_MAX_STRETCH = 2.0
_FLAGS = (EventClass.WAIT, EventClass.SYNC)


class Section(NamedTuple):
    """A core, or one pipe of all cores."""

    name: str
    lanes: list[int]
    group: int | None = None


class Row(NamedTuple):
    top: int
    height: int
    section: Section | None  # None for a pinned lane
    title: str
    lane: int | None = None  # None for a heading and for a series
    tracks: Mapping[EventClass, Track] = {}
    is_first: bool = True  # of its lane's rows
    series: Series | None = None

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def is_heading(self) -> bool:
        return self.lane is None and self.series is None


class RowLayout:
    """Lanes are one line of text high, and grow a little if there is room. Pinned rows do not scroll."""

    def __init__(self, timeline: Timeline, viewpoint: Viewpoint, line_px: int, room_px: int) -> None:
        self._timeline, self._viewpoint, self._line_px = timeline, viewpoint, line_px
        groups, options = timeline.groups, viewpoint.options
        # Stubs do not count, so that opening one does not resize every lane.
        lanes = sum(not groups[lane.group].is_stub for lane in timeline.lanes) or len(timeline.lanes)
        room_px -= (len(groups) + 2 * len(timeline.series)) * line_px
        self._lane_px = max(line_px, min(int(line_px * _MAX_STRETCH), room_px // lanes))
        self.rows: list[Row] = []
        self.height = 0
        pinned = [
            lane for lane in range(len(timeline.lanes)) if options.pinned and timeline.lane_name(lane) in options.pinned
        ]
        for lane in pinned:
            self._add_lane(None, lane, timeline.lane_name(lane).replace("core", "").replace("/", " "))
        self.pinned, self.pinned_px = list(self.rows), self.height
        for section in self._sections(set(pinned)):
            self._add(line_px, section, section.name)
            for lane in () if section.name in viewpoint.collapsed else section.lanes:
                self._add_lane(
                    section,
                    lane,
                    groups[timeline.lanes[lane].group].name if options.by_pipe else timeline.lanes[lane].name,
                )
        if timeline.series:
            self._add(line_px, section := Section(_("Counters"), []), section.name)
            for series in () if section.name in viewpoint.collapsed else timeline.series:
                self._add(2 * line_px, section, series.name, series=series)
        self.headings = [row for row in self.rows if row.is_heading]
        self._first_rows = {row.lane: row for row in self.rows if row.lane is not None and row.is_first}
        self._tops = [row.top for row in self.rows]

    def _add(self, height: int, section: Section | None, title: str, **more: object) -> None:
        self.rows.append(Row(self.height, height, section, title, **more))  # type: ignore[arg-type]
        self.height += height

    def _add_lane(self, section: Section | None, lane: int, title: str) -> None:
        options, parts = self._viewpoint.options, [self._timeline.tracks[lane]]
        if options.expanded and section and self._timeline.lane_name(lane) in options.expanded:
            parts = self._viewpoint.sub_rows.get(lane, parts)
        if options.hides_flags:
            parts = [kept for part in parts if (kept := {c: t for c, t in part.items() if c not in _FLAGS})] or [{}]
        for index, tracks in enumerate(parts):
            height = self._lane_px if len(parts) == 1 else self._line_px
            self._add(height, section, title, lane=lane, tracks=tracks, is_first=not index)

    def _sections(self, pinned: set[int]) -> Iterator[Section]:
        timeline, options = self._timeline, self._viewpoint.options
        groups, spans, busiest = timeline.groups, timeline.group_spans_ps, timeline.busiest_group

        def is_idle(group: int) -> bool:
            return groups[group].is_stub and group != busiest

        def place(group: int) -> tuple[bool, int]:
            first, last = spans.get(group, (0, 0))
            return is_idle(group), first - last if options.slowest_first else 0

        # A numbered name is taken whole: core1 is neither core10 nor veccore1.
        words = [
            re.compile(
                rf"(?<![a-z0-9]){re.escape(word)}(?!\d)"
                if word[-1].isdigit() and word[0].isalpha()
                else re.escape(word),
                re.IGNORECASE,
            )
            for word in options.filter.split()
        ]

        def is_shown(lane: int) -> bool:
            name = timeline.lane_name(lane)
            is_wanted = all(word.search(name) for word in words)
            return lane not in pinned and name not in options.hidden and is_wanted

        order = [
            group for group in sorted(range(len(groups)), key=place) if not (options.hides_idle and is_idle(group))
        ]
        sections = [Section(groups[g].name, list(filter(is_shown, timeline.lanes_of_group[g])), g) for g in order]
        if options.by_pipe:
            by_pipe: dict[str, list[int]] = {name: [] for name in _in_flow_order(timeline)}
            for lane in (lane for section in sections for lane in section.lanes):
                by_pipe[timeline.lanes[lane].name].append(lane)
            sections = [
                Section(name, by_pipe[name])
                for name in (sorted(by_pipe, key=natural_key) if options.pipes_by_name else by_pipe)
            ]
        elif options.pipes_by_name:
            for section in sections:
                section.lanes.sort(key=lambda lane: natural_key(timeline.lanes[lane].name))
        return (section for section in sections if section.lanes)

    def at(self, y: float) -> Row | None:
        return self.rows[bisect_right(self._tops, y) - 1] if 0 <= y < self.height else None

    def between(self, top: float, bottom: float) -> list[Row]:
        if top >= self.height:
            return []
        return self.rows[max(0, bisect_right(self._tops, top) - 1) : bisect_right(self._tops, bottom)]

    def row_of(self, lane: int) -> Row | None:
        return self._first_rows.get(lane)

    def heading_of(self, lane: int) -> Row | None:
        return next((row for row in self.headings if row.section and lane in row.section.lanes), None)

    def row_with(self, track: Track, index: int) -> Row | None:
        """The row, or sub-row, that shows an event."""
        first = self.row_of(track.lane)
        for row in self.rows[bisect_right(self._tops, first.top) - 1 :] if first else ():
            if row.lane != track.lane:
                break
            part = row.tracks.get(track.event_class)
            if part and (
                part.members is None or part.members.take(part.members.searchsorted(index), mode="clip") == index
            ):
                return row
        return None

    def lanes_of(self, row: Row) -> list[int]:
        """A collapsed heading stands for all its lanes."""
        if row.lane is not None:
            return [row.lane]
        return row.section.lanes if row.section and row.section.name in self._viewpoint.collapsed else []

    def lanes_in(self, rows: list[Row]) -> frozenset[int]:
        lanes = [lane for row in rows for lane in self.lanes_of(row)]
        return frozenset(lanes or (lane for row in rows if row.section for lane in row.section.lanes))


def _in_flow_order(timeline: Timeline) -> list[str]:
    """Each core has its pipes in that order, but no core need have them all."""
    names: list[str] = []
    for lanes in sorted(timeline.lanes_of_group, key=len, reverse=True):
        at = len(names)
        for name in (timeline.lanes[lane].name for lane in reversed(lanes)):
            if name not in names:
                names.insert(at, name)
            at = names.index(name)
    return names
