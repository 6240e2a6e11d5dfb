import pytest

from insightlite.readers.local_sources import find_source, located_maps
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


@pytest.mark.parametrize(
    ("located", "neighbour"),
    [
        ("/ci/job/p/op_kernel/k.cpp", "/ci/job/p/op_kernel/../common/util.h"),
        ("op_kernel/k.cpp", "common/util.h"),
        ("D:\\ci\\job\\p\\op_kernel\\k.cpp", "D:\\ci\\job\\p\\common\\util.h"),
    ],
)
def test_one_located_file_finds_its_neighbours(tmp_path, located, neighbour):
    maps = located_maps(located, write(tmp_path / "mine" / "renamed folder" / "k.cpp", "kernel"), tmp_path / "run")
    write(tmp_path / "mine" / "common" / "util.h", "helper")
    assert find_source(neighbour, tmp_path / "run", maps).text == "helper"


def test_a_located_folder_does_not_lend_its_files_to_another_project(tmp_path):
    maps = located_maps("/home/u/first/k.cpp", write(tmp_path / "first" / "k.cpp", "of the first"), tmp_path)
    assert find_source("/home/u/second/k.cpp", tmp_path / "a/b/c/d/e/f/run", maps) is None


def test_a_relative_path_beside_the_profile_wins_over_one_located_for_another(tmp_path):
    maps = located_maps(
        "kernel/kernel.cpp", write(tmp_path / "first" / "kernel.cpp", "of the first"), tmp_path / "second" / "OPPROF_1"
    )
    write(tmp_path / "second" / "kernel" / "kernel.cpp", "of the second")
    assert find_source("kernel/kernel.cpp", tmp_path / "second" / "OPPROF_1", maps).text == "of the second"


def test_a_relative_path_is_remembered_for_the_runs_of_one_folder_only(tmp_path):
    source, deep = write(tmp_path / "source" / "kernel.cpp", "located"), tmp_path / "a/b/c/d/e/f"
    maps = located_maps("kernel/kernel.cpp", source, deep / "add" / "OPPROF_1" / "simulator")
    assert find_source("kernel/kernel.cpp", deep / "add" / "OPPROF_2" / "simulator", maps).text == "located"
    assert find_source("kernel/kernel.cpp", deep / "mul" / "OPPROF_1" / "simulator", maps) is None
