import json
import subprocess
import sys

import pytest

from insightlite.cli import terminal
from tests.helpers.profiles import write, write_container, write_run

KERNEL = """
core0.veccore0
  SCALAR  1000  3000  ADD        k.cpp:1
  VECTOR  1000  3000  WAIT_FLAG  k.cpp:2
  VECTOR  3000  5000  VADD       k.cpp:2
core1.veccore0
  VECTOR  1000  2000  VADD       k.cpp:2
"""


@pytest.fixture
def path(tmp_path):
    return write_run(tmp_path / "add", KERNEL, sources={"k.cpp": "int a;\nAdd(z, x, y);\n"})


def picked(entry, keys):
    return tuple(entry[key] for key in keys.split())


def test_the_figures_of_a_summary(run, path):
    summary = run("summary", path, "--json").json
    core = summary["cores"][0]
    assert picked(summary, "kind name duration_us clock_mhz instructions") == ("simulator", "add", 4, None, 4)
    assert picked(core, "name span_us stub utilisation") == ("core0.veccore0", 4, False, 1)
    assert [picked(pipe, "name instructions busy_us wait_us idle_us ratio") for pipe in core["pipes"]] == [
        ("SCALAR", 1, 2, 0, 2, 0.5),
        ("VECTOR", 2, 2, 2, 0, 0.5),
    ]
    assert [pipe["ratio"] for pipe in summary["pipes"]] == [0.5, 0.6]


def test_the_figures_of_a_line(run, path):
    line = run("lines", path, "--json", "--clock-mhz", 1000).json["lines"][0]
    assert picked(line, "file line instructions cycles time_us wait_us inferred") == ("k.cpp", 2, 3, 5000, 3, 2, False)


def test_lines_as_text_quote_the_source(run, path):
    row = run("lines", path).out.splitlines()[1]
    assert row.split()[:2] == ["k.cpp:2", "60.0%"] and row.endswith("  3  Add(z, x, y);")


def test_a_selection_is_in_the_times_of_the_file(run, path):
    summary = run("summary", path, "--json", "--core", "core0", "--pipe", "vector", "--from-us", 2, "--to-us", 4.5).json
    assert [(p["name"], p["busy_us"], p["wait_us"]) for c in summary["cores"] for p in c["pipes"]] == [
        ("VECTOR", 1.5, 1)
    ]


def test_among_several_runs_the_newest_is_taken_aloud_and_another_can_be_chosen(run, tmp_path):
    for day in (1, 2):
        write_run(tmp_path / f"OPPROF_2026010{day}000000_A", KERNEL)
    older, newer = run("runs", tmp_path, "--json").json["runs"]
    outcome = run("summary", tmp_path, "--json")
    assert (outcome.json["name"], "using the newest" in outcome.err) == (newer["name"], True)
    assert run("summary", tmp_path, "--json", "--run", older["path"]).json["name"] == older["name"]


def test_without_line_information_the_addresses_are_listed(run, tmp_path):
    outcome = run("lines", write_container(tmp_path, "VECTOR 0 5 VADD"))
    assert "-g" in outcome.err
    assert outcome.out.splitlines()[1].split() == ["0x1000", "VADD", "100.0%", "100.0%", "1"]


def test_escape_codes_in_a_profile_do_not_reach_the_terminal(run, tmp_path):
    assert "?[2J" in run("lines", write_container(tmp_path, "VECTOR 0 5 \x1b[2J")).out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--core", "core7"], "no core core7. Cores: core0.veccore0, core1.veccore0"),
        (["--pipe", "CUBE"], "no pipe CUBE"),
        (["--from-us", 3, "--to-us", 2], "less than"),
        (["--from-us", 9], "lasts from 1.0000 to 5.0000"),
        (["--to-us", "nan"], "not a usable number"),
        (["--run", "elsewhere"], "not one of the runs"),
    ],
)
def test_bad_options_exit_with_2(run, path, options, message):
    outcome = run("summary", path, *options)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize("command", ["summary", "lines", "runs", "open"])
def test_bad_input_gets_one_line_and_exits_with_2(run, tmp_path, command):
    file = write(tmp_path / "notes.txt", "hello")
    outcome = run(command, file)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert f"{file}: not a profile" in outcome.err


def test_progress_goes_to_stderr(run, path, monkeypatch):
    monkeypatch.setattr(terminal, "_QUIET_FOR_S", 0)
    outcome = run("summary", path, "--json")
    assert outcome.json["schema"] == 1
    assert outcome.err.startswith("Reading: 0 MB of")


def test_text_commands_need_no_qt(path):
    script = "import sys; sys.modules['PySide6'] = None; from insightlite.cli import main; sys.exit(main())"
    result = subprocess.run([sys.executable, "-c", script, "lines", path, "--json"], capture_output=True, check=True)
    assert len(json.loads(result.stdout)["lines"]) == 2
