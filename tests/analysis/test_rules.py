"""Each rule on both sides of its thresholds."""

import pytest

from insightlite.analysis.rules.diagnosis import diagnose
from insightlite.wording.finding_phrases import formatted
from tests.helpers.boards import counter_blocks, write_board, write_csv, write_csvs
from tests.helpers.kernels import copy_in, diagnosis_of, scalar_run, tile_loop, vector_add
from tests.helpers.profiles import NS, merged_events, read, trace_bytes, write


def loop(**changes):
    return tile_loop(**changes)[0]


def then(count, name="ADD", stack="k.cpp:9", **changes):
    """The loop, and scalar code after it."""
    text, end = tile_loop(**changes)
    return text + scalar_run(end, count, name, stack)


def straight(cycles):
    """Scalar code that repeats nothing."""
    text, end = tile_loop()
    return text + f"SCALAR {end} {end + cycles} DIV k.cpp:9\n"


def cores(*tiles, **changes):
    return "".join(
        f"core{index}.veccore0\n" + (loop(tiles=count, **changes) if count else "SCALAR 0 9 ADD\n")
        for index, count in enumerate(tiles)
    )


def fetches(gap, tiles=20):
    text, end = tile_loop(tiles)
    return (
        text
        + f"SCALAR {end} {end + 1} ADD k.cpp:8\nCACHEMISS {end} {end + 1} miss@0x2000\n"
        + f"SCALAR {end + gap} {end + gap + 1} SUB@0x2000 k.cpp:8\n"
    )


def hand_overs(vector):
    cube, other = ["core0.cubecore0"], ["core0.veccore0"]
    for start in range(0, 4 * (1000 + vector), 1000 + vector):
        done, end = start + 1000, start + 1000 + vector
        cube += [
            f"CUBE {start} {done} MMAD k.cpp:1",
            f"CUBE {done - 1} {done} SET_CROSS_CORE",
            f"SCALAR {done} {end} WAIT_FLAG_DEV k.cpp:2",
        ]
        other += [
            f"SCALAR {start} {done} WAIT_FLAG_DEV k.cpp:3",
            f"VECTOR {done} {end} VADD k.cpp:4",
            f"VECTOR {end - 1} {end} SET_CROSS_CORE",
        ]
    return "\n".join(cube + other)


COMPUTING = {"load": 400, "compute": 1000}
TRACES = [
    (
        "debug-print",
        then(1, "ST_XD", "LIB/kernel_operator_dump_tensor_impl.h:1 k.cpp:9"),
        then(1, "ST_XD", "LIB/dump_tensor.h:1 auto_gen/w.cpp:1"),
    ),
    ("scalar-bound", straight(2700), straight(2500)),
    ("scalar-access", then(240, "LD_XD"), then(220, "LD_XD")),
    ("scalar-access", then(64, "LD_XD", tiles=3, load=300), then(63, "LD_XD", tiles=3, load=300)),
    (
        "scalar-access",
        then(120, "LD_XD", tiles=30, load=50, compute=9),
        then(119, "LD_XD", tiles=30, load=50, compute=9),
    ),
    ("no-overlap", loop(buffers=1), loop(buffers=2)),
    ("no-overlap", loop(buffers=1, tiles=3), loop(buffers=1, tiles=2)),
    ("no-overlap", loop(buffers=1, compute=120), loop(buffers=1, compute=105)),
    ("barrier-all", loop(barrier=True, tiles=4), loop(barrier=True, tiles=3)),
    ("small-copies", loop(copy=copy_in(7680)), loop(copy=copy_in(8192))),
    ("small-copies", loop(copy=copy_in(15872), load=4000), loop(copy=copy_in(16384), load=4000)),
    ("small-copies", loop(copy=copy_in(64)), loop(copy=copy_in(64), **COMPUTING)),
    ("misaligned-copies", loop(copy=copy_in(address=0x10020)), loop(copy=copy_in(address=0x10200))),
    ("low-lane-use", loop(mask=2**31 - 1, **COMPUTING), loop(mask=2**32 - 1, **COMPUTING)),
    ("low-lane-use", loop(mask=1, **COMPUTING), loop(mask=1)),
    (
        "low-lane-use",
        loop(vector=vector_add(1), tiles=64, **COMPUTING),
        loop(vector=vector_add(2), tiles=64, **COMPUTING),
    ),
    ("bank-conflicts", loop(vector=vector_add(stride=8), **COMPUTING), loop(vector=vector_add(stride=2), **COMPUTING)),
    ("icache-misses", fetches(1200), fetches(1000)),
    ("icache-misses", fetches(1200, 17), fetches(1200, 16)),
    ("core-imbalance", cores(20, 17), cores(20, 18)),
    ("core-imbalance", cores(20, 10), cores(20) + "core1.veccore0\n" + loop(tiles=20, load=500)),
    ("few-cores", cores(20, 0, 0, 0), cores(20, 0, 0)),
    ("launch-overhead", loop(start=450, tiles=2), loop(start=400, tiles=2)),
    ("cross-core-wait", hand_overs(190), hand_overs(170)),
    ("untrustworthy", loop().replace(" k.cpp:1", "").replace(" k.cpp:2", "").replace(" k.cpp:3", ""), loop()),
    ("bound-line", loop(), loop(buffers=1)),
]


