import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from insightlite.analysis.compare.source_diff import Edit, diff_files
from insightlite.support.errors import never_cancel
from tests.helpers.boards import counter_blocks, roofline, write_board
from tests.helpers.kernels import scalar_run, tile_loop
from tests.helpers.profiles import write_container


def pairs(before, after):
    (diff,) = diff_files({"k.cpp": "\n".join(before)}, {"k.cpp": "\n".join(after)}, never_cancel)
    return [(pair.after, pair.edit.value) for pair in (diff.pair_of(n + 1, False) for n in range(len(before)))]


def test_lines_are_paired_by_text():
    before = ["Load(x, tile);", "printf(tile);", "Add(z, x, y, 128);", "Store(z, tile);", "Free(x);"]
    after = ["// new", "Free(x);", "  Load(x,tile);", "Add(z, x, y, 256);", "Store(z, tile);"]
    assert pairs(before, after) == [(3, "same"), (None, "removed"), (4, "edited"), (5, "same"), (2, "moved")]


@settings(derandomize=True, deadline=None)
@given(*[st.lists(st.sampled_from(["}", "{", "Load(x, 1);", "Load(x, 2);", "Store(everything);"]), min_size=1)] * 2)
def test_a_diff_has_every_line_once_and_in_order(before, after):
    (diff,) = diff_files({"k": "\n".join(before)}, {"k": "\n".join(after)}, never_cancel)
    for side, lines in enumerate((before, after)):
        assert [row[side] for row in diff.rows if row[side]] == list(range(1, len(lines) + 1))
    for number in range(1, len(before) + 1):
        pair = diff.pair_of(number, False)
        assert pair.after is None or diff.pair_of(pair.after, True) == pair
        assert pair.edit not in (Edit.SAME, Edit.MOVED) or before[number - 1] == after[pair.after - 1]


def test_files_are_paired_across_a_move_and_a_renaming():
    before = {
        "/a/op/cube/k.h": "cube();",
        "/a/op/vec/k.h": "vec();",
        "/a/old.cpp": "one();\ntwo();",
        "/a/gone.h": "x();",
    }
    after = {"C:\\b\\vec\\k.h": "vec2();", "C:\\b\\cube\\k.h": "cube2();", "/b/new.cpp": "one();\ntwo();\nthree();"}
    assert {diff.before_file: diff.after_file for diff in diff_files(before, after, never_cancel)} == {
        "/a/op/cube/k.h": "C:\\b\\cube\\k.h",
        "/a/op/vec/k.h": "C:\\b\\vec\\k.h",
        "/a/old.cpp": "/b/new.cpp",
        "/a/gone.h": None,
    }


def test_the_removed_printf_leads_and_moved_lines_are_paired(run, samples):
    result = run("compare", samples / "add-printf", samples / "add-clean", "--json").json
    first, second = result["lines"][:2]
    assert (first["before_line"], first["after_line"], first["after_us"], first["edit"]) == (28, None, 0, "removed")
    assert (second["before_line"], second["after_line"]) == (37, 42)
    assert [line["after_line"] for line in result["lines"] if line["before_line"] == 24] == [30]  # the loop, edited
    assert [line["before_line"] for line in result["lines"] if line["after_line"] is None] == [28]
    assert result["speedup"] == result["before_us"] / result["after_us"] == pytest.approx(3.03, abs=0.01)
    assert [(finding["status"], finding["rule"]) for finding in result["findings"]] == [("fixed", "debug-print")]
    on_path = sum(pipe["after_us"] - pipe["before_us"] for pipe in result["critical_path"])
    assert on_path == pytest.approx(result["after_us"] - result["before_us"])
    assert result["warnings"] == []


def test_a_line_whose_cost_vanished_leads_though_its_text_stayed(run, tmp_path):
    text = "load();\nprintf();\n"
    before = write_container(
        tmp_path / "a", "MTE2 0 100 MOV /x/k.cpp:1\nSCALAR 100 900 ST /x/k.cpp:2", {"/x/k.cpp": text}
    )
    after = write_container(tmp_path / "b", "MTE2 0 100 MOV /y/k.cpp:2", {"/y/k.cpp": "// top\n" + text})
    lines = run("compare", before, after, "--json").json["lines"]
    assert [(x["before_line"], x["after_line"], x["before_us"], x["after_us"]) for x in lines] == [
        (2, 3, 0.8, 0),
        (1, 2, 0.1, 0.1),
    ]


def test_a_run_against_itself_shows_no_change(run, samples):
    path = samples / "matmul-scalar"
    result = run("compare", path, path, "--json", "--fail-slower", 0).json
    rows = [row for table in ("lines", "pipes", "waits", "cores", "instructions") for row in result[table]]
    assert len(rows) > 40 and all(row["before_us"] == row["after_us"] for row in rows)
    assert (result["speedup"], {finding["status"] for finding in result["findings"]}) == (1, {"unchanged"})
    assert "No change" in run("compare", path, path).out


