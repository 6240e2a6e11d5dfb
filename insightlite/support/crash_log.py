"""The log of faults inside the program."""

import contextlib
import logging
import logging.handlers
import sys
from pathlib import Path

from insightlite import __version__
from insightlite.support.folders import log_dir

_LOG_BYTES = 1_000_000


def with_versions(details: str) -> str:
    return f"insightlite {__version__}, Python {sys.version.split()[0]}, {sys.platform}\n{details}"


def log_crash(details: str) -> Path | None:
    """Returns the log, if it could be written."""
    path = log_dir() / "insightlite.log"
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = logging.handlers.RotatingFileHandler(path, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        with contextlib.closing(handler):
            handler.emit(logging.makeLogRecord({"msg": details}))
        return path
    return None
