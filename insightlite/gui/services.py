"""What every pane of a window shares, whichever profile is open."""

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtGui import QGuiApplication

from insightlite.analysis.attribution import LibraryRule
from insightlite.gui.jobs import Jobs
from insightlite.gui.theme import apply_theme, theme_named
from insightlite.support.settings import SettingsFile


class Services(QObject):
    appearance_changed = Signal()

    def __init__(self, settings: SettingsFile, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.jobs = Jobs(self)
        stored = settings.read()
        self.theme_choice = stored.theme
        self.theme = theme_named(stored.theme)
        self.prefers_cycles = stored.axis_unit == "cycles"
        self.library_rule = LibraryRule(stored.library_patterns)
        apply_theme(self.theme)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._update_theme)

    def choose_theme(self, name: str) -> None:
        self.theme_choice = name
        self.settings.update(theme=name)
        self._update_theme()

    def choose_cycles(self, prefers_cycles: bool) -> None:
        self.prefers_cycles = prefers_cycles
        self.settings.update(axis_unit="cycles" if prefers_cycles else "us")
        self.appearance_changed.emit()

    @Slot()
    def _update_theme(self) -> None:
        self.theme = theme_named(self.theme_choice)
        apply_theme(self.theme)
        self.appearance_changed.emit()
