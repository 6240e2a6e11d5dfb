"""Choosing one of the runs under a path."""

import os
from pathlib import Path

from insightlite.model.run import Run
from insightlite.readers.discovery.search import Found
from insightlite.support.errors import file_error
from insightlite.support.i18n import _

_KERNELS_NAMED = 4


def choose_run(found: Found, wanted: Path | None) -> Run:
    if wanted is None:
        return found.newest
    places = {run: Path(os.path.realpath(run.shown())) for run in found.runs}
    for folder in (Path(os.path.realpath(path)) for path in (wanted, found.runs[0].shown(found.root) / wanted)):
        inside = [run for run, place in places.items() if place.is_relative_to(folder)]
        if chosen := [run for run in inside if len(inside) == 1 or places[run] == folder]:
            return chosen[0]
    raise file_error(
        wanted,
        _("not one of the runs that `insightlite runs` lists for {path}").format(path=found.runs[0].shown(found.root)),
    )


def one_kernels_run(found: Found) -> Run:
    """The newest, if all are of one kernel. Comparing the wrong two would look like a result."""
    known = [run for run in found.runs if not run.is_by_product]
    kernels = list(dict.fromkeys(map(_kernel_of, known or found.runs)))
    if len(kernels) > 1:
        names = ", ".join(kernels[:_KERNELS_NAMED]) + (", ..." if len(kernels) > _KERNELS_NAMED else "")
        cause = _("it holds runs of several kernels ({names}). Give one of the paths that `insightlite runs` lists")
        raise file_error(found.runs[0].shown(found.root), cause.format(names=names))
    return found.newest


def _kernel_of(run: Run) -> str:
    """A run that only the collector has named goes by the folder around it."""
    parts = run.path.parts
    return parts[parts.index(run.name) - 1] if run.name.startswith("OPPROF_") and run.name in parts[1:] else run.name


def by_age(runs: list[Run]) -> list[Run]:
    return sorted(runs, key=lambda run: run.recorded_at)
