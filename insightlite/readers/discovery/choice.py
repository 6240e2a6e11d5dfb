"""Choosing one of the runs under a path."""

import os
from pathlib import Path

from insightlite.model.run import Run
from insightlite.readers.discovery.rounds import each_kernels_run, median_launches, table_of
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


def comparable_run(found: Found) -> Run:
    """What stands for a path in a comparison: its newest run, or a table of that run's kernels and shapes.

    Where a kernel was launched many times, the launch of median duration stands for them.
    """
    newest = found.newest
    top = newest.profiling
    launches = [run for run in found.runs if run.profiling == top]
    own = each_kernels_run(launches)
    kernels = {run.name for run in own}
    is_one_program = all(run.kind == "board" and run.name in kernels for run in found.runs)
    if is_one_program and (table := table_of(own)):
        return table
    _refuse_several_kernels(found)
    if len(own[0].launches_us) == len(launches):  # it stands for them all, so they need not be read again
        return own[0]
    return median_launches(newest, found.runs)[-1]


def choice_remark(found: Found, run: Run) -> str | None:
    """Which of several was taken."""
    if run.launches_us:
        text = _("{count} launches found; using the one of median duration, {path}.")
        return text.format(count=len(run.launches_us), path=run.shown())
    text = _("{count} runs found; using the newest, {path}.")
    return text.format(count=len(found.runs), path=run.shown()) if len(found.runs) > 1 else None


def _refuse_several_kernels(found: Found) -> None:
    """Comparing the wrong two would look like a result."""
    known = [run for run in found.runs if not (run.is_by_product or is_nameless(run))]
    kernels = list(dict.fromkeys(map(_kernel_of, known or found.runs)))
    if len(kernels) > 1:
        names = ", ".join(kernels[:_KERNELS_NAMED]) + (", ..." if len(kernels) > _KERNELS_NAMED else "")
        cause = _("it holds runs of several kernels ({names}). Give one of the paths that `insightlite runs` lists")
        raise file_error(found.shown_root, cause.format(names=names))


def is_nameless(run: Run) -> bool:
    """A capture on a board that failed before it recorded its kernel."""
    return run.kind == "board" and (run.name.startswith("OPPROF_") or run.name.upper() in ("", "NA", "N/A"))


def _kernel_of(run: Run) -> str:
    """A run that only the collector has named goes by the folder around it."""
    parts = run.path.parts
    return parts[parts.index(run.name) - 1] if run.name.startswith("OPPROF_") and run.name in parts[1:] else run.name
