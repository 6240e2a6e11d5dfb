"""An exception in a slot or a paint would only reach the console. This makes it a message, with a log."""

import contextlib
import logging
import logging.handlers
import sys
import threading
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtWidgets import QWidget

from insightlite import __version__
from insightlite.gui.widgets.prompts import show_problem
from insightlite.support.folders import log_dir
from insightlite.support.i18n import _

_LOG_BYTES = 1_000_000


class CrashReporter(QObject):
    _caught = Signal(str, str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[str] = set()
        self.log_path = log_dir() / "insightlite.log"
        # Queued, because the exception may come from another thread or from inside a paint.
        self._caught.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self.report
        threading.excepthook = lambda args: self.report(args.exc_type, args.exc_value, args.exc_traceback)

    def report(self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        place = "".join(traceback.format_tb(trace))
        if place not in self._seen:  # a failing paint fails at every frame
            self._seen.add(place)
            self._caught.emit(f"{kind.__name__}: {error}", "".join(traceback.format_exception(kind, error, trace)))

    @Slot(str, str)
    def _tell(self, summary: str, details: str) -> None:
        details = f"insightlite {__version__}, Python {sys.version.split()[0]}, {sys.platform}\n{details}"
        message = _("Something went wrong inside insightlite. Your files are untouched.\n\n{error}").format(
            error=summary[:500]
        )
        with contextlib.suppress(OSError):
            self._log(details)
            message += "\n\n" + _("The details are in {file}").format(file=self.log_path)
        show_problem(self._window, _("Unexpected error"), message, details)

    def _log(self, details: str) -> None:
        self.log_path.parent.mkdir(parents=True, exist_ok=True)
        handler = logging.handlers.RotatingFileHandler(
            self.log_path, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8"
        )
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        with contextlib.closing(handler):
            handler.emit(logging.makeLogRecord({"msg": details}))
