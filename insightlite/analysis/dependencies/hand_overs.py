"""Which sets of other cores each wait waits for."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from insightlite.analysis.dependencies.flags import FlagPairs
from insightlite.analysis.dependencies.program import Program, RowIndices
from insightlite.model.instruction_set import CrossFlag, Op, Reach
from insightlite.model.timeline import EventClass
from insightlite.support.errors import never_cancel

# Generous: the flag travels through the chip's synchronisation unit.
_CROSS_CORE_CYCLES = 1000


class _Sets(NamedTuple):
    rows: RowIndices  # in the order of their ends
    by_key: dict[Hashable, RowIndices]


class CrossCoreSets:
    """The n-th wait for a flag takes the n-th set of each core that sends it. Where that cannot be, time decides."""

    def __init__(self, program: Program) -> None:
        self._program, self._timeline = program, program.timeline
        self._pairs: dict[int, FlagPairs] = {}

    def pairs(self, group: int) -> FlagPairs:
        """All of a core's waits that have a set, blocked or not. A wait may need the sets of several cores."""
        if group not in self._pairs:
            waits = self._in_order(self._program.rows_with(group, EventClass.WAIT, Op.CROSS_WAIT))
            found = [np.empty((2, 0), np.intp)]
            if len(waits):
                stated, is_stated = self._by_key(group, waits), np.zeros(len(waits), np.bool_)
                for key, its_waits in stated.items():
                    found += (its_pairs := list(self._pairs_by_key(group, key, its_waits)))
                    # A stated pair is never guessed again. A mere number may have been misread.
                    is_stated |= np.isin(waits, its_waits) & (bool(its_pairs) or not isinstance(key, CrossFlag))
                sets = self._by_time(group, waits[~is_stated])
                found.append(np.stack((sets, waits[~is_stated]))[:, sets >= 0])
            self._pairs[group] = FlagPairs(*np.concatenate(found, axis=1))
        return self._pairs[group]

    def that_ended_waits(self, group: int) -> dict[int, int]:
        """By the row of a wait, its last set. One that came before the wait began is not what ended it."""
        (sets, waits), columns = self.pairs(group), self._timeline.columns
        order = np.argsort(columns.end_ps[sets], kind="stable")
        order = order[columns.end_ps[sets[order]] >= columns.start_ps[waits[order]] - self._program.tolerances.just_ps]
        return dict(zip(waits[order].tolist(), sets[order].tolist(), strict=True))

    @cached_property
    def _sets(self) -> list[_Sets]:
        groups = range(len(self._timeline.groups))
        found = [self._in_order(self._program.rows_with(group, EventClass.SYNC, Op.CROSS_SET)) for group in groups]
        return [_Sets(rows, self._by_key(group, rows)) for group, rows in enumerate(found)]

    def _in_order(self, rows: RowIndices) -> RowIndices:
        return rows[np.argsort(self._timeline.columns.end_ps[rows], kind="stable")]

    def _by_key(self, group: int, rows: RowIndices) -> dict[Hashable, RowIndices]:
        """Those that state a pair, or a flag's number."""
        timeline, meanings = self._timeline, self._program.instruction_set
        names = timeline.sites.name[timeline.columns.site[rows]].tolist()
        which, texts = timeline.operands.distinct(timeline.columns.operand[rows], never_cancel)
        pair_of = cache(partial(meanings.hand_over, timeline.groups[group].name))
        flag_of, found = cache(meanings.cross_flag), defaultdict[Hashable, list[int]](list)
        for row, name, text in zip(rows.tolist(), names, which.tolist(), strict=True):
            spelling = timeline.sites.names[name], texts[text]
            if key := pair_of(*spelling) or flag_of(*spelling):
                found[key].append(row)
        return {key: np.array(its_rows) for key, its_rows in found.items()}

    def _pairs_by_key(self, group: int, key: Hashable, waits: RowIndices) -> Iterator[RowIndices]:
        end_ps, slack_ps = self._timeline.columns.end_ps, self._program.tolerances.just_ps
        for other, sets in enumerate(self._sets):
            for its_key in self._keys_sent(other, group, key):
                count = min(len(rows := sets.by_key.get(its_key, waits[:0])), len(waits))
                is_in_time = end_ps[rows[:count]] <= end_ps[waits[:count]] + slack_ps
                if count and (is_in_time.all() or not isinstance(key, CrossFlag)):
                    yield np.stack((rows[:count], waits[:count]))[:, is_in_time]

    def _keys_sent(self, sender: int, receiver: int, key: Hashable) -> list[Hashable]:
        """The keys of one core's sets that answer another's waits for a key."""
        one, other = self._timeline.groups[sender], self._timeline.groups[receiver]
        are_siblings = one.family == other.family
        if not isinstance(key, CrossFlag):
            return [key] if are_siblings and sender != receiver else []
        reaches = {
            Reach.ALL_OF_ITS_SIDE: one.side == other.side,
            Reach.SIBLINGS_OF_ITS_SIDE: are_siblings and one.side == other.side,
            Reach.SIBLINGS_OF_THE_OTHER_SIDE: are_siblings and one.side != other.side,
        }
        return [CrossFlag(key.number, reach) for reach, arrives in reaches.items() if arrives]

    def _by_time(self, group: int, waits: RowIndices) -> RowIndices:
        """The last set of another core, or -1. A core's own cube and vector siblings are preferred to others."""
        timeline, tolerances = self._timeline, self._program.tolerances
        start, end = timeline.columns.start_ps[waits], timeline.columns.end_ps[waits]
        partner = np.full(len(waits), -1)
        for wants_siblings in (True, False):
            is_open = partner < 0
            best = np.maximum(start - tolerances.just_ps, end - round(_CROSS_CORE_CYCLES * tolerances.cycle_ps))
            if wants_siblings:  # a wait that did not block may have been answered long before
                best[end - start <= tolerances.just_ps] = 0
            for other, sets in enumerate(self._sets):
                is_sibling = timeline.groups[group].family == timeline.groups[other].family
                if other != group and len(sets.rows) and is_sibling == wants_siblings and is_open.any():
                    ends = timeline.columns.end_ps[sets.rows]
                    latest = ends.searchsorted(end + tolerances.step_ps, side="right") - 1
                    is_better = is_open & (latest >= 0) & (ends[latest] >= best)
                    partner[is_better], best[is_better] = sets.rows[latest[is_better]], ends[latest[is_better]]
        return partner
