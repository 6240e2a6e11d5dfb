"""Prints the table of docs/performance.md. It asserts no time: a missed target is marked, and is no failure."""

import argparse
import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

from insightlite.readers.samples import DEMO, unpack_samples
from insightlite.readers.trace.parse import processor_count
from tests.benchmarks import measurements, other_axes, tuning_loop
from tests.benchmarks.measurements import Bench
from tests.benchmarks.peers import find_perfetto

OF_EACH_SHAPE = (*measurements.GROUPS, other_axes.exporting, tuning_loop.remote)
OF_OTHER_INPUTS = (other_axes.axes, tuning_loop.history, other_axes.stops)
GROUPS = (*OF_EACH_SHAPE, *OF_OTHER_INPUTS)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of the input sizes; 1 is 100 MB, 1 GB and 2.5 GB")
    parser.add_argument("--rounds", type=int, default=3, help="of each timed command; the median is shown")
    parser.add_argument("--only", action="append", choices=[group.__name__ for group in GROUPS])
    parser.add_argument("--folder", type=Path, help="keep the inputs here between runs (about 17 GB)")
    parser.add_argument("--bare-from", type=Path, help="a small visualize_data.bin for the bare shape")
    parser.add_argument("--no-download", action="store_true", help="use Perfetto only if it is on the PATH")
    return parser.parse_args()


def cell(row):
    return row.figure + (" **missed**" if row.holds is False else "")


def main():
    arguments = parse_arguments()
    compileall.compile_dir(measurements.ROOT / "insightlite", quiet=1)  # as in an installed package
    with tempfile.TemporaryDirectory(prefix="insightlite-benchmark-") as scratch:
        folder = (arguments.folder or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        os.environ["INSIGHTLITE_CACHE_DIR"] = scratch
        sample = unpack_samples() / DEMO / "visualize_data.bin"
        common = (arguments.scale, arguments.rounds, find_perfetto(folder, not arguments.no_download))
        bare_folder = folder / ("bare-given" if arguments.bare_from else "bare")
        shapes = (
            Bench(sample, True, folder / "stacks", *common),
            Bench(arguments.bare_from or sample, False, bare_folder, *common),
        )
        print(
            f"{platform.system()} {platform.machine()}, {processor_count()} cores, Python {platform.python_version()}\n"
        )
        print("| | Target | With call stacks | Bare |\n|---|---|---|---|")
        chosen = [group for group in GROUPS if not arguments.only or group.__name__ in arguments.only]
        for group in (group for group in OF_EACH_SHAPE if group in chosen):
            for stacks, bare in zip(*(list(group(shape)) for shape in shapes), strict=True):
                print(f"| {stacks.what} | {stacks.target} | {cell(stacks)} | {cell(bare)} |", flush=True)
        print("\n| | Target | Measured |\n|---|---|---|")
        for group in (group for group in OF_OTHER_INPUTS if group in chosen):
            for row in group(shapes[0]):
                print(f"| {row.what} | {row.target} | {cell(row)} |", flush=True)


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")
    main()
