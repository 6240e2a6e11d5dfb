"""An exception in a slot or a paint would only reach the console. This makes it a message, with a log."""

import sys
import threading
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtWidgets import QWidget

from insightlite.gui.widgets.prompts import show_problem
from insightlite.support.crash_log import log_crash, with_versions
from insightlite.support.i18n import _


class CrashReporter(QObject):
    _caught = Signal(str, str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[str] = set()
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
        details = with_versions(details)
        message = _("Something went wrong inside insightlite. Your files are untouched.\n\n{error}").format(
            error=summary[:500]
        )
        if log := log_crash(details):
            message += "\n\n" + _("The details are in {file}").format(file=log)
        show_problem(self._window, _("Unexpected error"), message, details)
