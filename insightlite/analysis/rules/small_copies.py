"""Copies to or from GM are too small to reach its bandwidth."""

from collections.abc import Iterator

from insightlite.analysis.board.counters import mean_of
from insightlite.analysis.dependencies.audit import Audit
from insightlite.analysis.replay.merge_copies import MergeCopies
from insightlite.analysis.rules.audited import judge
from insightlite.analysis.rules.board_facts import BoardFacts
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
    outranks=("no-overlap",),
    needs=Needs.COPY_OPERANDS,
    board_page="memory",
)

SMALL_BYTES = 16 * 1024  # [G]
GOOD_BYTES_PER_CYCLE = 16  # [H] what copies of 32 KiB reach at worst in real 910B traces
SLOW = 0.5  # [H] of that: small copies that overlap well are no fault
BOARD_SMALL_BYTES = 2048  # [H] below the guide's 16 KiB, because the counts include flags
SLOW_GIB_PER_S = 15  # [H] while busy: real runs with small copies read less, and 36 to 104 once mended
SATURATED_GIB_PER_S = 500  # [H] of all cores together: from there on, GM itself may be what slows them
COPY_RATIO, WORKING_RATIO = 0.3, 0.1  # [H] of the slow pipes together; of each, for its rate to mean anything
COPYING_US = 3  # [H] less may be one copy's latency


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

    return judge(facts, RULE, loss, describe, lambda target, _loss: MergeCopies(target))


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    pipes = (facts.sub_blocks.pipe_of(kind) for kind in (PipeKind.LOAD, PipeKind.STORE))
    working = [pipe for pipe in pipes if facts.pipes.get(pipe, 0) >= WORKING_RATIO]
    small = {pipe: evidence for pipe in working if (evidence := _evidence_on_board(facts, pipe))}
    ratio = sum(facts.pipes[pipe] for pipe in small)
    if ratio >= COPY_RATIO and ratio * facts.time_us > COPYING_US:
        pipe = max(small, key=facts.pipes.__getitem__)
        scalar = facts.scalar if facts.scalar < facts.pipes[pipe] else 0  # a higher ratio is mostly waiting
        rest = max([scalar, *(ratio for other, ratio in facts.pipes.items() if other not in small)])
        yield Finding(RULE, small[pipe], facts.gain(min(ratio, 1 - rest)))


def _evidence_on_board(facts: BoardFacts, pipe: str) -> Message | None:
    """The size of its copies; or, where only the pipes' times were collected, its rate while busy."""
    count, size = _count_and_size(facts, pipe)
    rate, ratio = facts.ratio(facts.sub_blocks.pipes[pipe].active_gib_per_s), facts.pipes[pipe]
    if size and size < BOARD_SMALL_BYTES:
        text = _(
            "{pipe} is busy for {ratio:share} of the time with {count:,.0f} instructions of about {size:size} each."
        )
        return say(text, pipe=pipe, ratio=ratio, count=count, size=size)
    if rate and rate < SLOW_GIB_PER_S and rate * ratio * facts.count / facts.waves < SATURATED_GIB_PER_S:
        text = _(
            "{pipe} is busy for {ratio:share} of the time, and moves only {rate:short} GiB/s while it is. "
            "Small copies, or short rows, are that slow."
        )
        return say(text, pipe=pipe, ratio=ratio, rate=rate)
    return None


def _count_and_size(facts: BoardFacts, pipe: str) -> tuple[float | None, float | None]:
    sub_blocks = facts.sub_blocks
    moved = sub_blocks.read_bytes if sub_blocks.kinds[pipe] is PipeKind.LOAD else sub_blocks.written_bytes
    count, size = mean_of(sub_blocks.pipes[pipe].instructions[facts.chosen]), mean_of(moved[facts.chosen])
    return count, size / count if count and size else None


def has_its_counters(facts: BoardFacts) -> bool:
    pipe = facts.sub_blocks.pipe_of(PipeKind.LOAD)
    return pipe in facts.pipes and (
        facts.pipes[pipe] < WORKING_RATIO
        or any((_count_and_size(facts, pipe)[1], facts.ratio(facts.sub_blocks.pipes[pipe].active_gib_per_s)))
    )


CHECK = Check(RULE, in_trace, on_board, has_its_counters)
