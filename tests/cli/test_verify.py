import numpy as np
import pytest

from insightlite.readers.formats import tensor_files
from tests.helpers.profiles import write

VALUES = np.arange(1, 101, dtype="<f4")


@pytest.fixture
def folders(tmp_path):
    changed = VALUES.copy()
    changed[[40, 90]] += 0.5, 2
    for name, expected, actual in (
        ("0/same.bin", VALUES, VALUES),
        ("1/changed.bin", VALUES, changed),
        ("1/short.bin", VALUES, VALUES[:50]),
        ("2/lost.bin", VALUES, None),
        ("2/surplus.bin", None, VALUES),
    ):
        for side, values in (("e", expected), ("a", actual)):
            if values is not None:
                write(tmp_path / side / name, values.tobytes())
    return tmp_path / "e", tmp_path / "a"


def files(outcome):
    return {entry["path"]: entry for entry in outcome._replace(status=0).json["files"]}


@pytest.mark.parametrize("piece_bytes", [64, 2**20])
def test_each_kind_of_difference(run, folders, monkeypatch, piece_bytes):
    monkeypatch.setattr(tensor_files, "_PIECE_BYTES", piece_bytes)
    outcome = run("verify", *folders, "--json", "--dtype", "fp32")
    assert outcome.status == 1
    assert {path: (entry["status"], entry["first_offset"]) for path, entry in files(outcome).items()} == {
        "0/same.bin": ("same", None),
        "1/changed.bin": ("different", 162),
        "1/short.bin": ("different", 200),
        "2/lost.bin": ("missing", None),
        "2/surplus.bin": ("missing", None),
    }
    changed, actual = files(outcome)["1/changed.bin"], np.fromfile(folders[1] / "1/changed.bin", "<f4").astype(float)
    assert (changed["first_index"], changed["differing"], changed["max_error"]) == (40, 2, 2)
    assert changed["cosine"] == pytest.approx(
        actual @ VALUES / np.linalg.norm(actual) / np.linalg.norm(VALUES.astype(float)), abs=1e-12
    )


def test_a_list_narrows_it_and_an_entry_that_is_nowhere_fails(run, folders, tmp_path):
    assert run("verify", *folders, "--list", write(tmp_path / "list.txt", "0\r\n\r\n".encode("utf-16"))).status == 0
    outcome = run("verify", *folders, "--list", write(tmp_path / "list.txt", "0\n7\n"), "--json")
    assert (outcome.status, files(outcome)["7"]["status"]) == (1, "missing")
    assert run("verify", *folders, "--list", write(tmp_path / "list.txt", "../a\n")).status == 2


def test_nan_and_brain_floats(run, tmp_path):
    paths = [
        write(tmp_path / name, np.array(bits, "<u2").tobytes())
        for name, bits in (("e", [0x3F80, 0x4000]), ("a", [0x4040, 0x7FC0]))
    ]
    entry = files(run("verify", *paths, "--dtype", "bfloat16", "--json"))["e"]
    assert (entry["max_error"], entry["not_finite"]) == (2, 1)


def test_nothing_to_compare_is_no_pass(run, tmp_path):
    assert run("verify", tmp_path, tmp_path).status == 2
