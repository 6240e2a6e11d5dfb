"""Small on-board runs, in the shapes of the format notes. The clock is 1000 MHz, so a cycle is a nanosecond.

A sub-block is written as its time and its pipes' busy times, in µs: `{(0, "vector0"): (100, {"MTE2": 80})}`.
"""

import json

from tests.helpers.profiles import block, trace_bytes, write

MIX = {
    (0, "cube0"): (1, {"SCALAR": 0.9, "CUBE": 0, "MTE2": 0.002}),
    (0, "vector0"): (100, {"SCALAR": 30, "VECTOR": 40, "MTE2": 80}),
    (1, "cube0"): (1, {"SCALAR": 0.9, "CUBE": 0, "MTE2": 0.002}),
    (1, "vector0"): (60, {"SCALAR": 30, "VECTOR": 40, "MTE2": 24}),
}
VECTOR = {place: figures for place, figures in MIX.items() if place[1] == "vector0"}
PATHS = {0: 4000, 12: 8192, 13: 1024}  # requests
_COLUMNS = {"SCALAR": "scalar", "VECTOR": "vec", "CUBE": "cube", "MTE2": "mte2", "MTE3": "mte3"}


def kind_of(sub_blocks):
    sides = {part[:-1] for _, part in sub_blocks}
    return "mix" if len(sides) > 1 else sides.pop()


def counter_blocks(sub_blocks=MIX, name="kernel", duration_us=120.5, soc="Ascend910B3", paths=PATHS, **facts):
    """Block contents by type, to be changed or added to before `write_board`."""
    kind, blocks = kind_of(sub_blocks), sorted({number for number, _ in sub_blocks})
    parts = {b: {part: figures for (number, part), figures in sub_blocks.items() if number == b} for b in blocks}
    head = ["Cube0 Duration (μs)", "Vector0 Duration (μs)", "Vector1 Duration (μs)"]
    times = {
        "head_name": ["Block ID", *(head if kind == "mix" else ["Core Type", "Duration (μs)"])],
        "row": [
            {"value": [str(b), *[kind] * (kind != "mix"), *(str(t) for t, _ in parts[b].values())]} for b in blocks
        ],
    }
    diagrams, tables = [], []
    for number in blocks:
        units = {
            unit: {"cycle": busy[pipe] * 1000, "total_cycles": time_us * 1000}
            for part, unit, pipe in (
                ("cube0", "Cube", "CUBE"),
                ("vector0", "Vector", "VECTOR"),
                ("vector1", "Vector1", "VECTOR"),
            )
            for time_us, busy in [parts[number].get(part, (0, {}))]
            if pipe in busy
        }
        moved = [
            {
                "memory_path": path,
                "request": str(count),
                "bandwidth": str(count / 400),
                "peak_ratio": "99",
                "display": 1,
            }
            for path, count in paths.items()
        ]
        diagrams.append({"core_no": str(number % 256), "op_type": kind, "memory_unit": moved, **units})
        pipe_tables = [
            {
                "table_name": "Pipe" + {"cube0": " Cube"}.get(part, f" Vector Core{part[-1]}") * (kind == "mix"),
                "header_name": ["", "instructions", "cycle", "active rate(%)"],
                "row": [
                    {
                        "name": pipe.replace("SCALAR", "Scalar"),
                        "value": ["7", str(us * 1000), str(100 * us / time_us * (us <= time_us))],
                    }
                    for pipe, us in busy.items()
                    if pipe not in ("CUBE", "VECTOR")
                ],
            }
            for part, (time_us, busy) in parts[number].items()
        ]
        tables.append({"block_id": str(number % 256), "table_op_type": kind, "table_detail": pipe_tables})
    info = {"name": name, "soc": soc, "op_type": kind, "block_dim": str(len(blocks)), "duration": duration_us, **facts}
    return {
        5: {**info, "mix_block_detail" if kind == "mix" else "block_detail": times},
        8: {"core_memory_map": diagrams},
        9: {"table_per_block": tables},
    }


def write_board(folder, blocks=None, sources=None):
    contents = [block(1, text.encode(), path) for path, text in (sources or {}).items()]
    for block_type, content in (blocks or counter_blocks()).items():
        spelt = content if isinstance(content, bytes) else json.dumps(content, separators=(",", ":")).encode()
        contents.append(block(block_type, spelt))
    write(folder / "visualize_data.bin", b"".join(contents))
    return folder


def write_csv(path, *rows):
    return write(path, "".join(",".join(map(str, row)) + ",\n" for row in rows))


