"""Watching a folder, with a clock that the test turns."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.history.keeper import Keeper
from insightlite.history.store import HistoryStore
from insightlite.history.watch import Watch
from insightlite.readers.context import LoadContext
from tests.helpers.profiles import write, write_core_folders
from tests.helpers.rounds import model, write_round


class Watcher:
    def __init__(self, root):
        self.now, self.problems = 0, []
        self.watch = Watch(Path(root), Keeper(HistoryStore.of_user(), CodeChoices()), lambda: self.now)
        self.watch.look(LoadContext())

    def after(self, seconds):
        """The duration and speed-up of each run that came."""
        came = []
        for pause in (0, seconds):
            self.now += pause
            news = self.watch.look(LoadContext())
            came += [(each.round.record.facts.duration_us, each.round.speedup) for each in news.arrivals]
            self.problems += map(str, news.unreadable)
        return came


def test_a_run_comes_once_and_is_set_against_the_one_that_was_there(tmp_path):
    write_round(tmp_path, 1, 600)
    watcher = Watcher(tmp_path)
    assert watcher.after(5) == []
    write_round(tmp_path, 2, 200)
    assert watcher.after(0.5) == []
    assert watcher.after(5) == [(0.4, 2)]
    write(tmp_path / "OPPROF_20260101120002_ROUND" / "notes.json", "{}")
    assert watcher.after(100) == []


def test_a_half_written_run_is_waited_for(tmp_path):
    watcher = Watcher(tmp_path)
    run = tmp_path / "OPPROF_20260101120001_ROUND"
    (run / "device0" / "tmp_dump").mkdir(parents=True)
    assert watcher.after(10) == []
    shutil.rmtree(run / "device0")
    write_core_folders(run / "simulator", "VECTOR 0 10 VADD")
    assert watcher.after(10) == []
    container = write_round(tmp_path, 1, 600) / "simulator" / "visualize_data.bin"
    whole = container.read_bytes()
    for cut in (0, 500, len(whole) - 10):
        container.write_bytes(whole[:cut])
        assert watcher.after(30) == []
    container.write_bytes(whole)
    assert watcher.after(3) == [(0.8, None)]
    assert watcher.problems == []


def test_a_run_that_failed_is_reported_in_the_end(tmp_path):
    watcher = Watcher(tmp_path)
    (tmp_path / "OPPROF_20260101120001_ROUND" / "dump").mkdir(parents=True)
    assert watcher.after(10) == watcher.problems == []
    assert watcher.after(100) == watcher.after(100) == []
    assert ["raw logs" in problem for problem in watcher.problems] == [True]


@pytest.mark.parametrize("host", ["", "lab:"])
def test_the_folder_may_be_deleted_and_made_again(tmp_path, request, host):
    server = host and request.getfixturevalue("server")
    watcher = Watcher(f"{host}{tmp_path}/prof")
    for number, (vector_ns, expected) in enumerate([(600, (0.8, None)), (200, (0.4, 2)), (300, (0.5, 0.8))]):
        write_round(tmp_path / "prof", number, vector_ns)
        assert watcher.after(3) == [expected]
        shutil.rmtree(tmp_path / "prof")
        assert watcher.after(3) == []
    if server:
        assert (server.folder / "sshd.log").read_text("utf-8").count("Accepted publickey") == 1


def test_the_command_prints_a_line_for_each_run(tmp_path, run):
    first = write_round(tmp_path / "prof", 1, 600)
    command = [sys.executable, "-m", "insightlite", "watch", tmp_path / "prof", "--json", "--count", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as program:
        assert "Watching" in program.stderr.readline()
        shutil.rmtree(first.parent)
        second = write_round(tmp_path / "prof", 2, 200)
        (line,) = program.communicate(timeout=60)[0].splitlines()
    answer = json.loads(line)
    assert (answer["path"], answer["duration_us"], answer["speedup"]) == (str(second / "simulator"), 0.4, 2)
    assert (answer["lines"][0]["after_line"], answer["lines"][0]["edit"]) == (3, "edited")
    assert program.returncode == 0
    assert run("watch", tmp_path / "no" / "such").status == 2


def test_the_command_follows_one_kernel_of_a_model(tmp_path):
    model(tmp_path / "1", 20)
    command = [sys.executable, "-m", "insightlite", "watch", tmp_path, "--json", "--count", "1", "--kernel", "softmax"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as program:
        try:
            assert "Watching" in program.stderr.readline()
            model(tmp_path / "2", 10)
            answer = json.loads(program.communicate(timeout=60)[0])
        finally:
            program.kill()
    assert (answer["kernel"], answer["shape"], answer["duration_us"], answer["speedup"]) == ("softmax", "64,512", 10, 2)
