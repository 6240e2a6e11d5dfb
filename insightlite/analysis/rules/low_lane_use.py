"""Vector instructions leave most lanes off, or repeat too little."""

from collections.abc import Iterator

from insightlite.analysis.dependencies.audit import Audit
from insightlite.analysis.rules.audited import judge
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Message, Needs, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.support.i18n import N_, _

RULE = Rule(
    "low-lane-use",
    N_("Vector instructions do too little each"),
    N_("Cover many rows with one call, use the counter mask mode, or merge or transpose a short inner axis."),
    needs=Needs.MASKS,
)

LANE_USE = 0.5  # [H]
SHORT_REPEATS, SHORT_EXECUTIONS = 2, 64  # [H] the guide's 8 repeats fires on healthy kernels


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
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

    return judge(facts, RULE, loss, describe)


CHECK = Check(RULE, in_trace=in_trace)
