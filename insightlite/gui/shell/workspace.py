"""The docks: their default arrangement, and remembering the user's for each set of panes."""

from collections import ChainMap
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, Qt, QTimer, Slot
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QTabWidget, QWidget

from insightlite.gui.panes.pane import OnDemandPane, Pane
from insightlite.gui.shell.pane_catalog import PANES, DockArea, panes_for, place_of
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import fixed_font
from insightlite.model.selection import EVERYTHING
from insightlite.support.i18n import _

if TYPE_CHECKING:
    from insightlite.gui.panes.code_tables.executions_pane import ExecutionsPane
    from insightlite.gui.panes.compare.timelines_pane import TimelinesPane
    from insightlite.gui.panes.details.pane import DetailsPane
    from insightlite.gui.panes.profiles.pane import ProfilesPane
    from insightlite.gui.panes.search.pane import SearchPane
    from insightlite.gui.panes.source.pane import SourcePane
    from insightlite.gui.panes.timeline.pane import TimelinePane

# Qt ignores a stored layout of another version. A new dock needs no new version.
_LAYOUT_VERSION = 1
_NOT_IN_LAYOUT_KEYS = ("cores", "flame")  # stored layouts are older than they
_SIDE_CHARACTERS, _PROFILES_CHARACTERS = 64, 26
_SOURCE_LINES, _SOURCE_MARGINS_PX = 16, 70  # what a small screen still shows, and the room around its bars
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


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
        self.panes: dict[str, Pane] = {}
        self.docks = {name: QDockWidget(_(spec.title), self) for name, spec in PANES.items()}
        for name, dock in self.docks.items():
            dock.setObjectName(name)
            dock.toggleViewAction().triggered.connect(partial(self._toggled, name))
        self.active = panes_for(None)
        self._state: ProfileState | None = None
        self._unmaximised: QByteArray | None = None  # the layout, while one pane fills the window
        self._layouts = ChainMap({}, services.settings.read().dock_layouts)  # this window's own, then the stored
        self._arrange()
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._mark_keyboard)

    def pane(self, name: str) -> Pane:
        if name not in self.panes:
            with self._services.jobs.painting():  # importing drops the GIL as often as a frame does
                self.panes[name] = made = PANES[name].make(self._services)
            if isinstance(made, OnDemandPane):
                self.docks[name].visibilityChanged.connect(made.catch_up)
            self.docks[name].setWidget(self.panes[name])
            if PANES[name].is_optional:
                self.panes[name].bind(self._state if name in self.active else None)
        return self.panes[name]

    @property
    def profiles(self) -> "ProfilesPane":
        return cast("ProfilesPane", self.pane("profiles"))

    @property
    def source(self) -> "SourcePane":
        return cast("SourcePane", self.pane("source"))

    @property
    def search(self) -> "SearchPane":
        return cast("SearchPane", self.pane("search"))

    @property
    def executions(self) -> "ExecutionsPane":
        return cast("ExecutionsPane", self.pane("executions"))

    @property
    def details(self) -> "DetailsPane":
        return cast("DetailsPane", self.pane("details"))

    @property
    def timeline(self) -> "TimelinePane":
        """Of two, the one that last had the keyboard."""
        if "timelines" in self.active:
            return cast("TimelinesPane", self.pane("timelines")).current
        return cast("TimelinePane", self.pane("timeline"))

    def bind(self, state: ProfileState | None) -> None:
        if before := self._state:
            before.inspection.event_inspected.disconnect(self._raise_instruction)
            before.selected_by_hand.disconnect(self._raise_hot_spots)
            before.predictions.wanted.disconnect(self._raise_what_if)
            before.code.source_wanted.disconnect(self._raise_source)
        wanted = panes_for(
            state.profile if state else None, state.comparing.before.profile if state and state.comparing else None
        )
        if wanted != self.active:
            self._note_layout()
        self._state = state
        if state:
            state.inspection.event_inspected.connect(self._raise_instruction)
            state.selected_by_hand.connect(self._raise_hot_spots)
            state.predictions.wanted.connect(self._raise_what_if)
            state.code.source_wanted.connect(self._raise_source)
        for name in dict.fromkeys([*self.active, *wanted]):
            if name in self.panes or not PANES[name].is_optional:
                self.pane(name).bind(state if name in wanted else None)
        if wanted != self.active:
            self.active = wanted
            self._arrange()

    def layouts_to_store(self) -> dict[str, str]:
        """Only those that this window has used. Another may have changed the rest."""
        self._note_layout()
        return dict(self._layouts.maps[0])

    def reset_layout(self) -> None:
        self._layouts[self._layout_key] = ""
        self._arrange()

    def toggle_maximised(self) -> None:
        """The pane that has the keyboard."""
        if self._unmaximised is not None:
            self._restore_size()
            return
        focused = self.window().focusWidget()
        name = next(
            (name for name in self.active if focused and self.docks[name].isAncestorOf(focused)), self.active[1]
        )
        self._unmaximised = self.saveState(_LAYOUT_VERSION)
        self.show_only(name)
        self._services.said.emit(_("F11 brings the other panes back"))

    def _restore_size(self) -> None:
        if self._unmaximised is not None:
            self.restoreState(self._unmaximised, _LAYOUT_VERSION)
            self._unmaximised = None
            self._services.said.emit("")

    def show_only(self, name: str) -> None:
        for other, dock in self.docks.items():
            dock.setVisible(other == name)

    def bring_up(self, name: str) -> Pane:
        """Returns the pane, which gets the keyboard."""
        pane, dock = self.pane(name), self.docks[name]
        if dock.isHidden():
            self._restore_size()
        dock.show()
        if layout := self.layout():
            layout.activate()  # a tab that has just been opened cannot be raised yet
        dock.raise_()
        pane.setFocus()
        return pane

    @Slot(QWidget, QWidget)
    def _mark_keyboard(self, _before: QWidget | None, now: QWidget | None) -> None:
        if now is None:  # another program has it, and the mark stays
            return
        for dock in self.docks.values():
            has_keyboard = dock.isAncestorOf(now)
            if has_keyboard != bool(dock.property("hasKeyboard")):
                dock.setProperty("hasKeyboard", has_keyboard)
                dock.style().polish(dock)
                dock.update()

    def _toggled(self, name: str, *_checked: bool) -> None:
        """PySide6 passes a partial the signal's argument in some releases, and not in others."""
        if self.docks[name].toggleViewAction().isChecked():
            self.bring_up(name)

    @property
    def _layout_key(self) -> str:
        """By the main panes only, so that a later release may add others."""
        places = (DockArea.MAIN, DockArea.BELOW, DockArea.BOTTOM)
        return "+".join(n for n in self.active if PANES[n].place in places and n not in _NOT_IN_LAYOUT_KEYS)

    def _note_layout(self) -> None:
        if self._state:
            layout = self._unmaximised or self.saveState(_LAYOUT_VERSION)
            self._layouts[self._layout_key] = bytes(layout.toBase64().data()).decode()

    def _arrange(self) -> None:
        self._start_page.setVisible(self._state is None)
        self._unmaximised = None
        self._place_docks()
        stored = QByteArray.fromBase64(self._layouts.get(self._layout_key, "").encode())
        if not self.restoreState(stored, _LAYOUT_VERSION):
            self._size_docks()
            QTimer.singleShot(0, self, self._size_docks)  # again, once the layout has settled
        else:
            self._place_newcomers(bytes(stored.data()))
        for name, dock in self.docks.items():
            dock.toggleViewAction().setVisible(name in self.active)
            if name not in self.active:
                dock.hide()
            elif not dock.isHidden():
                self.pane(name)

    def _place_newcomers(self, stored: bytes) -> None:
        """Panes that a stored layout does not name, or has closed because its profile had nothing for them."""
        for name in self.active:
            leader = self.docks["hotspots"] if name == "whatif" else self._leaders()[place_of(name, self.active)]
            is_unknown = name.encode("utf-16-be") not in stored
            if (is_unknown or (name in _NOT_IN_LAYOUT_KEYS and self.docks[name].isHidden())) and name != "profiles":
                on_top = [dock for dock in self.docks.values() if not dock.visibleRegion().isEmpty()]
                if leader is not self.docks[name] and not leader.isHidden():
                    self.tabifyDockWidget(leader, self.docks[name])
                self.docks[name].setVisible(not PANES[name].is_optional)
                for dock in (leader, *(dock for dock in on_top if dock is not self.docks[name])):
                    dock.raise_()
        if "findings" in self.active:
            self.docks["findings"].raise_()

    def _leaders(self) -> dict[DockArea, QDockWidget]:
        """The first dock of each place that has any."""
        return {place_of(name, self.active): self.docks[name] for name in reversed(self.active)}

    def _place_docks(self) -> None:
        for dock in self.docks.values():
            dock.setFloating(False)
            self.removeDockWidget(dock)
        leaders = self._leaders()
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, leaders[DockArea.LEFT])
        for beside, place, orientation in (
            (DockArea.LEFT, DockArea.BOTTOM, _DOWN),
            (DockArea.LEFT, DockArea.SIDE, _ACROSS),
            (DockArea.LEFT, DockArea.BELOW, _DOWN),
            (DockArea.LEFT, DockArea.MAIN, _ACROSS),
            (DockArea.SIDE, DockArea.SIDE_BELOW, _DOWN),
        ):
            if place in leaders:
                self.splitDockWidget(leaders[beside], leaders[place], orientation)
        for name in self.active:
            if (leader := leaders[place_of(name, self.active)]) is not self.docks[name]:
                self.tabifyDockWidget(leader, self.docks[name])
            self.docks[name].setVisible(not PANES[name].is_optional)
        for leader in leaders.values():
            leader.raise_()

    def _size_docks(self) -> None:
        metrics, width, height = self.fontMetrics(), self.width(), self.height()
        # A Chinese font has narrow digits under wide titles.
        character_px = max(metrics.horizontalAdvance("8"), round(metrics.height() * 0.46))
        is_traced = "timeline" in self.active
        side = min(max(_SIDE_CHARACTERS * character_px, width * 3 // 10), width * 45 // 100)
        side = (
            side * 3 // 4
            if "launches" in self.active and "findings" not in self.active
            else side
            if is_traced
            else side * 9 // 10
        )
        left = max((_PROFILES_CHARACTERS + (0 if self._state else 10)) * character_px, width // 9)
        top = height * 64 // 100
        if is_traced and "details" not in self.active and "names" not in self.active:
            code_px = _SOURCE_LINES * QFontMetrics(fixed_font(self.font())).height()
            source_px = code_px + 4 * metrics.height() + _SOURCE_MARGINS_PX
            top = max(height * 42 // 100, min(height * 54 // 100, height - source_px))
        if "application" in self.active:  # a few streams, above a long table
            top = height * (42 if "host" in self.active else 28) // 100
        if "changes" in self.active:
            side = min(max(_SIDE_CHARACTERS * character_px, width * 35 // 100), width * 45 // 100)
            top = height * 62 // 100
        side_top = top if "names" in self.active else height * (46 if "findings" in self.active else 44) // 100
        side_top = height * 64 // 100 if {"application", "launches"}.intersection(self.active) else side_top
        leaders = self._leaders()
        side = side if DockArea.SIDE in leaders else 0
        for orientation, sizes in (
            (_ACROSS, {DockArea.BELOW: width - side, DockArea.SIDE: side}),
            (_ACROSS, {DockArea.LEFT: left, DockArea.MAIN: width - side - left, DockArea.SIDE: side}),
            (_DOWN, {DockArea.MAIN: top, DockArea.BELOW: height - top}),
            (_DOWN, {DockArea.SIDE: side_top, DockArea.SIDE_BELOW: height - side_top}),
            (_DOWN, {DockArea.SIDE: top, DockArea.BOTTOM: height - top} if DockArea.BOTTOM in leaders else {}),
        ):
            present = {leaders[place]: size for place, size in sizes.items() if place in leaders}
            if present:
                self.resizeDocks(list(present), list(present.values()), orientation)

    def _raise_source(self) -> None:
        if "source" in self.active and self.docks["source"].visibleRegion().isEmpty():
            self.bring_up("source")

    def _raise_what_if(self) -> None:
        if "whatif" in self.active and self.docks["whatif"].visibleRegion().isEmpty():
            self.bring_up("whatif")

    def _raise_instruction(self) -> None:
        if "instruction" not in self.active:
            return
        if self._state and (self._state.inspection.picked or self._state.inspection.idleness):
            self.docks["instruction"].raise_()
        elif not self.docks["instruction"].visibleRegion().isEmpty():
            self._raise_hot_spots()

    def _raise_hot_spots(self) -> None:
        """With nothing selected, the summary comes back. In a layout where they share a place, the findings stay."""
        if "hotspots" not in self.active:
            return
        is_selected = self._state and self._state.selection != EVERYTHING
        if "findings" in self.active and self.docks["findings"] in self.tabifiedDockWidgets(self.docks["hotspots"]):
            self.docks["findings"].raise_()
        else:
            self.docks["hotspots" if is_selected or "findings" not in self.active else "summary"].raise_()
