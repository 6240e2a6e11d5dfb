"""Intervals sorted by start, indexed so that "how much is covered?" costs a binary search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Intervals:
    """Each interval owns the part of it that no earlier one covers:

    [0     4]          reach 4   covered 4
      [1 2]            reach 4   covered 4    owns nothing
         [3     7]     reach 7   covered 7    owns 4 to 7
    """

    start_ps: Times
    end_ps: Times
    reach_ps: Times  # the latest end so far
    covered_ps: Times  # the length of the union so far

    @staticmethod
    def of(start_ps: Times, end_ps: Times) -> "Intervals":
        reach = np.maximum.accumulate(end_ps)
        own = start_ps.copy()
        np.maximum(own[1:], reach[:-1], out=own[1:])
        np.subtract(reach, own, out=own)
        return Intervals(start_ps, end_ps, reach, np.cumsum(own, out=own))

    def __len__(self) -> int:
        return len(self.start_ps)

    @property
    def union_ps(self) -> int:
        return int(self.covered_ps[-1]) if len(self) else 0

    def covered_until(self, time_ps: Times) -> Times:
        """The length of the union up to each time."""
        if not len(self):
            return np.zeros_like(time_ps)
        last = self.start_ps.searchsorted(time_ps, side="right") - 1
        covered: Times = self.covered_ps[last] - np.maximum(self.reach_ps[last] - time_ps, 0)
        covered[last < 0] = 0
        return covered

    def own_start_ps(self, rows: slice) -> Times:
        """Where each row's own part begins. It ends at the row's reach."""
        own_start = self.start_ps[rows].copy()
        skip = 1 if rows.start == 0 else 0
        earlier = self.reach_ps[rows.start - 1 + skip : max(rows.stop - 1, 0)]
        np.maximum(own_start[skip:], earlier, out=own_start[skip:])
        return own_start

    def rows_near(self, from_ps: int, to_ps: int) -> slice:
        """The rows that touch the range, and the covered ones between them."""
        first = int(self.reach_ps.searchsorted(from_ps, side="left"))
        return slice(first, max(first, int(self.start_ps.searchsorted(to_ps, side="right"))))

    def stretches(self, rows: slice | None = None) -> tuple[Times, Times]:
        """The union of the rows, as starts and ends of intervals that do not touch."""
        rows = rows or slice(0, len(self))
        start, reach = self.start_ps[rows], self.reach_ps[rows]
        if not len(start):
            return start, reach
        after_gap = np.flatnonzero(start[1:] > reach[:-1])
        return np.append(start[0], start[after_gap + 1]), np.append(reach[after_gap], reach[-1])


def union_length(stretches: Sequence[tuple[Times, Times]]) -> int:
    """The length of the union of several sets of intervals."""
    if not stretches:
        return 0
    # Starts and ends may be sorted apart: that changes no point's depth. A stable sort merges sorted runs.
    start = np.sort(np.concatenate([start for start, _ in stretches]), kind="stable")
    end = np.sort(np.concatenate([end for _, end in stretches]), kind="stable")
    np.maximum(start[1:], end[:-1], out=start[1:])
    return int((end - start).sum())
