"""Copies to or from GM are too small to reach its bandwidth."""

from collections.abc import Iterator

from insightlite.analysis.board.counters import mean_of
from insightlite.analysis.dependencies.audit import Audit
from insightlite.analysis.rules.audited import judge
from insightlite.analysis.rules.board_facts import LONG_RUN_US, BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Message, Needs, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.model.timeline import PipeKind
from insightlite.support.i18n import N_, _

RULE = Rule(
    "small-copies",
    N_("Copies are too small"),
    N_("Aim for 16 KiB a copy: use larger tiles, or one strided DataCopy in place of a loop over rows."),
    python_fix=N_("Use larger blocks, and load them contiguously."),
    explains=("misaligned-copies",),
    needs=Needs.COPY_OPERANDS,
    board_page="memory",
)

SMALL_BYTES = 16 * 1024  # [G]
GOOD_BYTES_PER_CYCLE = 16  # [H] what copies of 32 KiB reach at worst in real 910B traces
SLOW = 0.5  # [H] of that: small copies that overlap well are no fault
BOARD_SMALL_BYTES, COPY_RATIO = 2048, 0.3  # [H] below the guide's 16 KiB, because the counts include flags


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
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

    return judge(facts, RULE, loss, describe)


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    sub_blocks, small = facts.sub_blocks, {}
    for kind, moved in ((PipeKind.LOAD, sub_blocks.read_bytes), (PipeKind.STORE, sub_blocks.written_bytes)):
        pipe = sub_blocks.pipe_of(kind)
        if facts.pipes.get(pipe, 0) >= COPY_RATIO:
            count, size = mean_of(sub_blocks.pipes[pipe].instructions[facts.chosen]), mean_of(moved[facts.chosen])
            if count and size and size / count < BOARD_SMALL_BYTES and facts.time_us > LONG_RUN_US:
                small[pipe] = count, size / count
    if small:
        pipe = max(small, key=facts.pipes.__getitem__)
        scalar = facts.scalar if facts.scalar < facts.pipes[pipe] else 0  # a higher ratio is mostly waiting
        rest = max([scalar, *(ratio for other, ratio in facts.pipes.items() if other not in small)])
        text = _(
            "{pipe} is busy for {ratio:share} of the time with {count:,.0f} instructions of about {size:size} each."
        )
        evidence = say(text, pipe=pipe, ratio=facts.pipes[pipe], count=small[pipe][0], size=small[pipe][1])
        yield Finding(RULE, evidence, facts.gain(min(facts.pipes[pipe], 1 - rest)))


CHECK = Check(RULE, in_trace=in_trace, on_board=on_board)
