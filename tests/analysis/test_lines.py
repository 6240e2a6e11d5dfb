import pytest

from insightlite.analysis.timeline import selected
from insightlite.analysis.timeline.figures import line_costs_of_core
from insightlite.analysis.timeline.highlight import highlight_of
from insightlite.model.code import Frame
from tests.helpers.profiles import NS, figures, line_table, read, select, write_container

KERNEL = """
core0.veccore0
  SCALAR   0   4  MOV        /build/auto_gen/wrap.cpp:9
  SCALAR   4  10  ADD        k.cpp:3 k.cpp:20
  MTE2    10  50  MOV_IN     LIB/copy.h:7 k.cpp:5 k.cpp:20
  MTE2    20  80  MOV_IN     LIB/copy.h:7 k.cpp:6 k.cpp:20
  VECTOR  10  80  WAIT_FLAG  LIB/queue.h:2 k.cpp:8 k.cpp:20
  VECTOR  80  90  VADD       LIB/add.h:4 k.cpp:9 k.cpp:20
core0.veccore1
  VECTOR   0  15  VADD       LIB/add.h:4 k.cpp:9 k.cpp:20
"""
REAL_CALL = """
  SCALAR   0   5  ST    LIB/print.h:1
  SCALAR   5  10  ADD   k.cpp:3
  SCALAR  10  12  CALL  k.cpp:4
  SCALAR  12  60  ST    LIB/print.h:1
  SCALAR  60  62  CALL  k.cpp:7
  SCALAR  62  70  ST    LIB/print.h:1
"""
CORES = ["core0.veccore0", "core0.veccore1"]


@pytest.fixture
def profile(tmp_path):
    table = line_table(CORES, {"k.cpp:9": ([1, 1], [11, 16]), "k.cpp:5": ([1, 0], [2**31 - 1, 0])})
    return read(write_container(tmp_path, KERNEL, table=table)).with_clock(1000)


def by_number(costs):
    return {line.frame.line: line for line in costs.user_lines}


def test_own_time_goes_to_the_innermost_user_line(profile):
    ranked = [(line.frame.line, line.time_ps / NS, line.wait_ps / NS) for line in figures(profile).lines.user_lines]
    assert ranked == [(5, 40, 0), (6, 30, 0), (9, 25, 0), (3, 6, 0), (8, 0, 70), (20, 0, 0)]


def test_cycles_come_from_the_table_and_else_from_the_events(profile):
    lines = by_number(figures(profile).lines)
    assert (lines[9].cycles, lines[9].from_table) == (27, True)
    assert (lines[20].cycles, lines[20].instructions, lines[20].from_table) == (6 + 40 + 60 + 70 + 10 + 15, 6, False)
    assert lines[5].is_capped


def test_a_selection_counts_from_the_events(profile):
    costs = figures(profile, select(profile, "MTE2", from_ns=40, to_ns=70)).lines
    assert [(line.frame.line, line.time_ps / NS, line.cycles) for line in costs.user_lines[:2]] == [
        (6, 20, 30),
        (5, 10, 10),
    ]
    assert costs.top == Frame("k.cpp", 6)


def test_one_core_has_its_own_column_of_the_table(profile):
    assert by_number(line_costs_of_core(profile, figures(profile), 1))[9].cycles == 16


def test_generated_code_has_no_line_to_jump_to(profile):
    assert figures(profile, select(profile, "SCALAR", from_ns=0, to_ns=3)).lines.top is None


def test_without_a_clock_cycles_are_missing_not_zero(tmp_path):
    assert {line.cycles for line in figures(read(write_container(tmp_path, KERNEL))).lines.lines} == {None}


def test_names_are_ranked_with_count_total_and_max(profile):
    totals = figures(profile).by_name
    assert profile.timeline.sites.names[totals.key[0]] == "MOV_IN"
    assert (totals.instructions[0], totals.total_ps[0] / NS, totals.longest_ps[0] / NS) == (2, 100, 60)


def test_a_real_call_goes_to_the_user_line_that_ran_last(tmp_path):
    result = figures(read(write_container(tmp_path, REAL_CALL)))
    ranked = [(line.frame.line, line.time_ps / NS, line.inferred_ps / NS) for line in result.lines.user_lines]
    assert ranked == [(4, 50, 48), (7, 10, 8), (3, 5, 0)]
    assert highlight_of(result.attribution, Frame("k.cpp", 4)).instructions == 2


def test_the_block_size_changes_no_figure(samples, monkeypatch):
    profile = read(samples / "add-printf")
    selection = select(profile, "SCALAR", "MTE2", from_ns=3000, to_ns=9000)
    whole = figures(profile, selection).lines.lines
    monkeypatch.setattr(selected, "_BLOCK_ROWS", 7)
    assert whole
    assert figures(profile, selection).lines.lines == whole
