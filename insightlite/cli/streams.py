"""Standard output and standard error, which may be full, closed, or a pipe whose reader has left."""

import codecs
import contextlib
import io
import os
import re
import sys
from collections.abc import Iterator
from typing import TextIO

from insightlite.support import system
from insightlite.support.errors import file_error, is_closed_pipe
from insightlite.support.i18n import _

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
# Even GBK lacks the minus and the micro sign, and a figure must keep both.
_LOOK_ALIKES = {"−": "-", "–": "-", "µ": "u", "≈": "~", "≥": ">=", "→": "->", "←": "<-", "×": "x", "·": "|", "…": "..."}


def choose_encodings() -> None:
    """A pipe on Windows has the system's code page. One without Chinese gives way to UTF-8, unless it was asked for."""
    codecs.register_error("look-alike", _look_alikes)
    may_change = system.IS_WINDOWS and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_too_small = may_change and not "中".encode(stream.encoding, "ignore")
            stream.reconfigure(encoding="utf-8" if is_too_small else stream.encoding, errors="look-alike")


def _look_alikes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_LOOK_ALIKES.get(each, "?") for each in error.object[error.start : error.end]), error.end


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
        if not is_closed_pipe(error):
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
