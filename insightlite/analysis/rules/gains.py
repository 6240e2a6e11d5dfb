"""Putting a replay's gain in the place of a rule's ceiling."""

from collections.abc import Callable
from dataclasses import replace

from insightlite.analysis.replay.replay import Replay
from insightlite.analysis.rules.finding import Finding
from insightlite.support.i18n import _, sentences


def with_predicted_gains(found: list[Finding], replay: Replay, checkpoint: Callable[[], None]) -> list[Finding]:
    """A finding whose edit changes nothing in this trace keeps its ceiling."""

    def predicted(finding: Finding) -> Finding:
        if not any(map(replay.applies, finding.edits)):
            return replace(finding, edits=())
        return replace(finding, gain_ps=replay.gain_ps(finding.edits, checkpoint), is_predicted=True)

    def is_problem(finding: Finding) -> bool:
        return finding.is_problem(replay.span_ps)

    done: list[Finding] = []
    for finding in found:
        if not any(finding.rule.id in earlier.rule.explains and is_problem(earlier) for earlier in done):
            done.append(predicted(finding))
    # Two faults may hide each other: without its barrier, a loop with one buffer still takes turns.
    for index, cause in enumerate(done):
        for symptom in done:
            if symptom.rule.id in cause.rule.explains and cause.edits and symptom.edits:
                if is_problem(done[index]) or is_problem(symptom) or cause.rule.comes_first:
                    continue
                fix = sentences(_fix_of(cause), _("That alone gains little."), _fix_of(symptom))
                if is_problem(both := predicted(replace(cause, edits=cause.edits + symptom.edits, fix=fix))):
                    done[index] = both
    return done


def _fix_of(finding: Finding) -> str:
    return finding.fix or _(finding.rule.fix)
