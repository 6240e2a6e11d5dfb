"""Work that may pass 50 ms runs here, off the GUI thread. A newer request voids an older one."""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Qt, Signal, Slot

from insightlite.support.errors import Cancelled

Result = TypeVar("Result")
Checkpoint = Callable[[], None]

_THREADS = 4
_LONGEST_PAUSE_S = 0.05


class _Job(NamedTuple):
    channel: Hashable
    voided: threading.Event
    on_done: Callable[[Any], None]


class Jobs(QObject):
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(_THREADS, thread_name_prefix="job")
        self._current: dict[Hashable, _Job] = {}
        self._is_shut_down = False
        self._not_painting = threading.Event()
        self._not_painting.set()
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._current

    def start(self, channel: Hashable, work: Callable[[Checkpoint], Result], on_done: Callable[[Result], None]) -> None:
        """`work` must not touch widgets; `on_done` runs on the GUI thread, unless the job was voided."""
        if self._is_shut_down:
            return
        self.cancel(channel)
        job = self._current[channel] = _Job(channel, threading.Event(), on_done)

        def checkpoint() -> None:
            self.give_way()
            if job.voided.is_set():
                raise Cancelled

        def run() -> Result:
            checkpoint()
            return work(checkpoint)

        self._pool.submit(run).add_done_callback(lambda future: self._finished.emit(job, future))

    def cancel(self, channel: Hashable) -> None:
        if job := self._current.pop(channel, None):
            job.voided.set()

    def shut_down(self) -> None:
        self._is_shut_down = True
        for channel in list(self._current):
            self.cancel(channel)
        self._pool.shutdown()

    @contextlib.contextmanager
    def painting(self) -> Iterator[None]:
        """A frame makes hundreds of calls that drop the GIL, and would wait for a busy thread after each."""
        self._not_painting.clear()
        try:
            yield
        finally:
            self._not_painting.set()

    def give_way(self) -> None:
        """Pauses a background thread while a frame is painted."""
        self._not_painting.wait(_LONGEST_PAUSE_S)

    @Slot(object, object)
    def _deliver(self, job: _Job, future: Future[Any]) -> None:
        if not job.voided.is_set():
            del self._current[job.channel]
            job.on_done(future.result())  # a failure is raised here, where the exception hook reports it
