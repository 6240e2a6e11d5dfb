"""Measurements inside the real window, at 1920×1080. Each runs in a process of its own and prints JSON."""

import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.gui.application import application
from insightlite.gui.shell.window import MainWindow
from insightlite.model.selection import Selection
from insightlite.support import disk_cache
from insightlite.support.errors import Cancelled
from insightlite.support.settings import SettingsFile

_FRAME_MS = 16
_SELECTED_INSTRUCTIONS = 1_000_000


def run_until(is_done, tick=lambda: None, tick_ms=1):
    loop, timer = QEventLoop(), QTimer(interval=tick_ms, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: loop.quit() if is_done() else tick())
    timer.start()
    loop.exec()
    timer.stop()


def is_settled(window):
    return not window.session.loader.is_loading and window.services.jobs.is_idle


def open_profile(window, path):
    window.session.open(Path(path))
    run_until(lambda: is_settled(window), tick_ms=10)
    assert window.session.opened.profile.run.path == Path(path)
    window.repaint()


def first_open(window, path):
    open_profile(window, path)
    return {}


def reopen(window, path, other):
    open_profile(window, path)
    drawn, ready = [], []
    for _ in range(5):
        window.session.close_profile()
        open_profile(window, other)
        began = time.perf_counter()
        window.session.open(Path(path))
        run_until(lambda: not window.session.loader.is_loading)
        window.repaint()
        drawn.append(time.perf_counter() - began)
        run_until(lambda: window.session.opened.figures is not None)
        ready.append(time.perf_counter() - began)
    return {"drawn_s": np.median(drawn), "ready_s": np.median(ready)}


def frames(window, path):
    """From the whole run down to single cycles and back, with pans at every depth."""
    open_profile(window, path)
    result = {}
    for layout in ("default", "alone", "collapsed"):
        view = window.workspace.timeline.view
        viewpoint, cores = view.canvas.viewpoint, {group.name for group in view.canvas.timeline.groups}
        if layout != "default":
            window.workspace.show_only("timeline")
            viewpoint.collapsed = cores if layout == "collapsed" else set()
            viewpoint.change(folds_alike=False)
        run_until(lambda: True, tick_ms=50)
        view.fit()
        first, last = view.canvas.timeline.span_ps
        depth = int(np.log((last - first) / 5000) / np.log(1.25))
        times = []
        for factor in [1.25] * depth + [0.8] * depth:
            for move, amount in ((view.zoom, factor), (view.pan, 0.05), (view.pan, -0.04)):
                began = time.perf_counter()
                move(amount)
                view.viewport().repaint()
                times.append(time.perf_counter() - began)
        lanes = len(view.canvas.scrolled_rows())
        result[layout] = {"median_s": np.median(times), "p95_s": np.percentile(times, 95), "lanes": lanes}
    return {**result, "cores": len(view.canvas.timeline.groups)}


def box_select(window, path):
    open_profile(window, path)
    state = window.session.opened
    timeline = state.profile.timeline
    lanes = [index for index, lane in enumerate(timeline.lanes) if lane.name == "SCALAR"]
    first, last = timeline.span_ps
    share = min(1, _SELECTED_INSTRUCTIONS / sum(timeline.lanes[lane].instructions for lane in lanes))
    times = []
    for index in range(5):
        start = first + round((last - first) * (1 - share) * index / 8)
        selection = Selection(frozenset(lanes), start, start + round((last - first) * share))
        began = time.perf_counter()
        state.select(selection)
        run_until(lambda selection=selection: state.figures.selection == selection)
        window.repaint()
        times.append(time.perf_counter() - began)
    return {"seconds": np.median(times), "instructions": state.figures.summary.instructions}


def during_load(window, path, other):
    """The user keeps moving what is on screen: the open timeline, or the early source once that shows."""
    open_profile(window, other)
    view, scroll_bar = window.workspace.timeline.view, window.workspace.pane("source").editor.verticalScrollBar()
    view.zoom(4)
    disk_cache.clear()
    ends = [time.perf_counter()]

    def frame():
        direction = 1 if len(ends) % 20 < 10 else -1
        if view.canvas:
            view.pan(0.02 * direction)
            view.viewport().repaint()
        else:
            scroll_bar.setValue(scroll_bar.value() + direction)
            window.workspace.pane("source").repaint()
        ends.append(time.perf_counter())

    window.session.open(Path(path))
    run_until(lambda: is_settled(window), frame, _FRAME_MS)
    gaps = np.diff([*ends, time.perf_counter()])

    cancels = []
    for part in (0.1, 0.5, 0.9):
        open_profile(window, other)
        disk_cache.clear()
        window.session.open(Path(path))
        due = time.perf_counter() + part * gaps.sum()
        run_until(lambda due=due: time.perf_counter() > due, tick_ms=10)
        began = time.perf_counter()
        window.load_bar.cancel_button.click()
        run_until(lambda: not window.session.loader.threads)  # its workers are gone too by then
        cancels.append(time.perf_counter() - began)
    return {"p95_s": np.percentile(gaps, 95), "longest_s": gaps.max(), "cancel_s": max(cancels)}


def core_size(window, path):
    open_profile(window, path)
    return {"instructions": max(core.instructions for core in window.session.opened.figures.summary.cores)}


def slider(window, path):
    size, times = core_size(window, path), []
    predictions = window.session.opened.predictions
    predictions.add(Request(Kind.FASTER, "SCALAR", 1))
    run_until(lambda: is_settled(window), tick_ms=10)
    assert predictions.answer, predictions.problem
    slider = window.workspace.pane("whatif").rows[-1].slider
    for position in [*range(1, slider.maximum() + 1), *reversed(range(slider.maximum()))]:
        began = time.perf_counter()
        slider.setValue(position)
        run_until(lambda: is_settled(window))
        QApplication.processEvents()
        times.append(time.perf_counter() - began)
    return {"median_s": np.median(times), "worst_s": max(times), **size}


def cancel_prediction(window, path):
    """Until the replay's thread has stopped."""
    open_profile(window, path)
    state, times = window.session.opened, []
    for delay_s in (0.2, 0.7, 1.5):
        analysis, is_cancelled = Analysis(state.profile, state.analysis.choices), threading.Event()

        def checkpoint(is_cancelled=is_cancelled):
            if is_cancelled.is_set():
                raise Cancelled

        with ThreadPoolExecutor(1) as pool:
            work = pool.submit(lambda a=analysis, check=checkpoint: a.what_if(check).gains(check))
            wait([work], delay_s)
            began = time.perf_counter()
            is_cancelled.set()
        times.append(time.perf_counter() - began)
    return {"seconds": max(times)}


def main(name, *paths):
    app = application()
    window = MainWindow(SettingsFile(None))
    window.setFixedSize(1920, 1080)
    window.show()
    app.processEvents()
    probes = (first_open, reopen, frames, box_select, during_load, core_size, slider, cancel_prediction)
    probe = {probe.__name__: probe for probe in probes}[name]
    print(json.dumps(probe(window, *paths)))
    window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
