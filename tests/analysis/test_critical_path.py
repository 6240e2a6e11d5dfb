import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from insightlite.analysis.dependencies.flags import flag_pairs
from insightlite.analysis.dependencies.idle import explain_idle
from insightlite.analysis.dependencies.path import UNEXPLAINED
from insightlite.analysis.dependencies.walk import Causes
from insightlite.analysis.timeline.figures import figures_of, with_critical_time
from insightlite.wording.pipeline_phrases import cause_text, idleness_text
from tests.helpers.kernels import any_trace, diagnosis_of, flag, scalar_run, tile_loop
from tests.helpers.profiles import NS, select

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def segments(diagnosis):
    timeline = diagnosis.facts.timeline
    return [
        (None if lane == UNEXPLAINED else timeline.lanes[lane].name, start / NS, end / NS)
        for lane, start, end in zip(*diagnosis.facts.path.segments, strict=True)
    ]


@seeded
@given(any_trace)
def test_the_segments_of_any_trace_tile_its_span(tmp_path_factory, text):
    diagnosis = diagnosis_of(tmp_path_factory.getbasetemp() / "any", text)
    (first, last), (lane, start, end) = diagnosis.facts.timeline.span_ps, diagnosis.facts.path.segments
    assert [first, *end] == [*start, last]
    assert (end > start).all()
    assert (np.diff(lane) != 0).all()


@settings(seeded, max_examples=40)
@given(st.integers(4, 12), st.integers(100, 2000), st.integers(100, 2000), st.integers(2, 3))
def test_in_a_steady_state_hidden_work_scores_zero(tmp_path_factory, tiles, load, compute, buffers):
    load += 20 * (abs(load - compute) < 10)  # within the tolerance, either may be the bound
    diagnosis = diagnosis_of(tmp_path_factory.getbasetemp() / "loop", tile_loop(tiles, load, compute, buffers)[0])
    bound, hidden = ("MTE2", "VECTOR") if load > compute else ("VECTOR", "MTE2")
    assert diagnosis.facts.pipe_ps[bound] / NS == pytest.approx(tiles * max(load, compute), abs=4)
    assert diagnosis.facts.pipe_ps[hidden] / NS == pytest.approx(
        min(load, compute), abs=4
    )  # one tile's, to fill or drain


def test_a_serial_loop_alternates(tmp_path):
    assert segments(diagnosis_of(tmp_path, tile_loop(2, 100, 50, buffers=1)[0]))[1:] == [
        ("MTE2", 2, 102),
        ("VECTOR", 102, 152),
        ("MTE2", 152, 252),
        ("VECTOR", 252, 302),
    ]


def test_what_nothing_explains_is_unexplained(tmp_path):
    diagnosis = diagnosis_of(tmp_path, "MTE2 0 100 MOV k.cpp:1 \n VECTOR 400 500 VADD k.cpp:2")
    assert segments(diagnosis) == [("MTE2", 0, 100), (None, 100, 400), ("VECTOR", 400, 500)]
    assert "Only" in diagnosis.findings[0].evidence.template


def test_a_full_queue_holds_the_scalar_unit(tmp_path):
    text = "SCALAR 0 1 ADD \n MTE2 1 300 MOV \n MTE2 300 320 MOV \n SCALAR 301 400 LD_XD"
    assert segments(diagnosis_of(tmp_path, text)) == [("SCALAR", 0, 1), ("MTE2", 1, 301), ("SCALAR", 301, 400)]


def test_the_path_crosses_cores(tmp_path):
    text = """
    core0.cubecore0
      CUBE    0 500 MMAD
      CUBE    1 500 SET_CROSS_CORE
    core0.veccore0
      SCALAR  0 502 WAIT_FLAG_DEV
      VECTOR 502 700 VADD
    """
    assert segments(diagnosis_of(tmp_path, text)) == [("CUBE", 0, 500), ("SCALAR", 500, 502), ("VECTOR", 502, 700)]


