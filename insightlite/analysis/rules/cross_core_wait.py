"""The cube and vector cores of a mix kernel wait for each other."""

from collections.abc import Iterator

import numpy as np

from insightlite.analysis.dependencies.program import RowIndices
from insightlite.analysis.rules.board_facts import BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Needs, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.model.instruction_set import Op
from insightlite.model.intervals import Times
from insightlite.model.selection import Selection
from insightlite.model.timeline import EventClass
from insightlite.support.i18n import N_, _

RULE = Rule(
    "cross-core-wait",
    N_("Cube and vector cores wait for each other"),
    N_("Add workspace slots, start the next matmul before this vector step, and call SyncAll less."),
    explains=("no-overlap",),
    needs=Needs.NAMES,
    means_taking_turns=True,
)

CROSS_WAIT_SHARE = 0.15  # [H] of the span, on both sides
CROSS_WAIT_RATIO = 0.15  # [H] on both sides


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    timeline = facts.timeline
    sides: dict[str, tuple[int, RowIndices, Times]] = {}
    for group in facts.path_cores:
        rows = facts.program.rows_with(group, EventClass.WAIT, Op.CROSS_WAIT)
        if len(rows) and facts.side_of(group) not in sides:
            sides[facts.side_of(group)] = group, rows, timeline.columns.end_ps[rows] - timeline.columns.start_ps[rows]
    if len(sides) < 2:
        return
    (one, rows, times), (other, _rows, other_times) = list(sides.values())[:2]
    shares = facts.share(int(times.sum())), facts.share(int(other_times.sum()))
    if min(shares) > CROSS_WAIT_SHARE:
        site = int(np.bincount(timeline.columns.site[rows], times).argmax())
        line = int(facts.attribution.lines_of(rows[timeline.columns.site[rows] == site][:1])[0])
        yield Finding(
            RULE,
            say(
                _("{one} waits for other cores for {share:share} of the run, and {other} for {other_share:share}."),
                one=timeline.groups[one].name,
                share=shares[0],
                other=timeline.groups[other].name,
                other_share=shares[1],
            ),
            facts.ceiling(min(times.sum(), other_times.sum())),
            frame=None if line == NO_LINE else facts.attribution.frames[line],
            sites=(site,),
            selection=Selection(frozenset([*timeline.lanes_of_group[one], *timeline.lanes_of_group[other]])),
        )


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    ratios = {
        side: facts.sub_blocks.mean(facts.sub_blocks.cross_core_wait_ratio, c) or 0 for side, c in facts.sides.items()
    }
    if len(ratios) == 2 and min(ratios.values()) > CROSS_WAIT_RATIO:
        text = _(
            "The cube cores wait for other cores for {cube:share} of their time, and the "
            "vector cores for {vector:share}."
        )
        yield Finding(RULE, say(text, **ratios), facts.gain(min(*ratios.values(), 1 - facts.busiest_but())))


def has_its_counters(facts: BoardFacts) -> bool:
    return len(facts.sides) < 2 or facts.ratio(facts.sub_blocks.cross_core_wait_ratio) is not None


CHECK = Check(RULE, in_trace, on_board, has_its_counters)
