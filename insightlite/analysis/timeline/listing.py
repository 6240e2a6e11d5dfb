"""A run's instructions in the order of their addresses, with its loops. It stands in for the source."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.timeline.alike import likeness_of
from insightlite.analysis.timeline.barriers import cycles_by_entry
from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.analysis.timeline.lines import LineCost, LineCosts
from insightlite.model.code import Frame
from insightlite.model.fields import known
from insightlite.model.profile import Profile
from insightlite.model.timeline import NO_ADDRESS, EventClass, PipeKind, Role, Timeline

MAX_ROWS = 20_000
FILE = ""  # of its frames, whose lines are its rows from 1


class Instruction(NamedTuple):
    address: int
    name: str
    pipe: str
    operands: str  # of one execution


class Loop(NamedTuple):
    first: int  # rows
    last: int
    turns: int  # in all, on one core
    entries: int  # how often it was begun
    core: int


@dataclass(frozen=True, eq=False)
class Listing:
    instructions: list[Instruction]
    row_of_site: NDArray[np.intp]  # -1 for a site that is not listed
    loops: list[Loop]  # outer before inner
    left_out: int  # the least run, beyond MAX_ROWS


def listing_of(profile: Profile, checkpoint: Callable[[], None]) -> Listing:
    """Of the working cores. Instructions without an address are listed by name."""
    timeline = profile.timeline
    assert timeline
    sites, has_work = timeline.sites, any(not group.is_stub for group in timeline.groups)
    count, example = np.zeros(len(sites), np.int64), np.zeros(len(sites), np.intp)
    for lane, tracks in zip(timeline.lanes, timeline.tracks, strict=True):
        for track in tracks.values() if not (has_work and timeline.groups[lane.group].is_stub) else ():
            checkpoint()
            if track.event_class != EventClass.NOTE:
                count += np.bincount(track.site, minlength=len(sites))
                example[track.site] = track.first_row + np.arange(len(track))
    ran = np.flatnonzero(count)
    keys, first, row = np.unique(
        np.stack((sites.address[ran], sites.name[ran])), axis=1, return_index=True, return_inverse=True
    )
    kept = np.sort(np.argsort(-np.bincount(row.ravel(), count[ran]), kind="stable")[:MAX_ROWS])
    place = np.full(keys.shape[1], -1)
    place[kept] = np.arange(len(kept))
    row_of_site = np.full(len(sites), -1)
    row_of_site[ran] = place[row.ravel()]
    rows = example[ran[first[kept]]]
    instructions = [
        Instruction(address, sites.names[name], timeline.lanes[lane].name, timeline.operands_of(event))
        for (address, name), lane, event in zip(
            keys[:, kept].T.tolist(), timeline.lane_of(rows).tolist(), rows.tolist(), strict=True
        )
    ]
    loops = [loop for core in likeness_of(timeline).leaders for loop in _loops(profile, timeline, core, row_of_site)]
    return Listing(instructions, row_of_site, _nested(loops), keys.shape[1] - len(kept))


def _loops(profile: Profile, timeline: Timeline, core: int, row_of_site: NDArray[np.intp]) -> list[Loop]:
    """A loop ends in a jump after which the scalar unit goes on at a lower address."""
    lanes, sites, meanings = timeline.lanes_of_group[core], timeline.sites, profile.instruction_set
    tracks = [t for lane in lanes for t in timeline.tracks[lane].values() if t.event_class != EventClass.NOTE]
    scalar = [track for track in tracks if timeline.lanes[track.lane].role is Role.SCALAR]
    if not scalar or meanings is None or (sites.address == NO_ADDRESS).all():
        return []
    # A jump is taken after whatever starts in its cycle.
    is_jump = np.concatenate([np.full(len(t), timeline.lanes[t.lane].kind is PipeKind.CONTROL) for t in scalar])
    site = np.concatenate([track.site for track in scalar])
    order = np.lexsort((row_of_site[site], is_jump, np.concatenate([track.start_ps for track in scalar])))
    site, is_jump = site[order], is_jump[order]
    is_jump &= ~np.array([meanings.is_call(name) for name in sites.names], np.bool_)[sites.name[site]]
    row = row_of_site[site]
    back = np.flatnonzero(is_jump[:-1] & (row[1:] <= row[:-1]) & (row[1:] >= 0))
    rows = int(row_of_site.max()) + 1
    executions = sum(np.bincount(row_of_site[track.site] + 1, minlength=rows + 1) for track in tracks)
    assert isinstance(executions, np.ndarray)
    executions, is_scalar = executions[1:], np.bincount(row + 1, minlength=rows + 1)[1:] > 0
    found = []
    for last in np.unique(row[back]).tolist():
        targets = row[back[row[back] == last] + 1]
        first = int(np.bincount(targets).argmax())
        turns, taken = int(executions[first]), int(np.count_nonzero(targets == first))
        while first and not is_scalar[first - 1] and executions[first - 1] == turns:  # other pipes' are issued unseen
            first -= 1
        if taken < turns and taken >= turns - taken:  # else it is a jump back from code that was moved out of line
            found.append(Loop(first, last, turns, turns - taken, core))
    return found


def _nested(loops: list[Loop]) -> list[Loop]:
    """Without those that cross one with more turns, or repeat it."""
    kept: list[Loop] = []
    for loop in sorted(loops, key=lambda loop: -loop.turns):
        if not any(
            other.last == loop.last
            or other.first < loop.first <= other.last < loop.last
            or loop.first < other.first <= loop.last < other.last
            for other in kept
        ):
            kept.append(loop)
    return sorted(kept, key=lambda loop: (loop.first, -loop.last))


def listing_costs(listing: Listing, figures: SelectionFigures, core: int | None) -> LineCosts:
    """As those of source lines, so that the gutters are the same."""
    profile, timeline, tally = figures.profile, figures.attribution.timeline, figures.tally_of_core(core)
    row = listing.row_of_site[tally.site]
    totals = tally.by(row, cycles_by_entry(profile, tally))
    lines = []
    for key, count, total_ps, _longest, time_ps, wait_ps, _inferred, critical_ps, stalls in zip(
        *(column.tolist() for column in totals), strict=True
    ):
        if key >= 0:
            cycles = profile.clock.cycles(total_ps) if profile.clock else None
            lines.append(
                LineCost(
                    Frame(FILE, key + 1),
                    is_user=True,
                    instructions=count,
                    cycles=cycles,
                    from_table=False,
                    is_capped=False,
                    time_ps=time_ps,
                    wait_ps=wait_ps if timeline.has_waits else None,
                    inferred_ps=0,
                    critical_ps=critical_ps,
                    own_instructions=count,
                    own_cycles=cycles,
                    pipe_ps=((listing.instructions[key].pipe, time_ps),) if time_ps else (),
                    barrier_cycles=None if known(stalls) is None else round(stalls),
                )
            )
    return LineCosts(lines, int(tally.time_ps.sum()), figures.lines.wait_ps, figures.lines.path_ps)
