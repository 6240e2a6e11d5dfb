"""Watching the folders in Profiles, each on a thread of its own, so that a slow server holds up no other."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, Signal, Slot

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.gui.state.jobs import Jobs
from insightlite.readers.context import LoadContext
from insightlite.support.errors import LOGIN_REFUSED, Cancelled, InputError
from insightlite.support.i18n import _

if TYPE_CHECKING:
    from insightlite.history.lookout import Known, Lookout

_RETRY_AFTER_S = 10.0


class Watching(QObject):
    arrived = Signal(object)  # a list of Arrivals
    failed_runs_came = Signal(object)  # a list of PassedOver
    listed = Signal(object, object)  # a root, and its Found; None while there is no such folder
    changed = Signal()  # `known` or `troubles`
    follow_changed = Signal()
    reported = Signal(object, str, object)  # from a watcher: itself, what about, and the payload

    def __init__(self, jobs: Jobs, is_enabled: bool, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs, self._is_enabled = jobs, is_enabled
        self.known: dict[Path, Known] = {}
        self.troubles: dict[Path, str] = {}  # why a folder is not being watched just now
        # The watchers read these.
        self.context, self.choices, self.follows = LoadContext(), CodeChoices(), False
        self.wanted_whole: Path | None = None  # the root whose every run is to be read
        self.is_held = False  # the user has cancelled a load, which the history must not fetch after all
        self.is_loading: Callable[[], bool] = lambda: False
        self._watchers: dict[Path, _Watcher] = {}
        self._stopped: list[_Watcher] = []
        self.reported.connect(self._take, Qt.ConnectionType.QueuedConnection)

    @property
    def roots(self) -> list[Path]:
        return list(dict.fromkeys([*self._watchers, *self.known]))

    def watch(self, root: Path) -> None:
        """One that has given up starts again."""
        if (watcher := self._watchers.get(root)) and watcher.is_alive():
            watcher.woken.set()
        elif self._is_enabled:
            self._watchers[root] = watcher = _Watcher(root, self)
            watcher.start()
            self.troubles.pop(root, None)
            self.changed.emit()

    def unwatch(self, root: Path) -> None:
        if watcher := self._watchers.pop(root, None):
            watcher.stop()
            self._stopped = [each for each in (*self._stopped, watcher) if each.is_alive()]
            self.known.pop(root, None)
            self.troubles.pop(root, None)
            self.changed.emit()

    def offer(self, analysis: Analysis) -> None:
        """An opened run goes into the history without being read again."""
        self.is_held = False
        for watcher in self._watchers.values():
            watcher.offered.append(analysis)
        self.wake()

    def wake(self) -> None:
        for watcher in self._watchers.values():
            watcher.woken.set()

    def shut_down(self) -> None:
        self._is_enabled = False
        watchers, self._watchers = [*self._watchers.values(), *self._stopped], {}
        for watcher in watchers:
            watcher.stop()
        for watcher in watchers:
            watcher.join(_RETRY_AFTER_S)  # a network drive that hangs must not keep the program alive

    @Slot(object, str, object)
    def _take(self, watcher: "_Watcher", about: str, payload: Any) -> None:
        root = watcher.root
        if self._watchers.get(root) is not watcher:
            return
        if about == "fault":
            raise payload  # a fault of ours: the exception hook reports it
        if about == "listed":
            self.listed.emit(root, payload)
        elif about == "known":
            self.known[root] = payload
            self.changed.emit()
        elif about == "trouble":
            self.troubles[root] = payload
            self.changed.emit()
        else:
            getattr(self, about).emit(payload)


class _Watcher(threading.Thread):
    def __init__(self, root: Path, owner: Watching) -> None:
        super().__init__(name="watch", daemon=True)
        self.root, self._owner = root, owner
        self.woken = threading.Event()
        self.offered: deque[Analysis] = deque(maxlen=2)  # a run and its baseline
        self._is_cancelled = False
        self._next_look = 0.0
        self._has_baseline = False

    def stop(self) -> None:
        self._is_cancelled = True
        self.woken.set()

    def run(self) -> None:
        # The window starts sooner without these.
        from insightlite.history.keeper import Keeper
        from insightlite.history.lookout import Lookout
        from insightlite.history.store import HistoryStore

        lookout, trouble = Lookout(self.root, Keeper(HistoryStore.of_user(), self._owner.choices)), ""
        while not self._is_cancelled:
            self.woken.clear()
            try:
                pause_s = self._step(lookout)
                if trouble:
                    self._report("trouble", trouble := "")
            except Cancelled:
                return
            except InputError as error:
                if error.code == LOGIN_REFUSED:  # trying on could lock the user's account
                    self._report("trouble", _("Not watched: {cause}").format(cause=error))
                    return
                self._report("trouble", trouble := _("{cause}. Trying again.").format(cause=error))
                pause_s = _RETRY_AFTER_S
            except Exception as error:
                self._report("fault", error)
                return
            self.woken.wait(pause_s)

    def _step(self, lookout: "Lookout") -> float:
        """Returns how long to pause. New runs come first, and earlier ones only while the user waits for nothing."""
        owner, watch = self._owner, lookout.watch
        context, lookout.keeper.choices = replace(owner.context, checkpoint=self._checkpoint), owner.choices
        if time.monotonic() >= self._next_look:
            self._look(lookout, context)
        self._tell_known(lookout, context)
        has_read = False
        if owner.jobs.is_idle and not owner.is_loading():
            while self.offered:
                lookout.keep(self.offered.popleft(), context)
            if owner.follows and not (self._has_baseline or owner.is_held):
                watch.keep_newest(context)
                self._has_baseline = True
            has_read = self._read_earlier(lookout, context)
            self._tell_known(lookout, context)
        return 0 if has_read else min(1.0, max(0, self._next_look - time.monotonic()))

    def _read_earlier(self, lookout: "Lookout", context: LoadContext) -> bool:
        """It stops when the user opens a run, or closes the history."""
        owner, wants_all = self._owner, self._owner.wanted_whole == self.root

        def checkpoint() -> None:
            self._checkpoint()
            if owner.is_loading() or (wants_all and owner.wanted_whole != self.root):
                raise Cancelled

        with contextlib.suppress(Cancelled):
            return lookout.read_earlier(replace(context, checkpoint=checkpoint), wants_all and not owner.is_held)
        return False

    def _look(self, lookout: "Lookout", context: LoadContext) -> None:
        watch, was_there = lookout.watch, lookout.watch.survey is not None
        is_first, news = not self._next_look, watch.look(context)
        self._next_look = time.monotonic() + watch.pause_s
        if news.arrivals:
            self._report("arrived", news.arrivals)
        if news.unreadable:
            self._report("failed_runs_came", news.unreadable)
        if news or (was_there != (watch.survey is not None) and not is_first):
            self._tell_known(lookout, context)
            self._report("listed", lookout.listing(context))

    def _tell_known(self, lookout: "Lookout", context: LoadContext) -> None:
        if lookout.refresh(context):
            self._report("known", lookout.known)

    def _checkpoint(self) -> None:
        self._owner.jobs.give_way()
        if self._is_cancelled:
            raise Cancelled

    def _report(self, about: str, payload: object) -> None:
        if not self._is_cancelled:
            self._owner.reported.emit(self, about, payload)
