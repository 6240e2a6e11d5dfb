"""A table has the same numbers in the window, in exports, in Python and in the report."""

import csv
import gzip
import io
import json

import pytest

import insightlite
from insightlite.analysis.rules.application import verdict as of_application
from insightlite.analysis.rules.catalog import CHECKS
from insightlite.analysis.rules.task_graph import verdict as of_tasks
from insightlite.model.warnings import WarningCode
from insightlite.tables.names import TABLE_NAMES
from tests.helpers.boards import SUMMARY
from tests.helpers.kernels import tile_loop
from tests.helpers.other_tools import write_json
from tests.helpers.profiles import merged_events, trace_bytes, write, write_container
from tests.interface.inputs import write_every_kind

KINDS = (
    "printf",
    "no-stacks",
    "no-trace",
    "board",
    "board-launches",
    "application",
    "tasks",
    "ticks",
    "axera",
    "torch",
)


def rows_of(run, path, table, *options):
    return run("export", path, "--table", table, "--format", "json", "-o", "-", *options).json["rows"]


@pytest.mark.filterwarnings("ignore:.*runs found")
@pytest.mark.parametrize("kind", KINDS)
def test_csv_json_and_frames_agree(run, tmp_path, kind):
    path = write_every_kind(tmp_path) / kind
    profile, given = insightlite.load(path), 0
    for name in TABLE_NAMES:
        outcome = run("export", path, "--table", name, "-o", "-")
        if outcome.status:
            assert outcome.status == 2 and "unexpected" not in outcome.err, outcome.err
            with pytest.raises(insightlite.InputError):
                profile.table(name)
            continue
        given += 1
        (header, *cells), rows, frame = (
            csv.reader(io.StringIO(outcome.out)),
            rows_of(run, path, name),
            profile.table(name),
        )
        assert list(frame.columns) == header and len(frame) == len(cells) == len(rows), name
        for row, in_csv, in_frame in zip(rows[:50], cells, frame.itertuples(index=False), strict=False):
            for value, text, figure in zip(row.values(), in_csv, in_frame, strict=True):
                if type(value) in (int, float):
                    assert value == float(text) == figure, name
    assert given


def test_critical_time_is_in_every_form_of_lines(run, tmp_path):
    path = write_container(tmp_path, tile_loop()[0])
    line = run("lines", path, "--json").json["lines"][0]
    assert (line["line"], line["critical_us"]) == (2, 10) and rows_of(run, path, "lines")[0] == line
    assert insightlite.load(path).lines().critical_us[0] == 10
    assert "96.1%" in run("lines", path).out and "96.1%" in run("report", path, "-o", "-").out


def test_the_audits(run, tmp_path):
    path = write_container(tmp_path, tile_loop(mask=0xFFFF)[0])
    (copy,), (vector,) = rows_of(run, path, "copies"), rows_of(run, path, "vectors")
    assert (copy["line"], copy["instructions"], copy["bytes"], copy["aligned_share"]) == (2, 10, 32768, 1)
    assert (vector["line"], vector["lane_use"], vector["repeats"]) == (3, 0.25, 64)
    assert [row["time_us"] for row in rows_of(run, path, "tile-loop")] == [1.002, 9, 0.4]
    assert rows_of(run, path, "overlaps")[0]["share"] == 0.9
    page = run("report", path, "-o", "-").out
    assert all(f"<summary>{title}</summary>" in page for title in ("Copies", "Vector", "Addresses", "Critical path"))


def test_single_launches(run, tmp_path):
    path = write(tmp_path / "op_summary.csv", SUMMARY)
    rows, kernels = rows_of(run, path, "single-launches"), rows_of(run, path, "launches")
    assert [row["launch"] for row in rows] == [1, 2, 3, 4] and rows[0]["Task Duration(us)"]
    assert sum(row["duration_us"] for row in rows) == sum(kernel["total_us"] for kernel in kernels)


def test_what_a_cut_trace_lost_did_not_go_to_0(run, tmp_path):
    whole = trace_bytes(sorted(merged_events(tile_loop()[0]), key=lambda event: event["ph"] in "BE"))
    paths = write(tmp_path / "a.json", whole), write(tmp_path / "b.json", whole[: whole.index(b"SET_FLAG")])
    document = run("compare", *paths, "--json").json
    (wait,) = (entry for entry in document["instructions"] if entry["name"] == "WAIT_FLAG")
    assert wait["before_us"] and wait["after_us"] is wait["after_count"] is None
    assert len(document["warning_codes"]) == len(document["warnings"]) and "cut-short" in document["warning_codes"]
    assert {
        row["wait_us"] for table in ("pipes", "lines", "instructions") for row in rows_of(run, paths[1], table)
    } == {None}


