"""Does all that the window offers on one profile, and prints as JSON how long each step stopped the event loop."""

import json
import sys
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QToolButton

from insightlite.gui.application import application
from insightlite.gui.shell.window import MainWindow
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.support.settings import SettingsFile
from tests.benchmarks.window_probe import is_settled, run_until
from tests.helpers.window import submenu_of

# They end the session, change this machine, or start another program.
_LEFT_OUT = ("Quit", "Close profile", "Open the sample", "Clear the cache", "Language", "desktop", "editor", "Reload")
_AFTERWARDS_S = 0.15  # for what a step has put off with a timer


def longest_stop_s(window, step):
    """From the step until the window has settled."""
    ticks = [time.perf_counter()]
    step()
    settled_by = time.perf_counter() + _AFTERWARDS_S
    run_until(lambda: is_settled(window) and ticks[-1] > settled_by, lambda: ticks.append(time.perf_counter()), 4)
    ticks.append(time.perf_counter())
    for dialog in window.findChildren(QDialog):
        dialog.reject()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return max(later - earlier for earlier, later in pairwise(ticks))


def menu_steps(menu):
    """A switch is set back again."""
    menu.aboutToShow.emit()
    for action in menu.actions():
        title = action.text().replace("&", "")
        if title and action.isEnabled() and action.isVisible() and not any(word in title for word in _LEFT_OUT):
            if submenu_of(action):
                yield from menu_steps(submenu_of(action)) if "recent" not in title else ()
            else:
                yield from [(title, action.trigger)] * (1 + action.isCheckable())


def tree_steps(tree):
    def key(key, modifier=Qt.KeyboardModifier.NoModifier):
        return lambda: QTest.keyClick(tree, key, modifier)

    yield "click", lambda: QTest.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(60, 8))
    yield from (("→", key(Qt.Key.Key_Right)), ("*", key(Qt.Key.Key_Asterisk)), ("End", key(Qt.Key.Key_End)))
    for column in range(min(3, tree.tree_model.columnCount())):
        yield "sort", lambda column=column: tree.sortByColumn(column, Qt.SortOrder.AscendingOrder)
    yield "Ctrl+A", key(Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    yield "Ctrl+C", key(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)


def search_steps(pane):
    def search(text):
        pane.text.clear()
        QTest.keyClicks(pane.text, text)
        QTest.keyClick(pane.text, Qt.Key.Key_Return)

    pane.options[-1].setChecked(True)
    yield from ((f"search {text}", lambda text=text: search(text)) for text in (r"(\w+,?)*XM", "."))


def steps(window, path):
    yield "open", lambda: window.session.open(path)
    workspace, state = window.workspace, window.session.opened
    if state.profile.timeline:
        yield "pick an event", lambda: state.inspection.go_to_row(0)
    for name in list(workspace.active):
        yield f"show {name}", lambda name=name: workspace.bring_up(name)
        pane = workspace.pane(name)
        yield from search_steps(pane) if name == "search" else ()
        for tree in pane.findChildren(FigureTree) if name != "profiles" else ():
            if tree.isVisible():
                yield from ((f"{name}: {title}", step) for title, step in tree_steps(tree))
        for button in pane.findChildren(QToolButton):
            if button.isVisible() and button.isCheckable():
                yield from [(f"{name}: {button.text()}", button.click)] * 2
    for title in window.menuBar().actions():
        yield from menu_steps(submenu_of(title))


def main(path, timed=longest_stop_s):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    app = application()
    window = MainWindow(SettingsFile(None))
    window.setFixedSize(1920, 1080)
    window.show()
    app.processEvents()
    stops = [(title, timed(window, step)) for title, step in steps(window, Path(path))]
    window.close()
    return stops


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1])))
