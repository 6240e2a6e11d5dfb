"""What actions act on: the main window without its menus, which are made from the actions."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow

from insightlite.gui.shell.following import Following
from insightlite.gui.shell.history_dock import HistoryDock
from insightlite.gui.shell.session import Session
from insightlite.gui.shell.start_page import StartPage
from insightlite.gui.shell.workspace import Workspace
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.pasted import keep_pasted
from insightlite.support.addresses import absolute, address_of
from insightlite.support.errors import InputError
from insightlite.support.settings import SettingsFile

_MESSAGE_MS = 8000


class WindowParts(QMainWindow):
    commands_requested = Signal()

    def __init__(self, settings: SettingsFile, context: LoadContext) -> None:
        super().__init__()
        self.services: Services = Services(settings, self)
        self.session: Session = Session(self.services, context, self)
        self.start_page = StartPage(self.services)
        self.workspace: Workspace = Workspace(self.services, self.start_page)
        self.history = HistoryDock(self.services, self.session, self)
        self.following = Following(self.services, self.session, self.workspace, self)
        self.action: dict[str, QAction] = {}

    @property
    def state(self) -> ProfileState:
        """For actions, which are enabled only while a profile is shown. Of two, the one that was last worked in."""
        shown = self.session.shown
        assert shown
        return shown.comparing.side if shown.comparing else shown

    def open_paths(self, paths: Sequence[Path], clock_mhz: float | None = None) -> None:
        """Opens the first, and lists them all in Profiles."""
        for path in paths[1:]:
            self.workspace.profiles.search(absolute(path))
        if paths:
            self.session.open(absolute(paths[0]), clock_mhz)

    def say(self, message: str) -> None:
        self.statusBar().showMessage(message, _MESSAGE_MS)

    def open_data(self, data: QMimeData) -> None:
        """Dropped or pasted: files and folders, a path on a server, or the text of a log."""
        try:
            paths = dropped_paths(data) or _paths_of_text(data.text())
        except InputError as error:
            self.session.refused.emit(str(error))
            return
        if len(paths) == 2:  # a drop has no order of its own
            self.session.compare(paths[0], paths[1], by_age=True)
            return
        self.open_paths(paths)
        if len(paths) > 2:
            self.services.series_requested.emit(paths)


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _paths_of_text(text: str) -> list[Path]:
    words = text.split()
    if len(words) == 1 and "/" in text and "://" not in text and address_of(Path(words[0])):
        return [Path(words[0])]
    return [keep_pasted(text)] if words else []
