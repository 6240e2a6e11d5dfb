"""Which rows the timeline has, and where each lies from the top of the scrolled content."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from insightlite.gui.panes.timeline.sections import Section, sections_of
from insightlite.gui.state.viewpoint import Viewpoint
from insightlite.model.timeline import EventClass, PipeKind, Series, Timeline, Track
from insightlite.support.i18n import _

_MAX_STRETCH, _THIN = 1.6, 0.6  # of a line
_LEAST_PX = 3  # of a collapsed core
_FULL_HEIGHT_UP_TO = 8  # collapsed cores
_NEARLY_EMPTY = 0.05  # of the run
_MINOR_KINDS = (PipeKind.CONTROL, PipeKind.FETCH, PipeKind.OTHER)
_FLAGS = (EventClass.WAIT, EventClass.SYNC)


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
        self._expanded, self._has_thin_lanes = set(options.expanded), viewpoint.likeness is not None
        self.rows: list[Row] = []
        self.height = 0
        pinned = [
            lane for lane in range(len(timeline.lanes)) if options.pinned and timeline.lane_name(lane) in options.pinned
        ]
        sections = sections_of(timeline, viewpoint, set(pinned))
        self._fit(sections, len(pinned), room_px)
        for lane in pinned:
            self._add_lane(None, lane, timeline.lane_name(lane).replace("core", "").replace("/", " "))
        self.pinned, self.pinned_px = list(self.rows), self.height
        for section in sections:
            self._add(self._collapsed_px if self._can_shrink(section) else line_px, section, section.name)
            for lane in () if self.is_collapsed(section) else section.lanes:
                self._add_lane(
                    section,
                    lane,
                    groups[timeline.lanes[lane].group].name if options.by_pipe else timeline.lanes[lane].name,
                )
        if timeline.series:
            self._add(line_px, section := Section(_("Counters"), []), section.name)
            for series in () if section.name in viewpoint.collapsed else timeline.series:
                self._add(2 * line_px, section, series.name, series=series)
        self.headings = [row for row in self.rows if row.lane is None and row.is_heading]
        self._first_rows = {row.lane: row for row in self.rows if row.lane is not None and row.is_first}
        self._tops = [row.top for row in self.rows]

    def _fit(self, sections: list[Section], pinned: int, room_px: int) -> None:
        """Lanes grow into spare room, and collapsed cores shrink for want of it."""
        timeline, line_px = self._timeline, self._line_px
        self._thin_px = round(line_px * _THIN)
        # Counted as if stubs were closed and all others open, so that a click does not resize every lane.
        lanes = sum(not timeline.groups[lane.group].is_stub for lane in timeline.lanes) or len(timeline.lanes)
        room_px -= 2 * len(timeline.series) * line_px
        self._lane_px = max(line_px, min(int(line_px * _MAX_STRETCH), (room_px - len(sections) * line_px) // lanes))
        opened = [lane for section in sections if not self.is_collapsed(section) for lane in section.lanes]
        shrinking = sum(map(self._can_shrink, sections))
        room_px -= sum(map(self._height_of, opened)) + pinned * self._lane_px + (len(sections) - shrinking) * line_px
        is_crowded = shrinking > _FULL_HEIGHT_UP_TO
        self._collapsed_px = max(_LEAST_PX, min(line_px, room_px // shrinking)) if is_crowded else line_px

    def _can_shrink(self, section: Section) -> bool:
        likeness = self._viewpoint.likeness
        if likeness is None or section.group is None or section.folded:
            return False
        return self.is_collapsed(section) and section.group not in likeness.odd

    def _height_of(self, lane: int) -> int:
        """A lane that only accompanies the pipes is thin, unless it holds much."""
        timeline = self._timeline
        if not self._has_thin_lanes or timeline.lanes[lane].kind not in _MINOR_KINDS:
            return self._lane_px
        work, (first, last) = timeline.tracks[lane].get(EventClass.WORK), timeline.span_ps
        return self._lane_px if work and work.union_ps > _NEARLY_EMPTY * (last - first) else self._thin_px

    def is_collapsed(self, section: Section) -> bool:
        return bool(section.folded) or section.name in self._viewpoint.collapsed

    def _add(self, height: int, section: Section | None, title: str, series: Series | None = None) -> None:
        self.rows.append(Row(self.height, height, section, title, series=series))
        self.height += height

    def _add_lane(self, section: Section | None, lane: int, title: str) -> None:
        options, parts = self._viewpoint.options, [self._timeline.tracks[lane]]
        if self._expanded and section and self._timeline.lane_name(lane) in self._expanded:
            parts = self._viewpoint.sub_rows.get(lane, parts)
        if options.hides_flags:
            parts = [kept for part in parts if (kept := {c: t for c, t in part.items() if c not in _FLAGS})] or [{}]
        for index, tracks in enumerate(parts):
            height = self._height_of(lane) if len(parts) == 1 else self._line_px
            self.rows.append(Row(self.height, height, section, title, lane, tracks, not index))
            self.height += height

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
        return row.section.lanes if row.section and self.is_collapsed(row.section) else []

    def lanes_in(self, rows: list[Row]) -> frozenset[int]:
        lanes = [lane for row in rows for lane in self.lanes_of(row)]
        return frozenset(lanes or (lane for row in rows if row.section for lane in row.section.lanes))
