"""A core that runs a small program by the rules of the replay's model, so that an edit has a true answer.

Run the program, ask what an edit would gain, then run the edited program. A cycle is a nanosecond.
"""

from collections import defaultdict
from typing import NamedTuple

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.whose_code.choices import CodeChoices
from tests.helpers.kernels import flag
from tests.helpers.profiles import read, write_container

LATENCY = {"MTE2": 250, "MTE3": 200, "VECTOR": 16}
_IN_FLAGS = {"VECTOR": "VEC"}
SET_UP, LOAD, COMPUTE, STORE, BARRIER, INDEX = range(1, 7)  # the lines of k.cpp


class Step(NamedTuple):
    pipe: str
    name: str
    line: int
    cycles: float = 1
    operands: str = ""


def _flag(name, source, target, number, line):
    operands = flag(_IN_FLAGS.get(source, source), _IN_FLAGS.get(target, target), number)
    return Step(source if name == "SET_FLAG" else target, name, line, 0, operands)


def _copy(is_in, buffer, size):
    ends = (
        f"Src:OUT,Dst:UB,XD:X0={buffer:#x},XN:X1=0x10000"
        if is_in
        else f"Src:UB,Dst:OUT,XD:X0=0x10000,XN:X1={buffer:#x}"
    )
    return f"{ends},XM:X2={size // 32 << 16 | 0x10:#x}"


def tile(number, load=1000, compute=400, store=300, scalar=10, buffers=2, barrier=False, rows=1):
    """With `barrier`, that is all that frees a buffer. `rows` splits the copy in."""
    turn = number % buffers
    source, result, is_reused = turn * 0x8000, 0x20000 + turn * 0x8000, number >= buffers and not barrier
    steps = [Step("SCALAR", "ADD", INDEX)] * scalar
    steps += [_flag("WAIT_FLAG", "VECTOR", "MTE2", turn, LOAD)] * is_reused
    for _row in range(rows):
        steps += [Step("MTE2", "MOV_OUT_TO_UB", LOAD, load / rows, _copy(True, source, 32768 // rows))]
        steps += [Step("SCALAR", "SUB", LOAD)]
    steps += [_flag("SET_FLAG", "MTE2", "VECTOR", turn, LOAD), _flag("WAIT_FLAG", "MTE2", "VECTOR", turn, COMPUTE)]
    steps += [_flag("WAIT_FLAG", "MTE3", "VECTOR", turn, COMPUTE)] * is_reused
    operands = f"XD:X0={result:#x},XN:X1={source:#x},XT:X3={64 << 56 | 0x10001:#x},Dtype:F32"
    steps += [Step("VECTOR", "VEXP", COMPUTE, compute, operands)]
    steps += [_flag("SET_FLAG", "VECTOR", "MTE2", turn, COMPUTE)] * (not barrier)
    steps += [_flag("SET_FLAG", "VECTOR", "MTE3", turn, COMPUTE), _flag("WAIT_FLAG", "VECTOR", "MTE3", turn, STORE)]
    steps += [Step("MTE3", "MOV_UB_TO_OUT", STORE, store, _copy(False, result, 32768))]
    steps += [_flag("SET_FLAG", "MTE3", "VECTOR", turn, STORE)] * (not barrier)
    return [*steps, *[Step("ALL", "BAR", BARRIER)] * barrier, Step("FLOWCTRL", "JUMPC", INDEX, 0)]


def program(tiles=12, **figures):
    steps = (step for number in range(tiles) for step in tile(number, **figures))
    return [Step("SCALAR", "MOV", SET_UP), *steps, Step("ALL", "BAR", SET_UP), Step("FLOWCTRL", "END", SET_UP)]


def run(steps, faster=None):
    """The trace as text, and its span. `faster` has a factor for some lines."""
    now, gates, ends, sets, lines = 0, defaultdict(float), defaultdict(float), defaultdict(list), []
    addresses = _addresses(steps)
    for step in steps:
        pipe, scale = step.pipe, 1 / (faster or {}).get(step.line, 1)
        start = max(now, gates[pipe])
        if step.name == "BAR":
            start = max(now, *ends.values())
            end = now = start + 1
        elif step.name == "SET_FLAG":
            sets[step.operands].append(end := max(start, ends[pipe]))
            start = end
        elif step.name == "WAIT_FLAG":
            end = gates[pipe] = max(start, sets[step.operands].pop(0))
        elif pipe in LATENCY:
            gates[pipe] = start
            end = ends[pipe] = max(start + LATENCY[pipe] * scale, ends[pipe]) + step.cycles * scale
        else:
            end, now = start + step.cycles * scale, start + scale
        name = f"{step.name}@{addresses[_place(step)]:#x}"
        lines.append(f"{pipe} {start} {end} {name} k.cpp:{step.line} | {step.operands}")
    return "\n".join(lines) + "\n", end


def _place(step):
    return step.pipe, step.name, step.line, step.operands.partition("FLAGID")[0] if "FLAG" in step.name else ""


def _addresses(steps):
    """In the order of the last turn, which skips nothing."""
    places = [*dict.fromkeys(_place(step) for step in reversed(steps))][::-1]
    return {place: 0x1000 + 4 * index for index, place in enumerate(places)}


def analysis_of(folder, text):
    return Analysis(read(write_container(folder, text)).with_clock(1000), CodeChoices())
