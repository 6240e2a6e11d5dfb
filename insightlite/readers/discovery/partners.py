"""The on-board run that belongs to a simulator run, or the other way round, where the two lie side by side."""

import re
from collections.abc import Callable
from pathlib import Path

from insightlite.model.run import Run, collectors_folder
from insightlite.readers.discovery.search import find_runs
from insightlite.support.errors import InputError

_KINDS = {"board", "simulator"}
_WORDS_OF_A_KIND = re.compile(r"(?i)on.?board|board|simulator|simulation|sim|device|npu|hw|real|prof|[-_. ]")
_MOST_ENTRIES = 200  # a folder with more holds unrelated things


def are_partners(run: Run, other: Run) -> bool:
    return {run.kind, other.kind} == _KINDS


def partner_beside(run: Run, checkpoint: Callable[[], None]) -> Run | None:
    """In the same output folder, or in one beside it whose name differs only by words such as board and sim."""
    if run.kind not in _KINDS or run.mirror:
        return None
    collected = collectors_folder(run.path)
    own = collected.parent if collected else run.path.parent if run.path.is_file() else run.path
    try:
        beside = [entry for entry in _entries(own.parent) if entry != own and _stem(entry) == _stem(own)]
        for folders in ([entry for entry in _entries(own) if entry.name.startswith("OPPROF_")], [own, *beside]):
            runs = [found for folder in folders if len(folders) > 1 for found in _runs_in(folder, checkpoint)]
            if partner := _of_the_same_kernel(run, runs):
                return partner
    except OSError:
        pass  # a folder that cannot be listed holds no partner
    return None


def _entries(folder: Path) -> list[Path]:
    entries = list(folder.iterdir())
    return [entry for entry in entries if entry.is_dir()] if len(entries) <= _MOST_ENTRIES else []


def _stem(folder: Path) -> str:
    return _WORDS_OF_A_KIND.sub("", folder.name)


def _runs_in(folder: Path, checkpoint: Callable[[], None]) -> list[Run]:
    try:
        return find_runs(folder, checkpoint).runs
    except InputError:
        return []


def _kernel(run: Run) -> str | None:
    """A simulator run of one kernel does not record its name."""
    if run.kind == "simulator" and not run.path.name.isdecimal():
        return None
    return re.sub(r"(_[0-9a-f]{32})?(_\d+)?(_mix_ai[cv])?$", "", run.name)


def _of_the_same_kernel(run: Run, runs: list[Run]) -> Run | None:
    """Of several, the nearest in time."""
    runs = [each for each in runs if each.kind in _KINDS]
    is_one_kernel = len({_kernel(each) for each in runs} - {None}) <= 1
    partners = [
        each
        for each in runs
        if are_partners(run, each) and (is_one_kernel or (_kernel(each) and _kernel(each) == _kernel(run)))
    ]
    return min(partners, key=lambda each: abs(each.recorded_at - run.recorded_at), default=None)
