"""What the keys do to lanes."""

from PySide6.QtCore import QPointF

from insightlite.gui.panes.timeline.view import TimelineView
from insightlite.model.selection import EVERYTHING, Selection


def toggle_lanes(view: TimelineView, option: str, cursor: QPointF | None) -> None:
    """Pins, hides or spreads the lanes of the picked instruction, else of the selection, else under the cursor."""
    if canvas := view.canvas:
        state, row = canvas.state, canvas.rows.at(canvas.content_y(cursor.y())) if cursor is not None else None
        lanes = (
            [state.inspection.picked[0].lane]
            if state.inspection.picked
            else state.selection.lanes or (canvas.rows.lanes_of(row) if row else [])
        )
        names, before = set(map(canvas.timeline.lane_name, lanes)), set(getattr(canvas.viewpoint.options, option))
        canvas.viewpoint.change(**{option: tuple(sorted(before - names if names <= before else before | names))})
        if option == "hidden" and (state.inspection.picked or state.selection.lanes):
            state.select(EVERYTHING)


def select_lane(view: TimelineView, direction: int) -> None:
    """The next lane, over the time that is selected, or else in view: a box-select without the mouse."""
    if (canvas := view.canvas) and (
        lanes := list(dict.fromkeys(r.lane for r in canvas.rows.rows if r.lane is not None))
    ):
        state = canvas.state
        selected = [index for index, lane in enumerate(lanes) if lane in (state.selection.lanes or ())]
        shown = next((lanes.index(row.lane) for row in canvas.scrolled_rows() if row.lane is not None), 0)
        lane = lanes[min(max(selected[0] + direction if selected else shown, 0), len(lanes) - 1)]
        times = state.selection if state.selection.has_range else canvas.viewpoint
        state.select(Selection(frozenset([lane]), times.from_ps, times.to_ps))
        view.reveal_lane(lane)


def pick_neighbour(view: TimelineView, direction: int) -> None:
    """The next instruction of the picked one's lane; with none picked, the first of the selected lane in view."""
    if (canvas := view.canvas) is None:
        return
    state, timeline = canvas.state, canvas.timeline
    lane = (
        state.inspection.picked[0].lane
        if state.inspection.picked
        else min(state.selection.lanes or timeline.lanes_of_group[timeline.busiest_group])
    )
    start_ps, row = canvas.viewpoint.from_ps, -1
    if state.inspection.picked:
        start_ps, row = (
            int(state.inspection.picked[0].start_ps[state.inspection.picked[1]]),
            state.inspection.picked[0].rows_of(state.inspection.picked[1]),
        )
    candidates = []
    for track in timeline.tracks[lane].values():
        # Events that start together are in the order of their rows.
        first, last = (int(track.start_ps.searchsorted(start_ps, side=side)) for side in ("left", "right"))
        index = min(max(row - track.first_row + (direction > 0), first), last) - (direction < 0)
        if 0 <= index < len(track):
            candidates.append((int(track.start_ps[index]), track.first_row + index))
    if candidates:
        state.inspection.go_to_row((min if direction > 0 else max)(candidates)[1])
