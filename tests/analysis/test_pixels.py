import numpy as np
import pytest

from insightlite.analysis.drawing.pixels import Scale, boxes, event_at, occupancies, occupancy
from insightlite.model.intervals import Intervals
from tests.helpers.profiles import NS, read, write_container


def track(*pairs):
    return Intervals.of(*np.array(pairs, np.int64).T.copy())


def test_a_pixel_shows_how_busy_it_is():
    fractions = occupancy(track((0, 15), (2, 4), (32, 34), (45, 45)), Scale(0, 60, 6))
    np.testing.assert_equal(fractions, [1, 0.5, np.nan, 0.2, 0, np.nan])


def test_a_covered_instruction_is_drawn_on_top_of_its_cover():
    found = boxes(track((0, 100), (20, 40), (90, 130)), Scale(0, 200, 200))
    assert sorted(zip(found.left_px, found.right_px, found.index, strict=True)) == [
        (0, 20, 0),
        (20, 40, 1),
        (40, 100, 0),
        (100, 130, 2),
    ]


def test_one_long_instruction_stands_out_among_a_million_short_ones():
    start = np.append(np.arange(1_000_000), 1_000_000)
    found = boxes(Intervals.of(start, np.append(start[:-1] + 1, 2_000_000)), Scale(0, 2_000_000, 100))
    assert (found.index.tolist(), found.left_px.tolist(), found.right_px.tolist()) == ([1_000_000], [50], [100])


@pytest.mark.parametrize(("x_px", "name"), [(10, "WAIT_FLAG"), (45, "VADD"), (78, "VMUL"), (70, None)])
def test_the_cursor_finds_work_before_waits_and_thin_events_nearby(tmp_path, x_px, name):
    text = "VECTOR 0 500 WAIT_FLAG \n VECTOR 400 600 VADD \n VECTOR 800 801 VMUL"
    timeline = read(write_container(tmp_path, text)).timeline
    found = event_at(timeline.tracks[0], Scale(0, 1000 * NS, 100), x_px)
    assert (found and timeline.event(*found).name) == name


def test_many_tracks_at_once_have_the_occupancy_of_each(samples):
    timeline = read(samples / "matmul-scalar").timeline
    tracks = [track for lane in timeline.tracks for track in lane.values()]
    for scale in (Scale(*timeline.extent_ps, 300), Scale(11_000_000, 11_100_000, 300)):
        expected = [occupancy(track, scale) for track in tracks]
        np.testing.assert_array_equal(occupancies(timeline.columns, tracks, scale), expected)