def test_a_finding_that_is_only_hidden_is_not_called_fixed(run, tmp_path):
    serial = write_container(tmp_path / "a", tile_loop(buffers=1, compute=900)[0])
    printing = tile_loop(buffers=1, compute=900, start=50_000)[0].partition("\n")[2]
    printing = write_container(
        tmp_path / "b", scalar_run(1, 1000, "ST", "k.cpp:9", 50) + printing, {"k.cpp": "\n" * 8 + 'printf("x");'}
    )
    statuses = {
        finding["rule"]: finding["status"] for finding in run("compare", serial, printing, "--json").json["findings"]
    }
    assert (statuses["debug-print"], statuses["no-overlap"]) == ("new", "unknown")


def test_runs_that_are_not_comparable_are_warned_of(run, samples, tmp_path):
    def warnings(*paths):
        return " ".join(run("compare", *paths, "--json").json["warnings"])

    boards = [write_board(tmp_path / soc, counter_blocks(soc=soc)) for soc in ("Ascend910B1", "Ascend910B4")]
    bare = write_container(tmp_path / "bare", "MTE2 0 9 MOV k.cpp:1")
    assert "different chips" in warnings(*boards)
    assert "different kinds" in warnings(boards[0], samples / "add-clean")
    assert "clocks differ: 1800 and 1850" in warnings(samples / "add-clean", samples / "matmul-scalar")
    assert "different cores: 1 before, 3 after" in warnings(samples / "add-clean", samples / "matmul-scalar")
    assert "paired by number" in warnings(bare, bare)


def test_every_figure_of_a_board_has_its_change(run, tmp_path):
    paths = [
        write_board(tmp_path / str(time), {**counter_blocks(duration_us=time), 0x0D: roofline((10, tops))})
        for time, tops in ((150, 5), (125, 6))
    ]
    result = run("compare", *paths, "--json").json
    figures = {(f["table"], f["name"]): (f["before"], f["after"]) for f in result["figures"]}
    assert (result["speedup"], figures["Basic facts", "Duration"]) == (1.2, (150, 125))
    assert (0.25, 0.3) in [values for (table, _), values in figures.items() if table == "Roofline"]
    for table in run("details", paths[0], "--json").json["tables"]:
        for figure in table["figures"]:
            assert (table["name"], figure["name"]) in figures or figure["unit"] == "text" or not any(figure["by_block"])


def test_the_real_gemv_layouts_compare(run, shared):
    result = run("compare", shared / "real/gemv-column-board", shared / "real/gemv-row-board", "--json").json
    assert (result["before_us"], result["after_us"]) == pytest.approx((494.2, 269.2), abs=0.1)
    assert ("fixed", "few-cores") in [(finding["status"], finding["rule"]) for finding in result["findings"]]


@pytest.mark.parametrize(("after_ns", "status"), [(900, 0), (1050, 0), (1051, 1)])
def test_the_gate(run, tmp_path, after_ns, status):
    paths = [write_container(tmp_path / name, f"MTE2 0 {ns} MOV") for name, ns in (("a", 1000), ("b", after_ns))]
    assert run("compare", *paths, "--fail-slower", "5%").status == status


def test_a_series_marks_regressions_and_gates_its_last_step(run, tmp_path):
    for day, ns in enumerate((1000, 500, 800, 790), 1):
        write_container(tmp_path / f"OPPROF_2026010{day}000000_X" / "simulator", f"MTE2 0 {ns} MOV")
    series = run("compare", tmp_path, "--json", "--fail-slower", 5).json["series"]
    assert [(step["speedup"], step["regression"]) for step in series[:3]] == [(1, False), (2, False), (1.25, True)]
    assert run("compare", tmp_path).out.count("REGRESSION") == 1


def test_the_gate_fails_even_if_nobody_reads_the_output(samples):
    command = [
        sys.executable,
        "-u",
        "-m",
        "insightlite",
        "compare",
        samples / "add-clean",
        samples / "add-printf",
        "--fail-slower",
        "5",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.close()
    assert process.returncode == 1


def test_the_gate_does_not_pass_what_it_cannot_compare(run, samples, tmp_path):
    assert run("compare", write_board(tmp_path), samples / "add-clean", "--fail-slower", 5).status == 2


def test_a_failed_run_is_a_row_of_its_series(run, samples, tmp_path):
    failed = write_container(tmp_path, "CACHEMISS 0 1 miss")
    outcome = run("compare", samples / "add-printf", failed, samples / "add-clean")
    assert outcome.status == 0 and "FAILED" in outcome.out and "3.03×" in outcome.out


def test_it_does_not_guess_among_kernels(run, samples):
    outcome = run("compare", samples, samples / "add-clean")
    assert outcome.status == 2 and "several kernels" in outcome.err
