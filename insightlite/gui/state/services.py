"""What every pane of a window shares, whichever profile is open."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Signal, Slot
from PySide6.QtGui import QGuiApplication

from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.gui.state.jobs import Jobs
from insightlite.gui.state.watching import Watching
from insightlite.gui.theme import apply_theme, theme_named
from insightlite.model.run import Run
from insightlite.readers.context import LoadContext
from insightlite.support.i18n import _
from insightlite.support.settings import SettingsFile


class Services(QObject):
    appearance_changed = Signal()
    # What a pane asks of the window.
    run_requested = Signal(object)  # a Run, or a Path to search
    baseline_requested = Signal(object)  # a Run
    partner_requested = Signal(object)  # a Run
    evidence_requested = Signal(object, object)  # a Profile, and one of its Findings
    series_requested = Signal(object)  # paths, or Runs
    pair_requested = Signal(object, object)  # the Runs before and after
    action_requested = Signal(str)
    said = Signal(str)
    work_changed = Signal()
    code_choices_changed = Signal()
    language_chosen = Signal(str)

    def __init__(self, settings: SettingsFile, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.jobs = Jobs(self)
        self.load_context = LoadContext()
        self._export_folder: Path | None = None
        self.work: dict[Path, str] = {}  # the files being written, each by a job of that channel
        self._after_work: Callable[[], object] | None = None
        self.open_runs: list[Run] = []  # nothing that is saved may replace their files
        settings.on_problem = self.said.emit
        stored = settings.read()
        self.theme_choice, self.language_choice = stored.theme, stored.language
        self.theme = theme_named(stored.theme)
        self.prefers_cycles = stored.axis_unit == "cycles"
        self.shows_path = stored.shows_path
        self.code_choices = CodeChoices.of(stored)
        self.watching = Watching(self.jobs, settings.is_kept, self)
        self.watching.follows, self.watching.choices = stored.follows, self.code_choices
        self.code_choices_changed.connect(self._tell_watchers)
        apply_theme(self.theme)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._update_theme)

    @property
    def export_folder(self) -> Path:
        documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
        return self._export_folder or (documents if documents.is_dir() else Path.home())

    def begin_work(self, path: Path, text: str) -> None:
        self.work[path] = text
        self.work_changed.emit()

    def end_work(self, path: Path, is_saved: bool = False) -> None:
        if not is_saved:
            self._after_work = None
        self.jobs.cancel(path)
        self.work.pop(path, None)
        self.work_changed.emit()

    def after_work(self, then: Callable[[], object]) -> None:
        """Once every file is saved. If one fails or is cancelled, it is not called, so that the user sees that."""
        self._after_work = then
        self._go_on_if_idle()

    def _go_on_if_idle(self) -> None:
        if not self.work and (then := self._after_work):
            self._after_work = None
            then()

    def saved(self, path: Path) -> None:
        self.end_work(path, is_saved=True)
        self._export_folder = path.parent
        self.said.emit(_("Saved {file}").format(file=path))
        self._go_on_if_idle()

    def choose_owner(self, place: str, owner: str | None) -> None:
        """Of a file or a folder. With no owner, the choice is forgotten."""
        self.settings.change(lambda old: {"code_owners": CodeChoices.of(old).with_owner(place, owner).owners})
        self.code_choices = self.code_choices.with_owner(place, owner)
        self.code_choices_changed.emit()

    def choose_library_patterns(self, patterns: tuple[str, ...]) -> None:
        self.settings.update(library_patterns=patterns or None)
        self.code_choices = replace(self.code_choices, library_patterns=patterns)
        self.code_choices_changed.emit()

    def choose_theme(self, name: str) -> None:
        self.theme_choice = name
        self.settings.update(theme=name)
        self._update_theme()

    def choose_cycles(self, prefers_cycles: bool) -> None:
        self.prefers_cycles = prefers_cycles
        self.settings.update(axis_unit="cycles" if prefers_cycles else "us")
        self.appearance_changed.emit()

    def toggle_path(self) -> None:
        self.shows_path = not self.shows_path
        self.settings.update(shows_path=self.shows_path)
        self.appearance_changed.emit()

    def toggle_follow(self) -> None:
        self.watching.follows = not self.watching.follows
        self.settings.update(follows=self.watching.follows)
        self.watching.follow_changed.emit()
        self.watching.wake()

    @Slot()
    def _tell_watchers(self) -> None:
        self.watching.choices = self.code_choices

    @Slot()
    def _update_theme(self) -> None:
        self.theme = theme_named(self.theme_choice)
        apply_theme(self.theme)
        self.appearance_changed.emit()
