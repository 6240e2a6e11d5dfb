"""`insightlite screenshot`: the real window, drawn with no display."""

import os
import sys
import time
from pathlib import Path
from types import TracebackType
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QWidget

from insightlite.analysis.attribution import LibraryRule
from insightlite.gui.application import application
from insightlite.gui.pictures import save_png, save_svg
from insightlite.gui.shell.window import MainWindow
from insightlite.model.code import Frame
from insightlite.model.profile import Profile
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.support.settings import SettingsFile

_WINDOW_SIZE = (1600, 900)
_QUIET_ROUNDS = 3


class Shot(NamedTuple):
    path: Path
    view: str  # "window", or a pane's name
    size: tuple[int, int] | None  # None leaves a pane the size it has in the window
    scale: int
    theme: str


def take_screenshot(profile: Profile, selection: Selection, rule: LibraryRule, shot: Shot) -> Frame | None:
    """Returns where the source pane stands. The user's layout and recent items are neither read nor changed."""
    if sys.platform == "linux":  # elsewhere the native platform needs no display, and only it finds the fonts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = application()
    settings = SettingsFile(None)
    settings.update(theme=shot.theme, library_patterns=rule.patterns)
    window = MainWindow(settings)
    failures: list[BaseException] = []

    def note_failure(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        failures.append(error)

    hook, sys.excepthook = sys.excepthook, note_failure  # a broken picture must not pass for a good one
    try:
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.setFixedSize(*(shot.size if shot.size and shot.view == "window" else _WINDOW_SIZE))
        window.show()
        window.session.show(profile)
        window.workspace.docks["profiles"].hide()  # it would list nothing but this run
        state = window.session.shown
        assert state
        _settle(app, window)
        subject = _isolate(app, window, shot)
        if selection != EVERYTHING:
            state.select(selection)
            if selection.lanes:
                state.lane_revealed.emit(min(selection.lanes))
            _settle(app, window)
        if shot.path.suffix.lower() == ".svg":
            save_svg(window.workspace.timeline.view, shot.path)
        else:
            save_png(subject, shot.scale, shot.path)
        if failures:
            raise failures[0]
        return state.focused_line
    finally:
        sys.excepthook = hook
        window.close()
        window.deleteLater()


def _isolate(app: QApplication, window: MainWindow, shot: Shot) -> QWidget:
    if shot.view == "window":
        return window
    pane: QWidget = window.workspace.panes[shot.view]
    if shot.size:
        window.workspace.show_only(shot.view)
        measured = window.workspace.timeline.view if shot.path.suffix.lower() == ".svg" else pane
        for _ in range(2):  # the banner and scroll bars may take another size after the first try
            _settle(app, window)
            window.setFixedSize(window.size() + QSize(*shot.size) - measured.size())
        _settle(app, window)
    return pane


def _settle(app: QApplication, window: MainWindow) -> None:
    quiet = 0
    while quiet < _QUIET_ROUNDS:
        app.processEvents()
        quiet = quiet + 1 if window.services.jobs.is_idle else 0
        time.sleep(0.002)
