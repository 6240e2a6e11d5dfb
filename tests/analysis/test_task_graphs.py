"""The critical path, floors, findings and predictions of a graph of tasks."""

import json
import random

import pytest

import insightlite
from tests.helpers.applications import chain, write_tasks
from tests.helpers.other_tools import flow, named, span
from tests.helpers.profiles import read, write


def diagnosed(run, path):
    return run("diagnose", path, "--json").json


def test_the_path_tells_data_core_and_scheduler_apart(run, tmp_path):
    diagnosis = diagnosed(run, chain(tmp_path))
    assert [(step["name"], step["duration_us"], step["waited_for"]) for step in diagnosis["critical_path"]] == [
        ("load", 10, None),
        (None, 2, "scheduler"),
        ("mul", 40, "data"),
        (None, 3, "scheduler"),
        ("add", 20, "data"),
        (None, 1, "scheduler"),
        ("add", 24, "core"),
    ]
    floors = {floor["limit"]: floor["floor_us"] for floor in diagnosis["floors"]}
    assert floors == {"dependencies": 74, "cube": 40, "vector": 54, "dispatch": 6}
    assert diagnosis["bound"] == "dependencies"


def scheduled(seed, faster=""):
    """A list scheduler with its own bookkeeping. Some tasks run on several cores."""
    chance, tasks, edges, ends, free = random.Random(seed), [], [], {}, {}
    for task in range(chance.randint(1, 60)):
        causes = chance.sample(sorted(ends), min(len(ends), chance.randint(0, 3)))
        edges += [(cause, task) for cause in causes]
        name, ready = chance.choice("abc"), max((ends[cause] for cause in causes), default=0)
        for core in chance.sample([0, 1, 2, 10, 11], chance.choice([1, 1, 1, 3])):
            start = max(ready, free.get(core, 0)) + chance.choice([0, 0, 1, 7]) * bool(task)
            free[core] = start + chance.randint(1, 20) * (1 if name == faster else 2)
            tasks.append((task, name, core, start, free[core]))
            ends[task] = max(ends.get(task, 0), free[core])
    return tasks, edges, max(ends.values())


@pytest.mark.parametrize("seed", range(40))
def test_the_path_tiles_the_span_floors_hold_and_a_prediction_is_the_true_schedule(run, tmp_path, seed):
    tasks, edges, span_us = scheduled(seed)
    diagnosis = diagnosed(run, write_tasks(tmp_path, tasks, edges))
    path = diagnosis["critical_path"]
    assert [step["start_us"] for step in path] == [1000, *(step["end_us"] for step in path[:-1])]
    assert path[-1]["end_us"] == 1000 + span_us
    assert all((floor["floor_us"] or 0) <= span_us for floor in diagnosis["floors"])
    assert all((finding["gain_us"] or 0) <= span_us for finding in diagnosis["findings"])
    if edges:
        name = tasks[0][1]
        assert insightlite.load(tmp_path).whatif(faster={name: 2})["after_us"] == scheduled(seed, name)[2]


def wide(durations, start=0, first=0):
    return [(first + core, "tile", core, start, start + time) for core, time in enumerate(durations)]


@pytest.mark.parametrize(
    ("rule", "tasks", "edges", "gain_us"),
    [
        ("straggler", [*wide([10, 10, 10, 10, 40]), (9, "sum", 0, 40, 41)], [(at, 9) for at in range(5)], 30),
        ("serial-stretch", [(9, "scan", 0, 0, 50), *wide([10] * 4, 50)], [(9, at) for at in range(4)], 50),
        ("small-tasks", [(at, "bit", 0, 6 * at, 6 * at + 1) for at in range(10)], [(0, 1)], 45),
        ("long-pause", [(1, "a", 0, 0, 10), (2, "b", 0, 90, 100)], [], 80),
        (
            "bad-placement",
            [*wide([10] * 4), *((at, "tile", 0, 10 * at - 30, 10 * at - 20) for at in range(4, 9))],
            [(1, 4)],
            40,
        ),
        ("idle-side", [(1, "mul", 0, 0, 60), (2, "add", 10, 60, 100)], [(1, 2)], 40),
    ],
)
def test_a_rule_finds_its_fault(run, tmp_path, rule, tasks, edges, gain_us):
    found = diagnosed(run, write_tasks(tmp_path, tasks, edges))["findings"]
    assert [each["gain_us"] for each in found if each["rule"] == rule] == [gain_us]


def test_full_cores_are_bound_by_capacity_and_have_no_finding(run, tmp_path):
    tasks = [task for wave in range(5) for task in wide([10] * 4, 10 * wave, 4 * wave)]
    diagnosis = diagnosed(run, write_tasks(tmp_path, tasks, [(0, 4)]))
    assert (diagnosis["bound"], diagnosis["findings"]) == ("cube", [])


def test_every_part_has_the_dependencies_also_through_a_task_that_ran_nowhere(tmp_path):
    tasks = [(1, "a", 0, 0, 10), (1, "a", 1, 0, 12), (3, "b", 2, 13, 20), (3, "b", 3, 14, 20)]
    links = read(write_tasks(tmp_path, tasks, [(1, 2), (2, 3)])).timeline.links
    assert (set(links.from_row.tolist()), set(links.to_row.tolist())) == ({0, 1}, {2, 3})


