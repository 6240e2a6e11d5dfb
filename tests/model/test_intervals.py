import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from insightlite.model.intervals import Intervals, union_length

spans = st.lists(st.tuples(st.integers(0, 60), st.integers(0, 15)), min_size=1, max_size=25).map(
    lambda pairs: sorted((start, start + length) for start, length in pairs)
)


def intervals_of(pairs):
    return Intervals.of(*np.array(pairs, np.int64).T.copy())


def ticks(pairs):
    return {tick for start, end in pairs for tick in range(start, end)}


def test_an_interval_owns_what_no_earlier_one_covers():
    intervals = intervals_of([(0, 4), (1, 2), (3, 7), (9, 10)])
    assert (intervals.reach_ps - intervals.own_start_ps(slice(0, 4))).tolist() == [4, 0, 3, 1]
    assert intervals.union_ps == 8


@settings(derandomize=True, deadline=None)
@given(spans)
def test_coverage_equals_counting_ticks(pairs):
    times = np.arange(-2, 80)
    expected = [sum(tick < time for tick in ticks(pairs)) for time in times]
    assert intervals_of(pairs).covered_until(times).tolist() == expected


@settings(derandomize=True, deadline=None)
@given(spans, spans)
def test_the_union_of_lanes_equals_counting_ticks(one, other):
    assert union_length([intervals_of(one).stretches(), intervals_of(other).stretches()]) == len(ticks(one + other))
