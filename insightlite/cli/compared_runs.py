"""From the paths of a comparison to its runs. A gate must never pass on a run other than the newest."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from insightlite.cli import inputs
from insightlite.cli.streams import tell
from insightlite.model.run import Run, collectors_folder
from insightlite.readers.discovery.catalog import launch_of
from insightlite.readers.discovery.choice import choice_remark, choose_run, comparable_run, is_nameless
from insightlite.readers.discovery.rounds import TABLE_OF_RUNS, by_age, rounds_of, table_of
from insightlite.readers.discovery.search import Found
from insightlite.support.errors import MISSING, InputError, file_error
from insightlite.support.i18n import _
from insightlite.support.patterns import is_named


def runs_to_compare(paths: list[Path], for_gate: bool, kernel: str | None) -> list[Run]:
    if len(paths) > 1:
        earlier = [baseline_run(path, for_gate, kernel) for path in paths[:-1]]
        is_handle = str(paths[-1]).startswith("@")  # else the run that is judged must be there
        return [*earlier, (baseline_run if is_handle else run_to_compare)(paths[-1], for_gate=for_gate, kernel=kernel)]
    found = _of_kernel(inputs.search(paths[0]), kernel, for_gate)
    runs = _series_in(found, for_gate)
    if len(runs) < 2:
        raise file_error(paths[0], _("it holds one run. Give two paths, or a folder with a series of runs"))
    return runs


def _series_in(found: Found, for_gate: bool) -> list[Run]:
    """The launches of a lone profiling can be looked at as a series, but one is not judged against another."""
    rounds = rounds_of(found.runs)
    if len(rounds) == 1:
        return list({run.name: run for run in rounds[0]}.values()) if for_gate else by_age(found.runs)
    tabled = [[table] if (table := table_of(runs)) else runs for runs in rounds]
    if for_gate and len(tabled[-1]) > 1:
        cause = _("it holds several kernels ({names}). Choose the one to judge with --kernel")
        raise file_error(found.newest.profiling, cause.format(names=", ".join(run.name for run in tabled[-1])))
    return [run for runs in tabled for run in runs]


def run_to_compare(path: Path, wanted: Path | None = None, for_gate: bool = False, kernel: str | None = None) -> Run:
    found = _of_kernel(inputs.search(path, kernel=kernel), kernel, for_gate)
    run = choose_run(found, wanted) if wanted else comparable_run(found)
    if not wanted and run.format != TABLE_OF_RUNS and (remark := choice_remark(found, run)):
        tell(remark)
    return run


def baseline_run(path: Path, for_gate: bool = False, kernel: str | None = None) -> Run:
    """It may be one that only the history has: by its old path, or as `@NUMBER` or `@NAME`."""
    from insightlite.history.reopening import kept_run

    try:
        return run_to_compare(path, for_gate=for_gate, kernel=kernel)
    except InputError as error:
        if error.code != MISSING or (run := kept_run(path, kernel)) is None:
            raise
    tell(_("Using {path} from the history.").format(path=run.shown()))
    return run


def _of_kernel(found: Found, pattern: str | None, for_gate: bool) -> Found:
    """A table of launches has its kernels inside, and a trace names its own only once it is read. So those stay."""
    chosen = found
    if pattern is not None:
        runs = [run for run in found.runs if run.kind != "board" or run.record or is_named(pattern, run.name)]
        if any(run.kind == "simulator" and is_named(pattern, run.name) for run in runs):
            runs = [run for run in runs if run.kind != "simulator" or is_named(pattern, run.name)]
        if not runs:
            raise inputs.no_such_kernel(found.shown_root, pattern, [run.name for run in found.runs])
        chosen = replace(found, runs=runs)
    if for_gate:
        _refuse_if_outdated(found, chosen.newest)
        _refuse_if_a_capture_failed(found, chosen.newest, pattern)
    return chosen


def _refuse_if_outdated(found: Found, newest: Run) -> None:
    cause = _("this newer run cannot be read, so --fail-slower cannot be checked")
    if unreadable := found.unreadable_since(newest):
        raise file_error(unreadable[0].path, cause)
    top = collectors_folder(newest.path)
    its_kernels = {run.name for run in found.runs if collectors_folder(run.path) == top}
    for run in found.runs:
        if run.kind == "board" and run.recorded_at > newest.recorded_at and collectors_folder(run.path) != top:
            if is_nameless(run) or not _has_duration(run):
                raise file_error(run.shown(), cause)
            if run.name in its_kernels:  # it is of the same program
                text = _("this newer run has no {kernel}, so --fail-slower cannot be checked")
                raise file_error(run.shown(collectors_folder(run.path)), text.format(kernel=newest.name))


def _refuse_if_a_capture_failed(found: Found, newest: Run, pattern: str | None) -> None:
    """The other kernels of that run would be judged, and pass without it."""
    top, readable = newest.profiling, {run.shown(): run for run in found.runs if run.kind == "board"}
    kernels: dict[Path, list[Run | None]] = defaultdict(list)
    for path in (*(each.path for each in found.unreadable), *readable):
        if path.name.isdecimal() and path.is_relative_to(top):
            kernels[path.parent].append(readable.get(path))
    for kernel, launches in kernels.items():
        if is_named(pattern or "*", kernel.name) and not any(run and _has_duration(run) for run in launches):
            raise file_error(kernel, _("no launch of it was captured, so --fail-slower cannot be checked"))


def _has_duration(run: Run) -> bool:
    launch = launch_of(run)
    return bool(launch and launch.duration_us)
