"""Timing a command, and watching the memory of it and all its children."""

import contextlib
import subprocess
import tempfile
import time

import psutil

_SAMPLE_EVERY_S = 0.02


def seconds_of(command, environment=None):
    began = time.perf_counter()
    output_of(command, environment)
    return time.perf_counter() - began


def output_of(command, environment=None):
    result = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise RuntimeError(f"{command} failed:\n{result.stderr[-3000:]}")
    return result.stdout


def peak_bytes_of(command, environment=None, excluded_folder="\0"):
    """Resident memory, with shared libraries counted in each process. Sampling is slow, so no time is taken here."""
    peak = 0
    with (
        tempfile.TemporaryFile() as log,
        psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=log) as root,
    ):
        while root.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(
                    peak, sum(_resident(p, str(excluded_folder)) for p in [root, *root.children(recursive=True)])
                )
            time.sleep(_SAMPLE_EVERY_S)
        if root.returncode:
            log.seek(0)
            raise RuntimeError(f"{command} failed:\n{log.read()[-3000:].decode(errors='replace')}")
    return peak


def _resident(process, excluded_folder):
    if not hasattr(process, "memory_maps"):  # macOS
        return process.memory_info().rss
    return sum(area.rss for area in process.memory_maps() if not area.path.startswith(excluded_folder))
