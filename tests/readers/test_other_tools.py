"""The made-up files follow the formats' descriptions. The real ones are in `test_real_other_tools.py`."""

import json

import pytest

from insightlite.readers.cache.columns import columns_folder
from insightlite.support.disk_cache import size_of
from tests.helpers import other_tools as made
from tests.helpers.other_tools import write_json
from tests.helpers.profiles import contents, read, warnings_of, write

RUN = "cannsim_20260101120000_add"


@pytest.fixture
def summary(run):
    return lambda path, *options: run("summary", path, "--json", *options).json


def busy(document):
    return {
        (core["name"], pipe["name"]): pytest.approx(pipe["busy_us"], abs=1e-5)
        for core in document["cores"]
        for pipe in core["pipes"]
    }


def table(entries, *keys):
    return [tuple(entry[key] for key in ("name", *keys)) for entry in entries]


def test_old_cannsim_counts_cycles_and_says_how_to_get_all_cores(summary, tmp_path):
    write_json(tmp_path / RUN / "report" / "trace_core0.json", made.old_cannsim())
    result = summary(tmp_path)
    assert (result["kind"], result["name"], result["clock_mhz"], result["duration_us"]) == (
        "simulator",
        "add",
        1650,
        pytest.approx(2),
    )
    assert busy(result) == {("core0", "MTE2"): 1, ("core0", "VECTOR"): 1, ("core0", "SCALAR"): 0.02}
    assert f"cannsim report -e {tmp_path / RUN} -n all" in result["warnings"][0]
    assert summary(tmp_path, "--clock-mhz", 3300)["duration_us"] == pytest.approx(1)


@pytest.fixture
def report(tmp_path):
    folder = tmp_path / RUN / "report" / "results" / "0003_my_kernel_reports"
    write_json(folder / "core_0" / "trace_core0.json", made.new_cannsim())
    write_json(folder / "core_0" / "trace_core0_1.json.gz", made.new_cannsim(4))
    write_json(folder / "core_0" / "trace_core0_smart_pipe.json", made.new_cannsim(9))
    write_json(folder / "core_1" / "trace_core1.json.gz", made.new_cannsim())
    return tmp_path / RUN


def test_new_cannsim_merges_cores_and_parts_and_counts_only_instructions(run, summary, report):
    result = summary(report)
    assert (result["name"], result["instructions"], result["duration_us"], result["warnings"]) == (
        "my_kernel",
        6,
        3,
        [],
    )
    assert busy(result) == {
        ("core0.cubecore0", "SCALAR"): 2 / 1650,
        ("core0.veccore0", "RVECEX"): 2,
        ("core1.cubecore0", "SCALAR"): 1 / 1650,
        ("core1.veccore0", "RVECEX"): 1,
    }
    assert "k.cpp:7" in run("lines", report).out and "Add(z, x, y);" in run("lines", report).out


def test_cannsim_goes_through_workers_and_the_cache(report):
    assert contents(read(report, workers=2).timeline) == contents(read(report).timeline)
    assert size_of(columns_folder()) > 0


def test_a_merged_cannsim_file_names_its_cores(summary, tmp_path):
    events = [made.span("MMAD", "CHIP0.KERNEL0.CORE3.AIC", "CUBE", 1, 2), made.span("MOV", "CORE4.AIV1", "MTE2", 1, 1)]
    assert busy(summary(write_json(tmp_path / "all.json", {"traceEvents": events}))) == {
        ("core3.cubecore0", "CUBE"): 2,
        ("core4.veccore1", "MTE2"): 1,
    }


def test_a_recording_without_a_report_says_what_to_run(run, tmp_path):
    write(tmp_path / RUN / "record" / "instr.bin", b"\x01\x02\0\0")
    outcome = run("summary", tmp_path)
    assert outcome.status == 2 and f"cannsim report -e {tmp_path / RUN}" in outcome.err


def test_a_swimlane_leaves_the_fake_core_out(summary, tmp_path):
    path = write_json(tmp_path / "merged_swimlane.json", made.merged_swimlane())
    result, timeline = summary(path), read(path).timeline
    assert (result["kind"], result["duration_us"], result["instructions"]) == ("trace", 10, 3)
    assert table(result["launches"], "count", "total_us") == [("matmul", 2, 8), ("subgraph 5", 1, 3)]
    assert result["balance"][0] == {"kind": "AIC", "cores": 2, "utilisation": 0.4, "imbalance": 1.5, "busiest": "AIC_1"}
    assert [timeline.lane_name(timeline.lane_of(rows[0])) for rows in timeline.links[:2]] == ["AIC_1/AIC", "AIV_3/AIV"]


