"""Inputs that are large in other ways than in a simulator's events, and what stops the window on each."""

import os
import statistics
import sys
from collections.abc import Callable
from typing import NamedTuple

from tests.benchmarks import axis_inputs, peers
from tests.benchmarks.measurements import Row, ms, paged_in
from tests.benchmarks.processes import peak_bytes_of, seconds_of

_SPARE_BYTES = 150e6
_A_STOP_S, _STOPS_NAMED = 0.1, 4


class Axis(NamedTuple):
    what: str
    make: Callable
    count: int
    command: tuple[str, ...]
    seconds: float | None = None  # the target, where it is no peer
    is_cached: bool = False


FLOWS = Axis("Chrome trace, a flow an event", axis_inputs.chrome_flows, 2_000_000, ("summary",))
TABLE = Axis("op_summary", axis_inputs.op_summary, 1_000_000, ("summary",))
TASKS = Axis("PyPTO task list", axis_inputs.task_list, 1_000_000, ("summary",), 2)
STACKS = Axis("distinct stacks, 20 deep: `diagnose`, cached", axis_inputs.deep_stacks, 200_000, ("diagnose",), 2, True)
THREADS = Axis("named threads", axis_inputs.named_threads, 10_000, ("summary",), 1)


def made(bench, make, count):
    folder = bench.folder.parent / f"{make.__name__}-{count}"
    if not (folder / "made").exists():
        name = make(folder, count).name
        (folder / "made").write_text(name)
    return folder / (folder / "made").read_text("utf-8")


def command_of(*arguments):
    return [sys.executable, "-m", "insightlite", *arguments]


def measured(bench, axis, file):
    """Seconds and bytes."""
    command = command_of(*axis.command, file)

    def environment():
        paged_in(file)
        return bench.environment if axis.is_cached else bench.cold()

    if axis.is_cached:
        seconds_of(command, bench.cold())
    seconds = statistics.median(seconds_of(command, environment()) for _ in range(bench.rounds))
    return seconds, peak_bytes_of(command, environment(), bench.cache)


def goal(bench, axis, file):
    """In words, and in seconds."""
    if axis is TABLE:
        seconds = seconds_of(peers.csv_reader(file))
        return f"twice `csv.reader` ({seconds:.1f} s)", 2 * seconds
    if axis is FLOWS and bench.perfetto:
        seconds = seconds_of(peers.perfetto(bench.perfetto, file, bench.folder))
        return f"ahead of Perfetto ({seconds:.1f} s)", seconds
    return (f"{axis.seconds} s", axis.seconds) if axis.seconds else ("Perfetto is not installed", None)


def axes(bench):
    """Each at a tenth of its size, and whole. Growth is linear if ten times the input takes at most twelve times."""
    for axis in (FLOWS, TABLE, TASKS, STACKS, THREADS):
        count = max(100, round(axis.count * bench.scale))
        files = [made(bench, axis.make, each) for each in (count // 10, count)]
        (small_s, _peak), (seconds, peak) = (measured(bench, axis, file) for file in files)
        (target, most_s), size = goal(bench, axis, files[1]), files[1].stat().st_size
        holds = most_s and seconds <= min(most_s, 12 * small_s)
        yield Row(f"{axis.what}: {count // 10:,} → {count:,}", target, f"{small_s:.1f} → {seconds:.1f} s", holds)
        yield Row("… memory", f"150 + {size / 1e6:.0f} MB", f"{peak / 1e6:.0f} MB", peak <= _SPARE_BYTES + size)


def exporting(bench):
    times = []
    for profile in (bench.scaled(100), bench.scaled(1000)):
        seconds_of(command_of("summary", profile.container), bench.environment)
        command = command_of("export", profile.container, "--table", "events", "--format", "csv", "-o", os.devnull)
        times.append(seconds_of(command, bench.environment))
    yield Row("events to CSV, cached: 100 MB → 1 GB", "8 s", f"{times[0]:.1f} → {times[1]:.1f} s", times[1] <= 8)


def stops(bench):
    """Every action of the window, on each input."""
    counted = (
        ("20,000 lanes", axis_inputs.named_threads, 20_000),
        ("a name of 1 MB", axis_inputs.long_name, 10**6),
        ("1 M launches", TABLE.make, TABLE.count),
        ("200,000 stacks", STACKS.make, STACKS.count),
    )
    files = {"1 GB with call stacks": bench.scaled(1000).container}
    for name, make, count in counted if bench.scale >= 1 else ():  # small, they would only repeat the first
        files[name] = made(bench, make, round(count * bench.scale))
    for name, file in files.items():
        steps = bench.run("freeze_probe", file)
        long = sorted((step for step in steps if step[1] > _A_STOP_S), key=lambda step: -step[1])
        with (bench.folder.parent / f"stops on {name}.txt").open("w", encoding="utf-8") as listing:
            listing.writelines(f"{ms(seconds)}\t{title}\n" for title, seconds in long)
        named = "; ".join(f"{title} {ms(seconds)}" for title, seconds in long[:_STOPS_NAMED])
        yield Row(f"steps over 100 ms, {name}", "none", f"{len(long)} of {len(steps)}. {named}".strip(), not long)
