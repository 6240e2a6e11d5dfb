"""Rules on the audit of copies and vector instructions. Work that is hidden behind the bound is never blamed.

Origins: [G] Huawei's best-practice guide, [H] our own heuristic.
"""

from collections.abc import Callable, Iterator

from insightlite.analysis.audit import Audit
from insightlite.analysis.findings.finding import Finding, Message, Rule, say
from insightlite.analysis.findings.trace_facts import TraceFacts
from insightlite.support.i18n import _

CRITICAL_SHARE = 0.1  # [H] of the path, for all instructions with the fault together
SMALL_BYTES = 16 * 1024  # [G]
GOOD_BYTES_PER_CYCLE = 16  # [H] what copies of 32 KiB reach at worst in real 910B traces
SLOW = 0.5  # [H] of that: small copies that overlap well are no fault
ALIGNED_SHARE = 0.5  # [H]
MISALIGNED_LOSS = 0.3  # [G] at worst 70% of the bandwidth is left
LANE_USE = 0.5  # [H]
SHORT_REPEATS, SHORT_EXECUTIONS = 2, 64  # [H] the guide's 8 repeats fires on healthy kernels
BANK_WAYS = 3  # [H] two aligned sources always meet in pairs


def _judge(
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


def small_copies(facts: TraceFacts) -> Iterator[Finding]:
    def loss(entry: Audit) -> float | None:
        size = entry.bytes_per_copy
        if not (size and entry.is_external and size < SMALL_BYTES and entry.instructions > 1 and entry.time_ps):
            return None
        speed = size * entry.instructions / entry.time_ps * facts.cycles(1) / GOOD_BYTES_PER_CYCLE
        return 1 - speed if speed < SLOW else None

    def describe(entry: Audit, share: float) -> Message:
        text = _(
            "{count:,} copies of {size:size} reach {speed:short} GiB/s on {pipe}. "
            "Small copies hold {share:share} of the critical path."
        )
        return say(
            text,
            count=entry.instructions,
            size=entry.bytes_per_copy,
            speed=entry.gib_per_s,
            pipe=entry.pipe,
            share=share,
        )

    return _judge(facts, Rule.SMALL_COPIES, loss, describe)


def misaligned_copies(facts: TraceFacts) -> Iterator[Finding]:
    def loss(entry: Audit) -> float | None:
        share = entry.aligned_share
        return (
            MISALIGNED_LOSS * (1 - share)
            if share is not None and share < ALIGNED_SHARE and entry.instructions > 1
            else None
        )

    def describe(entry: Audit, share: float) -> Message:
        text = _(
            "In {part:share} of {count:,} copies the GM address or the row length is no multiple of 512 B. "
            "Such copies hold {share:share} of the critical path."
        )
        return say(text, part=1 - (entry.aligned_share or 0), count=entry.instructions, share=share)

    return _judge(facts, Rule.MISALIGNED_COPIES, loss, describe)


def low_lane_use(facts: TraceFacts) -> Iterator[Finding]:
    def is_masked(entry: Audit) -> bool:
        return entry.lane_use is not None and entry.lane_use < LANE_USE

    def loss(entry: Audit) -> float | None:
        if is_masked(entry):
            return 1 - (entry.lane_use or 0)
        is_short = (
            entry.repeats is not None and entry.repeats < SHORT_REPEATS and entry.instructions >= SHORT_EXECUTIONS
        )
        return 0.5 if is_short else None  # [H] about half of such an instruction's time is fixed cost

    def describe(entry: Audit, share: float) -> Message:
        if is_masked(entry):
            text = _(
                "{name} uses {use:share} of the vector lanes. "
                "Such instructions hold {share:share} of the critical path."
            )
        else:
            text = _(
                "{name} runs {count:,} times with {repeats:short} repeats each. "
                "Such instructions hold {share:share} of the critical path."
            )
        return say(
            text, name=entry.name, use=entry.lane_use, count=entry.instructions, repeats=entry.repeats, share=share
        )

    return _judge(facts, Rule.LOW_LANE_USE, loss, describe)


def bank_conflicts(facts: TraceFacts) -> Iterator[Finding]:
    def loss(entry: Audit) -> float | None:
        ways = entry.bank_ways
        return 1 - (BANK_WAYS - 1) / ways if ways and ways >= BANK_WAYS else None

    def describe(entry: Audit, share: float) -> Message:
        text = _(
            "{ways:short} blocks of each repeat of {name} fall in one UB bank group. "
            "Such instructions hold {share:share} of the critical path."
        )
        return say(text, ways=entry.bank_ways, name=entry.name, share=share)

    return _judge(facts, Rule.BANK_CONFLICTS, loss, describe)
