"""What bounds a kernel, in a sentence."""

from insightlite.analysis.board.limits import is_reached, nearest_limit
from insightlite.analysis.board.roofline import Bound, roofline_verdict, share_of_roof
from insightlite.analysis.rules import debug_print, launch_overhead, scalar_access, scalar_bound
from insightlite.analysis.rules.board_facts import LONG_RUN_US, BoardFacts
from insightlite.analysis.rules.finding import PROBLEM_FROM, Finding, Message, Rule, say
from insightlite.analysis.rules.launch_overhead import COLD_SHARE
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.analysis.rules.unchecked import Remedy, unchecked_text
from insightlite.model.timeline import EventClass, Role
from insightlite.support.i18n import _, sentences

BOUND_FROM = 0.5  # of the critical path
NEAR_FLOOR = 0.85  # a useful pipe this busy leaves nothing to overlap
_SCALAR_RULES = {debug_print.RULE, scalar_access.RULE, scalar_bound.RULE}


def trace_verdict(
    facts: TraceFacts, problems: set[Rule], unchecked: dict[Rule, Remedy] | None
) -> tuple[str | None, Message]:
    """`unchecked` is None unless the rules that could run found nothing."""
    (side, pipe), time_ps = next(iter(facts.side_pipe_ps.items()), (("", ""), 0))
    lanes = [lane for lane in range(len(facts.timeline.lanes)) if facts.side_pipe_of(lane) == (side, pipe)]
    tracks = (facts.timeline.tracks[lane].get(EventClass.WORK) for lane in lanes)
    floor_ps = max((track.union_ps for track in tracks if track), default=0)
    is_bound = facts.share(time_ps) >= BOUND_FROM
    is_scalar = facts.kind_of(pipe).role is Role.SCALAR
    if scalar_access.RULE in problems and not is_scalar:
        is_bound = False
        text = _(
            "No one pipe bounds this kernel: {pipe} and scalar code take turns, and the busiest pipe works for "
            "only {other:time} of the {span:time}."
        )
    elif any(rule.means_taking_turns for rule in problems) and not problems & _SCALAR_RULES:
        is_bound = False
        text = _(
            "No one pipe bounds this kernel: its pipes take turns, and the busiest works for only "
            "{other:time} of the {span:time}."
        )
    elif not is_bound:
        text = _("No one pipe bounds this kernel: {pipe} holds the largest part of the critical path, {share:share}.")
    elif is_scalar:
        text = _(
            "SCALAR bounds this kernel: it holds {share:share} of the critical path, while the busiest other pipe "
            "works for only {other:time} of the {span:time}."
        )
    else:
        text = _(
            "{pipe} bounds this kernel: it holds {share:share} of the critical path. "
            "The run takes {span:time}; {pipe} works for {floor:time} of it."
        )
    core = facts.timeline.lanes[max(lanes, key=facts.lane_ps.__getitem__)].group if lanes else facts.core
    if len(facts.timeline.groups) > 1:
        sides = {
            "cube": _("Look at the cube side, on {core}."),
            "vector": _("Look at the vector side, on {core}."),
        }
        text += " " + sides.get(side, _("Look at {core}."))
    if (cold := facts.share(facts.time_of(facts.is_cold_start))) >= COLD_SHARE:
        text += " " + _("The run is short, and {cold:share} of it is a cold start.")
    elif unchecked is not None:
        is_healthy = facts.share(facts.floor_ps) >= NEAR_FLOOR
        text += " " + (_healthy() if is_healthy else _no_known_fault(unchecked))
    figures = {
        "floor": floor_ps,
        "other": facts.floor_ps if is_scalar else max(facts.floor_ps, facts.scalar_floor_ps),
        "cold": cold,
        "span": facts.span_ps,
        "core": facts.timeline.groups[core].name,
    }
    return pipe if is_bound else None, say(text, pipe=pipe, share=facts.share(time_ps), **figures)


def _healthy() -> str:
    return _("The pipeline is healthy: only less work will make it faster.")


def _no_known_fault(unchecked: dict[Rule, Remedy]) -> str:
    text = _("No known fault can save {share:.0%} or more.").format(share=PROBLEM_FROM)
    return sentences(text, unchecked_text(unchecked))


def board_verdict(
    facts: BoardFacts, findings: list[Finding], duration_ps: int, unchecked: dict[Rule, Remedy]
) -> tuple[str | None, Message]:
    problems = {finding.rule for finding in findings if finding.is_problem(duration_ps)}
    (pipe, ratio), bound, roofline = next(iter(facts.pipes.items())), facts.bound, roofline_verdict(facts.board)
    if bound:
        text = _("{pipe} bounds this kernel: it is busy for {ratio:share} of a {side} sub-block's time.")
    elif problems & _SCALAR_RULES and facts.scalar > ratio:
        bound = facts.scalar_pipe
        text = _(
            "SCALAR bounds this kernel: it is busy for {scalar:share} of the time, and the busiest other "
            "pipe, {pipe}, for {ratio:share}."
        )
    elif launch_overhead.RULE in problems and facts.time_us <= LONG_RUN_US:
        text = _(
            "Starting up bounds this short run: the busiest pipe, {pipe}, works for {ratio:share} of a core's time."
        )
    else:
        text = _(
            "No one pipe bounds this kernel: the busiest on the {side} cores, {pipe}, works for "
            "{ratio:share} of their time."
        )
    is_at_a_roof = roofline is not None and roofline.bound in (Bound.MEMORY, Bound.COMPUTE)
    if is_at_a_roof:
        text += " " + _("It reaches {roof:share} of the roof of {path}.")
    has_lead = bound != facts.scalar_pipe and any(finding.rule is scalar_bound.RULE for finding in findings)
    if has_lead:
        text += " " + _("SCALAR reads {scalar:share}: a lead to follow in the simulator, though it includes waiting.")
    elif facts.bound and facts.scalar > ratio:
        text += " " + _("SCALAR reads {scalar:share}, but that includes its waiting.")
    if not (problems or has_lead):
        nearest = nearest_limit(facts.board)
        if ratio < NEAR_FLOOR and not is_at_a_roof:
            text += " " + _no_known_fault(unchecked)
        elif nearest and not (is_at_a_roof or is_reached(nearest)):
            text += " " + _("The pipeline is healthy: {pipe} must do less, or do it at a higher rate.")
        else:
            text += " " + _healthy()
    roof = {"roof": share_of_roof(roofline.point), "path": roofline.point.path} if roofline else {}
    return bound, say(text, pipe=pipe, ratio=ratio, side=facts.side_name, scalar=facts.scalar, **roof)
