"""Scalar code runs while the other pipes wait."""

from collections.abc import Iterator
from dataclasses import replace

from insightlite.analysis.replay.edits import Remove
from insightlite.analysis.replay.targets import Target
from insightlite.analysis.rules.board_facts import LONG_RUN_US, SCALAR_RATIO, BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.analysis.rules.trace_facts import START_UP_CYCLES, TraceFacts
from insightlite.model.timeline import PipeKind
from insightlite.support.i18n import N_, _, sentences

RULE = Rule(
    "scalar-bound",
    N_("Scalar code starves the other pipes"),
    N_("Use larger tiles, hoist index arithmetic and set-up out of loops, and make shapes compile-time constants."),
    explains=("no-overlap", "launch-overhead", "cross-core-wait"),
)

SCALAR_SHARE = 0.2  # [H] of the path, beyond start-up
SCALAR_ALONE = 0.2  # [H] of the time, at least, with no other pipe busy and beyond a cold start
SCALAR_LEAD = 0.9  # [H] of the time


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    steps = facts.is_scalar & ~facts.path.is_fetch & ~facts.is_cold_start
    steps &= facts.on_main_side_of(steps)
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
        gain_ps = facts.ceiling(time_ps, frees_scalar=True)
        finding = facts.finding(RULE, evidence, gain_ps, steps, fix=fix if is_set_up and facts.useful else "")
        # With no one line to blame, all the scalar code that the pipes wait for is taken out.
        pipe, lines = facts.program.scalar_queue, facts.attribution.frame_ids
        one_line = finding.frame and Target("", lines=frozenset([lines[finding.frame]]), pipe=pipe)
        yield replace(finding, edits=(Remove(one_line or facts.target_of(steps, pipe)),))


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    """SCALAR's counter includes waiting, so only time that no other pipe can account for is held against it."""
    if not facts.has_all_pipes:
        return
    may_be_waiting = len(facts.sides) > 1 and facts.ratio(facts.sub_blocks.cross_core_wait_ratio) is None
    alone = facts.scalar_alone
    if facts.scalar > SCALAR_RATIO and alone - facts.cold_share > SCALAR_ALONE:
        text = _(
            "SCALAR is busy for {ratio:share} of the time, and for at least {alone:share} no other pipe of its core is."
        )
        text += " " + _("It may be waiting for the other side.") if may_be_waiting else ""
        evidence = say(text, ratio=facts.scalar, alone=alone)
        yield Finding(
            RULE, evidence, facts.gain(alone - facts.cold_share), is_note=may_be_waiting, fix=_fix_on_board(facts)
        )
    elif facts.scalar >= SCALAR_LEAD and facts.bound is None and facts.time_us > LONG_RUN_US:
        compute = facts.sub_blocks.pipe_of(PipeKind.MATRIX if facts.side == "cube" else PipeKind.VECTOR)
        text = _(
            "On the {side} cores SCALAR reads {ratio:share}, and {pipe} only {compute:share}. Scalar code may be "
            "starving the other pipes. But this counter includes waiting, so only a simulator run can tell."
        )
        evidence = say(
            text, side=facts.side_name, ratio=facts.scalar, pipe=compute, compute=facts.pipes.get(compute, 0)
        )
        yield Finding(RULE, evidence, is_note=True, title=_("A lead: SCALAR is never idle"), fix=_fix_on_board(facts))


def _fix_on_board(facts: BoardFacts) -> str:
    """Counters do not say what the scalar code does."""
    look = _("Run msprof op simulator, and select the SCALAR lane.")
    if facts.side == "cube":
        return sentences(look, _("Usual causes: small blocks, and a Matmul tiling that is no compile-time constant."))
    return sentences(look, _("Usual causes: GetValue and SetValue, small tiles, and index arithmetic in a loop."))


CHECK = Check(RULE, in_trace=in_trace, on_board=on_board)
