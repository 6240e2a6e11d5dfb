"""A run that did not finish, or did next to nothing, must not pass for a fast one."""

import json

import pytest

from tests.helpers.boards import SUMMARY, write_csv, write_csvs
from tests.helpers.kernels import copy_in, scalar_run, tile_loop
from tests.helpers.other_tools import TOPSPROF_LOG, chrome_trace
from tests.helpers.profiles import write, write_container, write_core_folders

LOOP, END_NS = tile_loop(tiles=6)
JUMP = "FLOWCTRL 3 3 JUMP k.cpp:1\n"
WHOLE = LOOP + JUMP + f"FLOWCTRL {END_NS} {END_NS} END k.cpp:9\n"
SHORTER, SHORTER_END_NS = tile_loop(tiles=4)
ENDED = "FLOWCTRL 900 900 END k.cpp:9\n"
BROKEN = {
    "stopped by a timeout": (SHORTER + JUMP, "never ran END"),
    "one core stopped": (WHOLE + "core1.veccore0\n" + SHORTER, "core1.veccore0"),
    "the last turn lost": (
        SHORTER + f"MTE2 {SHORTER_END_NS} {SHORTER_END_NS + 900} MOV_OUT_TO_UB k.cpp:2",
        "ends early",
    ),
    "only a load": (scalar_run(0, 130) + f"MTE2 500 840 MOV_OUT_TO_UB k.cpp:2 | {copy_in(64)}\n" + ENDED, "computed"),
    "only scalar code": (scalar_run(0, 20) + ENDED, "void"),
    "much scalar code": (scalar_run(0, 1200, each=0.5) + ENDED, "computed"),
}


def assert_is_no_result(run, whole, broken):
    for pair in ((whole, broken), (broken, whole)):
        gate = run("compare", *pair, "--fail-slower", "5")
        assert gate.status == 2 and "cannot be checked" in gate.err
        assert "as fast" not in gate.out and "as slow" not in gate.out
    document = run("compare", whole, broken, "--json").json
    assert document["speedup"] is None and document["series"][1]["speedup"] is None
    assert "fixed" not in [finding["status"] for finding in document["findings"]]


@pytest.mark.parametrize("name", BROKEN)
def test_a_simulator_run(run, tmp_path, name):
    text, words = BROKEN[name]
    whole, broken = write_container(tmp_path / "whole", WHOLE), write_container(tmp_path / "broken", text)
    assert run("diagnose", whole, "--json").json["warnings"] == []
    diagnosis = run("diagnose", broken, "--json").json
    assert words in " ".join(diagnosis["warnings"])
    assert "healthy" not in diagnosis["verdict"] and "No known fault" not in diagnosis["verdict"]
    assert_is_no_result(run, whole, broken)


def test_a_kernel_that_stores_its_results_with_the_scalar_unit_did_work(run, tmp_path):
    text = scalar_run(0, 1200, "ST_XD_XN_IMM", each=0.5) + ENDED
    assert run("summary", write_container(tmp_path, text), "--json").json["warnings"] == []


def test_cores_whose_traces_are_missing(run, tmp_path):
    text = SHORTER + "core1.veccore0\n" + LOOP
    whole = write_core_folders(tmp_path / "whole", text)
    assert_is_no_result(run, whole, write_core_folders(tmp_path / "part", text, lambda core: core == "core0.veccore0"))


@pytest.mark.parametrize(
    ("name", "text", "kept"),
    [
        ("t.json", json.dumps({"traceEvents": chrome_trace()}), -330),
        ("op_summary_1.csv", SUMMARY, -40),
    ],
    ids=["trace", "table"],
)
def test_a_cut_file_of_another_tool(run, tmp_path, name, text, kept):
    assert_is_no_result(run, write(tmp_path / "whole" / name, text), write(tmp_path / "cut" / name, text[:kept]))


def test_a_program_that_crashed(run, tmp_path):
    crashed = write(tmp_path / "crashed.log", TOPSPROF_LOG.replace("5.00ms", "2.00ms") + "Segmentation fault\n")
    assert_is_no_result(run, write(tmp_path / "whole.log", TOPSPROF_LOG), crashed)


def test_a_board_run_that_computed_and_wrote_nothing(run, tmp_path):
    whole = write_csvs(tmp_path / "whole", {(0, "vector0"): (100, {"VECTOR": 40, "MTE2": 80, "MTE3": 9})})
    empty = write_csvs(
        tmp_path / "empty", {(0, "vector0"): (2, {"VECTOR": 0.02, "MTE2": 0.3, "MTE3": 0})}, duration_us=3
    )
    write_csv(empty / "Memory.csv", ["block_id", "sub_block_id", "write_main_memory_datas(KB)"], [0, "vector0", 0])
    assert "computed" in run("summary", empty).err
    assert_is_no_result(run, whole, empty)


def test_a_series_marks_no_regression_after_an_unfinished_run(run, tmp_path):
    paths = [write_container(tmp_path / str(i), text) for i, text in enumerate((WHOLE, SHORTER + JUMP, WHOLE))]
    series = run("compare", *paths, "--json").json["series"]
    assert [(step["speedup"], step["regression"]) for step in series] == [(1, False), (None, False), (1, False)]


def test_a_trace_that_its_csvs_show_to_be_cut(run, tmp_path):
    whole, cut = (write_core_folders(tmp_path / name, WHOLE) for name in ("whole", "cut"))
    shorter = write_core_folders(tmp_path / "shorter", SHORTER)
    (next(cut.rglob("trace.json"))).write_bytes(next(shorter.rglob("trace.json")).read_bytes())
    assert "lost its end" in run("summary", cut).err
    assert_is_no_result(run, whole, cut)


@pytest.mark.parametrize("cell", ["N/A", "1,300"])
def test_a_table_that_lost_the_durations_of_many_rows(run, tmp_path, cell):
    header = "Name,Type,Start Time(us),Duration(us),Block Dim\n"
    whole = write(tmp_path / "whole.csv", f"{header}a,A,0,1300,8\nb,B,1300,10,8\n")
    assert_is_no_result(run, whole, write(tmp_path / "lost.csv", f"{header}a,A,0,{cell},8\nb,B,1300,10,8\n"))
