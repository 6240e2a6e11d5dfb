import json
import os

import pytest

from insightlite.analysis.board.counters import flows_of
from insightlite.analysis.board.roofline import Bound, roofline_verdict
from insightlite.readers.discovery.search import find_runs
from insightlite.readers.formats.msprof.board import kernel_blocks
from insightlite.support.errors import InputError
from tests.helpers.boards import (
    EVERYTHING,
    MIX,
    PIPE_TIMELINE,
    SOURCE,
    VECTOR,
    cache_map,
    counter_blocks,
    roofline,
    write_board,
    write_csv,
    write_csvs,
)
from tests.helpers.profiles import read, warnings_of, write


def ratios(profile, pipe):
    return profile.board.sub_blocks.pipes[pipe].ratio.tolist()


def flows(profile, block=0):
    return {(f.transfer.source, f.transfer.target, f.transfer.vector): f for f in flows_of(profile.board, block)}


@pytest.fixture(params=["container", "CSVs", "both"])
def mix(request, tmp_path):
    if request.param != "CSVs":
        write_board(tmp_path)
    if request.param != "container":
        write_csvs(tmp_path)
    return tmp_path


def test_a_mix_kernels_ratios_are_over_each_sub_blocks_own_time(mix):
    profile = read(mix)
    assert ratios(profile, "MTE2") == pytest.approx([0.002, 0.8, 0.002, 0.4])
    assert (profile.run.name, profile.board.facts.duration_us, profile.clock.mhz, warnings_of(profile)) == (
        "kernel",
        120.5,
        1000,
        (),
    )


def test_means_leave_out_idle_sub_blocks_and_the_other_side(run, mix):
    summary = run("summary", mix, "--json").json
    assert [(core["name"], core["stub"]) for core in summary["cores"]][:2] == [
        ("block0.cube0", True),
        ("block0.vector0", False),
    ]
    assert {(p["side"], p["name"]): (p["ratio"], p["min_ratio"], p["max_ratio"]) for p in summary["pipes"]} == {
        ("vector", "SCALAR"): pytest.approx((60 / 160, 0.3, 0.5)),
        ("vector", "MTE2"): pytest.approx((104 / 160, 0.4, 0.8)),
        ("vector", "VECTOR"): pytest.approx((80 / 160, 0.4, 2 / 3)),
    }


def test_any_file_of_a_launch_opens_the_whole_launch(tmp_path):
    write_csvs(write_board(tmp_path))
    write(tmp_path / "trace.json", PIPE_TIMELINE)
    assert {(run.path, run.kind) for path in (tmp_path, *tmp_path.iterdir()) for run in find_runs(path).runs} == {
        (tmp_path, "board")
    }


def test_a_ratio_above_100_percent_is_kept_and_marked(run, tmp_path):
    write_board(tmp_path, counter_blocks({(0, "vector0"): (100, {"VECTOR": 5, "MTE2": 104})}))
    assert "104.0%!" in run("summary", tmp_path).out


def test_na_is_never_0(run, tmp_path):
    write_csvs(tmp_path, VECTOR)
    write_csv(
        tmp_path / "L2Cache.csv",
        ["block_id", "sub_block_id", "aiv_total_hit_rate(%)"],
        [0, "vector0", "NA"],
        [1, "vector0", 50],
    )
    details = run("details", tmp_path, "--json").json
    assert [load["l2_hit_rate"] for load in details["loads"]] == [None, 0.5]
    assert (details["soc"], details["current_mhz"], details["roofline"]["verdict"]) == (None, None, None)


def test_unknown_tables_and_columns_are_shown_as_they_come(tmp_path):
    write_csv(
        write_csvs(tmp_path, VECTOR) / "Novel.csv",
        ["block_id", "sub_block_id", "odd", "mode"],
        [0, "vector0", 2.5, "fast"],
    )
    table = read(tmp_path).board.tables[-1]
    assert (table.title, [(field.name, field.values[0]) for field in table.fields]) == (
        "Novel.csv, vector0",
        [("odd", 2.5), ("mode", "fast")],
    )


def test_a_kernel_name_may_have_commas(tmp_path):
    assert read(write_csvs(tmp_path, name="add<half,8>")).run.name == "add<half,8>"


def test_the_dump_names_the_chip_when_there_is_no_container(tmp_path):
    write(write_csvs(tmp_path) / "dump" / "op_basic_info.txt", "Run Soc Version=Ascend910B4\n")
    assert read(tmp_path).board.facts.cores == {"cube": 20, "vector": 40}


def test_block_ids_that_wrap_are_told_apart(tmp_path):
    many = {(number, "vector0"): (100, {"VECTOR": number / 10, "MTE2": 1}) for number in range(300)}
    assert ratios(read(write_board(tmp_path, counter_blocks(many))), "VECTOR")[299] == pytest.approx(0.299)


def test_a_910bs_share_of_peak_comes_from_the_chip_not_from_the_container(tmp_path):
    flow = flows(read(write_board(tmp_path)))["L2", "UB", 0]
    assert (flow.moved_bytes, flow.gib_per_s, flow.peak_share) == (2**20, 20.48, pytest.approx(20.48 / 214.11))


