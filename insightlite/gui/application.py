"""Starting Qt."""

import gc
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from insightlite.gui.crash_report import CrashReporter
from insightlite.gui.shell.window import MainWindow
from insightlite.readers.context import LoadContext
from insightlite.support.settings import SettingsFile

# How long the GUI thread may wait for the GIL each time it has let go of it. Python's default is 5 ms.
_SWITCH_INTERVAL_S = 0.0005
_COLLECT_EVERY_MS = 500


def application() -> QApplication:
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        return existing
    created = QApplication(["insightlite"])
    created.setStyle("Fusion")  # the one style that follows our palette on every system
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    _collect_garbage_on_gui_thread(created)
    return created


def run(paths: Sequence[Path], use_cache: bool, clock_mhz: float | None, baseline: Path | None = None) -> int:
    app = application()
    window = MainWindow(SettingsFile.of_user(), LoadContext(use_cache=use_cache))
    CrashReporter(window).install()
    signal.signal(signal.SIGINT, lambda *_: window.close())
    app.aboutToQuit.connect(window.shut_down)
    window.show()
    if baseline and paths:
        window.session.compare(baseline.absolute(), paths[0].absolute())
    else:
        window.open_paths([baseline] if baseline else paths, clock_mhz)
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
