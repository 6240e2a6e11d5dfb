"""The compiled scanner gives what the Python parser gives, to the bit, whatever it is fed."""

import importlib.util
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from insightlite.readers.trace import parse, scanning, segments
from insightlite.support.errors import InputError
from insightlite.support.native import scanner_module
from tests.helpers.profiles import contents, read, warnings_of, write
from tests.helpers.random_traces import DIALECTS, RandomTrace

SEEDS = int(os.environ.get("INSIGHTLITE_SCANNER_SEEDS", 150))

pytestmark = pytest.mark.skipif(not scanner_module(), reason="the scanner is not compiled, or is switched off")


@pytest.fixture(scope="module", params=["as installed", "portable"])
def module(request, tmp_path_factory):
    if request.param == "as installed":
        return scanner_module()
    if not shutil.which("cc"):
        pytest.skip("no compiler for the portable path")
    built, sources = tmp_path_factory.mktemp("portable") / "_scanner.so", Path(scanning.__file__).with_name("native")
    flags = ["-shared", "-fPIC", "-O1", "-DPORTABLE", "-I", sysconfig.get_path("include")]
    subprocess.run(["cc", *flags, *sources.glob("*.c"), "-o", built], check=True)
    return importlib.util.module_from_spec(importlib.util.spec_from_file_location("_scanner", built))


def outcome(path, monkeypatch, module, **context):
    for user in (parse, segments):
        monkeypatch.setattr(user, "scanner_module", lambda: module)
    try:
        profile = read(path, **context)
    except InputError as error:
        return str(error)
    timeline = profile.timeline
    *layout, events = contents(timeline)
    links = [column.tolist() for column in timeline.links or ()]
    series = [(each.name, each.time_ps.tolist(), each.values.tolist()) for each in timeline.series]
    return warnings_of(profile), layout, events, links, series


@pytest.fixture
def scanned(monkeypatch):
    """The bytes that each scan took."""
    sizes, scan = [], scanning.Scanner.scan

    def counting(*arguments):
        batch, used = scan(*arguments)
        sizes.append(used)
        return batch, used

    monkeypatch.setattr(scanning.Scanner, "scan", counting)
    return sizes


@pytest.mark.parametrize("dialect", DIALECTS)
def test_random_traces_read_alike(tmp_path, monkeypatch, module, scanned, dialect):
    monkeypatch.setattr("insightlite.readers.trace.chunks.CHUNK_BYTES", 600)  # so that the scanner soon resumes
    monkeypatch.setattr(segments, "CHUNK_BYTES", 600)
    total_bytes = 0
    for seed in range(DIALECTS.index(dialect), SEEDS, len(DIALECTS)):
        path = write(tmp_path / str(seed) / "trace.json", RandomTrace(seed).content())
        monkeypatch.setattr(scanning, "SCAN_BYTES", 3000 + seed)
        assert outcome(path, monkeypatch, module) == outcome(path, monkeypatch, None), f"seed {seed}"
        total_bytes += path.stat().st_size
    assert sum(scanned) > total_bytes / 4


def test_threads_scan_what_the_tools_write(samples, monkeypatch, module, scanned):
    monkeypatch.setattr(parse, "SEGMENT_BYTES", 100_000)
    monkeypatch.setattr(parse, "worker_count", lambda _bytes: 2)
    monkeypatch.setattr("insightlite.readers.cache.load.MIN_BYTES_ON_DISK", 0)
    expected = outcome(samples / "add-printf", monkeypatch, None, use_cache=False, workers=0)
    monkeypatch.setattr(subprocess, "Popen", None)
    assert outcome(samples / "add-printf", monkeypatch, module, use_cache=False) == expected
    assert sum(scanned) > 0.9 * (samples / "add-printf").joinpath("visualize_data.bin").stat().st_size


def test_the_version_names_what_reads(run, monkeypatch):
    assert "compiled scanner" in run("--version").out
    monkeypatch.setenv("INSIGHTLITE_NO_SCANNER", "1")
    assert "Python parser" in run("--version").out
