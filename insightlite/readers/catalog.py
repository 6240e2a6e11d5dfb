"""The list of readers, and loading a run with the right one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from insightlite.model.launches import Launch, Launches
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.readers.application import reader as application
from insightlite.readers.board import reader as board
from insightlite.readers.context import LoadContext
from insightlite.readers.input.folder import Folder
from insightlite.readers.simulator import reader as simulator
from insightlite.support.errors import file_error
from insightlite.support.i18n import ngettext


class Reader(Protocol):
    """A module that reads one format."""

    @property
    def KIND(self) -> str: ...

    def run_of_file(self, path: Path) -> Run | None:
        """Judges by content, not by name."""

    def runs_in(self, folder: Folder) -> tuple[list[Run], set[str]]:
        """The runs that the folder is or directly holds, and the subfolders that belong to them."""

    def launch_of(self, run: Run) -> Launch | None:
        """What can be said of it at once, for a table of many runs. None if it is no single launch."""

    def load(self, run: Run, context: LoadContext) -> Profile: ...


READERS: tuple[Reader, ...] = (board, simulator, application)


def load(run: Run, context: LoadContext | None = None) -> Profile:
    try:
        return _reader_of(run).load(run, context or LoadContext())
    except OSError as error:
        raise file_error(error.filename or run.path, error) from error


def load_table(root: Path, runs: Sequence[Run], context: LoadContext) -> Profile | None:
    """Many runs as one table of launches; None unless two or more have a duration to set side by side."""
    listed = {}
    for run in runs:
        context.checkpoint()
        if launch := _reader_of(run).launch_of(run):
            listed[run] = launch
    if sum(launch.duration_us is not None for launch in listed.values()) < 2:
        return None
    whole = Run(root, "launches", root.name or str(root), max(run.recorded_at for run in runs))
    failed = sum(run.kind == board.KIND and launch.duration_us is None for run, launch in listed.items())
    warning = ngettext(
        "{count} capture has no duration. Open it to see why.",
        "{count} captures have no duration. Open one to see why.",
        failed,
    )
    launches = Launches.of(list(listed.values()), list(listed))
    return Profile(whole, launches=launches, warnings=(warning.format(count=failed),) if failed else ())


def _reader_of(run: Run) -> Reader:
    return next(reader for reader in READERS if run.kind == reader.KIND)
