"""Rules on hardware counters. They judge the side, cube or vector, that runs longest.

Origins: [G] Huawei's best-practice guide, [P] a rule of thumb in circulation, [H] our own heuristic.
"""

import math
from collections.abc import Iterator

import numpy as np

from insightlite.analysis.board import mean_of, spread_of
from insightlite.analysis.findings.finding import Finding, Rule, say
from insightlite.model.board import Board
from insightlite.model.fields import Values
from insightlite.model.timeline import PS_PER_US
from insightlite.support.i18n import _

LONG_RUN_US = 10  # [H] below that, start-up and cold misses are the run
SCALAR_RATIO = 0.3  # [P]
SCALAR_ALONE = 0.2  # [H] of the time, at least, with no other pipe busy
ACCESSES, ACCESSES_PER_US = 1000, 10  # [H] scalar reads and writes of UB
SERIAL_SUM, SERIAL_BUSIEST, SERIAL_SECOND = (0.8, 1.15), 0.7, 0.15  # [P] ratios that add up to about 1; [H]
SMALL_BYTES, COPY_RATIO = 2048, 0.3  # [H] below the guide's 16 KiB, because the counts include flags
CONFLICT_RATIO = 0.05  # [P]
ICACHE_MISS_RATE = 0.15  # [P]
IMBALANCE, UNEQUAL_WORK, COMPUTING = 0.1, 0.05, 0.1  # [P]; [H]; [H] of the time
CORES_USED = 0.8  # [H]
FEWEST_CORES = {"cube": 20, "vector": 40}  # of any chip with split cores
OVERHEAD_SHARE = 0.3  # [P]
L2_HIT_RATE, LOAD_RATIO = 0.5, 0.5  # [P]; [H]
CROSS_WAIT_RATIO = 0.15  # [H] on both sides


class BoardFacts:
    def __init__(self, board: Board) -> None:
        self.board, self.sub_blocks = board, board.sub_blocks
        self.sides = {s: c for s, c in self.sub_blocks.working_sides().items() if spread_of(self.sub_blocks.time_us[c])}
        self.side = max(self.sides, key=lambda side: np.nanmax(self.sub_blocks.time_us[self.sides[side]]), default="")
        self.side_name = {"cube": _("cube"), "vector": _("vector")}.get(self.side, self.side)
        self.chosen = self.sides.get(self.side, np.zeros(len(self.sub_blocks), np.bool_))
        self.times = spread_of(self.sub_blocks.time_us[self.chosen])
        self.time_us = self.times.mean if self.times else 0
        self.count = int(self.chosen.sum())
        self.cores = board.facts.cores.get(self.side)
        self.waves = math.ceil(self.count / self.cores) if self.cores else 1
        means = {pipe: self.ratio(counters.ratio) for pipe, counters in self.sub_blocks.pipes.items()}
        self.scalar = means.pop("SCALAR", None) or 0
        self.pipes = dict(sorted(((p, r) for p, r in means.items() if r is not None), key=lambda pair: -pair[1]))
        self.has_all_pipes = len(self.pipes) >= 2

    def ratio(self, values: Values) -> float | None:
        return self.sub_blocks.mean(values, self.chosen)

    def busiest_but(self, pipe: str = "") -> float:
        return max((ratio for other, ratio in self.pipes.items() if other != pipe), default=0)

    def gain(self, share: float) -> int:
        """Of a share of each sub-block's time."""
        duration_us = self.board.facts.duration_us or math.inf
        return round(max(0, share) * min(self.time_us * self.waves, duration_us) * PS_PER_US)


def scalar_access(facts: BoardFacts) -> Iterator[Finding]:
    count = mean_of(facts.sub_blocks.scalar_accesses[facts.chosen]) or 0
    if count >= max(ACCESSES, ACCESSES_PER_US * facts.time_us) and facts.scalar > SCALAR_RATIO:
        text = _(
            "The scalar unit of each core reads or writes UB about {count:,.0f} times, and is busy "
            "for {ratio:share} of the time."
        )
        gain_ps = facts.gain(min(facts.scalar, 1 - facts.busiest_but()))
        yield Finding(Rule.SCALAR_ACCESS, say(text, count=count, ratio=facts.scalar), gain_ps)


