"""What is dropped or passed over is named, with its true cause and a next step that would work."""

import json
import os
import shlex

import pytest

import insightlite
from insightlite.readers.files.folder import Folder
from tests.helpers.boards import HOT_SPOTS, SUMMARY, counter_blocks, write_board, write_csvs
from tests.helpers.kernels import tile_loop
from tests.helpers.profiles import trace_bytes, write, write_container, write_core_folders

OLDER, NEWER = "OPPROF_20260101000000_AAAA", "OPPROF_20260202000000_BBBB"
UNREADABLE = {
    "still running": ("device0/tmp_dump/core0.veccore0.instr_log.dump", "log", "--export="),
    "not exported": ("dump/core0.veccore0.instr_log.dump", "log", "--export="),
    "not downloaded": ("visualize_data.bin", "version https://git-lfs", "Git LFS"),
    "empty": ("op_summary_1.csv", "", "empty"),
    "nothing in it": ("notes.md", "", "holds no profile"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_the_newest_run_cannot_be_read(run, tmp_path, name):
    file, content, cause = UNREADABLE[name]
    good = write_container(tmp_path / OLDER, tile_loop()[0])
    write(tmp_path / NEWER / file, content)
    summary = run("summary", tmp_path, "--json")
    assert summary.status == 0 and NEWER in summary.err and cause in summary.err
    (entry,) = run("runs", tmp_path, "--json").json["unreadable"]
    assert NEWER in entry["path"] and cause in entry["cause"]
    gate = run("compare", good, tmp_path, "--fail-slower", "5")
    assert gate.status == 2 and NEWER in gate.err.splitlines()[-1]
    with pytest.warns(UserWarning, match=NEWER):
        insightlite.load(tmp_path)


def test_an_older_run_that_cannot_be_read_stops_no_gate(run, tmp_path):
    good = write_container(tmp_path / NEWER, tile_loop()[0])
    write(tmp_path / OLDER / "visualize_data.bin", "")
    assert run("compare", good, tmp_path, "--fail-slower", "5").status == 0


def test_the_raw_logs_of_a_run_that_was_read_are_not_mentioned(run, tmp_path):
    write_container(tmp_path / NEWER / "simulator", tile_loop()[0])
    write(tmp_path / NEWER / "dump" / "core0.dump", "log")
    assert run("summary", tmp_path).err == ""


def test_a_folder_that_may_not_be_listed(run, tmp_path, monkeypatch):
    write_container(tmp_path / "open", tile_loop()[0])
    (tmp_path / "locked").mkdir()
    listed = Folder.listed

    def refuse_locked(path):
        if path.name == "locked":
            raise PermissionError(13, "denied", str(path))
        return listed(path)

    monkeypatch.setattr(Folder, "listed", refuse_locked)
    assert "locked: Permission denied" in run("summary", tmp_path).err


@pytest.mark.skipif(os.name == "nt", reason="the command is for a Linux shell")
def test_the_advice_for_a_live_run_is_a_whole_command(run, tmp_path):
    logs = write(tmp_path / "my runs" / NEWER / "device0" / "tmp_dump" / "core0.dump", "log").parent
    for path in (tmp_path, logs):
        refusal = run("summary", path).err
        command = shlex.split(refusal.split("`")[1])
        assert command[:3] == ["msprof", "op", "simulator"] and f"--export={logs}" in command
        assert any(word.startswith("--soc-version=") for word in command)


def test_raw_counters_of_a_board_are_not_sent_to_the_simulator(run, tmp_path):
    write(tmp_path / NEWER / "dump" / "op_basic_info.txt", "Op Name=k")
    refusal = run("summary", tmp_path).err
    assert "raw counters" in refusal and "--export" not in refusal


def test_a_throttled_board_is_not_told_to_use_an_option_without_its_value(run, tmp_path):
    warning = run("summary", write_board(tmp_path, counter_blocks(cur_freq="800", rated_freq="1800"))).err
    assert "--warm-up=" in warning


def test_an_empty_roofline_was_collected(run, tmp_path):
    out = run("details", write_board(tmp_path, {**counter_blocks(), 0xD: {"multiple_rooflines": []}})).out
    assert "Not collected" not in out and "empty" in out


@pytest.mark.parametrize("kind", ["board", "simulator"])
def test_addresses_are_exported_from_a_table_with_no_trace(run, tmp_path, kind):
    if kind == "board":
        write_board(tmp_path, {**counter_blocks(), **HOT_SPOTS})
    else:
        write_core_folders(tmp_path, "MTE2 0 1 MOV_IN", traced=lambda core: False)
    row = run("export", tmp_path, "--table", "addresses", "--format", "json", "-o", "-").json["rows"][0]
    assert (row["name"], row["Pipe"], row["time_us"]) == ("MOV_IN", "MTE2", None) and row["instructions"]


def test_a_boards_instruction_timeline_is_no_simulator_run(run, tmp_path):
    event = {"name": "VF", "ph": "X", "pid": "core0.veccore0", "tid": "VECTOR", "ts": 1, "dur": 2}
    trace = json.loads(trace_bytes([event | {"args": {"code": "k.cpp:4", "pc_addr": "0x1000"}}])) | {"schemaVersion": 1}
    write(tmp_path / "trace.json", json.dumps(trace))
    assert run("summary", tmp_path, "--json").json["kind"] == "board"
    assert run("lines", tmp_path, "--json").json["lines"][0]["line"] == 4


def test_a_board_with_the_other_memory_has_its_own_peak(run, tmp_path):
    blocks = counter_blocks({(0, "cube0"): (9, {"CUBE": 5})}, soc="Ascend910B4")
    path = {"request": "9960", "bandwidth": "250", "peak_ratio": "91.24", "display": "1"}
    blocks[8]["core_memory_map"][0]["memory_unit"] = [path | {"memory_path": "2"}, path | {"memory_path": "10"}]
    flows = run("details", write_board(tmp_path, blocks), "--json").json["memory"]
    shares = {(flow["from"], flow["to"]): flow["peak_ratio"] for flow in flows}
    assert shares["L2", "L1"] == pytest.approx(0.9124, abs=1e-4) and shares["L0C", "L2"] is None


def test_tcus_metric_trace_has_a_figure_for_each_sip(run, tmp_path):
    log = """==42== GCU metric trace:
==42==   Device 0, Kernel 1  scale(float*) <<<2,1,1>>>, Start 10.10s, Duration 12.00us
    Metric name: SIP/BUSY, Unit: CYCLE, Value: 1500
        SIC SIP      Metric Value
          0   0              1000
          0   1              2000
"""
    (kernel,) = run("summary", write(tmp_path / "tcu.log", log), "--json").json["launches"]
    assert list(kernel["metrics"].values()) == [1500, 1000, 2000]


def edited(folder, name, *replacements):
    text = (folder / name).read_text("utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return write(folder / name, text).parent


@pytest.mark.parametrize("cell", ["72.2", "72.2%", "72.2 %", "\uff17\uff12\uff0e\uff12\uff05"])
def test_a_percent_sign_under_a_header_in_percent(run, tmp_path, cell):
    write(
        write_csvs(tmp_path, {(0, "cube0"): (100, {"CUBE": 90})}) / "L2Cache.csv",
        f"block_id,sub_block_id,aic_total_hit_rate(%),\n0,cube0,{cell},\n",
    )
    assert run("details", tmp_path, "--json").json["loads"][0]["l2_hit_rate"] == pytest.approx(0.722)


@pytest.mark.parametrize("cell", ["1\xa0800", "1\u202f800", "1 800", "1'800", '"1,800"', '"1\xa0800,0"'])
def test_grouped_digits(run, tmp_path, cell):
    edited(write_csvs(tmp_path / "board"), "OpBasicInfo.csv", (",1000", f",{cell}"))
    assert run("details", tmp_path / "board", "--json").json["rated_mhz"] == 1800
    table = write(tmp_path / "op_summary.csv", SUMMARY.replace(",50,", f",{cell},"))
    assert run("summary", table, "--json").json["launches"][0]["total_us"] == 1800


@pytest.mark.parametrize("unit", ["\uff08us\uff09", " (us)", "(μs)", "(µs)"])
def test_a_unit_as_people_type_it_in_a_header(run, tmp_path, unit):
    clean = run("summary", write_csvs(tmp_path / "clean"), "--json").json
    for name in ("OpBasicInfo.csv", "PipeUtilization.csv"):
        edited(tmp_path / "clean", name, ("(us)", unit))
    assert run("summary", tmp_path / "clean", "--json").json == clean


def test_a_cell_that_is_no_number_is_named(run, tmp_path):
    board = edited(write_csvs(tmp_path / "board"), "OpBasicInfo.csv", (",1000", ",1.8 GHz"))
    assert "Rated Freq" in (said := run("summary", board).err) and "1.8 GHz" in said
    table = write(tmp_path / "op_summary.csv", SUMMARY.replace(",0.9,", ",high,").replace(",10,", ",10%,"))
    assert "aic_mac_ratio" in (said := run("summary", table).err) and "10%" in said
