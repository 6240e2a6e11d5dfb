import csv
import json
import os
import re
import shutil
import subprocess
from collections import defaultdict
from itertools import pairwise

import pytest

from insightlite.support.errors import InputError
from insightlite.support.files import save
from tests.helpers.boards import counter_blocks, roofline, write_board, write_csvs
from tests.helpers.kernels import tile_loop
from tests.helpers.profiles import write, write_container
from tests.helpers.systems import markup_name

SCRIPT = "<script>document.title='run'</script>"
HOSTILE = 'MTE2 0 900 =cmd()<script>x</script> <script>k.cpp:1 | @SUM(1),"a"\nSCALAR 0 10 ADD <script>k.cpp:2'


@pytest.fixture
def hostile(tmp_path):
    return write_container(
        tmp_path / markup_name("script"), HOSTILE, {"<script>k.cpp": f"=1+1 {SCRIPT}\n<img src=http://a.invalid/>"}
    )


def exported(run, path, folder, *options):
    assert run("export", path, "-o", folder / "t.json", *options).status == 0
    return json.loads((folder / "t.json").read_text("utf-8"))


def test_events_as_csv_and_json_hold_the_same_and_text_stays_text(run, hostile, tmp_path):
    assert run("export", hostile, "-o", tmp_path / "t.csv", "--pipe", "MTE2").status == 0
    (row,), (entry,) = (
        csv.DictReader((tmp_path / "t.csv").open()),
        exported(run, hostile, tmp_path, "--pipe", "MTE2")["rows"],
    )
    assert (entry["name"], entry["operands"], entry["duration_us"], entry["line"]) == (
        "=cmd()<script>x</script>",
        '@SUM(1),"a"',
        0.9,
        1,
    )
    assert row == {key: "'" * (key in ("name", "operands")) + str(value) for key, value in entry.items()}


@pytest.mark.parametrize("table", ["events", "pipes", "lines", "instructions", "addresses"])
def test_each_table_of_a_selection_counts_the_summarys_instructions(run, samples, tmp_path, table):
    path, selection = samples / "add-clean", ("--pipe", "MTE2", "--from-us", 10, "--to-us", 14)
    rows, count = (
        exported(run, path, tmp_path, "--table", table, *selection)["rows"],
        run("summary", path, "--json", *selection).json["instructions"],
    )
    if table == "lines":
        assert [row["time_us"] for row in rows] == [
            x["time_us"] for x in run("lines", path, "--json", *selection).json["lines"]
        ]
    else:
        assert sum(row.get("instructions", 1) for row in rows) == count > 0


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("pipes", {"core": "block0.cube0", "pipe": "CUBE", "span_us": 100, "busy_us": 25, "ratio": 0.25}),
        ("cores", {"name": "block0.cube0", "span_us": 100, "stub": False}),
        ("loads", {"name": "block0.cube0", "time_us": 100}),
        ("memory", {"from": "L2", "to": "UB", "requests": 8192, "bytes": 8192 * 128}),
        ("roofline", {"ops_per_byte": 10, "tops": 5}),
        ("counters", {"name": "aic_cube_time", "unit": "us", "block": 0, "value": 25}),
        ("counter-means", {"name": "aic_cube_ratio", "unit": "fraction", "mean": 0.25, "min": 0.25, "max": 0.25}),
    ],
)
def test_the_tables_of_a_board(run, tmp_path, table, expected):
    sub_blocks = {(0, "cube0"): (100, {"CUBE": 25, "MTE2": 60})}
    board = write_board(tmp_path / "b", {**counter_blocks(sub_blocks), 0x0D: roofline((10, 5))})
    write_csvs(tmp_path / "b", sub_blocks)
    rows = exported(run, tmp_path / "b" if board.is_file() else board, tmp_path, "--table", table)["rows"]
    assert pytest.approx(expected) in [{key: row[key] for key in expected} for row in rows]


def test_a_table_that_the_run_lacks_is_refused_and_writes_nothing(run, tmp_path):
    outcome = run("export", write_board(tmp_path / "b"), "--table", "events", "-o", tmp_path / "t.csv")
    assert outcome.status == 2 and "no timeline" in outcome.err and not (tmp_path / "t.csv").exists()


def test_the_profile_itself_is_not_replaced(run, hostile):
    assert run("export", hostile.parent, "--format", "json", "-o", hostile).status == 2
    assert run("summary", hostile).status == 0


