"""What the operands say of each line's copies and vector instructions, from a sample of their executions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

import numpy as np

from insightlite.analysis.dependencies.pipeline import Overlap, TileLoop, overlaps, tile_loop
from insightlite.analysis.dependencies.program import Program, RowIndices, is_among
from insightlite.analysis.whose_code.attribution import NO_LINE, Attribution
from insightlite.model.instruction_set import Copy, Op, VectorUse
from insightlite.model.timeline import EventClass, PipeKind, Track
from insightlite.support.errors import never_cancel

SAMPLES_PER_SITE = 32
_MAX_SITES = 2000  # of a lane, the busiest
_SET_UPS_READ = 4
_MODES_READ = 8
_GIB_PER_S = 1e12 / 2**30  # for one byte a picosecond


class CodeLocation(NamedTuple):
    """A user line; for an instruction that has none, its site."""

    line: int
    site: int = -1

    @staticmethod
    def of(line: int, site: int) -> "CodeLocation":
        return CodeLocation(line, site) if line == NO_LINE else CodeLocation(line)


@dataclass
class Audit:
    """One kind of instruction at one place. Its figures are None where the operands do not give them."""

    place: CodeLocation
    pipe: str
    name: str
    sites: list[int] = field(default_factory=list)
    instructions: int = 0
    time_ps: int = 0  # own time
    copies: list[tuple[Copy, float]] = field(default_factory=list)  # each with the executions that it stands for
    uses: list[tuple[VectorUse, float]] = field(default_factory=list)

    @property
    def is_sampled(self) -> bool:
        return len(self.copies) + len(self.uses) < self.instructions

    @property
    def bytes_per_copy(self) -> float | None:
        return _mean((copy.size, weight) for copy, weight in self.copies)

    @property
    def gib_per_s(self) -> float | None:
        size = self.bytes_per_copy
        return size * self.instructions / self.time_ps * _GIB_PER_S if size and self.time_ps else None

    @property
    def is_external(self) -> bool:
        return any(copy.is_external for copy, _ in self.copies)

    @property
    def aligned_share(self) -> float | None:
        return _mean((copy.is_aligned, weight) for copy, weight in self.copies)

    @property
    def lane_use(self) -> float | None:
        return _mean((use.lane_use, weight * (use.repeats or 1)) for use, weight in self.uses)

    @property
    def repeats(self) -> float | None:
        return _mean((use.repeats, weight) for use, weight in self.uses)

    @property
    def bank_ways(self) -> float | None:
        return _mean((use.bank_ways, weight) for use, weight in self.uses)


def _mean(weighted: Iterable[tuple[float | None, float]]) -> float | None:
    pairs = [(value, weight) for value, weight in weighted if value is not None]
    return fmean(value * weight for value, weight in pairs) / fmean(weight for _, weight in pairs) if pairs else None


def audit(
    program: Program, attribution: Attribution, groups: Sequence[int], checkpoint: Callable[[], None]
) -> list[Audit]:
    """By own time, the most first. An entry whose operands were not understood has no figures."""
    found: dict[tuple[CodeLocation, str, str], Audit] = {}
    for group in groups:
        modes = _Modes(program, group)
        for track in program.tracks_of(group, EventClass.WORK):
            if not program.is_scalar(track.lane):
                _audit_track(program, attribution, track, modes, found, checkpoint)
    return sorted(found.values(), key=lambda each: -each.time_ps)


def written_bytes(program: Program, attribution: Attribution) -> float | None:
    """By all cores to global memory, from a sample of each copy's executions. None if some operands were not read."""
    found: dict[tuple[CodeLocation, str, str], Audit] = {}
    for group in program.timeline.group_spans_ps:
        for track in program.tracks_of(group, EventClass.WORK):
            if program.timeline.lanes[track.lane].kind in (PipeKind.STORE, PipeKind.DRAIN):
                _audit_track(program, attribution, track, _Modes(program, group), found, never_cancel)
    if not all(each.copies for each in found.values()):
        return None
    return (
        sum(copy.size * weight for each in found.values() for copy, weight in each.copies if copy.is_external) or None
    )


