"""Large profiles, made by repeating a small one over cores and in time."""

import json
import math
import shutil
import struct
from pathlib import Path
from typing import NamedTuple

from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.formats.msprof.container import BlockType, read_container
from tests.helpers.profiles import block

CORES = 72
_TIME, _SERIAL = "\x01", "\x02"  # stand-ins, cut out of each event's text


class Input(NamedTuple):
    container: Path
    size: int
    events: int

    def as_json(self):
        """The same trace as a file of its own, which is all that other viewers read."""
        path = self.container.with_name("for-peers.txt")
        if not path.exists():
            trace = read_container(ByteRange.of_file(self.container)).first_whole(BlockType.TRACE)
            with self.container.open("rb") as source, path.open("wb") as target:
                source.seek(trace.offset)
                shutil.copyfileobj(source, target)
                target.truncate(trace.size)
        return path


def enlarge(small, folder, megabytes, with_stacks, one_core=False):
    container = read_container(ByteRange.of_file(small))
    events = [e for e in json.loads(container.first_whole(BlockType.TRACE).read())["traceEvents"] if e["ph"] in "XBEst"]
    for event in events:
        if not with_stacks and "code" in event.get("args", {}):
            event["args"]["code"] = ""
    small_cores = sorted({event["pid"] for event in events})
    copies = max(1, round(megabytes * 1e6 / len(_compact(events))))
    core_sets = 1 if one_core else min(copies, CORES // len(small_cores))
    # Whole microseconds keep every time on a whole cycle.
    period_us = math.ceil(max(e["ts"] + e.get("dur", 0) for e in events) - min(e["ts"] for e in events))
    repeats = [len(range(index, copies, core_sets)) for index in range(core_sets)]
    names = [
        {core: _core_name(i * len(small_cores) + k) for k, core in enumerate(small_cores)} for i in range(core_sets)
    ]

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "visualize_data.bin"
    with path.open("wb") as file:
        file.seek(12)
        lead = b'{"displayTimeUnit":"ns","profilingType":"op","schemaVersion":2,"traceEvents":['
        for renamed, count in zip(names, repeats, strict=True):
            texts = [(*_spell(event, renamed).split(_TIME), event["ts"]) for event in events]
            for repeat in range(count):
                text = ",".join(f"{head}{ts + repeat * period_us!r}{tail}" for head, tail, ts in texts)
                file.write(lead + text.replace(_SERIAL, f"{repeat:x}").encode())
                lead = b","
        file.write(b"]}")
        size = file.tell() - 12
        file.write(bytes(-size % 4))
        if with_stacks:
            for source in container.of_type(BlockType.SOURCE):
                file.write(block(BlockType.SOURCE, source.content.read(), source.source_path.decode()))
            table = json.loads(container.first_whole(BlockType.LINE_TABLE).read())
            file.write(block(BlockType.LINE_TABLE, _compact(_scaled(table, names, repeats)).encode()))
        file.seek(0)
        file.write(struct.pack("<QBBBB", size + -size % 4, BlockType.TRACE, -size % 4, 0x5A, 0x5A))
    return Input(path, path.stat().st_size, copies * len(events))


def _core_name(index):
    return f"core{index // 2}.veccore{index % 2}"


def _compact(value):
    return json.dumps(value, separators=(",", ":"), sort_keys=True)


def _spell(event, renamed):
    """Ids and scalar operands differ in every repeat, as in a real run."""
    event = {**event, "pid": renamed[event["pid"]], "ts": _TIME}
    if "id" in event:
        event["id"] = f"{event['pid']}_{_SERIAL}_{event['id'].rpartition('_')[2]}"
    if event["tid"] == "SCALAR" and event["ph"] == "X":
        event["args"] = {**event["args"], "detail": event["args"]["detail"].replace("0x", f"0x{_SERIAL}", 1)}
    return _compact(event).replace('"\\u0001"', _TIME).replace("\\u0002", _SERIAL)


def _scaled(table, names, repeats):
    for row in (row for file in table["Files"] for row in file["Lines"]):
        for column in ("Cycles", "Instructions Executed"):
            row[column] = [min(value * count, 2**31 - 1) for count in repeats for value in row[column]]
    return {**table, "Cores": [renamed[core] for renamed in names for core in table["Cores"]]}
