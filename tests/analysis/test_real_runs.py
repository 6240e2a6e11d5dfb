"""The diagnosis of real runs, beside what their authors found."""

import pytest


def diagnosis(run, shared, case):
    return run("diagnose", shared / case, "--json").json


def problems(document):
    return [finding for finding in document["findings"] if finding["severity"] == "problem"]


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("cummin-unbalanced", "core-imbalance"),
        ("softmax-series/v5", "no-overlap"),
        ("softmax-series/v6", "small-copies"),
        ("matmul-mix", "no-overlap"),
        ("diagpart", "scalar-access"),
        ("addr-short", "launch-overhead"),
        ("tilelang-add", "barrier-all"),
    ],
)
def test_the_known_cause_is_among_the_first_two_problems(run, shared, case, cause):
    document = diagnosis(run, shared, f"field/{case}")
    assert cause in [finding["rule"] for finding in problems(document)[:2]]
    assert "No known fault" not in document["verdict"]


def test_what_gained_nothing_does_not_come_first(run, shared):
    assert problems(diagnosis(run, shared, "field/softmax-series/v2"))[0]["rule"] == "small-copies"
    assert "scalar-bound" not in [f["rule"] for f in problems(diagnosis(run, shared, "field/softmax-series/v7"))]


def test_balancing_gains_what_it_did(run, shared):
    document = diagnosis(run, shared, "field/cummin-unbalanced")
    finding = next(each for each in document["findings"] if each["rule"] == "core-imbalance")
    assert (finding["gain_kind"], finding["gain_us"] / document["duration_us"]) == (
        "at most",
        pytest.approx(0.39, abs=0.01),
    )
    assert "It moves 2.17 MiB, and the shortest 518 KiB" in finding["evidence"]


def test_the_fix_fits_the_evidence_and_the_side(run, shared):
    assert "L1 and L0" in problems(diagnosis(run, shared, "field/matmul-mix/OPPROF_001"))[0]["fix"]
    assert "Copy the block into UB" in problems(diagnosis(run, shared, "field/diagpart"))[0]["fix"]


def test_a_busy_scalar_unit_is_a_lead_with_its_doubt(run, shared):
    lead = diagnosis(run, shared, "real/matmul-leakyrelu-board")["findings"][-1]
    assert (lead["rule"], lead["severity"], lead["gain_us"]) == ("scalar-bound", "note", None)
    assert "SCALAR reads 97%, and CUBE only 11%" in lead["evidence"] and "includes waiting" in lead["evidence"]


def test_the_roofline_and_the_findings_give_one_verdict(run, shared):
    roofline = run("details", shared / "real/flash-attention-roofline", "--json").json["roofline"]
    assert roofline["verdict"] == "latency bound:pipeline caused"
    assert diagnosis(run, shared, "real/flash-attention-roofline")["bound"] is None


def test_the_barrier_of_a_real_loop_and_its_cold_start(run, shared):
    barrier, cold_start = diagnosis(run, shared, "field/tilelang-add")["findings"]
    assert (barrier["line"], barrier["gain_kind"], barrier["gain_us"]) == (
        38,
        "predicted",
        pytest.approx(0.3, abs=0.05),
    )
    assert cold_start["severity"] == "note" and "will not grow with the shape" in cold_start["evidence"]


def test_critical_time_overstates_the_gain_of_the_real_gemv(run, shared):
    document = run("whatif", shared / "rewritten/gemv-4cores", "--json").json
    first = document["addresses"][0]
    shares = [first[key] / document["before_us"] for key in ("critical_us", "gain_at_2x_us", "gain_if_free_us")]
    assert (first["name"], shares) == ("VAXPY", pytest.approx([0.53, 0.16, 0.31], abs=0.01))
    assert document["model_error"] < 0.014
    assert [f["title"] for f in diagnosis(run, shared, "rewritten/gemv-4cores")["findings"]][-1] == "No source lines"
