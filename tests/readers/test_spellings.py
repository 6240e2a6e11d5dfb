"""Other chips' and converters' spellings are understood, or the rules that need them say that they did not run."""

import json

import pytest

from tests.helpers.kernels import tile_loop
from tests.helpers.other_tools import named, span, write_json
from tests.helpers.profiles import merged_events, trace_bytes, write, write_container

VADD_310P = "{type},repeat:1,dest_addr:0x8000,src_addr:0x0,src1_addr:0x4100,dst_stride:1,src_stride:1,src1_stride:1"


def diagnosis(run, path):
    return run("diagnose", path, "--json").json


def problems(document):
    return [finding["rule"] for finding in document["findings"] if finding["severity"] == "problem"]


def notes(document):
    return " ".join(finding["evidence"] for finding in document["findings"] if finding["rule"] == "untrustworthy")


def pipes(run, path):
    return {pipe["name"]: pipe for pipe in run("summary", path, "--json").json["pipes"]}


def fused_core(mode, mask, spelling="type:5"):
    turns = (
        f"""SCALAR {at} {at + 1} {mode}
        VECTOR {at + 1} {at + 2} movemask k.cpp:4 | mask:1,X1:0x0
        VECTOR {at + 2} {at + 3} movemask k.cpp:4 | mask:0,X2:{mask:#x}
        VECTOR {at + 3} {at + 900} vadd k.cpp:4 | {VADD_310P.format(type=spelling)}"""
        for at in range(0, 7200, 900)
    )
    return "core0\n" + "\n".join(turns)


@pytest.mark.parametrize("spelling", ["type:5", "type/convType3:5"])
@pytest.mark.parametrize("setter", ["scalar_mov_special_xn", "scalar_mov_xd_special"])
def test_a_310p_counts_elements(run, tmp_path, setter, spelling):
    text = fused_core(f"{setter} k.cpp:4 | SPR_CTRL=0x100000000000008,x[3]=0x1", 8192, spelling)
    document = diagnosis(run, write_container(tmp_path, text))
    assert (problems(document), notes(document)) == ([], "")


def test_a_310p_with_few_lanes_is_still_found(run, tmp_path):
    text = fused_core("scalar_mov_special_xn k.cpp:4 | SPR_CTRL=0x8,x[3]=0x8", 0xFF)
    assert problems(diagnosis(run, write_container(tmp_path, text))) == ["low-lane-use"]


def test_a_mask_that_may_be_a_count_is_not_judged(run, tmp_path):
    document = diagnosis(run, write_container(tmp_path, fused_core("new_way_to_set k.cpp:4 | mode=count", 8192)))
    assert problems(document) == [] and "low-lane-use" in notes(document)


def test_operands_that_are_not_understood_are_said_so(run, tmp_path):
    known = write_container(tmp_path / "known", tile_loop(load=9000, copy="Src:OUT,XD:X0=0,XN:X1=0,XM:X2=0x20010")[0])
    unknown = write_container(tmp_path / "unknown", tile_loop(load=9000, copy="len=64")[0])
    assert "small-copies" in problems(diagnosis(run, known))
    document = diagnosis(run, unknown)
    assert problems(document) == [] and "small-copies" in notes(document) and "healthy" not in document["verdict"]
    statuses = {each["rule"]: each["status"] for each in run("compare", known, unknown, "--json").json["findings"]}
    assert statuses["small-copies"] == "unknown"


def test_a_wait_under_an_unknown_name_does_not_make_a_kernel_healthy(run, tmp_path):
    text = tile_loop(buffers=1)[0].replace("WAIT_FLAG", "ACQUIRE").replace("SET_FLAG", "RELEASE")
    document = diagnosis(run, write_container(tmp_path, text))
    assert "ACQUIRE" in notes(document) and "healthy" not in document["verdict"] and document["bound"] is None


