"""Which profile the window shows. A load that fails or is cancelled leaves the open one as it was."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from insightlite.gui.loader import Loader
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.model.profile import Profile, Run
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery import Found
from insightlite.support.errors import InputError
from insightlite.support.i18n import _

_MAX_RECENT = 10


class Session(QObject):
    shown_changed = Signal()
    clock_changed = Signal()
    load_started = Signal(str)  # the name of what is being opened
    load_ended = Signal(str)  # a remark for the status bar
    refused = Signal(str)

    def __init__(self, services: Services, context: LoadContext, parent: QObject) -> None:
        super().__init__(parent)
        self._services = services
        self.opened: ProfileState | None = None
        self._preview: ProfileState | None = None
        self._clock_mhz: float | None = None
        self._remark = ""
        self.loader = Loader(services.jobs, context, self)
        self.loader.found.connect(self._note_choice)
        self.loader.previewed.connect(self._show_preview)
        self.loader.loaded.connect(self._finish)
        self.loader.failed.connect(self._fail)

    @property
    def shown(self) -> ProfileState | None:
        return self._preview or self.opened

    def open(self, target: Path | Run, clock_mhz: float | None = None) -> None:
        self._drop_preview()
        self._clock_mhz, self._remark = clock_mhz, ""
        self.loader.start(target)
        self.load_started.emit(target.name)

    def cancel(self) -> None:
        if self.loader.is_loading:
            self.loader.cancel()
            self._drop_preview()
            self.load_ended.emit(_("Cancelled"))

    def show(self, profile: Profile | None) -> None:
        before, preview = self.opened, self._preview
        self.opened = ProfileState(profile, self._services) if profile else None
        self._preview = None
        if self.opened:
            self.opened.clock_changed.connect(self.clock_changed)
            self.opened.focused_line = preview.focused_line if preview else None
        self.shown_changed.emit()
        if before:
            before.close()

    def close_profile(self) -> None:
        self.cancel()
        self.show(None)

    def _note_choice(self, found: Found) -> None:
        if len(found.runs) > 1:
            message = _("Opened the newest of {count} runs. Double-click another in Profiles.")
            self._remark = message.format(count=len(found.runs))

    def _show_preview(self, profile: Profile) -> None:
        if profile.code.sources and profile.code.line_table:
            self._preview = ProfileState(profile, self._services)
            self.shown_changed.emit()

    def _drop_preview(self) -> None:
        if self._preview:
            self._preview = None
            self.shown_changed.emit()

    def _finish(self, profile: Profile) -> None:
        settings = self._services.settings
        recent = dict.fromkeys([str(profile.run.path), *settings.read().recent])
        settings.update(recent=tuple(recent)[:_MAX_RECENT])
        self.show(profile)
        if self._clock_mhz and self.opened:
            self.opened.set_clock(self._clock_mhz)
        self.load_ended.emit(self._remark)

    def _fail(self, error: Exception) -> None:
        self._drop_preview()
        self.load_ended.emit("")
        if isinstance(error, InputError):
            self.refused.emit(str(error))
