import re

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QAction, QFileOpenEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QTabBar,
    QTreeView,
    QWidget,
)

from insightlite.gui.application import Windows
from insightlite.gui.language import translate_qt
from insightlite.gui.shell.pane_catalog import PANES
from insightlite.readers.context import LoadContext
from insightlite.support.folders import config_dir
from insightlite.support.i18n import use_language
from insightlite.support.settings import SettingsFile
from tests.helpers import other_tools as made
from tests.helpers.boards import SUMMARY
from tests.helpers.english import english_in
from tests.helpers.profiles import write
from tests.helpers.window import User


@pytest.fixture
def chinese(qapp):
    use_language("zh_CN")
    translate_qt(qapp)
    yield
    use_language("en")
    translate_qt(qapp)


@pytest.fixture
def windows(qapp, qtbot):
    windows = Windows(qapp, LoadContext())
    yield windows
    windows.window.close()
    windows.window.deleteLater()
    windows.deleteLater()
    use_language("en")
    translate_qt(qapp)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def texts_in(window):
    yield from (text for action in window.findChildren(QAction) for text in (action.text(), action.toolTip()))
    for widget in window.findChildren(QWidget):
        yield from (widget.toolTip(), widget.windowTitle(), widget.accessibleName())
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
        elif isinstance(widget, QComboBox | QTabBar):
            yield from map(getattr(widget, "itemText", None) or widget.tabText, range(widget.count()))
        elif isinstance(widget, QTreeView) and (model := widget.model()):
            for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
                columns = range(model.columnCount(widget.rootIndex()))
                yield from (model.headerData(column, Qt.Orientation.Horizontal, role) or "" for column in columns)


def test_no_pane_of_any_kind_of_profile_shows_english(chinese, start, samples, tmp_path):
    user, texts, seen = start(), set(), set()

    def look():
        for name in user.panes.active:
            user.panes.bring_up(name)
            user.settle()
            seen.add(name)
        texts.update(texts_in(user.window))

    look()
    for path in (
        samples / "add-printf",
        samples / "add-board",
        write(tmp_path / "op_summary.csv", SUMMARY),
        write(tmp_path / "model.log", made.AXERA_LOG),
        made.write_json(tmp_path / "tasks.json", made.merged_swimlane()),
        made.write_json(tmp_path / "torch.json", made.torch_trace()),
    ):
        user.open(path)
        look()
    for pair in (("add-printf", "add-clean"), ("add-board", "add-board")):
        user.drop(*(samples / name for name in pair))
        look()
    assert len(seen) > len(PANES) * 0.8 and "优化建议" in texts
    texts = {re.sub(r"AscendC::printf\(.*?;<br>", "", text) for text in texts}  # the user's own code is quoted
    assert english_in(texts) == []


def test_qt_speaks_chinese_and_csv_titles_do_not(chinese, start, samples, tmp_path):
    user = start().open(samples / "add-printf")
    user.panes.pane("summary").tree.setFocus()
    user.choose("export-table")
    assert "取消" in {button.text()[:2] for button in user.dialog(QFileDialog).findChildren(QAbstractButton)}
    assert english_in(label.text().replace("&", "") for label in user.dialog(QFileDialog).findChildren(QLabel)) == []
    user.name_file(tmp_path / "table.csv")
    titles = (tmp_path / "table.csv").read_text("utf-8-sig").split("\n")[0]
    assert "Ratio" in titles and titles.replace("µ", "").isascii()


def test_switching_keeps_what_is_open_and_is_remembered(windows, qtbot, samples):
    user = User(qtbot, windows.window).open(samples).open(samples / "add-printf")
    user.drag_over("MTE2")
    selection, listed = user.state.selection, user.panes.profiles.tree.topLevelItem(0).childCount()
    assert selection.lanes and listed > 1
    user.window.action["language-zh_CN"].trigger()
    qtbot.waitUntil(lambda: windows.window is not user.window)
    user = User(qtbot, windows.window)
    user.settle()
    assert user.window.menuBar().actions()[0].text() == "文件(&F)" and user.window.action["language-zh_CN"].isChecked()
    assert "add-printf" in str(user.state.profile.run.path) and SettingsFile.of_user().read().language == "zh_CN"
    assert user.state.selection == selection and user.panes.profiles.tree.topLevelItem(0).childCount() == listed


def test_the_file_open_event_of_macos_opens_the_profile(windows, qapp, qtbot, samples):
    assert windows.eventFilter(qapp, QFileOpenEvent(str(samples / "add-clean")))
    user = User(qtbot, windows.window)
    user.settle()
    assert "add-clean" in str(user.state.profile.run.path)


def test_a_damaged_settings_file_is_announced(qapp, qtbot, request):
    SettingsFile.of_user().update(theme="dark")
    file = write(config_dir() / "settings.json", '{"version":1,"theme":"da')
    box = User(qtbot, request.getfixturevalue("windows").window).dialog(QMessageBox)
    assert str(next(file.parent.glob("settings.damaged-*"))) in box.text()
