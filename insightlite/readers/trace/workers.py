"""Threads and processes that parse segments.

The processes are plain subprocesses. multiprocessing would import the caller's main module again in each of them,
which breaks scripts that have no `__main__` guard.
"""

import contextlib
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from insightlite.readers.trace.segments import Job, Segment, SegmentParser
from insightlite.readers.trace.store import FolderStore
from insightlite.support.errors import Cancelled
from insightlite.support.i18n import language

# The path is replaced, not extended: `-c` puts the current folder first, and that may be anybody's.
_START = (
    "import sys; sys.path[:] = sys.argv[3:]; from insightlite.readers.trace.workers import serve; serve(*sys.argv[1:3])"
)
_NICENESS = 10  # the window must get a processor when it wants one
_POLL_S, _FEEDER_ENDS_IN_S = 0.02, 1


def serve(name: str, folder: str) -> None:
    """A worker's life: jobs in, segments out, until the parent closes the pipe or dies."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    gc.disable()
    parser = SegmentParser(name, FolderStore(Path(folder)))
    with contextlib.suppress(EOFError):
        while True:
            pickle.dump(parser.parse(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()


def parse_on_threads(
    jobs: Sequence[Job], store: FolderStore, count: int, checkpoint: Callable[[], None]
) -> Generator[Segment, None, None]:
    """Segments in the order of the file, so each parser's shapes come in the order of their numbers."""
    own, is_over = threading.local(), threading.Event()

    def go_on() -> None:
        checkpoint()
        if is_over.is_set():
            raise Cancelled

    def parse(job: Job) -> Segment:
        if not hasattr(own, "parser"):
            own.parser = SegmentParser(threading.current_thread().name, store)
        segment: Segment = own.parser.parse(job, go_on)
        return segment

    with ThreadPoolExecutor(count, "scan") as pool:
        try:
            yield from pool.map(parse, jobs)
        finally:
            is_over.set()


def parse_in_workers(
    jobs: Sequence[Job], folder: Path, count: int, checkpoint: Callable[[], None]
) -> Generator[Segment, None, None]:
    """Segments as they finish. Jobs of workers that die or do not start are left out, for the caller."""
    waiting: queue.SimpleQueue[Job] = queue.SimpleQueue()
    finished: queue.SimpleQueue[Segment | None] = queue.SimpleQueue()
    for job in jobs:
        waiting.put(job)
    workers: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []
    try:
        for index in range(count):
            with contextlib.suppress(OSError):
                process = _start(f"worker{index}", folder)
                feeder = threading.Thread(target=_feed, args=(process, waiting, finished), daemon=True)
                workers.append((process, feeder))
                feeder.start()
        running = len(workers)
        while running:
            checkpoint()
            try:
                segment = finished.get(timeout=_POLL_S)
            except queue.Empty:
                continue
            if segment is None:
                running -= 1
            else:
                yield segment
    finally:
        for process, _ in workers:
            process.kill()
        for process, feeder in workers:
            feeder.join(_FEEDER_ENDS_IN_S)
            if not feeder.is_alive():  # else something else holds the pipe, such as a console's host on Windows
                with contextlib.suppress(OSError), process:  # closes its pipes
                    pass
            process.wait()


def _start(name: str, folder: Path) -> "subprocess.Popen[bytes]":
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    package_parent = str(Path(__file__).parents[3])
    command = [sys.executable, "-c", _START, name, str(folder), *filter(None, sys.path), package_parent]
    if getattr(sys, "frozen", False):  # the program with a console, because the other may have no pipes
        command = [str(Path(sys.executable).with_stem("insightlite")), "--parse-worker", name, str(folder)]
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # a failed job is run again in the parent, which reports the cause
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "LANGUAGE": language()},
        creationflags=flags,
    )


def _feed(
    process: "subprocess.Popen[bytes]", waiting: queue.SimpleQueue[Job], finished: queue.SimpleQueue[Segment | None]
) -> None:
    assert process.stdin and process.stdout
    try:
        # Whatever a dying worker leaves in the pipe, the outcome is the same: its job has no segment.
        with contextlib.suppress(Exception):
            while True:
                pickle.dump(waiting.get_nowait(), process.stdin)
                process.stdin.flush()
                finished.put(pickle.load(process.stdout))
    finally:
        finished.put(None)