def test_raw_tasks_have_no_times_until_the_clock_is_given(run, summary, tmp_path):
    tasks = [{"taskId": 3, "subGraphId": 4, "execStart": 1000, "execEnd": 1150}]
    path = write_json(
        tmp_path / "raw.json",
        [{"blockIdx": 0, "coreType": "AIC_0", "tasks": []}, {"blockIdx": 1, "coreType": "AIV", "tasks": tasks}],
    )
    unknown = summary(path)
    assert (unknown["duration_us"], unknown["clock_mhz"], unknown["launches"][0]["total_us"]) == (None, None, None)
    assert "no clock" in unknown["warnings"][0] and unknown["cores"][0]["utilisation"] == 1
    assert (summary(path, "--clock-mhz", 50)["duration_us"], summary(path, "--clock-mhz", 50)["warnings"]) == (3, [])


def test_records_take_names_and_arrows_from_the_files_beside_them(summary, tmp_path):
    metadata = {"clock_freq_hz": 50_000_000, "core_types": ["aic", "aiv"]}
    write_json(
        tmp_path / "l2_swimlane_records.json",
        {
            "metadata": metadata,
            "aicore_tasks": [[0, 7, 1, 100, 200, 1], [1, 7, 1, 100, 150, 1], [1, 8, 2, 250, 300, 1]],
        },
    )
    tasks = [{"task_id": "7", "kernel_ids": [0, 1, 1]}, {"task_id": "8", "kernel_ids": [-1, 1, -1]}]
    write_json(tmp_path / "deps.json", {"tasks": tasks, "edges": [{"pred": "7", "succ": "8"}] * 2})
    write_json(tmp_path / "name_map_x.json", {"callable_id_to_name": {"0": "cube", "1": "vec"}})
    assert table(summary(tmp_path)["launches"], "count", "total_us") == [("cube", 1, 2), ("vec", 2, 2)]
    assert len(read(tmp_path).timeline.links.from_row) == 2  # from each of its parts


@pytest.mark.parametrize("joint", ["\n", "\r\n", " ", ""])
def test_an_axera_log_with_any_line_breaks(summary, tmp_path, joint):
    result = summary(
        write(tmp_path / "run.log", joint.join(line if joint else line.strip() for line in made.AXERA_LOG.split("\n")))
    )
    assert (result["kind"], result["duration_us"]) == ("launches", 2100)
    (model,) = result["launches"]
    assert table([model], "count", "min_us", "max_us", "memory_bytes", "mode", "affinity", "verify") == [
        ("demo.axmodel", 100, 2000, 2400, 10**6, "1 Core", "0b001", "not checked")
    ]
    assert (model["percentiles_us"]["99"], model["settings"]["engine ver"]) == (2400, "V1.2 Jan 2 2026 16:48:53 [a]")


def test_several_runs_in_a_log_and_a_failed_one(summary, tmp_path):
    result = summary(
        write(
            tmp_path / "run.log",
            "ls\nfoo: bar\n" + made.AXERA_LOG + made.AXERA_FAILED + made.AXERA_LOG.replace("2.100", "2.200"),
        )
    )
    assert table(result["launches"], "status", "mean_us") == [
        ("demo.axmodel #2", "ok", 2200),
        ("demo.axmodel #1", "ok", 2100),
        ("bad.axmodel", "failed", None),
    ]
    assert result["duration_us"] is None and "bad.axmodel failed" in result["warnings"][0]


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("min = 1 ms max = 1 ms avg = 1 ms", "passed"),
        ("Verify file {a.bin} failed.\nByte not match {offset: 0x1f}.\nModel verify failed.", "failed"),
    ],
)
def test_verify_status(summary, tmp_path, ending, status):
    path = write(tmp_path / "run.log", f"# ax_run_model -m a.axmodel -i in --verify\n{ending}\n")
    assert table(summary(path)["launches"], "verify") == [("a.axmodel", status)]


def test_a_saved_benchmark_compares_with_a_log(run, tmp_path):
    info = {
        "average_inference_time_us": 4200,
        "cmm_size": 3000000,
        "max_time_cost": 4400,
        "min_time_cost": 4000,
        "model_path": "b.axmodel",
        "repeat_times": 9,
    }
    result = run(
        "compare",
        write(tmp_path / "a.log", made.AXERA_LOG),
        write_json(tmp_path / "model_analyse.json", {"info": info}),
        "--json",
    ).json
    assert result["speedup"] == 0.5 and ("Memory", 10**6, 3 * 10**6) in table(result["figures"], "before", "after")


