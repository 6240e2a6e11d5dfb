"""Much of a short run passes before any work begins."""

from collections.abc import Iterator

from insightlite.analysis.rules.board_facts import FEWEST_CORES, BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Rule, say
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
OVERHEAD_SHARE = 0.3  # [P]


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    time_ps = facts.first_useful_ps - int(facts.path.edges_ps[0])
    steps = facts.path.edges_ps[:-1] < facts.first_useful_ps
    is_explained = (
        2 * facts.time_of(steps & ~facts.is_explained) < time_ps
    )  # else it may wait for a core that is not here
    if facts.useful and facts.share(time_ps) > PROLOGUE_SHARE and is_explained:
        evidence = say(
            _(
                "{share:share} of the run ({time:time}) passes before the first copy. "
                "Start-up code takes up to {usual:time} of that."
            ),
            share=facts.share(time_ps),
            time=time_ps,
            usual=min(time_ps, facts.cycles(START_UP_CYCLES)),
        )
        gain_ps = time_ps - facts.cycles(START_UP_CYCLES)
        yield facts.finding(RULE, evidence, gain_ps if gain_ps > 0 else None, steps, is_note=gain_ps <= 0)


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    duration_us = facts.board.facts.duration_us
    knows_waves = facts.cores or facts.count <= FEWEST_CORES.get(facts.side, 0)
    if duration_us and facts.times and knows_waves and not facts.sub_blocks.is_doubtful.any():
        outside_us = duration_us - facts.times.high * facts.waves
        if outside_us > OVERHEAD_SHARE * duration_us:
            text = _(
                "{share:share} of the task ({time:time}) passes outside its slowest core. Not all of that can be saved."
            )
            yield Finding(RULE, say(text, share=outside_us / duration_us, time=outside_us * PS_PER_US))


CHECK = Check(RULE, in_trace=in_trace, on_board=on_board)
