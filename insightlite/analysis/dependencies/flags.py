"""Which set each wait of one core waited for."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from insightlite.analysis.dependencies.program import Program, RowIndices
from insightlite.model.instruction_set import Flag, Op
from insightlite.model.timeline import EventClass
from insightlite.support.errors import never_cancel


class FlagPairs(NamedTuple):
    set_row: RowIndices
    wait_row: RowIndices


def flag_pairs(program: Program, group: int, checkpoint: Callable[[], None] = never_cancel) -> FlagPairs:
    """Within a core the n-th set of a flag pairs with its n-th wait, and a lock's round with the one before.

    Where that cannot be, time decides.
    """
    columns, slack = program.timeline.columns, program.tolerances.just_ps
    sets, waits = program.rows_with(group, EventClass.SYNC, Op.SET), program.rows_with(group, EventClass.WAIT, Op.WAIT)
    which, texts = program.timeline.operands.distinct(columns.operand[np.append(sets, waits)], checkpoint)
    meanings, numbers = program.instruction_set, dict[Flag | str | None, int]()
    locks = [meanings.lock(text) for text in texts]
    # A flag, or the buffer of a lock. Operands that name neither share one number.
    names = [lock.buffer if lock else meanings.flag(text) for text, lock in zip(texts, locks, strict=True)]
    flag = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.intp)[which]
    rounds = np.array([-1 if lock is None or lock.round is None else lock.round for lock in locks], np.int64)[which]
    rows = np.append(sets, waits)

    def by_flag(members: RowIndices) -> list[RowIndices]:
        members = members[np.lexsort((columns.end_ps[rows[members]], flag[members]))]
        return np.split(members, flag[members].searchsorted(np.arange(1, len(numbers))))

    pairs = [np.empty((2, 0), np.intp)]
    of_sets, of_waits = by_flag(np.arange(len(sets))), by_flag(np.arange(len(sets), len(rows)))
    for name, its_sets, its_waits in zip(numbers, of_sets, of_waits, strict=False):
        checkpoint()
        set_end, wait_end = columns.end_ps[rows[its_sets]], columns.end_ps[rows[its_waits]]
        latest, nth = set_end.searchsorted(wait_end + slack, side="right") - 1, np.arange(len(its_waits))
        is_in_order = isinstance(name, Flag) and bool((nth <= latest).all())
        if is_in_order:  # but a wait that blocked was freed by a set that had just come
            has_blocked = wait_end - columns.start_ps[rows[its_waits]] > slack
            is_in_order = not (has_blocked & (wait_end - set_end[nth] > slack) & (latest > nth)).any()
        partner = nth if is_in_order else latest
        if len(its_sets) and (rounds[its_waits] >= 0).all() and (np.diff(rounds[its_sets], prepend=-1) > 0).all():
            before = rounds[its_waits] - 1
            partner = rounds[its_sets].searchsorted(before).clip(max=len(its_sets) - 1)
            partner[rounds[its_sets][partner] != before] = -1
        pairs.append(rows[np.stack((its_sets[partner[partner >= 0]], its_waits[partner >= 0]))])
    return FlagPairs(*np.concatenate(pairs, axis=1))