def test_a_failed_write_harms_nothing(tmp_path):
    def pieces():
        yield b"half"
        raise OSError(28, "No space left on device")

    target = write(tmp_path / "out" / "t.csv", "old")
    with pytest.raises(InputError, match=r"t\.csv: No space left"):
        save(target, pieces())
    assert (list(target.parent.iterdir()), target.read_text("utf-8")) == ([target], "old")


def test_a_trace_has_every_slice_and_arrow_and_no_overlap_on_a_thread(run, samples, tmp_path):
    events, threads = (
        exported(run, samples / "add-printf", tmp_path, "--format", "perfetto")["traceEvents"],
        defaultdict(list),
    )
    for event in (event for event in events if event["ph"] == "X" and event["cat"] != "note"):
        threads[event["tid"]].append((round(event["ts"] * 1000), round((event["ts"] + event["dur"]) * 1000)))
    assert sum(map(len, threads.values())) == run("summary", samples / "add-printf", "--json").json["instructions"]
    assert all(a[1] <= b[0] for spans in threads.values() for a, b in pairwise(sorted(spans)))
    assert [sum(event["ph"] == phase for event in events) for phase in "sf"] == [96, 96]


@pytest.mark.skipif(
    not shutil.which("trace_processor_shell"), reason="Perfetto's trace_processor_shell is not on the PATH"
)
@pytest.mark.parametrize("sample", ["add-printf", "matmul-scalar"])
def test_perfetto_loses_nothing_and_turns_no_arrow(run, samples, tmp_path, sample):
    events = exported(run, samples / sample, tmp_path, "--format", "perfetto")["traceEvents"]
    query = """select (select count(*) from slice where category != 'arrow'),
        (select count(*) from flow join slice a on a.id = slice_out join slice b on b.id = slice_in
            where a.name like 'set%' and b.name like 'wait%'),
        (select sum(value) from stats where severity != 'info')"""
    command = ["trace_processor_shell", "-q", write(tmp_path / "q.sql", query), tmp_path / "t.json"]
    counts = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()[-1]
    assert counts == "{},{},0".format(*(sum(event["ph"] == phase for event in events) for phase in "Xs"))


def test_a_report_has_its_parts_and_no_address(run, samples, tmp_path):
    assert run("report", samples / "add-printf", "-o", tmp_path / "r.html").status == 0
    page = (tmp_path / "r.html").read_text("utf-8")
    for part in ("SCALAR bounds this kernel", "Debug printing is left on", "data:image/png", "98.6%", "printf"):
        assert part in page
    assert {address[:5] for address in re.findall(r'(?:src|href)="([^"]*)', page)} == {"data:"}


def test_a_reports_size_does_not_follow_the_events(run, tmp_path):
    sizes = []
    for tiles in (200, 4000):
        run("report", write_container(tmp_path / str(tiles), tile_loop(tiles)[0]), "-o", tmp_path / "r.html")
        sizes.append((tmp_path / "r.html").stat().st_size)
    assert sizes[1] < 1.2 * sizes[0]


def test_a_board_report_has_its_charts(run, tmp_path):
    board = write_board(tmp_path / "b", {**counter_blocks(name=SCRIPT), 0x0D: roofline((10, 5))})
    for options, parts in (
        ((), ("Load across cores", "Memory paths", "<circle")),
        (("--baseline", board), ("No change", "<circle")),
    ):
        assert run("report", board, "-o", tmp_path / "r.html", *options).status == 0
        page = (tmp_path / "r.html").read_text("utf-8")
        assert all(part in page for part in parts) and "<script" not in page


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the PATH")
@pytest.mark.parametrize("is_comparison", [False, True])
def test_in_a_browser_a_profiles_text_stays_text(run, hostile, tmp_path, is_comparison):
    slower = write_container(tmp_path / "b", HOSTILE.replace("900", "990"), {"<script>k.cpp": f"=1+2 {SCRIPT}"})
    run("report", hostile, "-o", tmp_path / "r.html", *["--baseline", slower] * is_comparison)
    flags = "--headless --disable-gpu --disable-quic --no-first-run"
    flags += " --disable-background-networking --disable-component-update --disable-sync --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)  # it will not start as root otherwise
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'browser'}", (tmp_path / "r.html").as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    elements = re.findall(r"<(\w+)", re.sub(r'"[^"]*"', "", page))
    assert "&lt;script&gt;" in page and "table" in elements and "script" not in elements
    assert elements.count("img") == 2 * (1 + is_comparison)
