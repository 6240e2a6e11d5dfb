"""A gate that judges each kernel's launches, and answers that are brief."""

import json
import re
import shutil

import pytest

import insightlite
from tests.helpers.boards import counter_blocks, write_board
from tests.helpers.profiles import write, write_container
from tests.helpers.rounds import application, flushed, profiled, profiled_shapes, write_round


def launched(folder, *durations_us, name="add"):
    for number, duration_us in enumerate(durations_us):
        write_board(folder / "OPPROF_1" / name / str(number), counter_blocks(name=name, duration_us=duration_us))
    return folder


def gate(run, before, after, *more):
    return run("compare", before, after, "--fail-slower", "5", *more)


def test_a_kernel_that_doubles_between_long_ones_fails(run, tmp_path):
    outcome = gate(run, application(tmp_path / "a", *flushed(10)), application(tmp_path / "b", *flushed(20)))
    assert outcome.status == 1 and "softmax [64,512] went from 10.00 µs to 20.00 µs" in outcome.err


def test_a_slower_kernel_that_ran_fewer_times_fails(run, tmp_path):
    before, after = (application(tmp_path / str(us), *[("k", "1", us)] * times) for us, times in ((100, 10), (150, 3)))
    assert gate(run, before, after).status == 1


def test_with_kernel_a_busy_host_does_not_count(run, tmp_path):
    before, after = application(tmp_path / "a", *flushed(10)), application(tmp_path / "b", *flushed(10), gap_us=900)
    assert [gate(run, before, after, *more).status for more in ((), ("--kernel", "soft*"))] == [1, 0]
    assert run("compare", before, after, "--kernel", "softmax", "--json").json["after_us"] == 10
    unknown = gate(run, before, after, "--kernel", "soft")
    assert unknown.status == 2 and "Kernels: flush, softmax" in unknown.err


def test_shapes_are_judged_apart_and_a_check_needs_one_in_common(run, tmp_path):
    def of(name, *launches):
        return application(tmp_path / name, *[("mm", shape, us) for shape, us in launches] * 3)

    before = of("a", ("1", 10), ("4096", 1000))
    assert gate(run, before, of("b", ("1", 30), ("4096", 980))).status == 1
    outcome = gate(run, before, of("c", ("2", 10)))
    assert outcome.status == 2 and "The work differs" in outcome.err


def test_a_boards_launches_are_judged_by_their_median_and_not_the_last(run, tmp_path):
    before, after = launched(tmp_path / "a", 200, 201, 199, 200, 300), launched(tmp_path / "b", 280, 281, 279, 280, 270)
    assert gate(run, before, after).status == 1
    assert run("compare", before, after, "--json").json["speedup"] == pytest.approx(200 / 280)


def test_a_change_inside_the_spread_is_noise(run, tmp_path):
    before, after = launched(tmp_path / "a", 150, 180, 200, 230, 260), launched(tmp_path / "b", 160, 190, 220, 240, 250)
    outcome = gate(run, before, after)
    assert outcome.status == 0 and "+10.0%, noise" in outcome.out and "200.0 µs ±25.00 µs" in outcome.out


def test_kernel_chooses_among_the_kernels_of_an_on_board_run(run, tmp_path):
    for side, duration_us in (("a", 200), ("b", 300)):
        launched(launched(tmp_path / side, 200, 200, name="add"), duration_us, duration_us, name="mul")
    statuses = [gate(run, tmp_path / "a", tmp_path / "b", "--kernel", name).status for name in ("add", "mul")]
    assert statuses == [0, 1]


@pytest.mark.parametrize(
    ("case", "after", "more", "status"),
    [
        ("gate-kernel-twice-as-slow", "slower", (), 1),
        ("gate-kernel-twice-as-slow", "same_busy_host", ("--kernel", "softmax_kernel"), 0),
        ("gate-last-launch-only", "after", (), 1),
        ("gate-shapes-averaged", "after", (), 1),
    ],
)
def test_the_shared_cases(run, shared, case, after, more, status):
    folder = shared.parent / "cases" / case
    assert gate(run, folder / "before", folder / after, *more).status == status


