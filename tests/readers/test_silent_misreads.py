"""Damaged or re-saved input that could pass for a sound profile with other figures."""

import gzip
import json
import os
import shutil
import zipfile

import pytest

from insightlite.readers.discovery import search
from tests.helpers import boards
from tests.helpers.kernels import tile_loop
from tests.helpers.other_tools import TOPSPROF_TRACE, chrome_trace, merged_swimlane, torch_trace, write_json
from tests.helpers.profiles import (
    merged_events,
    read,
    trace_bytes,
    warnings_of,
    write,
    write_container,
    write_core_folders,
    write_run,
)

TEXT = tile_loop(20)[0] + "core1.veccore0\n" + tile_loop(3)[0]
EVENTS = merged_events(TEXT)
TRACE = trace_bytes(EVENTS)
INSTRUCTIONS = sum(event["ph"] != "E" for event in EVENTS)
LAUNCHES = "Task ID,Op Name,Task Type,Task Start Time(us),Task Duration(us),aiv_vec_ratio\n"


@pytest.fixture
def summary(run, tmp_path):
    return lambda content, name="input": run("summary", write(tmp_path / name, content), "--json").json


def warns(result, words):
    return any(words in warning for warning in result["warnings"])


@pytest.mark.parametrize("start", range(3000, 3200, 7))
def test_a_hole_is_not_one_lost_event(summary, start):
    result = summary(TRACE[:start] + bytes(9000) + TRACE[start + 9000 :])
    assert warns(result, "bytes cannot be read") and INSTRUCTIONS / 2 < result["instructions"] < INSTRUCTIONS


@pytest.mark.parametrize("kept", [5000, len(TRACE)])
def test_a_second_trace_in_the_file_is_told_and_fails_the_gate(run, summary, tmp_path, kept):
    assert warns(summary(TRACE[:kept] + TRACE), "Another trace begins")
    assert run("compare", write(tmp_path / "clean", TRACE), tmp_path / "input", "--fail-slower", 5).status == 2


def test_a_container_appended_to_itself_counts_once(summary, tmp_path):
    result = summary(write_container(tmp_path, TEXT).read_bytes() * 2)
    assert result["instructions"] == INSTRUCTIONS and warns(result, "more than once")


def test_an_open_array_that_lacks_a_named_core_is_cut(summary):
    names = [{"ph": "M", "name": "process_sort_index", "pid": f"core{n}.veccore0", "args": {}} for n in (0, 1)]
    assert summary(json.dumps(names + EVENTS)[:-1])["warnings"] == []
    assert warns(summary(json.dumps(names + EVENTS[:9])[:-1] + ",", "cut"), "cut short")


@pytest.mark.parametrize("fault", [{"ph": None}, {"ph": "?"}, {"pid": None}, {"tid": None}, {"dur": 2**32 - 1}])
def test_an_event_with_a_faulty_field_is_counted(summary, fault):
    event = next(event for event in EVENTS if event["ph"] == "X") | fault
    result = summary(trace_bytes([*EVENTS, {key: value for key, value in event.items() if value is not None}, {}]))
    assert result["instructions"] == INSTRUCTIONS and warns(result, "1 event was left out")


def test_an_event_at_time_0_that_may_be_a_stray(summary):
    length_us = summary(TRACE)["duration_us"]
    moved = [event | {"ts": event["ts"] + 5 * length_us} for event in EVENTS]
    assert warns(summary(trace_bytes([*moved, EVENTS[0] | {"ts": 0}]), "stray"), "at time 0")


def test_json_in_gbk(tmp_path):
    spelt = TRACE.decode().replace("k.cpp", "/张三/k.cpp").encode("gbk")
    assert "/张三/k.cpp" in str(read(write(tmp_path / "trace.json", spelt)).timeline.sites.stacks.frames)


def test_start_times_that_a_spreadsheet_rounded(summary):
    result = summary(LAUNCHES + "1,a,AI_CORE,1.77806E+15,10,0.5\n2,a,AI_CORE,1.77806E+15,20,0.5\n")
    assert result["duration_us"] is None and warns(result, "rounded")


@pytest.mark.parametrize("total", [",,,,30,", ",合计,,,30,", "Total,,,3,30,1"])
def test_a_total_is_no_kernel_but_a_kernel_may_be_called_sum(tmp_path, total):
    rows = f"1,add,AI_CORE,1,10,0.5\n2,Sum,AI_CORE,20,20,0.5\n{total}\n"
    assert read(write(tmp_path / "t.csv", LAUNCHES + rows)).launches.kernels == ["Sum", "add"]


