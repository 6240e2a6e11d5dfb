"""Pipes take turns where they could work together."""

from collections.abc import Iterator

from insightlite.analysis.dependencies.pipeline import MIN_TILES, useful_tracks
from insightlite.analysis.rules.board_facts import LONG_RUN_US, BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Needs, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.support.i18n import N_, _

RULE = Rule(
    "no-overlap",
    N_("Copies and compute do not overlap"),
    N_("Give each queue two buffers in InitBuffer, so that the next tile loads while this one computes."),
    python_fix=N_("Turn on multibuffer in Triton, or use T.Pipelined in TileLang."),
    needs=Needs.NAMES,
    means_taking_turns=True,
)

OVERLAP_SHARE = 0.1  # [H] of the less busy pipe's time
SERIAL_SHARE = 0.1  # [H] of the span, for the less busy pipe: less is not worth hiding
SERIAL_SUM, SERIAL_BUSIEST, SERIAL_SECOND = (0.8, 1.15), 0.7, 0.15  # [P] ratios that add up to about 1; [H]


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    tracks, lanes = useful_tracks(facts.program, facts.core), facts.timeline.lanes
    if len(tracks) < 2 or facts.loop is None:
        return
    first, second = tracks[:2]
    if min(map(facts.useful_count, (first, second))) < MIN_TILES:  # one of them works outside the loop
        return
    overlap = next(each for each in facts.overlaps if {each.first, each.second} == {first.lane, second.lane})
    if overlap.share < OVERLAP_SHARE and facts.share(second.union_ps) >= SERIAL_SHARE:
        evidence = say(
            _(
                "{first} and {second} take turns over {tiles:,} tiles: {share:share} of {second}'s work is hidden. "
                "A tile takes {period:time}, against {work:time} of work on the busiest pipe."
            ),
            first=lanes[first.lane].name,
            second=lanes[second.lane].name,
            tiles=facts.loop.tiles,
            share=overlap.share,
            period=facts.loop.period_ps,
            work=facts.loop.work_per_tile_ps,
        )
        steps = ~facts.is_scalar & (facts.path.edges_ps[1:] > facts.loop.ends_ps[0])
        yield facts.finding(RULE, evidence, facts.span_ps - facts.floor_ps, steps)


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    if not facts.has_all_pipes or facts.time_us <= LONG_RUN_US:
        return
    (pipe, busiest), (_second, second), total = *list(facts.pipes.items())[:2], sum(facts.pipes.values())
    if SERIAL_SUM[0] <= total <= SERIAL_SUM[1] and busiest < SERIAL_BUSIEST and second >= SERIAL_SECOND:
        text = _(
            "The copy and compute pipes' ratios add up to {total:share}, as they do when pipes take turns. "
            "The busiest, {pipe}, has {ratio:share}."
        )
        yield Finding(RULE, say(text, total=total, pipe=pipe, ratio=busiest), facts.gain(1 - busiest))


CHECK = Check(RULE, in_trace=in_trace, on_board=on_board)
