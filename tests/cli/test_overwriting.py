"""No front end writes over a file of a run that it has read."""

import shutil

import pytest

import insightlite
from tests.helpers.boards import SUMMARY, write_board, write_csvs
from tests.helpers.kernels import tile_loop
from tests.helpers.other_tools import chrome_trace, new_cannsim, write_json
from tests.helpers.profiles import write, write_run
from tests.helpers.systems import only_posix

REFUSAL = "belongs to the profile itself"


@pytest.fixture
def runs(tmp_path):
    write_run(tmp_path / "sim", tile_loop()[0])
    write(tmp_path / "sim/dump/core0.dump", "log")
    write_board(write_csvs(tmp_path / "board"))
    write_json(tmp_path / "tasks/l2_swimlane_records.json", {"aicore_tasks": [[0, 1, 1, 10, 20]]})
    write_json(tmp_path / "tasks/deps.json", {"tasks": []})
    write_json(tmp_path / "tasks/name_map_1.json", {})
    for number in (0, 1):
        write(tmp_path / f"app/op_summary_slice_{number}_7.csv", SUMMARY)
    write(tmp_path / "app/task_time_7.csv", "a,b\n")
    write_json(tmp_path / "npusim/core_0/trace_core0.json", new_cannsim())
    write_json(tmp_path / "npusim/summary.json", {"kernel_info": {}})
    write_json(tmp_path / "two/a.json", chrome_trace())
    write_json(tmp_path / "two/b.json", chrome_trace())
    shutil.make_archive(tmp_path / "packed", "tar", tmp_path / "board")
    (tmp_path / "packed.tar").rename(tmp_path / "packed")
    (tmp_path / "link.csv").symlink_to(tmp_path / "board/PipeUtilization.csv")
    return tmp_path


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("tasks", "tasks/deps.json"),
        ("tasks/l2_swimlane_records.json", "tasks/name_map_1.json"),
        ("app/op_summary_slice_0_7.csv", "app/op_summary_slice_1_7.csv"),
        ("app", "app/task_time_7.csv"),
        ("sim/simulator/visualize_data.bin", "sim/simulator/trace.json"),
        ("sim/simulator/visualize_data.bin", "sim/simulator/core0.veccore0/trace.json"),
        ("sim/simulator/core0.veccore0", "sim/simulator/trace.json"),
        ("sim", "sim/dump/core0.dump"),
        pytest.param("board", "link.csv", marks=only_posix("a link takes a privilege")),
        ("npusim", "npusim/summary.json"),
        ("npusim", "npusim/core_0/trace_core0.json"),
        ("two", "two/a.json"),
        ("packed", "packed"),
    ],
)
def test_export_refuses(run, runs, source, target):
    before = (runs / target).read_bytes()
    outcome = run("export", runs / source, "-o", runs / target, "--format", "csv")
    assert outcome.status == 2 and REFUSAL in outcome.err
    assert (runs / target).read_bytes() == before


def test_an_earlier_export_in_the_runs_folder_is_replaced(run, runs):
    for _time in range(2):
        assert run("export", runs / "board", "-o", runs / "board/pipes.csv").status == 0


def test_scripts_are_refused_too(runs):
    first, second = runs / "two/a.json", runs / "two/b.json"
    for result in (insightlite.load(first), insightlite.compare(first, second), insightlite.compare(second, first)):
        with pytest.raises(insightlite.InputError, match=REFUSAL):
            result.report(first)
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize(("command", "name"), [("report", "before.html"), ("screenshot", "before.png")])
def test_the_baseline_is_kept(run, runs, qapp, command, name):
    baseline = write_json(runs / name, chrome_trace())
    outcome = run(command, runs / "two/a.json", "--baseline", baseline, "-o", baseline)
    assert outcome.status == 2 and REFUSAL in outcome.err
