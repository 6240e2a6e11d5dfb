"""`insightlite screenshot`: the real window, drawn with no display."""

import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, cast

from PySide6.QtCore import QMessageLogContext, QSize, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QWidget

from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.gui.application import application
from insightlite.gui.language import NO_FONT, lacks_font
from insightlite.gui.panes.audit.pane import LOOP, AuditPane
from insightlite.gui.panes.history.pane import HistoryPane
from insightlite.gui.panes.pane import Pane
from insightlite.gui.shell.pane_catalog import PANES, panes_for
from insightlite.gui.shell.pictures import pane_picture, picture_of, png_of, svg_of
from insightlite.gui.shell.window import MainWindow
from insightlite.gui.state.services import Services
from insightlite.history.lookout import Known
from insightlite.model.code import Frame
from insightlite.model.profile import Profile
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.model.warnings import sentences_of
from insightlite.readers.discovery.run_files import save_output
from insightlite.support.errors import file_error
from insightlite.support.i18n import _
from insightlite.support.settings import SettingsFile
from insightlite.wording.phrases import run_title

_WINDOW_SIZE, _HISTORY_SIZE = (1600, 900), (1400, 360)
_QUIET_ROUNDS = 3


class Shot(NamedTuple):
    path: Path
    view: str  # "window", or a pane's name
    size: tuple[int, int] | None  # None leaves a pane the size it has in the window
    scale: int
    theme: str
    page: str | None = None  # of the details
    block: int | None = None
    requests: Sequence[Request] = ()  # edits whose prediction is shown


def take_screenshot(
    profile: Profile, selection: Selection, choices: CodeChoices, shot: Shot, baseline: Profile | None = None
) -> Frame | None:
    """Returns where the source pane stands. The user's layout and recent items are neither read nor changed."""
    view, shot = shot.view, shot._replace(view=_pane_of(shot.view, profile))
    if shot.view not in ("window", *panes_for(profile, baseline)):
        cause = _("it has nothing for the view {view}. Views: {views}")
        views = ", ".join(
            n
            for n in (["window"] if baseline else panes_for(profile)[1:])
            if n == "window"
            or not (
                PANES[n].is_optional
                or n
                in (
                    "instruction",
                    "launch",
                    "audit",
                    "names",
                    "kernels",
                    "host",
                    "load",
                    "untraced",
                    "device",
                    "path",
                    "task-gains",
                    "application",
                    "kept",
                )
            )
        )
        raise file_error(profile.run.shown(), cause.format(view=view, views=views))
    app = _application()
    handler = qInstallMessageHandler(_drop_offscreen_remarks)
    settings = SettingsFile(None)
    settings.update(theme=shot.theme, path_maps=SettingsFile.of_user().read().path_maps)
    window = MainWindow(settings)
    window.services.code_choices = choices
    failures: list[BaseException] = []

    def note_failure(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        failures.append(error)

    hook, sys.excepthook = sys.excepthook, note_failure  # a broken picture must not pass for a good one
    try:
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.setFixedSize(*(shot.size if shot.size and shot.view == "window" else _WINDOW_SIZE))
        window.show()
        if baseline:
            window.session.show(baseline)
            window.session.set_baseline(window.session.opened)
        window.session.show(profile)
        window.workspace.docks["profiles"].hide()  # it would list nothing but this run
        if baseline and baseline.run == profile.run:
            window.session.compare_with_itself()
        state = window.session.shown
        assert state
        if "details" in window.workspace.active:
            state.choose_block(shot.block)
            window.workspace.details.show_page(shot.page or "blocks")
        window.location.setText(run_title(profile.run))  # a picture is for others, and a path is not
        _settle(app, window)
        if shot.requests:
            state.analysis.what_if().answer(shot.requests)  # a refusal is an error here, not a picture of one
            state.predictions.add(*shot.requests)
        elif shot.view == "whatif":
            state.predictions.add(*(Request(Kind.FIX, s.finding.rule.id) for s in state.analysis.what_if().plan()))
        _settle(app, window)
        subject = _isolate(app, window, shot)
        if view == "loop":
            cast(AuditPane, subject).tabs.setCurrentIndex(LOOP)
        if selection != EVERYTHING:
            state.select(selection)
            if selection.lanes:
                state.camera.lane_revealed.emit(min(selection.lanes))
            _settle(app, window)
        if view == "program" and not window.workspace.source.program.is_wanted:
            window.workspace.source.show_program()
        _settle(app, window)
        if shot.path.suffix.lower() == ".svg":
            content = svg_of(window.workspace.timeline.view, sentences_of(profile.warnings))
        else:
            picture = (
                pane_picture(subject, shot.scale) if isinstance(subject, Pane) else picture_of(subject, shot.scale)
            )
            content = png_of(picture)
        if failures:
            raise failures[0]
        save_output(shot.path, content, window.services.open_runs)
        return window.workspace.source.place if "source" in window.workspace.active else None
    finally:
        sys.excepthook = hook
        qInstallMessageHandler(handler)
        window.close()
        window.deleteLater()


def picture_history(root: Path, known: Known, shot: Shot) -> None:
    """Of the kernel that was profiled last."""
    app, handler, settings = _application(), qInstallMessageHandler(_drop_offscreen_remarks), SettingsFile(None)
    settings.update(theme=shot.theme)
    services = Services(settings, app)
    services.watching.known[root] = known
    pane = HistoryPane(services)
    try:
        pane.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        pane.setFixedSize(*(shot.size or _HISTORY_SIZE))
        for button in (pane.compare_button, pane.name_button):
            button.hide()
        pane.show()
        for _round in range(_QUIET_ROUNDS):
            app.processEvents()
        save_output(shot.path, png_of(picture_of(pane, shot.scale)), [record.run for record in known.records])
    finally:
        qInstallMessageHandler(handler)
        services.jobs.shut_down()
        pane.deleteLater()
        services.deleteLater()


def _application() -> QApplication:
    if sys.platform == "linux":  # elsewhere the native platform needs no display, and only it finds the fonts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = application()
    if lacks_font():
        print(NO_FONT, file=sys.stderr)
    return app


def _pane_of(view: str, profile: Profile) -> str:
    """Some views are a page of a pane."""
    if view == "cores" and profile.board:
        return "details"
    if view == "launches" and "application" in panes_for(profile):
        return "application"
    if view == "whatif" and profile.is_task_graph:
        return "task-gains"
    return "audit" if view == "loop" else "source" if view == "program" and profile.timeline else view


def _drop_offscreen_remarks(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def _isolate(app: QApplication, window: MainWindow, shot: Shot) -> QWidget:
    if shot.view == "window":
        return window
    pane: QWidget = window.workspace.panes[shot.view]
    window.workspace.bring_up(shot.view).clearFocus()
    _settle(app, window)
    if shot.size:
        window.workspace.show_only(shot.view)
        measured = window.workspace.timeline.view if shot.path.suffix.lower() == ".svg" else pane
        for _try in range(2):  # the banner and scroll bars may take another size after the first try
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