def scalar_bound(facts: BoardFacts) -> Iterator[Finding]:
    """SCALAR's counter includes waiting, so only time that no other pipe can account for is held against it."""
    waiting = facts.ratio(facts.sub_blocks.cross_core_wait_ratio)
    alone = min(facts.scalar, 1 - sum(facts.pipes.values())) - (waiting or 0)
    may_be_waiting = len(facts.sides) > 1 and waiting is None
    if facts.has_all_pipes and facts.scalar > SCALAR_RATIO and alone > SCALAR_ALONE and facts.time_us > LONG_RUN_US:
        text = _(
            "SCALAR is busy for {ratio:share} of the time, and for at least {alone:share} no other pipe of its core is."
        )
        text += " " + _("It may be waiting for the other side.") if may_be_waiting else ""
        yield Finding(
            Rule.SCALAR_BOUND, say(text, ratio=facts.scalar, alone=alone), facts.gain(alone), is_note=may_be_waiting
        )


def no_overlap(facts: BoardFacts) -> Iterator[Finding]:
    if not facts.has_all_pipes or facts.time_us <= LONG_RUN_US:
        return
    (pipe, busiest), (_second, second), total = *list(facts.pipes.items())[:2], sum(facts.pipes.values())
    if SERIAL_SUM[0] <= total <= SERIAL_SUM[1] and busiest < SERIAL_BUSIEST and second >= SERIAL_SECOND:
        text = _(
            "The copy and compute pipes' ratios add up to {total:share}, as they do when pipes take turns. "
            "The busiest, {pipe}, has {ratio:share}."
        )
        yield Finding(Rule.NO_OVERLAP, say(text, total=total, pipe=pipe, ratio=busiest), facts.gain(1 - busiest))


def small_copies(facts: BoardFacts) -> Iterator[Finding]:
    sub_blocks, small = facts.sub_blocks, {}
    for pipe, moved in (("MTE2", sub_blocks.read_bytes), ("MTE3", sub_blocks.written_bytes)):
        if facts.pipes.get(pipe, 0) >= COPY_RATIO:
            count, size = mean_of(sub_blocks.pipes[pipe].instructions[facts.chosen]), mean_of(moved[facts.chosen])
            if count and size and size / count < SMALL_BYTES and facts.time_us > LONG_RUN_US:
                small[pipe] = count, size / count
    if small:
        pipe = max(small, key=facts.pipes.__getitem__)
        rest = max(
            [facts.scalar * (facts.scalar < facts.pipes[pipe]), *(r for p, r in facts.pipes.items() if p not in small)]
        )
        text = _(
            "{pipe} is busy for {ratio:share} of the time with {count:,.0f} instructions of about {size:size} each."
        )
        evidence = say(text, pipe=pipe, ratio=facts.pipes[pipe], count=small[pipe][0], size=small[pipe][1])
        yield Finding(Rule.SMALL_COPIES, evidence, facts.gain(min(facts.pipes[pipe], 1 - rest)))


def bank_conflicts(facts: BoardFacts) -> Iterator[Finding]:
    ratio = facts.ratio(facts.sub_blocks.conflict_ratio) or 0
    if ratio > CONFLICT_RATIO:
        # Behind a busier pipe the stalls may be hidden, or not: counters cannot tell.
        is_exposed = facts.pipes.get("VECTOR", 0) >= facts.busiest_but("VECTOR")
        text = _("The vector unit stalls on conflicts for {ratio:share} of the time.")
        text += "" if is_exposed else " " + _("Another pipe is busier, so that may cost nothing.")
        gain_ps = facts.gain(min(ratio, 1 - facts.busiest_but("VECTOR"))) if is_exposed else None
        yield Finding(Rule.BANK_CONFLICTS, say(text, ratio=ratio), gain_ps, is_note=not is_exposed)


def icache_misses(facts: BoardFacts) -> Iterator[Finding]:
    rate = facts.ratio(facts.sub_blocks.icache_miss_rate) or 0
    if rate > ICACHE_MISS_RATE and facts.time_us > LONG_RUN_US:
        yield Finding(Rule.ICACHE_MISSES, say(_("{rate:share} of instruction fetches miss the cache."), rate=rate))


def core_imbalance(facts: BoardFacts) -> Iterator[Finding]:
    """With several waves, a short block does not leave its core idle."""
    times = facts.times
    if times and times.relative > IMBALANCE and facts.count <= (facts.cores or 48) and times.high > LONG_RUN_US:
        slowest = int(np.nanargmax(np.where(facts.chosen, facts.sub_blocks.time_us, np.nan)))
        text = _("{name} runs for {high:time}; the mean is {mean:time}, and the shortest {low:time}.")
        evidence = say(
            text, name=facts.sub_blocks.name(slowest), **{k: v * PS_PER_US for k, v in times._asdict().items()}
        )
        if _has_equal_work(facts):
            evidence = evidence._replace(template=text + " " + _("They have equal work."))
            yield Finding(
                Rule.CORE_IMBALANCE,
                evidence,
                is_note=True,
                fix=_("Look at the slow one's copies: a tail that is not aligned, or reads that collide with others'."),
            )
        else:
            yield Finding(Rule.CORE_IMBALANCE, evidence, round((times.high - times.mean) * PS_PER_US))


