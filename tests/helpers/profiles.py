"""Small profiles from readable text, so that the expected numbers can be checked by eye.

    core0.veccore0
      SCALAR   0  10  ADD        k.cpp:3
      MTE2     2  40  MOV        LIB/copy.h:7 k.cpp:5  | XD:X1=0x400,

A line is a pipe, a start and an end in nanoseconds, a name, a stack (innermost first) and, after `|`, operands.
`LIB/` stands for a toolchain folder. Addresses rise in the order in which instructions first come, unless a name
ends in its own, as in `ADD@0x2000`.
"""

import json
import struct
from typing import NamedTuple

from insightlite.analysis.timeline.figures import figures_of
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.catalog import load
from insightlite.readers.discovery.search import find_runs

LIB = "/usr/local/Ascend/ascend-toolkit/latest/"
NS = 1000  # picoseconds

_FLAGS = ("SET_FLAG", "WAIT_FLAG")
_PIDS = {"SCALAR": 10, "SCALARLDST": 20, "VECTOR": 30, "MTE2": 60, "MTE3": 70, "FLOWCTRL": 90, "CACHEMISS": 110}


class Line(NamedTuple):
    core: str
    pipe: str
    start_us: float
    end_us: float
    name: str
    args: dict


def parse(text, us_per_unit=0.001):
    core, lines, addresses = "core0.veccore0", [], {}
    for line in filter(str.strip, text.splitlines()):
        words, _, operands = line.partition("|")
        if len(words.split()) == 1:
            core = words.strip()
            continue
        pipe, start, end, name, *frames = words.split()
        stack = "\n".join(frames).replace("LIB/", LIB)
        name, _, stated = name.partition("@")
        address = int(stated, 16) if stated else addresses.setdefault((name, stack), 0x1000 + 4 * len(addresses))
        args = {"code": stack, "detail": operands.strip(), "pc_addr": hex(address)}
        lines.append(Line(core, pipe, float(start) * us_per_unit, float(end) * us_per_unit, name, args))
    return lines


def merged_events(text, us_per_unit=0.001):
    events = []
    for index, line in enumerate(parse(text, us_per_unit)):
        common = {"name": line.name, "pid": line.core, "tid": line.pipe}
        if line.name in _FLAGS:
            common["id"] = f"{line.core}_{index}"
            events.append({**common, "ph": "B", "ts": line.start_us, "args": line.args})
            events.append({**common, "ph": "E", "ts": line.end_us, "args": {}})
        else:
            events.append(
                {**common, "ph": "X", "ts": line.start_us, "dur": line.end_us - line.start_us, "args": line.args}
            )
    return events


def per_core_events(lines):
    pipes = dict.fromkeys(line.pipe for line in lines)
    return [
        {"args": {"name": pipe}, "name": "process_name", "ph": "M", "pid": _PIDS[pipe], "tid": 0} for pipe in pipes
    ] + [
        {
            "args": x.args,
            "dur": x.end_us - x.start_us,
            "name": x.name,
            "ph": "X",
            "pid": _PIDS[x.pipe],
            "tid": 1,
            "ts": x.start_us,
        }
        for x in lines
    ]


def trace_bytes(events):
    trace = {"displayTimeUnit": "ns", "profilingType": "op", "schemaVersion": 2, "traceEvents": events}
    return json.dumps(trace, separators=(",", ":"), sort_keys=True).encode()


def block(block_type, content, path=""):
    padding = -len(content) % 4
    path_field = path.encode().ljust(4096, b"\0") if block_type == 1 else b""
    return (
        struct.pack("<QBBBB", len(content) + padding, block_type, padding, 0x5A, 0x5A)
        + path_field
        + content
        + bytes(padding)
    )


def line_table(cores, rows):
    """`rows` maps `file:line` to (instructions, cycles), each with one figure a core."""
    files = {}
    for frame, (instructions, cycles) in rows.items():
        file, line = frame.rsplit(":", 1)
        files.setdefault(file, []).append({"Line": int(line), "Cycles": cycles, "Instructions Executed": instructions})
    return json.dumps(
        {"Cores": cores, "Files": [{"Source": file, "Lines": lines} for file, lines in files.items()]}
    ).encode()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_container(folder, text, sources=None, table=None, us_per_unit=0.001):
    blocks = [block(2, trace_bytes(merged_events(text, us_per_unit)))]
    for path, source in (sources or {}).items():
        blocks.append(block(1, source.encode() if isinstance(source, str) else source, path))
    return write(folder / "visualize_data.bin", b"".join([*blocks, block(3, table) if table else b""]))


def write_core_folders(folder, text, traced=lambda core: True):
    lines = parse(text)
    for core in dict.fromkeys(line.core for line in lines):
        own = [line for line in lines if line.core == core]
        rows = [f'{x.name},{x.args["pc_addr"]},{x.pipe},1,1,0.0,"{x.args["detail"]}"' for x in own]
        header = "instr,addr,pipe,call_count,cycles,running_time(us),detail"
        write(folder / core / f"{core}_instr_exe.csv", "\n".join([header, *rows, ""]))
        if traced(core):
            write(folder / core / "trace.json", trace_bytes(per_core_events(own)))
    return folder


def write_run(folder, text, **parts):
    """A whole `simulator` folder, with all three copies of the trace."""
    folder = folder / "simulator"
    write_container(folder, text, **parts)
    write(folder / "trace.json", trace_bytes(merged_events(text)))
    return write_core_folders(folder, text)


def read(path, **context):
    return load(find_runs(path).newest, LoadContext(**context))


def figures(profile, selection=EVERYTHING, choices=None):
    return figures_of(profile, Attribution(profile.timeline, choices or CodeChoices()), selection)


def select(profile, *pipes, from_ns=None, to_ns=None):
    timeline = profile.timeline
    lanes = frozenset(index for index, lane in enumerate(timeline.lanes) if lane.name in pipes) if pipes else None
    if from_ns is None:
        return Selection(lanes)
    return Selection(lanes, timeline.time_ps(from_ns / 1000), timeline.time_ps(to_ns / 1000))


def contents(timeline):
    """Everything in a timeline, in a form that can be compared."""
    events = [
        timeline.event(t, index) for tracks in timeline.tracks for t in tracks.values() for index in range(len(t))
    ]
    return timeline.origin_us, timeline.groups, timeline.lanes, events


def warnings_of(profile):
    return tuple(map(str, profile.warnings))
