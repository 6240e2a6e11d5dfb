"""Some cores are given more work than others."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from insightlite.analysis.board.counters import spread_of
from insightlite.analysis.dependencies.pipeline import useful_tracks
from insightlite.analysis.rules.board_facts import LONG_RUN_US, BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.model.selection import Selection
from insightlite.model.timeline import PS_PER_US, PipeKind
from insightlite.support.i18n import N_, _

RULE = Rule(
    "core-imbalance",
    N_("Cores finish at different times"),
    N_("Spread the remainder over all cores, or make the tile count a multiple of the core count."),
    has_line=False,
)

IMBALANCE = 0.1  # [P] (longest − shortest) / longest
UNEQUAL_WORK = 0.05  # [H] cores with equal work still differ, by the luck of their loads
BOARD_IMBALANCE, BOARD_UNEQUAL_WORK, COMPUTING = 0.1, 0.05, 0.1  # [P]; [H]; [H] of the time


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    timeline = facts.timeline
    peers = [group for group in facts.working_cores if facts.side_of(group) == facts.side_of(facts.core)]
    spans = {group: int(np.diff(timeline.group_spans_ps[group])[0]) for group in peers}
    if len(peers) < 2 or facts.profile.is_partial:  # a core may be short because its trace is
        return
    slowest, fastest = max(spans, key=spans.__getitem__), min(spans, key=spans.__getitem__)
    if spans[slowest] - spans[fastest] <= IMBALANCE * spans[slowest]:
        return
    most, least = (sum(map(facts.useful_count, useful_tracks(facts.program, group))) for group in (slowest, fastest))
    if most - least > UNEQUAL_WORK * most:
        evidence = say(
            _(
                "{slowest} runs for {long:time} with {most:,} copies and computations; {fastest} for "
                "{short:time} with {least:,}."
            ),
            slowest=timeline.groups[slowest].name,
            long=spans[slowest],
            most=most,
            fastest=timeline.groups[fastest].name,
            short=spans[fastest],
            least=least,
        )
        tail = Selection(
            frozenset(timeline.lanes_of_group[slowest]),
            timeline.group_spans_ps[fastest][1],
            timeline.group_spans_ps[slowest][1],
        )
        steps = facts.path.edges_ps[1:] > tail.from_ps
        yield facts.finding(RULE, evidence, round(spans[slowest] - fmean(spans.values())), steps, selection=tail)


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    """With several waves, a short block does not leave its core idle."""
    times = facts.times
    if times and times.relative > BOARD_IMBALANCE and facts.count <= (facts.cores or 48) and times.high > LONG_RUN_US:
        slowest = int(np.nanargmax(np.where(facts.chosen, facts.sub_blocks.time_us, np.nan)))
        text = _("{name} runs for {high:time}; the mean is {mean:time}, and the shortest {low:time}.")
        evidence = say(
            text, name=facts.sub_blocks.name(slowest), **{k: v * PS_PER_US for k, v in times._asdict().items()}
        )
        if _has_equal_work(facts):
            evidence = evidence._replace(template=text + " " + _("They have equal work."))
            yield Finding(
                RULE,
                evidence,
                is_note=True,
                fix=_("Look at the slow one's copies: a tail that is not aligned, or reads that collide with others'."),
            )
        else:
            yield Finding(RULE, evidence, round((times.high - times.mean) * PS_PER_US))


def _has_equal_work(facts: BoardFacts) -> bool:
    """By the time that they compute; if they hardly do, by their copies."""
    sub_blocks = facts.sub_blocks
    pipe = sub_blocks.pipe_of(PipeKind.MATRIX if facts.side == "cube" else PipeKind.VECTOR)
    if facts.pipes.get(pipe, 0) >= COMPUTING:
        amounts = [sub_blocks.pipes[pipe].ratio * sub_blocks.time_us]
    else:
        amounts = [counters.instructions for counters in sub_blocks.pipes.values()]
    spreads = [spread.relative for values in amounts if (spread := spread_of(values[facts.chosen]))]
    return bool(spreads) and max(spreads) <= BOARD_UNEQUAL_WORK


CHECK = Check(RULE, in_trace=in_trace, on_board=on_board)