def test_ticks_are_not_written_as_microseconds(run, tmp_path):
    tasks = [{"coreType": "AIC", "blockIdx": 0, "tasks": [{"taskId": 1, "execStart": 100, "execEnd": 600}]}]
    command = ("export", write_json(tmp_path / "tasks.json", tasks), "--format", "perfetto", "-o", "-")
    refusal = run(*command)
    assert (refusal.status, refusal.out) == (2, "") and "--clock-mhz" in refusal.err.splitlines()[-1]
    events = json.loads(run(*command, "--clock-mhz", 50).out)["traceEvents"]
    assert [event["dur"] for event in events if event["ph"] == "X"] == [10]


def test_a_rule_explains_only_rules_that_exist():
    assert {symptom for check in CHECKS for symptom in check.rule.explains} <= {check.rule.id for check in CHECKS}


def test_the_manual_has_every_table_rule_and_warning_code(pytestconfig):
    def page(name):
        return (pytestconfig.rootpath / "docs" / name).read_text(encoding="utf-8")

    assert [name for name in TABLE_NAMES if f"`{name}`" not in page("sharing.md")] == []
    assert [check.rule.id for check in CHECKS if f"## `{check.rule.id}`" not in page("rules.md")] == []
    assert [code.value for code in WarningCode if f"`{code.value}`" not in page("formats.md")] == []


def test_the_summarys_means_and_a_comparisons_tables_are_exported(run, tmp_path):
    kinds = write_every_kind(tmp_path)
    for kind in ("board", "printf"):
        summary = run("summary", kinds / kind, "--json").json
        by_side = [pipe | {"side": side["side"]} for side in summary.get("sides", ()) for pipe in side["pipes"]]
        means = {(row["side"], row["name"]): row["ratio"] for row in by_side or summary["pipes"]}
        assert {
            (row["side"], row["pipe"]): row["ratio"] for row in rows_of(run, kinds / kind, "overall-pipes")
        } == means
    assert any(row["ratio"] for row in rows_of(run, kinds / "application", "overall-pipes"))
    before, after = (write_container(tmp_path / str(tiles), tile_loop(tiles)[0]) for tiles in (3, 5))
    assert rows_of(run, after, "waits", "--baseline", before) == run("compare", before, after, "--json").json["waits"]
    assert "needs --baseline" in run("export", after, "--table", "waits", "-o", "-").err


def test_a_barrier_whose_stall_is_not_stated_has_no_length(run, tmp_path):
    rows = rows_of(run, write_container(tmp_path, tile_loop(barrier=True)[0]), "instructions")
    (barrier,) = (row for row in rows if row["name"] == "BAR")
    assert (barrier["instructions"], barrier["total_us"], barrier["longest_us"]) == (9, None, None)


def test_a_table_fits_a_narrow_terminal(run, samples, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    assert max(map(len, run("lines", samples / "add-printf").out.splitlines())) <= 100
    monkeypatch.setenv("COLUMNS", "70")
    assert max(map(len, run("whatif", samples / "add-printf").out.splitlines())) <= 70


def test_a_few_words_of_gbk_among_ascii_stay_apart(run, tmp_path):
    header, row = SUMMARY.splitlines()[:2]
    name = row.split(",")[header.split(",").index("Op Name")]
    text = "\n".join([header, *(row.replace(name, word, 1) for word in ("卷积", "激活"))])
    kernels = rows_of(run, write(tmp_path / "op_summary.csv", text.encode("gbk")), "launches")
    assert {kernel["name"] for kernel in kernels} == {"卷积", "激活"}


def test_a_gzip_file_with_a_wrong_checksum_is_called_damaged(run, tmp_path):
    packed = bytearray(gzip.compress(trace_bytes(merged_events(tile_loop()[0]))))
    packed[-6] ^= 1
    assert "checksum does not match" in run("summary", write(tmp_path / "trace.json.gz", bytes(packed))).err


def test_the_manual_has_every_rule_of_applications_and_task_graphs(pytestconfig):
    pages = "".join(
        (pytestconfig.rootpath / "docs" / name).read_text("utf-8") for name in ("applications.md", "task-graphs.md")
    )
    assert [rule.id for rule in (*of_application.RULES, *of_tasks.RULES) if f"| `{rule.id}` |" not in pages] == []
