"""Choosing one of the runs under a path."""

import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from insightlite.model.run import Run
from insightlite.readers.discovery.catalog import launch_of
from insightlite.readers.discovery.search import Found
from insightlite.readers.files.local_names import is_inside
from insightlite.support.errors import file_error
from insightlite.support.i18n import _

_KERNELS_NAMED = 4


def choose_run(found: Found, wanted: Path | None) -> Run:
    if wanted is None:
        return found.newest
    places = {run: Path(os.path.realpath(run.shown())) for run in found.runs}
    for folder in (Path(os.path.realpath(path)) for path in (wanted, found.shown_root / wanted)):
        inside = [run for run, place in places.items() if run.archive and is_inside(place, folder)]
        inside = inside or [run for run, place in places.items() if place.is_relative_to(folder)]
        if chosen := [run for run in inside if len(inside) == 1 or places[run] == folder]:
            return chosen[0]
    raise file_error(
        wanted,
        _("not one of the runs that `insightlite runs` lists for {path}").format(path=found.shown_root),
    )


def one_kernels_run(found: Found) -> Run:
    """The newest, if all are of one kernel. Comparing the wrong two would look like a result.

    Where that is one of many launches, the one of median duration stands for them.
    """
    known = [run for run in found.runs if not (run.is_by_product or is_nameless(run))]
    kernels = list(dict.fromkeys(map(_kernel_of, known or found.runs)))
    if len(kernels) > 1:
        names = ", ".join(kernels[:_KERNELS_NAMED]) + (", ..." if len(kernels) > _KERNELS_NAMED else "")
        cause = _("it holds runs of several kernels ({names}). Give one of the paths that `insightlite runs` lists")
        raise file_error(found.shown_root, cause.format(names=names))
    return _median_launch(found.newest, found.runs)


def each_kernels_run(runs: list[Run]) -> list[Run]:
    """Of the runs that one profiling left: no by-product, and one for all the launches of a kernel."""
    own = [run for run in runs if not run.is_by_product] or runs
    last = {run.path.parent if run.kind == "board" and run.path.name.isdecimal() else run.path: run for run in own}
    return [_median_launch(run, own) for run in last.values()]


def rounds_of(runs: list[Run]) -> list[list[Run]]:
    """The profilings, oldest first, each with one run for each of its kernels: a launch is no round of tuning."""
    profilings: dict[Path, list[Run]] = defaultdict(list)
    for run in by_age(runs):
        profilings[run.profiling].append(run)
    return [list({run.name: run for run in each_kernels_run(own)}.values()) for own in profilings.values()]


def _median_launch(run: Run, runs: list[Run]) -> Run:
    """The collector numbers the folders of a kernel's launches."""
    launches = [each for each in runs if each.path.parent == run.path.parent and each.path.name.isdecimal()]
    if run.kind != "board" or run not in launches or len(launches) < 2:
        return run
    described = ((launch_of(each), each) for each in launches)
    timed = sorted(
        ((launch.duration_us, each) for launch, each in described if launch and launch.duration_us),
        key=lambda pair: pair[0],
    )
    if run not in (each for _duration_us, each in timed):
        return run  # the last launch failed, and must not be passed over
    return replace(timed[(len(timed) - 1) // 2][1], launches_us=tuple(duration_us for duration_us, _run in timed))


def is_nameless(run: Run) -> bool:
    """A capture on a board that failed before it recorded its kernel."""
    return run.kind == "board" and (run.name.startswith("OPPROF_") or run.name.upper() in ("", "NA", "N/A"))


def _kernel_of(run: Run) -> str:
    """A run that only the collector has named goes by the folder around it."""
    parts = run.path.parts
    return parts[parts.index(run.name) - 1] if run.name.startswith("OPPROF_") and run.name in parts[1:] else run.name


def by_age(runs: list[Run]) -> list[Run]:
    return sorted(runs, key=lambda run: run.recorded_at)
