"""Every simulator case against the slow, obvious computation of the same figures."""

import json
import subprocess
import sys

import pytest

SYNTHETIC = [
    "add-clean",
    "add-printf",
    "add-serial",
    "barrier-all",
    "decoy",
    "getvalue-loop",
    "low-lanes",
    "matmul-healthy",
    "matmul-scalar",
    "small-copies",
    "tail-core",
    "triton-scalar",
]
CASES = [
    *(f"synthetic/{name}" for name in SYNTHETIC),
    "rewritten/gemv-4cores",
    "rewritten/gemv-60cores",
    "rewritten/mask-950",
    "real/gemv-sim-cores",
]


def close(value):
    return pytest.approx(value, rel=0.005, abs=0.01)


def pipes_of(summary):
    return {(core["name"], pipe["name"]): pipe for core in summary["cores"] for pipe in core["pipes"]}


@pytest.mark.parametrize("case", CASES)
def test_summary_and_lines_agree_with_the_reference(run, shared, case):
    command = [sys.executable, "-B", shared.parent / "tools" / "reference.py", shared / case]
    expected = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    summary = run("summary", shared / case, "--json").json
    assert summary["instructions"] == expected["instructions"]
    assert summary["duration_us"] == close(expected["duration_us"])
    spans = {core["name"]: core["span_us"] for core in expected["cores"]}
    assert {core["name"]: core["span_us"] for core in summary["cores"]} == close(spans)
    pipes = pipes_of(summary)
    assert pipes.keys() == pipes_of(expected).keys()
    for key, pipe in pipes_of(expected).items():
        assert pipes[key]["instructions"] == pipe["instructions"]
        assert pipes[key]["ratio"] == pytest.approx(pipe["ratio"], abs=0.001)
        assert (pipes[key]["busy_us"], pipes[key]["wait_us"]) == close((pipe["busy_us"], pipe["wait_us"]))

    lines = {(line["file"], line["line"]): line for line in run("lines", shared / case, "--json").json["lines"]}
    assert lines.keys() == {(line["file"], line["line"]) for line in expected["lines"]}
    for line in expected["lines"]:
        ours = lines[line["file"], line["line"]]
        assert (ours["instructions"], ours["cycles"]) == (line["instructions"], line["cycles"])
        assert (ours["time_us"], ours["wait_us"]) == close((line["time_us"], line["wait_us"]))


@pytest.mark.parametrize("name", SYNTHETIC)
def test_the_clock_is_recovered(run, shared, name):
    truth = json.loads((shared / "synthetic" / name / "truth.json").read_text("utf-8"))
    assert run("summary", shared / "synthetic" / name, "--json").json["clock_mhz"] == truth["clock_mhz"]


def test_stub_cores_do_not_pass_for_the_kernel(run, shared):
    outcome = run("summary", shared / "real/gemv-sim-cores")
    assert "4 cores have no trace" in outcome.err
    assert "do not describe the kernel" in outcome.err
    assert "Whole kernel" not in outcome.out