def test_a_comparison_leads_with_the_balance_where_that_is_the_cause(run, tmp_path):
    def board(name, *times_us):
        blocks = {(n, "vector0"): (us, {"VECTOR": us / 2, "MTE2": us / 4}) for n, us in enumerate(times_us)}
        return write_board(tmp_path / name, counter_blocks(blocks, duration_us=max(times_us) + 2))

    out = run("compare", board("a", 160, 80, 80, 80), board("b", 100, 100, 100, 100)).out
    assert (
        out.split("\n")[2] == "The cause is the balance: the slowest core ran 1.60× as long as the mean, and now 1.00×."
    )


@pytest.mark.parametrize("command", ["diagnose", "summary", "lines", "whatif"])
def test_a_brief_answer_is_small_keeps_every_key_and_counts_what_it_drops(run, samples, command):
    whole = run(command, samples / "matmul-scalar", "--json").json
    text = run(command, samples / "matmul-scalar", "--json", "--brief").out
    brief = json.loads(text)
    assert len(text.encode()) < 8000 and set(brief) == {*whole, "left_out"}
    for key, rows in whole.items():
        if isinstance(rows, list):
            assert len(brief[key]) + brief["left_out"].get(key, 0) == len(rows)
    assert len(brief.get("findings", ())) == len(whole.get("findings", ()))


def test_a_report_of_two_boards_draws_the_cores_on_one_scale_and_keeps_the_comment_as_text(run, tmp_path):
    def board(name, *times_us):
        blocks = {(n, "vector0"): (us, {"VECTOR": us / 2}) for n, us in enumerate(times_us)}
        return write_board(tmp_path / name, counter_blocks(blocks, duration_us=max(times_us) + 2))

    pair = (board("b", 100, 100), "--baseline", board("a", 160, 40))
    page = run("report", *pair, "-o", "-", "--comment", "<b>split</b> evenly").out
    assert re.findall(r'<span style="height: ([\d.]+)%', page) == ["100.0", "25.0", "62.5", "62.5"]
    assert '<p class="comment">&lt;b&gt;split&lt;/b&gt; evenly</p>' in page


def test_kernel_does_not_fall_back_on_an_older_run(run, tmp_path):
    before = profiled(tmp_path / "a", 1, add=[200])
    lost = profiled(profiled(tmp_path / "lost", 1, add=[200], mul=[200]), 2, mul=[200])
    failed = profiled(tmp_path / "failed", 1, add=[200])
    write(failed / "OPPROF_20260101000002_A" / "OpBasicInfo.csv", "Op Name,Op Type,Task Duration(us),\nNA,NA,NA,\n")
    for after in (lost, failed):
        outcome = gate(run, before, after, "--kernel", "add")
        assert outcome.status == 2 and "OPPROF_20260101000002_A" in outcome.err
    assert "several kernels" not in gate(run, before, failed).err
    assert (
        gate(run, before, profiled(profiled(tmp_path / "two", 1, add=[200]), 2, mul=[9]), "--kernel", "add").status == 0
    )


def test_one_cold_launch_does_not_make_a_slowdown_noise(run, tmp_path):
    assert gate(run, launched(tmp_path / "a", 600, 200, 200), launched(tmp_path / "b", 380, 390, 400)).status == 1


def test_every_kernel_of_an_on_board_run_is_judged(run, tmp_path):
    before, after = (profiled(tmp_path / str(us), 1, add=[9000] * 3, mul=[us] * 3) for us in (200, 400))
    outcome = gate(run, before, after, "--brief")
    assert outcome.status == 1 and "mul went from" in json.loads(outcome.out)["slower"]
    assert json.loads(gate(run, before, before, "--brief").out)["slower"] is None


