"""Pipes take turns where they could work together."""

from collections.abc import Iterator

from insightlite.analysis.dependencies.pipeline import MIN_TILES, useful_tracks
from insightlite.analysis.replay.edits import DoubleBuffer
from insightlite.analysis.rules.board_facts import BoardFacts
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
SERIAL_SUM, SERIAL_BUSIEST, SERIAL_REST = (0.8, 1.15), 0.8, 0.15  # [P] ratios that add up to about 1; [H]
SERIAL_US = 5  # [H] of work: less may be a single tile


def _fix_for(side: str) -> str:
    if side != "cube":
        return ""
    return _(
        "Double-buffer L1 and L0, so that the next blocks load while this one multiplies. "
        "With the Matmul API, raise depthA1 and depthB1 in the tiling, and set dbL0A and dbL0B to 2."
    )


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    lanes, loop = facts.timeline.lanes, facts.loop
    in_the_loop = {
        track.lane
        for track in useful_tracks(facts.program, facts.core)
        if facts.useful_count(track) >= MIN_TILES and facts.share(track.union_ps) >= SERIAL_SHARE
    }
    # Any two pipes: two copies may overlap each other, and both leave the computation out.
    pairs = [pair for pair in facts.overlaps if {pair.first, pair.second} <= in_the_loop]
    busiest = pairs[0].first if pairs else None
    overlap = next((pair for pair in pairs if pair.first == busiest and pair.share < OVERLAP_SHARE), None)
    if loop and overlap:
        evidence = say(
            _(
                "{first} and {second} take turns over {tiles:,} tiles: {share:share} of {second}'s work is hidden. "
                "A tile takes {period:time}, against {work:time} of work on the busiest pipe."
            ),
            first=lanes[overlap.first].name,
            second=lanes[overlap.second].name,
            tiles=loop.tiles,
            share=overlap.share,
            period=loop.period_ps,
            work=loop.work_per_tile_ps,
        )
        steps = ~facts.is_scalar & (facts.path.edges_ps[1:] > loop.ends_ps[0])
        # What comes before the first copy stays.
        gain_ps = facts.ceiling(facts.span_ps) - (facts.first_useful_ps - int(facts.path.edges_ps[0]))
        fix = _fix_for(facts.side_of(facts.core))
        yield facts.finding(RULE, evidence, max(0, gain_ps), steps, True, fix=fix, edits=(DoubleBuffer(),))


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    total = sum(facts.pipes.values())
    if not facts.has_all_pipes or total * facts.time_us <= SERIAL_US:
        return
    pipe, busiest = next(iter(facts.pipes.items()))
    if SERIAL_SUM[0] <= total <= SERIAL_SUM[1] and busiest < SERIAL_BUSIEST and total - busiest >= SERIAL_REST:
        text = _(
            "The copy and compute pipes' ratios add up to {total:share}, as they do when pipes take turns. "
            "The busiest, {pipe}, has {ratio:share}."
        )
        evidence = say(text, total=total, pipe=pipe, ratio=busiest)
        yield Finding(RULE, evidence, facts.gain(min(total, 1) - busiest), fix=_fix_for(facts.side))


CHECK = Check(RULE, in_trace=in_trace, on_board=on_board)
