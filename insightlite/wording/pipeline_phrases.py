"""Tile loops, and the causes of an idle pipe, in words."""

from insightlite.analysis.dependencies.idle import Cause, Idleness
from insightlite.analysis.dependencies.pipeline import TileLoop
from insightlite.model.instruction_set import Flag, Op
from insightlite.model.timeline import Role, Timeline
from insightlite.support.i18n import _, ngettext, sentences
from insightlite.wording import numbers, phrases


def loop_text(timeline: Timeline, loop: TileLoop) -> str:
    text = _(
        "Tile loop on {core}: {tiles:,} tiles, one every {period}, against {work} of work on {pipe}; "
        "prologue {prologue}, drain {drain}."
    ).format(
        core=timeline.groups[timeline.lanes[loop.lane].group].name,
        tiles=loop.tiles,
        period=numbers.duration(loop.period_ps),
        work=numbers.duration(loop.work_per_tile_ps),
        pipe=timeline.lanes[loop.busiest_lane].name,
        prologue=numbers.duration(loop.prologue_ps),
        drain=numbers.duration(loop.drain_ps),
    )
    if odd := len(loop.odd_tiles):
        off_pace = ngettext("{count:,} tile is off that pace.", "{count:,} tiles are off that pace.", odd)
        text = sentences(text, off_pace.format(count=odd))
    return text


def flag_text(flag: Flag | None) -> str:
    return _("flag {number} ({source} → {target})").format(**flag._asdict()) if flag else _("a flag")


def idleness_text(timeline: Timeline, idle: Idleness) -> str:
    figures = {"pipe": timeline.lanes[idle.lane].name, "time": numbers.duration(idle.to_ps - idle.from_ps)}
    if idle.row is None:
        return _("{pipe} was idle for {time}: it had run its last instruction.").format(**figures)
    if idle.causes and idle.causes[0].op is Op.BARRIER_ALL:
        return _("{pipe} was idle for {time}, held back by a barrier").format(**figures)
    if idle.is_wait:
        return _("{pipe} waited {time} for {flag}").format(flag=flag_text(idle.flag), **figures)
    return _("{pipe} was idle for {time} until {name}").format(name=_name(timeline, idle.row), **figures)


def cause_text(timeline: Timeline, idle: Idleness, cause: Cause) -> str:
    time = numbers.duration(cause.time_ps)
    if cause.row is None:
        return _("after {time} that nothing in the trace explains").format(time=time)
    lane = timeline.lanes[int(timeline.lane_of(cause.row))]
    groups = {timeline.lanes[int(timeline.lane_of(each.row))].group for each in idle.causes if each.row is not None}
    pipe = (
        lane.name if groups == {timeline.lanes[idle.lane].group} else f"{timeline.groups[lane.group].name} {lane.name}"
    )
    if cause.is_fetch:
        text = _("after {time} fetching {name}")
    elif cause.op is Op.CROSS_SET:
        text = _("{pipe} signalled another core")
    elif cause.op is Op.SET:
        text = _("{pipe} set {flag}")
    elif cause.op is Op.BARRIER_ALL:
        text = _("after a barrier drained all pipes")
    elif cause.instructions == 1:
        text = _("after {name} on {pipe}, {time}")
    elif lane.role is Role.SCALAR:
        text = _("after {count:,} scalar instructions, {time}")
    else:
        text = _("after {count:,} × {name} on {pipe}, {time}")
    return text.format(
        pipe=pipe, time=time, name=_name(timeline, cause.row), flag=flag_text(cause.flag), count=cause.instructions
    )


def _name(timeline: Timeline, row: int) -> str:
    return phrases.site_name(timeline, int(timeline.columns.site[row]))
