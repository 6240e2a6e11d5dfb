"""Sides, cores that are alike, the chip's limits, listings and partners."""

from pathlib import Path

import pytest

from insightlite.analysis.timeline.alike import likeness_of
from insightlite.analysis.timeline.listing import listing_of
from insightlite.analysis.timeline.pipes import summarise
from insightlite.model.run import Run
from insightlite.model.selection import EVERYTHING
from insightlite.output.charts.core_map import map_of_trace
from insightlite.output.listing_text import listing_text
from insightlite.readers.discovery.partners import partner_beside
from insightlite.readers.discovery.search import find_runs
from insightlite.support.errors import never_cancel
from insightlite.wording import limit_phrases
from insightlite.wording.phrases import titles_of
from tests.helpers.boards import counter_blocks, write_board, write_csvs
from tests.helpers.kernels import many_cores, nested_loops
from tests.helpers.profiles import read, write_container


def test_cores_that_are_alike_share_a_class_and_a_late_one_is_odd(tmp_path):
    timeline = read(write_container(tmp_path, many_cores(late=5))).timeline
    likeness, names = likeness_of(timeline), [group.name for group in timeline.groups]
    assert sorted(map(len, likeness.classes)) == [1, 24, 47]
    assert [names[core] for core in likeness.odd] == ["core5.veccore1"]
    assert [names[core] for core in likeness.leaders] == ["core5.veccore1", "core5.cubecore0"]


def test_parts_that_are_numbered_through_the_chip_share_the_rows_of_the_map(tmp_path):
    text = "".join(f"core{i // 2}.veccore{i} \n VECTOR 0 100 VADD \n" for i in range(8))
    timeline = read(write_container(tmp_path, text)).timeline
    shown = map_of_trace(timeline, summarise(timeline, EVERYTHING))
    assert {row.part for row in shown.rows} == {"vector0", "vector1"} and shown.values.sum() == 16


def test_sides_are_not_pooled_and_the_verdict_names_side_and_core(run, samples):
    sides = run("summary", samples / "matmul-scalar", "--json").json["sides"]
    scalar = {side["side"]: next(p["ratio"] for p in side["pipes"] if p["name"] == "SCALAR") for side in sides}
    assert scalar == {"cube": pytest.approx(0.73, abs=0.01), "vector": pytest.approx(0.10, abs=0.01)}
    text = " ".join(run("diagnose", samples / "matmul-scalar").out.split())
    assert "the cube side, on core0.cubecore0" in text and "SCALAR (cube) 63%" in text


def test_a_comparison_shows_sides_and_its_document_keeps_the_bare_names(run, samples):
    pair = samples / "matmul-scalar", samples / "matmul-scalar"
    document = run("compare", *pair, "--json").json
    assert "SCALAR" in [row["name"] for row in document["pipes"]]
    assert {"cube.SCALAR", "vector.SCALAR"} <= {row["name"] for row in document["pipes_by_side"]}


def test_stubs_are_in_no_ranking_unless_they_are_all_that_is_selected(run, tmp_path):
    path = write_container(tmp_path, "VECTOR 0 100 VADD \n core1.veccore0 \n SCALAR 0 90 LD")
    names = ("export", path, "--table", "instructions", "-o", "-")
    assert "\nLD," not in run(*names).out
    assert "\nLD," in run(*names, "--core", "core1").out


def test_loops_are_bracketed_with_their_turns_and_a_return_is_no_loop(tmp_path):
    listing = listing_of(read(write_container(tmp_path, nested_loops())), never_cancel)
    assert [(loop.first, loop.last, loop.turns, loop.entries) for loop in listing.loops] == [
        (0, 6, 3, 1),
        (1, 5, 12, 3),
    ]
    lines = listing_text(listing).split("\n")
    assert "│┌ VADD" in lines[1] and "12 turns in 3 runs" in lines[1] and "│└ JUMPC" in lines[5]


