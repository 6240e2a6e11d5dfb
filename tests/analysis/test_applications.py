"""The verdict on an application's launches."""

import csv
import json
from collections import defaultdict
from decimal import Decimal

import pytest

import insightlite
from tests.helpers.applications import ORIGIN_US, collective, launch, two_steps, write_table
from tests.helpers.other_tools import named, span
from tests.helpers.profiles import write

REAL = ("field/training-step", "field/torch-npu", "real/kernel-details", "real/op-summary", "real/op-summary-div")


def findings(run, path):
    return {each["rule"]: each for each in reversed(run("diagnose", path, "--json").json["findings"])}


def shares(rows):
    return [(row["step"], row["compute_us"], row["communication_us"], row["idle_us"]) for row in rows]


def test_launches_are_grouped_by_name_type_or_shape(run, tmp_path):
    def rows(by):
        listed = run("summary", two_steps(tmp_path), "--by", by, "--json").json["launches"]
        return [(row["name"], row["shape"], row["count"], row["median_us"], row["kind"]) for row in listed]

    others = [("hcom_allReduce_", None, 2, 100, "collective")]
    assert rows("name")[:2] == [("aclnnMm_MatMul", None, 4, 135, "kernel"), *others]
    assert [row[0] for row in rows("type")] == ["MatMul", "hcom_allReduce_", "Cast"]
    assert rows("shape")[::3] == [
        ("aclnnMm_MatMul", "64,512", 2, 250, "kernel"),
        ("aclnnMm_MatMul", "8,16", 2, 20, "kernel"),
    ]
    assert list(insightlite.load(tmp_path).launches(by="shape")["total_us"]) == [500, 200, 60, 40]
    text = run("summary", tmp_path).out
    assert text.index("aclnnCast_Cast") < text.index("Collectives") < text.index("hcom_allReduce_")


def test_the_three_shares_tile_the_run_and_each_step(run, tmp_path):
    diagnosis = run("diagnose", two_steps(tmp_path), "--json").json
    assert shares(diagnosis["device_time"]) == [(None, 600, 150, 250), ("1", 250, 100, 150), ("2", 350, 50, 100)]
    assert (diagnosis["bound"], diagnosis["duration_us"]) == ("compute", 1000)
    assert run("summary", tmp_path, "--json").json["duration_us"] == insightlite.load(tmp_path).duration_us == 1000


def test_the_shape_with_most_at_stake_comes_first_with_its_pipe_and_command(run, tmp_path):
    diagnosis = run("diagnose", two_steps(tmp_path), "--json").json
    first = diagnosis["findings"][0]
    assert (first["rule"], first["kernel"], first["shape"], first["gain_us"]) == (
        "worth-tuning",
        "aclnnMm_MatMul",
        "64,512",
        540,
    )
    assert first["command"] == "msprof op --kernel-name=MatMul --launch-count=2 ./app"
    assert [(row["at_stake_us"], row["busiest_pipe"]) for row in diagnosis["worth_tuning"]] == [
        (500, "MTE2"),
        (60, "MTE2"),
        (40, "MTE2"),
    ]
    gains = {rule: each["gain_us"] for rule, each in findings(run, tmp_path).items()}
    assert gains == {"worth-tuning": 540, "host-bound": 250, "exposed-communication": 150, "layout-changes": 60}


def test_a_kernels_name_stays_one_word_of_the_command(run, tmp_path):
    table = write_table(tmp_path, launch("k;rm$(x)", 0, 50))
    assert findings(run, table)["worth-tuning"]["command"] == "msprof op --kernel-name='k;rm$(x)' ./app"


def test_a_well_fed_device_with_hidden_communication_has_only_its_kernel_to_tune(run, tmp_path):
    table = write_table(tmp_path, *(launch("mm", 101 * at, 100) for at in range(30)), collective(0, 5, 90))
    assert set(findings(run, table)) == {"worth-tuning"}


@pytest.mark.parametrize(
    ("rule", "rows", "gain_us"),
    [
        ("tiny-launches", [launch(f"k{at % 3}", 5 * at, 2) for at in range(40)], 197),
        ("cpu-fallback", [launch("mm", 0, 100), launch("aclnnIndex_Index", 100, 300, core="AI_CPU")], 300),
        ("few-cores", [launch("mm", 0, 100), launch("scan", 100, 400, blocks=4)], 360),
    ],
)
def test_a_rule_finds_its_fault(run, tmp_path, rule, rows, gain_us):
    assert findings(run, write_table(tmp_path, *rows))[rule]["gain_us"] == gain_us


