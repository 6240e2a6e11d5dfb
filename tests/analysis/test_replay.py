"""Predictions against the same program run again with the edit, and what must hold for any edit."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from insightlite.analysis.replay import teams
from insightlite.analysis.replay.refusals import Refusal
from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.support.errors import Cancelled
from tests.helpers.kernels import any_trace
from tests.helpers.profiles import NS
from tests.helpers.simulated import BARRIER, COMPUTE, INDEX, LOAD, STORE, analysis_of, program, run

seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)
cycles = st.integers(50, 2000)
kernels = st.fixed_dictionaries(
    {
        "tiles": st.integers(3, 8),
        "load": cycles,
        "compute": cycles,
        "store": cycles,
        "scalar": st.integers(1, 60),
        "buffers": st.integers(1, 3),
        "barrier": st.booleans(),
    }
)
DOUBLE_BUFFER, BALANCE = Request(Kind.DOUBLE_BUFFER), Request(Kind.BALANCE)
DROP_BARRIER = Request(Kind.DROP_BARRIER, f"k.cpp:{BARRIER}")


def faster(target, factor):
    return Request(Kind.FASTER, f"k.cpp:{target}" if isinstance(target, int) else target, factor)


def what_if(folder, **figures):
    return analysis_of(folder, run(program(**figures))[0]).what_if()


def after_ns(predictions, *requests):
    return predictions.answer(requests).prediction.after_ps / NS


def span_ns(**figures):
    return run(program(**figures))[1]


def cores(*tiles):
    return "".join(f"core{index}.veccore0\n" + run(program(count))[0] for index, count in enumerate(tiles))


@seeded
@given(kernels, st.sampled_from((LOAD, COMPUTE, STORE, INDEX)))
def test_what_holds_of_any_speed_up(tmp_path_factory, figures, line):
    analysis = analysis_of(tmp_path_factory.getbasetemp() / "any", run(steps := program(**figures))[0])
    predictions, factors = analysis.what_if(), (1, 1.5, 2, 8, math.inf)
    times = [after_ns(predictions, faster(line, factor)) for factor in factors]
    assert times[0] == pytest.approx(span_ns(**figures)) and predictions.replay.model_error < 0.01
    assert times == sorted(times, reverse=True), "more speed-up never gains less"
    assert times[2] == pytest.approx(run(steps, {line: 2})[1], rel=0.01)

    path, frames = analysis.critical_path(), analysis.attribution.frames
    critical_ns = sum(time for time, own in zip(path.time_ps, path.line, strict=True) if frames[own].line == line) / NS
    assert times[0] - times[-1] <= critical_ns + 1, "no line gains more than its critical time"
    for factor, time in zip(factors, times, strict=True):
        needs = dict.fromkeys(("SCALAR", "MTE2", "VECTOR", "MTE3"), 0)
        for step in (step for step in steps if step.pipe in needs):
            needs[step.pipe] += step.cycles / (factor if step.line == line else 1)
        assert time >= max(needs.values()), "no prediction is under the service floor"


@seeded
@given(kernels)
def test_no_finding_promises_more_than_a_pipe_needs(tmp_path_factory, figures):
    figures = {**figures, "scalar": figures["scalar"] * 10}
    diagnosis = analysis_of(tmp_path_factory.getbasetemp() / "any", run(program(**figures))[0]).diagnosis()
    floor_ns = figures["tiles"] * max(figures[key] for key in ("load", "compute", "store", "scalar"))
    for finding in (each for each in diagnosis.findings if each.rule.id in ("barrier-all", "no-overlap")):
        assert finding.is_predicted and diagnosis.duration_ps - finding.gain_ps >= floor_ns * NS


@settings(seeded, max_examples=60)
@given(any_trace)
def test_any_trace_is_refused_or_replayed_to_its_own_span(tmp_path_factory, text):
    analysis = analysis_of(tmp_path_factory.getbasetemp() / "any", text)
    try:
        predictions = analysis.what_if()
    except Refusal as refusal:
        assert refusal.code != "bad-input"
    else:
        assert predictions.answer([]).prediction.gain_ps == 0
        assert 0 <= predictions.answer([DOUBLE_BUFFER, BALANCE]).prediction.gain_ps <= predictions.replay.span_ps


def test_hidden_work_gains_nothing_but_for_the_last_tile(tmp_path):
    predictions = what_if(tmp_path)
    gains = {gain.frame.line: gain.if_free_ps / NS for gain in predictions.gains()}
    assert (gains[COMPUTE], gains[STORE], gains[INDEX]) == (16 + 400, 200 + 300, pytest.approx(10, abs=2))
    assert after_ns(predictions, DOUBLE_BUFFER, BALANCE) == span_ns()


def test_the_bound_moves_on(tmp_path):
    predictions = what_if(tmp_path, store=50)
    assert [predictions.answer([faster("mte2", factor)]).prediction.bound for factor in (1, 8)] == ["MTE2", "VECTOR"]


def test_a_second_buffer(tmp_path):
    assert after_ns(what_if(tmp_path, buffers=1), DOUBLE_BUFFER) == pytest.approx(span_ns(buffers=2), rel=0.002)


def test_a_dropped_barrier_keeps_the_order_on_each_buffer(tmp_path):
    two, one = what_if(tmp_path / "two", barrier=True), what_if(tmp_path / "one", barrier=True, buffers=1)
    assert after_ns(two, DROP_BARRIER) == pytest.approx(span_ns(buffers=2), rel=0.005)
    assert after_ns(one, DROP_BARRIER) == pytest.approx(span_ns(buffers=1), rel=0.005)
    assert after_ns(one, DROP_BARRIER, DOUBLE_BUFFER) == pytest.approx(span_ns(buffers=2), rel=0.005)


def test_a_barrier_over_one_buffer_is_one_finding_with_both_fixes(tmp_path):
    first = analysis_of(tmp_path, run(program(barrier=True, buffers=1))[0]).diagnosis().findings[0]
    assert (first.rule.id, "flag" in first.fix, "two buffers" in first.fix) == ("barrier-all", True, True)
    assert first.gain_ps / NS == pytest.approx(span_ns(barrier=True, buffers=1) - span_ns(), rel=0.01)


def test_a_barrier_gains_no_more_than_the_scalar_unit_leaves(tmp_path):
    figures = {"scalar": 1500, "tiles": 4}
    predicted = after_ns(what_if(tmp_path, barrier=True, **figures), DROP_BARRIER)
    assert predicted == pytest.approx(span_ns(**figures), rel=0.005) and predicted > 4 * 1500


def test_balance(tmp_path):
    predictions = analysis_of(tmp_path, cores(16, 8, 8, 8)).what_if()
    assert after_ns(predictions, BALANCE) == pytest.approx(span_ns(tiles=10), rel=0.01)


def test_merged_copies(tmp_path):
    predictions = what_if(tmp_path, tiles=4, rows=32, load=6400)
    merged = after_ns(predictions, Request(Kind.MERGE_COPIES, "MTE2"))
    assert merged == pytest.approx(span_ns(tiles=4, load=32768 / 32), rel=0.02)


def test_a_plan_does_not_count_a_gain_twice(tmp_path):
    analysis = analysis_of(tmp_path, run(program(6, rows=32, load=6400, buffers=1, compute=3000))[0])
    plan, findings = analysis.what_if().plan(), analysis.diagnosis().findings
    assert [step.finding.rule.id for step in plan] == ["small-copies", "no-overlap"]
    assert plan[-1].after.gain_ps == sum(step.gain_ps for step in plan) < sum(f.gain_ps or 0 for f in findings)
    assert plan[-1].after.after_ps / NS == pytest.approx(span_ns(tiles=6, load=1024, compute=3000), rel=0.02)


def test_the_slowest_core_stands_for_those_that_run_no_more(tmp_path, monkeypatch):
    monkeypatch.setattr(teams, "REPLAYED_IN_FULL", 0)
    other = "core9.veccore0\n SCALAR 0 1 SHL@0x9000 \n VECTOR 1 9000 VDIV@0x9004 \n"
    other += "ALL 9000 9000 BAR@0x9008 \n FLOWCTRL 9000 9000 END@0x900c \n"
    predictions = analysis_of(tmp_path, cores(10, 12, 10) + other).what_if()
    assert [core.instructions.group for core in predictions.replay.cores] == [1, 3]
    assert after_ns(predictions, faster("MTE2", 4)) == 9000


def test_a_set_that_came_early_still_holds_its_wait(tmp_path):
    text = """
    core0.cubecore0
      CUBE     0  600 MMAD k.cpp:1
      CUBE   599  600 SET_CROSS_CORE k.cpp:1 | PIPE:CUBE,XN:X4=0x221,
    core0.veccore0
      SCALAR   0 1000 DIV k.cpp:2
      SCALAR 1000 1001 WAIT_FLAG_DEV k.cpp:3 | XN:X5=0x2,
      VECTOR 1001 1500 VADD k.cpp:4
    """
    assert after_ns(analysis_of(tmp_path, text).what_if(), faster(2, math.inf)) == pytest.approx(600 + 499, abs=2)


def test_what_is_removed_gives_up_its_place_in_a_full_queue(tmp_path):
    """The queue holds two. The scalar unit, and with it the long computation, waits for the copies to leave it."""
    copies = [f"MTE2 {1 + 500 * n} {501 + 500 * n} MOV@{0x1004 + 8 * n:#x} k.cpp:{1 + (n > 0)}" for n in range(6)]
    issues = [
        f"SCALAR {t} {t + 1} ADD@{0x1000 + 8 * n:#x} k.cpp:9" for n, t in enumerate((0, 1, 2, 3, 501, 1001, 1501))
    ]
    text = "\n".join([*copies, *issues, "VECTOR 1502 5000 VADD@0x1100 k.cpp:3"])
    assert after_ns(analysis_of(tmp_path, text).what_if(), faster(2, math.inf)) == pytest.approx(3505, abs=5)


def without(text, *words):
    return "\n".join(line for line in text.splitlines() if not any(word in line for word in words))


def with_a_gap(cycles):
    text, end = run(program()[:-1])
    return text + f"FLOWCTRL {end + cycles} {end + cycles + 1} END@0x9000 k.cpp:1"


REFUSED = {
    "no-flags": without(run(program())[0], "FLAG"),
    "model-error": with_a_gap(800),
    "core-missing": "SCALAR 0 900 WAIT_FLAG_DEV k.cpp:1 \n MTE2 900 9900 MOV k.cpp:2",
}


@pytest.mark.parametrize("code", REFUSED)
def test_it_knows_when_not_to(tmp_path, code):
    analysis = analysis_of(tmp_path, REFUSED[code])
    with pytest.raises(Refusal) as refusal:
        analysis.what_if()
    assert refusal.value.code == code
    assert not any(finding.is_predicted for finding in analysis.diagnosis().findings)


def test_flags_are_missed_even_where_barriers_remain(tmp_path):
    analysis = analysis_of(tmp_path, without(run(program(barrier=True))[0], "FLAG"))
    with pytest.raises(Refusal, match="lacks the flags"):
        analysis.what_if()
    note, barrier = analysis.diagnosis().findings[:2]
    assert (note.title, barrier.is_predicted) == ("Gains cannot be predicted", False)
    assert barrier.gain_ps / NS >= span_ns(barrier=True) - span_ns(), "a ceiling is no less than the true gain"


def test_a_wait_for_a_missing_core_is_refused_though_it_did_not_block(tmp_path):
    with pytest.raises(Refusal, match="waits for a core that is not in the trace"):
        analysis_of(tmp_path, "SCALAR 0 1 WAIT_FLAG_DEV k.cpp:1 \n MTE2 1 900 MOV k.cpp:2").what_if()


def test_a_stub_that_lingers_does_not_set_the_prediction(tmp_path):
    end = span_ns(buffers=1) - 10
    stub = f"core0.cubecore0 \n SCALAR 0 1 MOV@0x9000 \n FLOWCTRL {end} {end} END@0x9004 \n"
    predictions = analysis_of(tmp_path, run(program(buffers=1))[0] + stub).what_if()
    assert after_ns(predictions, DOUBLE_BUFFER) == pytest.approx(span_ns(), rel=0.002)


def test_a_small_gap_is_the_models_error_and_is_never_gained(tmp_path):
    predictions = analysis_of(tmp_path, with_a_gap(500)).what_if()
    assert predictions.replay.model_error == pytest.approx(500 / (span_ns() + 500), rel=0.02)
    assert after_ns(predictions, *(faster(pipe, math.inf) for pipe in ("SCALAR", "MTE2", "VECTOR", "MTE3"))) >= 499


def test_a_cancelled_replay_can_be_asked_for_again(tmp_path):
    analysis, calls = analysis_of(tmp_path, run(program())[0]), iter(range(30))

    def give_up():
        if next(calls, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        analysis.what_if(give_up).gains(give_up)
    assert analysis.what_if().gains()[0].frame.line == LOAD
