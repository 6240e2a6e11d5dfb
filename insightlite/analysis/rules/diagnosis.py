"""Running the rules, and making one finding of one cause."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from insightlite.analysis.dependencies.path import CriticalPath
from insightlite.analysis.launches.application import Application
from insightlite.analysis.replay.refusals import Refusal
from insightlite.analysis.replay.replay import Replay
from insightlite.analysis.rules import blind_spots, bound_line, debug_print
from insightlite.analysis.rules.application import verdict as of_application
from insightlite.analysis.rules.board_facts import BoardFacts
from insightlite.analysis.rules.catalog import CHECKS
from insightlite.analysis.rules.finding import UNTRUSTWORTHY, Finding, Message, Rule, say
from insightlite.analysis.rules.gains import with_predicted_gains
from insightlite.analysis.rules.task_graph import verdict as of_tasks
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.analysis.rules.unchecked import Remedy, unchecked_in_trace, unchecked_on_board
from insightlite.analysis.rules.verdict import board_verdict, trace_verdict
from insightlite.analysis.tasks.facts import TaskFacts
from insightlite.model.instruction_set import Op
from insightlite.model.profile import Profile
from insightlite.model.timeline import PS_PER_US, EventClass
from insightlite.model.warnings import WarningCode, sentences_of
from insightlite.support.errors import never_cancel
from insightlite.support.i18n import _

_WORTH_A_NOTE = 0.02  # of the duration
_SAID_BY_NO_WARNING = ("no-flags", "core-missing")  # refusals that only the graph shows
_MOSTLY_EXPLAINED, _TOO_LITTLE_EXPLAINED = 0.9, 0.5


@dataclass(frozen=True, eq=False)
class Diagnosis:
    bound: str | None
    verdict: Message
    duration_ps: int
    findings: list[Finding] = field(default_factory=list)
    facts: TraceFacts | None = None
    checked: frozenset[Rule] = frozenset()  # if one of these is not listed, it was looked for and not found
    unchecked: dict[Rule, Remedy] = field(default_factory=dict)  # for want of what they need in the profile
    application: Application | None = None
    tasks: TaskFacts | None = None

    @property
    def path(self) -> CriticalPath | None:
        return self.facts.path if self.facts else self.tasks.path.drawn if self.tasks else None

    def is_problem(self, finding: Finding) -> bool:
        return finding.is_problem(self.duration_ps)


def diagnose(
    profile: Profile,
    facts: TraceFacts | None,
    replay: Callable[[], Replay | Refusal | None] = lambda: None,
    checkpoint: Callable[[], None] = never_cancel,
) -> Diagnosis:
    """`facts` are those of the profile's instructions, if it has any. `replay` is asked only if a finding needs it."""
    warnings = list(_of_warnings(profile))
    if profile.board:
        return _of_board(BoardFacts(profile.board), warnings)
    if facts:
        return _of_trace(facts, warnings, replay)
    if profile.is_application and (application := Application(profile)).span_ps:
        return _of_application(application, warnings)
    if profile.timeline and profile.is_task_graph:
        return _of_tasks(TaskFacts(profile.timeline, checkpoint), warnings, checkpoint)
    text = _("There is no verdict: that takes a kernel's instructions or counters, launches on a device, or tasks.")
    return Diagnosis(None, say(text), 0, warnings)


def _of_application(application: Application, warnings: list[Finding]) -> Diagnosis:
    found, unchecked = of_application.findings_of(application)
    checked = frozenset(of_application.RULES).difference(unchecked)
    bound, verdict = of_application.verdict_of(application, found)
    return Diagnosis(bound, verdict, application.span_ps, [*warnings, *found], None, checked, unchecked, application)


def _of_tasks(tasks: TaskFacts, warnings: list[Finding], checkpoint: Callable[[], None]) -> Diagnosis:
    (found, unchecked), span_ps = of_tasks.findings_of(tasks, checkpoint), tasks.graph.span_ps
    checked, findings = frozenset(of_tasks.RULES).difference(unchecked), [*warnings, *_ranked(found, span_ps)]
    return Diagnosis(*of_tasks.verdict_of(tasks), span_ps, findings, None, checked, unchecked, tasks=tasks)


def _of_warnings(profile: Profile) -> Iterator[Finding]:
    if profile.warnings:
        is_the_runs_fault = profile.warnings[0].code in (WarningCode.UNFINISHED, WarningCode.NO_WORK)
        fix = _("Profile a run that does its work and ends. Until then the findings may mislead.")
        evidence = say("{text}", text=" ".join(sentences_of(profile.warnings)))
        if profile.lacks_clock and len(profile.warnings) == 1:
            yield Finding(UNTRUSTWORTHY, evidence, fix=_("Set the clock."))
        else:
            yield Finding(UNTRUSTWORTHY, evidence, fix=fix if is_the_runs_fault else "")


