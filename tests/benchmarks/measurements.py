"""Each group of measurements, as rows of the table."""

import json
import os
import shutil
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks import peers
from tests.benchmarks.inputs import Input, enlarge
from tests.benchmarks.processes import output_of, peak_bytes_of, seconds_of

ROOT = Path(__file__).parents[2]


class Row(NamedTuple):
    what: str
    target: str
    figure: str
    holds: bool | None = None


@dataclass
class Bench:
    """One shape of input, and the folder for everything that is made of it."""

    small: Path
    with_stacks: bool
    folder: Path
    scale: float
    rounds: int
    perfetto: Path | str | None

    def input(self, megabytes, one_core=False):
        folder = self.folder / f"{megabytes:g}MB{'-one-core' * one_core}"
        note = folder / "made"
        if not note.exists():
            note.write_text(json.dumps(enlarge(self.small, folder, megabytes, self.with_stacks, one_core)[1:]))
            if hasattr(os, "sync"):
                os.sync()  # or writing it out would slow whatever is measured next
        return Input(folder / "visualize_data.bin", *json.loads(note.read_text("utf-8")))

    def scaled(self, megabytes):
        return self.input(megabytes * self.scale)

    @property
    def cache(self):
        return self.folder / "cache"

    @property
    def environment(self):
        return {
            "QT_QPA_PLATFORM": "offscreen",
            **os.environ,
            "PYTHONPATH": str(ROOT),
            "INSIGHTLITE_CACHE_DIR": str(self.cache),
            "INSIGHTLITE_CONFIG_DIR": str(self.folder / "config"),
        }

    def cold(self):
        shutil.rmtree(self.cache, ignore_errors=True)
        return self.environment

    def probe(self, name, *inputs):
        return json.loads(output_of(probe_command(name, *inputs), self.environment))

    def run(self, module, path):
        return json.loads(output_of([sys.executable, "-m", f"tests.benchmarks.{module}", path], self.environment))


def summary_command(profile):
    return [sys.executable, "-m", "insightlite", "summary", profile.container, "--json"]


def paged_in(path):
    """The system may drop a file from its cache between turns, and then the disk would be timed."""
    with path.open("rb") as file:
        while file.read(2**24):
            pass
    return path


def first_open_s(bench, profile):
    paged_in(profile.container)
    return seconds_of(summary_command(profile), bench.cold())


def probe_command(name, *inputs):
    return [sys.executable, "-m", "tests.benchmarks.window_probe", name, *(each.container for each in inputs)]


def ms(seconds):
    return f"{seconds * 1000:.0f} ms"


def opening(bench):
    """The tools take turns, so that a change in the machine's load falls on all of them."""
    profile = bench.scaled(1000)
    trace = profile.as_json()
    first, second, plain, perfetto = [], [], [], []
    for _ in range(bench.rounds):
        first.append(first_open_s(bench, profile))
        second.append(seconds_of(summary_command(profile), bench.environment))
        if bench.perfetto:
            perfetto.append(seconds_of(peers.perfetto(bench.perfetto, paged_in(trace), bench.folder)))
        plain.append(seconds_of(peers.json_load(paged_in(trace))))
    ours, again = statistics.median(first), statistics.median(second)
    yield Row("input", "", f"{profile.size / 1e6:,.0f} MB, {profile.events / 1e6:.2f} M events")
    yield Row("first open (`summary`)", "", f"{ours:.2f} s")
    for name, times, wanted in (("Perfetto", perfetto, 6), ("`json.load`", plain, 4)):
        ratio = statistics.median(times) / ours if times else None
        figure = f"{ratio:.1f}× ({statistics.median(times):.1f} s)" if ratio else "not installed"
        yield Row(f"… against {name}", f"{wanted}×", figure, ratio >= wanted if ratio else None)
    ratio = statistics.median(perfetto) / again if perfetto else None
    figure = f"1/{ratio:.0f} ({again:.2f} s)" if ratio else f"{again:.2f} s"
    yield Row("second `summary`", "1/20 of Perfetto's open", figure, ratio and ratio >= 20)
    alone = seconds_of(summary_command(profile), {**bench.cold(), "INSIGHTLITE_NO_SCANNER": "1"})
    yield Row("first open without the scanner", "", f"{alone:.2f} s")


def memory(bench):
    profile = bench.scaled(1000)
    cases = (("`summary`", summary_command(profile), 0.25), ("window", probe_command("first_open", profile), 0.5))
    for name, command, most in cases:
        peak = peak_bytes_of(command, bench.cold(), bench.cache)
        figure = f"{peak / profile.size:.2f}× ({peak / 1e6:.0f} MB)"
        yield Row(f"peak memory, {name}", f"{most}× the file", figure, peak <= most * profile.size)


def reopening(bench):
    result = bench.probe("reopen", bench.scaled(1000), bench.input(5))
    yield Row("reopen to a drawn timeline", "500 ms", ms(result["drawn_s"]), result["drawn_s"] <= 0.5)
    yield Row("… and to all figures", "", ms(result["ready_s"]))


