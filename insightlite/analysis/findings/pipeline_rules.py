"""Rules on how pipes and cores work together.

Origins: [P] a rule of thumb in circulation, [H] our own heuristic.
"""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from insightlite.analysis.attribution import NO_LINE
from insightlite.analysis.barriers import stall_cycles
from insightlite.analysis.critical.program import Rows
from insightlite.analysis.findings.finding import Finding, Rule, say
from insightlite.analysis.findings.trace_facts import TraceFacts
from insightlite.analysis.pipeline import MIN_TILES, useful_tracks
from insightlite.model.instruction_set import Op
from insightlite.model.intervals import Times
from insightlite.model.selection import Selection
from insightlite.model.timeline import EventClass
from insightlite.support.i18n import _

OVERLAP_SHARE = 0.1  # [H] of the less busy pipe's time
SERIAL_SHARE = 0.1  # [H] of the span, for the less busy pipe: less is not worth hiding
IMBALANCE = 0.1  # [P] (longest − shortest) / longest
UNEQUAL_WORK = 0.05  # [H] cores with equal work still differ, by the luck of their loads
IDLE_CORES, MIN_IDLE_CORES = 0.2, 3  # [H] of the recorded cores of a kind
LONG_RUN_CYCLES = 18_000  # [H] 10 µs: below that, more cores cost more than they bring
CROSS_WAIT_SHARE = 0.15  # [H] of the span, on both sides


def no_overlap(facts: TraceFacts) -> Iterator[Finding]:
    tracks, lanes = useful_tracks(facts.program, facts.core), facts.timeline.lanes
    if len(tracks) < 2 or facts.loop is None:
        return
    first, second = tracks[:2]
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
        yield facts.finding(Rule.NO_OVERLAP, evidence, facts.span_ps - facts.floor_ps, steps)


def barrier_all(facts: TraceFacts) -> Iterator[Finding]:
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
    stall = stall_cycles(facts.profile, timeline.lane_of(rows[:1]), np.array([count.argmax()]))[0] * len(rows)
    drains = (
        _("It drains every pipe {count:,} times, and stalls for {stall:,.0f} cycles in all.")
        if stall > 0
        else _("It drains every pipe {count:,} times.")
    )
    yield Finding(
        Rule.BARRIER_ALL,
        say(
            drains + " " + _("The busiest pipe, {pipe}, works for only {share:share} of the run."),
            stall=stall,
            count=len(rows),
            pipe=timeline.lanes[facts.useful[0].lane].name,
            share=facts.share(facts.floor_ps),
        ),
        min(facts.span_ps - facts.floor_ps, governed_ps),
        frame=None if line == NO_LINE else facts.attribution.frames[line],
        sites=(int(count.argmax()),),
        close_up=facts.close_up(int(count.argmax()), 3),
        selection=Selection(frozenset(timeline.lanes_of_group[facts.core])),
    )


def _kind(facts: TraceFacts, group: int) -> str:
    return facts.timeline.groups[group].name.partition(".")[2].rstrip("0123456789")


def core_imbalance(facts: TraceFacts) -> Iterator[Finding]:
    timeline = facts.timeline
    peers = [group for group in facts.working_cores if _kind(facts, group) == _kind(facts, facts.core)]
    spans = {group: int(np.diff(timeline.group_spans_ps[group])[0]) for group in peers}
    if len(peers) < 2 or facts.profile.is_partial:  # a core may be short because its trace is
        return
    slowest, fastest = max(spans, key=spans.__getitem__), min(spans, key=spans.__getitem__)
    if spans[slowest] - spans[fastest] <= IMBALANCE * spans[slowest]:
        return
    most, least = (sum(map(facts.useful_count, useful_tracks(facts.program, group))) for group in (slowest, fastest))
    if most - least > UNEQUAL_WORK * most:
        evidence = say(
            _(
                "{slowest} runs for {long:time} with {most:,} copies and computations; {fastest} for "
                "{short:time} with {least:,}."
            ),
            slowest=timeline.groups[slowest].name,
            long=spans[slowest],
            most=most,
            fastest=timeline.groups[fastest].name,
            short=spans[fastest],
            least=least,
        )
        tail = Selection(
            frozenset(timeline.lanes_of_group[slowest]),
            timeline.group_spans_ps[fastest][1],
            timeline.group_spans_ps[slowest][1],
        )
        steps = facts.path.edges_ps[1:] > tail.from_ps
        yield facts.finding(
            Rule.CORE_IMBALANCE, evidence, round(spans[slowest] - fmean(spans.values())), steps, selection=tail
        )


def few_cores(facts: TraceFacts) -> Iterator[Finding]:
    """A trace cannot show that all cores were recorded, so only recorded cores that idle count, and only as a note."""
    groups = facts.timeline.groups
    recorded = [group for group in range(len(groups)) if _kind(facts, group) == _kind(facts, facts.core)]
    idle = sum(groups[group].is_stub for group in recorded)
    if idle > max(MIN_IDLE_CORES - 1, IDLE_CORES * len(recorded)) and facts.span_ps > facts.cycles(LONG_RUN_CYCLES):
        text = _(
            "{idle} of the {recorded} recorded cores of this kind ran only start-up code. "
            "That may be the small shape that was simulated."
        )
        yield Finding(Rule.FEW_CORES, say(text, idle=idle, recorded=len(recorded)), is_note=True)


def cross_core_wait(facts: TraceFacts) -> Iterator[Finding]:
    timeline = facts.timeline
    sides: dict[str, tuple[int, Rows, Times]] = {}
    for group in facts.path_cores:
        rows = facts.program.rows_with(group, EventClass.WAIT, Op.CROSS_WAIT)
        if len(rows) and _kind(facts, group) not in sides:
            sides[_kind(facts, group)] = group, rows, timeline.columns.end_ps[rows] - timeline.columns.start_ps[rows]
    if len(sides) < 2:
        return
    (one, rows, times), (other, _rows, other_times) = list(sides.values())[:2]
    shares = facts.share(int(times.sum())), facts.share(int(other_times.sum()))
    if min(shares) > CROSS_WAIT_SHARE:
        site = int(np.bincount(timeline.columns.site[rows], times).argmax())
        line = int(facts.attribution.lines_of(rows[timeline.columns.site[rows] == site][:1])[0])
        yield Finding(
            Rule.CROSS_CORE_WAIT,
            say(
                _("{one} waits for other cores for {share:share} of the run, and {other} for {other_share:share}."),
                one=timeline.groups[one].name,
                share=shares[0],
                other=timeline.groups[other].name,
                other_share=shares[1],
            ),
            facts.ceiling((), min(times.sum(), other_times.sum())),
            frame=None if line == NO_LINE else facts.attribution.frames[line],
            sites=(site,),
            selection=Selection(frozenset([*timeline.lanes_of_group[one], *timeline.lanes_of_group[other]])),
        )


def bound_line(facts: TraceFacts) -> Iterator[Finding]:
    if (place := facts.top_place(facts.is_explained)) is None:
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
    yield facts.finding(Rule.BOUND_LINE, evidence, facts.ceiling(sites, time_ps), steps, is_note=True)
