"""Where a Chrome trace states an event's identity or exact time, that is used, and nothing is dropped in silence."""

import json

import pytest

from tests.helpers.other_tools import named, span, write_json
from tests.helpers.profiles import read, warnings_of, write

WORK = span("work", 1, 1, 0, 100)


def event(phase, name, ts, pid=1, **fields):
    return {"ph": phase, "name": name, "cat": "c", "pid": pid, "tid": 1, "ts": ts, **fields}


def spans_in(path):
    timeline = read(path).timeline
    events = (timeline.event(*timeline.locate(row)) for row in range(len(timeline.columns.site)))
    times = ((e.name, timeline.file_time_us(e.start_ps), timeline.file_time_us(e.end_ps)) for e in events)
    return sorted(each for each in times if each[0] != "work")


def interleaved(first, second):
    return [
        event("b", "A", 0, **first),
        event("b", "A", 10, **second),
        event("e", "A", 20, **first),
        event("e", "A", 90, **second),
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"id2": {"local": "0x1"}}, {"id2": {"local": "0x2"}}),
        ({"id2": {"global": 1}}, {"id2": {"global": 2}}),
        ({"id": 1, "scope": "a"}, {"id": 1, "scope": "b"}),
        ({"id": 1}, {"id": 1, "pid": 2}),
    ],
)
def test_asynchronous_events_pair_by_their_whole_identity(tmp_path, first, second):
    assert spans_in(write_json(tmp_path / "t.json", [WORK, *interleaved(first, second)])) == [
        ("A", 0, 20),
        ("A", 10, 90),
    ]


@pytest.mark.parametrize("phases", ["be", "SF"])
@pytest.mark.parametrize("pid", [1, 2])
def test_an_asynchronous_event_may_be_of_the_old_kind_and_end_in_another_process(tmp_path, phases, pid):
    events = [WORK, event(phases[0], "A", 0, id=7), event(phases[1], "A", 20, pid, id=7)]
    assert spans_in(write_json(tmp_path / "t.json", events)) == [("A", 0, 20)]


def test_a_local_id_stays_in_its_process(tmp_path):
    events = [WORK, event("b", "A", 0, id2={"local": 7}), event("e", "A", 20, 2, id2={"local": 7})]
    assert "2 events were left out" in warnings_of(read(write_json(tmp_path / "t.json", events)))[0]


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ("B outer 0,B mid 10,B lost 20,E mid 30,E outer 100", [("mid", 10, 30), ("outer", 0, 100)]),
        ("B f 0,E f 1,B outer 2,E f 30,E outer 100", [("f", 0, 1), ("outer", 2, 100)]),
        ("B a 0,B b 10,E done 30,E done 40", [("a", 0, 40), ("b", 10, 30)]),
    ],
    ids=["an end is lost", "a begin is lost", "ends have names of their own"],
)
def test_a_named_end_closes_the_begin_of_that_name(tmp_path, marks, expected):
    events = [event(phase, name, int(ts)) for phase, name, ts in map(str.split, marks.split(","))]
    assert spans_in(write_json(tmp_path / "t.json", events)) == expected


def test_counters_of_one_name_stay_apart_by_id_and_process(tmp_path):
    counters = [event("C", "q", 0, id=1, args={"v": 1}), event("C", "q", 0, id=2, args={"v": 50})]
    counters += [event("C", "heap", 0, pid, args={"v": pid}) for pid in (1, 2)]
    series = read(write_json(tmp_path / "t.json", [WORK, named(2, "gpu"), *counters])).timeline.series
    expected = {"q 1": [1], "q 2": [50], "heap (1)": [1], "heap (gpu)": [2]}
    assert {each.name: each.values.tolist() for each in series} == expected


def test_a_bound_flow_joins_the_events_that_carry_it(tmp_path):
    events = [
        span("cause", 1, 1, 0, 100) | {"bind_id": "0x1", "flow_out": True},
        span("inner", 1, 1, 0, 100),
        span("effect", 1, 2, 120, 100) | {"bind_id": "0x1", "flow_in": True},
        span("inner", 1, 2, 120, 100),
    ]
    timeline = read(write_json(tmp_path / "t.json", events)).timeline
    rows = (*timeline.links.from_row, *timeline.links.to_row)
    assert [timeline.event(*timeline.locate(row)).name for row in rows] == ["cause", "effect"]


def test_a_stated_dependency_of_tasks_is_not_guessed_again_from_times(tmp_path):
    tasks = [[0, 1, 0, 10, 50], [0, 2, 0, 50, 50], [1, 3, 0, 60, 90], [1, 4, 0, 60, 95]]
    write_json(tmp_path / "deps.json", {"edges": [{"pred": 2, "succ": 3}]})
    timeline = read(write_json(tmp_path / "l2_swimlane_records.json", {"aicore_tasks": tasks})).timeline
    rows = (*timeline.links.from_row, *timeline.links.to_row)
    assert [json.loads(timeline.operands_of(row))["task"] for row in rows] == ["2", "3"]


@pytest.mark.parametrize("quote", ['"', ""], ids=["as text", "as numbers"])
def test_times_since_1970_keep_their_decimals(run, tmp_path, quote):
    starts = (f"{1760000000000300 + ns // 1000}.{ns % 1000:03}" for ns in range(0, 22400, 1120))
    events = [f'{{"ph":"X","name":"add","pid":1,"tid":2,"ts":{quote}{ts}{quote},"dur":1.1}}' for ts in starts]
    stray = '{"ph":"X","name":"stray","pid":1,"tid":2,"ts":0,"dur":1}'
    summary = run("summary", write(tmp_path / "t.json", f"[{','.join([stray, *events])}]"), "--json").json
    assert (summary["duration_us"], summary["pipes"][0]["busy_us"]) == (22.38, 22.0)
    assert "1 stray event" in summary["warnings"][0]


@pytest.mark.parametrize("count", [5, 3000])
def test_windows_paths_whose_backslashes_were_not_escaped(run, tmp_path, count):
    events = [span(name, 1, 1, 2 * i, 1) for i in range(count) for name in ("PATH", 'a "b"\n')]
    text = json.dumps({"traceEvents": events}, indent=1).replace("PATH", r"lib\new\util.py(3): go")
    summary = run("summary", write(tmp_path / "t.json", text), "--json").json
    assert summary["warnings"] == []
    assert {x["name"]: x["count"] for x in summary["launches"]} == {r"lib\new\util.py(3): go": count, 'a "b"\n': count}


@pytest.mark.parametrize("at", [1, 5], ids=["in the middle", "at the end"])
def test_damaged_events_are_counted_and_not_called_a_cut(tmp_path, at):
    events = [span("good", 1, 1, i, 1) for i in range(5)]
    events[at:at] = [span("BAD", 1, 1, 9, 1)] * 3
    text = json.dumps({"traceEvents": events}).replace('"BAD"', "oops")
    (warning,) = warnings_of(read(write(tmp_path / "t.json", text)))
    assert warning.startswith("3 events were left out")


def test_events_of_kinds_that_are_not_drawn_are_counted(tmp_path):
    profile = read(write_json(tmp_path / "t.json", [WORK, event("P", "sample", 1), event("O", "snapshot", 2, id=1)]))
    assert "2 events" in warnings_of(profile)[0] and "O, P" in warnings_of(profile)[0]
