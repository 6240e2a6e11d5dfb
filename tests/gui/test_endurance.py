"""Whatever the user does, in whatever order: no exception, no warning from Qt, and nothing left behind."""

import gc
import random
import sys
import threading

import psutil
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from insightlite.gui.shell.actions import SPECS
from insightlite.gui.state.profile_state import ProfileState
from insightlite.readers.context import LoadContext
from tests.helpers import other_tools as made
from tests.helpers.boards import SUMMARY, write_board
from tests.helpers.kernels import tile_loop
from tests.helpers.profiles import write, write_container, write_core_folders
from tests.helpers.window import LEFT, NO_KEY

ACTIONS = [
    spec.name
    for spec in SPECS
    if spec.name not in ("quit", "edit", "paste") and not spec.name.startswith(("theme", "desktop", "language"))
]


@pytest.fixture
def paths(samples, kernel, tmp_path):
    return [
        *(samples / name for name in ("add-printf", "add-clean", "matmul-scalar")),
        kernel,
        write_board(tmp_path / "board"),
        write(tmp_path / "op_summary.csv", SUMMARY),
        write(tmp_path / "model.log", made.AXERA_LOG),
        write(tmp_path / "tops.log", made.TOPSPROF_LOG + made.TOPSPROF_TRACE),
        write(tmp_path / "bad.json", "{"),
        write_core_folders(tmp_path / "csvs", tile_loop(2)[0], lambda core: False),
        *(
            made.write_json(tmp_path / f"{make.__name__}.json", make())
            for make in (made.merged_swimlane, made.torch_trace, made.chrome_trace, made.new_cannsim)
        ),
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.endurance
def test_random_actions(start, paths, seed):
    chance, threads, children = random.Random(seed), set(threading.enumerate()), psutil.Process().children()
    user = start(LoadContext(workers=seed % 2, use_cache=False))
    window = user.window

    def drag():
        if (view := user.panes.timeline.view).canvas and view.isVisible():
            start, end = (QPoint(chance.randrange(view.width()), chance.randrange(view.height())) for _end in range(2))
            QTest.mousePress(view.viewport(), LEFT, NO_KEY, start)
            QTest.mouseMove(view.viewport(), end := chance.choice([start, end]))
            QTest.mouseRelease(view.viewport(), LEFT, NO_KEY, end)

    def undock():
        dock = user.panes.docks[chance.choice(user.panes.active)]
        dock.setFloating(not dock.isFloating())

    def command():
        chance.choice([action for name in ACTIONS if (action := window.action[name]).isEnabled()]).trigger()

    steps = [
        *[lambda: window.open_paths([chance.choice(paths)])] * 3,
        lambda: window.session.compare(*chance.sample(paths, 2)),
        lambda: QTest.keyClick(window, Qt.Key.Key_Escape),
        undock,
        *[drag] * 4,
        *[command] * 10,
        *[user.settle] * 6,
    ]
    for _step in range(300):
        chance.choice(steps)()
        QApplication.processEvents()
        for dialog in window.findChildren(QDialog):
            dialog.close()
    window.open_paths([paths[0]])
    window.close()
    assert not any(thread.isRunning() for thread in window.session.loader.threads)
    assert {thread for thread in threading.enumerate() if not thread.name.startswith("Dummy")} <= threads
    assert set(psutil.Process().children()) <= set(children)


@pytest.mark.endurance
def test_fifty_opens_do_not_grow_memory(start, samples):
    user = start()

    def held_after(opens):
        for index in range(opens):
            user.open(samples / ("add-printf", "matmul-scalar")[index % 2])
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return (
            sys.getallocatedblocks(),
            len(QApplication.allWidgets()),
            sum(isinstance(each, ProfileState) for each in gc.get_objects()),
        )

    before, after = held_after(8), held_after(50)
    assert after[1:] == before[1:] and after[0] < before[0] * 1.02


def test_awkward_source(start, tmp_path):
    source = "\r\n".join(["// 中文\f\t注释", "x" * 100_000, *["step();"] * 50_000, "last();"]).encode("gbk")
    file = "C:\\work\\k.cpp"
    text = (
        f"MTE2 0 90 MOV {file}:50003\nSCALAR 0 9 ADD {file}:0\nSCALAR 9 19 ADD {file}:99999\nVECTOR 0 5 VADD {file}:2"
    )
    user = start().open(write_container(tmp_path, text, {file: source}))
    assert user.source_line == (50_003, "last();")
    user.drag_over("SCALAR")
    assert "no line 99999" in user.panes.pane("source").note.text()
    user.drag_over("VECTOR")
    assert (
        user.source_line[0] == 2 and user.panes.pane("source").editor.document().firstBlock().text() == "// 中文 \t注释"
    )


def test_a_marker_that_cannot_be_saved_stays_and_is_reported(user, monkeypatch):
    def disk_full(*arguments, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("insightlite.support.stored.write_atomically", disk_full)
    user.press(Qt.Key.Key_M)
    QTest.keyClick(user.dialog(), Qt.Key.Key_Return)
    assert len(user.state.viewpoint.markers) == 1 and "No space left" in user.window.statusBar().currentMessage()