def rules(diagnosis):
    return [finding.rule.id for finding in diagnosis.findings]


@pytest.mark.parametrize(("rule", "over", "under"), TRACES, ids=[case[0] for case in TRACES])
def test_rules_on_a_trace(tmp_path, rule, over, under):
    assert rule in rules(diagnosis_of(tmp_path / "over", over))
    assert rule not in rules(diagnosis_of(tmp_path / "under", under))


def test_a_healthy_kernel_is_told_so(tmp_path):
    diagnosis = diagnosis_of(tmp_path, loop())
    assert (diagnosis.bound, rules(diagnosis), diagnosis.findings[0].frame.line) == ("MTE2", ["bound-line"], 2)
    assert formatted(diagnosis.verdict) == (
        "MTE2 bounds this kernel: it holds 96% of the critical path. "
        "The run takes 10.40 µs; MTE2 works for 10.00 µs of it. "
        "The pipeline is healthy: only less work will make it faster."
    )


def test_with_a_second_buffer_only_the_copies_are_left(tmp_path):
    (finding,) = (diagnosis := diagnosis_of(tmp_path, loop(buffers=1))).findings
    # Nine copies hide their latency of 250 behind the one before, and nine computations hide behind a copy.
    assert (diagnosis.bound, finding.is_predicted, finding.gain_ps / NS) == (None, True, 9 * (250 + 400))


@pytest.mark.parametrize(("count", "is_problem"), [(120, True), (100, False)])
def test_a_finding_is_a_problem_from_5_percent(tmp_path, count, is_problem):
    diagnosis = diagnosis_of(tmp_path, then(count, "ST_XD"), {"k.cpp": "\n" * 8 + 'printf("%d", i);'})
    assert (rules(diagnosis)[0], diagnosis.is_problem(diagnosis.findings[0])) == ("debug-print", is_problem)


def test_a_commented_printf_is_none(tmp_path):
    assert "debug-print" not in rules(diagnosis_of(tmp_path, then(9), {"k.cpp": "\n" * 8 + 'i++; // printf("%d", i);'}))


@pytest.mark.parametrize(
    ("text", "only"),
    [
        (then(2000, "ST_XD", "LIB/printf_impl.h:1 k.cpp:9", buffers=1), "debug-print"),
        (then(1, stack="k.cpp:9") + scalar_run(10407, 2000, "ST_XD", "LIB/printf_impl.h:1"), "debug-print"),
        (then(2000, "LD_XD", buffers=1), "scalar-access"),
        (loop(start=20000, buffers=1), "scalar-bound"),
        (loop(barrier=True), "barrier-all"),
        (loop(copy=copy_in(64, 0x10020)), "small-copies"),
    ],
    ids=range(6),
)
def test_one_cause_gives_one_finding(tmp_path, text, only):
    assert rules(diagnosis_of(tmp_path, text)) == [only]


def test_a_void_run_gets_no_verdict(tmp_path):
    diagnosis = diagnosis_of(tmp_path, scalar_run(0, 900))
    assert (diagnosis.bound, rules(diagnosis)) == (None, ["untrustworthy"])


def board(blocks=40, time_us=100, duration_us=102, cube=None, first=None, column=None, **busy):
    """Healthy unless changed: the busy times are in percent. `column` is one more CSV column and its value."""

    def make(folder):
        pipes = {"SCALAR": 10, "VECTOR": 40, "MTE2": 90, **busy}
        sub_blocks = {}
        for number in range(blocks):
            own_us = first if first and number == 0 else time_us
            sub_blocks |= {(number, "cube0"): (time_us, cube)} if cube else {}
            sub_blocks[number, "vector0"] = own_us, {pipe: share * own_us / 100 for pipe, share in pipes.items()}
        write_csvs(folder, sub_blocks, duration_us=duration_us)
        write_board(folder, {5: counter_blocks(sub_blocks, duration_us=duration_us)[5]})
        if column:
            rows = (
                [number, part, *(value(number) if callable(value) else value for value in column.values())]
                for number, part in sub_blocks
            )
            write_csv(folder / "Memory.csv", ["block_id", "sub_block_id", *column], *rows)
        return folder

    return make


