"""Inputs that are large in other ways than in a simulator's events. Each takes a folder and a count."""

import json
import random

from tests.helpers.profiles import trace_bytes

_OP_SUMMARY = (
    "Device_id,Model ID,Task ID,Stream ID,Op Name,OP Type,OP State,Task Type,Task Start Time(us),Task Duration(us),"
    "Task Wait Time(us),Block Dim,Mix Block Dim,HF32 Eligible,Input Shapes,Input Data Types,Input Formats,"
    "Output Shapes,Output Data Types,Output Formats,Context ID,aicore_time(us),aic_total_cycles"
)
_PIPES = (
    "aic_mac",
    "aic_scalar",
    "aic_mte1",
    "aic_mte2",
    "aic_fixpipe",
    "aiv_vec",
    "aiv_scalar",
    "aiv_mte2",
    "aiv_mte3",
)


def _written(path, pieces):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(pieces)
    return path


def chrome_flows(folder, events):
    """Each event hands over to the next, on another thread."""

    def event(number):
        start, here, there = 10.0 * number + 0.125, number % 8, (number + 1) % 8
        return (
            f'{{"ph":"X","cat":"op","name":"task{number % 50}","pid":1,"tid":{here},"ts":{start},"dur":8.5,'
            f'"args":{{"serial":{number}}}}},\n'
            f'{{"ph":"s","cat":"next","name":"next","pid":1,"tid":{here},"ts":{start + 8},"id":{number}}},\n'
            f'{{"ph":"f","bp":"e","cat":"next","name":"next","pid":1,"tid":{there},"ts":{start + 10},"id":{number}}},\n'
        )

    return _written(folder / "flows.json", ['{"traceEvents":[\n', *map(event, range(events)), "{}]}"])


def op_summary(folder, rows):
    pick = random.Random(0)

    def row(number):
        kind, size, duration = f"Op{number % 60}", 64 * (1 + number % 35), pick.uniform(2, 40)
        pipes = ",".join(f"{duration * (share := pick.random()):.3f},{share:.3f}" for _pipe in _PIPES)
        return (
            f"0,4294967295,{number % 65536},{2 + number % 2},aclnn{kind}_{kind}AiCore_{kind},{kind},dynamic,MIX_AIC,"
            f"{1_760_000_000_000_000 + 45 * number}.{number % 1000:03}\t,{duration:.3f},1.25,20,40,NO,"
            f'"""8,{size};{size}""",'
            f'FLOAT16;FLOAT16,ND;ND,"""8,{size}""",FLOAT16,ND,N/A,{duration * 0.9:.3f},{duration * 33000:.0f},{pipes}\n'
        )

    header = ",".join([_OP_SUMMARY, *(f"{pipe}_time(us),{pipe}_ratio" for pipe in _PIPES)])
    return _written(folder / "op_summary_1.csv", [header + "\n", *map(row, range(rows))])


def task_list(folder, tasks):
    def core(index):
        own = [
            {
                "taskId": number,
                "subGraphId": number % 40,
                "execStart": 1000 + 10 * number,
                "execEnd": 1400 + 10 * number + number % 200,
                "semanticLabel": f"stage{number % 40}",
            }
            for number in range(index, tasks, 72)
        ]
        return {"blockIdx": index, "coreType": "AIC" if index < 24 else "AIV", "tasks": own}

    return _written(folder / "tilefwk_L1_prof_data.json", [json.dumps(list(map(core, range(72))), separators=",:")])


def deep_stacks(folder, stacks):
    """Twenty frames each, out of 4,000 lines in 200 files."""
    pick = random.Random(0)
    lines = [f"/home/dev/kernel/include/part{line % 200}.h:{line}" for line in range(1, 4001)]

    def event(number):
        code = "\n".join([*pick.choices(lines, k=19), f"/home/dev/kernel/main.cpp:{1 + number % 300}"])
        name, pipe = (("ADD", "SCALAR"), ("VADD", "VECTOR"), ("MOV_OUT_TO_UB", "MTE2"))[number % 3]
        arguments = {"code": code, "detail": "XD:X1=0", "pc_addr": hex(4 * number)}
        place = {"name": name, "ph": "X", "pid": "core0.veccore0", "tid": pipe}
        return {"args": arguments, "dur": 0.002, "ts": 1 + number / 1000, **place}

    return _written(folder / "trace.json", [trace_bytes(list(map(event, range(stacks)))).decode()])


def named_threads(folder, threads):
    def thread(number):
        name = {"ph": "M", "name": "thread_name", "pid": 1, "tid": number, "args": {"name": f"worker {number}"}}
        return name, *({"ph": "X", "name": "run", "pid": 1, "tid": number, "ts": 1 + 9 * k, "dur": 5} for k in range(3))

    events = [event for number in range(threads) for event in thread(number)]
    return _written(folder / "threads.json", [json.dumps({"traceEvents": events})])


def long_name(folder, letters):
    name = ("kernel<float, 16>::" * letters)[:letters]
    events = [
        {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": 1 + 9 * k, "dur": 5, "args": {name: 1}} for k in (0, 1)
    ]
    return _written(folder / "name.json", [json.dumps({"traceEvents": events})])
