"""The docks: their default arrangement, and remembering the user's."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from insightlite.gui.hotspots.pane import HotSpotsPane
from insightlite.gui.instruction.pane import InstructionPane
from insightlite.gui.pane import Pane
from insightlite.gui.profiles.pane import ProfilesPane
from insightlite.gui.services import Services
from insightlite.gui.source.pane import SourcePane
from insightlite.gui.state import ProfileState
from insightlite.gui.summary.pane import SummaryPane
from insightlite.model.selection import EVERYTHING
from insightlite.support.i18n import _

if TYPE_CHECKING:
    from insightlite.gui.timeline.pane import TimelinePane

# Qt ignores a stored layout of another version. A new dock needs no new version.
_LAYOUT_VERSION = 1
_SIDE_CHARACTERS, _PROFILES_CHARACTERS = 64, 21


class Workspace(QMainWindow):
    """A main window inside the main window, so that the warning banner can lie above all docks."""

    def __init__(self, services: Services, start_page: QWidget) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        self.setDocumentMode(True)
        self.setCentralWidget(start_page)
        self._services, self._start_page = services, start_page
        self.profiles = ProfilesPane(services)
        self.summary = SummaryPane(services)
        self.source = SourcePane(services)
        self.hot_spots = HotSpotsPane(services)
        self.instruction = InstructionPane(services)
        self.panes: dict[str, Pane] = {}
        self.docks: dict[str, QDockWidget] = {}
        for name, title, pane in (
            ("profiles", _("Profiles"), self.profiles),
            ("timeline", _("Timeline"), None),
            ("summary", _("Summary"), self.summary),
            ("source", _("Source"), self.source),
            ("hotspots", _("Hot spots"), self.hot_spots),
            ("instruction", _("Instruction"), self.instruction),
        ):
            self.docks[name] = QDockWidget(title, self)
            self.docks[name].setObjectName(name)
            if pane:
                self._fill(name, pane)
        self._state: ProfileState | None = None
        self._layout = services.settings.read().dock_layout
        self._arrange_for_start()

    @cached_property
    def timeline(self) -> "TimelinePane":
        """Made on first use: importing pyqtgraph would hold the first window back by a quarter."""
        from insightlite.gui.timeline.pane import TimelinePane

        self._fill("timeline", pane := TimelinePane(self._services))
        return pane

    def _fill(self, name: str, pane: Pane) -> None:
        self.panes[name] = pane
        self.docks[name].setWidget(pane)

    def bind(self, state: ProfileState | None) -> None:
        before, self._state = self._state, state
        if before:
            before.event_picked.disconnect(self._raise_instruction)
            before.selection_changed.disconnect(self._raise_hot_spots)
        if state:
            state.event_picked.connect(self._raise_instruction)
            state.selection_changed.connect(self._raise_hot_spots)
        for pane in dict.fromkeys([self.timeline, *self.panes.values()]) if state or before else ():
            pane.bind(state)
        if before and not state:
            self._layout = self._current_layout()
            self._arrange_for_start()
        elif state and not before:
            self._arrange_for_profile()
        if state:
            self._raise_instruction()

    def layout_to_store(self) -> str:
        return self._current_layout() if self._state else self._layout

    def reset_layout(self) -> None:
        self._layout = ""
        self._arrange_for_profile() if self._state else self._arrange_for_start()

    def show_only(self, name: str) -> None:
        for other, dock in self.docks.items():
            dock.setVisible(other == name)

    def _current_layout(self) -> str:
        return bytes(self.saveState(_LAYOUT_VERSION).toBase64().data()).decode()

    def _arrange_for_start(self) -> None:
        self._place_docks()
        for name, dock in self.docks.items():
            dock.setVisible(name == "profiles")
            dock.toggleViewAction().setEnabled(name == "profiles")
        self._start_page.show()
        width = self.fontMetrics().horizontalAdvance("8") * (_PROFILES_CHARACTERS + 10)
        self.resizeDocks([self.docks["profiles"]], [width], Qt.Orientation.Horizontal)

    def _arrange_for_profile(self) -> None:
        self._start_page.hide()
        self._place_docks()
        for dock in self.docks.values():
            dock.show()
            dock.toggleViewAction().setEnabled(True)
        if not self.restoreState(QByteArray.fromBase64(self._layout.encode()), _LAYOUT_VERSION):
            self.docks["hotspots"].raise_()
            self._size_docks()
            QTimer.singleShot(0, self, self._size_docks)  # again, once the layout has settled

    def _place_docks(self) -> None:
        """profiles | timeline | summary
        ------ source -------| hot spots, instruction"""
        docks, across, down = self.docks, Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        for dock in docks.values():
            dock.setFloating(False)
            self.removeDockWidget(dock)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, docks["profiles"])
        self.splitDockWidget(docks["profiles"], docks["summary"], across)
        self.splitDockWidget(docks["profiles"], docks["source"], down)
        self.splitDockWidget(docks["profiles"], docks["timeline"], across)
        self.splitDockWidget(docks["summary"], docks["hotspots"], down)
        self.tabifyDockWidget(docks["hotspots"], docks["instruction"])

    def _size_docks(self) -> None:
        character_px = self.fontMetrics().horizontalAdvance("8")
        side = min(max(_SIDE_CHARACTERS * character_px, self.width() * 3 // 10), self.width() * 45 // 100)
        profiles = max(_PROFILES_CHARACTERS * character_px, self.width() // 9)
        top = self.height() * 48 // 100
        for orientation, sizes in (
            (Qt.Orientation.Horizontal, {"source": self.width() - side, "summary": side}),
            (Qt.Orientation.Horizontal, {"profiles": profiles, "timeline": self.width() - side - profiles}),
            (Qt.Orientation.Horizontal, {"source": self.width() - side, "summary": side}),
            (Qt.Orientation.Vertical, {"timeline": top, "source": self.height() - top}),
            (Qt.Orientation.Vertical, {"summary": top, "hotspots": self.height() - top}),
        ):
            self.resizeDocks([self.docks[name] for name in sizes], list(sizes.values()), orientation)

    def _raise_instruction(self) -> None:
        if self._state and self._state.picked:
            self.docks["instruction"].raise_()
        elif self.docks["hotspots"] in self.tabifiedDockWidgets(self.docks["instruction"]):
            self.docks["hotspots"].raise_()

    def _raise_hot_spots(self) -> None:
        if self._state and self._state.selection != EVERYTHING:
            self.docks["hotspots"].raise_()