def write_csvs(folder, sub_blocks=MIX, name="kernel", duration_us=120.5, suffix=""):
    kind, blocks = kind_of(sub_blocks), len({number for number, _ in sub_blocks})
    write_csv(
        folder / f"OpBasicInfo{suffix}.csv",
        ["Op Name", "Op Type", "Task Duration(us)", "Block Dim", "Device Id", "Current Freq", "Rated Freq"],
        [name, kind, duration_us, blocks, 0, "N/A", 1000],
    )
    rows = []
    for (number, part), (time_us, busy) in sub_blocks.items():
        side, whole = "aic" if part == "cube0" else "aiv", int(duration_us) if kind == "mix" else time_us
        row = {
            "block_id": number,
            "sub_block_id": part,
            f"{side}_time(us)": time_us,
            f"{side}_total_cycles": time_us * 1000,
        }
        for pipe, us in busy.items():
            row |= {f"{side}_{_COLUMNS[pipe]}_time(us)": us, f"{side}_{_COLUMNS[pipe]}_ratio": us / whole}
        rows.append(row)
    header = list(dict.fromkeys(column for row in rows for column in row))
    write_csv(folder / f"PipeUtilization{suffix}.csv", header, *([row.get(c, "NA") for c in header] for row in rows))
    return folder


def roofline(*points, advice="compute bound"):
    """Each point is (operations per byte, Top/s), under roofs of 2 TB/s and 100 Top/s."""
    roofs = [
        {
            "bw_name": f"path {i}",
            "bw": 2,
            "computility": 100,
            "computility_name": "Cube_FP(100%)",
            "point": p,
            "ratio": "0.99",
        }
        for i, p in enumerate(points)
    ]
    return {"advice": advice, "multiple_rooflines": [{"title": "GM/L2", "rooflines": roofs}]}


def cache_map(used, size=8192):
    """`used` maps a set to its hits, its misses and its instruction's address."""

    def half(count, address):
        return {"Address Range": [[address, address]] if count else [], "Value": [count, 0.5 if count else 0]}

    return {
        "Cacheline Records": [
            {"Cacheline Id": index, "Hit": half(hits, address), "Miss": half(misses, address)}
            for index in range(size)
            for hits, misses, address in [used.get(index, (0, 0, ""))]
        ]
    }


SOURCE = {"/work/k.cpp": "void Process() {\n    CopyIn();\n    Compute();\n}\n"}
HOT_SPOTS = {
    3: {
        "Cores": ["ALL"],
        "Files Dtype": {
            "Lines": {"Line": 1, "Instructions Executed": 1, "Process Bytes": 1, "L2Cache Hit Rate": 4, "GPR Count": 0}
        },
        "Files": [
            {
                "Source": "/work/k.cpp",
                "Lines": [
                    {
                        "Line": 2,
                        "Instructions Executed": [64],
                        "Process Bytes": 2048,
                        "L2Cache Hit Rate": 25,
                        "GPR Count": 3,
                    },
                    {
                        "Line": 3,
                        "Instructions Executed": [900],
                        "Process Bytes": -1,
                        "L2Cache Hit Rate": -1,
                        "GPR Count": 3,
                    },
                ],
            }
        ],
    },
    4: {
        "Cores": ["ALL"],
        "Instructions Dtype": {"Instructions": {"Address": 3, "Source": 3, "Pipe": 3, "Instructions Executed": 1}},
        "Instructions": [
            {
                "Address": "0x1200",
                "Source": "MOV_IN",
                "Pipe": "MTE2",
                "AscendC Inner Code": "/work/k.cpp:2",
                "Instructions Executed": [64],
            },
            {
                "Address": "0x1208",
                "Source": "VADD",
                "Pipe": "VECTOR",
                "AscendC Inner Code": "/work/k.cpp:3",
                "Instructions Executed": [900],
            },
        ],
    },
}
PIPE_TIMELINE = trace_bytes(
    [
        {"name": name, "ph": "X", "pid": "core0.veccore0", "tid": "VECTOR", "ts": start, "dur": length, "cname": "good"}
        for name, start, length in (("VECTOR", 0, 10), ("Region0", 0, 40), ("VECTOR", 30, 10))
    ]
)
EVERYTHING = {
    **counter_blocks(),
    **HOT_SPOTS,
    2: PIPE_TIMELINE,
    0xD: roofline([10, 18]),
    0xE: cache_map({130: (3, 9, "0x1200"), 700: (5, 0, "0x1208")}),
    0xF: {"top_stall_reason_table": {"IBuf_Empty": 10, "Scoreboard_Not_Ready": 30, "Others": 0}},
}

SUMMARY_HEADER = (
    "Op Name,Task Type,Task Start Time(us),Task Duration(us),Input Shapes,"
    "aicore_time(us),aic_mac_ratio,aic_mte2_ratio,aiv_time(us),aiv_vec_ratio,aiv_mte2_ratio"
)
SUMMARY = f"""{SUMMARY_HEADER}
add,N/A,1784172454526949.080\t,10,\"\"\"8,16\"\"\",0,0,0,9,0.2,0.8
matmul,AI_CORE,1784172454526960.000\t,50,N/A,48,0.9,0.5,0,0,0
add,N/A,1784172454527020.125\t,30,\"\"\"8,64\"\"\",0,0,0,0,0.6,0.4
reduce,HCCL,1784172454527060.000\t,10.25,N/A,N/A,N/A,N/A,N/A,N/A,N/A
"""