def test_a_collectives_second_row_and_a_stray_start_are_no_work(run, tmp_path):
    second = launch("AivKernel", 100, 100, core="COMMUNICATION", stream=5)
    stray = launch("k", 0, 2).replace(f"{ORIGIN_US}.000", "0")
    summary = run(
        "summary", write_table(tmp_path, stray, launch("mm", 0, 100), collective(0, 100, 100), second), "--json"
    ).json
    assert ([row["share"] for row in summary["launches"]], summary["duration_us"]) == ([0.5, 0.5], 200)
    assert "stray" in summary["warnings"][0]


def test_of_several_devices_the_slowest_is_judged(run, tmp_path):
    table = write_table(
        tmp_path, launch("mm", 0, 100), launch("mm", 0, 100, device=1), launch("mm", 300, 100, device=1)
    )
    diagnosis = run("diagnose", table, "--json").json
    assert "device 1, the slowest of 2" in diagnosis["verdict"]
    assert shares(diagnosis["device_time"]) == [(None, 100, 0, 0), (None, 200, 0, 200)]


def test_without_start_times_idle_time_is_not_checked(run, tmp_path):
    table = write(tmp_path / "op_summary.csv", "Op Name,Task Type,Task Duration(us)\nmm,AI_CORE,30\nadd,AI_CORE,10\n")
    diagnosis = run("diagnose", table, "--json").json
    assert (diagnosis["duration_us"], diagnosis["bound"], diagnosis["device_time"]) == (None, None, [])
    assert {"rule": "host-bound", "needs": "start_times"} in diagnosis["not_checked"]


def npu_trace():
    """The host launches the second kernel 90 µs after the first has ended."""
    events = [named(1, "Python"), named(2, "CANN"), named(3, "Ascend Hardware"), named(4, "Overlap Analysis")]
    events += [named(5, "Communication"), span("hcom_allReduce__1_0_1", 5, 0, ORIGIN_US + 210, 40, "")]
    for at, start in enumerate((0, 200)):
        start += ORIGIN_US
        events += [
            span("aten::mm", 1, 1, start - 40, 15, "cpu_op", **{"Input Dims": "8,16;\r\n"}),
            span("Enqueue@aclnnMm", 1, 1, start - 30, 2, "enqueue", correlation_id=at),
            span("Dequeue@aclnnMm", 1, 7, start - 20, 12, "dequeue", correlation_id=at),
            span("Node@launch", 2, 7, start - 15, 5, "", connection_id=50 + at),
            span(
                "aclnnMm_MatMul", 3, 2, start, 10 if at else 100, "", connection_id=50 + at, **{"Task Type": "AI_CORE"}
            ),
            span("Computing", 4, 0, start, 100, ""),
        ]
    waits = span("NOTIFY_WAIT", 3, 4, ORIGIN_US, 900, "", **{"Task Type": "NOTIFY_WAIT"})
    return json.dumps(
        [*events, waits, span("hcom_allReduce__1_0_1", 3, 4, ORIGIN_US + 210, 40, "", **{"Task Type": "MIX_AIV"})]
    )


def test_a_torch_npu_folder_is_one_run_with_the_tables_figures_and_the_traces_host(run, tmp_path):
    top = tmp_path / "host_1_ascend_pt"
    output = top / "ASCEND_PROFILER_OUTPUT"
    rows = (launch("aclnnMm_MatMul", 0, 100), launch("aclnnMm_MatMul", 200, 10), collective(0, 210, 40))
    table, trace = write_table(output, *rows), write(output / "trace_view.json", npu_trace())
    write(top / "PROF_1" / "mindstudio_profiler_output" / "op_summary_1.csv", table.read_text("utf-8"))
    assert [each["path"] for each in run("runs", tmp_path, "--json").json["runs"]] == [str(table)]
    for path in (top, trace):
        summary = run("summary", path, "--json").json
        assert shares(summary["device_time"]) == [(None, 110, 40, 100)]
        assert {call["name"]: call["device_us"] for call in summary["host"]}["aten::mm"] == 110
        assert summary["launches"][0]["shape"] == "8,16"
        assert (
            "For 90% of the idle time, the host had not yet launched" in findings(run, path)["host-bound"]["evidence"]
        )
    for unread in (output / "op_statistic.csv", top / "FRAMEWORK" / "torch.op_range"):
        assert f"Open {table}" in run("summary", write(unread, "a,b\n1,2\n")).err
    write_table(output, *rows[:2])  # now the trace is of another run
    assert "host" not in run("summary", top, "--json").json


