"""Putting a replay's gain in the place of a rule's ceiling."""

from collections.abc import Callable
from dataclasses import replace

from insightlite.analysis.replay.replay import Replay
from insightlite.analysis.rules.finding import PROBLEM_FROM, Finding
from insightlite.support.i18n import _, sentences


def with_predicted_gains(found: list[Finding], replay: Replay, checkpoint: Callable[[], None]) -> list[Finding]:
    """A finding whose edit changes nothing in this trace keeps its ceiling."""

    def predicted(finding: Finding) -> Finding:
        if not any(map(replay.applies, finding.edits)):
            return replace(finding, edits=())
        return replace(finding, gain_ps=replay.gain_ps(finding.edits, checkpoint), is_predicted=True)

    def with_its_symptom(cause: Finding) -> Finding:
        """Two faults may hide each other: without its barrier, a loop with one buffer still takes turns."""
        for symptom in (each for each in found if each.rule.id in cause.rule.explains and each.edits):
            fix = sentences(_fix_of(cause), _("That alone gains less. The gain is with this too:"), _fix_of(symptom))
            both = predicted(replace(cause, edits=cause.edits + symptom.edits, fix=fix))
            # A cause that is no problem does not silence its symptom, which may then speak for itself.
            alone = [cause] if cause.is_problem(replay.span_ps) else [cause, predicted(symptom)]
            best_ps = max(each.gain_ps or 0 for each in alone if each.is_predicted)
            if (both.gain_ps or 0) - best_ps >= PROBLEM_FROM * replay.span_ps:
                return both
        return cause

    done: list[Finding] = []
    for finding in found:
        # A symptom is not reported, so it needs no replay.
        is_symptom = any(finding.rule.id in each.rule.explains and each.is_problem(replay.span_ps) for each in done)
        if finding.is_own_cause or not is_symptom:
            finding = predicted(finding)
            done.append(
                with_its_symptom(finding) if finding.is_predicted and finding.rule.means_taking_turns else finding
            )
    return done


def _fix_of(finding: Finding) -> str:
    return finding.fix or _(finding.rule.fix)
