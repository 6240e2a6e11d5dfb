"""Packed, renamed, re-saved and damaged files."""

import gzip
import io
import json
import os
import random
import shutil
import sys
import tarfile
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from insightlite.readers.files import unpacked
from insightlite.readers.trace import chunks, parse
from insightlite.support.errors import InputError
from tests.helpers import other_tools as made
from tests.helpers.kernels import tile_loop
from tests.helpers.profiles import (
    contents,
    merged_events,
    read,
    trace_bytes,
    warnings_of,
    write,
    write_container,
    write_core_folders,
    write_run,
)

TEXT = tile_loop(6)[0] + "core1.veccore0\n" + tile_loop(3)[0]
SEEDED = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def clean(tmp_path):
    folder = tmp_path / "clean" / "OPPROF_20260101000000_A"
    write_run(folder, TEXT, sources={"k.cpp": "a\nb\nc"})
    write(folder / "dump" / "core0.dump", "raw")
    return folder


def same(path, clean):
    profile = read(path)
    return warnings_of(profile) == () and contents(profile.timeline) == contents(read(clean).timeline)


@pytest.mark.parametrize(
    ("packing", "name"),
    [("zip", "run.zip"), ("tar", "RUN.TAR"), ("gztar", "run.tgz"), ("gztar", "no suffix"), ("xztar", "r.tar.xz")],
)
def test_an_archive(run, clean, tmp_path, own_folders, packing, name):
    write(clean.parent / "__MACOSX" / "visualize_data.bin", "junk")
    archive = shutil.move(shutil.make_archive(tmp_path / "a", packing, clean.parent), tmp_path / name)
    assert same(archive, clean) and read(archive).code.sources == {"k.cpp": "a\nb\nc"}
    assert not [*own_folders.rglob("*.dump"), *own_folders.rglob("__MACOSX")]
    (listed,) = run("runs", archive, "--json").json["runs"]
    assert listed["path"] == str(archive / clean.name / "simulator") and same(tmp_path / listed["path"], clean)


def test_members_stay_in_our_folder_and_links_are_not_followed(clean, tmp_path, own_folders):
    content = (clean / "simulator" / "visualize_data.bin").read_bytes()
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        archive.addfile(link)
        for name in ("../../../../out.bin", str(tmp_path / "absolute.bin"), "link/through.bin"):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    assert same(tmp_path / "a.tar", clean)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tar", "clean"]
    assert len(list((own_folders / "cache" / "unpacked").rglob("*.bin"))) == 3 and not any(
        p.is_symlink() for p in own_folders.rglob("*")
    )


