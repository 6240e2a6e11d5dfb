"""Which set each wait waited for."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from insightlite.analysis.critical.program import Program, Rows
from insightlite.model.instruction_set import Flag, Op
from insightlite.model.timeline import EventClass
from insightlite.support.errors import never_cancel

# Generous: the flag travels through the chip's synchronisation unit.
_CROSS_CORE_CYCLES = 1000


class FlagPairs(NamedTuple):
    set_row: Rows
    wait_row: Rows


def flag_pairs(program: Program, group: int, checkpoint: Callable[[], None] = never_cancel) -> FlagPairs:
    """Within a core the n-th set of a flag pairs with its n-th wait. Where that cannot be, time decides."""
    columns, slack = program.timeline.columns, program.tolerances.just_ps
    sets, waits = program.rows_with(group, EventClass.SYNC, Op.SET), program.rows_with(group, EventClass.WAIT, Op.WAIT)
    which, texts = program.timeline.operands.distinct(columns.operand[np.append(sets, waits)], checkpoint)
    numbers: dict[Flag | None, int] = {}  # operands that name no flag share one number
    flag = np.array([numbers.setdefault(program.instruction_set.flag(text), len(numbers)) for text in texts], np.intp)[
        which
    ]

    def by_flag(rows: Rows, flags: Rows) -> list[Rows]:
        order = np.lexsort((columns.end_ps[rows], flags))
        return np.split(rows[order], flags[order].searchsorted(np.arange(1, len(numbers))))

    pairs = [np.empty((2, 0), np.intp)]
    for named, its_sets, its_waits in zip(
        numbers, by_flag(sets, flag[: len(sets)]), by_flag(waits, flag[len(sets) :]), strict=False
    ):
        checkpoint()
        set_end, wait_end = columns.end_ps[its_sets], columns.end_ps[its_waits]
        latest, nth = set_end.searchsorted(wait_end + slack, side="right") - 1, np.arange(len(its_waits))
        is_in_order = named is not None and bool((nth <= latest).all())
        if is_in_order:  # but a wait that blocked was freed by a set that had just come
            is_in_order = not (
                (wait_end - columns.start_ps[its_waits] > slack) & (wait_end - set_end[nth] > slack) & (latest > nth)
            ).any()
        partner = nth if is_in_order else latest
        pairs.append(np.stack((its_sets[partner[partner >= 0]], its_waits[partner >= 0])))
    return FlagPairs(*np.concatenate(pairs, axis=1))


class CrossCoreSets:
    """Flags between cores carry no pairing, so a wait takes the last set of another core, by time."""

    def __init__(self, program: Program) -> None:
        self._program, timeline = program, program.timeline
        found = [program.rows_with(group, EventClass.SYNC, Op.CROSS_SET) for group in range(len(timeline.groups))]
        self._by_group = [rows[np.argsort(timeline.columns.end_ps[rows], kind="stable")] for rows in found]
        self._ends = [timeline.columns.end_ps[rows] for rows in self._by_group]

    def sets_for(self, group: int, waits: Rows) -> Rows:
        """-1 where none fits. A core's own cube and vector siblings are preferred to others."""
        timeline, tolerances = self._program.timeline, self._program.tolerances
        start, end = timeline.columns.start_ps[waits], timeline.columns.end_ps[waits]
        partner, family = np.full(len(waits), -1), timeline.groups[group].name.partition(".")[0]
        for wants_siblings in (True, False):
            is_open = partner < 0
            best = np.maximum(start - tolerances.just_ps, end - round(_CROSS_CORE_CYCLES * tolerances.cycle_ps))
            for other, (rows, ends) in enumerate(zip(self._by_group, self._ends, strict=True)):
                is_sibling = timeline.groups[other].name.partition(".")[0] == family
                if other != group and len(rows) and is_sibling == wants_siblings and is_open.any():
                    latest = ends.searchsorted(end + tolerances.step_ps, side="right") - 1
                    is_better = is_open & (latest >= 0) & (ends[latest] >= best)
                    partner[is_better], best[is_better] = rows[latest[is_better]], ends[latest[is_better]]
        return partner
