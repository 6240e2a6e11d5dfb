"""Running the rules, and making one finding of one cause."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from insightlite.analysis.attribution import Attribution
from insightlite.analysis.critical.path import CriticalPath, critical_path
from insightlite.analysis.critical.program import Program
from insightlite.analysis.critical.walk import Causes
from insightlite.analysis.findings import blind_spots, board_rules, operand_rules, pipeline_rules, scalar_rules
from insightlite.analysis.findings.board_rules import BoardFacts
from insightlite.analysis.findings.finding import PROBLEM_FROM, Finding, Message, Rule, say
from insightlite.analysis.findings.trace_facts import TraceFacts
from insightlite.model.instruction_set import Op
from insightlite.model.profile import Profile
from insightlite.model.timeline import PS_PER_US, EventClass
from insightlite.support.errors import never_cancel
from insightlite.support.i18n import _

BOUND_FROM = 0.5  # of the critical path
BOARD_BOUND_FROM = 0.7  # of the time
NEAR_FLOOR = 0.85  # a useful pipe this busy leaves nothing to overlap
_WORTH_A_NOTE = 0.02  # of the duration
_MOSTLY_EXPLAINED, _TOO_LITTLE_EXPLAINED = 0.9, 0.5
_SCALAR_READS_HIGH = 0.85

TRACE_RULES = (
    scalar_rules.debug_print,
    scalar_rules.scalar_access,
    scalar_rules.scalar_bound,
    scalar_rules.icache_misses,
    scalar_rules.launch_overhead,
    pipeline_rules.barrier_all,
    pipeline_rules.cross_core_wait,
    pipeline_rules.no_overlap,
    pipeline_rules.core_imbalance,
    pipeline_rules.few_cores,
    operand_rules.small_copies,
    operand_rules.misaligned_copies,
    operand_rules.low_lane_use,
    operand_rules.bank_conflicts,
)
_SYMPTOMS_OF_SCALAR = {Rule.NO_OVERLAP, Rule.LAUNCH_OVERHEAD, Rule.CROSS_CORE_WAIT}
_TAKING_TURNS = {Rule.NO_OVERLAP, Rule.BARRIER_ALL, Rule.CROSS_CORE_WAIT}
# A problem of the first kind explains those after it, which are then not reported.
SILENCES = {
    Rule.DEBUG_PRINT: {
        Rule.SCALAR_ACCESS,
        Rule.SCALAR_BOUND,
        Rule.BARRIER_ALL,
        Rule.ICACHE_MISSES,
        *_SYMPTOMS_OF_SCALAR,
    },
    Rule.SCALAR_ACCESS: {Rule.SCALAR_BOUND, *_SYMPTOMS_OF_SCALAR},
    Rule.SCALAR_BOUND: _SYMPTOMS_OF_SCALAR,
    Rule.BARRIER_ALL: {Rule.NO_OVERLAP},
    Rule.CROSS_CORE_WAIT: {Rule.NO_OVERLAP},
    Rule.SMALL_COPIES: {Rule.MISALIGNED_COPIES},
}


@dataclass(frozen=True, eq=False)
class Diagnosis:
    bound: str | None
    verdict: Message
    duration_ps: int
    findings: list[Finding] = field(default_factory=list)
    facts: TraceFacts | None = None
    causes: Causes | None = None
    is_complete: bool = False  # every rule could run, so what is not listed was not found
    unchecked: frozenset[Rule] = frozenset()  # but for these, which did not understand what they need

    @property
    def path(self) -> CriticalPath | None:
        return self.facts.path if self.facts else None

    def is_problem(self, finding: Finding) -> bool:
        return finding.is_problem(self.duration_ps)


def can_diagnose(profile: Profile) -> bool:
    return bool(profile.board or (profile.timeline and profile.instruction_set))


def diagnose(
    profile: Profile, attribution: Attribution | None, checkpoint: Callable[[], None] = never_cancel
) -> Diagnosis:
    """`attribution` is that of the profile's timeline, if it has one."""
    doubts = [Finding(Rule.UNTRUSTWORTHY, say("{text}", text=" ".join(profile.warnings)))] * bool(profile.warnings)
    if profile.board:
        return _of_board(BoardFacts(profile.board), doubts)
    if not (attribution and profile.instruction_set):
        return Diagnosis(
            None, say(_("There is no verdict: that takes one kernel's instructions or counters.")), 0, doubts
        )
    causes = Causes(Program(profile))
    facts = TraceFacts(profile, causes.program, attribution, critical_path(causes, attribution, checkpoint), checkpoint)
    if all(group.is_stub for group in facts.timeline.groups):
        return Diagnosis(
            None,
            say(_("There is no verdict: the trace holds only start-up code.")),
            facts.span_ps,
            doubts,
            facts,
            causes,
        )
    doubts += _trace_doubts(facts)
    if facts.share(facts.time_of(facts.is_explained)) < _TOO_LITTLE_EXPLAINED:
        verdict = say(_("There is no verdict: too little of the run is explained."))
        return Diagnosis(None, verdict, facts.span_ps, [*doubts, *scalar_rules.debug_print(facts)], facts, causes)
    found: list[Finding] = []
    for rule in TRACE_RULES:
        checkpoint()
        found += rule(facts)
    strangers = blind_spots.unknown_names(facts)
    spots = [*filter(None, [strangers]), *blind_spots.unread_operands(facts)]
    doubts += [spot.note for spot in spots]
    found = _ranked([f for f in found if not (strangers and f.rule in strangers.rules)], facts.span_ps)
    if not strangers and not any(finding.is_problem(facts.span_ps) for finding in found):
        named = {(finding.frame, None if finding.frame else finding.sites[:1]) for finding in found}
        lines = (
            f for f in pipeline_rules.bound_line(facts) if (f.frame, None if f.frame else f.sites[:1]) not in named
        )
        found = _ranked([*found, *lines], facts.span_ps)
    unchecked = frozenset(rule for spot in spots for rule in spot.rules)
    problems = {f.rule for f in [*doubts, *found] if f.is_problem(facts.span_ps)}
    bound, verdict = _trace_verdict(facts, problems, is_clear=not (problems or unchecked))
    if strangers:
        bound, verdict = None, say(_("There is no verdict: too much of the run is in instructions that are not known."))
    findings = [*doubts, *found]
    return Diagnosis(bound, verdict, facts.span_ps, findings, facts, causes, is_complete=True, unchecked=unchecked)