def test_a_new_version_of_a_kernel_is_judged_against_the_old(run, tmp_path):
    after = [(name.replace("softmax", "softmax_v2"), *rest) for name, *rest in flushed(20)]
    assert gate(run, application(tmp_path / "a", *flushed(10)), application(tmp_path / "b", *after)).status == 1


def test_a_simulated_kernel_goes_by_the_name_that_the_history_gives_it(run, tmp_path):
    for number, (name, vector_ns) in enumerate((("add", 400), ("add", 800), ("gelu", 100))):
        write_round(tmp_path, number, vector_ns, name)
    assert run("compare", tmp_path, "--kernel", "add", "--json").json["speedup"] == pytest.approx(0.6)
    assert "Kernels: add, gelu" in run("compare", tmp_path, "--kernel", "mul").err


def test_a_usage_error_is_one_line_of_json_too(run, tmp_path):
    for arguments, code in ((("--fail-slower", "x"), "usage"), ((), "missing")):
        outcome = run("compare", tmp_path / "none", *arguments, "--brief")
        assert (outcome.status, outcome.out.count("\n"), json.loads(outcome.out)["error"]["code"]) == (2, 1, code)


def test_a_failed_round_does_not_take_the_name_of_the_one_before_and_a_name_opens_anywhere(run, tmp_path):
    write_round(tmp_path, 1, 800)
    run("history", tmp_path, "--name", "best")
    (tmp_path / "OPPROF_20260101120002_ROUND" / "dump").mkdir(parents=True)
    assert [run("history", tmp_path, "--name", name).status for name in ("next", "23")] == [2, 2]
    assert run("history", tmp_path, "--json").json["runs"][0]["name"] == "best"
    assert run("diagnose", "@best").out.startswith("best\n")


@pytest.mark.parametrize("others", [{}, {"flush": [9000] * 3}])
@pytest.mark.parametrize("more", [(), ("--kernel", "add")])
def test_in_one_folder_a_run_is_judged_against_the_run_before_and_not_against_itself(run, tmp_path, others, more):
    def status(*rounds):
        folder = tmp_path / str(rounds)
        for number, durations_us in enumerate(rounds):
            profiled(folder, number, add=durations_us, **others)
        return run("compare", folder, "--fail-slower", 5, *more).status

    fast, slow = [200, 201, 199, 200, 300], [280, 281, 279, 280, 280]
    assert (status(fast, slow), status(slow, fast), status(slow)) == (1, 0, 2)


def test_so_is_a_simulated_one_and_of_several_kernels_one_must_be_named(run, tmp_path):
    for number, name, launch, ns in [(1, "add", 0, 100), (1, "add", 1, 100), (2, "add", 0, 300), (2, "add", 1, 300)]:
        place = tmp_path / f"OPPROF_2026010100000{number}_A" / name / str(launch) / "simulator"
        write_container(place, f"VECTOR 0 {ns} VADD k.cpp:3")
    assert run("compare", tmp_path, "--fail-slower", 5).status == 1
    for top in list(tmp_path.iterdir()):
        write_container(top / "mul" / "0" / "simulator", "VECTOR 0 50 VMUL k.cpp:9")
    outcomes = [run("compare", tmp_path, "--fail-slower", 5, *more) for more in ((), ("--kernel", "add"))]
    assert [each.status for each in outcomes] == [2, 1] and "--kernel" in outcomes[0].err


def test_data_types_are_judged_apart_unless_the_edit_changed_the_type(run, tmp_path):
    def of(name, **durations_us):
        return application(tmp_path / name, *[("k", "64", us, kind) for kind, us in durations_us.items()] * 10)

    outcome = gate(run, of("a", FLOAT16=10, FLOAT=20), of("b", FLOAT16=10, FLOAT=40), "--kernel", "k")
    assert outcome.status == 1 and "k [64 FLOAT] went from 20.00 µs to 40.00 µs" in outcome.err
    assert run("compare", of("c", FLOAT=20), of("d", FLOAT16=10), "--kernel", "k", "--json").json["speedup"] == 2


