"""A barrier on all pipes inside a loop."""

from collections.abc import Iterator

import numpy as np

from insightlite.analysis.dependencies.pipeline import MIN_TILES
from insightlite.analysis.replay.edits import DropBarrier
from insightlite.analysis.replay.targets import at_sites
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Needs, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.analysis.timeline.barriers import stall_cycles
from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.model.instruction_set import Op
from insightlite.model.selection import Selection
from insightlite.model.timeline import EventClass
from insightlite.support.i18n import N_, _, ngettext

RULE = Rule(
    "barrier-all",
    N_("A PIPE_ALL barrier runs in the loop"),
    N_("Use a flag between the two pipes concerned, or a barrier on one pipe."),
    explains=("no-overlap",),
    needs=Needs.NAMES,
    means_taking_turns=True,
)


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    """Every core ends with one such barrier, which is no fault."""
    timeline = facts.timeline
    rows = facts.program.rows_with(facts.core, EventClass.SYNC, Op.BARRIER_ALL)
    count = np.bincount(timeline.columns.site[rows], minlength=1)
    if count.max() < MIN_TILES or not facts.useful:
        return
    rows = rows[timeline.columns.site[rows] == count.argmax()]
    line, (first, last) = int(facts.attribution.lines_of(rows[:1])[0]), timeline.columns.end_ps[rows[[0, -1]]].tolist()
    # The barriers govern the time between them, and one period more.
    governed_ps = (last - first) * len(rows) // (len(rows) - 1)
    # Without them the loop could run at the pace of its busiest pipe. What comes before and after it stays.
    busiest_ps = facts.needed_between(last - governed_ps, last)
    stall = stall_cycles(facts.profile, timeline.lane_of(rows[:1]), np.array([count.argmax()]))[0] * len(rows)
    drains = (
        _("It drains every pipe {count:,} times, and stalls for {stall:,.0f} cycles in all.")
        if stall > 0
        else _("It drains every pipe {count:,} times.")
    )
    if (others := int(np.count_nonzero(count >= MIN_TILES)) - 1) > 0:
        drains += " " + ngettext(
            "The gain includes {others} more such barrier.", "The gain includes {others} more such barriers.", others
        )
    yield Finding(
        RULE,
        say(
            drains + " " + _("The busiest pipe, {pipe}, works for only {share:share} of the run."),
            stall=stall,
            others=others,
            count=len(rows),
            pipe=timeline.lanes[facts.useful[0].lane].name,
            share=facts.share(facts.floor_ps),
        ),
        facts.ceiling(governed_ps - busiest_ps),
        frame=None if line == NO_LINE else facts.attribution.frames[line],
        sites=(int(count.argmax()),),
        close_up=facts.close_up(int(count.argmax()), 3),
        edits=(DropBarrier(at_sites(np.flatnonzero(count >= MIN_TILES).tolist())),),
        selection=Selection(frozenset(timeline.lanes_of_group[facts.core])),
    )


CHECK = Check(RULE, in_trace=in_trace)