def _has_equal_work(facts: BoardFacts) -> bool:
    """By the time that they compute; if they hardly do, by their copies."""
    sub_blocks, pipe = facts.sub_blocks, facts.side.upper()
    if facts.pipes.get(pipe, 0) >= COMPUTING:
        amounts = [sub_blocks.pipes[pipe].ratio * sub_blocks.time_us]
    else:
        amounts = [counters.instructions for counters in sub_blocks.pipes.values()]
    spreads = [spread.relative for values in amounts if (spread := spread_of(values[facts.chosen]))]
    return bool(spreads) and max(spreads) <= UNEQUAL_WORK


def few_cores(facts: BoardFacts) -> Iterator[Finding]:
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
        text = (
            _("Only {count} of the chip's {cores} {side} cores work.")
            if facts.cores
            else _("Only {count} {side} cores work; the chip has at least {cores}.")
        )
        text += " " + _("The estimate assumes that memory keeps up with more.")
        yield Finding(
            Rule.FEW_CORES,
            say(text, count=facts.count, cores=cores, side=facts.side_name),
            facts.gain(1 - used),
            fix=fix,
        )
    elif facts.cores and (filled := facts.count / (facts.waves * cores)) < CORES_USED and facts.waves > 1:
        text = _("{count} sub-blocks run on {cores} {side} cores in {waves} waves, and the last wave has only {last}.")
        evidence = say(
            text, count=facts.count, cores=cores, side=facts.side_name, waves=facts.waves, last=facts.count % cores
        )
        yield Finding(
            Rule.FEW_CORES,
            evidence,
            facts.gain(1 - filled),
            title=_("The last wave leaves cores idle"),
            fix=_("Launch one block for each core, and loop over the tiles in it."),
        )


def launch_overhead(facts: BoardFacts) -> Iterator[Finding]:
    duration_us = facts.board.facts.duration_us
    knows_waves = facts.cores or facts.count <= FEWEST_CORES.get(facts.side, 0)
    if duration_us and facts.times and knows_waves and not facts.sub_blocks.is_doubtful.any():
        outside_us = duration_us - facts.times.high * facts.waves
        if outside_us > OVERHEAD_SHARE * duration_us:
            text = _(
                "{share:share} of the task ({time:time}) passes outside its slowest core. Not all of that can be saved."
            )
            yield Finding(Rule.LAUNCH_OVERHEAD, say(text, share=outside_us / duration_us, time=outside_us * PS_PER_US))


def low_l2_hit(facts: BoardFacts) -> Iterator[Finding]:
    loads = facts.board.loads
    rates = np.where(np.isnan(loads.l2_hit_rate), loads.block_l2_hit_rate, loads.l2_hit_rate)
    rate = mean_of(rates[np.char.startswith(loads.part, facts.side)])
    if rate is not None and rate < L2_HIT_RATE and facts.pipes.get("MTE2", 0) >= LOAD_RATIO:
        text = _(
            "{rate:share} of accesses hit L2, and MTE2 is busy for {ratio:share} of the time. "
            "That is normal for data that is read once."
        )
        yield Finding(Rule.LOW_L2_HIT, say(text, rate=rate, ratio=facts.pipes["MTE2"]), is_note=True)


def cross_core_wait(facts: BoardFacts) -> Iterator[Finding]:
    ratios = {
        side: facts.sub_blocks.mean(facts.sub_blocks.cross_core_wait_ratio, c) or 0 for side, c in facts.sides.items()
    }
    if len(ratios) == 2 and min(ratios.values()) > CROSS_WAIT_RATIO:
        text = _(
            "The cube cores wait for other cores for {cube:share} of their time, and the "
            "vector cores for {vector:share}."
        )
        yield Finding(
            Rule.CROSS_CORE_WAIT, say(text, **ratios), facts.gain(min(*ratios.values(), 1 - facts.busiest_but()))
        )


RULES = (
    scalar_access,
    scalar_bound,
    no_overlap,
    small_copies,
    bank_conflicts,
    icache_misses,
    core_imbalance,
    few_cores,
    launch_overhead,
    low_l2_hit,
    cross_core_wait,
)
