"""Where each core's heading and each lane lies, from the top of the scrolled content."""

from bisect import bisect_right
from typing import NamedTuple

from insightlite.model.timeline import Timeline

_MAX_STRETCH = 2.0


class Row(NamedTuple):
    top: int
    height: int
    group: int
    lane: int | None  # None is the core's heading

    @property
    def bottom(self) -> int:
        return self.top + self.height


class RowLayout:
    """Working cores come first. Lanes are one line of text high, and grow a little if there is room."""

    def __init__(self, timeline: Timeline, collapsed: set[int], line_px: int, room_px: int) -> None:
        self._timeline, self._collapsed = timeline, collapsed
        groups = timeline.groups
        # Stubs do not count, so that opening one does not resize every lane.
        lanes = sum(not groups[lane.group].is_stub for lane in timeline.lanes) or len(timeline.lanes)
        lane_px = max(line_px, min(int(line_px * _MAX_STRETCH), (room_px - len(groups) * line_px) // lanes))
        self.rows: list[Row] = []
        self.height = 0
        busiest = timeline.busiest_group
        for group in sorted(range(len(groups)), key=lambda g: groups[g].is_stub and g != busiest):
            for lane in [None, *([] if group in collapsed else timeline.lanes_of_group[group])]:
                self.rows.append(Row(self.height, line_px if lane is None else lane_px, group, lane))
                self.height = self.rows[-1].bottom
        self.headings = [row for row in self.rows if row.lane is None]
        self._tops = [row.top for row in self.rows]

    def at(self, y: float) -> Row | None:
        return self.rows[bisect_right(self._tops, y) - 1] if 0 <= y < self.height else None

    def between(self, top: float, bottom: float) -> list[Row]:
        if top >= self.height:
            return []
        return self.rows[max(0, bisect_right(self._tops, top) - 1) : bisect_right(self._tops, bottom)]

    def find(self, group: int, lane: int | None) -> Row | None:
        return next((row for row in self.rows if row.group == group and row.lane == lane), None)

    def lanes_of(self, row: Row) -> list[int]:
        """A collapsed core's heading stands for all its lanes."""
        if row.lane is not None:
            return [row.lane]
        return self._timeline.lanes_of_group[row.group] if row.group in self._collapsed else []

    def lanes_between(self, top: float, bottom: float) -> frozenset[int]:
        rows = self.between(top, bottom)
        lanes = [lane for row in rows for lane in self.lanes_of(row)]
        return frozenset(lanes or (lane for row in rows for lane in self._timeline.lanes_of_group[row.group]))
