"""What bounds a kernel, in a sentence."""

from insightlite.analysis.rules import debug_print, scalar_access, scalar_bound
from insightlite.analysis.rules.board_facts import BoardFacts
from insightlite.analysis.rules.finding import PROBLEM_FROM, Message, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.model.timeline import EventClass, Role
from insightlite.support.i18n import _

BOUND_FROM = 0.5  # of the critical path
BOARD_BOUND_FROM = 0.7  # of the time
NEAR_FLOOR = 0.85  # a useful pipe this busy leaves nothing to overlap
_SCALAR_RULES = {debug_print.RULE, scalar_access.RULE, scalar_bound.RULE}


def trace_verdict(facts: TraceFacts, problems: set[Rule], is_clear: bool) -> tuple[str | None, Message]:
    pipe, time_ps = next(iter(facts.pipe_ps.items()), ("", 0))
    lanes = (lane for lane in range(len(facts.timeline.lanes)) if facts.program.queue_of(lane) == pipe)
    tracks = (facts.timeline.tracks[lane].get(EventClass.WORK) for lane in lanes)
    floor_ps = max((track.union_ps for track in tracks if track), default=0)
    is_bound = facts.share(time_ps) >= BOUND_FROM
    is_scalar = facts.kind_of(pipe).role is Role.SCALAR
    if scalar_access.RULE in problems and not is_scalar:
        is_bound = False
        text = _(
            "No one pipe bounds this kernel: {pipe} and scalar code take turns, and the busiest pipe needs "
            "only {other:time} of the {span:time}."
        )
    elif any(rule.means_taking_turns for rule in problems) and not problems & _SCALAR_RULES:
        is_bound = False
        text = _(
            "No one pipe bounds this kernel: its pipes take turns, and the busiest needs only "
            "{other:time} of the {span:time}."
        )
    elif not is_bound:
        text = _("No one pipe bounds this kernel: {pipe} holds the largest part of the critical path, {share:share}.")
    elif is_scalar:
        text = _(
            "SCALAR bounds this kernel: it holds {share:share} of the critical path, while the busiest other pipe "
            "needs only {other:time} of the {span:time}."
        )
    else:
        text = _(
            "{pipe} bounds this kernel: it holds {share:share} of the critical path. "
            "The run takes {span:time}; {pipe} alone needs {floor:time}."
        )
    if is_clear:
        text += " " + _all_clear(facts.share(facts.floor_ps))
    figures = {
        "floor": floor_ps,
        "other": facts.floor_ps,
        "span": facts.span_ps,
    }
    return pipe if is_bound else None, say(text, pipe=pipe, share=facts.share(time_ps), **figures)


def _all_clear(busiest: float) -> str:
    if busiest >= NEAR_FLOOR:
        return _("The pipeline is healthy: only less work will make it faster.")
    return _("No known fault can save {share:.0%} or more.").format(share=PROBLEM_FROM)


def board_verdict(facts: BoardFacts, problems: set[Rule]) -> tuple[str | None, Message]:
    pipe, ratio = next(iter(facts.pipes.items()))
    bound = pipe if ratio >= BOARD_BOUND_FROM else None
    if bound:
        text = _("{pipe} bounds this kernel: it is busy for {ratio:share} of a {side} sub-block's time.")
    elif problems & _SCALAR_RULES and facts.scalar > ratio:
        bound, text = (
            facts.scalar_pipe,
            _(
                "SCALAR bounds this kernel: it is busy for {scalar:share} of the time, and the busiest other "
                "pipe, {pipe}, for {ratio:share}."
            ),
        )
    else:
        text = _(
            "No one pipe bounds this kernel: the busiest on the {side} cores, {pipe}, works for "
            "{ratio:share} of their time."
        )
    if facts.scalar > ratio and bound != facts.scalar_pipe:
        text += " " + _("SCALAR reads {scalar:share}, but that includes its waiting.")
    if not problems:
        text += " " + _all_clear(ratio)
    verdict = say(text, pipe=pipe, ratio=ratio, side=facts.side_name, scalar=facts.scalar)
    return bound, verdict
