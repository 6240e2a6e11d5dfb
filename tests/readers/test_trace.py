"""The streaming parser: however a trace is cut up, spelt or damaged."""

import json
import subprocess

import pytest

from insightlite.readers.trace import chunks, parse, workers
from insightlite.support.errors import Cancelled, InputError
from tests.helpers.profiles import (
    NS,
    contents,
    merged_events,
    read,
    trace_bytes,
    warnings_of,
    write,
    write_core_folders,
)

TRICKY = """
core0.veccore0
  SCALAR  0  10  ADD        k.cpp:3 | looks like a cut: },{"ph":"X"},{"
  VECTOR  2  30  WAIT_FLAG  k.cpp:4 | PIPE:MTE2
  MTE2    3  25  MOV        文件.cpp:5 | ]}
  MTE2   25  26  SET_FLAG   k.cpp:5
core1.veccore0
  VECTOR  0  20  VADD       k.cpp:6 | back\\slash
"""


def events_of(tmp_path, content, **context):
    profile = read(write(tmp_path / "trace.json", content), **context)
    return contents(profile.timeline)[-1], warnings_of(profile)


def test_operands_and_stacks_come_back_as_written(tmp_path):
    events, _ = events_of(tmp_path, trace_bytes(merged_events(TRICKY)))
    assert {event.operands for event in events} == {
        'looks like a cut: },{"ph":"X"},{"',
        "PIPE:MTE2",
        "]}",
        "",
        "back\\slash",
    }
    assert [(e.start_ps / NS, e.end_ps / NS, e.stack[0].short) for e in events if e.name == "MOV"] == [
        (3, 25, "文件.cpp:5")
    ]


@pytest.mark.parametrize("size", [1, 37, 150, 400])
def test_chunk_and_segment_sizes_change_nothing(tmp_path, monkeypatch, size):
    content = trace_bytes(merged_events(TRICKY))
    whole = events_of(tmp_path, content)
    monkeypatch.setattr(chunks, "CHUNK_BYTES", size)
    monkeypatch.setattr(parse, "SEGMENT_BYTES", size + 11)
    assert events_of(tmp_path, content) == whole


def test_spelling_changes_nothing(tmp_path):
    content = trace_bytes(merged_events(TRICKY))
    pretty = json.dumps(json.loads(content), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert events_of(tmp_path, pretty.encode("utf-8-sig")) == events_of(tmp_path, content)


def test_a_cut_at_any_byte_gives_a_warned_prefix_or_a_message(tmp_path):
    content = trace_bytes(merged_events(TRICKY))
    counts = []
    for size in range(len(content) - 1):
        try:
            events, warnings = events_of(tmp_path, content[:size])
        except InputError:
            counts.append(0)
        else:
            assert any("cut short" in warning for warning in warnings)
            counts.append(len(events))
    assert counts == sorted(counts)
    assert set(counts) == {0, 1, 2, 3, 4, 5}


def test_damage_in_the_middle_costs_one_event(tmp_path):
    events, warnings = events_of(tmp_path, trace_bytes(merged_events(TRICKY)).replace(b'"name":"MOV"', b'"name":oops'))
    assert [event.name for event in events] == ["ADD", "SET_FLAG", "WAIT_FLAG", "VADD"]
    assert warnings == ("1 event was left out: its times or fields are not valid.",)


def test_unusable_events_are_counted(tmp_path):
    events = merged_events(TRICKY)
    events += [{**events[0], "dur": -1}, {**events[0], "ts": "soon"}, {**events[1], "id": "alone"}]
    found, warnings = events_of(tmp_path, trace_bytes(events))
    assert len(found) == 5
    assert [warning.split(":")[0] for warning in warnings] == ["2 events were left out", "1 event was left out"]


def test_a_begin_finds_its_end_far_away(tmp_path, monkeypatch):
    events = merged_events(TRICKY)
    whole = events_of(tmp_path, trace_bytes(events))
    monkeypatch.setattr(parse, "SEGMENT_BYTES", 100)
    assert events_of(tmp_path, trace_bytes(sorted(events, key=lambda event: event["ph"] == "E"))) == whole


@pytest.fixture
def started(monkeypatch):
    """The worker processes that a load starts, on segments small enough to spread a sample."""
    processes, start = [], workers._start
    monkeypatch.setattr(parse, "SEGMENT_BYTES", 100_000)
    monkeypatch.setattr(workers, "_start", lambda *arguments: processes.append(start(*arguments)) or processes[-1])
    return processes


def test_a_small_file_starts_no_process(samples, started):
    assert read(samples / "add-printf").timeline.instructions
    assert started == []


def test_workers_give_the_serial_result(samples, started):
    spread = read(samples / "add-printf", workers=3)
    assert len(started) == 3
    assert contents(spread.timeline) == contents(read(samples / "add-printf").timeline)


def test_workers_share_per_core_files(tmp_path):
    folder = write_core_folders(tmp_path, TRICKY)
    assert contents(read(folder, workers=2).timeline) == contents(read(folder).timeline)


def test_killed_workers_cost_time_only(samples, started):
    def kill_after_the_first_segment(done_bytes, total_bytes):
        for process in started if done_bytes else ():
            process.kill()

    survived = read(samples / "add-printf", workers=2, on_progress=kill_after_the_first_segment)
    assert contents(survived.timeline) == contents(read(samples / "add-printf").timeline)


def test_workers_that_cannot_start_cost_time_only(samples, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("no more processes")

    monkeypatch.setattr(subprocess, "Popen", refuse)
    assert read(samples / "add-clean", workers=2).timeline.lanes == read(samples / "add-clean").timeline.lanes


def test_cancelling_leaves_no_process_and_no_file(samples, started, own_folders):
    def cancel_once_started():
        if started:
            raise Cancelled

    with pytest.raises(Cancelled):
        read(samples / "add-printf", workers=2, checkpoint=cancel_once_started)
    assert [process.poll() is not None for process in started] == [True, True]
    assert list((own_folders / "cache" / "columns").iterdir()) == []


def test_the_code_comes_first_and_progress_reaches_the_end(samples, started):
    seen = []
    read(samples / "add-printf", workers=1, on_preview=seen.append, on_progress=lambda *step: seen.append(step))
    preview, *steps = seen
    assert (preview.timeline, bool(preview.code.sources), bool(preview.code.line_table)) == (None, True, True)
    assert len(steps) > 3
    assert steps == sorted(steps)
    assert steps[-1][0] == steps[-1][1]
