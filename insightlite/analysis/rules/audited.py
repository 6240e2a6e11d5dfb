"""What the rules on operands share. Work that is hidden behind the bound is never blamed."""

from collections.abc import Callable, Iterator

from insightlite.analysis.dependencies.audit import Audit
from insightlite.analysis.rules.finding import Finding, Message, Rule
from insightlite.analysis.rules.trace_facts import TraceFacts

CRITICAL_SHARE = 0.1  # [H] of the path, for all instructions with the fault together


def judge(
    facts: TraceFacts, rule: Rule, loss: Callable[[Audit], float | None], describe: Callable[[Audit, float], Message]
) -> Iterator[Finding]:
    """`loss` is the part of an entry's time that the fault costs; None if it has no such fault."""
    faulty = [
        (entry, part, facts.critical_ps(entry.sites)) for entry in facts.audits if (part := loss(entry)) is not None
    ]
    time_ps = sum(critical_ps for _entry, _part, critical_ps in faulty)
    if faulty and facts.share(time_ps) >= CRITICAL_SHARE:
        sites = [site for entry, _part, _time in faulty for site in entry.sites]
        worst = max(faulty, key=lambda each: each[2])[0]
        gain_ps = facts.ceiling(sites, sum(part * critical_ps for _entry, part, critical_ps in faulty))
        yield facts.finding(rule, describe(worst, facts.share(time_ps)), gain_ps, facts.steps_at(worst.sites))