def npusim(folder, sync, cycle=1 / 1650, wait_is_a_tick=False):
    """Eight tiles with one buffer: a 700-cycle load, 100 of compute, a 200-cycle store."""
    lanes = ("AIV0_MTE2 (mte2_instr)", "AIV0_PUSHQ (simd_instr)", "AIV0_MTE3 (mte3_instr)")
    names = ("MTE2", "VEC", "MTE3")
    events = [named(pid, name) for pid, name in enumerate(lanes)]
    at, free_since = 1000, [1000] * 3

    def add(name, pid, start, cycles, **arguments):
        events.append(
            span(name, pid, 0, start * cycle, cycles * cycle, pc=hex(4096 + 64 * pid + len(name)), **arguments)
        )

    for tile in range(8):
        for pid, (name, cycles) in enumerate(
            (("MOV_SRC_TO_DST_ALIGNv2", 700), ("VF", 100), ("MOV_SRC_TO_DST_ALIGNv2", 200))
        ):
            if tile or pid:
                wait, arguments = sync(False, names[pid - 1], names[pid], 3 * tile + pid)
                start = at - 1 if wait_is_a_tick else free_since[pid]
                add(wait, pid, start, at - start, **arguments)
            add(name, pid, at, cycles, **({} if name == "VF" else {"processed_bytes": 512}))
            release, arguments = sync(True, names[pid], names[(pid + 1) % 3], 3 * tile + pid)
            add(release, pid, at + cycles, 1, **arguments)
            free_since[pid], at = at + cycles + 1, at + cycles + 2
    report = folder / "npusim_20260901120000_app" / "report" / "kernel_0_reports"
    write_json(report / "core_0" / "trace_core0.json", {"traceEvents": events})
    write_json(report / "summary.json", {"kernel_info": {"ai_core_active": 1}})
    write_json(report / "aicore_utilization.json", {"traceEvents": [span("AIV0", 0, "AIV0", 0, 9)]})
    return folder


def flags(sets, source, target, turn):
    return "SET_FLAG" if sets else "WAIT_FLAG", {"target_pipe": source, "sync_consumer_pipe": target, "sync_flag_id": 0}


def locks(sets, source, target, turn):
    return "RLS_BUF" if sets else "GET_BUF", {"sync_buffer_id": 3}


def counted_locks(sets, source, target, turn):
    return "RLS_BUF" if sets else "GET_BUF", {"sync_buffer_id": 3, "sync_buffer_round": turn}


@pytest.mark.parametrize("sync", [flags, locks, counted_locks])
@pytest.mark.parametrize("cycle", [1 / 1650, 0.001], ids=["microseconds", "no ticks to ns"])
def test_npusim(run, tmp_path, sync, cycle):
    folder = npusim(tmp_path, sync, cycle)
    assert len(run("runs", folder, "--json").json["runs"]) == 1
    assert pipes(run, folder)["MTE2"]["busy_us"] == pytest.approx(8 * 700 / 1650)
    document = diagnosis(run, folder)
    assert set(problems(document)) == {"small-copies", "no-overlap"}
    assert all(step["pipe"] for step in document["critical_path"])


def test_npusim_that_draws_every_wait_one_tick_long(run, tmp_path):
    folder = npusim(tmp_path, flags, wait_is_a_tick=True)
    assert pipes(run, folder)["MTE3"]["wait_us"] is None and "one cycle" in run("summary", folder).err


def test_npusims_warps_run_instructions(run, tmp_path):
    events = [named(1, "AIV0_PUSHQ (simd_instr)"), named(2, "AIV0_SIMT_INSTR_WARP07"), span("VF_SIMT", 1, 0, 1, 2)]
    trace = write_json(tmp_path / "trace_core0.json", {"traceEvents": [*events, span("SIMT_LDG", 2, 0, 1, 1)]})
    assert pipes(run, trace)["WARP_7"]["instructions"] == 1


def test_a_converters_rows_are_one_pipe_and_its_stripped_flags_are_missing(run, tmp_path):
    events = [event for event in merged_events(tile_loop()[0]) if event["ph"] == "X"]
    for event in [event for event in events if event["tid"] == "MTE2"][::2]:
        event["tid"] = "MTE2#1"
    trace = write(tmp_path / "trace.clean.json", trace_bytes(events))
    found = pipes(run, trace)
    assert set(found) == {"SCALAR", "MTE2", "VECTOR"} and found["VECTOR"]["wait_us"] is None
    summary = run("summary", trace)
    assert "flags" in summary.err and "Waiting" not in summary.out
    assert run("compare", trace, trace, "--fail-slower", "5").status == 0