def _of_trace(facts: TraceFacts, warnings: list[Finding], replay: Callable[[], Replay | Refusal | None]) -> Diagnosis:
    span_ps = facts.span_ps
    if all(group.is_stub for group in facts.timeline.groups):
        return Diagnosis(
            None, say(_("There is no verdict: the trace holds only start-up code.")), span_ps, warnings, facts
        )
    warnings += _doubts_about_trace(facts)
    remarks = list(_remarks_on_trace(facts))
    if facts.share(facts.time_of(facts.is_explained)) < _TOO_LITTLE_EXPLAINED:
        verdict = say(_("There is no verdict: too little of the run is explained."))
        return Diagnosis(None, verdict, span_ps, [*warnings, *debug_print.in_trace(facts), *remarks], facts)

    def with_gains(found: list[Finding]) -> list[Finding]:
        ready = replay() if not unknown_names and any(finding.edits for finding in found) else None
        if isinstance(ready, Refusal) and ready.code in _SAID_BY_NO_WARNING and not warnings:
            warnings.append(_without_predictions(ready))
        return with_predicted_gains(found, ready, facts.checkpoint) if isinstance(ready, Replay) else found

    unknown_names = blind_spots.unknown_names(facts)
    spots = [*filter(None, [unknown_names]), *blind_spots.unread_operands(facts)]
    remarks[:0] = [spot.note for spot in spots]
    found: list[Finding] = []
    # Where only some operands are unread, a rule may still find its fault in the others.
    for check in CHECKS:
        if check.in_trace and not (unknown_names and check.rule in unknown_names.rules):
            facts.checkpoint()
            found += check.in_trace(facts)
    found, unchecked = _ranked(with_gains(found), span_ps), unchecked_in_trace(facts)
    checked = frozenset(check.rule for check in CHECKS).difference(unchecked, *(spot.rules for spot in spots))
    if unknown_names:
        verdict = say(_("There is no verdict: too much of the run is in instructions that are not known."))
        return Diagnosis(None, verdict, span_ps, [*warnings, *found, *remarks], facts, checked, unchecked)

    if not _problems(found, span_ps):
        blamed = [finding.frame or finding.sites[:1] for finding in found]
        pace_setters = [each for each in bound_line.in_trace(facts) if (each.frame or each.sites[:1]) not in blamed]
        found = _ranked([*found, *with_gains(pace_setters)], span_ps)
    problems = _problems([*warnings, *found], span_ps)
    bound, verdict = trace_verdict(facts, problems, None if problems or spots else unchecked)
    return Diagnosis(bound, verdict, span_ps, [*warnings, *found, *remarks], facts, checked, unchecked)


def _of_board(facts: BoardFacts, warnings: list[Finding]) -> Diagnosis:
    duration_ps = round((facts.board.facts.duration_us or facts.time_us) * PS_PER_US)
    found = [finding for check in CHECKS if check.on_board and facts.times for finding in check.on_board(facts)]
    findings = [*warnings, *_ranked(found, duration_ps)]
    if not facts.has_all_pipes:
        text = _("There is no verdict: the ratios of the pipes were not all collected.")
        return Diagnosis(None, say(text + " " + _("Collect with --aic-metrics=Default.")), duration_ps, findings)
    unchecked = unchecked_on_board(facts)
    bound, verdict = board_verdict(facts, findings, duration_ps, unchecked)
    checked = frozenset(check.rule for check in CHECKS).difference(unchecked)
    return Diagnosis(bound, verdict, duration_ps, findings, checked=checked, unchecked=unchecked)


def _problems(findings: list[Finding], duration_ps: int) -> set[Rule]:
    return {finding.rule for finding in findings if finding.is_problem(duration_ps)}


def _ranked(found: list[Finding], duration_ps: int) -> list[Finding]:
    """Without symptoms and trifles: problems before notes, the largest gain first."""
    symptoms = {symptom for rule in _problems(found, duration_ps) for symptom in rule.explains}

    def is_worth_saying(finding: Finding) -> bool:
        return finding.rule.comes_first or finding.gain_ps is None or finding.gain_ps >= _WORTH_A_NOTE * duration_ps

    kept = [each for each in found if (each.is_own_cause or each.rule.id not in symptoms) and is_worth_saying(each)]

    def order(finding: Finding) -> tuple[bool, bool, bool, int, bool]:
        outranked = [other for other in kept if other.rule.id in finding.rule.outranks]
        gain_ps = max(each.gain_ps or 0 for each in [finding, *outranked])
        is_note = not finding.is_problem(duration_ps)
        return not finding.rule.comes_first, is_note, finding.gain_ps is None, -gain_ps, not outranked

    return sorted(kept, key=order)


def _without_predictions(refusal: Refusal) -> Finding:
    fix = _("Open or record all cores, with their flags.")
    evidence = say("{text}", text=refusal.cause)
    return Finding(UNTRUSTWORTHY, evidence, is_note=True, title=_("Gains cannot be predicted"), fix=fix)


def _remarks_on_trace(facts: TraceFacts) -> Iterator[Finding]:
    """They do not put the findings in doubt, so they go below them."""
    if not facts.attribution.frames:
        yield Finding(
            UNTRUSTWORTHY,
            say(_("Findings can name addresses only.")),
            is_note=True,
            title=_("No source lines"),
            fix=_("Build with -g; for Triton, set TRITON_DISABLE_LINE_INFO=0."),
        )


def _doubts_about_trace(facts: TraceFacts) -> Iterator[Finding]:
    if not facts.useful and not facts.profile.is_incomplete:
        evidence = say(_("No core copied or computed anything."))
        yield Finding(
            UNTRUSTWORTHY,
            evidence,
            is_note=True,
            fix=_("Check that zeroed inputs did not skip the kernel's loop."),
        )
    if (explained := facts.share(facts.time_of(facts.is_explained))) < _MOSTLY_EXPLAINED:
        text = _("Only {share:share} of the critical path is explained, so the findings may miss the cause.")
        program = facts.program
        if len(program.rows_with(facts.core, EventClass.WAIT, Op.CROSS_WAIT)):
            text += " " + _("This core waits for others, whose hand-overs are not in the trace.")
        elif facts.timeline.has_waits and not len(program.rows_with(facts.core, EventClass.SYNC, Op.SET)):
            text += " " + _("The trace has no flags. In msprof, --aic-metrics=PipeUtilization leaves them out.")
        fix = _("Open or record all cores, with their flags.")
        yield Finding(
            UNTRUSTWORTHY,
            say(text, share=explained),
            is_note=True,
            title=_("Part of the run is unexplained"),
            fix=fix,
        )
