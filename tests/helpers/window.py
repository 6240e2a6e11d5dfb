"""Working the real window with mouse and key events."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtTest import QSignalSpy, QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMenu, QMenuBar, QMessageBox

LEFT = Qt.MouseButton.LeftButton
NO_KEY = Qt.KeyboardModifier.NoModifier
CONTROL = Qt.KeyboardModifier.ControlModifier


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.panes = qtbot, window, window.workspace

    @property
    def state(self):
        return self.window.session.shown

    @property
    def canvas(self):
        return self.panes.timeline.view.canvas

    @property
    def viewport(self):
        return self.panes.timeline.view.viewport()

    @property
    def source_line(self):
        """The number and text of the line that the source pane stands on."""
        editor = self.panes.pane("source").editor
        assert editor.isVisible()
        assert editor.current_line in [line.number for line in editor.visible_lines()]
        return editor.current_line, editor.document().findBlockByNumber(editor.current_line - 1).text()

    def settle(self):
        for _ in range(2):
            QApplication.processEvents()
            self.qtbot.waitUntil(
                lambda: not self.window.session.loader.is_loading and self.window.services.jobs.is_idle, timeout=30_000
            )

    def open(self, path):
        self.window.open_paths([path])
        self.settle()
        return self

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        how = (Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, data, LEFT, NO_KEY)
        QApplication.sendEvent(self.window, QDragEnterEvent(QPoint(400, 300), *how))
        QApplication.sendEvent(self.window, drop := QDropEvent(QPointF(400, 300), *how))
        self.settle()
        return drop.dropAction()

    def choose_in_context_menu(self, tree, texts, *titles):
        self.choose_in(self.context_menu(tree.viewport(), tree.visualRect(row_index(tree, *texts)).center()), *titles)

    def context_menu(self, widget, point=None):
        """None if the widget has none."""
        point = point or widget.rect().center()
        QApplication.sendEvent(
            widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
        )
        return QApplication.activePopupWidget()

    def button_menu(self, button):
        """A click would run the menu in an event loop of its own, and never return."""
        button.menu().popup(button.mapToGlobal(button.rect().bottomLeft()))
        return button.menu()

    def choose_in(self, menu, *titles):
        """Clicks down through an open menu and its submenus."""
        for title in titles:
            by_text = {
                text: action for action in menu.actions() for text in (action.text(), action.text().replace("&", ""))
            }
            assert title in by_text
            menu = self.click_item(menu, by_text[title])
        self.settle()

    def click_item(self, menu, action):
        """Returns its submenu, which a key opens with no delay."""
        if submenu_of(action) and not isinstance(menu, QMenuBar):
            menu.setActiveAction(action)
            QTest.keyClick(menu, Qt.Key.Key_Right)
        else:
            triggered = QSignalSpy(action.triggered) if not submenu_of(action) else None
            QTest.mouseClick(menu, LEFT, NO_KEY, menu.actionGeometry(action).center())
            assert triggered is None or triggered.count() == 1
        return QApplication.activePopupWidget()

    def at(self, pipe, time_ns=None, fraction=0.5, core=None):
        """A point of a lane, or with no pipe of the core's heading. The core is the busiest unless given."""
        timeline = self.canvas.timeline
        group = timeline.busiest_group if core is None else core
        lane = next((i for i in timeline.lanes_of_group[group] if timeline.lanes[i].name == pipe), None)
        assert (lane is None) == (pipe is None)
        area = self.canvas.row_area(
            self.canvas.rows.row_of(lane) if pipe else self.canvas.rows.heading_of(timeline.lanes_of_group[group][0])
        )
        x = fraction * area.width()
        if time_ns is not None:
            x = self.canvas.time_scale().x_of(timeline.time_ps(time_ns / 1000))
        return QPoint(round(area.left() + x), round(area.center().y()))

    def drag(self, start, end, button=LEFT, widget=None):
        widget = widget or self.viewport
        QTest.mousePress(widget, button, NO_KEY, start)
        QTest.mouseMove(widget, (start + end) / 2)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, button, NO_KEY, end)
        self.settle()

    def drag_over(self, pipe, core=None):
        self.drag(self.at(pipe, fraction=0.002, core=core), self.at(pipe, fraction=0.998, core=core))

    def click(self, widget, point=None):
        QTest.mouseClick(widget, LEFT, NO_KEY, point or widget.rect().center())
        self.settle()

    def hover(self, widget, point):
        QTest.mouseMove(widget, point - QPoint(1, 0))
        QTest.mouseMove(widget, point)
        QApplication.processEvents()

    def wheel(self, point, notches, modifiers=NO_KEY, widget=None):
        widget = widget or self.viewport
        where = (QPointF(point), QPointF(widget.mapToGlobal(point)))
        how = (Qt.MouseButton.NoButton, modifiers, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(widget, QWheelEvent(*where, QPoint(), QPoint(0, 120 * notches), *how))

    def press(self, key, modifiers=NO_KEY):
        self.window.activateWindow()
        QApplication.processEvents()
        QTest.keyClick(QApplication.focusWidget() or self.window, key, modifiers)
        self.settle()

    def choose(self, action_name):
        """Clicks an item of the menu bar's menus."""
        action, bar = self.window.action[action_name], self.window.menuBar()
        title = next(entry for entry in bar.actions() if action in submenu_of(entry).actions())
        QTest.mouseClick(bar, LEFT, NO_KEY, bar.actionGeometry(title).center())
        self.click(submenu_of(title), submenu_of(title).actionGeometry(action).center())

    def click_row(self, tree, *texts, double=False):
        """Clicks the row at the end of a path of first-column texts."""
        index = row_index(tree, *texts)
        tree.scrollTo(index)
        point = tree.visualRect(index).center()
        QTest.mouseClick(tree.viewport(), LEFT, NO_KEY, point)
        if double:
            QTest.mouseDClick(tree.viewport(), LEFT, NO_KEY, point)
        self.settle()

    def dialog(self, kind=QDialog):
        QApplication.processEvents()
        return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()][-1]

    def name_file(self, path):
        field = self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit")
        field.setFocus()
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def dismiss_message(self):
        box = self.dialog(QMessageBox)
        text = box.text()
        QTest.keyClick(box, Qt.Key.Key_Escape)
        return text


def submenu_of(action):
    """In PySide6 6.9, `action.menu()` hands the menu to the action's wrapper, and both die with it."""
    owner = action.parent()
    return owner if isinstance(owner, QMenu) and owner.menuAction() == action else None


def row_index(tree, *texts):
    model, index = tree.model(), tree.rootIndex()
    for text in texts:
        children = [model.index(row, 0, index) for row in range(model.rowCount(index))]
        assert text in [child.data() for child in children]
        index = next(child for child in children if child.data() == text)
    return index


def table_of(tree, *texts):
    """The cells' texts of the rows under a path."""
    model, parent = tree.model(), row_index(tree, *texts)
    return [
        [model.index(row, column, parent).data() for column in range(model.columnCount(parent))]
        for row in range(model.rowCount(parent))
    ]


def names_in(tree, *texts):
    return [row[0] for row in table_of(tree, *texts)]
