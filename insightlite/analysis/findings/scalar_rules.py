"""Rules on what the scalar unit does on the critical path.

Origins: [G] Huawei's best-practice guide, [P] a rule of thumb in circulation, [H] our own heuristic.
"""

from collections.abc import Iterator

import numpy as np

from insightlite.analysis.attribution import NO_LINE
from insightlite.analysis.findings.finding import Finding, Rule, say
from insightlite.analysis.findings.trace_facts import Mask, TraceFacts
from insightlite.model.instruction_set import Op
from insightlite.model.selection import Selection
from insightlite.model.timeline import EventClass, Role
from insightlite.support.i18n import _

START_UP_CYCLES = 2500  # [H] a kernel's usual cold loads before its first copy
SCALAR_SHARE = 0.2  # [H] of the path, beyond start-up
ACCESS_EXECUTIONS = 64  # [H] of one load or store
ACCESSES_PER_TILE = 4  # [H] fewer is addressing, once a tile
ACCESS_SHARE = 0.1  # [H] of the path
FETCH_SHARE = 0.05  # [H] of the path
FETCH_MIN_CYCLES = 18_000  # [P] cold misses in a kernel of a few µs are normal
PROLOGUE_SHARE = 0.3  # [P] of the span


def debug_print(facts: TraceFacts) -> Iterator[Finding]:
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
    place = {} if time_ps else {"frame": attribution.frames[min(lines)]}
    yield facts.finding(Rule.DEBUG_PRINT, evidence, facts.ceiling((), time_ps), steps, **place)


def scalar_access(facts: TraceFacts) -> Iterator[Finding]:
    timeline, path = facts.timeline, facts.path
    lanes = [lane for lane in timeline.lanes_of_group[facts.core] if timeline.lanes[lane].role is Role.SCALAR]
    count = sum((facts.executions(lane) for lane in lanes), np.zeros(len(timeline.sites), np.intp))
    is_repeated = count >= max(ACCESS_EXECUTIONS, ACCESSES_PER_TILE * (facts.loop.tiles if facts.loop else 0))
    is_access = is_repeated & np.any([facts.program.ops_by_site(lane) == Op.LOAD_STORE for lane in lanes], axis=0)
    steps = facts.is_scalar & is_repeated[path.site]
    place = facts.top_place(facts.is_scalar & is_access[path.site])
    if place is None or facts.share(facts.time_of(steps)) < ACCESS_SHARE:
        return
    scalar_ps, executions = facts.time_of(facts.is_scalar), int(count[is_access].max())
    text = _(
        "A scalar load or store runs {count:,} times, an element at a time. "
        "Scalar code holds {share:share} of the critical path."
    )
    waits = {lane: facts.executions(lane, EventClass.WAIT) for lane in lanes}
    turns = max(int(counts.max()) for counts in waits.values())
    if turns >= ACCESS_EXECUTIONS:
        text += " " + _(
            "The scalar unit and a pipe wait for each other {turns:,} times, so neither works while the other does."
        )
    if turns < ACCESS_EXECUTIONS and not facts.attribution.frames:
        text += " " + _("Without source lines, a printf or DumpTensor looks the same.")
    evidence = say(text, count=executions, share=facts.share(scalar_ps), turns=turns)
    blamed = (
        facts.steps_of(place) & facts.is_scalar if place.line != NO_LINE else facts.is_scalar & is_access[path.site]
    )
    sites = _ping_pong_sites(facts, blamed, waits) if turns >= ACCESS_EXECUTIONS else {}
    yield facts.finding(Rule.SCALAR_ACCESS, evidence, facts.ceiling((), scalar_ps), blamed, **sites)


def _ping_pong_sites(
    facts: TraceFacts, accesses: Mask, waits: dict[int, np.typing.NDArray[np.intp]]
) -> dict[str, object]:
    """The access, the pipe's instruction that it feeds, and the wait between them."""
    path = facts.path
    others = facts.is_explained & ~facts.is_scalar
    sites = [int(np.bincount(path.site[s], path.time_ps[s]).argmax()) for s in (accesses, others) if s.any()]
    return {
        "title": _("Scalar and vector take turns, an element at a time") if "VECTOR" in facts.pipe_ps else "",
        "close_up": facts.close_up(sites[0], 8),
        "sites": (*sites, int(max(waits.values(), key=np.max).argmax())),
        "selection": Selection(frozenset(facts.timeline.lanes_of_group[facts.core])),
    }


def scalar_bound(facts: TraceFacts) -> Iterator[Finding]:
    steps = facts.is_scalar & ~facts.path.is_fetch
    time_ps = facts.time_of(steps)
    start_up_ps = min(
        facts.cycles(START_UP_CYCLES), facts.time_of(steps & (facts.path.edges_ps[1:] <= facts.first_useful_ps))
    )
    if facts.share(time_ps - start_up_ps) >= SCALAR_SHARE and time_ps >= facts.cycles(START_UP_CYCLES):
        evidence = say(
            _("Scalar code holds {share:share} of the critical path ({time:time}), while the other pipes wait for it."),
            share=facts.share(time_ps),
            time=time_ps,
        )
        is_set_up = 2 * facts.time_of(steps & (facts.path.edges_ps[1:] <= facts.first_useful_ps)) > time_ps
        fix = _(
            "Most of it is set-up before the first copy. "
            "Make the tiling a compile-time constant, and drop unused features."
        )
        yield facts.finding(
            Rule.SCALAR_BOUND, evidence, facts.ceiling((), time_ps), steps, fix=fix * (is_set_up and bool(facts.useful))
        )


def icache_misses(facts: TraceFacts) -> Iterator[Finding]:
    time_ps = facts.time_of(facts.path.is_fetch)
    if facts.share(time_ps) >= FETCH_SHARE and facts.span_ps >= facts.cycles(FETCH_MIN_CYCLES):
        evidence = say(
            _("The core stood still for {count:,} instruction fetches: {share:share} of the critical path."),
            count=int(facts.path.is_fetch.sum()),
            share=facts.share(time_ps),
        )
        yield facts.finding(Rule.ICACHE_MISSES, evidence, facts.ceiling((), time_ps), facts.path.is_fetch)


def launch_overhead(facts: TraceFacts) -> Iterator[Finding]:
    time_ps = facts.first_useful_ps - int(facts.path.edges_ps[0])
    steps = facts.path.edges_ps[:-1] < facts.first_useful_ps
    is_explained = (
        2 * facts.time_of(steps & ~facts.is_explained) < time_ps
    )  # else it may wait for a core that is not here
    if facts.useful and facts.share(time_ps) > PROLOGUE_SHARE and is_explained:
        evidence = say(
            _(
                "{share:share} of the run ({time:time}) passes before the first copy. "
                "Start-up code takes up to {usual:time} of that."
            ),
            share=facts.share(time_ps),
            time=time_ps,
            usual=min(time_ps, facts.cycles(START_UP_CYCLES)),
        )
        gain_ps = time_ps - facts.cycles(START_UP_CYCLES)
        yield facts.finding(
            Rule.LAUNCH_OVERHEAD, evidence, gain_ps if gain_ps > 0 else None, steps, is_note=gain_ps <= 0
        )