def test_the_diagram_comes_from_csvs_alone(tmp_path):
    header = [
        "block_id",
        "sub_block_id",
        "GM_to_UB_datas(KB)",
        "GM_to_UB_bw_usage_rate(%)",
        "aiv_ub_read_bw_vector(GB/s)",
    ]
    write_csv(write_csvs(tmp_path, VECTOR) / "Memory.csv", header, [0, "vector0", 1024, 5, 2])
    found = flows(read(tmp_path))
    assert found["L2", "UB", 0][1:5] == (None, 2**20, pytest.approx(2**20 / 2**30 / 100e-6), 0.05)
    assert found["UB", "Vector", 0].moved_bytes == pytest.approx(2 * 2**30 * 100e-6)


def test_finer_paths_replace_their_totals(tmp_path):
    found = flows(read(write_board(tmp_path, counter_blocks(paths={4: 30, 35: 10, 37: 20}))))
    assert {ends[0]: flow.requests for ends, flow in found.items() if ends[1] == "L0A"} == {"L2": 10, "L1": 20}


def test_on_a_950_all_that_leaves_fixp_has_entered_it(tmp_path):
    found = flows(
        read(write_board(tmp_path, counter_blocks(soc="Ascend950PR_9599", paths={39: 1, 40: 10, 42: 1, 6: 2})))
    )
    assert (found["L0C", "FIXP", None].requests, found["L0A", "Cube", None].moved_bytes) == (11, 128)


def test_a_310p_has_one_record_with_cycles_summed_over_blocks(run, tmp_path):
    write_csv(
        tmp_path / "OpBasicInfo.csv",
        ["Op Name", "Op Type", "Task Duration(us)", "Block Dim", "Rated Freq"],
        ["k", "AiCore", 12, 8, 1060],
    )
    write_csv(
        tmp_path / "PipeUtilization.csv", ["aic_time(us)", "aic_total_cycles", "aic_vec_time(us)"], [10, 84800, 5]
    )
    summary = run("summary", tmp_path, "--json").json
    assert (summary["clock_mhz"], summary["warnings"], summary["cores"][0]["pipes"][0]["ratio"]) == (1060, [], 0.5)


def test_a_vector_kernels_load_is_by_physical_core(run, tmp_path):
    core = {
        "subcore_type": "vector",
        "subcore_id": "0",
        "cycles": "160000",
        "throughput": "512",
        "L2cache_hit_rate": "0",
    }
    loads = {"op_type": "vector", "op_detail": [{"core_id": 0, "core_detail": [core]}]}
    details = run("details", write_board(tmp_path, {**counter_blocks(VECTOR), 0xC: loads}), "--json").json
    assert details["loads"] == [
        {"name": "core0.vector0", "time_us": 160, "bytes": 512, "l2_hit_rate": None, "block_l2_hit_rate": None}
    ]


@pytest.mark.parametrize(
    ("point", "busiest", "bound"),
    [
        ([10, 17], {}, Bound.MEMORY),
        ([90, 81], {}, Bound.COMPUTE),
        ([10, 15], {"MTE2": 79, "SCALAR": 99}, Bound.LATENCY_PIPELINE),
        ([10, 15], {"MTE2": 81}, Bound.LATENCY_MEMORY),
        ([10, 15], {"VECTOR": 81}, Bound.LATENCY_COMPUTE),
    ],
)
def test_the_roofline_verdict_is_recomputed(tmp_path, point, busiest, bound):
    blocks = counter_blocks({(0, "vector0"): (100, {"VECTOR": 5, "MTE2": 5, **busiest})})
    above_its_roof, nothing_computed = [1, 50], [0, 0]
    write_board(tmp_path, {**blocks, 0xD: roofline(point, above_its_roof, nothing_computed)})
    assert roofline_verdict(read(tmp_path).board).bound is bound


def test_an_all_zero_heat_map_is_never_decoded(tmp_path):
    spelt = json.dumps(cache_map({}), separators=(",", ":")).encode()
    profile = read(write_board(tmp_path, {**counter_blocks(), 0xE: spelt[:-5]}))  # decoding this would warn
    assert (profile.board.cache_map, warnings_of(profile)) == (None, ())
    assert not kernel_blocks.is_blank_cache_map(
        json.dumps(cache_map({5: (0, 1, "0x1")}), separators=(",", ":")).encode()
    )


def test_hot_spots_have_executions_and_no_cycles(run, tmp_path):
    write_board(tmp_path, EVERYTHING, SOURCE)
    assert [
        (x["line"], x["instructions"], x["cycles"], x["time_us"])
        for x in run("lines", tmp_path, "--json").json["lines"]
    ] == [
        (3, 900, None, None),
        (2, 64, None, None),
    ]
    assert run("lines", tmp_path).out.splitlines()[2].split() == ["k.cpp:2", "64", "2", "KiB", "25.0%", "CopyIn();"]