def test_raw_folders_say_what_to_run(run, tmp_path):
    write(tmp_path / "msprof" / "PROF_1" / "device_0" / "data" / "stars.slice_0", "x")
    write(tmp_path / "torch" / "h_ascend_pt" / "FRAMEWORK" / "torch.op_range", "x")
    assert "msprof --export=on" in run("summary", tmp_path / "msprof").err
    assert "torch_npu.profiler.profiler.analyse" in run("summary", tmp_path / "torch").err


def test_lanes_of_equal_times_have_equal_ratios(run, tmp_path):
    events = [span("a", 1, 1, 0, 10), span("a", 1, 1, 90, 10), span("b", 2, 1, 40, 20)]
    cores = run("summary", write(tmp_path / "t.json", json.dumps(events)), "--json").json["cores"]
    assert [core["pipes"][0]["ratio"] for core in cores] == [0.2, 0.2]


def test_a_pulsar2_trace_totals_by_operator(run, tmp_path):
    names = (
        "conv1_0_0",
        "conv1_0_1",
        "/m/Conv_1_0",
        "/m/Conv_1_1",
        "/m/Conv_2_0",
        "op_3_s0_1",
        "op_3_s1_0",
        "ld:conv1_0",
    )
    events = [span(name, "subgraph_npu_0", "conv0", 10 * at, 5) for at, name in enumerate(names)]
    listed = run("summary", write(tmp_path / "trace.json", json.dumps(events)), "--json").json["launches"]
    assert {row["name"]: row["count"] for row in listed} == {
        "conv1": 2,
        "/m/Conv_1": 2,
        "/m/Conv_2": 1,
        "op_3": 2,
        "ld:conv1": 1,
    }


def covered(spans):
    total, reach = 0, 0
    for start, end in sorted(spans):
        total, reach = total + max(0, end - max(start, reach)), max(reach, end)
    return total


@pytest.mark.parametrize("case", REAL)
def test_real_totals_by_shape_and_shares_equal_plain_sums(run, shared, case):
    totals, every, compute = defaultdict(Decimal), [], []
    with next((shared / case).rglob("*.csv")).open(newline="") as file:
        for row in csv.DictReader(file):
            row = {key.removeprefix("Task ").removeprefix("Op "): value for key, value in row.items()}
            start, duration = Decimal(row["Start Time(us)"]), Decimal(row["Duration(us)"])
            every.append((start, start + duration))
            if not row["Name"].startswith("hcom_"):
                compute.append(every[-1])
                totals[row["Name"], row["Input Shapes"].strip('"').replace("N/A", "") or None] += duration
    summary = run("summary", shared / case, "--by", "shape", "--json").json
    listed = {
        (row["name"], row["shape"]): row["total_us"] for row in summary["launches"] if row["kind"] != "collective"
    }
    assert listed == pytest.approx({key: float(total) for key, total in totals.items()})
    span_us = max(end for _start, end in every) - min(every)[0]
    expected = (covered(compute), covered(every) - covered(compute), span_us - covered(every))
    assert shares(summary["device_time"])[0][1:] == pytest.approx(tuple(map(float, expected)), abs=0.01)


def test_the_real_verdicts(run, shared):
    training, small = (run("diagnose", shared / case, "--json").json for case in REAL[:2])
    assert [each["rule"] for each in training["findings"][:3]] == [
        "exposed-communication",
        "host-bound",
        "worth-tuning",
    ]
    assert training["worth_tuning"][1]["shape"] == "4096,151936;151936,1024"
    assert (small["bound"], len(small["device_time"])) == ("host", 6)
    trace = run("diagnose", shared / REAL[1] / "ASCEND_PROFILER_OUTPUT" / "trace_view.json", "--json").json
    assert shares(trace["device_time"]) == shares(small["device_time"])


