"""A board records no shape, so the launches of a kernel are told apart by how much they write."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from insightlite.model.kept import are_other_amounts
from insightlite.model.launches import Launch
from insightlite.model.run import Run


def shapes_of(launches: Mapping[Run, Launch]) -> dict[Run, str]:
    """Each shape goes by its first launch, which an edit leaves in its place. A kernel's only one has no name."""
    kernels: dict[Path, list[Run]] = defaultdict(list)
    for run in launches:
        if run.kind == "board" and run.launches_folder:
            kernels[run.launches_folder].append(run)
    shapes = dict.fromkeys(launches, "")
    for runs in kernels.values():
        first_of = _first_of_each_size({run: launches[run].written_bytes for run in runs})
        if len(set(first_of.values())) > 1:
            shapes |= {run: f"like launch {first.path.name}" for run, first in first_of.items()}
    return shapes


def _first_of_each_size(sizes: Mapping[Run, float | None]) -> dict[Run, Run]:
    """A launch of unknown size is like every other, so those come last."""
    firsts: list[Run] = []
    first_of = {}
    for run in sorted(sizes, key=lambda run: (not sizes[run], int(run.path.name))):
        alike = (first for first in firsts if not are_other_amounts(run.kind, sizes[first], sizes[run]))
        first_of[run] = next(alike, run)
        if first_of[run] is run:
            firsts.append(run)
    return first_of