def copies(kib):
    return {"aiv_mte2_instructions": 100, "read_main_memory_datas(KB)": kib}


def rate(gib_per_s):
    return {"aiv_mte2_active_bw(GB/s)": gib_per_s}


GET_VALUE = {"SCALAR": 95, "VECTOR": 1, "MTE2": 1}


def uncopied(kib):
    paths = {"GM_to_UB_datas(KB)": 10, "UB_to_GM_datas(KB)": 1}
    return {"read_main_memory_datas(KB)": kib + 10, "write_main_memory_datas(KB)": 1, **paths}


def accesses(count):
    return {"aiv_ub_read_bw_scalar(GB/s)": count * 16 / 2**30 / 100e-6, "aiv_ub_write_bw_scalar(GB/s)": 0}


def waits(time_us):
    return {
        "cube": {"CUBE": 50, "MTE2": 50},
        "blocks": 20,
        "MTE2": 60,
        "column": {f"ai{s}_scalar_wait_id1_time(us)": time_us for s in "cv"},
    }


BOARDS = [
    ("scalar-bound", board(SCALAR=89, VECTOR=38, MTE2=39), board(SCALAR=89, VECTOR=39, MTE2=39)),
    ("scalar-bound", board(SCALAR=91, MTE2=60), board(SCALAR=89, MTE2=60)),
    ("scalar-access", board(SCALAR=50, column=accesses(1010)), board(SCALAR=50, column=accesses(990))),
    ("no-overlap", board(MTE2=79, VECTOR=21), board(MTE2=81, VECTOR=19)),
    ("no-overlap", board(MTE2=66, VECTOR=8, MTE3=8), board(MTE2=68, VECTOR=7, MTE3=7)),
    ("no-overlap", board(MTE2=60, VECTOR=54), board(MTE2=60, VECTOR=56)),
    ("small-copies", board(MTE2=50, column=rate(14)), board(MTE2=50, column=rate(16))),
    ("small-copies", board(MTE2=88, column=rate(14)), board(MTE2=91, column=rate(14))),
    ("small-copies", board(MTE2=31, column=rate(5)), board(MTE2=29, column=rate(5))),
    ("scalar-access", board(**GET_VALUE, column=uncopied(80)), board(**GET_VALUE, column=uncopied(60))),
    ("small-copies", board(column=copies(199)), board(column=copies(200))),
    (
        "bank-conflicts",
        board(column={"aiv_vec_total_cflt_ratio": 0.051}),
        board(column={"aiv_vec_total_cflt_ratio": 0.049}),
    ),
    ("icache-misses", board(column={"aiv_icache_miss_rate": 0.16}), board(column={"aiv_icache_miss_rate": 0.14})),
    (
        "core-imbalance",
        board(first=112, duration_us=115),
        board(first=110, duration_us=115),
    ),
    ("few-cores", board(31), board(32)),
    ("few-cores", board(63, duration_us=202), board(64, duration_us=202)),
    ("launch-overhead", board(duration_us=144), board(duration_us=142)),
    ("launch-overhead", board(1, 3, 3.5, **GET_VALUE), board(1, 30, 30.5, **GET_VALUE)),
    ("low-l2-hit", board(column={"aiv_total_hit_rate(%)": 49}), board(column={"aiv_total_hit_rate(%)": 51})),
    ("cross-core-wait", board(**waits(16)), board(**waits(14))),
    ("untrustworthy", board(first=200), board()),
]


@pytest.mark.parametrize(("rule", "over", "under"), BOARDS, ids=[case[0] for case in BOARDS])
def test_rules_on_a_board(tmp_path, rule, over, under):
    assert rule in rules(diagnose(read(over(tmp_path / "over")), None))
    assert rule not in rules(diagnose(read(under(tmp_path / "under")), None))


def test_a_healthy_board_has_no_finding_though_scalar_reads_high(tmp_path):
    diagnosis = diagnose(read(board(SCALAR=97)(tmp_path)), None)
    assert (diagnosis.bound, diagnosis.findings) == ("MTE2", [])


def test_a_core_that_waits_for_one_that_is_not_here_gets_no_verdict(tmp_path):
    diagnosis = diagnosis_of(tmp_path, "SCALAR 0 9000 WAIT_FLAG_DEV k.cpp:1 \n MTE2 9000 9900 MOV k.cpp:2")
    assert (diagnosis.bound, rules(diagnosis)) == (None, ["untrustworthy"])
    assert "waits for others" in formatted(diagnosis.findings[0].evidence)


