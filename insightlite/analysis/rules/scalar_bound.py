"""Scalar code runs while the other pipes wait."""

from collections.abc import Iterator

from insightlite.analysis.rules.board_facts import LONG_RUN_US, SCALAR_RATIO, BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.analysis.rules.trace_facts import START_UP_CYCLES, TraceFacts
from insightlite.support.i18n import N_, _

RULE = Rule(
    "scalar-bound",
    N_("Scalar code starves the other pipes"),
    N_("Use larger tiles, hoist index arithmetic and set-up out of loops, and make shapes compile-time constants."),
    explains=("no-overlap", "launch-overhead", "cross-core-wait"),
)

SCALAR_SHARE = 0.2  # [H] of the path, beyond start-up
SCALAR_ALONE = 0.2  # [H] of the time, at least, with no other pipe busy


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    steps = facts.is_scalar & ~facts.path.is_fetch
    time_ps = facts.time_of(steps)
    start_up_ps = min(
        facts.cycles(START_UP_CYCLES), facts.time_of(steps & (facts.path.edges_ps[1:] <= facts.first_useful_ps))
    )
    if facts.share(time_ps - start_up_ps) >= SCALAR_SHARE and time_ps >= facts.cycles(START_UP_CYCLES):
        evidence = say(
            _("Scalar code holds {share:share} of the critical path ({time:time}), while the other pipes wait for it."),
            share=facts.share(time_ps),
            time=time_ps,
        )
        is_set_up = 2 * facts.time_of(steps & (facts.path.edges_ps[1:] <= facts.first_useful_ps)) > time_ps
        fix = _(
            "Most of it is set-up before the first copy. "
            "Make the tiling a compile-time constant, and drop unused features."
        )
        yield facts.finding(
            RULE, evidence, facts.ceiling((), time_ps), steps, fix=fix if is_set_up and facts.useful else ""
        )


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    """SCALAR's counter includes waiting, so only time that no other pipe can account for is held against it."""
    waiting = facts.ratio(facts.sub_blocks.cross_core_wait_ratio)
    alone = min(facts.scalar, 1 - sum(facts.pipes.values())) - (waiting or 0)
    may_be_waiting = len(facts.sides) > 1 and waiting is None
    if facts.has_all_pipes and facts.scalar > SCALAR_RATIO and alone > SCALAR_ALONE and facts.time_us > LONG_RUN_US:
        text = _(
            "SCALAR is busy for {ratio:share} of the time, and for at least {alone:share} no other pipe of its core is."
        )
        text += " " + _("It may be waiting for the other side.") if may_be_waiting else ""
        yield Finding(RULE, say(text, ratio=facts.scalar, alone=alone), facts.gain(alone), is_note=may_be_waiting)


CHECK = Check(RULE, in_trace=in_trace, on_board=on_board)
