"""The inputs of `../shared/cases`, each with the result that its README calls right."""

import pytest

from tests.helpers.profiles import read, warnings_of
from tests.readers.test_chrome_identities import spans_in
from tests.readers.test_spellings import diagnosis, pipes, problems


@pytest.fixture
def cases(shared):
    return shared.parent / "cases"


def places(entries):
    return [f"{entry['file'].rpartition('/')[2]}:{entry['line']}" for entry in entries]


@pytest.mark.parametrize("case", ["lib-control", "lib-install-path"])
def test_a_debug_print(run, cases, case):
    findings = diagnosis(run, cases / case)["findings"]
    assert (findings[0]["rule"], *places(findings)) == ("debug-print", "add.asc:5")


@pytest.mark.parametrize(
    ("case", "line"), [("lib-site-packages", "rope.py:3"), ("lib-catlass", "add.asc:3"), ("lib-pto-isa", "add.asc:3")]
)
def test_the_hottest_line(run, cases, case, line):
    assert places(run("lines", cases / case, "--json").json["lines"])[0] == line


def test_a_generated_wrapper_is_nobodys_line(run, cases):
    lines = places(run("lines", cases / "lib-msopgen-wrapper", "--json").json["lines"])
    assert lines and not any("_kernel.cpp" in line for line in lines)


@pytest.mark.parametrize(
    ("case", "rules"),
    [
        ("310p-count-mode", set()),
        ("npusim-flags", {"small-copies", "no-overlap"}),
        ("npusim-locks", {"small-copies", "no-overlap"}),
    ],
)
def test_the_problems(run, cases, case, rules):
    assert set(problems(diagnosis(run, cases / case))) == rules
    assert len(run("runs", cases / case, "--json").json["runs"]) == 1


def test_the_path_follows_the_stated_hand_over(run, cases):
    document = diagnosis(run, cases / "950-intra-ids")
    assert ("core0.veccore0", "MTE3") in [(step["core"], step["pipe"]) for step in document["critical_path"]]
    assert places(document["findings"][:1]) == ["add.asc:10"]


def test_npusims_figures(run, cases):
    locks = pipes(run, cases / "npusim-locks")
    assert (locks["MTE2"]["ratio"], locks["MTE3"]["ratio"]) == pytest.approx((0.696, 0.199), abs=0.001)
    assert read(cases / "npusim-no-ticks-to-ns").duration_us == pytest.approx(39.02, abs=0.01)
    assert read(cases / "npusim-simt-warps").timeline.instructions == 102


def test_a_converters_copy(run, cases):
    found = pipes(run, cases / "sublanes-clean")
    assert "MTE2#1" not in found and found["MTE2"]["wait_us"] is None


@pytest.mark.parametrize(
    ("whole", "broken"),
    [
        ("tail-lost/whole", "tail-lost/cut"),
        ("near-empty-run/full", "near-empty-run/ctl"),
        ("near-empty-run/full", "near-empty-run/scalar"),
    ],
)
def test_the_gate(run, cases, whole, broken):
    assert run("compare", cases / whole, cases / whole, "--fail-slower", 5).status == 0
    assert run("compare", cases / whole, cases / broken, "--fail-slower", 5).status == 2


@pytest.mark.parametrize(
    ("command", "case", "words"),
    [
        ("summary --json", "board-instr-timeline-alone", '"kind": "board"'),
        ("details", "board-910b4-other-memory", "91.2%"),
        ("export --table addresses -o -", "board-gpr-status", "0x"),
        ("details", "empty-roofline", "is empty"),
        ("summary", "live-tmp-dump", "--export="),
        ("summary --json", "tcu-metric-trace", 'SIP 1": 2000'),
    ],
)
def test_what_is_said(run, cases, command, case, words):
    outcome = run(*command.split(), cases / case)
    assert words in outcome.out + outcome.err


@pytest.mark.parametrize(
    ("case", "spans"),
    [
        ("chrome-id2", [("A", 0, 20), ("B", 10, 90)]),
        ("chrome-async-two-pids", [("A", 0, 20)]),
        ("chrome-old-async", [("A", 0, 20)]),
    ],
)
def test_asynchronous_events(cases, case, spans):
    assert set(spans) <= set(spans_in(cases / case))


def test_other_chrome_traces(run, cases):
    assert len(read(cases / "chrome-counter-id").timeline.series) == 2
    assert len(read(cases / "chrome-bind-id").timeline.links.from_row) == 1
    lengths = {name: end - start for name, start, end in spans_in(cases / "begin-without-end")}
    assert (lengths["outer"], lengths["mid"], lengths.get("lost")) == (100, 20, None)
    summary = run("summary", cases / "epoch-string-times", "--json").json
    assert (summary["pipes"][0]["busy_us"], summary["duration_us"]) == (22, 22.38)
    assert not any(warnings_of(read(path)) for path in (cases / "windows-backslashes").iterdir())
