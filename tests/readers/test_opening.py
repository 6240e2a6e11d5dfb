"""Whatever the user points at."""

import os
import shutil

import pytest

from insightlite.readers.discovery import search
from insightlite.readers.discovery.search import find_runs
from insightlite.support.errors import InputError
from tests.helpers.profiles import (
    block,
    read,
    trace_bytes,
    warnings_of,
    write,
    write_container,
    write_core_folders,
    write_run,
)

KERNEL = """
core0.veccore0
  SCALAR  0  10  ADD   k.cpp:3
  VECTOR 10  30  VADD  k.cpp:4
core1.veccore0
  VECTOR  0  20  VADD  k.cpp:4
"""
STAMPED = "OPPROF_20260102030405_ABCDEFGHIJKLMNOP"


@pytest.fixture
def folder(tmp_path):
    simulator = write_run(tmp_path / "add" / STAMPED, KERNEL, sources={"k.cpp": "text"})
    write(simulator.parent / "dump" / "core0.log", "raw")
    return simulator


@pytest.mark.parametrize("level", ["../../..", "../..", "..", ".", "visualize_data.bin", "trace.json", "../dump"])
def test_every_level_opens_and_counts_nothing_twice(folder, level):
    profile = read(folder / level)
    assert len(find_runs(folder / level).runs) == 1
    assert (profile.timeline.instructions, warnings_of(profile), profile.code.sources) == (3, (), {"k.cpp": "text"})


@pytest.mark.parametrize("inside", ["", "trace.json", "core0.veccore0_instr_exe.csv"])
def test_one_core_opens_and_says_that_it_is_one(folder, inside):
    profile = read(folder / "core0.veccore0" / inside)
    assert ([group.name for group in profile.timeline.groups], profile.timeline.instructions) == (["core0.veccore0"], 2)
    assert profile.is_partial
    assert "one core of a larger run" in warnings_of(profile)[0]


def test_per_core_traces_alone_give_the_lanes_of_the_merged_one(tmp_path, folder):
    alone = read(write_core_folders(tmp_path / "cores", KERNEL.replace("SCALAR ", "SCALARLDST "))).timeline
    assert (alone.groups, alone.lanes) == (read(folder).timeline.groups, read(folder).timeline.lanes)


@pytest.mark.parametrize("name", ["visualize_data.bin", "trace.json"])
def test_a_file_is_known_by_its_content(tmp_path, folder, name):
    assert read(shutil.copy(folder / name, tmp_path / "性能 (1)")).timeline.instructions == 3


def test_the_newest_run_is_the_one_with_the_latest_stamp(tmp_path):
    for stamp in ("20260301000000", "20260101000000"):
        write_run(tmp_path / f"OPPROF_{stamp}_A", KERNEL)
    assert find_runs(tmp_path).newest.name == "OPPROF_20260301000000_A"


def test_launches_are_named_after_their_kernel_and_sorted_as_numbers(tmp_path):
    for launch in ("10", "2"):
        write_run(tmp_path / STAMPED / "add_custom" / launch, KERNEL)
    assert [(r.name, r.path.parent.name) for r in find_runs(tmp_path).runs] == [
        ("add_custom", "2"),
        ("add_custom", "10"),
    ]


def test_cores_without_a_trace_are_reported(tmp_path):
    profile = read(write_core_folders(tmp_path, KERNEL, traced=lambda core: core.startswith("core1")))
    assert profile.is_partial
    assert "1 core has no trace (core0.veccore0). Their CSVs count 2 instructions, against 1" in warnings_of(profile)[0]


def test_a_cut_container_gives_way_to_the_trace_beside_it(folder):
    os.truncate(folder / "visualize_data.bin", 300)
    profile = read(folder)
    assert profile.timeline.instructions == 3
    assert "cut short" in warnings_of(profile)[0]


def test_a_damaged_line_table_costs_only_the_table(tmp_path):
    profile = read(write_container(tmp_path, KERNEL, table=b'{"Cores": 1}'))
    assert (profile.timeline.instructions, profile.code.line_table) == (3, None)
    assert "line table" in warnings_of(profile)[0]


def test_sources_keep_their_line_numbers_in_any_encoding(tmp_path):
    source = "// 加法\r\n\fint a;\r\n".encode("gbk")
    assert read(write_container(tmp_path, KERNEL, {"k.cpp": source})).code.sources == {"k.cpp": "// 加法\n int a;\n"}


def test_a_link_loop_ends(folder):
    (folder.parent / "again").symlink_to(folder.parent.parent, target_is_directory=True)
    assert len(find_runs(folder.parent.parent).runs) == 1


def test_a_long_search_gives_up_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "MAX_FOLDERS", 3)
    write_run(tmp_path / "a/b/c/d", KERNEL)
    with pytest.raises(InputError, match="nearest 3 folders"):
        find_runs(tmp_path)


def test_opening_writes_nothing_beside_the_profile(folder):
    before = {path: path.stat().st_mtime_ns for path in folder.parent.rglob("*")}
    read(folder, workers=1)
    assert {path: path.stat().st_mtime_ns for path in folder.parent.rglob("*")} == before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("trace.json", b"", "empty"),
        ("notes.txt", b"hello", "not a profile"),
        ("visualize_data.bin", bytes(range(256)), "not a profile"),
        ("trace.json", b'{"name": "a package"}', "not a trace"),
        ("trace.json", b'{"traceEvents": [oops]}', "damaged, or ends, before the first whole event"),
        ("trace.json", trace_bytes([]), "no instructions"),
        ("visualize_data.bin", block(3, b'{"Cores":[]}'), "holds no trace"),
        ("visualize_data.bin", b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
    ],
)
def test_bad_files_are_named_with_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(write(tmp_path / name, content))
    assert str(tmp_path / name) in str(caught.value)


def test_bad_folders_are_named_with_the_cause(tmp_path):
    with pytest.raises(InputError, match="missing: no such file"):
        read(tmp_path / "missing")
    with pytest.raises(InputError, match="the folder is empty"):
        read(tmp_path)
    write(tmp_path / "dump" / "log", "")
    with pytest.raises(InputError, match="--export"):
        read(tmp_path)
