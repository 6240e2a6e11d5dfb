import shutil
import sys
import threading
import time

import pytest
from PySide6.QtCore import QPoint, Qt, QThread
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from insightlite.readers.cache import load
from insightlite.readers.cache.columns import columns_folder
from insightlite.support.disk_cache import size_of
from tests.helpers.profiles import write, write_container, write_core_folders
from tests.helpers.systems import markup_name
from tests.helpers.window import CONTROL, LEFT, NO_KEY, names_in


@pytest.fixture
def gate(monkeypatch):
    """Holds every large parse back until it is set. Every sample counts as large."""
    gate, parse = threading.Event(), load.parse
    gate.threads = []

    def held(inputs, store, context):
        if inputs[0].source.size >= load.MIN_BYTES_ON_DISK:
            gate.threads.append(QThread.currentThread())
            context.on_progress(10**6, 4 * 10**6)
            while not gate.is_set():
                context.checkpoint()
                time.sleep(0.005)
        return parse(inputs, store, context)

    monkeypatch.setattr(load, "MIN_BYTES_ON_DISK", 100_000)
    monkeypatch.setattr(load, "parse", held)
    yield gate
    gate.set()


def begin(user, path):
    user.window.open_paths([path])
    user.qtbot.waitUntil(lambda: "1 MB of 4 MB" in user.window.load_bar.label.text())


def test_the_source_and_its_cycles_show_while_a_qthread_parses(start, samples, gate):
    user = start()
    begin(user, samples / "add-printf")
    assert gate.threads[0] is not QApplication.instance().thread()
    early = user.panes.pane("source").editor.gutter.texts_of(28)
    assert (user.canvas, early[2]) == (None, "–")
    gate.set()
    user.settle()
    assert user.panes.pane("source").editor.gutter.texts_of(28)[0] == early[0]
    assert user.source_line[0] == 28
    assert not user.window.load_bar.isVisible()


def test_cancel_leaves_the_open_profile_as_it_was(user, samples, gate):
    user.drag_over("SCALAR")
    before = user.state
    begin(user, samples / "add-printf")
    user.click(user.window.load_bar.cancel_button)
    user.qtbot.waitUntil(lambda: not user.window.session.loader.threads)
    assert (user.state, user.source_line[0]) == (before, 150)


def test_a_newer_open_voids_the_one_under_way(start, samples, kernel, gate):
    user = start()
    begin(user, samples / "add-printf")
    user.open(kernel)
    gate.set()
    user.qtbot.waitUntil(lambda: not user.window.session.loader.threads)
    assert user.state.profile.run.name == "kernel"


def test_closing_during_a_load_ends_its_thread(start, samples, gate):
    user = start()
    begin(user, samples / "add-printf")
    user.window.close()
    assert gate.threads[0].isFinished()
    assert size_of(columns_folder()) == 0


def test_the_menu_clears_the_cache(start, samples, gate, qtbot):
    gate.set()
    user = start().open(samples / "add-printf")
    assert size_of(columns_folder())
    user.choose("clear-cache")
    is_in_use = sys.platform == "win32"
    assert (size_of(columns_folder()) > 0, "is in use" in user.window.statusBar().currentMessage()) == (is_in_use,) * 2
    user.drag_over("MTE3")
    assert user.source_line[0] == 57
    user.choose("close")
    # The history may still be reading it for a moment.
    qtbot.waitUntil(lambda: user.choose("clear-cache") or size_of(columns_folder()) == 0, timeout=20_000)


def test_bad_input_gets_one_message_and_changes_nothing(user, tmp_path):
    before, file = user.state, write(tmp_path / f"{markup_name('b')}.json", "{oops")
    user.open(file)
    assert user.dismiss_message() == f"{file}: not valid JSON at line 1, column 2"
    assert user.state is before


def test_an_incomplete_profile_has_a_banner_and_is_not_called_the_kernel(start, tmp_path):
    text = "core0.veccore0 \n VECTOR 0 90 VADD \n core1.veccore0 \n SCALAR 0 9 ADD"
    user = start().open(write_core_folders(tmp_path, text, traced=lambda core: core == "core1.veccore0"))
    assert user.window.banner.isVisible()
    assert "do not describe the kernel" in user.window.banner.label.text()
    assert user.panes.pane("summary").facts.text().startswith("Traced part only")


def test_a_dropped_folder_opens(start, kernel):
    user = start()
    assert user.drop(kernel) == Qt.DropAction.CopyAction
    assert user.state.profile.run.path == kernel


def test_a_file_opens_from_the_menu_and_again_from_the_recent_items(start, kernel):
    user = start()
    user.choose("open-file")
    user.name_file(kernel / "visualize_data.bin")
    user.press(Qt.Key.Key_W, CONTROL)
    assert user.window.start_page.isVisible()
    menu = user.window.recent_menu
    menu.popup(QPoint(50, 50))
    QTest.mouseClick(menu, LEFT, NO_KEY, menu.actionGeometry(menu.actions()[0]).center())
    user.settle()
    assert user.state.profile.run.path == kernel / "visualize_data.bin"


def test_the_start_page_offers_the_sample(start):
    user = start()
    user.click(user.window.start_page.buttons["open-sample"])
    assert "printf" in user.source_line[1]


def test_an_added_folder_is_remembered(start, samples):
    user = start()
    user.click(user.panes.profiles.add_button)
    user.name_file(samples)
    user.window.close()
    later = start()
    later.settle()
    assert {"add-clean", "add-printf"} <= set(names_in(later.panes.profiles.tree, "samples"))


def test_f5_opens_the_run_that_replaced_a_deleted_one_beside_it(start, tmp_path):
    write_container(tmp_path / "prof" / "OPPROF_1" / "simulator", "VECTOR 0 200 VADD")
    user = start().open(tmp_path / "prof")
    shutil.rmtree(tmp_path / "prof")
    write_container(tmp_path / "prof" / "OPPROF_2" / "simulator", "VECTOR 0 100 VADD")
    user.press(Qt.Key.Key_F5)
    assert user.state.comparing.result.speedup == pytest.approx(2)
