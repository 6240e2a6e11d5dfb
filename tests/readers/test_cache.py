import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from insightlite.readers.cache import columns, load
from insightlite.support import disk_cache
from tests.helpers.profiles import contents, read, write, write_container
from tests.helpers.systems import only_posix

KERNEL = "SCALAR 0 10 ADD k.cpp:3 | X1 \n VECTOR 10 30 VADD k.cpp:4 | X2"


@pytest.fixture(autouse=True)
def parses(monkeypatch):
    """One item for each parse. Every file counts as large enough to cache."""
    calls, parse = [], load.parse
    monkeypatch.setattr(load, "MIN_BYTES_ON_DISK", 0)
    monkeypatch.setattr(load, "parse", lambda *arguments: calls.append(1) or parse(*arguments))
    return calls


@pytest.fixture
def file(tmp_path):
    return write_container(tmp_path, KERNEL)


def opened(path, **context):
    return contents(read(path, **context).timeline)


def entries():
    return sorted(columns.columns_folder().glob("*"))


def test_the_second_open_parses_nothing(file, parses):
    assert opened(file) == opened(file)
    assert len(parses) == 1


def test_no_cache_neither_reads_nor_writes(file, parses, own_folders):
    opened(file, use_cache=False)
    assert entries() == list((own_folders / "tmp").glob("*/*/*")) == []
    opened(file)
    opened(file, use_cache=False)
    assert len(parses) == 3


def test_a_file_of_the_same_size_and_date_is_not_served_stale(file):
    opened(file)
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(b"VADD", b"VMUL"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert read(file).timeline.sites.names == ["ADD", "VMUL"]
    assert len(entries()) == 1


def test_a_file_that_changes_during_the_parse_is_not_cached(file):
    read(file, on_progress=lambda *_: os.utime(file, (1, 1)))
    assert entries() == []


@pytest.mark.parametrize(
    "damage",
    [Path.unlink, lambda path: path.write_bytes(b""), lambda path: path.write_bytes(b"\x07" + path.read_bytes()[1:])],
    ids=["missing", "emptied", "one byte changed"],
)
def test_damage_to_any_file_is_rebuilt_without_a_word(file, parses, damage, capfd):
    expected = opened(file)
    names = [path.name for path in entries()[0].iterdir()]
    for name in names:
        damage(next(entry for entry in entries() if (entry / "manifest").exists()) / name)
        assert opened(file) == expected
    assert len(parses) == 1 + len(names)
    assert capfd.readouterr() == ("", "")


def test_an_entry_of_another_format_is_replaced(file, parses, monkeypatch):
    opened(file)
    monkeypatch.setattr(columns, "FORMAT_VERSION", columns.FORMAT_VERSION + 1)
    opened(file)
    assert (len(parses), len(entries())) == (2, 1)


def test_an_unusable_cache_folder_changes_no_result(file, tmp_path, monkeypatch):
    expected = opened(file)
    monkeypatch.setenv("INSIGHTLITE_CACHE_DIR", str(write(tmp_path / "a file", "") / "cache"))
    assert opened(file) == expected


@pytest.mark.parametrize("files_that_fit", range(0, 13, 2))
def test_a_disk_that_fills_up_changes_no_result(file, monkeypatch, files_that_fit):
    expected, real_open, made = opened(file, use_cache=False), Path.open, []

    def open_until_full(path, mode="r", *arguments, **options):
        if mode in ("xb", "wb"):
            made.append(path)
            if len(made) > files_that_fit:
                raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_until_full)
    assert opened(file) == expected
    assert entries() == []


def test_two_processes_on_one_file_agree(samples):
    script = "import sys; from insightlite.readers.cache import load; load.MIN_BYTES_ON_DISK = 0; "
    script += "from insightlite.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, "lines", samples / "add-printf", "--json"]
    together = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    outputs = {process.communicate()[0] for process in together}
    assert [process.returncode for process in together] == [0, 0, 0]
    assert entries()
    assert outputs == {subprocess.check_output(command), subprocess.check_output([*command, "--no-cache"])}
    assert len(outputs) == 1


def test_the_least_recently_used_entry_goes_first(tmp_path, parses, monkeypatch):
    a, b, c = (write_container(tmp_path / name, KERNEL) for name in "abc")
    opened(a)
    room_for_two = disk_cache.size_of(entries()[0]) * 2.5
    monkeypatch.setattr(disk_cache, "cache_limit_bytes", lambda: room_for_two)
    opened(b)
    for path in entries():
        os.utime(path, (1, 1))
    for path in (a, c, a):
        opened(path)
    assert (len(parses), len(entries())) == (3, 2)


@only_posix("mapped files stay until they are closed")
def test_clearing_spares_an_open_profile_and_foreign_files(file):
    profile, expected = read(file), opened(file)
    foreign = write(columns.columns_folder() / "mine" / "notes.txt", "keep")
    assert disk_cache.clear().freed_bytes > 0
    assert entries() == [foreign.parent]
    assert contents(profile.timeline) == expected