def test_topsprof_keeps_host_and_device_apart(summary, tmp_path):
    result = summary(write(tmp_path / "out.txt", made.TOPSPROF_LOG))
    assert table(result["launches"], "count", "total_us", "min_us", "share") == [
        ("add<float, 2>(float*, float*)", 2, 1200, 590, 0.8),
        ("mul", 1, 300, 300, 0.2),
    ]
    assert result["launches"][1]["metrics"] == {"SIP/BUSY (CYCLE)": 100.5, "SIP/BUSY (CYCLE), die 0 SIP 1": 99}
    assert (result["duration_us"], table(result["host"], "total_us", "min_us", "share")) == (
        5000,
        [("topsLaunchKernel", 1.5e6, 0.4, None)],
    )


def test_only_precise_starts_make_a_timeline(tmp_path):
    assert read(write(tmp_path / "a.log", made.TOPSPROF_TRACE)).duration_us == 1209.75
    coarse = read(
        write(tmp_path / "b.log", made.TOPSPROF_TRACE.replace("5000000.25", "5.00s").replace("5000600.00", "5.00s"))
    )
    assert coarse.timeline is None and len(coarse.launches) == 2 and "too coarse" in warnings_of(coarse)[0]


def test_a_tcu_csv_and_a_binary_file(run, summary, tmp_path):
    (kernel,) = summary(write(tmp_path / "c.csv", made.TCU_CSV))["launches"]
    assert (
        table([kernel], "count", "total_us") == [("add(float*, float*)", 2, 1200.5)]
        and kernel["metrics"]["SIP/BUSY (CYCLE), die 0 SIP 3"] == 99
    )
    assert "topsprof --import x.vpd --print-gcu-trace" in run("summary", write(tmp_path / "x.vpd", b"\0\1")).err


def test_device_time_goes_to_the_operator_that_launched_it(summary, tmp_path):
    result = summary(write_json(tmp_path / "t.json", made.torch_trace()))
    assert (result["duration_us"], table(result["launches"], "total_us")) == (50, [("gemm", 30), ("copy", 10)])
    assert table(result["host"], "total_us", "device_us")[:3] == [
        ("aten::linear", 100, 10),
        ("aten::addmm", 60, 30),
        ("GCU::addmm_out", 40, 0),
    ]
    lacking = summary(write_json(tmp_path / "u.json", made.torch_trace(with_kernels=False)))
    assert "device time is missing" in lacking["warnings"][0] and (
        lacking["launches"],
        lacking["host"][0]["device_us"],
    ) == ([], None)


@pytest.mark.parametrize("form", [list, lambda events: {"traceEvents": events}])
def test_any_chrome_trace(run, summary, tmp_path, form):
    path = write_json(tmp_path / "t.json", form(made.chrome_trace()))
    result, timeline = summary(path), read(path).timeline
    assert (result["kind"], result["duration_us"], result["warnings"]) == ("trace", 20, [])
    assert busy(result) == {("app", "main"): 10, ("app", "thread 6"): 9}
    assert table(result["launches"], "count", "total_us", "max_us") == [
        ("frame", 1, 10, 10),
        ("upload", 1, 9, 9),
        ("draw", 2, 6, 4),
    ]
    assert [series.name for series in timeline.series] == ["heap used", "heap free"]
    assert [timeline.event(*timeline.locate(rows[0])).name for rows in timeline.links[:2]] == ["draw", "upload"]
    assert run("diagnose", path, "--json").json["findings"] == []


CASES = {
    "old.json": json.dumps(made.old_cannsim()),
    "new.json": json.dumps(made.new_cannsim()),
    "swim.json": json.dumps(made.merged_swimlane()),
    "torch.json": json.dumps(made.torch_trace()),
    "plain.json": json.dumps(made.chrome_trace()),
    "model.log": made.AXERA_LOG,
    "failed.log": made.AXERA_FAILED,
    "tops.log": made.TOPSPROF_LOG,
    "trace.log": made.TOPSPROF_TRACE,
    "tcu.csv": made.TCU_CSV,
}


@pytest.mark.parametrize("name", CASES)
def test_every_command_works_on_every_format(run, tmp_path, name, qapp):
    path = write(tmp_path / "in" / name, CASES[name])
    for command in (
        *((word, path) for word in ("summary", "lines", "diagnose")),
        ("compare", path, path, "--all"),
        ("export", path, "-o", tmp_path / "t.csv"),
        ("report", path, "-o", tmp_path / "r.html"),
        ("report", path, "--baseline", path, "-o", tmp_path / "r.html"),
        ("screenshot", path, "-o", tmp_path / "s.png"),
        ("screenshot", path, "--baseline", path, "-o", tmp_path / "s.png"),
    ):
        assert run(*command).status == 0, command
    assert len((tmp_path / "t.csv").read_text("utf-8").splitlines()) > 1