def limits_of(run, path):
    return {limit["name"]: limit for limit in run("details", path, "--json").json["limits"]}


def test_a_real_gemv_is_set_against_the_chips_peaks(run, shared):
    path = shared / "real/gemv-row-board"
    limits = limits_of(run, path)
    assert limits["L2"]["tera_per_s"] == pytest.approx(1.35, abs=0.01)
    assert (limits["GM"]["peak_tera_per_s"], round(limits["GM"]["share"], 2)) == (1.75, 0.31)
    text = run("details", path).out
    assert "40% of it from GM" in text and "Go on" in text and "estimated from its counters" in text


def test_our_count_of_operations_equals_the_collectors(run, shared):
    path = shared / "real/flash-attention-roofline"
    limits, roofline = limits_of(run, path), run("details", path, "--json").json["roofline"]
    stated = next(point for point in roofline["points"] if point["path"] == "HBM Read + Write")
    assert limits["cube"]["tera_per_s"] + limits["vector"]["tera_per_s"] == pytest.approx(stated["tops"], rel=1e-3)
    assert limits["cube"]["peak_tera_per_s"] + limits["vector"]["peak_tera_per_s"] == pytest.approx(stated["peak_tops"])
    assert not roofline["derived"]


def test_no_peak_is_claimed_for_a_chip_that_is_not_known(run, tmp_path):
    limits = limits_of(run, write_board(tmp_path, counter_blocks(soc="Ascend999")))
    assert limits["L2"]["amount"] > 0 and all(limit["peak_tera_per_s"] is None for limit in limits.values())


def test_near_a_peak_the_advice_is_to_stop(tmp_path):
    board = read(write_board(tmp_path)).board
    assert limit_phrases.advice(board).startswith("Go on")
    board.limits[0] = board.limits[0]._replace(rate=0.9 * board.limits[0].peak)
    assert limit_phrases.advice(board).startswith("Stop")


def test_a_counter_of_the_container_is_not_listed_again_by_its_csv_name(tmp_path):
    write_csvs(write_board(tmp_path))
    board = read(tmp_path).board
    every, distinct = (
        {f.name for table in tables for f in table.fields} for tables in (board.tables, board.distinct_tables)
    )
    assert "aiv_mte2_ratio" in every - distinct and "MTE2: cycle" in distinct


@pytest.mark.parametrize(
    ("board", "simulator", "are_paired"),
    [
        ("add/OPPROF_1", "add/OPPROF_2/simulator", True),
        ("add_board/OPPROF_1", "add-sim/OPPROF_2/simulator", True),
        ("add/board", "add/sim", True),
        ("add/OPPROF_1", "mul/OPPROF_2/simulator", False),
    ],
)
def test_runs_that_lie_side_by_side_are_partners(tmp_path, board, simulator, are_paired):
    write_board(tmp_path / board)
    write_container(tmp_path / simulator, "VECTOR 0 9 VADD")
    first, second = (find_runs(tmp_path / path).newest for path in (board, simulator))
    found = [partner_beside(each, never_cancel) for each in (first, second)]
    assert [each and each.path for each in found] == ([second.path, first.path] if are_paired else [None, None])


def test_titles_are_told_apart_by_a_near_folder_or_the_time_and_never_by_a_far_one():
    def titles(*paths):
        return titles_of([Run(Path(path), "board", "add", 0) for path in paths])

    assert titles("/a/v1/OPPROF_20260101120000_X", "/a/v2/OPPROF_20260101130000_Y") == ["v1", "v2"]
    far = "/work/x/y/out/OPPROF_20260101120000_X", "/root/x/y/out/OPPROF_20260101130000_Y"
    assert titles(*far) == ["add 01-01 12:00:00", "add 01-01 13:00:00"]
    assert titles("/work/x/y/out", "/root/x/y/out") == ["add (1)", "add (2)"]
