"""Starting Qt."""

import gc
import signal
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from insightlite.gui.language import NO_FONT, lacks_font, translate_qt
from insightlite.gui.shell.crash_report import CrashReporter
from insightlite.gui.shell.window import MainWindow
from insightlite.gui.start_up import create_application
from insightlite.gui.widgets.prompts import show_problem
from insightlite.readers.context import LoadContext
from insightlite.support import disk_cache
from insightlite.support.addresses import absolute
from insightlite.support.folders import cache_limit_bytes
from insightlite.support.i18n import use_language
from insightlite.support.settings import SettingsFile

# How long the GUI thread may wait for the GIL each time it has let go of it. Python's default is 5 ms.
_SWITCH_INTERVAL_S = 0.0005
_COLLECT_EVERY_MS = 500


def application() -> QApplication:
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        translate_qt(existing)
        return existing
    created = create_application()
    created.setDesktopFileName("insightlite")
    translate_qt(created)
    created.setStyle("Fusion")  # the one style that follows our palette on every system
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    _collect_garbage_on_gui_thread(created)
    return created


class Windows(QObject):
    """Holds the one window. Texts are set when a widget is made, so another language takes a new window."""

    def __init__(self, app: QApplication, context: LoadContext, owners: Mapping[str, str] | None = None) -> None:
        """`owners` are the command line's patterns."""
        super().__init__(app)
        self._app, self._context, self._owners = app, context, owners or {}
        self.window = self._open()

    def _open(self) -> MainWindow:
        window = MainWindow(SettingsFile.of_user(), self._context)
        window.services.code_choices = replace(window.services.code_choices, options=self._owners)
        window.services.language_chosen.connect(self._change_language, Qt.ConnectionType.QueuedConnection)
        self.reporter = CrashReporter(window)
        window.show()
        if remark := window.services.settings.set_aside_if_damaged():
            show_problem(window, "insightlite", remark)
        if remark := window.services.settings.why_not_saved():
            window.statusBar().showMessage(remark)
        if lacks_font():
            window.statusBar().showMessage(NO_FONT)
        return window

    def _change_language(self, choice: str) -> None:
        old, was_reporting = self.window, sys.excepthook == self.reporter.report
        if old.services.work:  # closing the window would end it
            old.services.after_work(lambda: old.services.language_chosen.emit(choice))
            return
        old.services.settings.update(language=choice)
        old.remember_layout()
        use_language(choice)
        translate_qt(self._app)
        self.window = self._open()  # before the old one closes, or the program would end
        if was_reporting:
            self.reporter.install()
        old.close()
        self.window.workspace.profiles.list_as(old.workspace.profiles)
        self.window.session.reopen_as(old.session)
        old.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """macOS tells a running program what to open with an event, not with arguments."""
        if isinstance(event, QFileOpenEvent) and event.file():
            self.window.open_paths([Path(event.file())])
            return True
        return False


def run(
    paths: Sequence[Path], use_cache: bool, clock_mhz: float | None, baseline: Path | None, owners: Mapping[str, str]
) -> int:
    app = application()
    windows = Windows(app, LoadContext(use_cache=use_cache), owners)
    windows.reporter.install()
    if sys.platform == "darwin":  # elsewhere it would only slow every event down
        app.installEventFilter(windows)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: windows.window.close_unasked())
    app.aboutToQuit.connect(lambda: windows.window.shut_down())
    if use_cache:  # what could not be removed while it was in use
        windows.window.services.jobs.start("trim", lambda _check: disk_cache.trim(cache_limit_bytes()), lambda _: None)
    if baseline and paths:
        windows.window.session.compare(absolute(baseline), absolute(paths[0]))
    else:
        windows.window.open_paths(paths, clock_mhz)
    return app.exec()


def _collect_garbage_on_gui_thread(app: QApplication) -> None:
    """A collection that starts on a worker thread would destroy widgets there."""

    def collect() -> None:
        due = [
            index
            for index, (count, limit) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True))
            if count > limit
        ]
        if due:
            gc.collect(max(due))

    gc.disable()
    gc.freeze()  # what the imports made will never be garbage, and would make up most of a full collection
    timer = QTimer(app, interval=_COLLECT_EVERY_MS)
    timer.timeout.connect(collect)
    timer.start()
