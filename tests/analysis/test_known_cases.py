"""Kernels with a planted fault, and a real instruction stream."""

import json
from itertools import pairwise

import pytest

EXPECTED = {
    "add-printf": {"debug-print"},
    "add-serial": {"no-overlap"},
    "matmul-scalar": {"scalar-bound"},
    "barrier-all": {"barrier-all"},
    "tail-core": {"core-imbalance"},
    "small-copies": {"small-copies"},
    "getvalue-loop": {"scalar-access"},
    "triton-scalar": {"scalar-bound", "scalar-access"},
    "low-lanes": {"low-lane-use"},
    "decoy": {"bound-line"},
}
# Their cause leaves no trace, so any line of the tile loop will do: here, its first copy in.
IN_THE_LOOP = {"add-serial": 37, "tail-core": 36}


@pytest.mark.parametrize("case", EXPECTED)
def test_the_planted_fault_comes_first_with_about_its_gain(run, shared, case):
    truth = json.loads((shared / "synthetic" / case / "truth.json").read_text("utf-8"))
    first, *others = run("diagnose", shared / "synthetic" / case, "--json").json["findings"]
    assert first["rule"] in EXPECTED[case]
    assert (first["file"], first["line"]) == (truth["culprit"]["file"], IN_THE_LOOP.get(case, truth["culprit"]["line"]))
    assert 0.9 < first["gain_us"] * truth["clock_mhz"] / (truth["span_cycles"] - truth["fixed_span_cycles"]) < 1.1
    assert (first["gain_kind"], others) == ("predicted", [])


@pytest.mark.parametrize(("case", "bound"), [("add-clean", "MTE2"), ("matmul-healthy", "CUBE")])
def test_healthy_kernels_have_no_problem(run, shared, case, bound):
    diagnosis = run("diagnose", shared / "synthetic" / case, "--json").json
    assert (diagnosis["bound"], {finding["severity"] for finding in diagnosis["findings"]}) == (bound, {"note"})
    assert run("whatif", shared / "synthetic" / case, "--double-buffer", "--balance", "--json").json["gain_us"] < 0.01


def test_the_real_gemv_is_a_ping_pong_of_scalar_and_vector(run, shared):
    diagnosis = run("diagnose", shared / "rewritten/gemv-4cores", "--json").json
    (problem,) = (finding for finding in diagnosis["findings"] if finding["severity"] == "problem")
    assert (problem["rule"], problem["addresses"][:2]) == ("scalar-access", ["0x1168de18", "0x1168de40"])
    assert "wait for each other 1,024 times" in problem["evidence"]
    unexplained_us = sum(s["end_us"] - s["start_us"] for s in diagnosis["critical_path"] if s["pipe"] is None)
    assert unexplained_us < 0.001 * diagnosis["duration_us"]


def test_the_command_on_the_sample(run, samples):
    diagnosis, text = (
        run("diagnose", samples / "add-printf", "--json").json,
        run("diagnose", samples / "add-printf").out,
    )
    path = diagnosis["critical_path"]
    assert all(one["end_us"] == other["start_us"] for one, other in pairwise(path))
    assert path[-1]["end_us"] - path[0]["start_us"] == pytest.approx(diagnosis["duration_us"])
    assert [(f["rule"], f["severity"], f["line"]) for f in diagnosis["findings"]] == [("debug-print", "problem", 28)]
    assert "add_custom.asc:28  AscendC::printf" in text
