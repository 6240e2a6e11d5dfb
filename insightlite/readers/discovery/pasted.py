"""Text that was pasted into the window, as a file that the readers can open."""

import time
from pathlib import Path

import xxhash

from insightlite.readers.discovery.search import find_runs
from insightlite.support.errors import InputError, file_error
from insightlite.support.files import write_atomically
from insightlite.support.folders import data_dir
from insightlite.support.i18n import _


def keep_pasted(text: str) -> Path:
    """It is kept with the user's data, because it may be the only copy. What is no profile is not kept."""
    content = text.encode(errors="replace")
    path = data_dir() / "pasted" / f"{time.strftime('%m-%d %H.%M')} {xxhash.xxh32_hexdigest(content)}.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    except OSError as error:
        raise file_error(path, error) from error
    try:
        find_runs(path)
    except InputError as error:
        path.unlink()
        raise InputError(str(error).replace(str(path), _("The pasted text"))) from error
    return path
