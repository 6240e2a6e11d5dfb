"""Status 1 means "slower" to a gate, so nothing else may end with it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from insightlite.cli import inputs

needs_a_full_disk = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")


def outcome(*arguments, **streams):
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | streams
    return subprocess.run([sys.executable, "-m", "insightlite", *map(str, arguments)], text=True, **streams)


@pytest.fixture
def faster(samples):
    return "compare", samples / "add-printf", samples / "add-clean", "--fail-slower", "5"


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@needs_a_full_disk
@pytest.mark.parametrize("command", [("summary",), ("lines", "--json"), ("export", "-o", "-"), ("summary", "--help")])
def test_a_full_disk_under_standard_output(samples, command):
    with Path("/dev/full").open("w") as full:
        done = outcome(*command, samples / "add-clean", stdout=full)
    assert (done.returncode, done.stderr) == (2, "insightlite: standard output: No space left on device\n")


@needs_a_full_disk
def test_warnings_that_cannot_be_written_do_not_fail_a_gate(faster, closed_pipe, tmp_path):
    with Path("/dev/full").open("w") as full:
        assert outcome("summary", tmp_path / "absent", stderr=full).returncode == 2
    assert outcome("summary", tmp_path / "absent", stderr=closed_pipe).returncode == 2
    assert outcome(*faster, stdout=closed_pipe, stderr=closed_pipe).returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="it has no /dev/stdout")
def test_a_reader_may_leave_a_pipe_that_is_named_as_the_output(samples, closed_pipe):
    done = outcome("export", samples / "add-clean", "-o", "/dev/stdout", stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot close a stream of the child")
def test_streams_that_were_closed(faster, samples):
    assert outcome(*faster, preexec_fn=lambda: os.close(2)).returncode == 0
    done = outcome("export", samples / "add-clean", "-o", "-", preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (2, "insightlite: standard output: it is closed\n")


@pytest.mark.parametrize(
    ("error", "words"),
    [(MemoryError(), "not enough memory"), (OSError(28, "full"), "No space left"), (KeyError("x"), "insightlite.log")],
)
def test_any_other_failure_is_one_line(run, faster, monkeypatch, error, words):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(inputs, "read", fail)
    done = run(*faster)
    assert done.status == 2 and done.err.count("\n") == 1 and words in done.err
