"""A pipe's latency: the part of an instruction's length that the work ahead of it can hide."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from insightlite.analysis.dependencies.order import Instructions
from insightlite.analysis.dependencies.program import Program, RowIndices
from insightlite.model.instruction_set import Op
from insightlite.model.intervals import Times
from insightlite.model.timeline import PipeKind

_USUAL_CYCLES = {PipeKind.LOAD: 250, PipeKind.STORE: 200, PipeKind.DRAIN: 200}
_USUAL_CYCLES_ELSEWHERE = 16
_TINY_BYTES = 128
_SAMPLES = 64  # of the lone copies, and of the queued ones


def latency_of(program: Program, instructions: Instructions, queue: int, work: RowIndices, ahead_ps: Times) -> int:
    """The quickest tiny copy; else a lone copy's length less the own time of an equal, queued one; else the usual.

    `ahead_ps` is when the work ahead of each instruction ended.
    """
    cycles = _USUAL_CYCLES.get(instructions.queue_kinds[queue], _USUAL_CYCLES_ELSEWHERE)
    usual_ps = round(cycles * program.tolerances.cycle_ps)
    start_ps, end_ps = instructions.start_ps[work], instructions.end_ps[work]
    is_copy = instructions.op[work] == Op.COPY

    def by_size(chosen: RowIndices, time_ps: Times) -> dict[tuple[Hashable, float], list[int]]:
        found = defaultdict(list)
        for each in chosen[:: len(chosen) // _SAMPLES + 1].tolist():
            if copy := program.copy_at(int(instructions.row[work[each]])):
                found[program.timeline.sites.name[instructions.site[work[each]]], copy.size].append(time_ps[each])
        return dict(found)

    lone = by_size(np.flatnonzero(is_copy & (ahead_ps <= start_ps)), end_ps - start_ps)
    if tiny := [min(lengths) for (_name, size), lengths in lone.items() if size <= _TINY_BYTES]:
        return int(min(tiny))
    queued = by_size(np.flatnonzero(is_copy & (ahead_ps >= start_ps + usual_ps)), end_ps - ahead_ps)
    hidden = [np.mean(lone[key]) - np.mean(queued[key]) for key in lone.keys() & queued.keys()]
    return round(np.median(hidden)) if hidden and np.median(hidden) > 0 else usual_ps