def test_user_marks_in_a_pipe_timeline_are_not_busy_time(run, tmp_path):
    alone = run("summary", write(tmp_path / "alone" / "trace.json", PIPE_TIMELINE), "--json").json
    inside = run("summary", write_board(tmp_path / "run", EVERYTHING), "--core", "core0", "--json").json
    assert (alone["kind"], alone["cores"][0]["pipes"][0]["busy_us"]) == ("board", 20)
    assert inside["cores"] == alone["cores"]


def test_a_failed_capture_says_that_nothing_was_collected(run, tmp_path):
    write_csv(tmp_path / "OpBasicInfo.csv", ["Op Name", "Op Type", "Task Duration(us)"], ["NA", "vector", "NA"])
    outcome = run("summary", tmp_path)
    assert (outcome.status, "nothing was collected" in outcome.err) == (2, True)


def test_counters_that_contradict_the_duration_are_flagged_and_in_no_mean(run, tmp_path):
    summary = run("summary", write_board(tmp_path, counter_blocks(VECTOR, duration_us=70)), "--json").json
    assert "contradict" in summary["warnings"][0]
    assert [core["doubtful"] for core in summary["cores"]] == [True, False]
    assert {pipe["name"]: pipe["ratio"] for pipe in summary["pipes"]}["MTE2"] == pytest.approx(0.4)


@pytest.mark.parametrize(("current", "warnings"), [("950", 1), ("960", 0)])
def test_a_throttled_clock_is_a_warning(tmp_path, current, warnings):
    assert (
        len(warnings_of(read(write_board(tmp_path, counter_blocks(cur_freq=current, rated_freq="1000"))))) == warnings
    )


@pytest.mark.parametrize("damaged", EVERYTHING)
@pytest.mark.parametrize("content", [b"{oops", b'{"other": 1}', b"[[1]]"])
def test_one_damaged_block_costs_that_part_only(tmp_path, damaged, content):
    profile = read(write_csvs(write_board(tmp_path, {**EVERYTHING, damaged: content})))
    assert ratios(profile, "MTE2")[1] == pytest.approx(0.8)
    assert bool(profile.board.rooflines) == (damaged != 0xD)
    assert len(warnings_of(profile)) == 1


@pytest.mark.parametrize("kept_bytes", [0, 40, -9])
def test_one_damaged_csv_costs_that_part_only(tmp_path, kept_bytes):
    file = write_csvs(write_board(tmp_path)) / "PipeUtilization.csv"
    file.write_bytes(file.read_bytes()[:kept_bytes])
    profile = read(tmp_path)
    assert ratios(profile, "MTE2")[3] == pytest.approx(0.4)
    assert len(warnings_of(profile)) == 1
    assert warnings_of(profile)[0].startswith("PipeUtilization.csv " + ("is cut" if kept_bytes < 0 else "was left out"))


def test_a_cut_container_keeps_its_whole_blocks(tmp_path):
    file = write_board(tmp_path) / "visualize_data.bin"
    os.truncate(file, file.stat().st_size - 50)
    profile = read(tmp_path)
    assert list(profile.board.sub_blocks.pipes) == ["CUBE", "VECTOR"]
    assert "cut short" in warnings_of(profile)[0]


def test_csvs_of_another_launch_are_not_mixed_in(tmp_path):
    profile = read(write_csvs(write_board(tmp_path), VECTOR, duration_us=300))
    assert (len(profile.board.sub_blocks), "another launch" in warnings_of(profile)[0]) == (len(MIX), True)


def test_a_tree_of_devices_kernels_and_launches(run, tmp_path):
    for device, kernel, launch, duration_us in ((0, "add", 0, 110), (0, "add", 1, 130), (1, "mul", 0, 200)):
        folder = tmp_path / "OPPROF_20260101000000_A" / f"device{device}" / kernel / str(launch)
        write_csvs(folder, name=kernel, duration_us=duration_us, suffix="_20260101000001234")
        write(folder / "dump" / "raw.bin", "raw")
    assert [(r["kind"], r["name"]) for r in run("runs", tmp_path, "--json").json["runs"]] == [
        ("board", n) for n in ("add", "add", "mul")
    ]
    assert [list(entry.values())[:8] for entry in run("summary", tmp_path, "--json").json["launches"]] == [
        ["add", 2, 240, 120, 110, 130, 240 / 440, "MTE2"],
        ["mul", 1, 200, 200, 200, 200, 200 / 440, "MTE2"],
    ]


def test_options_that_do_not_apply_say_so(run, tmp_path, samples):
    write_board(tmp_path)
    assert [core["name"] for core in run("summary", tmp_path, "--core", "block1", "--json").json["cores"]] == [
        "block1.cube0",
        "block1.vector0",
    ]
    assert "no timeline" in run("summary", tmp_path, "--from-us", 1).err
    assert "Blocks: 0 to 1" in run("details", tmp_path, "--block", 2).err
    assert "no hardware counters" in run("details", samples / "add-clean").err
    with pytest.raises(InputError, match="nothing could be read"):
        read(write(tmp_path / "other" / "OpBasicInfo.csv", "").parent)
