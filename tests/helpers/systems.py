"""Tests that only one kind of system can run."""

import sys

import pytest

only_windows = pytest.mark.skipif(sys.platform != "win32", reason="for Windows; packaging/wine.py runs it")


def only_posix(reason):
    return pytest.mark.skipif(sys.platform == "win32", reason=f"not on Windows: {reason}")


def markup_name(tag):
    """A file's name that is markup. Windows allows no `<` in one."""
    return f"&lt;{tag}&gt;" if sys.platform == "win32" else f"<{tag}>"
