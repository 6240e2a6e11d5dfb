"""The list of readers, and loading a run with the right one."""

from pathlib import Path
from typing import Protocol

from insightlite.model.profile import Profile, Run
from insightlite.readers.context import LoadContext
from insightlite.readers.input.folder import Folder
from insightlite.readers.simulator import reader as simulator
from insightlite.support.errors import file_error


class Reader(Protocol):
    """A module that reads one format."""

    @property
    def KIND(self) -> str: ...

    def run_of_file(self, path: Path) -> Run | None:
        """Judges by content, not by name."""

    def runs_in(self, folder: Folder) -> tuple[list[Run], set[str]]:
        """The runs that the folder is or directly holds, and the subfolders that belong to them."""

    def load(self, run: Run, context: LoadContext) -> Profile: ...


READERS: tuple[Reader, ...] = (simulator,)


def load(run: Run, context: LoadContext | None = None) -> Profile:
    reader = next(reader for reader in READERS if run.kind == reader.KIND)
    try:
        return reader.load(run, context or LoadContext())
    except OSError as error:
        raise file_error(error.filename or run.path, error) from error
