"""Writes the bundled `add-board`: add-printf as a board would count it. Run it with `python -m`."""

import lzma
import tempfile
from pathlib import Path

from insightlite.readers.samples import unpack_samples
from insightlite.support.folders import resources_dir
from tests.helpers.boards import counter_blocks, write_board
from tests.helpers.profiles import figures, read

BLOCKS, MHZ, LAUNCH_US = 40, 1800, 1.5
TENSOR_BYTES, REQUEST_BYTES = 384 * 1024, 128


def table(name, columns, rows):
    listed = [{"name": row, "value": list(map(str, values))} for row, values in rows.items()]
    return {"table_name": name, "header_name": ["", *columns], "row": listed}


def main():
    profile = read(unpack_samples() / "add-printf")
    pipes = {
        pipe.name: pipe for pipe in figures(profile).summary.pipes if pipe.name in ("SCALAR", "VECTOR", "MTE2", "MTE3")
    }
    time_us, busy = round(profile.duration_us, 2), {name: round(pipe.busy_ps / 1e6, 2) for name, pipe in pipes.items()}
    moved = {12: 2 * TENSOR_BYTES // REQUEST_BYTES, 13: TENSOR_BYTES // REQUEST_BYTES}
    sub_blocks = {(block, "vector0"): (time_us, busy) for block in range(BLOCKS)}
    blocks = counter_blocks(
        sub_blocks, "add_custom", time_us + LAUNCH_US, paths=moved, cur_freq=str(MHZ), rated_freq=str(MHZ)
    )
    for diagram, tables in zip(blocks[8]["core_memory_map"], blocks[9]["table_per_block"], strict=True):
        diagram["Vector"] = {name: round(cycles * MHZ / 1000) for name, cycles in diagram["Vector"].items()}
        for path in diagram["memory_unit"]:
            path |= {"bandwidth": str(int(path["request"]) * REQUEST_BYTES / 2**30 / time_us * 1e6), "peak_ratio": "-1"}
        for row in tables["table_detail"][0]["row"]:
            pipe = row["name"].upper()
            row["value"][:2] = str(pipes[pipe].instructions), str(round(busy[pipe] * MHZ))
        reads, writes = moved.values()
        tables["table_detail"] += [
            table("GM", ["requests"], {"Read Main Memory": [reads], "Write Main Memory": [writes]}),
            # Add reads each byte once, so only its writes hit.
            table(
                "Cache",
                ["hit", "miss", "total", "hit rate(%)"],
                {"L2 Cache Total": [writes, reads, reads + writes, 100 * writes / (reads + writes)]},
            ),
        ]
    with tempfile.TemporaryDirectory() as folder:
        content = (write_board(Path(folder), blocks) / "visualize_data.bin").read_bytes()
    (resources_dir() / "samples" / "add-board.bin.xz").write_bytes(lzma.compress(content))


if __name__ == "__main__":
    main()
