"""What is fuzzed, and the sound inputs that each starts from."""

import contextlib
import json
import warnings

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.scope import Scope
from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.output.documents.of_a_run import summary_document
from insightlite.output.text.diagnosis import diagnosis_text
from insightlite.output.text.summary import summary_text
from insightlite.readers.formats.ascend.instruction_set import AscendInstructions
from insightlite.support.errors import InputError
from insightlite.tables.overview import Overview
from tests.helpers import boards, kernels, other_tools, profiles

LAUNCHES = "Op Name,Task Type,Task Start Time(us),Task Duration(us),aiv_vec_ratio\nadd,AI_CORE,1.5,2.5,0.5\n"
INSTRUCTIONS = 'instr,addr,pipe,call_count,cycles,running_time(us),detail\nVADD,0x10,VECTOR,8,176,0.09,"XD:X1=0"\n'


def seeds(name, folder):
    text = kernels.tile_loop(3, buffers=1)[0]
    if name == "container":
        table = profiles.line_table(["core0.veccore0"], {"k.cpp:2": ([3], [900])})
        counters = {**boards.counter_blocks(), 0x0D: boards.roofline((10, 5))}
        files = (
            profiles.write_container(folder / "s", text, {"k.cpp": "a\nb"}, table),
            boards.write_board(folder / "b", counters),
        )
        return [next(file.rglob("*.bin")).read_bytes() if file.is_dir() else file.read_bytes() for file in files]
    if name == "chunker":
        traces = (
            other_tools.old_cannsim,
            other_tools.new_cannsim,
            other_tools.merged_swimlane,
            other_tools.torch_trace,
            other_tools.chrome_trace,
        )
        tasks = [{"blockIdx": 0, "coreType": "AIV", "tasks": [{"subGraphId": 4, "execStart": 10, "execEnd": 40}]}]
        records = {"metadata": {"clock_freq_hz": 5e7, "core_types": ["aic"]}, "aicore_tasks": [[0, 1, 1, 10, 20, 1]]}
        own = profiles.merged_events(text), profiles.per_core_events(profiles.parse(text))
        return [
            *map(profiles.trace_bytes, own),
            *(json.dumps(each).encode() for each in (*(trace() for trace in traces), tasks, records)),
        ]
    if name == "csv":
        boards.write_csvs(folder / "c")
        texts = (
            LAUNCHES,
            INSTRUCTIONS,
            "code,call_count,cycles,running_time(us)\n/k.cpp:4,48,950,0.41\n",
            other_tools.TCU_CSV,
        )
        return [*(each.encode() for each in texts), *(file.read_bytes() for file in (folder / "c").glob("*.csv"))]
    if name == "log":
        benchmark = '{"info":{"average_inference_time_us":2100,"repeat_times":100,"model_path":"m","verified":"pass"}}'
        return [
            each.encode()
            for each in (
                other_tools.AXERA_LOG,
                other_tools.AXERA_FAILED,
                other_tools.TOPSPROF_LOG,
                other_tools.TOPSPROF_TRACE,
                benchmark,
            )
        ]
    mask = "XN:X1=0xff,Pos:0\nXN:X1=0,Pos:1\nSPR:CTRL,XN:X1=0"
    as_json = '{"processed_bytes":512,"src_mem":"OUT","src_addr":"0x10","burst_len":512}'
    named = (
        ("MOV_OUT_TO_UB", kernels.copy_in()),
        ("VADD", kernels.vector_add()),
        ("SET_FLAG", kernels.flag("MTE2", "VEC")),
        ("MOV", as_json),
    )
    return [f"{mnemonic}\n{operands}\n{mask}".encode() for mnemonic, operands in named]


def attempt(name, data, folder):
    with warnings.catch_warnings(), contextlib.suppress(InputError):
        warnings.simplefilter("error", RuntimeWarning)
        if name == "operands":
            mnemonic, operands, *masks, mode = (data.decode(errors="replace") + "\n\n").split("\n")
            chip = AscendInstructions()
            (
                chip.flag(operands),
                chip.copy(mnemonic, operands),
                chip.vector_use(mnemonic, operands, masks[:2], [*masks[2:], mode]),
            )
        else:
            profile = profiles.read(profiles.write(folder / "input", data), use_cache=False)
            overview = Overview(profile, Scope())
            json.dumps(summary_document(overview), allow_nan=False)
            list(summary_text(overview))
            list(diagnosis_text(profile, Analysis(profile, CodeChoices()).diagnosis()))
