"""One profile of every kind."""

import sys
from pathlib import Path

from insightlite.readers.samples import unpack_samples
from tests.helpers import boards, other_tools
from tests.helpers.kernels import tile_loop
from tests.helpers.other_tools import write_json
from tests.helpers.profiles import write, write_container, write_core_folders


def write_every_kind(folder):
    samples = unpack_samples()
    folder.mkdir(exist_ok=True)
    for name in ("clean", "printf"):
        write(folder / name / "visualize_data.bin", next((samples / f"add-{name}").rglob("*.bin")).read_bytes())
    write_container(folder / "serial", tile_loop(buffers=1)[0] + "core1.veccore0\n" + tile_loop(tiles=4)[0])
    write_container(folder / "no-stacks", "MTE2 0 900 MOV_OUT_TO_UB\nVECTOR 900 1000 VADD")
    write_core_folders(folder / "no-trace", tile_loop()[0], traced=lambda core: False)
    boards.write_board(folder / "board", boards.EVERYTHING, boards.SOURCE)
    boards.write_csvs(folder / "board-csvs")
    for launch in ("0", "1"):
        boards.write_csvs(folder / "board-launches" / "kernel" / launch)
    write(folder / "application" / "op_summary.csv", boards.SUMMARY)
    write_json(folder / "cannsim" / "trace_core0.json", other_tools.new_cannsim())
    write_json(folder / "tasks" / "merged_swimlane.json", other_tools.merged_swimlane())
    ticks = [{"coreType": "AIC", "blockIdx": 0, "tasks": [{"taskId": 1, "execStart": 10, "execEnd": 90}]}]
    write_json(folder / "ticks" / "tasks.json", ticks)
    write(folder / "axera" / "model.log", other_tools.AXERA_LOG)
    write(folder / "topsprof" / "run.log", other_tools.TOPSPROF_LOG)
    write(folder / "tcu" / "run.csv", other_tools.TCU_CSV)
    write_json(folder / "torch" / "trace.json", other_tools.torch_trace())
    write_json(folder / "chrome" / "trace.json", other_tools.chrome_trace())
    write(folder / ".expected" / "out.bin", b"\1\2\3")
    write(folder / ".actual" / "out.bin", b"\1\2\4")
    return folder


if __name__ == "__main__":
    write_every_kind(Path(sys.argv[1]))
