"""The core waits for its own instructions."""

from collections.abc import Iterator

from insightlite.analysis.replay.edits import NoFetches
from insightlite.analysis.rules.board_facts import LONG_RUN_US, BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.support.i18n import N_, _, ngettext

RULE = Rule(
    "icache-misses",
    N_("The instruction cache misses"),
    N_("Unroll and inline less, and build one specialised kernel for each tiling key."),
    board_page="counters",
    counter="icache",
)

FETCH_SHARE = 0.05  # [H] of the path
ICACHE_MISS_RATE = 0.15  # [P]


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    """In a short run the misses are those of a cold start."""
    time_ps = facts.time_of(facts.path.is_fetch)
    if facts.share(time_ps) >= FETCH_SHARE and not facts.is_short:
        evidence = say(
            ngettext(
                "The core stood still for {count:,} instruction fetch: {share:share} of the critical path.",
                "The core stood still for {count:,} instruction fetches: {share:share} of the critical path.",
                count := int(facts.path.is_fetch.sum()),
            ),
            count=count,
            share=facts.share(time_ps),
        )
        yield facts.finding(RULE, evidence, facts.ceiling(time_ps), facts.path.is_fetch, edits=(NoFetches(),))


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    rate = facts.ratio(facts.sub_blocks.icache_miss_rate) or 0
    if rate > ICACHE_MISS_RATE and facts.time_us > LONG_RUN_US:
        yield Finding(RULE, say(_("{rate:share} of instruction fetches miss the cache."), rate=rate))


CHECK = Check(RULE, in_trace, on_board, lambda facts: facts.ratio(facts.sub_blocks.icache_miss_rate) is not None)