def test_the_shared_cases(run, shared):
    def summary(case):
        return run("summary", shared.parent / "cases" / case, "--json").json

    assert [row["share"] for row in summary("comm-counted-twice")["launches"]] == [0.5, 0.5]
    assert (
        summary("stray-start-in-csv/stray")["duration_us"],
        len(summary("stray-start-in-csv/stray")["warnings"]),
    ) == (390, 1)
    for case in ("kineto-annotation", "torch-npu-trace"):
        before, after = (summary(f"{case}/{side}.json")["launches"] for side in ("before", "after"))
        assert [2 * row["total_us"] for row in before] == pytest.approx([row["total_us"] for row in after])
    credited = {call["name"]: call["device_us"] for call in summary("gcu-privateuse1")["host"]}
    assert (credited["aten::mm"], credited["aten::copy_"]) == (300, 900)
    envelopes, ranks = summary("pypto3-envelopes"), summary("pypto-multi-rank")
    assert (envelopes["instructions"], envelopes["duration_us"], envelopes["balance"][0]["utilisation"]) == (
        2,
        100,
        0.8,
    )
    assert (ranks["instructions"], ranks["launches"][0]["total_us"], len(ranks["cores"])) == (10, 100, 2)


def test_a_kernel_with_a_new_shape_each_time_still_comes_first(run, tmp_path):
    rows = [
        row for at in range(50) for row in (launch("attn", 100 * at, 90, f"1,{at}"), launch("add", 100 * at + 90, 10))
    ]
    diagnosis = run("diagnose", write_table(tmp_path, *rows), "--json").json
    assert (diagnosis["findings"][0]["kernel"], diagnosis["findings"][0]["gain_us"]) == ("attn", 4500)
    assert "Tune attn first" in diagnosis["verdict"] and "50 shapes" in diagnosis["findings"][0]["evidence"]


def test_the_device_that_others_wait_for_is_the_slowest(run, tmp_path):
    waits = collective(0, 100, 900), collective(0, 899, 100).replace("1,0,N/A", "1,1,N/A")
    table = write_table(tmp_path, launch("mm", 0, 100), launch("slow", 0, 899, device=1), *waits)
    assert "device 1, the slowest of 2. Tune slow first" in run("diagnose", table, "--json").json["verdict"]


def test_the_verdict_leads_to_the_largest_gain(run, tmp_path):
    table = write_table(tmp_path, launch("mm", 0, 100), launch("Unique", 100, 400, core="AI_CPU"))
    verdict = run("diagnose", table, "--json").json["verdict"]
    assert "AI CPU" in verdict and "first" not in verdict


def test_with_no_sign_of_the_chips_cores_few_cores_is_not_checked(run, tmp_path):
    table = write(tmp_path / "op_summary.csv", "Op Name,Task Type,Task Duration(us),Block Dim\nmm,AI_CORE,990,1\n")
    assert "few-cores" in [each["rule"] for each in run("diagnose", table, "--json").json["not_checked"]]


def test_a_range_in_the_windows_times_clips_totals_but_no_launch(run, tmp_path):
    [row] = run("summary", two_steps(tmp_path), "--from-us", 490, "--to-us", 540, "--json").json["launches"]
    assert (row["total_us"], row["min_us"], row["max_us"]) == (40, 30, 260)


def test_start_times_that_a_spreadsheet_cut_to_15_digits_are_in_doubt(run, tmp_path):
    table = write_table(tmp_path, *(launch("k", 10 * at, 2.34) for at in range(30)))
    table.write_text(table.read_text("utf-8").replace(".000\t", ""))
    assert run("summary", table, "--json").json["warning_codes"] == ["doubtful-times"]


def test_the_launches_of_one_operator_are_one_kernel_to_tune_whatever_their_names(run, tmp_path):
    rows = [("layer1_Conv2D", 60, "1"), ("layer2_Conv2D", 70, "2"), ("layer3_Conv2D", 60, "1"), ("x_Add", 100, "3")]
    table = write_table(tmp_path, *(launch(name, 200 * at, us, shape) for at, (name, us, shape) in enumerate(rows)))
    found = [each for each in run("diagnose", table, "--json").json["findings"] if each["rule"] == "worth-tuning"]
    assert [(each["title"], each["kernel"], each["shape"], each["gain_us"]) for each in found] == [
        ("Tune Conv2D", "layer1_Conv2D", "1", 190),
        ("Tune Add", "x_Add", "3", 100),
    ]
