import pytest

from insightlite.model.profile import Clock, ClockSource
from insightlite.wording import numbers
from insightlite.wording.progress import ProgressText


@pytest.mark.parametrize(
    ("time_ps", "text"),
    [(None, "–"), (0, "0"), (540, "0.5 ns"), (999_600, "1.00 µs"), (123_456_789, "123.5 µs"), (2e12, "2.00 s")],
)
def test_durations(time_ps, text):
    assert numbers.duration(time_ps) == text


def test_a_small_share_is_not_shown_as_none():
    assert [numbers.percent(share) for share in (None, 0, 0.0001)] == ["–", "0.0%", "<0.1%"]


def test_cycles_of_rounded_times_are_marked():
    clock = Clock(1800, ClockSource.RECOVERED)
    assert numbers.duration_and_cycles(5000, clock) == "5.0 ns (9 cycles)"
    assert numbers.duration_and_cycles(1000, clock) == "1.0 ns (≈2 cycles)"


def test_progress_shows_bytes_and_time_left():
    progress = ProgressText(iter([0, 2]).__next__)
    assert progress.at(100e6, 1e9) == "100 MB of 1.00 GB"
    assert progress.at(400e6, 1e9) == "400 MB of 1.00 GB, about 4 s left"
