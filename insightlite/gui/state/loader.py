"""Opening a profile on a QThread. Only the newest request is heard from."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QThread, Signal, Slot

from insightlite.gui.state.jobs import Jobs
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.catalog import load_table
from insightlite.readers.discovery.choice import comparable_run
from insightlite.readers.discovery.passed_over import warnings_about
from insightlite.readers.discovery.search import find_runs
from insightlite.support.errors import Cancelled, InputError


class _Request(NamedTuple):
    target: Path | Run
    one_kernel: bool  # a path with runs of several is refused
    clock_mhz: float | None


class _LoadThread(QThread):
    reported = Signal(object, str, object)  # this thread, the name of a Loader signal, its payload

    def __init__(self, request: _Request, context: LoadContext, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._request, self._context, self._jobs = request, context, jobs
        self.is_cancelled = False

    def run(self) -> None:
        context = replace(
            self._context,
            checkpoint=self._checkpoint,
            on_progress=lambda done, total: self._report("progressed", (done, total)),
            on_preview=self._preview,
        )
        from insightlite.history.reopening import load  # the window starts sooner without it

        try:
            (run, one_kernel, clock_mhz), table, notes = self._request, None, []
            if isinstance(run, Path):
                found = find_runs(run, self._checkpoint, context.on_progress)
                self._report("found", found)
                run = comparable_run(found) if one_kernel else found.newest
                notes = warnings_about(found.unreadable_since(run))
                if len(found.runs) > 1 and not one_kernel:
                    table = load_table(found.root, found.runs, context)
            profile = table or load(run, context)
            if clock_mhz and profile.retimed:
                profile = profile.with_clock(clock_mhz)
            if notes:  # the user expects the newest run, and must hear that this is not it
                profile = replace(profile, warnings=(*notes, *profile.warnings))
            profile.prepare()
            self._report("loaded", profile)
        except Cancelled:
            pass
        except Exception as error:
            self._report("failed", error)

    def _preview(self, profile: Profile) -> None:
        profile.prepare()
        self._report("previewed", profile)

    def _checkpoint(self) -> None:
        self._jobs.give_way()
        if self.is_cancelled:
            raise Cancelled

    def _report(self, signal: str, payload: object) -> None:
        self.reported.emit(self, signal, payload)


class Loader(QObject):
    found = Signal(object)  # Found
    progressed = Signal(object)  # bytes done, bytes in all
    previewed = Signal(object)  # Profile, without its timeline
    loaded = Signal(object)  # Profile
    failed = Signal(object)  # Exception

    def __init__(self, jobs: Jobs, context: LoadContext, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self.context = jobs, context
        self._current: _LoadThread | None = None
        self.threads: list[_LoadThread] = []  # with those that are cancelled but still winding down

    @property
    def is_loading(self) -> bool:
        return self._current is not None

    def start(self, target: Path | Run, one_kernel: bool = False, clock_mhz: float | None = None) -> None:
        self.cancel()
        request = _Request(target, one_kernel, clock_mhz)
        self._current = thread = _LoadThread(request, self.context, self._jobs, self)
        self.threads.append(thread)
        thread.reported.connect(self._relay)
        thread.finished.connect(self._reap)
        thread.start()

    def cancel(self) -> None:
        if self._current:
            self._current.is_cancelled = True
        self._current = None

    def shut_down(self) -> None:
        """Destroying a running QThread aborts the process, so each is waited for."""
        self.cancel()
        for thread in self.threads:
            thread.wait()

    @Slot(object, str, object)
    def _relay(self, thread: _LoadThread, signal: str, payload: Any) -> None:
        if thread is not self._current:
            return
        if signal in ("loaded", "failed"):
            self._current = None
        getattr(self, signal).emit(payload)
        if signal == "failed" and not isinstance(payload, InputError):
            raise payload  # a fault of ours: the exception hook reports it

    @Slot()
    def _reap(self) -> None:
        thread = self.sender()
        if isinstance(thread, _LoadThread):
            thread.wait()
            self.threads.remove(thread)
            thread.deleteLater()