def test_the_nth_set_pairs_with_the_nth_wait_of_its_own_flag(tmp_path):
    zero, one = flag("MTE2", "VEC", 0), flag("MTE2", "VEC", 1)
    text = f"""
      MTE2    9 10 SET_FLAG  | {zero}
      MTE2   19 20 SET_FLAG  | {one}
      MTE2   29 30 SET_FLAG  | {zero}
      VECTOR 40 40 WAIT_FLAG | {one}
      VECTOR 50 50 WAIT_FLAG | {zero}
      VECTOR 60 60 WAIT_FLAG | {zero}
    """
    program = diagnosis_of(tmp_path, text).facts.program
    ends = (program.timeline.columns.end_ps[rows] // NS for rows in flag_pairs(program, 0))
    assert sorted(zip(*ends, strict=True)) == [(10, 50), (20, 40), (30, 60)]


def test_critical_time_is_clipped_to_a_selection(tmp_path):
    facts = diagnosis_of(tmp_path, tile_loop(2, 100, 50, buffers=1)[0]).facts
    selection = select(facts.profile, "VECTOR", from_ns=50, to_ns=120)
    costs = with_critical_time(figures_of(facts.profile, facts.attribution, selection), facts.path).lines
    assert ([(line.frame.line, line.critical_ps / NS) for line in costs.lines], costs.path_ps / NS) == ([(3, 18)], 70)


def test_the_tile_loop_has_its_period_and_its_odd_tiles(tmp_path):
    ends = [100, 200, 300, 450, 550, 650]
    text = "SCALAR 0 5 ADD\n" + "".join(
        f"MTE2 {e - 60} {e - 30} ROW\nMTE2 {e - 30} {e - 10} ROW\nMTE3 {e - 10} {e} OUT\n" for e in ends
    )
    loop = diagnosis_of(tmp_path, text + "SCALAR 650 690 END").facts.loop
    assert (loop.tiles, loop.odd_tiles) == (6, [3])
    assert [time / NS for time in (loop.prologue_ps, loop.period_ps, loop.work_per_tile_ps, loop.drain_ps)] == [
        100,
        100,
        50,
        40,
    ]


def test_overlap_is_a_share_of_the_less_busy_pipe(tmp_path):
    (overlap,) = diagnosis_of(tmp_path, "MTE2 0 100 MOV \n VECTOR 90 130 VADD").facts.overlaps
    assert (overlap.time_ps / NS, overlap.share) == (10, 0.25)


def test_a_gap_is_explained_by_the_scalar_code_before_it(tmp_path):
    diagnosis = diagnosis_of(tmp_path, "MTE2 0 10 MOV\n" + scalar_run(0, 100) + "MTE2 500 600 MOV k.cpp:10")
    timeline = diagnosis.facts.timeline
    idle = explain_idle(Causes(diagnosis.facts.program), diagnosis.facts.attribution, 1, 200 * NS)
    assert [idleness_text(timeline, idle), *(cause_text(timeline, idle, cause) for cause in idle.causes)] == [
        "MTE2 was idle for 490 ns until MOV",
        "after 98 scalar instructions, 490 ns",
    ]


def test_an_instruction_that_goes_to_two_pipes_keeps_its_place_in_the_program(tmp_path):
    text = "".join(
        f"SCALAR {t} {t + 1} ADD@0x10 \n SCALAR {t + 1} {t + 2} SUB@0x18 \n"
        f"MTE1 {t + 3} {t + 5} MOV_SPR_XN@0x14 \n MTE2 {t + 4} {t + 6} MOV_SPR_XN@0x14 \n"
        for t in (0, 2, 4)
    )
    instructions = diagnosis_of(tmp_path, text).facts.causes.graph(0, lambda: None).instructions
    assert [instructions.queue_names[queue] for queue in instructions.queue] == ["SCALAR", "MTE2", "MTE1", "SCALAR"] * 3