def test_an_archive_that_swells_is_refused(tmp_path, monkeypatch, own_folders):
    monkeypatch.setattr(unpacked, "FREE_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("trace.json", bytes(10**7))
    for path in (tmp_path / "a.zip", write(tmp_path / "t.gz", gzip.compress(b'[{"ph":"X"}' + b" " * 10**7))):
        with pytest.raises(InputError, match="unpacks to over 500 times"):
            read(path)
    assert not any((own_folders / "cache" / "unpacked").iterdir())


def test_a_cut_archive_gives_what_it_has(tmp_path):
    container = write_container(tmp_path / "in", tile_loop(3000)[0])
    for packed in (
        gzip.compress(container.read_bytes()),
        (tmp_path / shutil.make_archive(tmp_path / "a", "gztar", container.parent)).read_bytes(),
    ):
        profile = read(write(tmp_path / "cut", packed[: len(packed) // 2]))
        assert 1000 < profile.timeline.instructions < 18000 and any(
            "cut short" in warning for warning in warnings_of(profile)
        )


@pytest.mark.parametrize(
    "name", ["trace.json", "visualize_data (1).bin", "profile", "VISUALIZE_DATA.BIN", "visualize_data.bin.gz"]
)
def test_a_container_under_any_name(clean, tmp_path, name):
    content = (clean / "simulator" / "visualize_data.bin").read_bytes()
    length = 50 if sys.platform == "win32" else 150  # Wine cannot resolve a path of over 260 characters
    path = write(
        tmp_path / "中文 &$[a]" / ("x" * length) / ("y" * length) / name,
        gzip.compress(content) if name.endswith(".gz") else content,
    )
    assert same(path, clean) and same(path.parent, clean)


def test_a_renamed_container_is_still_its_folders(run, clean):
    (clean / "simulator" / "visualize_data.bin").rename(clean / "simulator" / "visualize_data (1).bin")
    assert len(run("runs", clean, "--json").json["runs"]) == 1 and read(clean).code.sources


@pytest.mark.skipif(os.name == "nt", reason="links take a privilege there")
def test_links_loops_and_two_traces_in_one_folder(run, clean, tmp_path):
    for name in ("before.json", "after.json"):
        write(tmp_path / "two" / name, trace_bytes(merged_events(TEXT)))
    for name, target in (("loop", tmp_path / "two"), ("self", tmp_path / "two" / "self"), ("linked", clean)):
        (tmp_path / "two" / name).symlink_to(target)
    assert len(run("runs", tmp_path / "two", "--json").json["runs"]) == 3 and same(tmp_path / "two" / "linked", clean)


def shuffled(events):
    random.Random(1).shuffle(events)
    return [dict(reversed(event.items())) for event in events]


SPELLINGS = {
    "utf-16": lambda events: trace_bytes(events).decode().encode("utf-16"),
    "utf-16-be, no mark": lambda events: trace_bytes(events).decode().encode("utf-16-be"),
    "no type": lambda events: json.dumps({"traceEvents": events}),
    "type last": lambda events: json.dumps(
        {"traceEvents": events, "profilingType": "op", "other": [{"a": 1}, {"b": 2}]}
    ),
    "shuffled": lambda events: trace_bytes(shuffled(events)),
    "open array": lambda events: json.dumps(events)[:-1],
    "open array, comma": lambda events: json.dumps(events, indent=1)[:-2] + ",\n",
    "strings": lambda events: trace_bytes(
        [{k: v if k == "args" else str(v) for k, v in event.items()} for event in events]
    ),
    "no ids": lambda events: trace_bytes([{k: v for k, v in event.items() if k != "id"} for event in events]),
    "one id": lambda events: trace_bytes([{**event, "id": 1} for event in events]),
    "some sorted": lambda events: trace_bytes(
        [
            {"ph": "M", "name": "thread_sort_index", "pid": "core0.veccore0", "tid": "MTE2", "args": {"sort_index": 1}},
            *events,
        ]
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_json_however_it_is_spelt(clean, tmp_path, spelling):
    assert same(write(tmp_path / "t.json", SPELLINGS[spelling](merged_events(TEXT))), clean)


def test_a_stray_event_at_time_0_is_left_out_and_counted(tmp_path):
    events = [{**event, "ts": event["ts"] + 5000} for event in merged_events(TEXT)]
    profile = read(write(tmp_path / "t.json", trace_bytes([{**events[0], "ts": 0}, *events])))
    assert profile.duration_us == pytest.approx(tile_loop(6)[1] / 1000) and "1 stray event" in warnings_of(profile)[0]


def test_csvs_alone_open_and_those_of_untraced_cores_are_shown(run, tmp_path):
    partial = run(
        "summary", write_core_folders(tmp_path / "a", TEXT, lambda core: core.startswith("core0")), "--json"
    ).json
    assert [core["name"] for core in partial["untraced_cores"]] == ["core1.veccore0"]
    folder = write_core_folders(tmp_path / "b", TEXT, lambda core: False)
    alone = run("summary", folder, "--json").json
    assert (alone["duration_us"], alone["instructions"]) == (
        None,
        read(write_container(tmp_path / "c", TEXT)).timeline.instructions,
    )
    assert "no trace" in alone["warnings"][0] and alone["cores"][1]["pipes"] == partial["untraced_cores"][0]["pipes"]
    resaved = "Title\n\n" + next(folder.glob("core1*/*.csv")).read_text("utf-8").upper().replace(",", ";")
    assert (
        run("summary", write(tmp_path / "core1.csv", resaved.encode("utf-16")), "--json").json["cores"][0]["pipes"]
        == alone["cores"][1]["pipes"]
    )


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("text", [made.AXERA_LOG, made.TOPSPROF_LOG])
def test_a_log_as_a_terminal_saves_it(run, tmp_path, encoding, text):
    saved = "你好\r\n" + "".join(f"\x1b[32m{line}\x1b[0m\r\n" for line in text.split("\n"))
    launches = [
        run("summary", write(tmp_path / "r.log", each), "--json").json["launches"]
        for each in (text, saved.encode(encoding))
    ]
    assert launches[0] == launches[1] != []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (random.Random(1).randbytes(100_000), "not a profile"),
        (b"<!DOCTYPE html><html>404</html>", "web page"),
        (b'{"traceEvents":[{"ph":"X","args":' + b"[" * 200_000, "nested too deeply"),
        (b"[" * 200_000, "nested too deeply"),
        (b'{"traceEvents":[{"ph":"X","name":"' + b"a" * 17 * 2**20 + b'"}]}', "longer than 16 MiB"),
        (json.dumps([made.span("a", 1, tid, 1, 1) for tid in range(20_001)]), "over 20,000 lanes"),
        (json.dumps([made.span("a", 1, 1, ts, 1) for ts in (5, 1e15)]), "over a month apart"),
        (b"PK\x03\x04" + bytes(100), "zip file is cut short"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_refusals(run, tmp_path, content, cause):
    outcome = run("summary", path := write(tmp_path / "trace.json", content))
    assert outcome.status == 2 and cause in outcome.err and str(path) in outcome.err and outcome.err.count("\n") == 1


TRACES = [
    trace_bytes(merged_events(TEXT)),
    json.dumps(made.chrome_trace() * 3).encode(),
    json.dumps(made.new_cannsim(), indent=1).encode(),
]


@settings(SEEDED, max_examples=25)
@given(st.sampled_from(TRACES), st.integers(1, 2000), st.integers(50, 3000), st.sampled_from([0, 0, 0, 1, 2, 3]))
def test_any_chunk_size_and_worker_count_give_the_same_columns(tmp_path, trace, chunk, segment, workers):
    path = write(tmp_path / "t.json", trace)
    whole = read(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "CHUNK_BYTES", chunk)
        patch.setattr(parse, "SEGMENT_BYTES", segment)
        cut_up = read(path, workers=workers, use_cache=False)
    assert (contents(cut_up.timeline), warnings_of(cut_up)) == (contents(whole.timeline), warnings_of(whole))


@settings(SEEDED, max_examples=150)
@given(st.floats(0, 0.999), st.booleans())
def test_any_truncation_of_a_container_gives_a_warned_prefix_or_a_message(clean, tmp_path, share, is_padded):
    def events(profile):
        timeline = profile.timeline
        return {
            (timeline.lane_name(e.lane), e.name, e.start_ps + timeline.origin_us * 10**6, e.end_ps - e.start_ps)
            for e in contents(timeline)[-1]
        }

    content = (clean / "simulator" / "visualize_data.bin").read_bytes()
    kept = content[: int(share * len(content))]
    try:  # a file that is still being written may end in zeros
        profile = read(write(tmp_path / "cut.bin", kept + bytes(50) * is_padded))
    except InputError:
        assert kept.count(b'"ts"') <= 1
    else:
        assert warnings_of(profile) or is_padded
        assert events(profile) <= events(read(clean)) and profile.timeline.instructions >= kept.count(b'"ph":"X"') - 1