class CoreAudit(NamedTuple):
    group: int
    copies: list[Audit]
    vectors: list[Audit]
    overlaps: list[Overlap]
    loop: TileLoop | None


def audit_core(program: Program, attribution: Attribution, group: int, checkpoint: Callable[[], None]) -> CoreAudit:
    entries = audit(program, attribution, [group], checkpoint)
    copies, vectors = [entry for entry in entries if entry.copies], [entry for entry in entries if entry.uses]
    return CoreAudit(group, copies, vectors, overlaps(program, group), tile_loop(program, group))


class _Modes:
    """The scalar unit runs far ahead of the pipes, so a mode is found by address: the last set before the use."""

    def __init__(self, program: Program, group: int) -> None:
        timeline = program.timeline
        rows = program.rows_with(group, EventClass.WORK, Op.SET_UP)
        sets_mode = np.array([program.instruction_set.sets_mode(name) for name in timeline.sites.names])
        rows = rows[sets_mode[timeline.sites.name[timeline.columns.site[rows]]]]
        self._address, first = np.unique(timeline.sites.address[timeline.columns.site[rows]], return_index=True)
        self._operands = [timeline.operands_of(row) for row in rows[first].tolist()]

    def before(self, address: int) -> list[str]:
        at = int(self._address.searchsorted(address))
        return self._operands[max(0, at - _MODES_READ) : at]


def _audit_track(
    program: Program,
    attribution: Attribution,
    track: Track,
    modes: _Modes,
    into: dict[tuple[CodeLocation, str, str], Audit],
    checkpoint: Callable[[], None],
) -> None:
    timeline, meanings, ops = program.timeline, program.instruction_set, program.ops_by_site(track.lane)
    sites, pipe = timeline.sites, timeline.lanes[track.lane].name
    count = np.bincount(track.site, minlength=len(sites))
    time_ps = np.bincount(track.site, np.diff(track.covered_ps, prepend=0), len(sites))
    wanted = np.flatnonzero((count > 0) & is_among(ops, (Op.COPY, Op.COMPUTE)))
    order, ends = np.argsort(track.site, kind="stable"), np.cumsum(count)
    set_ups: RowIndices = np.flatnonzero((ops == Op.SET_UP)[track.site])
    for site in wanted[np.argsort(-time_ps[wanted], kind="stable")[:_MAX_SITES]].tolist():
        checkpoint()
        executions = order[ends[site] - count[site] : ends[site]]
        if len(executions) > SAMPLES_PER_SITE:  # not evenly spaced, which could keep step with an inner loop
            executions = np.random.default_rng(site).choice(executions, SAMPLES_PER_SITE, replace=False)
        name, weight = sites.names[sites.name[site]], count[site] / len(executions)
        by_line: dict[int, list[int]] = defaultdict(list)
        for index, line in zip(
            executions.tolist(), attribution.lines_of(executions + track.first_row).tolist(), strict=True
        ):
            by_line[line].append(index)
        for line, indices in by_line.items():
            place, share = CodeLocation.of(line, site), len(indices) / len(executions)
            entry = into.setdefault((place, pipe, name), Audit(place, pipe, name))
            entry.sites.append(site)
            entry.instructions += round(count[site] * share)
            entry.time_ps += round(time_ps[site] * share)
            for index in indices:
                operands = timeline.operands_of(track.first_row + index)
                if ops[site] == Op.COPY:
                    if copy := meanings.copy(name, operands, pipe):
                        entry.copies.append((copy, weight))
                    continue
                at = int(set_ups.searchsorted(index))
                masks = [
                    timeline.operands_of(track.first_row + i) for i in set_ups[max(0, at - _SET_UPS_READ) : at].tolist()
                ]
                if use := meanings.vector_use(name, operands, masks, modes.before(int(sites.address[site]))):
                    entry.uses.append((use, weight))
