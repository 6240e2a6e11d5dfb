import pytest

from insightlite.analysis.timeline.pipes import summarise
from insightlite.model.selection import EVERYTHING
from tests.helpers.profiles import NS, read, select, write_container

KERNEL = """
core0.veccore0
  SCALAR      0  10  ADD
  SCALAR      5  20  LD
  MTE2       10  60  MOV_OUT_TO_UB
  MTE2       60  61  SET_FLAG
  VECTOR     12  70  WAIT_FLAG
  VECTOR     60 100  VADD
  CACHEMISS   0 500  0x1000
core0.veccore1
  VECTOR     20  70  VADD
core1.veccore0
  SCALAR      0  30  ADD
  VECTOR     30  32  MOVEMASK
"""


@pytest.fixture
def profile(tmp_path):
    return read(write_container(tmp_path, KERNEL))


def in_ns(pipes):
    return {p.name: (p.instructions, p.busy_ps / NS, p.wait_ps / NS, p.idle_ps / NS) for p in pipes}


def test_busy_is_a_union_and_waiting_yields_to_work(profile):
    core = summarise(profile.timeline, EVERYTHING).cores[0]
    assert in_ns(core.pipes) == {"SCALAR": (2, 20, 0, 80), "MTE2": (2, 50, 0, 50), "VECTOR": (2, 40, 48, 12)}
    assert core.busy_ps == 100 * NS


def test_notes_are_in_no_total(profile):
    summary = summarise(profile.timeline, EVERYTHING)
    assert (summary.duration_ps, summary.instructions) == (100 * NS, 9)


def test_the_kernel_ratio_leaves_out_stubs_and_cores_without_the_pipe(profile):
    summary = summarise(profile.timeline, EVERYTHING)
    assert [core.is_stub for core in summary.cores] == [False, False, True]
    assert {pipe.name: pipe.ratio for pipe in summary.pipes} == {"SCALAR": 0.2, "MTE2": 0.5, "VECTOR": 90 / 150}


def test_a_side_sums_its_working_cores(profile):
    summary = summarise(profile.timeline, EVERYTHING)
    assert [(side.name, side.pipes) for side in summary.sides] == [("vector", summary.pipes)]


def test_a_selection_clips_times_and_spans(profile):
    summary = summarise(profile.timeline, select(profile, "VECTOR", from_ns=50, to_ns=80))
    assert [in_ns(core.pipes) for core in summary.cores] == [{"VECTOR": (2, 20, 10, 0)}, {"VECTOR": (1, 20, 0, 0)}]
    assert summary.duration_ps == 30 * NS


def test_an_instruction_that_only_touches_the_range_is_outside(profile):
    assert summarise(profile.timeline, select(profile, "MTE2", from_ns=61, to_ns=90)).instructions == 0


def test_a_core_with_a_thousand_scalar_instructions_is_no_stub(tmp_path):
    def core(name, count):
        return "\n".join([name, *(f"SCALAR {i} {i + 1} ADD" for i in range(count)), ""])

    profile = read(write_container(tmp_path, core("core0.veccore0", 999) + core("core1.veccore0", 1000)))
    assert [group.is_stub for group in profile.timeline.groups] == [True, False]
