"""Looking at the next run as the user looked at the last. Lanes go by name, and times from the kernel's start."""

from insightlite.gui.state.profile_state import ProfileState
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.model.timeline import Timeline


def carry_over(old: ProfileState, new: ProfileState) -> tuple[int, int] | None:
    """Returns the range to zoom to once the new run is shown, if the user had zoomed."""
    new.memory.details_page, new.memory.counter_filter = old.memory.details_page, old.memory.counter_filter
    if old.profile.board and new.profile.board and old.profile.board.blocks == new.profile.board.blocks:
        new.block = old.block
    before, after = old.profile.timeline, new.profile.timeline
    if not (before and after):
        return None
    was, view = old.viewpoint, new.viewpoint
    if [group.name for group in before.groups] == [group.name for group in after.groups]:
        view.collapsed, view.scroll_px = set(was.collapsed), was.scroll_px
    view.adopt(was.options)
    if (selection := _moved(old.selection, before, after)) != EVERYTHING:
        new.select(selection, by_hand=False)
    shift_ps = after.span_ps[0] - before.span_ps[0]
    is_zoomed = was.from_ps > was.whole_ps[0] or was.to_ps < was.whole_ps[1]
    return (was.from_ps + shift_ps, was.to_ps + shift_ps) if is_zoomed else None


def _moved(selection: Selection, before: Timeline, after: Timeline) -> Selection:
    """Lanes that the new run lacks, and a range beyond its end, are let go."""
    names = set(map(before.lane_name, selection.lanes or ()))
    lanes = frozenset(lane for lane in range(len(after.lanes)) if after.lane_name(lane) in names) or None
    shift_ps = after.span_ps[0] - before.span_ps[0]
    if not selection.has_range or selection.from_ps + shift_ps >= after.span_ps[1]:
        return Selection(lanes)
    return Selection(lanes, selection.from_ps + shift_ps, selection.to_ps + shift_ps)
