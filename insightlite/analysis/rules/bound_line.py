"""With no fault to mend: the line that holds most of the critical path."""

from collections.abc import Iterator

import numpy as np

from insightlite.analysis.replay.edits import Remove
from insightlite.analysis.replay.targets import Target, at_sites
from insightlite.analysis.rules.finding import Finding, Needs, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.support.i18n import N_, _

RULE = Rule(
    "bound-line",
    N_("This sets the pace"),
    N_("To go faster, do less here or find a cheaper way. Work hidden behind it costs nothing."),
    needs=Needs.NAMES,
)


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    if (place := facts.top_place(~facts.is_cold_start)) is None:
        return
    steps = facts.steps_of(place)
    time_ps, pipe = facts.time_of(steps), int(np.bincount(facts.path.lane[steps], facts.path.time_ps[steps]).argmax())
    evidence = say(
        _("It holds {share:share} of the critical path ({time:time}), mostly on {pipe}."),
        share=facts.share(time_ps),
        time=time_ps,
        pipe=facts.timeline.lanes[pipe].name,
    )
    sites = (
        np.flatnonzero(facts.attribution.stated_line == place.line).tolist() if place.line != NO_LINE else [place.site]
    )
    target = Target("", lines=frozenset([place.line])) if place.line != NO_LINE else at_sites(sites)
    gain_ps = facts.ceiling(time_ps, sites, frees_scalar=facts.program.is_scalar(pipe))
    yield facts.finding(RULE, evidence, gain_ps, steps, is_note=True, edits=(Remove(target),))
