"""Which set of another core each wait waited for."""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache, partial

import numpy as np

from insightlite.analysis.dependencies.program import Program, RowIndices
from insightlite.model.instruction_set import Op
from insightlite.model.timeline import EventClass
from insightlite.support.errors import never_cancel

# Generous: the flag travels through the chip's synchronisation unit.
_CROSS_CORE_CYCLES = 1000


class CrossCoreSets:
    """A 950 states its pairs. Other chips do not, so there a wait takes the last set of another core, by time."""

    def __init__(self, program: Program) -> None:
        self._program, timeline = program, program.timeline
        found = [program.rows_with(group, EventClass.SYNC, Op.CROSS_SET) for group in range(len(timeline.groups))]
        self._by_group = [rows[np.argsort(timeline.columns.end_ps[rows], kind="stable")] for rows in found]
        self._ends = [timeline.columns.end_ps[rows] for rows in self._by_group]

    def sets_for(self, group: int, waits: RowIndices) -> RowIndices:
        """-1 where none fits."""
        partner, stated = self._by_time(group, waits), self._by_key(group, waits)
        if stated:
            sets = self._stated_sets(group)
            for key, places in stated.items():
                found = np.array(sets.get(key, [])[: len(places)], np.intp)
                partner[places] = np.append(found, np.full(len(places) - len(found), -1))
            # A set that came before the wait began, or after it ended, is not what ended it.
            columns, slack = self._program.timeline.columns, self._program.tolerances.just_ps
            set_end = columns.end_ps[partner]
            partner[(set_end < columns.start_ps[waits] - slack) | (set_end > columns.end_ps[waits] + slack)] = -1
        return partner

    def _by_key(self, group: int, rows: RowIndices) -> dict[Hashable, list[int]]:
        """The places in `rows` of those that state a pair, in the order of their ends."""
        timeline, found = self._program.timeline, defaultdict[Hashable, list[int]](list)
        names = timeline.sites.name[timeline.columns.site[rows]].tolist()
        which, texts = timeline.operands.distinct(timeline.columns.operand[rows], never_cancel)
        key_of = cache(partial(self._program.instruction_set.hand_over, timeline.groups[group].name))
        for place in np.argsort(timeline.columns.end_ps[rows], kind="stable").tolist():
            if (key := key_of(timeline.sites.names[names[place]], texts[which[place]])) is not None:
                found[key].append(place)
        return found

    def _stated_sets(self, group: int) -> dict[Hashable, list[int]]:
        siblings = (
            other for other in range(len(self._by_group)) if other != group and self._are_siblings(group, other)
        )
        return {
            key: self._by_group[other][places].tolist()
            for other in siblings
            for key, places in self._by_key(other, self._by_group[other]).items()
        }

    def _are_siblings(self, group: int, other: int) -> bool:
        groups = self._program.timeline.groups
        return groups[group].family == groups[other].family

    def _by_time(self, group: int, waits: RowIndices) -> RowIndices:
        """A core's own cube and vector siblings are preferred to others."""
        timeline, tolerances = self._program.timeline, self._program.tolerances
        start, end = timeline.columns.start_ps[waits], timeline.columns.end_ps[waits]
        partner = np.full(len(waits), -1)
        for wants_siblings in (True, False):
            is_open = partner < 0
            best = np.maximum(start - tolerances.just_ps, end - round(_CROSS_CORE_CYCLES * tolerances.cycle_ps))
            for other, (rows, ends) in enumerate(zip(self._by_group, self._ends, strict=True)):
                is_sibling = self._are_siblings(group, other)
                if other != group and len(rows) and is_sibling == wants_siblings and is_open.any():
                    latest = ends.searchsorted(end + tolerances.step_ps, side="right") - 1
                    is_better = is_open & (latest >= 0) & (ends[latest] >= best)
                    partner[is_better], best[is_better] = rows[latest[is_better]], ends[latest[is_better]]
        return partner
