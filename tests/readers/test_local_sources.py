from insightlite.readers.local_sources import find_source
from tests.helpers.profiles import write


def test_the_recorded_path_comes_first(tmp_path):
    recorded = write(tmp_path / "built" / "k.cpp", "recorded")
    write(tmp_path / "run" / "k.cpp", "beside")
    assert find_source(str(recorded), tmp_path / "run", {}).text == "recorded"


def test_a_moved_project_is_found_by_the_end_of_the_path(tmp_path):
    write(tmp_path / "op_kernel" / "k.cpp", "moved")
    write(tmp_path / "k.cpp", "a namesake")
    assert find_source("D:\\ci\\op_kernel\\k.cpp", tmp_path / "OPPROF_1" / "simulator", {}).text == "moved"


def test_only_source_files_are_read_unasked(tmp_path):
    assert find_source(str(write(tmp_path / "diary.txt", "private")), tmp_path, {}) is None
