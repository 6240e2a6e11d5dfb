"""An on-board run beside a simulator run of the same kernel: the board says what is slow, the simulator where."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from insightlite.analysis.board.counters import pipe_spreads
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.rules import bound_line, scalar_access, scalar_bound
from insightlite.analysis.rules.finding import Finding, Needs, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.model.code import base_name
from insightlite.model.timeline import Role

_KERNEL_SUFFIXES = re.compile(r"(_[0-9a-f]{32})?(_\d+)?(_mix_ai[cv])?(_kernel)?$")
_CLOSE = 0.2  # [H] of a ratio
_ROLE_BY_NEEDS = {Needs.COPY_OPERANDS: Role.TRANSFER, Needs.VECTOR_OPERANDS: Role.COMPUTE, Needs.MASKS: Role.COMPUTE}


class RatioPair(NamedTuple):
    side: str
    pipe: str
    on_board: float | None
    simulated: float | None


@dataclass(frozen=True, eq=False)
class Pair:
    board: Analysis
    simulator: Analysis
    ratios: list[RatioPair]
    leads: dict[Rule, Finding]  # the simulator's evidence, for each of the board's findings that has a line
    verdict_lead: Finding | None  # where the board's bound spends most of the simulator's critical path

    @property
    def has_same_sides(self) -> bool:
        on_board = {pair.side for pair in self.ratios if pair.on_board is not None}
        return on_board == {pair.side for pair in self.ratios if pair.simulated is not None}

    @property
    def seems_one_kernel(self) -> bool:
        """The simulator's code must name the board's kernel; where it has none to tell by, the ratios must agree."""
        profile, ownership = self.simulator.profile, self.simulator.ownership
        files = [file for file in profile.source_files() if ownership.is_user(file)]
        texts = [profile.code.sources[file] for file in files if file in profile.code.sources]
        kernel = _letters(_KERNEL_SUFFIXES.sub("", self.board.profile.run.name))
        if not self.has_same_sides:
            return False
        if kernel and any(kernel in _letters(text) for text in (profile.run.name, *map(base_name, files), *texts)):
            return True
        kinds = self.board.profile.board.sub_blocks.kinds if self.board.profile.board else {}
        compared = (each for each in self.ratios if kinds[each.pipe].role is not Role.SCALAR)
        return not texts and all(abs((each.on_board or 0) - (each.simulated or 0)) <= _CLOSE for each in compared)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def pair_of(board: Analysis, simulator: Analysis) -> Pair:
    diagnosis, simulated = board.diagnosis(), simulator.diagnosis()
    facts, leads = simulated.facts, {}
    placed = {finding.rule: finding for finding in reversed(simulated.findings) if finding.sites or finding.frame}
    for rule in (finding.rule for finding in diagnosis.findings if finding.rule.has_line):
        role = Role.SCALAR if rule in (scalar_access.RULE, scalar_bound.RULE) else _ROLE_BY_NEEDS.get(rule.needs)
        if lead := placed.get(rule) or (facts and _hottest(facts, role, None)):
            leads[rule] = lead
    verdict_lead = _hottest(facts, None, diagnosis.bound) if facts else None
    return Pair(board, simulator, _ratios(board, simulator), leads, verdict_lead)


def _hottest(facts: TraceFacts, role: Role | None, pipe: str | None) -> Finding | None:
    lanes = [
        index
        for index, lane in enumerate(facts.timeline.lanes)
        if role in (None, lane.role) and pipe in (None, facts.program.queue_of(index))
    ]
    steps = np.isin(facts.path.lane, lanes)
    return facts.finding(bound_line.RULE, say(""), None, steps, is_of_a_loop=True) if steps.any() else None


def _ratios(board: Analysis, simulator: Analysis) -> list[RatioPair]:
    assert board.profile.board
    sub_blocks = board.profile.board.sub_blocks
    measured = {
        (side, spread.pipe): spread.ratio.mean
        for side, chosen in sub_blocks.working_sides().items()
        for spread in pipe_spreads(sub_blocks, chosen)
    }
    sides = simulator.figures().summary.sides if simulator.profile.timeline else []
    simulated = {
        (side.name or "core", pipe.name): pipe.ratio
        for side in sides
        for pipe in side.pipes
        if pipe.name in sub_blocks.kinds
    }
    pairs = (RatioPair(*key, measured.get(key), simulated.get(key)) for key in {**measured, **simulated})
    return sorted(pairs, key=lambda pair: (pair.side, -(pair.on_board or 0)))