def test_a_kernel_that_could_not_be_judged_is_named(run, tmp_path):
    after = [(name.replace("softmax", "tiled"), *rest) for name, *rest in flushed(30)]
    err = gate(run, application(tmp_path / "a", *flushed(10)), application(tmp_path / "b", *after)).err
    assert "only the run before has softmax" in err and "only the run after has tiled" in err


def test_another_number_of_launches_is_other_work_for_the_whole_but_not_for_a_median(run, tmp_path):
    pair = [application(tmp_path / str(us), *[("k", "1", us)] * times) for us, times in ((10, 10), (8, 20))]
    assert "launches of k [1]: 10 before, 20 after" in run("compare", *pair).err
    assert run("compare", *pair, "--kernel", "k").err == ""


def test_a_kernel_that_became_faster_leads_the_answer(run, tmp_path):
    before = application(tmp_path / "a", *flushed(20), *[("other", "1", 10)] * 5)
    after = application(tmp_path / "b", *flushed(10), *[("other", "1", 11)] * 5)
    changes = run("compare", before, after, "--json").json["changes"]
    assert changes[0] == "The median of softmax [64,512] went from 20.00 µs to 10.00 µs (−50.0%)."
    assert "other [1]" in changes[1] and not any("Repeat" in each for each in changes)


def test_a_pipe_is_not_set_against_the_streams_of_an_application(run, tmp_path):
    answer = run(
        "compare", launched(tmp_path / "a", 200), application(tmp_path / "b", ("add", "1", 150)), "--json"
    ).json
    assert answer["pipes"] == [] and not any("Busy time" in each for each in answer["changes"])


@pytest.mark.parametrize("more", [(), ("--kernel", "add")])
def test_the_shapes_of_an_on_board_kernel_are_told_by_what_they_write(run, tmp_path, more):
    before, after = sorted(profiled_shapes(profiled_shapes(tmp_path, 1, 200, 1000), 2, 200, 1500).iterdir())
    for paths in ([tmp_path], [before, after]):
        outcome = run("compare", *paths, "--fail-slower", 5, *more)
        assert outcome.status == 1 and "add [like launch 1] went from 1.00 ms to 1.50 ms" in outcome.err
    assert [row["speedup"] for row in run("history", tmp_path, "--json").json["runs"]] == [None, 1, None, 1 / 1.5]


@pytest.mark.parametrize("has_no_duration", [False, True])
def test_a_kernel_whose_capture_failed_cannot_be_judged(run, tmp_path, has_no_duration):
    profiled(profiled(tmp_path, 1, add=[200], sub=[200], mul=[900]), 2, add=[200], sub=[200])
    (failed := tmp_path / "OPPROF_20260101000002_A" / "mul" / "0" / "dump").mkdir(parents=True)
    if has_no_duration:
        write(failed.parent / "OpBasicInfo.csv", "Op Name,Op Type,Task Duration(us),\nmul,vector,NA,\n")
    outcome = run("compare", tmp_path, "--fail-slower", 5)
    assert outcome.status == 2 and "mul" in outcome.err.splitlines()[-1]
    assert run("compare", tmp_path, "--fail-slower", 5, "--kernel", "add").status == 0


