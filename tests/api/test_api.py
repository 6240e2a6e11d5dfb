import subprocess
import sys

import pandas as pd
import pytest

import insightlite
from tests.helpers.boards import write_board
from tests.helpers.profiles import write, write_container


def records(frame, keys):
    return [{key: None if pd.isna(row[key]) else row[key] for key in keys} for row in frame.to_dict("records")]


def test_it_gives_the_command_lines_numbers(run, samples):
    path = samples / "matmul-scalar"
    profile, options = insightlite.load(path), ("--core", "core0.cubecore0", "--from-us", 10, "--json")
    lines, summary = run("lines", path, *options).json["lines"], run("summary", path, *options).json
    assert records(profile.lines(core="core0.cubecore0", from_us=10), lines[0]) == lines
    assert list(profile.pipes(core="core0.cubecore0", from_us=10).ratio) == [
        p["ratio"] for p in summary["cores"][0]["pipes"]
    ]
    assert len(profile.events(core="core0.cubecore0", from_us=10)) == summary["instructions"]
    assert list(profile.findings().gain_us) == [f["gain_us"] for f in run("diagnose", path, "--json").json["findings"]]
    assert profile.duration_us == run("summary", path, "--json").json["duration_us"]


def test_a_comparison_gives_the_command_lines_numbers(run, samples):
    paths = samples / "add-printf", samples / "add-clean"
    change, document = insightlite.compare(insightlite.load(paths[0]), paths[1]), run("compare", *paths, "--json").json
    assert change.speedup == document["speedup"]
    for table in ("lines", "findings", "pipes", "waits", "cores", "instructions"):
        assert records(getattr(change, table)(), document[table][0]) == document[table]
    assert change.figures().empty and list(change.kernels())[:3] == ["name", "before_us", "after_us"]


def test_a_selection_keeps_the_findings_that_it_touches(samples):
    profile = insightlite.load(samples / "add-printf")
    assert (len(profile.findings(pipe="SCALAR")), len(profile.findings(pipe="MTE3"))) == (1, 0)


def test_what_is_not_known_is_missing(tmp_path):
    profile = insightlite.load(write_container(tmp_path, "MTE2 0 9 MOV"))
    assert profile.events().line.isna().all()
    assert profile.lines().empty and profile.lines().time_us.dtype == float


def test_bad_input_raises_the_one_exception(samples, tmp_path):
    profile = insightlite.load(samples / "add-clean")
    for attempt in (
        lambda: insightlite.load(tmp_path / "nothing"),
        lambda: insightlite.load(write(tmp_path / "trace.json", "{")),
        lambda: insightlite.load(None),
        lambda: insightlite.load(samples / "add-clean", clock_mhz=0),
        lambda: insightlite.load(write_board(tmp_path / "board")).events(),
        lambda: insightlite.compare(samples, profile),
        lambda: profile.events(pipe="NONE"),
        lambda: profile.lines(from_us=float("nan")),
        lambda: profile.report(tmp_path / "no" / "r.html"),
    ):
        with pytest.raises(insightlite.InputError):
            attempt()


def test_a_notebook_gets_a_summary_and_a_picture_without_qt(samples):
    script = (
        "import sys, insightlite; p = insightlite.load(sys.argv[1]); "
        "print(p._repr_html_(), insightlite.compare(p, p)._repr_html_()); assert 'PySide6' not in sys.modules"
    )
    shown = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script, samples / "add-printf"], capture_output=True, check=True
    ).stdout.decode()
    assert "SCALAR bounds" in shown and "No change" in shown and "data:image/png" in shown and "<html" not in shown