def frames(bench):
    profile = bench.scaled(2500)
    result = bench.probe("frames", profile)
    yield Row("pan and zoom on", "10 M events, 72 cores", f"{profile.events / 1e6:.1f} M, {result['cores']} cores")
    layouts = {"default": "default layout", "alone": "timeline alone, cores open", "collapsed": "all cores collapsed"}
    for layout, name in layouts.items():
        median, p95, lanes = result[layout].values()
        figure = f"{ms(median)}, {ms(p95)} ({lanes} rows)"
        yield Row(f"… median, 95th; {name}", "12 ms, 33 ms", figure, median <= 0.012 and p95 <= 0.033)


def loading(bench):
    result = bench.probe("during_load", bench.scaled(1000), bench.input(5))
    p95, longest, cancel = result.values()
    holds = longest <= 0.05
    yield Row("frame to frame during a load: 95th, longest", "50 ms", f"{ms(p95)}, {ms(longest)}", holds)
    yield Row("Cancel, worst of three", "300 ms", ms(cancel), cancel <= 0.3)


def selecting(bench):
    seconds, instructions = bench.probe("box_select", bench.scaled(1000)).values()
    yield Row(
        "box-select to a repainted window",
        "75 ms at 1 M",
        f"{ms(seconds)} at {instructions / 1e6:.2f} M",
        seconds <= 0.075,
    )


def launching(bench):
    command = [sys.executable, "-m", "tests.benchmarks.launch_probe", bench.input(5).container]
    runs = []
    for _ in range(bench.rounds):
        began = time.time()
        runs.append([float(moment) - began for moment in output_of(command, bench.environment).split()])
    window, drawn = map(statistics.median, zip(*runs, strict=True))
    yield Row(
        "launch to window; to a drawn 5 MB profile",
        "1 s; 2 s",
        f"{window:.2f} s; {drawn:.2f} s",
        window <= 1 and drawn <= 2,
    )


def diagnosing(bench):
    """On cached columns, from the interpreter's start."""
    for name, one_core in (("72 cores", False), ("one core", True)):
        profiles = [bench.input(megabytes * bench.scale, one_core) for megabytes in (1000, 2500)]
        opens, times = [], []
        for profile in profiles:
            opens.append(first_open_s(bench, profile))
            command = [sys.executable, "-m", "insightlite", "diagnose", profile.container]
            times.append(statistics.median(seconds_of(command, bench.environment) for _ in range(bench.rounds)))
        figure = ", ".join(f"{p.events / 1e6:.1f} M: {time:.1f} s" for p, time in zip(profiles, times, strict=True))
        yield Row(
            f"`diagnose`, {name}",
            "linear",
            figure,
            times[1] / times[0] <= 1.2 * profiles[1].events / profiles[0].events,
        )
        yield Row("… over the first open", "1×", f"{times[1] / opens[1]:.2f}×", times[1] <= opens[1])


def predicting(bench):
    """On cached columns. The slider is timed from its move to a repainted window."""
    small = bench.input(20, one_core=True)
    per_megabyte = bench.probe("core_size", small)["instructions"] / (small.size / 1e6)
    profile = bench.input(round(100_000 * bench.scale / per_megabyte, 1), one_core=True)
    median, worst, instructions = bench.probe("slider", profile).values()
    figure = f"{ms(median)}, {ms(worst)} at {instructions:,}"
    yield Row("what-if slider: median, worst", "100 ms at 100,000 a core", figure, median <= 0.1)
    for name, one_core in (("72 cores", False), ("one core", True)):
        profile = bench.input(1000 * bench.scale, one_core)
        first_open_s(bench, profile)
        command = [sys.executable, "-m", "insightlite", "whatif", profile.container, "--faster", "SCALAR=2"]
        seconds = statistics.median(seconds_of(command, bench.environment) for _ in range(bench.rounds))
        peak = peak_bytes_of(command, bench.environment, bench.cache)
        figure = f"{seconds:.1f} s, {peak / 1e6:,.0f} MB"
        yield Row(f"first prediction on 1 GB, {name}", "5 s, 1 GB", figure, seconds <= 5 and peak <= 1e9)
    seconds = bench.probe("cancel_prediction", profile)["seconds"]
    yield Row("… Cancel, worst of three", "300 ms", ms(seconds), seconds <= 0.3)


def growth(bench):
    profiles = [bench.scaled(megabytes) for megabytes in (100, 1000, 2500)]
    rounds = [[first_open_s(bench, profile) for profile in profiles] for _ in range(bench.rounds)]
    times = [statistics.median(column) for column in zip(*rounds, strict=True)]
    peaks = [peak_bytes_of(summary_command(profile), bench.cold(), bench.cache) / 1e6 for profile in profiles]
    yield Row("growth: size, MB", "", " → ".join(f"{profile.size / 1e6:,.0f}" for profile in profiles))
    for name, values, style in (("time, s", times, ".1f"), ("memory, MB", peaks, ".0f")):
        per_byte = [value / profile.size for value, profile in zip(values, profiles, strict=True)]
        figure = " → ".join(format(value, style) for value in values)
        yield Row(f"… {name}", "no faster than size", figure, per_byte == sorted(per_byte, reverse=True))


GROUPS = (opening, memory, reopening, frames, loading, selecting, launching, diagnosing, predicting, growth)
