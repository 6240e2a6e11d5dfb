"""The dock of the history. It lies below the workspace, so it stays put while runs of any kind come and go."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow

from insightlite.gui.shell.session import Session
from insightlite.gui.state.services import Services
from insightlite.support.i18n import _

if TYPE_CHECKING:
    from insightlite.gui.panes.history.pane import HistoryPane

_LINES = 15


class HistoryDock(QDockWidget):
    def __init__(self, services: Services, session: Session, window: QMainWindow) -> None:
        super().__init__(_("History"), window)
        self._services, self._session, self._window = services, session, window
        self._pane: HistoryPane | None = None
        self.setObjectName("history")
        window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self)
        self.hide()
        session.shown_changed.connect(self._bind)

    @property
    def pane(self) -> "HistoryPane":
        if self._pane is None:
            from insightlite.gui.panes.history.pane import HistoryPane  # the window starts sooner without it

            self._pane = HistoryPane(self._services)
            self.setWidget(self._pane)
            self._window.resizeDocks([self], [self.fontMetrics().height() * _LINES], Qt.Orientation.Vertical)
            self._bind()
        return self._pane

    def toggle(self) -> None:
        self._services.settings.update(shows_history=self.isHidden())
        self.setVisible(self.isHidden())
        if not self.isHidden():
            self.pane.show()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._services.settings.update(shows_history=False)
        super().closeEvent(event)

    def _bind(self) -> None:
        if self._pane:
            self._pane.bind(self._session.opened)
