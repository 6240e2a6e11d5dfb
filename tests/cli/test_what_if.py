"""`insightlite whatif`, and the same in Python and in the report."""

import json

import pytest

import insightlite
from tests.helpers import simulated
from tests.helpers.boards import write_board
from tests.helpers.profiles import merged_events, trace_bytes, write, write_container


@pytest.fixture
def serial(tmp_path):
    return write_container(tmp_path, simulated.run(simulated.program(buffers=1))[0].replace("k.cpp", "/src/op/k.cpp"))


def test_edits_combine_and_python_says_the_same(run, serial):
    document = run("whatif", serial, "--double-buffer", "--faster", "op/k.cpp:2=2", "--clock-mhz", 1000, "--json").json
    truth_us = simulated.run(simulated.program(), {simulated.LOAD: 2})[1] / 1000
    assert document["after_us"] == pytest.approx(truth_us, rel=0.02)
    assert document["before_us"] - document["gain_us"] == pytest.approx(document["after_us"])
    assert (document["bound"], document["model_error"] < 0.01) == ("MTE2", True)
    assert (
        insightlite.load(serial, clock_mhz=1000).whatif(faster={"k.cpp:2": 2}, double_buffer=True).items()
        <= document.items()
    )
    text = " ".join(run("whatif", serial, "--double-buffer").out.split())
    assert "Predicted: " in text and "Not modelled: buffer space" in text


@pytest.mark.parametrize("typed", ["K.CPP:2=2x", "k.cpp：2=2", " k.cpp:2 = 2.0", "op\\k.cpp:2=2", "/src/op/k.cpp:2=2"])
def test_a_target_as_users_type_it(run, serial, typed):
    gains = [run("whatif", serial, "--faster", each, "--json").json["gain_us"] for each in (typed, "k.cpp:2=2")]
    assert gains[0] == gains[1] > 0


def test_each_lines_gain_is_that_of_its_edit(run, serial):
    document = run("whatif", serial, "--json").json
    first, free = document["lines"][0], [line["gain_if_free_us"] for line in document["lines"]]
    assert (first["file"], first["line"], free) == ("/src/op/k.cpp", 2, sorted(free, reverse=True))
    assert first["gain_if_free_us"] == run("whatif", serial, "--remove", "k.cpp:2", "--json").json["gain_us"]
    assert first["gain_at_2x_us"] == run("whatif", serial, "--faster", "k.cpp:2=2", "--json").json["gain_us"]
    assert insightlite.load(serial).table("gains").gain_if_free_us.tolist() == free


def test_a_finding_its_fix_and_the_plan_agree(run, serial):
    finding = run("diagnose", serial, "--json").json["findings"][0]
    (step,) = run("whatif", serial, "--json").json["plan"]
    fixed = run("whatif", serial, "--fix", "no-overlap", "--json").json
    assert (finding["gain_kind"], finding["gain_us"], step["after_us"]) == (
        "predicted",
        fixed["gain_us"],
        fixed["after_us"],
    )
    assert "<h2>Predicted plan</h2>" in run("report", serial, "-o", "-").out


def test_a_line_includes_what_it_calls(run, tmp_path):
    text = simulated.run(simulated.program())[0].replace("k.cpp:2", "LIB/copy.h:7 k.cpp:2 k.cpp:50")
    path = write_container(tmp_path, text)
    gains = {
        run("whatif", path, "--remove", line, "--json").json["gain_us"] for line in ("k.cpp:50", "k.cpp:2", "copy.h:7")
    }
    assert len(gains) == 1 and gains.pop() > 5


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (("--remove", "k.cpp:99"), "No instruction came from k.cpp:99"),
        (("--remove", "p/k.cpp:2"), "Your files are: /src/op/k.cpp"),
        (("--remove", "CUBE"), "none of this run's pipes: SCALAR"),
        (("--remove", "0x5"), "No instruction ran at 0x5"),
        (("--faster", "MTE2=0.5"), "must be 1 or more"),
        (("--drop-barrier", "k.cpp:2"), "k.cpp:2 has no barrier"),
        (("--fix", "debug-print"), "Those that can be replayed: no-overlap"),
    ],
)
def test_an_edit_that_does_not_fit_the_run(run, serial, edit, cause):
    outcome = run("whatif", serial, *edit, "--json")
    assert outcome.status == 2 and cause in outcome.err and cause in json.loads(outcome.out)["error"]["message"]


def test_an_edit_that_changes_nothing_says_why(run, serial):
    assert "No core has more than its share" in " ".join(run("whatif", serial, "--balance").out.split())
    assert "TARGET=FACTOR" in run("whatif", serial, "--faster", "MTE2").err


def test_refusals_have_status_2_and_a_code(run, tmp_path):
    whole = trace_bytes(merged_events(simulated.run(simulated.program())[0]))
    cut, board = write(tmp_path / "trace.json", whole[: len(whole) // 2]), write_board(tmp_path / "board")
    for path, code in ((cut, "cut-short"), (board, "no-trace")):
        outcome = run("whatif", path, "--double-buffer", "--json")
        assert (outcome.status, json.loads(outcome.out)["error"]["code"]) == (2, code)
        assert {f["gain_kind"] for f in run("diagnose", path, "--json").json["findings"]} - {None} == {"at most"}
        with pytest.raises(insightlite.InputError, match="A prediction needs"):
            insightlite.load(path).whatif(balance=True)
