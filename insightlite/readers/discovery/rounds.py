"""Rounds of tuning. One call of the collector may leave many launches, of several kernels and shapes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery import catalog
from insightlite.readers.discovery.launch_shapes import shapes_of
from insightlite.readers.discovery.search import find_runs

TABLE_OF_RUNS = "runs"  # the format of a profiling whose launches are to be read as one table


def by_age(runs: list[Run]) -> list[Run]:
    return sorted(runs, key=lambda run: run.recorded_at)


def rounds_of(runs: list[Run]) -> list[list[Run]]:
    """The profilings, oldest first, each with one run for each of its kernels and shapes."""
    profilings: dict[Path, list[Run]] = defaultdict(list)
    for run in by_age(runs):
        profilings[run.profiling].append(run)
    return list(map(each_kernels_run, profilings.values()))


def each_kernels_run(runs: list[Run]) -> list[Run]:
    """Of the runs that one profiling left: no by-product, and one for all the launches of a kernel and shape."""
    own = [run for run in runs if not run.is_by_product] or runs
    last = {run.launches_folder or run.path: run for run in own}
    return [each for run in last.values() for each in median_launches(run, own)]


def median_launches(last: Run, runs: list[Run]) -> list[Run]:
    """For each shape of an on-board kernel, the launch of median duration. The simulator repeats itself."""
    folder = last.launches_folder
    own = [run for run in runs if run.launches_folder == folder] if folder and last.kind == "board" else []
    if len(own) < 2:
        return [last]
    timed = {run: launch for run in own if (launch := catalog.launch_of(run)) and launch.duration_us}
    if last not in timed:
        return [last]  # it failed, and must not be passed over
    by_shape: dict[str, list[tuple[float, Run]]] = defaultdict(list)
    for run, shape in shapes_of(timed).items():
        by_shape[shape].append((timed[run].duration_us or 0, run))
    return [_median_of(launches, shape) for shape, launches in by_shape.items()]


def _median_of(launches: list[tuple[float, Run]], shape: str) -> Run:
    ordered = sorted(launches, key=lambda pair: pair[0])
    _duration_us, median = ordered[(len(ordered) - 1) // 2]
    return replace(median, launches_us=tuple(duration_us for duration_us, _run in ordered), shape=shape)


def table_of(runs: Sequence[Run]) -> Run | None:
    """An on-board round of several kernels or shapes is compared as a table of all its launches."""
    if len(runs) < 2 or any(run.kind != "board" for run in runs):
        return None
    last, top = runs[-1], runs[-1].path
    for _part in last.shown().relative_to(last.profiling).parts:  # its own path may be in an archive or a mirror
        top = top.parent
    return replace(last, path=top, kind="launches", name=top.name, format=TABLE_OF_RUNS, launches_us=(), shape="")


def load(run: Run, context: LoadContext) -> Profile:
    """A run, or a table of a round's launches."""
    if run.format != TABLE_OF_RUNS:
        return catalog.load(run, context)
    found = find_runs(run.shown(), context.checkpoint)
    table = catalog.load_table(found.root, found.runs, context)
    return replace(table, run=run) if table else catalog.load(found.newest, context)
