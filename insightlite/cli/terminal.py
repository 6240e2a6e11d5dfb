"""Results go to stdout; progress and warnings to stderr."""

import contextlib
import json
import os
import sys
import time
from collections.abc import Iterable, Iterator

from insightlite.output.documents import Document
from insightlite.output.progress import ProgressText
from insightlite.output.text import harmless
from insightlite.support.i18n import _

EXIT_CHECK_FAILED = 1

_QUIET_FOR_S = 0.5
_REDRAW_S = 0.1
_LOG_EVERY_S = 2.0


def show(lines: Iterable[str]) -> None:
    with reader_may_leave():
        for line in lines:
            print(harmless(line))


@contextlib.contextmanager
def reader_may_leave() -> Iterator[None]:
    """As in `insightlite compare … | head`. The exit status must still say whether a check failed."""
    try:
        yield
        if sys.stdout:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show_json(document: Document) -> None:
    with reader_may_leave():
        print(json.dumps(document, indent=1))


def tell(message: str) -> None:
    print(harmless(message), file=sys.stderr)


def warn(message: str) -> None:
    tell(_("warning: {message}").format(message=message))


class ProgressLine:
    """One line, redrawn on a terminal; in a log, a new line now and then. Quick loads print nothing."""

    def __init__(self) -> None:
        self._text = ProgressText()
        self._redraws = sys.stderr.isatty()
        self._due = time.monotonic() + _QUIET_FOR_S
        self._drawn = 0

    def update(self, done_bytes: int, total_bytes: int) -> None:
        text = _("Reading: {progress}").format(progress=self._text.at(done_bytes, total_bytes))
        is_last = done_bytes >= total_bytes and self._drawn
        if time.monotonic() < self._due and not is_last:
            return
        self._due = time.monotonic() + (_REDRAW_S if self._redraws else _LOG_EVERY_S)
        if self._redraws:
            print("\r" + text.ljust(self._drawn), end="", file=sys.stderr, flush=True)
            self._drawn = len(text)
        else:
            tell(text)

    def close(self) -> None:
        if self._drawn:
            print("\r" + " " * self._drawn + "\r", end="", file=sys.stderr, flush=True)