def test_a_tiling_key_is_set_against_itself_where_it_ran_before(run, tmp_path):
    for number in (1, 2):
        profiled(tmp_path / "together", number, Add_1=[200], Add_2=[2000 // number])
    rows = run("history", tmp_path / "together", "--json").json["runs"]
    assert [row["speedup"] for row in rows] == [None, 1, None, 2]
    assert run("history", tmp_path / "together", "--kernel", "Add_2").out.startswith("Add_2 (board")
    for number, kernels in enumerate(({"Add_1": [200]}, {"Add_2": [2000]}, {"Add_1": [400]})):
        profiled(tmp_path / "in turn", number, **kernels)
    assert run("compare", tmp_path / "in turn", "--fail-slower", 5).status == 1
    assert run("history", tmp_path / "in turn", "--json").json["runs"][-1]["speedup"] == 0.5


def test_work_that_has_moved_to_a_new_kernel_still_counts(run, tmp_path):
    profiled(profiled(tmp_path, 1, add=[200], mul=[800]), 2, add=[200], mul=[600], tail=[700])
    outcome = run("compare", tmp_path, "--fail-slower", 5, "--json")
    assert (outcome.status, json.loads(outcome.out)["after_us"]) == (1, 1500)


def test_the_history_has_the_median_of_an_even_number_of_launches(run, tmp_path):
    assert run("history", profiled(tmp_path, 1, add=[600, 200]), "--json").json["runs"][0]["duration_us"] == 400


@pytest.mark.parametrize("kernels", [{"add": [200]}, {"add": [200], "mul": [300]}])
def test_with_no_new_run_the_baseline_is_not_judged_against_itself(run, tmp_path, kernels):
    run("history", profiled(tmp_path, 1, **kernels), "--name", "best")
    outcome = gate(run, "@best", tmp_path)
    assert outcome.status == 2 and "it is the baseline itself" in outcome.err


def test_a_name_stands_for_all_the_kernels_of_the_newest_run_that_has_it(run, tmp_path):
    run("history", profiled(tmp_path / "other", 1, gelu=[200]), "--name", "best")
    run("history", profiled(tmp_path / "prof", 2, add=[9000] * 3, mul=[200] * 3), "--name", "best")
    shutil.rmtree(tmp_path / "prof")
    outcome = gate(run, "@best", profiled(tmp_path / "prof", 3, add=[9000] * 3, mul=[400] * 3))
    assert outcome.status == 1 and "mul went from 200.0 µs to 400.0 µs" in outcome.err


@pytest.mark.filterwarnings("ignore:.*found; using")
def test_python_compares_runs_of_several_kernels_as_the_command_does(tmp_path):
    pair = (profiled(tmp_path / str(us), 1, add=[200] * 3, mul=[us] * 3) for us in (800, 300))
    assert insightlite.compare(*pair).speedup == 2


def test_a_simulated_run_of_two_launches_is_one_round(run, tmp_path):
    for number, launch in ((1, 0), (1, 1), (2, 0), (2, 1)):
        place = tmp_path / f"OPPROF_2026010100000{number}_A" / "add" / str(launch) / "simulator"
        write_container(place, f"VECTOR 0 {100 * number} VADD k.cpp:3")
    assert [row["speedup"] for row in run("history", tmp_path, "--json").json["runs"]] == [None, 0.5]


def test_a_longer_run_has_not_fixed_its_start_up(run, tmp_path):
    for number, core_us in ((1, 10), (2, 100)):
        blocks = {(n, "vector0"): (core_us, {"VECTOR": core_us * 0.9, "MTE2": core_us / 2}) for n in range(40)}
        write_board(tmp_path / f"OPPROF_2026010100000{number}_A", counter_blocks(blocks, duration_us=core_us + 10))
    statuses = {row["rule"]: row["status"] for row in run("compare", tmp_path, "--json").json["findings"]}
    assert statuses["launch-overhead"] == "unknown"
    assert run("history", tmp_path, "--json").json["runs"][-1]["fixed"] == []


@pytest.mark.parametrize("place", ["renamed", "archive", "server"])
def test_a_table_of_kernels_is_judged_wherever_the_run_lies(run, tmp_path, request, place):
    def path_of(duration_us):
        (top,) = profiled(tmp_path / str(duration_us), 1, add=[9000] * 3, mul=[duration_us] * 3).iterdir()
        if place == "server":
            request.getfixturevalue("server")
            return f"lab:{top}"
        return shutil.make_archive(top, "zip", top) if place == "archive" else top.rename(top.with_name("v1"))

    outcome = gate(run, path_of(200), path_of(400))
    assert outcome.status == 1 and "mul went from 200.0 µs to 400.0 µs" in outcome.err
