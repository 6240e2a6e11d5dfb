"""Where no window can open, one sentence says how to get one and what works without."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def refusal(*arguments, **variables):
    kept = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and key != "QT_QPA_PLATFORM"}
    command = [sys.executable, "-m", "insightlite", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=kept | variables, timeout=60)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "insightlite diagnose" in done.stderr
    return done.stderr


def test_without_a_display():
    assert "ssh -X" in refusal("demo")


def test_with_a_display_that_is_not_there():
    assert "cannot be reached" in refusal("demo", DISPLAY="no display")


def test_with_a_platform_that_qt_does_not_have():
    assert "unset QT_QPA_PLATFORM" in refusal("demo", QT_QPA_PLATFORM="absent")


def test_without_the_libraries_of_the_window_system(tmp_path):
    (tmp_path / "libxcb-cursor.so.0").write_bytes(b"not a library")
    assert "libxcb-cursor0" in refusal("demo", DISPLAY="no display", LD_LIBRARY_PATH=str(tmp_path))


def test_without_the_libraries_of_qt(tmp_path, samples, run):
    (tmp_path / "PySide6.py").write_text("raise ImportError('libEGL.so.1: cannot open shared object file')")
    broken = {"PYTHONPATH": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
    assert "libEGL.so.1" in (said := refusal("demo", **broken)) and "apt install libegl1" in said
    text_command = [sys.executable, "-m", "insightlite", "summary", samples / "add-printf"]
    assert b"SCALAR" in subprocess.check_output(text_command, env=os.environ | broken)
