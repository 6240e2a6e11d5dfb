"""Results go to stdout; progress and warnings to stderr."""

import json
import sys
import time
from collections.abc import Iterable

from insightlite.cli.streams import harmless, standard_output, tell, write_remark
from insightlite.model.warnings import ProfileWarning
from insightlite.output.documents.brief import brief_json
from insightlite.output.documents.common import Document
from insightlite.support.i18n import _
from insightlite.wording.progress import ProgressText

EXIT_CHECK_FAILED = 1

_QUIET_FOR_S = 0.5
_REDRAW_S = 0.1
_LOG_EVERY_S = 2.0


def show(lines: Iterable[str]) -> bool:
    """Returns whether anyone is still reading."""
    with standard_output() as output:
        for line in lines:
            print(harmless(line), file=output)
        output.flush()
        return True
    return False


def show_json(document: Document, is_brief: bool = False, keeps_last: str = "") -> None:
    with standard_output() as output:
        print(brief_json(document, keeps_last) if is_brief else json.dumps(document, indent=1), file=output)


def show_bytes(pieces: Iterable[bytes]) -> None:
    with standard_output() as output:
        output.buffer.writelines(pieces)


def warn(message: str | ProfileWarning) -> None:
    tell(_("warning: {message}").format(message=message))


class ProgressLine:
    """One line, redrawn on a terminal; in a log, a new line now and then. Quick loads print nothing."""

    def __init__(self) -> None:
        self._text = ProgressText()
        self._redraws = sys.stderr is not None and sys.stderr.isatty()
        self._due = time.monotonic() + _QUIET_FOR_S
        self._drawn = 0

    def update(self, done_bytes: int, total_bytes: int) -> None:
        text = _("Reading: {progress}").format(progress=self._text.at(done_bytes, total_bytes))
        self.say(text, is_last=done_bytes >= total_bytes and bool(self._drawn))

    def say(self, text: str, is_last: bool = False) -> None:
        if time.monotonic() < self._due and not is_last:
            return
        self._due = time.monotonic() + (_REDRAW_S if self._redraws else _LOG_EVERY_S)
        if self._redraws:
            write_remark("\r" + text.ljust(self._drawn))
            self._drawn = len(text)
        else:
            tell(text)

    def close(self) -> None:
        if self._drawn:
            write_remark("\r" + " " * self._drawn + "\r")
