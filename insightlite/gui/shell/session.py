"""Which profiles are open, and which is shown. A load that fails or is cancelled leaves them as they were."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from insightlite.gui.loader import Loader
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.output.phrases import run_title
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery import Found
from insightlite.support.errors import InputError
from insightlite.support.i18n import _

_MAX_RECENT = 10
_MAX_OPEN = 8  # beyond that, the one that was looked at longest ago is closed


class Session(QObject):
    shown_changed = Signal()
    clock_changed = Signal()
    load_started = Signal(str)  # the name of what is being opened
    load_ended = Signal(str)  # a remark for the status bar
    refused = Signal(str)

    def __init__(self, services: Services, context: LoadContext, parent: QObject) -> None:
        super().__init__(parent)
        self._services = services
        self.states: list[ProfileState] = []
        self._by_use: list[ProfileState] = []  # the current one last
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
        self.load_started.emit(run_title(target) if isinstance(target, Run) else "/".join(target.parts[-2:]))

    def go_to(self, target: Path | Run) -> None:
        """Opens it, unless it is open already."""
        if isinstance(target, Run) and (state := self._state_of(target)):
            self.switch_to(state)
        else:
            self.open(target)

    def reload(self) -> None:
        if self.opened:
            self.open(self.opened.profile.run.path)

    def switch_to(self, state: ProfileState | None) -> None:
        self.cancel()
        self._make_current(state)

    def step(self, direction: int) -> None:
        if self.opened:
            self.switch_to(self.states[(self.states.index(self.opened) + direction) % len(self.states)])

    def cancel(self) -> None:
        if self.loader.is_loading:
            self.loader.cancel()
            self._drop_preview()
            self.load_ended.emit(_("Cancelled"))

    def show(self, profile: Profile) -> None:
        if (replaced := self._state_of(profile.run)) and replaced.profile.timeline:
            replaced.viewpoint.save()  # so that the new one starts from it
        state = ProfileState(profile, self._services)
        state.clock_changed.connect(self.clock_changed)
        state.focused_line = self._preview.focused_line if self._preview else None
        self._preview = None
        self.states.insert(self.states.index(replaced) if replaced else len(self.states), state)
        if dropped := replaced or (self._by_use[0] if len(self.states) > _MAX_OPEN else None):
            self._forget(dropped)
        self._make_current(state)

    def close_profile(self, state: ProfileState | None = None) -> None:
        if state := state or self.opened:
            self._forget(state)
        self.switch_to(self._by_use[-1] if self._by_use else None)

    def _state_of(self, run: Run) -> ProfileState | None:
        return next((s for s in self.states if (s.profile.run.path, s.profile.run.kind) == (run.path, run.kind)), None)

    def _make_current(self, state: ProfileState | None) -> None:
        if self.opened and self.opened.profile.timeline:
            self.opened.viewpoint.save()
        self.opened = state
        self._by_use = [other for other in self._by_use if other is not state] + ([state] if state else [])
        self.shown_changed.emit()

    def _forget(self, state: ProfileState) -> None:
        self.states.remove(state)
        self._by_use.remove(state)
        state.close()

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
        self.load_ended.emit("" if profile.launches and profile.launches.runs else self._remark)

    def _fail(self, error: Exception) -> None:
        self._drop_preview()
        self.load_ended.emit("")
        if isinstance(error, InputError):
            self.refused.emit(str(error))
