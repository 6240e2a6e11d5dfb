"""The operands of a vector instruction meet in one bank group of UB."""

from collections.abc import Iterator

from insightlite.analysis.dependencies.audit import Audit
from insightlite.analysis.rules.audited import judge
from insightlite.analysis.rules.board_facts import BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Message, Needs, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.model.timeline import PipeKind
from insightlite.support.i18n import N_, _

RULE = Rule(
    "bank-conflicts",
    N_("UB banks conflict"),
    N_("Offset or pad the buffers, and avoid block strides of 8 or 16."),
    needs=Needs.VECTOR_OPERANDS,
    board_page="counters",
    counter="conflict",
)

BANK_WAYS = 3  # [H] two aligned sources always meet in pairs
CONFLICT_RATIO = 0.05  # [P]


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    def loss(entry: Audit) -> float | None:
        ways = entry.bank_ways
        return 1 - (BANK_WAYS - 1) / ways if ways and ways >= BANK_WAYS else None

    def describe(entry: Audit, share: float) -> Message:
        text = _(
            "{ways:short} blocks of each repeat of {name} fall in one UB bank group. "
            "Such instructions hold {share:share} of the critical path."
        )
        return say(text, ways=entry.bank_ways, name=entry.name, share=share)

    return judge(facts, RULE, loss, describe)


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    ratio = facts.ratio(facts.sub_blocks.conflict_ratio) or 0
    if ratio > CONFLICT_RATIO:
        # Behind a busier pipe the stalls may be hidden, or not: counters cannot tell.
        busiest_other = facts.busiest_but(facts.sub_blocks.pipe_of(PipeKind.VECTOR))
        is_exposed = facts.ratio_of(PipeKind.VECTOR) >= busiest_other
        text = _("The vector unit stalls on conflicts for {ratio:share} of the time.")
        text += "" if is_exposed else " " + _("Another pipe is busier, so that may cost nothing.")
        gain_ps = facts.gain(min(ratio, 1 - busiest_other)) if is_exposed else None
        yield Finding(RULE, say(text, ratio=ratio), gain_ps, is_note=not is_exposed)


def has_its_counters(facts: BoardFacts) -> bool:
    return facts.side == "cube" or facts.ratio(facts.sub_blocks.conflict_ratio) is not None


CHECK = Check(RULE, in_trace, on_board, has_its_counters)