def test_a_converters_copy_is_not_taken_for_the_newest_run(run, tmp_path):
    write_container(tmp_path, tile_loop()[0])
    write(tmp_path / "trace.clean.json", trace_bytes(merged_events("VECTOR 0 5 VADD")))
    assert "MTE2" in pipes(run, tmp_path)


HAND_OVERS = """
core0.veccore0
  MTE3    0 8000 MOV_UB_TO_L1 k.cpp:10
  MTE3 8000 8001 SET_INTRA_BLOCK k.cpp:11 | {0}
core0.veccore1
  MTE2    0 8010 MOV_OUT_TO_UB k.cpp:20
  MTE2 8010 8011 SET_INTRA_BLOCK k.cpp:21 | {0}
core0.cubecore0
  MTE1    0 8030 WAIT_INTRA_BLOCK k.cpp:30 | {0}
  MTE1 8030 9000 LOAD_2Dv2 k.cpp:31
  MTE1 9000 9000 WAIT_INTRA_BLOCK k.cpp:32 | {1}
"""


@pytest.mark.parametrize("stated_by", ["id", "operands"])
def test_a_950s_hand_over_is_paired_as_stated_and_not_by_time(run, tmp_path, stated_by):
    details = ("", "") if stated_by == "id" else ("PIPE:MTE1,sync_id:3", "PIPE:MTE1,sync_id:19")
    events = merged_events(HAND_OVERS.format(*details))
    for event, number in zip([event for event in events if "INTRA" in event["name"]], (0, 1, 0, 1), strict=True):
        event |= {"id": f"intra_{number}"} if stated_by == "id" else {}
    path = diagnosis(run, write(tmp_path / "trace.json", trace_bytes(events)))["critical_path"]
    assert [(step["core"], step["pipe"]) for step in path] == [("core0.veccore0", "MTE3"), ("core0.cubecore0", "MTE1")]


def test_flags_that_differ_only_far_into_their_operands_are_told_apart(tmp_path):
    from insightlite.analysis.dependencies.flags import flag_pairs
    from insightlite.analysis.dependencies.program import Program
    from tests.helpers.profiles import read

    first, second = (
        json.dumps({"consumer_pipe": "VEC", "core_type": "AIV" * 20, "flag_id": number, "target_pipe": "MTE2"})
        for number in (0, 1)
    )
    text = f"""MTE2 9 10 SET_FLAG | {first}\nMTE2 19 20 SET_FLAG | {second}
    VECTOR 30 30 WAIT_FLAG | {second}\nVECTOR 40 40 WAIT_FLAG | {first}"""
    profile = read(write_container(tmp_path, text))
    ends = profile.timeline.columns.end_ps // 1000
    sets, waits = flag_pairs(Program(profile), 0)
    assert sorted(zip(ends[sets], ends[waits], strict=True)) == [(10, 40), (20, 30)]


@pytest.mark.parametrize(
    ("old", "new"), [(" BAR ", " BARRIER "), (" BAR ", " PIPE_BARRIER "), (" BAR ", " bar "), ("VECTOR ", "PIPE_V ")]
)
def test_other_names_of_barriers_and_pipes(run, tmp_path, old, new):
    text = tile_loop(barrier=True)[0].replace(old, new)
    assert problems(diagnosis(run, write_container(tmp_path, text))) == ["barrier-all"]


@pytest.mark.parametrize(("old", "new"), [(" BAR ", " FENCE "), ("VECTOR ", "SIMD9 ")])
def test_a_barrier_or_a_pipe_that_is_not_known_gives_no_finding(run, tmp_path, old, new):
    document = diagnosis(run, write_container(tmp_path, tile_loop(barrier=True)[0].replace(old, new)))
    assert problems(document) == [] and "not known" in notes(document)