def _ranked(found: list[Finding], duration_ps: int) -> list[Finding]:
    silenced = {rule for f in found if f.is_problem(duration_ps) for rule in SILENCES.get(f.rule, ())}
    kept = [
        f
        for f in found
        if f.rule not in silenced
        and (f.rule is Rule.DEBUG_PRINT or f.gain_ps is None or f.gain_ps >= _WORTH_A_NOTE * duration_ps)
    ]
    return sorted(kept, key=lambda f: (f.rule is not Rule.DEBUG_PRINT, f.gain_ps is None, -(f.gain_ps or 0)))


def _trace_doubts(facts: TraceFacts) -> Iterator[Finding]:
    if not facts.attribution.frames:
        yield Finding(
            Rule.UNTRUSTWORTHY,
            say(_("Findings can name addresses only.")),
            is_note=True,
            title=_("No source lines"),
            fix=_("Build with -g; for Triton, set TRITON_DISABLE_LINE_INFO=0."),
        )
    if not facts.useful and not facts.profile.falls_short:
        evidence = say(_("No core copied or computed anything."))
        yield Finding(
            Rule.UNTRUSTWORTHY,
            evidence,
            is_note=True,
            fix=_("Check that zeroed inputs did not skip the kernel's loop."),
        )
    if (explained := facts.share(facts.time_of(facts.is_explained))) < _MOSTLY_EXPLAINED:
        text = _("Only {share:share} of the critical path is explained, so the findings may miss the cause.")
        program = facts.program
        if len(program.rows_with(facts.core, EventClass.WAIT, Op.CROSS_WAIT)):
            text += " " + _("This core waits for others, whose hand-overs are not in the trace.")
        elif not (facts.profile.lacks_waits or len(program.rows_with(facts.core, EventClass.SYNC, Op.SET))):
            text += " " + _("The trace has no flags. In msprof, --aic-metrics=PipeUtilization leaves them out.")
        fix = _("Open or record all cores, with their flags.")
        yield Finding(
            Rule.UNTRUSTWORTHY,
            say(text, share=explained),
            is_note=True,
            title=_("Part of the run is unexplained"),
            fix=fix,
        )


