"""The history of many runs, and a large run on a server."""

import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.measurements import Row
from tests.benchmarks.processes import output_of, seconds_of
from tests.helpers.rounds import write_round
from tests.helpers.ssh_server import WHY_NOT, SshServer

_RUNS, _KERNELS = 2000, 5


def history(bench):
    runs, folder = max(_KERNELS, round(_RUNS * bench.scale)), bench.folder / "rounds"
    shutil.rmtree(folder, ignore_errors=True)
    for number in range(runs):
        made = write_round(folder, 0, 900 - number % 400, f"kernel{number % _KERNELS}")
        made.rename(folder / time.strftime("OPPROF_%Y%m%d%H%M%S_ROUND", time.gmtime(1_767_225_600 + 60 * number + 1)))
    command = [sys.executable, "-m", "insightlite", "history", folder, "--json"]
    with tempfile.TemporaryDirectory() as stored:
        environment = {**bench.environment, "INSIGHTLITE_CONFIG_DIR": stored}
        first = seconds_of(command, environment)
        listed = len(json.loads(output_of(command, environment))["runs"])
        again = statistics.median(seconds_of(command, environment) for _ in range(bench.rounds))
    yield Row("`history`, first time", "", f"{first:.1f} s for {listed:,} runs")
    yield Row("… once known", "1 s at 2,000", f"{again:.2f} s (1/{first / again:.0f})", again < 1)


def remote(bench):
    what, target = "bytes moved to read 1 GB from a server: first, again", "1/10 of the run"
    if WHY_NOT:
        yield Row(what, target, WHY_NOT)
        return
    profile, moved = bench.scaled(1000), []
    with tempfile.TemporaryDirectory() as folder:
        server = SshServer(Path(folder))
        try:
            environment = {**bench.cold(), "PATH": os.pathsep.join([str(server.bin), os.environ["PATH"]])}
            for _time in range(2):
                server.count_bytes()
                output_of([sys.executable, "-m", "insightlite", "summary", f"lab:{profile.container}"], environment)
                moved.append(server.bytes_moved())
        finally:
            server.stop()
    figure = f"1/{profile.size / moved[0]:.0f} ({moved[0] / 1e6:.0f} MB), {moved[1] / 1e3:.0f} kB"
    yield Row(what, target, figure, moved[0] < profile.size / 10)
