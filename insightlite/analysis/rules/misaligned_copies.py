"""Copies to or from GM are off the alignment that it serves best."""

from collections.abc import Iterator

from insightlite.analysis.dependencies.audit import Audit
from insightlite.analysis.rules.audited import judge
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Message, Needs, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.support.i18n import N_, _

RULE = Rule(
    "misaligned-copies",
    N_("Copies are not aligned"),
    N_("Put tile edges and the inner axis on multiples of 512 B; pad if need be."),
    needs=Needs.COPY_OPERANDS,
)

ALIGNED_SHARE = 0.5  # [H]
MISALIGNED_LOSS = 0.3  # [G] at worst 70% of the bandwidth is left


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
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

    return judge(facts, RULE, loss, describe)


CHECK = Check(RULE, in_trace=in_trace)
