import sys

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from insightlite.gui.shell.actions import SPECS
from insightlite.gui.shell.crash_report import CrashReporter
from insightlite.gui.theme import DARK, LIGHT
from insightlite.support.folders import log_dir
from tests.helpers.window import table_of


def background(user):
    return user.viewport.grab().toImage().pixelColor(user.at("VECTOR", 130))


def test_the_theme_changes_and_is_remembered(user, start, kernel):
    assert background(user) == QColor(LIGHT.surface)
    user.choose("theme-dark")
    assert background(user) == QColor(DARK.surface)
    assert background(start().open(kernel)) == QColor(DARK.surface)


def test_the_layout_is_remembered_and_can_be_reset(user, start, kernel):
    user.panes.docks["summary"].close()
    user.panes.docks["timeline"].setFloating(True)
    user.window.close()
    later = start().open(kernel)
    docks = later.panes.docks
    assert (docks["summary"].isVisible(), docks["timeline"].isFloating()) == (False, True)
    later.choose("reset-layout")
    assert (docks["summary"].isVisible(), docks["timeline"].isFloating()) == (True, False)


def test_an_unexpected_exception_becomes_a_message_with_a_log(user, monkeypatch):
    reporter, log = CrashReporter(user.window), log_dir() / "insightlite.log"
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", reporter.report)
        QTimer.singleShot(0, lambda: 1 / 0)
        user.qtbot.waitUntil(log.exists)
    assert str(log) in user.dismiss_message()
    assert "ZeroDivisionError" in log.read_text("utf-8")


def test_the_list_of_commands_is_searched_and_runs_one(user):
    user.press(Qt.Key.Key_F1)
    dialog = user.dialog()
    QTest.keyClicks(dialog.filter, "group pipe")
    assert table_of(dialog.tree) == [["Lanes: Group by pipe", "G"]]
    QTest.keyClick(dialog.filter, Qt.Key.Key_Return)
    assert user.state.viewpoint.options.by_pipe


def test_no_two_commands_share_a_key():
    keys = [key for spec in SPECS for key in spec.keys]
    assert len(keys) == len(set(keys))
