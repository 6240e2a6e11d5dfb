"""`insightlite history`, and what is kept of a run."""

import contextlib
import shutil
import sqlite3
import subprocess
import sys
import zlib

import pytest

from insightlite.history import keeping, store
from insightlite.history.store import HistoryStore
from tests.helpers.applications import chain, write_tasks
from tests.helpers.profiles import write_container
from tests.helpers.rounds import model, profiled, write_round


def history(run, path, *options):
    return run("history", path, "--json", *options).json["runs"]


def test_each_kernel_has_its_own_series_oldest_first(run, tmp_path):
    write_round(tmp_path, 3, 200)
    write_round(tmp_path, 1, 600)
    write_round(tmp_path, 2, 90_000, "matmul")
    rows = history(run, tmp_path)
    assert [(row["kernel"], row["duration_us"], row["speedup"]) for row in rows] == [
        ("add", 0.8, None),
        ("add", 0.4, 2),
        ("matmul", 90.2, None),
    ]
    text = run("history", tmp_path).out
    assert "2.00×" in text
    assert "0.00×" not in text


def test_a_mixed_folder_is_compared_kernel_by_kernel(run, tmp_path):
    write_round(tmp_path, 1, 600)
    write_round(tmp_path, 2, 90_000, "matmul")
    assert run("compare", tmp_path, "--fail-slower", 5).status == 2
    write_round(tmp_path, 3, 200)
    answer = run("compare", tmp_path, "--json", "--fail-slower", 5).json
    assert [(row["speedup"], row["regression"]) for row in answer["series"]] == [(1, False), (1, False), (2, False)]
    assert answer["speedup"] == 2


def test_two_kernels_are_compared_with_a_warning(run, tmp_path):
    outcome = run("compare", write_round(tmp_path, 1, 600), write_round(tmp_path, 2, 200, "mul"))
    assert "different kernels: add and mul" in outcome.err


def test_real_versions_are_one_series_and_another_shape_is_not(run, shared, tmp_path):
    rows = history(run, shared / "field" / "softmax-series")
    by_version = sorted(rows, key=lambda row: row["path"])
    assert [round(row["duration_us"]) for row in by_version] == [921, 27, 22, 18, 15, 12]
    assert sum(row["speedup"] is None for row in rows) == 1
    for name in ("field/cummin-unbalanced", "real/cummin-board"):
        shutil.copytree(shared / name, tmp_path / name)
    assert [row["speedup"] for row in history(run, tmp_path)] == [None, None]


def test_the_findings_that_were_fixed_are_named(run, samples, tmp_path):
    for number, name in enumerate(("add-printf", "add-clean")):
        shutil.copytree(samples / name, tmp_path / f"OPPROF_2026010112000{number}_A" / "simulator")
    first, second = history(run, tmp_path)
    assert (first["fixed"], first["new"]) == ([], [])
    assert "debug-print" in second["fixed"]


def test_names_and_notes_outlive_the_folder(run, tmp_path):
    write_round(tmp_path / "prof", 1, 600)
    history(run, tmp_path / "prof", "--name", "first try", "--note", "tile 64 =1+1")
    shutil.rmtree(tmp_path / "prof")
    assert [(row["name"], row["note"], row["deleted"]) for row in history(run, tmp_path / "prof")] == [
        ("first try", "tile 64 =1+1", True)
    ]


