"""Whether a simulated kernel ran to its end and did any work, judged by its instructions."""

import re
from collections.abc import Iterator

import numpy as np

from insightlite.model.instruction_set import Op
from insightlite.model.timeline import EventClass, Role, Timeline
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.formats.ascend.instruction_set import AscendInstructions
from insightlite.readers.formats.ascend.traced_code import TracedCode
from insightlite.readers.trace.parse_damage import some_of
from insightlite.support.i18n import _, ngettext, sentences

END = re.compile(r"END(_LABEL)?", re.IGNORECASE)
_SCALAR_STORE = re.compile(r"ST[IP]?_|scalar_st")
_LAST_ROWS = 256  # a few instructions may be drawn after END
_STORES_IN_A_LOOP = 64  # start-up code stores too, but not so often from one instruction
_NOTHING_BUT = 0.9  # of the span
_WRITING_PIPES = ("MTE3", "FIXP")


def void_run() -> ProfileWarning:
    return WarningCode.NO_WORK.says(
        _("This run is void. Only start-up code was recorded: no core here copied or computed anything.")
    )


def completion_warnings(timeline: Timeline, has_all_cores: bool, always_ends: bool) -> Iterator[ProfileWarning]:
    """`always_ends` is for a writer that is known to record END."""
    code = TracedCode(timeline, AscendInstructions())
    working = [group for group in timeline.group_spans_ps if not timeline.groups[group].is_stub]
    endless = [group for group in working if not ran_end(timeline, group)]
    # A converter may drop END with the rest of the control flow, so its lack alone proves nothing.
    shows_ends = any(ran_end(timeline, group) for group in timeline.group_spans_ps) or (
        always_ends and _has_control_flow(timeline)
    )
    if endless and shows_ends:
        yield _unfinished(timeline, endless)
    elif early := [group for group in endless if _ends_in_a_load(code, group)]:
        text = _("The trace ends early: the last load of {cores} is never handed on, so the duration is too short.")
        yield WarningCode.UNFINISHED.says(text, cores=some_of([timeline.groups[group].name for group in early]))
    elif has_all_cores and not any(_did_work(code, group) for group in working):
        yield WarningCode.NO_WORK.says(
            sentences(
                _("This run did next to nothing: no core computed anything or wrote a result."),
                _("Check that zeroed inputs did not skip the kernel's loop."),
            )
        )


def _unfinished(timeline: Timeline, groups: list[int]) -> ProfileWarning:
    text = ngettext(
        "The run did not finish: {count} core never ran END ({names}).",
        "The run did not finish: {count} cores never ran END ({names}).",
        len(groups),
    )
    return WarningCode.UNFINISHED.says(
        sentences(
            text.format(count=len(groups), names=some_of([timeline.groups[group].name for group in groups])),
            _("It may have been stopped by --timeout, or exported while it ran. The duration is too short."),
        )
    )


def ran_end(timeline: Timeline, group: int) -> bool:
    sites = timeline.sites
    lanes = (lane for lane in timeline.lanes_of_group[group] if timeline.lanes[lane].role is Role.SCALAR)
    last_sites = (track.site[-_LAST_ROWS:] for lane in lanes for track in timeline.tracks[lane].values())
    return any(END.fullmatch(sites.names[name]) for last in last_sites for name in set(sites.name[last].tolist()))


def _has_control_flow(timeline: Timeline) -> bool:
    """What a 310P, whose names are in lower case, calls its END is not known."""
    return any(lane.name == "FLOWCTRL" for lane in timeline.lanes) and "JUMP" in " ".join(timeline.sites.names)


def _ends_in_a_load(code: TracedCode, group: int) -> bool:
    """Where loads are followed by flags, the last is too: else nothing could use what it brought."""
    timeline = code.timeline
    for lane in (lane for lane in timeline.lanes_of_group[group] if timeline.lanes[lane].name == "MTE2"):
        work, syncs = (timeline.tracks[lane].get(each) for each in (EventClass.WORK, EventClass.SYNC))
        if work and syncs and code.count(syncs, Op.SET) and code.ops(lane)[work.site[-1]] == Op.COPY:
            return bool(work.start_ps[-1] >= syncs.reach_ps[-1] and work.end_ps[-1] > work.start_ps[-1])
    return False


def _did_work(code: TracedCode, group: int) -> bool:
    timeline = code.timeline
    tracks = [(timeline.lanes[track.lane], track) for track in code.tracks(group, EventClass.WORK)]
    for lane, track in tracks:
        if code.count(track, Op.COMPUTE) or (lane.name in _WRITING_PIPES and code.count(track, Op.COPY)):
            return True
    first, last = timeline.group_spans_ps[group]
    if any(lane.name == "MTE2" and track.union_ps >= _NOTHING_BUT * (last - first) for lane, track in tracks):
        return True  # a benchmark of loads
    if any(code.count(track, Op.CROSS_WAIT) for track in code.tracks(group, EventClass.WAIT)):
        return True  # the result may be another core's, which was not recorded
    is_store = np.array([bool(_SCALAR_STORE.match(name)) for name in timeline.sites.names])[timeline.sites.name]
    counts = (np.bincount(track.site, minlength=len(is_store)) for lane, track in tracks if lane.role is Role.SCALAR)
    return any((count[is_store] >= _STORES_IN_A_LOOP).any() for count in counts)