def _trace_verdict(facts: TraceFacts, problems: set[Rule], is_clear: bool) -> tuple[str | None, Message]:
    pipe, time_ps = next(iter(facts.pipe_ps.items()), ("", 0))
    lanes = (lane for lane in range(len(facts.timeline.lanes)) if facts.program.queue_of(lane) == pipe)
    tracks = (facts.timeline.tracks[lane].get(EventClass.WORK) for lane in lanes)
    floor_ps = max((track.union_ps for track in tracks if track), default=0)
    is_bound = facts.share(time_ps) >= BOUND_FROM
    if Rule.SCALAR_ACCESS in problems and pipe != "SCALAR":
        is_bound = False
        text = _(
            "No one pipe bounds this kernel: {pipe} and scalar code take turns, and the busiest pipe needs "
            "only {other:time} of the {span:time}."
        )
    elif problems & _TAKING_TURNS and not problems & {Rule.DEBUG_PRINT, Rule.SCALAR_ACCESS, Rule.SCALAR_BOUND}:
        is_bound = False
        text = _(
            "No one pipe bounds this kernel: its pipes take turns, and the busiest needs only "
            "{other:time} of the {span:time}."
        )
    elif not is_bound:
        text = _("No one pipe bounds this kernel: {pipe} holds the largest part of the critical path, {share:share}.")
    elif pipe == "SCALAR":
        text = _(
            "SCALAR bounds this kernel: it holds {share:share} of the critical path, while the busiest other pipe "
            "needs only {other:time} of the {span:time}."
        )
    else:
        text = _(
            "{pipe} bounds this kernel: it holds {share:share} of the critical path, and the run is {above:share} "
            "above that pipe's floor of {floor:time}."
        )
    if is_clear:
        text += " " + _all_clear(facts.share(facts.floor_ps))
    figures = {
        "floor": floor_ps,
        "above": facts.span_ps / max(1, floor_ps) - 1,
        "other": facts.floor_ps,
        "span": facts.span_ps,
    }
    return pipe if is_bound else None, say(text, pipe=pipe, share=facts.share(time_ps), **figures)


def _all_clear(busiest: float) -> str:
    if busiest >= NEAR_FLOOR:
        return _("The pipeline is healthy: only less work will make it faster.")
    return _("No known fault can save {share:.0%} or more.").format(share=PROBLEM_FROM)


def _of_board(facts: BoardFacts, doubts: list[Finding]) -> Diagnosis:
    duration_ps = round((facts.board.facts.duration_us or facts.time_us) * PS_PER_US)
    found = _ranked(
        [finding for rule in board_rules.RULES for finding in rule(facts)] if facts.times else [], duration_ps
    )
    problems = {finding.rule for finding in [*doubts, *found] if finding.is_problem(duration_ps)}
    pipe, ratio = next(iter(facts.pipes.items()), (None, 0.0))
    if pipe is None or not facts.has_all_pipes:
        return Diagnosis(
            None,
            say(_("There is no verdict: the ratios of the pipes were not all collected.")),
            duration_ps,
            [*doubts, *found],
        )
    bound = pipe if ratio >= BOARD_BOUND_FROM else None
    if bound:
        text = _(
            "{pipe} bounds this kernel: it is busy for {ratio:share} of a {side} sub-block's time, which is "
            "{above:share} above that pipe's floor."
        )
    elif problems & {Rule.SCALAR_ACCESS, Rule.SCALAR_BOUND} and facts.scalar > ratio:
        bound, text = (
            "SCALAR",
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
    if facts.scalar >= _SCALAR_READS_HIGH and bound != "SCALAR":
        text += " " + _("SCALAR reads {scalar:share}, but that includes its waiting.")
    if not problems:
        text += " " + _all_clear(ratio)
    verdict = say(
        text, pipe=pipe, ratio=ratio, side=facts.side_name, above=max(0, 1 / (ratio or 1) - 1), scalar=facts.scalar
    )
    return Diagnosis(bound, verdict, duration_ps, [*doubts, *found], is_complete=True)
