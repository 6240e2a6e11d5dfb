"""The list of readers, and loading a run with the right one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from insightlite.model.launches import Labels, Launch, Launches
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.model.warnings import WarningCode
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.launch_shapes import shapes_of
from insightlite.readers.files.folder import Folder
from insightlite.readers.formats import axera
from insightlite.readers.formats.cannsim import reader as cannsim
from insightlite.readers.formats.cannsim import runs as cannsim_runs
from insightlite.readers.formats.chrome import reader as chrome
from insightlite.readers.formats.enflame import reader as enflame
from insightlite.readers.formats.msprof.application import reader as application
from insightlite.readers.formats.msprof.board import reader as board
from insightlite.readers.formats.msprof.simulator import reader as simulator
from insightlite.readers.formats.pypto import reader as pypto
from insightlite.readers.formats.torch import reader as torch_trace
from insightlite.readers.remote.fetch import fetch_whole, sketch
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _, ngettext


class Reader(NamedTuple):
    # Judges by content, not by name. It may raise InputError to say why a file of its tool cannot be read.
    run_of_file: Callable[[Path], Run | None]
    load: Callable[[Run, LoadContext], Profile]
    # For runs of several files: those that the folder is or directly holds, and the names in it that belong to them.
    runs_in: Callable[[Folder], tuple[list[Run], set[str]]] = lambda folder: ([], set())
    # What can be said of a run at once, for a table of many. None if it is no single launch.
    launch_of: Callable[[Run], Launch | None] = lambda run: None
    # Of a folder with no run: what the user must do first, if it is this tool's.
    advice: Callable[[Folder], str | None] = lambda folder: None
    load_many: Callable[[Run, Sequence[Run]], Profile] | None = None
    # Given a run's path: the other files that its tool wrote for it. No output may replace them.
    files: Callable[[Path], Iterable[Path]] = lambda path: ()
    # Those that reading it takes, where that is not all. Each list is fetched before the next is asked for.
    needed_files: Callable[[Path], Iterable[list[Path]]] | None = None


# The first that knows a file takes it.
READERS = {
    "board": Reader(
        board.run_of_file, board.load, board.runs_in, board.launch_of, board.advice, files=board.every_file
    ),
    "simulator": Reader(
        simulator.run_of_file,
        simulator.load,
        simulator.runs_in,
        simulator.launch_of,
        simulator.advice,
        files=simulator.every_file,
        needed_files=simulator.needed_files,
    ),
    "application": Reader(
        application.run_of_file,
        application.load,
        application.runs_in,
        advice=application.advice,
        files=application.every_file,
    ),
    "cannsim": Reader(
        cannsim_runs.run_of_file,
        cannsim.load,
        cannsim_runs.runs_in,
        advice=cannsim_runs.advice,
        files=cannsim_runs.every_file,
    ),
    "pypto": Reader(pypto.run_of_file, pypto.load, files=pypto.every_file),
    "axera": Reader(axera.run_of_file, axera.load, load_many=axera.load_many),
    "enflame": Reader(enflame.run_of_file, enflame.load, advice=enflame.advice),
    "torch": Reader(torch_trace.run_of_file, torch_trace.load, files=application.files_beside_trace),
    "chrome": Reader(chrome.run_of_file, chrome.load),
}


def load(run: Run, context: LoadContext | None = None) -> Profile:
    context = context or LoadContext()
    try:
        run = _fetched(run, context)
        profile = READERS[run.format].load(run, context)
    except OSError as error:
        raise file_error(run.shown(Path(error.filename or run.path)), error) from error
    except MemoryError as error:
        raise file_error(run.shown(), _("there is not enough memory to read it")) from error
    except InputError as error:
        if run.mirror:
            raise InputError(run.mirror.translate(str(error)), error.code) from None
        raise InputError(run.archive.explain(str(error))) if run.archive else error from None
    if run.archive and not run.archive.is_whole:
        cut = WarningCode.CUT_SHORT.says(
            _("{file} is damaged or cut short. Some of its files are missing or incomplete."),
            file=run.archive.path.name,
        )
        return replace(profile, warnings=(cut, *profile.warnings))
    return profile


def needed_files(run: Run) -> Iterable[list[Path]]:
    reader = READERS[run.format]
    if reader.needed_files:
        return reader.needed_files(run.path)
    return [[*([] if run.path.is_dir() else [run.path]), *reader.files(run.path)]]


def launch_of(run: Run, context: LoadContext | None = None) -> Launch | None:
    """Of a simulator run nothing is read for it, so nothing is fetched."""
    if run.kind == board.KIND:
        run = _fetched(run, context or LoadContext())
    return READERS[run.format].launch_of(run)


def _fetched(run: Run, context: LoadContext) -> Run:
    """A search saw only the ends of its files, so the whole ones may be of another kind."""
    if (mirror := run.mirror) is None:
        return run
    if not run.path.exists():  # the cache was cleared
        sketch(mirror, context)
    sketch(mirror, context, run.path)
    if not sum(fetch_whole(mirror, files, context) for files in needed_files(run)) or not run.path.is_dir():
        return run
    folder = Folder.listed(run.path)
    for name, reader in READERS.items():
        if same := next((each for each in reader.runs_in(folder)[0] if each.path == run.path), None):
            return run if name == run.format else _fetched(replace(same, format=name, mirror=mirror), context)
    return run


def load_table(root: Path, runs: Sequence[Run], context: LoadContext) -> Profile | None:
    """Many runs as one table of launches; None unless two or more have a duration to set side by side."""
    whole = Run(root, "launches", root.name or str(root), max(run.recorded_at for run in runs), mirror=runs[0].mirror)
    if len({run.format for run in runs}) == 1 and (load_many := READERS[runs[0].format].load_many):
        return load_many(whole, [_fetched(run, context) for run in runs])
    listed = {}
    for run in runs:
        context.checkpoint()
        if launch := launch_of(run, context):
            listed[run] = launch
    if sum(launch.duration_us is not None for launch in listed.values()) < 2:
        return None
    failed = sum(run.kind == board.KIND and launch.duration_us is None for run, launch in listed.items())
    warning = ngettext(
        "{count} capture has no duration. Open it to see why.",
        "{count} captures have no duration. Open one to see why.",
        failed,
    )
    shapes = Labels.of(shapes_of(listed).values())
    launches = replace(Launches.of(list(listed.values()), list(listed)), shapes=shapes)
    return Profile(
        whole, launches=launches, warnings=(WarningCode.FAILED_RUN.says(warning, count=failed),) if failed else ()
    )
