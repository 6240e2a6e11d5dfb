"""Files from real hardware, against their own figures."""

import csv
import shutil

import pytest

from insightlite.analysis.board.counters import flows_of
from tests.helpers.profiles import read

WITH_BOTH = ["cummin-board", "gemv-column-board", "gemv-row-board"]


def rows_of(folder, name):
    with next(folder.rglob(name)).open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("case", "soc", "block_dim", "duration_us"),
    [
        ("cummin-board", "Ascend910B2", 4, 724.96),
        ("cumsum-csv-only", None, 8, 310.4),
        ("flash-attention-roofline", "Ascend910B4", 24, 301.04),
        ("gemv-column-board", "Ascend910B3", 20, 494.24),
        ("gemv-row-board", "Ascend910B3", 20, 269.18),
        ("matmul-leakyrelu-board", "Ascend910B4", 2, 300.066),
        ("sin-earliest", "Ascend910B4", 32, 13.06),
        ("sin-early", "Ascend910B4", 32, 13.7),
    ],
)
def test_every_generation_opens(run, shared, case, soc, block_dim, duration_us):
    details = run("details", shared / "real" / case, "--json").json
    assert (details["soc"], details["block_dim"], details["duration_us"]) == (
        soc,
        block_dim,
        pytest.approx(duration_us),
    )
    assert len(details["warnings"]) == (case == "sin-early")
    assert run("details", shared / "real" / case, "--tables").status == 0


@pytest.mark.parametrize("case", [*WITH_BOTH, "cumsum-csv-only"])
def test_busy_times_are_the_files_own(run, shared, case):
    cores = {core["name"]: core for core in run("summary", shared / "real" / case, "--json").json["cores"]}
    for row in rows_of(shared / "real" / case, "PipeUtilization.csv"):
        core, side = (
            cores.pop(f"block{row['block_id']}.{row['sub_block_id']}"),
            "aic" if "cube" in row["sub_block_id"] else "aiv",
        )
        assert core["span_us"] == pytest.approx(float(row[f"{side}_time(us)"]))
        assert len(core["pipes"]) == (6 if side == "aic" else 4)
        for pipe in core["pipes"]:
            name = {"VECTOR": "vec", "FIXP": "fixpipe"}.get(pipe["name"], pipe["name"].lower())
            assert pipe["busy_us"] == pytest.approx(float(row[f"{side}_{name}_time(us)"]), abs=1e-4)
    assert not cores


@pytest.mark.parametrize("case", WITH_BOTH)
def test_the_container_alone_and_the_csvs_alone_agree(shared, tmp_path, case):
    ours, theirs = (
        read(
            shutil.copytree(shared / "real" / case, tmp_path / left_out, ignore=shutil.ignore_patterns(f"*.{left_out}"))
        ).board
        for left_out in ("csv", "bin")
    )
    assert ours.sub_blocks.pipes.keys() == theirs.sub_blocks.pipes.keys()
    for pipe, counters in ours.sub_blocks.pipes.items():
        assert counters.ratio == pytest.approx(theirs.sub_blocks.pipes[pipe].ratio, abs=1e-4, nan_ok=True)
    assert ours.sub_blocks.conflict_ratio == pytest.approx(theirs.sub_blocks.conflict_ratio, abs=1e-3, nan_ok=True)
    assert ours.loads.moved_bytes == pytest.approx(theirs.loads.moved_bytes)
    in_container = {(f.transfer.source, f.transfer.target, f.transfer.vector): f for f in flows_of(ours, 0)}
    for flow in (flow for flow in flows_of(theirs, 0) if flow.transfer.target != "GM"):
        same = in_container[flow.transfer.source, flow.transfer.target, flow.transfer.vector]
        assert (flow.moved_bytes, flow.gib_per_s) == pytest.approx(
            (same.moved_bytes, same.gib_per_s), rel=1e-3, abs=1e-5
        )


def test_the_recomputed_roofline_agrees_with_the_file(run, shared):
    roofline = run("details", shared / "real/flash-attention-roofline", "--json").json["roofline"]
    assert roofline["verdict"] == "latency bound:pipeline caused"
    assert max(point["ratio"] for point in roofline["points"]) == pytest.approx(0.200395, abs=1e-6)


def test_the_oldest_generation_gives_fractions(shared):
    assert read(shared / "real/sin-earliest").board.sub_blocks.pipes["VECTOR"].ratio[0] == pytest.approx(0.563018)


def test_an_early_files_hit_rate_is_that_of_reads_and_writes(run, shared):
    loads = {load["name"]: load for load in run("details", shared / "real/sin-early", "--json").json["loads"]}
    assert loads["block10.vector0"]["l2_hit_rate"] == pytest.approx(29 / 190)


def test_a_failed_capture(run, shared):
    outcome = run("details", shared / "real/failed-capture")
    assert (outcome.status, "nothing was collected" in outcome.err) == (2, True)


@pytest.mark.parametrize("case", ["kernel-details", "op-summary", "op-summary-div"])
def test_application_totals_are_the_files_own(run, shared, case):
    durations = {}
    for row in rows_of(shared / "real" / case, "*.csv"):
        name = row.get("Op Name") or row["Type" if row["Accelerator Core"] == "HCCL" else "Name"]
        durations.setdefault(name, []).append(float(row.get("Task Duration(us)") or row["Duration(us)"]))
    summary = run("summary", shared / "real" / case, "--json").json
    assert {e["name"]: (e["count"], e["total_us"], e["min_us"], e["max_us"]) for e in summary["launches"]} == {
        name: pytest.approx((len(times), sum(times), min(times), max(times))) for name, times in durations.items()
    }
