from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from insightlite.analysis.drawing.sub_rows import row_numbers


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 20)), min_size=1, max_size=40))
def test_nothing_overlaps_in_a_row_and_no_row_is_spare(pairs):
    spans = sorted((start, start + length) for start, length in pairs)
    rows = row_numbers(*np.array(spans, np.int64).T.copy())
    spans = [(start, max(end, start + 1)) for start, end in spans]
    for row in set(rows):
        assert all(
            one[1] <= other[0] for one, other in pairwise(s for s, own in zip(spans, rows, strict=True) if own == row)
        )
    assert rows.max() + 1 == max(sum(start <= time < end for start, end in spans) for time in range(61))