@pytest.mark.parametrize("is_large", [False, True])
def test_a_deleted_run_still_serves_as_the_baseline(run, tmp_path, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr(keeping, "_COPIED_UP_TO_BYTES", 0)
    before, after = write_round(tmp_path, 1, 600), write_round(tmp_path, 2, 200)
    expected = run("compare", before, after, "--json").json
    history(run, before, "--name", "slow")
    shutil.rmtree(before)
    for baseline in (before, "@slow"):
        assert run("compare", baseline, after, "--json", "--fail-slower", 5).json == expected
    assert run("report", after, "--baseline", before, "-o", tmp_path / "r.html").status == 0
    assert run("compare", after, before, "--fail-slower", 5).status == 2  # the run that is judged must be there
    assert "@fast: " in run("compare", "@fast", after).err


@pytest.mark.parametrize("pair", [("add-printf", "add-clean"), ("matmul-scalar", "add-clean")])
def test_kept_figures_compare_as_the_run_did(run, samples, tmp_path, monkeypatch, pair):
    monkeypatch.setattr(keeping, "_COPIED_UP_TO_BYTES", 0)
    before = shutil.copytree(samples / pair[0], tmp_path / "before")
    expected = run("compare", before, samples / pair[1], "--all")
    history(run, before)
    shutil.rmtree(before)
    assert run("compare", before, samples / pair[1], "--all").out == expected.out


def test_a_folder_that_is_written_again_is_a_new_round(run, tmp_path):
    for end in (800, 400):
        write_container(tmp_path / "prof", f"VECTOR 0 {end} VADD k.cpp:3")
        rows = history(run, tmp_path / "prof")
    assert [(row["duration_us"], row["speedup"], row["deleted"]) for row in rows] == [
        (0.8, None, True),
        (0.4, 2, False),
    ]
    assert run("compare", f"@{rows[0]['id']}", tmp_path / "prof", "--json").json["speedup"] == 2


def test_a_known_run_is_not_read_again(run, tmp_path, monkeypatch):
    write_round(tmp_path, 1, 600)
    first = history(run, tmp_path)
    monkeypatch.setattr(keeping, "entries_of", None)
    assert history(run, tmp_path) == first


def test_an_unreadable_or_cut_run_gives_no_speed_up(run, tmp_path):
    write_round(tmp_path, 1, 600)
    container = write_round(tmp_path, 2, 500) / "simulator" / "visualize_data.bin"
    container.write_bytes(container.read_bytes()[:500])
    (tmp_path / "OPPROF_20260101120003_ROUND" / "dump").mkdir(parents=True)
    write_round(tmp_path, 4, 200)
    outcome = run("history", tmp_path, "--json")
    assert [row["speedup"] for row in outcome.json["runs"] if row["duration_us"] != 0.4] == [None, None]
    assert [row["speedup"] for row in outcome.json["runs"] if row["duration_us"] == 0.4] == [2]
    assert "120003_ROUND" in outcome.err
    assert run("history", tmp_path / "none").status == 2


def test_the_store_is_bounded_but_keeps_what_is_named(run, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_MOST_RUNS", 2)
    for number in range(5):
        collected = write_round(tmp_path / "prof", number, 100 * (number + 1))
        history(run, tmp_path / "prof", *(["--note", "keep"] if number == 0 else []))
        shutil.rmtree(collected)
        monkeypatch.setattr(store, "_MOST_BYTES", 1)
    assert [row["duration_us"] for row in history(run, tmp_path / "prof")] == [0.3, 0.6, 0.7]
    assert run("compare", "@1", write_round(tmp_path, 9, 100), "--json").json["speedup"] == 1


def test_several_programs_lose_nothing(run, tmp_path):
    folders = [write_round(tmp_path, number, 100) for number in range(4)]
    command = [sys.executable, "-m", "insightlite", "history"]
    programs = [subprocess.Popen([*command, each, "--note", each.name], stdout=subprocess.DEVNULL) for each in folders]
    programs += [subprocess.Popen([*command, tmp_path], stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [program.wait() for program in programs] == [0] * 6
    assert [row["note"] for row in history(run, tmp_path)] == [each.name for each in folders]


@pytest.mark.parametrize("is_newer", [True, False])
def test_a_store_that_cannot_be_read_is_left_alone(run, tmp_path, is_newer):
    write_round(tmp_path, 1, 600)
    history(run, tmp_path)
    path = HistoryStore.of_user().path
    if is_newer:
        sqlite3.connect(path).execute("PRAGMA user_version = 99").connection.close()
    else:
        path.write_bytes(b"no database" * 100)
    content = path.read_bytes()
    outcome = run("history", tmp_path)
    assert outcome.status == 2
    assert str(path) in outcome.err
    assert path.read_bytes() == content


@pytest.mark.parametrize("content", [b"not packed", zlib.compress(b"not figures")])
def test_damaged_figures_of_a_deleted_run_are_named(run, tmp_path, content):
    before, after = write_round(tmp_path, 1, 600), write_round(tmp_path, 2, 200)
    history(run, before)
    shutil.rmtree(before)
    with contextlib.closing(sqlite3.connect(HistoryStore.of_user().path)) as database, database:
        database.execute("UPDATE kept SET content = ?", (content,))
    outcome = run("compare", before, after)
    assert outcome.status == 2 and before.name in outcome.err and "figures in the history are damaged" in outcome.err


def test_versions_that_run_side_by_side_are_two_series(run, tmp_path):
    profiled(tmp_path, 1, softmax_v1=[1000], softmax_v2=[100])
    profiled(tmp_path, 2, softmax_v1=[1000], softmax_v2=[200])
    profiled(tmp_path, 3, softmax_v0=[50], softmax_v1=[1000])
    assert [(row["kernel"][-2:], row["speedup"]) for row in history(run, tmp_path)] == [
        *(("v1", None), ("v1", 1), ("v1", 1)),
        *(("v2", None), ("v2", 0.5), ("v0", 4)),
    ]


def test_kernel_follows_one_kernel_of_a_model(run, tmp_path):
    for number, duration_us in ((1, 20), (2, 10)):
        model(tmp_path / f"round{number}" / "ASCEND_PROFILER_OUTPUT", duration_us)
    rows = history(run, tmp_path, "--kernel", "soft*", "--note", "tiled")
    assert [(row["name"], row["kernel"], row["duration_us"], row["speedup"], row["note"]) for row in rows] == [
        ("round1", "softmax", 20, None, ""),
        ("round2", "softmax", 10, 2, "tiled"),
    ]
    assert "Kernels: flush" in run("history", tmp_path, "--kernel", "none").err


def test_a_deleted_large_model_still_has_its_kernels_judged(run, tmp_path, monkeypatch):
    monkeypatch.setattr(keeping, "_COPIED_UP_TO_BYTES", 0)
    history(run, model(tmp_path / "a", 10).parent, "--name", "best")
    shutil.rmtree(tmp_path / "a")
    for more in ((), ("--kernel", "softmax")):
        outcome = run("compare", "@best", model(tmp_path / "b", 20), "--fail-slower", 5, *more)
        assert outcome.status == 1 and "softmax [64,512] went from 10.00 µs to 20.00 µs" in outcome.err


def test_task_graphs_with_no_task_in_common_are_two_series(run, tmp_path):
    chain(tmp_path / "1")
    write_tasks(tmp_path / "2", [(1, "softmax", 0, 0, 700)])
    write_tasks(tmp_path / "3", [(1, "mul", 0, 0, 25), (2, "fused", 0, 25, 50)])
    assert [row["speedup"] for row in history(run, tmp_path)] == [None, 2, None]


def test_runs_are_numbered_in_their_order_and_the_oldest_copy_goes_first(run, tmp_path, monkeypatch):
    rounds = [write_round(tmp_path / "prof", number, 100) for number in (2, 3)]
    assert [row["id"] for row in history(run, tmp_path / "prof")] == [1, 2]
    kept = HistoryStore.of_user()
    sizes = [len(part) for record in kept.under(tmp_path) for part in kept.kept_of(record)]
    monkeypatch.setattr(store, "_MOST_BYTES", sum(sizes) + sizes[0] + 50)
    history(run, write_round(tmp_path / "prof", 1, 100))
    assert [record.place for record in kept.under(tmp_path) if kept.kept_of(record).copy] == list(map(str, rounds))