def test_anything_else_gets_the_list_of_formats(run, tmp_path):
    outcome = run("summary", write(tmp_path / "notes.txt", "hello"))
    assert outcome.status == 2 and all(
        tool in outcome.err for tool in ("msprof", "cannsim", "PyPTO", "Axera", "Enflame", "Chrome")
    )


@pytest.mark.parametrize(
    ("before", "rows"),
    [
        ("# ax_run_model --help\nusage: --verify  check\n", []),
        ("# ax_run_model -m other.axmodel --verify\nnot found\n", [("other.axmodel", "failed", "not checked")]),
        ("# ax_run_model -m b.axmodel\nSegmentation fault\n", [("b.axmodel", "failed", "not checked")]),
    ],
)
def test_an_earlier_command_is_no_evidence_and_a_crash_is_a_row(summary, tmp_path, before, rows):
    result = summary(write(tmp_path / "run.log", before + made.AXERA_LOG.partition("\n")[2]))
    assert table(result["launches"], "status", "verify") == [("demo.axmodel", "ok", "not checked"), *rows]


def test_one_name_in_two_folders_is_two_models(run, tmp_path):
    runs = made.AXERA_LOG.replace("/opt", "int8"), made.AXERA_LOG.replace("/opt", "fp16").replace("2.100", "2.300")
    result = run(
        "compare", write(tmp_path / "a.log", "".join(runs)), write(tmp_path / "b.log", "".join(runs[::-1])), "--json"
    ).json
    assert table(result["kernels"], "before_us", "after_us") == [
        ("fp16/demo.axmodel", 2300, 2300),
        ("int8/demo.axmodel", 2100, 2100),
    ]


def test_a_renamed_part_is_read_and_a_lost_one_is_missed(summary, report):
    first = next(report.rglob("trace_core0.json"))
    first.rename(first := first.with_name("trace_core0 (1).json"))
    assert (summary(report)["instructions"], summary(report)["warnings"]) == (6, [])
    first.unlink()
    assert summary(report)["warnings"] == ["A part of the trace is missing for core0."]


def test_the_new_generation_as_a_bare_array_is_still_in_microseconds(summary, tmp_path):
    assert summary(write_json(tmp_path / "t.json", made.new_cannsim()["traceEvents"]))["duration_us"] == 1


@pytest.mark.parametrize(
    ("text", "until", "warning"),
    [
        (made.TOPSPROF_LOG, "result is", "only 80%"),
        (made.TOPSPROF_TRACE + "==77== 5001300 9 k<3, 2>", ", 2>", "cut short"),
        (made.TCU_CSV, "0.5\nType,Die", "cut short"),
    ],
)
def test_cut_enflame_output_is_warned_of(summary, tmp_path, text, until, warning):
    result = summary(write(tmp_path / "cut", text[: text.index(until)]))
    assert warning in result["warnings"][0] and len(result["launches"]) == 1 and "metrics" not in result["launches"][0]


def test_each_enflame_column_has_its_own_unit(summary, tmp_path):
    path = write(tmp_path / "c.csv", made.TCU_CSV.replace("Time(us)", "Time(ms)").replace("1200.5", "1.2005"))
    assert table(summary(path)["launches"], "total_us", "mean_us")[0][1:] == (1200.5, 600.25)


def test_a_cut_task_list_keeps_its_whole_tasks(summary, tmp_path):
    text = json.dumps(
        [{"blockIdx": 0, "coreType": "AIV", "tasks": [{"execStart": at, "execEnd": at + 50} for at in (100, 200, 300)]}]
    )
    result = summary(write(tmp_path / "raw.json", text[: text.index("350")]), "--clock-mhz", 50)
    assert (result["instructions"], result["duration_us"]) == (2, 3) and "cut short" in result["warnings"][0]


def test_copies_alone_are_no_device_time_and_host_time_gives_no_speed_up(run, summary, tmp_path):
    trace = made.torch_trace()
    whole, host = (
        write_json(tmp_path / "a.json", trace),
        write_json(tmp_path / "b.json", made.torch_trace(with_kernels=False)),
    )
    copies = summary(
        write_json(tmp_path / "c.json", {"traceEvents": [e for e in trace["traceEvents"] if e["cat"] != "kernel"]})
    )
    assert {call["device_us"] for call in copies["host"]} == {None} and "device time is missing" in copies["warnings"][
        0
    ]
    assert run("compare", whole, host, "--json").json["speedup"] is None
