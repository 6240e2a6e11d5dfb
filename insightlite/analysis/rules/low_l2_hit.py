"""Loads miss the L2 cache."""

from collections.abc import Iterator

import numpy as np

from insightlite.analysis.board.counters import mean_of
from insightlite.analysis.rules.board_facts import BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.model.timeline import PipeKind
from insightlite.support.i18n import N_, _

RULE = Rule(
    "low-l2-hit",
    N_("Loads mostly miss L2"),
    N_("If data is read more than once, order the tiles for reuse, or keep it in L1 or UB."),
)

L2_HIT_RATE, LOAD_RATIO = 0.5, 0.5  # [P]; [H]


def _hit_rate(facts: BoardFacts) -> float | None:
    loads = facts.board.loads
    rates = np.where(np.isnan(loads.l2_hit_rate), loads.block_l2_hit_rate, loads.l2_hit_rate)
    return mean_of(rates[loads.side == facts.side])


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    rate = _hit_rate(facts)
    if rate is not None and rate < L2_HIT_RATE and facts.ratio_of(PipeKind.LOAD) >= LOAD_RATIO:
        text = _(
            "{rate:share} of accesses hit L2, and MTE2 is busy for {ratio:share} of the time. "
            "That is normal for data that is read once."
        )
        yield Finding(RULE, say(text, rate=rate, ratio=facts.ratio_of(PipeKind.LOAD)), is_note=True)


CHECK = Check(RULE, on_board=on_board, has_its_counters=lambda facts: _hit_rate(facts) is not None)
