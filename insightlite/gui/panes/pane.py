"""What the panes that show a profile have in common."""

import contextlib
from collections.abc import Callable, Iterator

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets import what_if_menu
from insightlite.gui.widgets.banner import Banner
from insightlite.gui.widgets.owner_menu import add_owner_items
from insightlite.model.code import Frame

Connections = list[tuple[SignalInstance, Callable[..., None]]]


class Pane(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self.state: ProfileState | None = None
        self._connected: Connections = []
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        services.appearance_changed.connect(self.restyle)

    def bind(self, state: ProfileState | None) -> None:
        for signal, slot in self._connected:
            signal.disconnect(slot)
        self.state, self._connected = state, self.connections(state) if state else []
        for signal, slot in self._connected:
            signal.connect(slot)
        self.reset()

    @contextlib.contextmanager
    def showing_warnings(self) -> Iterator[None]:
        """For a picture of this pane alone, which would lose the window's banner."""
        banner = Banner()
        self.column.insertWidget(0, banner)
        banner.show_warnings(self.state.warnings if self.state else (), self.services.theme)
        self.column.activate()
        try:
            yield
        finally:
            banner.setParent(None)
            banner.deleteLater()

    def offer_owner(self, menu: QMenu, file: str | None) -> None:
        """Adds "this is mine" or "this is a library" to a menu."""
        if self.state and file:
            add_owner_items(menu, self.services, self.state.analysis.ownership, file)

    def offer_what_if(self, menu: QMenu, frame: Frame | None) -> None:
        if self.state:
            what_if_menu.offer_what_if(menu, self.state, what_if_menu.of_a_line(self.state, frame))

    def connections(self, state: ProfileState) -> Connections:
        """The signals of the state that this pane follows."""
        raise NotImplementedError

    def reset(self) -> None:
        """Shows the newly bound state from scratch."""
        raise NotImplementedError

    def restyle(self) -> None:
        self.update()


class OnDemandPane(Pane):
    """It does its work only while it is in view."""

    _is_stale = False

    def reset(self) -> None:
        # Behind a tab, a dock still counts as visible.
        self._is_stale = (self.parentWidget() or self).visibleRegion().isEmpty() and self.state is not None
        if not self._is_stale:
            self.refresh()

    def catch_up(self, is_in_view: bool) -> None:
        if self._is_stale and is_in_view:
            self._is_stale = False
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError
