"""Much of a short run passes before any work begins."""

from collections.abc import Iterator
from typing import Any

from insightlite.analysis.rules.board_facts import FEWEST_CORES, BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import PROBLEM_FROM, Finding, Rule, say
from insightlite.analysis.rules.trace_facts import START_UP_CYCLES, TraceFacts
from insightlite.model.timeline import PS_PER_US
from insightlite.support.i18n import N_, _

RULE = Rule(
    "launch-overhead",
    N_("Starting up takes much of the time"),
    N_("For tiny shapes use fewer cores, keep the tiling data small, or fuse this operator with its neighbours."),
    has_line=False,
)

PROLOGUE_SHARE = 0.3  # [P] of the span
COLD_SHARE = 0.15  # [H] of a short run
OVERHEAD_SHARE = 0.3  # [P]


def _is_fixed() -> str:
    return _("That is a fixed cost: it will not grow with the shape, so judge the loops on a larger one.")


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    time_ps = facts.first_useful_ps - int(facts.path.edges_ps[0])
    steps = facts.path.edges_ps[:-1] < facts.first_useful_ps
    may_wait_for_a_missing_core = 2 * facts.time_of(steps & ~facts.is_explained) >= time_ps
    if facts.share(cold_ps := facts.time_of(facts.is_cold_start)) >= COLD_SHARE:
        time_ps, steps, title = cold_ps, facts.is_cold_start, _("A cold start is much of this run")
        text = _("Instruction fetches and the set-up of queues hold {share:share} of the run ({time:time}).")
        text += " " + _is_fixed()
    elif facts.useful and facts.share(time_ps) > PROLOGUE_SHARE and not may_wait_for_a_missing_core:
        title = ""
        text = _(
            "{share:share} of the run ({time:time}) passes before the first copy. "
            "Start-up code takes up to {usual:time} of that."
        )
    else:
        return
    usual_ps = min(time_ps, facts.cycles(START_UP_CYCLES))
    evidence = say(text, share=facts.share(time_ps), time=time_ps, usual=usual_ps)
    gain_ps = facts.ceiling(time_ps - usual_ps, frees_scalar=True)
    is_usual = facts.share(gain_ps) < PROBLEM_FROM
    no_line: dict[str, Any] = {"frame": None, "frames": (), "sites": ()} if is_usual else {}
    yield facts.finding(
        RULE,
        evidence,
        None if is_usual else gain_ps,
        steps,
        is_note=is_usual,
        title=title,
        is_own_cause=bool(title),
        **no_line,
    )


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    duration_us = facts.board.facts.duration_us
    knows_waves = facts.cores or facts.count <= FEWEST_CORES.get(facts.side, 0)
    if not (duration_us and facts.times and knows_waves) or facts.sub_blocks.is_doubtful.any():
        return
    outside_us = max(0, duration_us - facts.times.high * facts.waves)
    share = (outside_us + facts.cold_start_us) / duration_us
    if share <= OVERHEAD_SHARE:
        return
    if facts.cold_start_us > outside_us / 2:
        title = _("A cold start is much of this run")
        text = _(
            "For {share:share} of the task ({time:time}) nothing is copied or computed. The launch, instruction "
            "fetches and the set-up of queues take about that long."
        )
    else:
        title, text = "", _("{share:share} of the task ({time:time}) passes before and after its cores' work.")
    time_ps = round(share * duration_us * PS_PER_US)
    yield Finding(RULE, say(text + " " + _is_fixed(), share=share, time=time_ps), title=title, is_own_cause=True)


CHECK = Check(RULE, in_trace=in_trace, on_board=on_board)
