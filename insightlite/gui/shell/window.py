"""The main window. It puts the parts together and holds no logic of its own."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Slot
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QMenu, QMessageBox, QSizePolicy, QToolBar, QVBoxLayout, QWidget

from insightlite.gui.shell import sharing
from insightlite.gui.shell.load_bar import LoadBar
from insightlite.gui.shell.menus import build_actions, list_commands, update_actions
from insightlite.gui.shell.profile_tabs import ProfileTabs
from insightlite.gui.shell.window_parts import WindowParts, dropped_paths
from insightlite.gui.shell.work_bar import WorkBar
from insightlite.gui.theme import icon
from insightlite.gui.widgets.banner import Banner
from insightlite.gui.widgets.labels import ElidedLabel, menu_text
from insightlite.gui.widgets.prompts import open_dialog, show_problem
from insightlite.readers.context import LoadContext
from insightlite.support.i18n import _, listed
from insightlite.support.settings import SettingsFile
from insightlite.wording.phrases import run_title

_DEFAULT_SIZE = QSize(1600, 960)
_FIRST_FRAME_MS = 20


class MainWindow(WindowParts):
    def __init__(self, settings: SettingsFile, context: LoadContext | None = None) -> None:
        super().__init__(settings, context or LoadContext())
        self.banner, self.load_bar, self.location = Banner(), LoadBar(), ElidedLabel()
        self.recent_menu = QMenu(_("Open recent"), self)
        self.tabs = ProfileTabs(self.session, self.services)
        self._lay_out()
        self._connect()
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("insightlite"))
        if not self.restoreGeometry(QByteArray.fromBase64(settings.read().window_geometry.encode())):
            room = self.screen().availableSize()
            self.resize(_DEFAULT_SIZE.boundedTo(room * 0.9))
            if self.size() != _DEFAULT_SIZE and self.screen().name():  # an offscreen one has no name
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self._show_profile()
        if settings.read().shows_history:
            self.history.toggle()

    def _lay_out(self) -> None:
        tool_bar = QToolBar(self, movable=False, iconSize=QSize(16, 16))
        tool_bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        tool_bar.toggleViewAction().setVisible(False)
        self.addToolBar(tool_bar)
        self.action = build_actions(self, tool_bar, self.recent_menu)
        self.location.elide_mode = Qt.TextElideMode.ElideLeft
        self.location.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.location.setContentsMargins(24, 0, 6, 0)
        self.location.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        tool_bar.addSeparator()
        tool_bar.addWidget(self.tabs)
        tool_bar.addWidget(self.location)
        for name, text in (
            ("open-folder", _("Open folder…")),
            ("open-file", _("Open file…")),
            ("open-sample", _("Try the sample")),
        ):
            self.start_page.add_button(self.action[name], text)
        body = QWidget()
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.banner)
        column.addWidget(self.workspace, 1)
        self.setCentralWidget(body)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(self.fontMetrics().height() + 11)
        self.statusBar().addPermanentWidget(self.load_bar, 1)
        self.statusBar().addPermanentWidget(WorkBar(self.services))

    def _connect(self) -> None:
        session, profiles = self.session, self.workspace.profiles
        session.shown_changed.connect(self._show_profile)
        session.clock_changed.connect(self._update_chrome)
        session.compared.connect(self._update_chrome)
        self.services.baseline_requested.connect(session.choose_baseline)
        self.services.series_requested.connect(partial(sharing.show_series, self))
        session.load_started.connect(self._begin_load)
        session.load_ended.connect(self._end_load)
        self.commands_requested.connect(partial(list_commands, self))
        session.refused.connect(self._refuse)
        session.loader.progressed.connect(self.load_bar.advance)
        session.loader.found.connect(profiles.list_found)
        self.load_bar.cancel_button.clicked.connect(lambda: session.cancel(by_user=True))
        self.services.run_requested.connect(session.go_to)
        self.services.said.connect(self.say)
        self.start_page.path_chosen.connect(session.open)
        self.services.action_requested.connect(lambda name: self.action[name].trigger())
        self.services.appearance_changed.connect(self._update_chrome)
        self.services.watching.follow_changed.connect(self._update_chrome)
        self.following.failure_changed.connect(self._update_chrome)
        self.history.visibilityChanged.connect(self._update_chrome)
        self.recent_menu.triggered.connect(self._open_recent)
        self.recent_menu.aboutToShow.connect(self._list_recent)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if "timeline" not in self.workspace.panes:  # make it now, while the user reads the first screen
            QTimer.singleShot(_FIRST_FRAME_MS, self, lambda: self.workspace.pane("timeline"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event.mimeData()) or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the file manager delete the profile
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.open_data(event.mimeData())

    def remember_layout(self) -> None:
        geometry, layouts = bytes(self.saveGeometry().toBase64().data()).decode(), self.workspace.layouts_to_store()
        self.services.settings.change(
            lambda old: {"window_geometry": geometry, "dock_layouts": old.dock_layouts | layouts}
        )

    def close_unasked(self) -> None:
        for path in list(self.services.work):
            self.services.end_work(path)
        self.close()

    def _ask_before_closing(self) -> None:
        text = _("{files} is still being written. If you quit now, it is not saved.")
        text = text.format(files=listed(path.name for path in self.services.work))
        box = QMessageBox(QMessageBox.Icon.Question, "insightlite", "", QMessageBox.StandardButton.Cancel, self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(text)
        box.addButton(_("Quit now"), QMessageBox.ButtonRole.DestructiveRole).clicked.connect(self.close_unasked)
        box.setDefaultButton(box.addButton(_("Quit when it is saved"), QMessageBox.ButtonRole.AcceptRole))
        box.button(QMessageBox.StandardButton.Cancel).clicked.connect(lambda: self.services.after_work(lambda: None))
        self.services.work_changed.connect(box.accept)
        self.services.after_work(self.close)  # also if it is saved before the user answers
        open_dialog(box)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.services.work:
            event.ignore()
            self._ask_before_closing()
            return
        self.remember_layout()
        for state in self.session.states:
            state.close()
        self.shut_down()
        super().closeEvent(event)

    def shut_down(self) -> None:
        self.services.watching.shut_down()
        self.session.loader.shut_down()
        self.services.jobs.shut_down()

    def _show_profile(self) -> None:
        state = self.session.shown
        self.workspace.bind(state)
        # Qt would take "[*]" in a title for its own placeholder.
        self.setWindowTitle(
            f"{run_title(state.profile.run).replace('[*]', '')} – insightlite" if state else "insightlite"
        )
        self.location.setText(str(state.profile.run.shown()) if state else "")
        if state:
            self.workspace.pane(self.workspace.active[1]).setFocus()
        for each in self.session.states:
            if each.profile.timeline:
                each.viewpoint.lanes_changed.connect(self._update_chrome, Qt.ConnectionType.UniqueConnection)
        self._update_chrome()

    @Slot()
    def _update_chrome(self) -> None:
        state = self.session.shown
        failure = [self.following.failure] if self.following.failure else []
        self.banner.show_warnings([*failure, *(state.warnings if state else ())], self.services.theme)
        update_actions(self)

    def _begin_load(self, name: str) -> None:
        self.say("")
        self.load_bar.begin(name)
        self.start_page.show_loading(name)

    def _end_load(self, remark: str) -> None:
        self.load_bar.hide()
        self.start_page.refresh()
        self.say(remark)

    def _refuse(self, message: str) -> None:
        show_problem(self, _("Cannot open the profile"), message)

    def _open_recent(self, action: QAction) -> None:
        self.session.open(Path(action.data()))

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        recent = self.services.settings.read().recent
        for path in recent:
            self.recent_menu.addAction(menu_text(path)).setData(path)
        if not recent:
            self.recent_menu.addAction(_("None yet")).setEnabled(False)
