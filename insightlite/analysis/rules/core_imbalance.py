"""Some cores are given more work than others."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from insightlite.analysis.dependencies.pipeline import useful_tracks
from insightlite.analysis.replay.balance import Balance
from insightlite.analysis.rules.board_facts import COLD_START_US, BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.analysis.rules.scalar_access import ACCESSES
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.model.fields import Values
from insightlite.model.selection import Selection
from insightlite.model.timeline import PS_PER_US, PipeKind
from insightlite.support.i18n import N_, _

RULE = Rule(
    "core-imbalance",
    N_("Cores finish at different times"),
    N_("Spread the remainder over all cores, or make the tile count a multiple of the core count."),
    has_line=False,
)

IMBALANCE = 0.1  # [P] (longest − shortest) / longest
UNEQUAL_WORK = 0.05  # [H] cores with equal work still differ, by the luck of their loads
BOARD_IMBALANCE, BOARD_UNEQUAL_WORK, COMPUTING = 0.1, 0.05, 0.1  # [P]; [H]; [H] of the time
_MOST_CORES = 48


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    timeline = facts.timeline
    peers = [group for group in facts.working_cores if facts.side_of(group) == facts.side_of(facts.core)]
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
        gain_ps = round(spans[slowest] - fmean(spans.values()))
        yield facts.finding(RULE, evidence, gain_ps, steps, is_of_a_loop=True, selection=tail, edits=(Balance(),))


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    """With several waves, a short block does not leave its core idle."""
    times = facts.times
    if not times or times.relative <= BOARD_IMBALANCE or times.high - times.low <= COLD_START_US:
        return
    if facts.count > (facts.cores or _MOST_CORES):
        return
    time_us = np.where(facts.chosen, facts.sub_blocks.time_us, np.nan)
    ends = [int(np.nanargmax(time_us)), int(np.nanargmin(time_us))]
    text = _("{name} runs for {high:time}; the mean is {mean:time}, and the shortest {low:time}.")
    moved = (facts.sub_blocks.read_bytes + facts.sub_blocks.written_bytes)[ends]
    known = [amounts[ends] for amounts in _measures_of_work(facts) if amounts[ends[0]] > 0 and amounts[ends[1]] >= 0]
    is_equal = bool(known) and not any(map(_is_more, known))
    if _is_more(moved):
        text += " " + _("It moves {most:size}, and the shortest {least:size}.")
    elif known and not is_equal:
        text += " " + _("Its counters show more work too.")
    elif not known:
        text += " " + _("The counters do not say whether it has more work.")
    else:
        text += " " + (_("They have equal work.") if moved[0] > 0 else _("They compute equally long."))
    figures = {key: time * PS_PER_US for key, time in times._asdict().items()}
    evidence = say(text, name=facts.sub_blocks.name(ends[0]), most=moved[0], least=moved[1], **figures)
    if is_equal:
        fix = _("Look at the slow one's copies: a tail that is not aligned, or reads that collide with others'.")
        yield Finding(RULE, evidence, is_note=True, fix=fix)
    else:
        yield Finding(RULE, evidence, round((times.high - times.mean) * PS_PER_US))


def _is_more(slowest_and_fastest: Values) -> bool:
    return bool(slowest_and_fastest[1] < (1 - BOARD_UNEQUAL_WORK) * slowest_and_fastest[0])


def _measures_of_work(facts: BoardFacts) -> list[Values]:
    """By sub-block. Work is equal only if all that was counted of it is."""
    sub_blocks = facts.sub_blocks
    measures = [sub_blocks.read_bytes + sub_blocks.written_bytes]
    measures.append(np.where(sub_blocks.scalar_accesses >= ACCESSES, sub_blocks.scalar_accesses, np.nan))
    pipe = sub_blocks.pipe_of(PipeKind.MATRIX if facts.side == "cube" else PipeKind.VECTOR)
    if facts.pipes.get(pipe, 0) >= COMPUTING:
        return [*measures, sub_blocks.pipes[pipe].ratio * sub_blocks.time_us]
    # As many copies may be of other sizes, so their number says something only beside their bytes.
    counts = [counters.instructions for counters in sub_blocks.pipes.values()]
    return measures if np.isnan(measures[0]).all() else [*measures, *counts]


CHECK = Check(RULE, in_trace=in_trace, on_board=on_board)