def test_a_core_whose_trace_is_cut_is_not_called_short(run, tmp_path):
    trace = trace_bytes(merged_events(cores(20, 20)))
    findings = run("diagnose", write(tmp_path / "trace.json", trace[: len(trace) * 6 // 10]), "--json").json["findings"]
    assert [finding["rule"] for finding in findings] == ["untrustworthy", "bound-line"]


def test_a_barrier_that_cannot_be_replayed_saves_at_most_the_time_in_its_loop(tmp_path):
    text, end = tile_loop(start=2000, barrier=True)
    unexplained = f"SCALAR {end + 3000} {end + 3001} SUB k.cpp:1"
    finding = next(f for f in diagnosis_of(tmp_path, text + unexplained).findings if f.rule.id == "barrier-all")
    assert not finding.is_predicted
    assert finding.gain_ps == pytest.approx(9 * 651_000, rel=0.01)  # nine turns would hide a computation and a latency


def test_two_copies_that_overlap_do_not_hide_an_idle_computation(tmp_path):
    stores = "".join(f"MTE3 {2 + 1400 * tile} {902 + 1400 * tile} MOV_UB_TO_OUT k.cpp:5\n" for tile in range(10))
    finding = next(f for f in diagnosis_of(tmp_path, loop(buffers=1) + stores).findings if f.rule.id == "no-overlap")
    assert formatted(finding.evidence).startswith("MTE2 and VECTOR take turns")


def test_a_cost_that_is_spread_names_its_few_lines(tmp_path):
    text, end = tile_loop(20)
    text += "".join(scalar_run(end + 2000 * n, 40, stack=f"k.cpp:{10 + n}", each=50) for n in range(5))
    (finding,) = diagnosis_of(tmp_path, text).findings
    assert (finding.rule.id, finding.frame, len(finding.frames)) == ("scalar-bound", None, 3)
    assert finding.gain_ps / NS == pytest.approx(10_000, rel=0.01)


def test_the_set_up_of_queues_is_no_loop_over_elements(tmp_path):
    def first_rule(folder, stack):
        text = scalar_run(0, 1000, "ST_XD", stack) + tile_loop(3, start=5000)[0].replace("SCALAR 0 ", "SCALAR 5000 ")
        return diagnosis_of(folder, text).findings[0]

    cold = first_rule(tmp_path / "cold", "LIB/kernel_tpipe_impl.h:9 k.cpp:1")
    assert cold.rule.id == "launch-overhead" and "will not grow with the shape" in formatted(cold.evidence)
    assert first_rule(tmp_path / "loop", "k.cpp:1").rule.id == "scalar-access"


def test_no_known_fault_names_what_was_not_checked(run, tmp_path):
    document = run("diagnose", board(MTE2=75, VECTOR=70)(tmp_path), "--json").json
    assert document["verdict"].endswith(
        "No known fault can save 5% or more. Not checked: scalar-access, icache-misses, small-copies, bank-conflicts, "
        "low-l2-hit. For those, collect with --aic-metrics=Default. Counters cannot show debug-print, barrier-all, "
        "misaligned-copies, low-lane-use: for those, run msprof op simulator."
    )
    assert {"rule": "small-copies", "needs": "counters"} in document["not_checked"]


@pytest.mark.parametrize(("kib_of_the_slowest", "is_problem"), [(400, True), (100, False)])
def test_work_is_equal_only_if_the_bytes_are(tmp_path, kib_of_the_slowest, is_problem):
    moved = {"read_main_memory_datas(KB)": lambda block: 100 if block else kib_of_the_slowest}
    column = {**moved, "write_main_memory_datas(KB)": 1, "aiv_mte2_instructions": 10}
    diagnosis = diagnose(read(board(first=150, duration_us=152, VECTOR=1, column=column)(tmp_path)), None)
    finding = next(each for each in diagnosis.findings if each.rule.id == "core-imbalance")
    assert (diagnosis.is_problem(finding), "equal work" in formatted(finding.evidence)) == (is_problem, not is_problem)


def test_small_copies_outrank_the_lack_of_overlap_that_they_cause(tmp_path):
    diagnosis = diagnose(read(board(MTE2=32, VECTOR=38, MTE3=30, column=rate(7))(tmp_path)), None)
    assert rules(diagnosis) == ["small-copies", "no-overlap"]
    assert diagnosis.findings[0].gain_ps < diagnosis.findings[1].gain_ps


def test_scalar_code_is_not_charged_with_the_cold_start(tmp_path):
    diagnosis = diagnose(read(board(1, 6, 6.5, **GET_VALUE)(tmp_path)), None)
    assert rules(diagnosis) == ["scalar-bound", "launch-overhead"]
    assert diagnosis.findings[0].gain_ps / 1e6 == pytest.approx(0.95 * 6 - 2.5, abs=0.01)
