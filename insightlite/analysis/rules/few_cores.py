"""Cores of the chip stay idle."""

from collections.abc import Iterator

import numpy as np

from insightlite.analysis.rules.board_facts import FEWEST_CORES, LONG_RUN_US, BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.support.i18n import N_, _, ngettext

RULE = Rule(
    "few-cores",
    N_("Too few cores work"),
    N_("Raise the block dim to the number of cores, and share the tiles out among them."),
    has_line=False,
)

IDLE_CORES, MIN_IDLE_CORES = 0.2, 3  # [H] of the recorded cores of a kind
CORES_USED = 0.8  # [H]


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    """A trace cannot show that all cores were recorded, so only recorded cores that idle count, and only as a note."""
    groups = facts.timeline.groups  # in a short run, more cores cost more than they bring
    recorded = [group for group in range(len(groups)) if facts.side_of(group) == facts.side_of(facts.core)]
    idle = sum(groups[group].is_stub for group in recorded)
    if idle > max(MIN_IDLE_CORES - 1, IDLE_CORES * len(recorded)) and not facts.is_short:
        text = _(
            "{idle} of the {recorded} recorded cores of this kind ran only start-up code. "
            "That may be the small shape that was simulated."
        )
        yield Finding(RULE, say(text, idle=idle, recorded=len(recorded)), is_note=True)


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    cores = facts.cores or FEWEST_CORES.get(facts.side)
    if not cores or facts.time_us * facts.waves <= LONG_RUN_US or facts.side not in FEWEST_CORES:
        return
    # Both sides of a block are launched together, so the fuller one is what limits.
    used = max(
        int(chosen.sum()) / (facts.board.facts.cores.get(side) or FEWEST_CORES[side])
        for side, chosen in facts.sides.items()
        if side in FEWEST_CORES
    )
    if used < CORES_USED:
        is_launched = np.count_nonzero(facts.sub_blocks.side == facts.side) >= CORES_USED * cores
        fix = _("Enough blocks are launched, but the tiling gives many no work. Split it finer.") if is_launched else ""
        if facts.cores:
            text = ngettext(
                "Only {count} of the chip's {cores} {side} cores works.",
                "Only {count} of the chip's {cores} {side} cores work.",
                facts.count,
            )
        else:
            text = ngettext(
                "Only {count} {side} core works; the chip has at least {cores}.",
                "Only {count} {side} cores work; the chip has at least {cores}.",
                facts.count,
            )
        text += " " + _("The estimate assumes that memory keeps up with more.")
        yield Finding(
            RULE,
            say(text, count=facts.count, cores=cores, side=facts.side_name),
            facts.gain((1 - used) * (1 - facts.cold_share)),  # each core has its own cold start
            fix=fix,
        )
    elif facts.cores and (filled := facts.count / (facts.waves * cores)) < CORES_USED and facts.waves > 1:
        text = _("{count} sub-blocks run on {cores} {side} cores in {waves} waves, and the last wave has only {last}.")
        evidence = say(
            text, count=facts.count, cores=cores, side=facts.side_name, waves=facts.waves, last=facts.count % cores
        )
        yield Finding(
            RULE,
            evidence,
            facts.gain(1 - filled),
            title=_("The last wave leaves cores idle"),
            fix=_("Launch one block for each core, and loop over the tiles in it."),
        )


CHECK = Check(RULE, in_trace=in_trace, on_board=on_board)
