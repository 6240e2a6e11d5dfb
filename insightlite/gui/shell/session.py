"""Which profiles are open, and which is shown. A load that fails or is cancelled leaves them as they were."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.rules.finding import Finding
from insightlite.gui.state.loader import Loader
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.model.profile import ClockSource, Profile
from insightlite.model.run import Run, collectors_folder
from insightlite.model.selection import EVERYTHING
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.search import Found
from insightlite.support.errors import MISSING, InputError
from insightlite.support.i18n import _
from insightlite.wording.phrases import run_title

_MAX_RECENT = 10
_MAX_OPEN = 8  # beyond that, the one that was looked at longest ago is closed


class Session(QObject):
    shown_changed = Signal()
    clock_changed = Signal()
    compared = Signal()
    load_started = Signal(str)  # the name of what is being opened
    load_ended = Signal(str)  # a remark for the status bar
    refused = Signal(str)

    def __init__(self, services: Services, context: LoadContext, parent: QObject) -> None:
        super().__init__(parent)
        self._services, services.load_context, services.watching.context = services, context, context
        self.states: list[ProfileState] = []
        self._by_use: list[ProfileState] = []  # the current one last
        self.opened: ProfileState | None = None
        self._preview: ProfileState | None = None
        self._clock_mhz: float | None = None
        self._remark = ""
        self._then: Callable[[ProfileState], None] | None = None  # what the load under way is for
        self._fallback: Profile | None = None  # what is shown if that load fails: its file may be gone by now
        self._if_missing: Callable[[], None] | None = None  # what is done instead if its path is gone
        self.baseline: ProfileState | None = None
        self.is_baseline_pinned = False  # the user set it as such, so it stays while new runs come
        self.shows_comparison = True  # whenever there is a baseline, and another run is shown
        self.loader = Loader(services.jobs, context, self)
        self.loader.found.connect(self._note_choice)
        self.loader.previewed.connect(self._show_preview)
        self.loader.loaded.connect(self._finish)
        self.loader.failed.connect(self._fail)
        services.watching.is_loading = lambda: self.loader.is_loading
        services.pair_requested.connect(self.compare)
        services.evidence_requested.connect(self.show_evidence)
        services.partner_requested.connect(lambda run: self.opened and self.opened.pairing.choose(run))
        services.code_choices_changed.connect(self._apply_code_choices)

    @property
    def shown(self) -> ProfileState | None:
        return self._preview or self.opened

    def open(
        self,
        target: Path | Run,
        clock_mhz: float | None = None,
        then: Callable[[ProfileState], None] | None = None,
        one_kernel: bool = False,
    ) -> None:
        self._drop_preview()
        self._clock_mhz, self._remark, self._then, self._fallback = clock_mhz, "", then, None
        self._if_missing = None
        self.loader.start(target, one_kernel, clock_mhz)
        self.load_started.emit(run_title(target) if isinstance(target, Run) else "/".join(target.parts[-2:]))

    def go_to(self, target: Path | Run) -> None:
        """Opens it, unless it is open already."""
        if isinstance(target, Run) and (state := self._state_of(target)):
            self.switch_to(state)
        else:
            self.open(target)

    def set_baseline(self, state: ProfileState | None, shown: ProfileState | None = None, pins: bool = False) -> None:
        self.baseline, self.shows_comparison, self.is_baseline_pinned = state, True, pins
        self._make_current(shown or self.opened)

    def choose_baseline(self, target: Path | Run) -> None:
        """The run that is shown stays, now beside it."""
        shown = self.opened
        self._get(target, lambda state: self.set_baseline(state, shown if shown in self.states else None, pins=True))

    def compare(self, before: Path | Run, after: Path | Run, by_age: bool = False) -> None:
        def pair(first: ProfileState, second: ProfileState) -> None:
            is_swapped = by_age and first.profile.run.recorded_at > second.profile.run.recorded_at
            if first.profile.run.identity == second.profile.run.identity:
                self.compare_with_itself()
            elif first in self.states:
                self.set_baseline(*((second, first) if is_swapped else (first, second)))

        self._get(before, lambda first: self._get(after, partial(pair, first)))

    def compare_with_itself(self) -> None:
        self.baseline, self.shows_comparison = self.opened, True
        self._make_current(self.opened, even_with_itself=True)

    def swap(self) -> None:
        self.set_baseline(self.opened, self.baseline)

    def toggle_comparison(self) -> None:
        self.shows_comparison = not self.shows_comparison
        self._make_current(self.opened)

    def _get(self, target: Path | Run, then: Callable[[ProfileState], None]) -> None:
        if isinstance(target, Run) and (state := self._state_of(target)):
            self.cancel()
            then(state)
        else:
            self.open(target, then=then, one_kernel=True)

    def set_clock(self, mhz: float | None) -> None:
        """None goes back to the profile's own. A file that counts ticks is read again."""
        if self.opened and self.opened.profile.retimed:
            self.open(self.opened.profile.run, mhz)
        elif self.opened:
            self.opened.set_clock(mhz)

    def reopen_as(self, other: "Session") -> None:
        """The same tabs, selections, baseline and shown run."""
        wanted, reopened = list(other.states), {}

        def go_on(done: ProfileState | None) -> None:
            if done:
                was = wanted.pop(0)
                reopened[was] = done
                if was.pairing.partner:
                    done.pairing.adopt(was.pairing.partner)
                # The file may have been replaced since, and a selection counts lanes.
                if was.selection != EVERYTHING and _lanes(was) == _lanes(done):
                    done.select(was.selection, by_hand=False)
            if wanted:
                run, clock = wanted[0].profile.run, wanted[0].profile.clock
                self.open(
                    run if run.format else run.shown(),
                    clock.mhz if clock and clock.source is ClockSource.USER else None,
                    go_on,
                )
                self._fallback = wanted[0].profile
            elif other.opened:
                self.baseline, self.shows_comparison = (
                    reopened[other.baseline] if other.baseline else None,
                    other.shows_comparison,
                )
                self._make_current(reopened[other.opened])

        go_on(None)

    def show_evidence(self, profile: Profile, finding: Finding) -> None:
        """In another run, which is in memory already."""
        self.cancel()
        if state := self._state_of(profile.run):
            self._make_current(state)
        else:
            self.show(profile)
        if self.opened:
            self.opened.show_evidence(finding)
            self.opened.code.source_wanted.emit()

    def reload(self) -> None:
        """If the collector's folder is gone, the newest run in its place opens, with this one as the baseline."""
        if (old := self.opened) is None:
            return
        path = old.profile.run.shown()
        collected = collectors_folder(path)
        if old.profile.run.record is not None:
            self.open(old.profile.run)
        elif collected is None or old.profile.run.archive or collected.exists():
            self.open(path)
        else:  # only the server knows whether it is gone there
            instead = partial(self.open, collected.parent, then=partial(self._replace_deleted, old), one_kernel=True)
            self.open(path)
            self._if_missing = instead

    def _replace_deleted(self, old: ProfileState, new: ProfileState) -> None:
        """Only a later run replaces it, and a baseline that the user chose stays."""
        is_later = new.profile.run.recorded_at >= old.profile.run.recorded_at
        if is_later and self.baseline is None and old in self.states:
            self.set_baseline(old, new)

    def switch_to(self, state: ProfileState | None) -> None:
        self.cancel()
        self._make_current(state)

    def step(self, direction: int) -> None:
        if self.opened:
            self.switch_to(self.states[(self.states.index(self.opened) + direction) % len(self.states)])

    def cancel(self, by_user: bool = False) -> None:
        if self.loader.is_loading:
            self.loader.cancel()
            self._services.watching.is_held = by_user
            self._drop_preview()
            self.load_ended.emit(_("Cancelled"))

    def show(self, profile: Profile) -> None:
        self._make_current(self.add(profile))

    def show_beside(self, before: ProfileState | None, after: ProfileState, closed: ProfileState | None) -> None:
        """The next round. Whether the comparison is shown stays as the user had it."""
        self.shows_comparison = self.shows_comparison or self.baseline is None
        self.is_baseline_pinned = self.is_baseline_pinned and before is self.baseline
        self.baseline = before
        if closed and closed in self.states and closed not in (before, after):
            self._forget(closed)
        self._make_current(after)

    def add(self, profile: Profile, analysis: Analysis | None = None) -> ProfileState:
        """As an open profile, which the caller is about to show."""
        if (replaced := self._state_of(profile.run)) and replaced.profile.timeline:
            replaced.viewpoint.save()  # so that the new one starts from it
        state = ProfileState(profile, self._services, analysis)
        state.clock_changed.connect(self.clock_changed)
        state.pairing.refused.connect(self.refused)
        state.pairing.paired.connect(self._pair_back)
        if partner := next((other for other in self.states if other.pairing.is_with(profile.run)), None):
            state.pairing.adopt(partner.profile)
        elif profile.run.record is None:
            state.pairing.look_beside()
        state.code.line = self._preview.code.line if self._preview else None
        self._preview = None
        self.states.insert(self.states.index(replaced) if replaced else len(self.states), state)
        if dropped := replaced or (
            next(s for s in self._by_use if s is not self.baseline) if len(self.states) > _MAX_OPEN else None
        ):
            self.baseline = state if dropped is self.baseline else self.baseline
            self._forget(dropped)
        self._by_use.append(state)
        return state

    def close_profile(self, state: ProfileState | None = None) -> None:
        if state := state or self.opened:
            self._forget(state)
        self.switch_to(self._by_use[-1] if self._by_use else None)

    def _state_of(self, run: Run) -> ProfileState | None:
        return next((s for s in self.states if s.profile.run.identity == run.identity), None)

    def _make_current(self, state: ProfileState | None, even_with_itself: bool = False) -> None:
        if self.opened and self.opened.profile.timeline:
            self.opened.viewpoint.save()
        if self.opened and (ended := self.opened.comparing):  # it lives on until the panes have let go of it
            ended.close()
            self.opened.comparing = None
        if state and self.baseline and (self.baseline is not state or even_with_itself) and self.shows_comparison:
            from insightlite.gui.state.comparing import Comparing  # the window starts sooner without it

            state.comparing = Comparing(self.baseline, state, self._services)
            state.comparing.compared.connect(self.compared)
            state.comparing.side_changed.connect(self.compared)
        self.opened = state
        self._services.open_runs = [run for each in self.states for run in each.profile.runs]
        self._by_use = [other for other in self._by_use if other is not state] + ([state] if state else [])
        self.shown_changed.emit()

    def _forget(self, state: ProfileState) -> None:
        self.baseline = None if state is self.baseline else self.baseline
        self.states.remove(state)
        self._by_use.remove(state)
        state.close()

    def _pair_back(self) -> None:
        """A pairing holds, or is undone, for both of its runs."""
        for state in (state for state in self.states if state.pairing is self.sender()):
            for other in self.states:
                if state.pairing.is_with(other.profile.run) and not other.pairing.is_with(state.profile.run):
                    other.pairing.adopt(state.profile)
                elif state.pairing.partner is None and other.pairing.is_with(state.profile.run):
                    other.pairing.clear()

    def _apply_code_choices(self) -> None:
        for state in self.states:
            state.apply_code_choices()
        if self.opened and self.opened.comparing:
            self.opened.comparing.start()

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
        settings, path = self._services.settings, str(profile.run.shown())
        if profile.run.record is None:
            settings.change(lambda old: {"recent": list(dict.fromkeys([path, *old.recent]))[:_MAX_RECENT]})
        self.show(profile)
        if self.opened and profile.run.record is None and not self._clock_mhz:
            self._services.watching.offer(self.opened.analysis)
        if self._clock_mhz and self.opened and not profile.retimed:
            self.opened.set_clock(self._clock_mhz)
        self.load_ended.emit("" if profile.launches and profile.launches.runs else self._remark)
        then, self._then = self._then, None
        if then and self.opened:
            then(self.opened)

    def _fail(self, error: Exception) -> None:
        self._drop_preview()
        if self._fallback:
            self._finish(self._fallback)
            return
        if self._if_missing and isinstance(error, InputError) and error.code == MISSING:
            self._if_missing()
            return
        self.load_ended.emit("")
        if isinstance(error, InputError):
            self.refused.emit(str(error))


def _lanes(state: ProfileState) -> int:
    return len(state.profile.timeline.lanes) if state.profile.timeline else 0
