"""Standard output and standard error, which may be full, closed, or a pipe whose reader has left."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from typing import TextIO

from insightlite.support.errors import file_error
from insightlite.support.i18n import _

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """A profile's text must not reach the terminal as escape codes."""
    return _CONTROL.sub("?", text)


@contextlib.contextmanager
def standard_output() -> Iterator[TextIO]:
    """A reader may leave, as in `insightlite compare … | head`. The exit status must still say if a check failed."""
    if sys.stdout is None:
        raise file_error(_("standard output"), _("it is closed"))
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise file_error(_("standard output"), error) from error


def write_remark(text: str) -> None:
    """To standard error. If that fails, there is nowhere left to say so."""
    if sys.stderr is not None:
        try:
            print(text, end="", file=sys.stderr, flush=True)
        except OSError:
            _discard(sys.stderr)


def tell(message: str) -> None:
    write_remark(harmless(message) + "\n")


def _discard(stream: TextIO) -> None:
    """Python writes what is left in the buffer when it exits, and would fail again with a status of its own."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
