"""What the rules on operands share. Work that is hidden behind the bound is never blamed."""

from collections.abc import Callable, Iterator

from insightlite.analysis.dependencies.audit import Audit
from insightlite.analysis.replay.edits import Edit, LessWork
from insightlite.analysis.replay.targets import Target, at_sites
from insightlite.analysis.rules.finding import Finding, Message, Rule
from insightlite.analysis.rules.trace_facts import TraceFacts

CRITICAL_SHARE = 0.1  # [H] of the path, for all instructions with the fault together


def judge(
    facts: TraceFacts,
    rule: Rule,
    loss: Callable[[Audit], float | None],
    describe: Callable[[Audit, float], Message],
    fix: Callable[[Target, float], Edit] = LessWork,
) -> Iterator[Finding]:
    """`loss` is the part of an entry's time that the fault costs; None if it has no such fault."""
    faulty = [
        (entry, part, facts.critical_ps(entry.sites)) for entry in facts.audits if (part := loss(entry)) is not None
    ]
    time_ps = sum(critical_ps for _entry, _part, critical_ps in faulty)
    if faulty and facts.share(time_ps) >= CRITICAL_SHARE:
        sites = [site for entry, _part, _time in faulty for site in entry.sites]
        worst = max(faulty, key=lambda each: each[2])[0]
        gain_ps = facts.ceiling(sum(part * critical_ps for _entry, part, critical_ps in faulty), sites)
        # Its twins may be hidden now, and would set the pace next.
        parts = {site: round(part, 2) for entry, part, _time in faulty for site in entry.sites}
        edits = [fix(at_sites([s for s in parts if parts[s] == part]), part) for part in sorted(set(parts.values()))]
        evidence = describe(worst, facts.share(time_ps))
        yield facts.finding(rule, evidence, gain_ps, facts.steps_at(sites), edits=tuple(edits))