@pytest.mark.parametrize(
    ("rows", "durations"),
    [
        ("1;a;AI_CORE;1,5;1.800;25,0%\n2;a;AI_CORE;9,5;1.200,5;0,25\n", [1800, 1200.5]),
        ("1;a;8,16;1.5;1.800;25%\n2;a;AI_CORE;9.5;12.25;0.25\n", [1.8, 12.25]),
    ],
)
def test_grouping_dots_and_percent_signs(tmp_path, rows, durations):
    launches = read(write(tmp_path / "t.csv", LAUNCHES.replace(",", ";") + rows)).launches
    assert launches.duration_us.tolist() == durations
    assert [values.tolist() for values in launches.ratios.values()] == [[0.25, 0.25]]


def test_a_table_of_counters_that_lacks_blocks(tmp_path):
    whole = (boards.write_csvs(tmp_path, boards.VECTOR) / "PipeUtilization.csv").read_text("utf-8")
    write(tmp_path / "Memory.csv", "".join(whole.splitlines(keepends=True)[:2]))
    assert warnings_of(read(tmp_path)) == ("Some of the 2 blocks are missing from Memory.csv.",)


def test_a_cut_table_of_instructions(tmp_path):
    file = next(write_core_folders(tmp_path, TEXT, traced=lambda core: False).rglob("*.csv"))
    file.write_text(file.read_text("utf-8") + "ADD,0x10,SCA")
    assert f"Rows are missing from {file.name}: cut short." in warnings_of(read(tmp_path))


@pytest.mark.parametrize(("name", "is_cut"), [("ad", True), ("add", False), ("relu", False)])
def test_a_log_that_ends_inside_a_name(tmp_path, name, is_cut):
    profile = read(write(tmp_path / "run.log", TOPSPROF_TRACE + f"==77==   5001300.00   600.00 {name}"))
    assert ("cut short" in "".join(warnings_of(profile)), len(profile.launches.kernel)) == (is_cut, 3 - is_cut)


def test_a_copied_core_folder_does_not_win_over_its_run(run, tmp_path):
    folder = write_run(tmp_path, TEXT)
    shutil.copytree(folder / "core1.veccore0", folder / "core1.veccore0 - Copy", copy_function=shutil.copy)
    assert run("summary", tmp_path, "--json").json["instructions"] == INSTRUCTIONS


def test_whole_traces_of_the_cores_stand_in_for_a_cut_one_under_any_name(tmp_path):
    write(write_core_folders(tmp_path, TEXT) / "trace.json", TRACE[:5000])
    (tmp_path / "core1.veccore0/trace.json").rename(tmp_path / "core1.veccore0/trace (1).json")
    profile = read(tmp_path)
    assert profile.timeline.instructions == INSTRUCTIONS and len(warnings_of(profile)) == 1


def test_a_damaged_member_of_a_zip_costs_that_file_only(summary, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("notes.txt", "sound")
        archive.writestr("trace.json", TRACE)
    packed = (tmp_path / "a.zip").read_bytes()
    result = summary(packed.replace(b"sound", b"SOUND"))
    assert result["instructions"] == INSTRUCTIONS and warns(result, "damaged")


def test_what_is_packed_twice_is_not_called_damaged(run, tmp_path):
    assert "packed twice" in run("summary", write(tmp_path / "t.gz", gzip.compress(gzip.compress(TRACE)))).err


def test_runs_do_not_count_against_the_limits_of_a_search(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "MAX_FOLDERS", 3)
    monkeypatch.setattr(search, "MAX_FILES", 3)
    for index in range(6):
        write_container(tmp_path / f"run{index}", tile_loop(1)[0])
        write(tmp_path / f"{index}.json", TRACE)
    assert len(search.find_runs(tmp_path).runs) == 12


@pytest.mark.parametrize("make", [merged_swimlane, torch_trace])
def test_a_known_tools_trace_wins_over_a_newer_plain_one(tmp_path, make):
    os.utime(known := write_json(tmp_path / "known.json", make()), (1e9, 1e9))
    write_json(tmp_path / "plain.json", chrome_trace())
    assert search.find_runs(tmp_path).newest.path == known


@pytest.mark.parametrize("between", [[], EVENTS[:1]], ids=["side by side", "apart"])
def test_an_absurd_flag_is_left_out_wherever_its_end_stands(summary, between):
    begin = next(event for event in EVENTS if event["ph"] == "B") | {"id": "absurd"}
    result = summary(trace_bytes([*EVENTS, begin, *between, begin | {"ph": "E", "ts": 2**32 - 1}]))
    assert result["instructions"] == INSTRUCTIONS + len(between) and warns(result, "1 event was left out")


def test_an_on_board_kernel_may_be_called_sum(tmp_path):
    profile = read(boards.write_csvs(tmp_path, name="sum"))
    assert (profile.board.facts.name, profile.duration_us, warnings_of(profile)) == ("sum", 120.5, ())