def test_what_if_ranks_kinds_and_names_what_it_cannot_do(run, tmp_path):
    gains = run("whatif", chain(tmp_path), "--json").json["tasks"]
    assert [(row["name"], row["gain_at_2x_us"], row["gain_if_free_us"]) for row in gains] == [
        ("add", 22, 44),
        ("mul", 20, 40),
        ("load", 5, 10),
    ]
    assert "≈80" in run("whatif", tmp_path, "--faster", "MUL=2").out
    assert "add, mul, load" in run("whatif", tmp_path, "--remove", "div").err
    assert run("whatif", tmp_path, "--balance").status == 2


def test_with_no_dependencies_gaps_are_not_blamed_and_fractions_are_microseconds(run, tmp_path):
    tasks = [{"taskId": 1, "execStart": 0.5, "execEnd": 10.5}, {"taskId": 2, "execStart": 90.5, "execEnd": 100.5}]
    file = write(tmp_path / "tasks.json", json.dumps([{"blockIdx": 0, "coreType": "AIC", "tasks": tasks}]))
    diagnosis = diagnosed(run, file)
    assert (diagnosis["duration_us"], diagnosis["warnings"], diagnosis["bound"]) == (100, [], None)
    assert [step["waited_for"] for step in diagnosis["critical_path"]] == [None, "unknown", None]
    assert [floor["floor_us"] for floor in diagnosis["floors"]] == [None, 20, None]
    assert json.loads(run("whatif", file, "--json").out)["error"]["code"] == "no-dependencies"


def test_ranks_are_one_run_with_the_slowest_named_and_only_workers_are_cores(run, tmp_path):
    events = [named(9, "rank0 / Graph Execution"), named(9, "Graph_0", 1), span("graph", 9, 1, 0, 500)]
    for rank, time in enumerate((10, 30)):
        for pid, view in ((10 + rank, "Worker View"), (20 + rank, "Scheduler View")):
            events += [named(pid, f"rank{rank} / {view}"), named(pid, "AIC_0", 1), named(pid, "AIC_1", 2)]
            events += [span("qk(r0t0)", pid, 1, 100, time), span("pv(r0t1)", pid, 2, 102 + time, time)]
        events += flow(rank, (10 + rank, 1, 100 + time), (10 + rank, 2, 102 + time))
    diagnosis = diagnosed(run, write(tmp_path / "l3.json", json.dumps({"traceEvents": events})))
    assert (diagnosis["duration_us"], diagnosis["slowest_rank"]) == (62, "rank1")
    assert [step["core"] for step in diagnosis["critical_path"]] == ["rank1.AIC_0", None, "rank1.AIC_1"]


def test_the_real_graphs(run, shared):
    cases = ("field/pypto-ffn", "other/pypto3-l2-records", "field/pypto-tasks-in-us")
    found = [diagnosed(run, shared / case) for case in cases]
    assert [each["bound"] for each in found] == ["dependencies", "cube", None]
    assert found[2]["duration_us"] == pytest.approx(1420, rel=0.01)
    for each in found:
        assert sum(step["duration_us"] for step in each["critical_path"]) == pytest.approx(each["duration_us"])
    timeline = read(shared / cases[1]).timeline
    lane = next(lane for lane in range(len(timeline.lanes)) if timeline.lane_name(lane) == "AIC_7/AIC")
    rows = range(*timeline.lanes[lane].bounds[:2])
    part = next(row for row in rows if timeline.event(*timeline.locate(row)).name == "fa_fused_aic")
    assert part in timeline.links.to_row and part in timeline.links.from_row


def test_the_halves_of_a_mixed_task_gain_together(run, tmp_path):
    file = write_tasks(tmp_path, [(1, "fa_aic", 0, 0, 40), (2, "fa_aiv", 10, 0, 40), (3, "sum", 0, 40, 50)], [(1, 3)])
    graph = json.loads((tmp_path / "deps.json").read_text("utf-8"))
    graph["tasks"][0]["kernel_ids"] = [0, 1, 1]
    write(tmp_path / "deps.json", json.dumps(graph))
    write(file, file.read_text("utf-8").replace("[10, 2,", "[10, 1,"))
    first = run("whatif", file, "--json").json["tasks"][0]
    assert (first["name"], first["gain_at_2x_us"]) == ("fa_aic + fa_aiv", 20)
    assert run("whatif", file, "--faster", f"{first['name']}=2", "--json").json["gain_us"] == 20


def test_with_next_to_nothing_to_overlap_that_is_not_the_advice(run, tmp_path):
    tasks = write_tasks(tmp_path, [(1, "mul", 0, 0, 999), (2, "add", 10, 999, 1000)], [(1, 2)])
    (finding,) = (each for each in diagnosed(run, tasks)["findings"] if each["rule"] == "idle-side")
    assert finding["fix"].startswith("There is little to overlap")
