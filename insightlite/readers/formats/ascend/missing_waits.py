"""Traces that do not hold their waits. Their waiting time is unknown, not 0."""

from insightlite.model.instruction_set import Op
from insightlite.model.timeline import EventClass, Timeline
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.formats.ascend.instruction_set import AscendInstructions
from insightlite.readers.formats.ascend.traced_code import TracedCode
from insightlite.support.i18n import _

_TURNS = 3  # two pipes that each work this often must have been kept in step
_ENOUGH_WAITS = 8  # of so many, one would have blocked
_ABOUT_A_CYCLE = 1.5


def why_flags_are_missing(timeline: Timeline) -> ProfileWarning | None:
    code, groups = TracedCode(timeline, AscendInstructions()), timeline.group_spans_ps
    if any(EventClass.WAIT in tracks for tracks in timeline.tracks):
        return None
    for group in groups:
        syncs = code.tracks(group, EventClass.SYNC)
        # Every core ends with one barrier. More of them can keep its pipes in step with no flag.
        if any(code.count(track, Op.SET, Op.CROSS_SET) or code.count(track, Op.BARRIER_ALL) > 1 for track in syncs):
            return None
    for group in groups:
        work = [track for track in code.tracks(group, EventClass.WORK) if code.is_queue(track.lane)]
        if sum(code.count(track, Op.COPY, Op.COMPUTE) >= _TURNS for track in work) > 1:
            return WarningCode.NO_WAITS.says(
                _(
                    "The trace has no flags, so wait times are not known. "
                    "A converter has stripped them, or --aic-metrics=PipeUtilization left them out."
                )
            )
    return None


def why_waits_have_no_length(timeline: Timeline, cycle_ps: float) -> ProfileWarning | None:
    waits = [tracks[EventClass.WAIT] for tracks in timeline.tracks if EventClass.WAIT in tracks]
    if sum(map(len, waits)) < _ENOUGH_WAITS or any(track.longest_ps > _ABOUT_A_CYCLE * cycle_ps for track in waits):
        return None
    return WarningCode.NO_WAITS.says(_("This release draws every wait one cycle long, so wait times are not known."))
