"""Inputs that are read in pieces, or as columns, give what small ones do."""

import pytest

from insightlite import load
from insightlite.model.code import Frame
from insightlite.model.stacks import NO_FRAME, Stacks
from tests.benchmarks import axis_inputs
from tests.helpers.applications import HEADER, launch
from tests.helpers.profiles import read, write

ROWS = [launch(f"算子_Op{n % 7}", 10 * n, 1 + n % 5, shape=f"8,{n % 3};\n{n % 2}") for n in range(900)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("piece_bytes", [997, 4096])
def test_a_table_cut_anywhere_reads_as_a_whole_one(tmp_path, monkeypatch, encoding, piece_bytes):
    text = "\n".join([HEADER, *ROWS]) + "\n"
    whole = load(write(tmp_path / "a" / "kernel_details.csv", text)).table("single-launches")
    monkeypatch.setattr("insightlite.readers.files.sheets._PIECE_BYTES", piece_bytes)
    cut = load(file := write(tmp_path / "b" / "kernel_details.csv", text.encode(encoding)))
    file.unlink()  # cells are fetched when asked for
    assert len(whole) == len(ROWS)
    assert cut.table("single-launches").equals(whole)


def test_stacks_skip_blank_lines_and_count_a_recursion_once():
    stacks = Stacks.parse(["b.h:2\n\na.cpp:1", "", "a.cpp:1\nb.h:2\na.cpp:1\n"])
    a, b = Frame("a.cpp", 1), Frame("b.h", 2)
    assert list(stacks) == [(b, a), (), (a, b, a)]
    assert stacks.innermost([False, True]).tolist() == [1, NO_FRAME, 1]
    assert list(zip(*(column.tolist() for column in stacks.members), strict=True)) == [(0, 0), (0, 1), (2, 0), (2, 1)]


def test_each_of_many_threads_keeps_its_name(tmp_path):
    timeline = read(axis_inputs.named_threads(tmp_path, 3000)).timeline
    assert {lane.name for lane in timeline.lanes} == {f"worker {number}" for number in range(3000)}


def test_a_long_table_is_exported_in_parts(run, tmp_path, monkeypatch):
    file = write(tmp_path / "kernel_details.csv", "\n".join([HEADER, *ROWS]) + "\n")
    command = ("export", file, "--table", "single-launches", "-o", "-", "--format", "csv")
    whole, frame = run(*command).out, load(file).table("single-launches")
    monkeypatch.setattr("insightlite.readers.files.sheets._PIECE_BYTES", 4096)
    monkeypatch.setattr("insightlite.tables.catalog._LAUNCHES_AT_ONCE", 128)
    assert whole.count("算子") == 2 * len(ROWS) and run(*command).out == whole
    assert load(file).table("single-launches").equals(frame)


def test_a_report_lists_only_the_first_of_many_calls(run, tmp_path):
    assert run("report", axis_inputs.deep_stacks(tmp_path / "run", 300), "-o", tmp_path / "r.html").status == 0
    assert "Only the first 50 calls" in (tmp_path / "r.html").read_text("utf-8")
