"""Markers stay with their run, windows keep each other's settings, and an export is not dropped unasked."""

import json
import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from insightlite.gui.application import Windows
from insightlite.gui.widgets.saving import ask_and_save
from insightlite.readers.context import LoadContext
from insightlite.support.folders import config_dir
from insightlite.support.settings import SettingsFile
from tests.helpers.profiles import merged_events, trace_bytes, write, write_container

STEPS = ["core0.veccore0", *(f"VECTOR {10 * n} {10 * n + 8} VADD k.cpp:1" for n in range(40))]
RELEASED = Path(__file__).parents[1] / "interface" / "stored" / "ef90134"


def trace(folder, steps):
    return write(folder / "trace.json", trace_bytes(merged_events("\n".join(steps))))


def mark(user, name="here"):
    user.press(Qt.Key.Key_M)
    QTest.keyClicks(user.dialog().focusWidget(), f"{name}\r")
    return user


def markers(user):
    return [marker.name for marker in user.state.viewpoint.markers]


def test_markers_stay_when_the_trace_grows_and_is_then_moved(start, tmp_path):
    early = mark(start().open(trace(tmp_path / "run", STEPS[:20])))
    assert markers(start().open(trace(tmp_path / "run", STEPS))) == ["here"]
    mark(early, "meanwhile")
    assert sorted(markers(start().open(shutil.move(tmp_path / "run", tmp_path / "moved")))) == ["here", "meanwhile"]


@pytest.mark.parametrize(
    "step", ["VECTOR 10 17 VADD k.cpp:1", "VECTOR 10 18 VMUL k.cpp:1", "VECTOR 10 18 VADD k.cpp:2"]
)
@pytest.mark.parametrize("folder", ["run", "other"])
def test_markers_are_not_on_another_run_with_the_same_lanes_count_and_span(start, tmp_path, step, folder):
    mark(start().open(trace(tmp_path / "run", STEPS))).window.close()
    assert markers(start().open(trace(tmp_path / folder, [*STEPS[:2], step, *STEPS[3:]]))) == []


def test_nor_on_a_longer_run_in_its_place(start, tmp_path):
    mark(start().open(trace(tmp_path, STEPS[:20]))).window.close()
    assert markers(start().open(trace(tmp_path, [step.replace("VADD", "VMUL") for step in STEPS]))) == []


def test_nor_on_an_exact_repeat_by_the_simulator(start, tmp_path):
    first, second = (
        write_container(tmp_path / f"OPPROF_2026010100000{number}_ABCDEFGHIJKLMNOP" / "simulator", "\n".join(STEPS))
        for number in (1, 2)
    )
    mark(start().open(first)).window.close()
    assert (markers(start().open(second)), markers(start().open(first))) == ([], ["here"])


def test_a_released_view_goes_to_its_run_alone(start, samples, tmp_path):
    shutil.copytree(RELEASED, config_dir())
    assert markers(mark(start().open(samples / "add-printf"), "new")).count("steady part") == 1
    (file,) = (samples / "add-printf").rglob("visualize_data.bin")
    twin = write(tmp_path / "twin" / file.name, file.read_bytes().replace(b'"VADD"', b'"VSUB"'))
    assert twin.read_bytes() != file.read_bytes() and markers(start().open(twin)) == []
    assert sorted(markers(start().open(shutil.copy(file, tmp_path / file.name)))) == ["new", "steady part"]
    (view,) = (config_dir() / "views").glob("*.json")
    assert len(json.loads(view.read_text("utf-8"))["markers"]) == 2  # where that release finds them still


def test_a_window_keeps_the_layouts_that_another_has_stored(user):
    SettingsFile.of_user().update(dock_layouts={"details": "AQ=="})
    user.window.close()
    assert SettingsFile.of_user().read().dock_layouts.keys() == {"details", "timeline+source"}


@pytest.mark.parametrize(
    ("button", "is_open", "is_saved"),
    [("Cancel", True, True), ("Quit when it is saved", False, True), ("Quit now", False, False), (None, False, True)],
)
def test_quitting_during_an_export_asks_first(user, qtbot, tmp_path, button, is_open, is_saved):
    may_end, window = threading.Event(), user.window

    def content(checkpoint):
        while not may_end.wait(0.01):
            checkpoint()
        yield b"whole"

    (folder := tmp_path / "out").mkdir()
    ask_and_save(window.services, window, "Export", "events.csv", content)
    user.dialog().fileSelected.emit(str(folder / "events.csv"))
    user.dialog().reject()
    try:
        window.action["quit"].trigger()
        box = user.dialog(QMessageBox)
        assert window.isVisible() and "events.csv is still being written" in box.text()
        for chosen in (each for each in box.buttons() if each.text() == button):
            QTest.mouseClick(chosen, Qt.MouseButton.LeftButton)
    finally:
        may_end.set()
    qtbot.waitUntil(lambda: not window.services.work)
    assert (window.isVisible(), [file.name for file in folder.iterdir()]) == (is_open, ["events.csv"] * is_saved)


def test_a_released_view_is_known_by_its_time_of_day_if_the_trace_is_now_read_otherwise(start, tmp_path):
    def at(name, start_us):
        events = [{"ph": "X", "name": "a", "pid": 1, "tid": 1, "ts": start_us + 100 * n, "dur": 50} for n in range(9)]
        return write(tmp_path / name, json.dumps(events))

    for name, start_us in (("0" * 32, 1_760_000_000_000_000), ("1" * 32, 0)):
        marker = {"name": name[0], "from_us": start_us + 120, "to_us": start_us + 140}
        write(config_dir() / "views" / f"{name}.json", json.dumps({"version": 1, "markers": [marker]}))
    traces = (at("later.json", 1_760_000_060_000_000), at("from-zero.json", 0), at("own.json", 1_760_000_000_000_000))
    assert [markers(start().open(each)) for each in traces] == [[], [], ["0"]]


def test_a_growing_run_keeps_its_own_markers_when_it_comes_to_equal_another(start, tmp_path):
    mark(start().open(trace(tmp_path / "a", STEPS)), "a").window.close()
    mark(start().open(trace(tmp_path / "b", STEPS[:20])), "b").window.close()
    assert markers(start().open(trace(tmp_path / "b", STEPS))) == ["b"]


def test_a_renamed_run_keeps_its_markers_and_its_neighbour_gets_none(start, tmp_path):
    first, second = (trace(tmp_path / name, STEPS).parent for name in ("OPPROF_001", "OPPROF_002"))
    mark(start().open(first)).window.close()
    assert markers(start().open(second)) == []
    assert markers(start().open(first.rename(tmp_path / "OPPROF_before"))) == ["here"]


def test_a_window_says_that_read_only_settings_are_not_saved(qapp):
    write(config_dir() / "settings.json", "{}").chmod(0o444)
    windows = Windows(qapp, LoadContext())
    assert "settings.json could not be saved" in windows.window.statusBar().currentMessage()
    windows.window.close()
    windows.window.deleteLater()
