"""Made-up files of the other toolchains, written from the descriptions of their formats."""

import gzip
import json

from tests.helpers.profiles import write

AXERA_LOG = """root@board:~# ax_run_model -m /opt/demo.axmodel -w 3 -r 100
   Run AxModel:
         model: /opt/demo.axmodel
          type: 1 Core
          vnpu: Disable
      affinity: 0b001
        repeat: 100
         batch: { auto: 1 }
    engine ver: V1.2 Jan 2 2026 16:48:53 [a]
      cmm size: 1000000 Bytes
  ------------------------------------------------------
  min =   2.000 ms   max =   2.400 ms   avg =   2.100 ms  median =   2.090 ms
   5% =   2.010 ms   90% =   2.200 ms   95% =   2.300 ms     99% =   2.400 ms
  ------------------------------------------------------
"""
AXERA_FAILED = "   Run AxModel:\n model: bad.axmodel\n repeat: 5\n[ERROR] Run model {bad.axmodel} failed.\n"
TOPSPROF_LOG = """hello from the program
==77== GCU activities:
==77==      Time(%)         Time    Calls          Avg          Min          Max Name
==77==       80.00%       1.20ms        2     600.00us     590.00us     610.00us add<float, 2>(float*, float*)
result is 42
==77==       20.00%     300.00us        1     300.00us     300.00us     300.00us mul
==77==     Accumulate Time 1.50ms, Total Calls 3
==77==     Total Time 5.00ms
==77== RUNTIME activities:
==77==      Time(%)         Time    Calls          Avg          Min          Max Name
==77==      100.00%        1.50s        3     500.00ms     400.00ns        1.00s topsLaunchKernel
==77==     Total Time 2.00s
==77== GCU metrics:
  mul <<<4,1,1>>> <<<6,1,1>>> <<<1,1,1>>>, Invocations 1
    Metric name: SIP/BUSY, Unit: CYCLE, Value: 100.5
      Die  SIP  Minimum  Maximum  Average  Invocations
        0    1       99       99       99            1
"""
TOPSPROF_TRACE = """==77== GCU trace:
==77==    Start(us)  Duration(us) Name
==77==   5000000.25        590.00 add(float*, float*)
==77==   5000600.00        610.00 add(float*, float*)
"""
TCU_CSV = """Type,Time(%),Time(us),Calls,Avg(us),Min(us),Max(us),Name
GCU activities,100.00%,1200.5,2,600.25,590,610.5,"add(float*, float*)"
,Kernel Name,Invocations
,"add(float*, float*) <<<4,1,1>>> <<<6,1,1>>> <<<1,1,1>>>",2
,SIP/BUSY,CYCLE,100.5
Type,Die,SIP,Minimum,Maximum,Average,Invocations
GCU Metric,0,3,99,99,99,1
"""


def write_json(path, content):
    data = json.dumps(content).encode()
    return write(path, gzip.compress(data) if path.suffix == ".gz" else data)


def span(name, pid, tid, ts, dur, cat="", **args):
    return {"ph": "X", "name": name, "cat": cat, "pid": pid, "tid": tid, "ts": ts, "dur": dur, "args": args}


def named(pid, name, tid=None):
    return {
        "ph": "M",
        "name": "process_name" if tid is None else "thread_name",
        "pid": pid,
        "tid": tid or 0,
        "args": {"name": name},
    }


def flow(number, source, target):
    return [
        {"ph": phase, "cat": "dep", "id": number, "pid": pid, "tid": tid, "ts": ts}
        for phase, (pid, tid, ts) in zip("sf", (source, target), strict=True)
    ]


def old_cannsim():
    """3,300 cycles, which are 2 µs. MTE2's two lanes overlap."""
    return [
        *(named(pid, name) for pid, name in ((4, "04_MTE2"), (5, "05_VEC"), (2, "02_SCALARLDST"))),
        span("MOV_X", 4, 0, 4000, 1100, "MTE2"),
        span("MOV_X", 4, 1, 4550, 1100, "MTE2"),
        span("WAIT_FLAG_MTE2", 5, 0, 4000, 1650, "VEC"),
        span("VADD", 5, 0, 5650, 1650, "VEC"),
        span("LD", 2, 0, 4000, 33, "SCALARLDST"),
    ]


def new_cannsim(start=2.0):
    source = {"pc": "0x1000", "source": "/p/k.cpp:7", "line": "  Add(z, x, y);"}
    return {
        "traceEvents": [
            named(1, "AIV0_RVECEX (simd_instr)"),
            named(2, "AIC_SCALAR_LDST (scalar_instr)"),
            named(3, "AIV0_BUBBLES"),
            named(4, "AIV0_DISPATCH"),
            span("TICK_START_EVENT", 1, 0, 0, 0),
            span("RV_VADD", 1, 0, start, 1.0, **source),
            {**span("LD", 2, 0, start, 1 / 1650), "ph": "i"},
            span("BUBBLE", 3, 0, start, 50),
            {"ph": "i", "name": "RV_VADD", "pid": 4, "tid": 0, "ts": start - 1},
        ],
        "displayTimeUnit": "ns",
    }


def merged_swimlane():
    origin = 2383465727273.42
    threads = [
        named(1, name, tid) for tid, name in ((1000, "Fake Core_0"), (1002, "AIC_1"), (1004, "AIC_2"), (1006, "AIV_3"))
    ]
    return {
        "traceEvents": [
            named(1, "Machine View"),
            *threads,
            span("0-1-1-82-3(matmul)", 1, 1002, origin, 6),
            span("0-1-2-82-3(matmul)", 1, 1004, origin, 2),
            span("0-1-3-82-5()", 1, 1006, origin + 7, 3),
            span("0-1-4-82-9()", 1, 1000, origin + 50, 1),
            *flow(1, (1, 1002, origin + 5.9), (1, 1006, origin + 7)),
        ]
    }


def torch_trace(with_kernels=True):
    origin = 1_700_000_000_000_000
    host = [
        span("aten::linear", 9, 9, origin, 100, "cpu_op"),
        span("aten::addmm", 9, 9, origin + 10, 60, "cpu_op"),
        span("GCU::addmm_out", 9, 9, origin + 20, 40, "cpu_op"),
        span("topsLaunchKernel", 9, 9, origin + 30, 5, "gcu_runtime", correlation=1),
        span("topsMemcpy", 9, 9, origin + 80, 5, "gcu_runtime", correlation=2),
    ]
    device = [
        span("gemm", 0, 7, origin + 200, 30, "kernel", correlation=1),
        span("copy", 0, 7, origin + 240, 10, "GCU_MEMCPY", correlation=2),
    ]
    return {"schemaVersion": 1, "traceEvents": host + device * with_kernels}


def chrome_trace():
    return [
        named(1, "app"),
        named(1, "main", 5),
        {"ph": "B", "name": "frame", "pid": 1, "tid": 5, "ts": 10},
        {"ph": "B", "name": "draw", "pid": 1, "tid": 5, "ts": 10, "args": {"list": [{"a": 1}, {"b": 2}]}},
        {"ph": "E", "pid": 1, "tid": 5, "ts": 14},
        span("draw", 1, 5, 15, 2),
        {"ph": "E", "pid": 1, "tid": 5, "ts": 20},
        span("upload", 1, 6, 21, 9),
        {"ph": "i", "name": "vsync", "pid": 1, "tid": 5, "ts": 12},
        {"ph": "C", "name": "heap", "pid": 1, "ts": 10, "args": {"used": 3, "free": 1}},
        *flow(7, (1, 5, 16), (1, 6, 21)),
    ]
