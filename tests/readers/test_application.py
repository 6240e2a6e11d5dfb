import pytest

from insightlite.support.errors import InputError
from tests.helpers.boards import SUMMARY, SUMMARY_HEADER
from tests.helpers.profiles import read, warnings_of, write

EXPECTED = [
    ["matmul", 1, 50, 50, 50, 50, 50 / 100.25, "CUBE"],
    ["add", 2, 40, 20, 10, 30, 40 / 100.25, "VECTOR"],  # weighted by duration: 0.5 each, and the first of equals
    ["reduce", 1, 10.25, 10.25, 10.25, 10.25, 10.25 / 100.25, None],
]


def kernels(run, path):
    return [list(entry.values())[:8] for entry in run("summary", path, "--json").json["launches"]]


def test_kernels_are_ranked_by_total_time(run, tmp_path):
    file = write(tmp_path / "PROF_1" / "mindstudio_profiler_output" / "op_summary_1.csv", SUMMARY)
    summary = run("summary", tmp_path, "--json").json
    assert (summary["kind"], summary["duration_us"]) == ("launches", pytest.approx(121.17, abs=1e-6))
    assert kernels(run, file) == EXPECTED


def test_kernel_details_is_the_same_table(run, tmp_path):
    renamed = SUMMARY.replace(
        "Op Name,Task Type,Task Start Time(us),Task Duration", "Name,Accelerator Core,Start Time(us),Duration"
    )
    assert kernels(run, write(tmp_path / "kernel_details.csv", renamed)) == EXPECTED


def test_slices_are_one_table(run, tmp_path):
    header, *rows = SUMMARY.splitlines()
    for number in (0, 1):
        file = write(tmp_path / f"op_summary_slice_{number}_2026.csv", "\n".join([header, *rows[number::2]]))
    assert kernels(run, tmp_path) == kernels(run, file) == EXPECTED


def test_the_unused_side_is_missing_not_0(tmp_path):
    launches = read(write(tmp_path / "op_summary.csv", SUMMARY)).launches
    ratios = {(side, pipe): values for (side, pipe, _kind), values in launches.ratios.items()}
    assert ratios["cube", "MTE2"].tolist() == pytest.approx(
        [float("nan"), 0.5, float("nan"), float("nan")], nan_ok=True
    )


def test_garbage_counters_and_rows_without_a_duration_are_reported(run, tmp_path):
    start = SUMMARY.splitlines()[1].split(",")[2]
    rows = f"garbage,N/A,{start},218,N/A,0,0,0,115000000,0.001,0\nuntimed,N/A,1,N/A,N/A,0,0,0,0,0,0\n"
    summary = run("summary", write(tmp_path / "op_summary.csv", SUMMARY + rows), "--json").json
    assert (summary["launches"][0]["name"], summary["launches"][0]["busiest_pipe"]) == ("garbage", None)
    assert [warning.split()[-3:] for warning in summary["warnings"]] == [
        ["has", "no", "duration."],
        ["are", "left", "out."],
    ]


def test_a_table_without_rows_says_so(tmp_path):
    with pytest.raises(InputError, match="nothing was collected"):
        read(write(tmp_path / "op_summary.csv", SUMMARY_HEADER + "\n"))


def test_a_cut_row_is_left_out_with_a_warning(tmp_path):
    profile = read(write(tmp_path / "op_summary.csv", SUMMARY[: SUMMARY.index("0.25")]))
    assert (len(profile.launches), "cut short" in warnings_of(profile)[0]) == (3, True)


def test_ratios_are_found_under_titles_written_as_words(run, tmp_path):
    worded = SUMMARY.replace(SUMMARY_HEADER, SUMMARY_HEADER.replace("_", " ").title())
    assert worded != SUMMARY and kernels(run, write(tmp_path / "op_summary.csv", worded)) == EXPECTED
