"""The one way to write a file that the user named. It never takes the place of a profile's file."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from insightlite.model.run import Run
from insightlite.readers.discovery.catalog import READERS
from insightlite.support.errors import InputError, file_error
from insightlite.support.files import save
from insightlite.support.i18n import _


def save_output(path: Path, content: bytes | Iterable[bytes], runs: Iterable[Run]) -> None:
    """`runs` are those that were read, or found on the way."""
    is_replaced = os.access(path, os.F_OK)
    if is_replaced and any(_is_same(path, file) for run in runs for file in _files_of(run)):
        raise file_error(path, _("it belongs to the profile itself. Choose another name"))
    save(path, content)


def _files_of(run: Run) -> Iterator[Path]:
    """With the copies and by-products that the tool wrote and no reader needs."""
    if run.archive:
        yield run.archive.path
    elif not run.path.is_dir():
        yield run.path
    if run.format and not run.archive:
        with contextlib.suppress(OSError, InputError):  # the run may have been deleted since
            yield from READERS[run.format].files(run.path)


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
