"""What Windows does differently. Most of these run on any system, and all of them under Wine."""

import errno
import gc
import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from insightlite.cli import main
from insightlite.support import disk_cache
from insightlite.support.folders import cache_dir
from insightlite.support.system import find_program, quoted
from tests.helpers.profiles import read, write, write_container
from tests.helpers.systems import only_windows

pytestmark = pytest.mark.usefixtures("as_on_windows")


def kernel(folder, length=100, name="VADD"):
    return write_container(folder, f"core0.veccore0\n VECTOR 0 {length} {name} k.cpp:1")


def test_a_pipe_whose_reader_has_left_does_not_fail_a_gate(tmp_path, monkeypatch):
    class Left(io.FileIO):
        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Left(tmp_path / "pipe", "w"), write_through=True))
    slow, fast = str(kernel(tmp_path / "slow", 200)), str(kernel(tmp_path / "fast"))
    assert [main(["compare", *pair, "--fail-slower", "5"]) for pair in ((slow, fast), (fast, slow))] == [0, 1]


@only_windows
def test_nor_does_a_real_one(tmp_path):
    runs = kernel(tmp_path / "slow", 200), kernel(tmp_path / "fast")
    command = [sys.executable, "-m", "insightlite", "compare", *runs, "--fail-slower", "5"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as gate:
        gate.stdout.close()
    assert gate.returncode == 0


@pytest.mark.parametrize(("code_page", "written_in"), [("cp1252", "utf-8"), ("gbk", "gbk")])
def test_piped_chinese_stays_chinese(tmp_path, monkeypatch, code_page, written_in):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe := io.BytesIO(), code_page))
    assert main(["diagnose", str(kernel(tmp_path)), "--language", "zh_CN"]) == 0
    assert "关键路径" in pipe.getvalue().decode(written_in)


def test_wildcards_are_expanded_in_paths_only(run, tmp_path, monkeypatch):
    for name, length in (("[a]1", 200), ("[a]2", 100)):
        kernel(tmp_path / name, length)
    monkeypatch.chdir(tmp_path)
    assert run("compare", "[a]?", "--json").json == run("compare", "[a]1", "[a]2", "--json").json
    assert run("summary", "*2", "--mine", "*", "--json").json["duration_us"] == 0.1
    assert "*: it matches 2 paths" in run("summary", "*").err
    assert "b*: no such file" in run("summary", "b*").err


@pytest.mark.parametrize(
    ("word", "shown"),
    [(r"C:\prof\a", r"C:\prof\a"), (r"C:\my runs", r'"C:\my runs"'), ("a&b", '"a&b"'), ("$(x) y", "'$(x) y'")],
)
def test_a_suggested_command_has_quotes_that_its_shell_knows(word, shown):
    assert quoted(word) == shown


def test_no_program_is_taken_from_the_current_folder(tmp_path, monkeypatch):
    for folder in ("received", "bin"):
        write(tmp_path / folder / "code.cmd", "").chmod(0o755)
    monkeypatch.chdir(tmp_path / "received")
    monkeypatch.setenv("PATH", os.pathsep.join(["", "."]))
    assert find_program("code") is None
    monkeypatch.setenv("PATH", os.pathsep.join([".", str(tmp_path / "bin")]))
    assert find_program("code") == str(tmp_path / "bin" / "code.cmd")


def test_an_archive_keeps_names_that_windows_cannot(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "runs.zip", "w") as archive:
        for length, folder in enumerate(("Add", "add", "add~2", "aux", "ab:c.", "ab?c."), 1):
            archive.write(kernel(tmp_path / str(length), length * 100), f"{folder}/visualize_data.bin")
    paths = [entry["path"] for entry in run("runs", tmp_path / "runs.zip", "--json").json["runs"]]
    folders = {Path(path).relative_to(tmp_path / "runs.zip").parts[0] for path in paths}
    assert folders == {"Add", "add~2", "add~2~2", "_aux", "ab_c_", "ab_c_~2"}
    for folder, duration_us in (("Add", 0.1), ("add", 0.2), ("aux", 0.4)):
        for how in ([tmp_path / "runs.zip" / folder], [tmp_path / "runs.zip", "--run", folder]):
            assert run("summary", *how, "--json").json["duration_us"] == duration_us


@only_windows
def test_an_archive_is_unpacked_where_paths_may_be_long(tmp_path):
    with zipfile.ZipFile(tmp_path / "run.zip", "w") as archive:
        archive.write(kernel(tmp_path), "visualize_data.bin")
    run = read(tmp_path / "run.zip").run
    assert str(run.path).startswith("\\\\?\\") and run.shown().is_relative_to(tmp_path / "run.zip")


def test_a_change_that_keeps_size_and_times_is_seen(tmp_path, monkeypatch):
    events = [{"ph": "X", "name": "a", "pid": 1, "tid": 1, "ts": time, "dur": 1} for time in range(40_000)]
    path = write(tmp_path / "trace.json", json.dumps(events))
    monkeypatch.setattr("insightlite.readers.cache.columns._SAMPLES", 4)
    status, real = path.stat(), Path.stat
    monkeypatch.setattr(Path, "stat", lambda self, **how: status if self == path else real(self, **how))
    assert read(path, workers=1).timeline.sites.names == ["a"]
    events[13_000]["name"] = "b"
    write(path, json.dumps(events))
    assert read(path, workers=1).timeline.sites.names == ["a", "b"]


def test_no_cache_leaves_no_file(tmp_path):
    profile = read(kernel(tmp_path), workers=1, use_cache=False)
    assert profile.timeline.instructions == 1
    assert not [path for path in Path(tempfile.gettempdir()).rglob("*") if path.is_file()]


@only_windows
def test_clearing_says_what_is_in_use_and_frees_it_later(tmp_path):
    profile = read(kernel(tmp_path), workers=1)
    in_use = disk_cache.clear().in_use_bytes
    assert in_use > 0 and profile.timeline.instructions == 1
    del profile
    gc.collect()
    assert disk_cache.trim(10**9) == (in_use, 0)
    assert not list((cache_dir() / disk_cache.COLUMNS).iterdir())
