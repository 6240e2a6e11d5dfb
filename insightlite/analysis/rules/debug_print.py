"""A debug call that was left in the kernel."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from insightlite.analysis.replay.edits import DropBarrier, Remove
from insightlite.analysis.replay.targets import Target
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.support.i18n import N_, _

RULE = Rule(
    "debug-print",
    N_("Debug printing is left on"),
    N_("Remove the call, or build with ASCENDC_DUMP=0. Then profile again."),
    python_fix=N_("Remove the call, and profile again."),
    explains=(
        "scalar-access",
        "scalar-bound",
        "barrier-all",
        "icache-misses",
        "no-overlap",
        "launch-overhead",
        "cross-core-wait",
    ),
    comes_first=True,
)


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    attribution, meanings, code = facts.attribution, facts.program.instruction_set, facts.profile.code
    is_call = (
        np.array([meanings.is_debug_call(code.line(frame)) for frame in attribution.frames], np.bool_)
        & attribution.is_user
    )
    is_debug_frame = np.array(
        [
            meanings.is_debug_file(frame.file) and frame.file not in attribution.user_files
            for frame in attribution.frames
        ],
        np.bool_,
    )
    is_debug_site = np.isin(
        facts.timeline.sites.stack, attribution.member_stack[is_debug_frame[attribution.member_frame]]
    )
    # Start-up code prepares the dump in every kernel, but has no user line.
    lines = {*np.flatnonzero(is_call).tolist(), *attribution.stated_line[is_debug_site].tolist()}
    # A real call has only an inferred line, which counts unless its text says otherwise.
    called = np.unique(facts.path.line[is_debug_site[facts.path.site] & attribution.needs_inference[facts.path.site]])
    lines |= {line for line in called.tolist() if line != NO_LINE and not code.line(attribution.frames[line])}
    lines.discard(NO_LINE)
    if not lines:
        return
    steps = np.isin(facts.path.line, list(lines))
    time_ps = facts.time_of(steps)
    evidence = say(
        _("Printing holds {share:share} of the critical path ({time:time}). It distorts every other figure too."),
        share=facts.share(time_ps),
        time=time_ps,
    )
    place: dict[str, Any] = {} if time_ps else {"frame": attribution.frames[min(lines)]}
    calls = Target("", lines=frozenset(lines))
    gain_ps, edits = facts.ceiling(time_ps, frees_scalar=True), (Remove(calls), DropBarrier(calls))
    yield facts.finding(RULE, evidence, gain_ps, steps, edits=edits, **place)


CHECK = Check(RULE, in_trace=in_trace)
