"""What the fuzzer has found, each cut down to its cause."""

from tests.helpers import profiles
from tests.helpers.other_tools import flow, span, write_json


def test_fused_and_split_cores_in_one_table(run, tmp_path):
    rows = "block_id,sub_block_id,aiv_time(us),aiv_vec_ratio\n0,core0,1,0.9\n1,vector0,60,0.9\n"
    found = run("diagnose", profiles.write(tmp_path / "PipeUtilization.csv", rows), "--json").json
    assert "few-cores" in [finding["rule"] for finding in found["findings"]]


def test_simulator_times_that_count_from_1970(run, tmp_path):
    events = profiles.merged_events("MTE2 0 90 MOV k.cpp:1\nSCALAR 0 9 ADD k.cpp:2")
    moved = [event | {"ts": event["ts"] + 1.7e15} if "ts" in event else event for event in events]
    path = profiles.write(tmp_path / "trace.json", profiles.trace_bytes(moved))
    assert run("summary", path, "--json").json["instructions"] == 2


def test_a_flow_that_starts_before_the_only_event_of_its_lane(run, tmp_path):
    events = [span("a", 1, 5, 20, 2), span("b", 1, 6, 10, 30), *flow(7, (1, 5, 12), (1, 6, 21))]
    assert run("summary", write_json(tmp_path / "trace.json", events), "--json").json["instructions"] == 2
