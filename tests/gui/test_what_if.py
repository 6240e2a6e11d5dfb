import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from insightlite.analysis.what_if import what_if
from insightlite.gui.panes.what_if.pane import PLAN
from insightlite.gui.theme import LIGHT
from tests.helpers import simulated
from tests.helpers.profiles import NS, write_container
from tests.helpers.window import LEFT, names_in, table_of

CODE = {"k.cpp": "Init();\nCopyIn();\nCompute();\nCopyOut();\nBarrier();\nNext();\n"}


def opened(start, folder, sources=CODE, **figures):
    user = start().open(write_container(folder, simulated.run(simulated.program(**figures))[0], sources))
    user.state.set_clock(1000)
    user.settle()
    return user


@pytest.fixture
def serial(start, tmp_path):
    return opened(start, tmp_path, buffers=1)


def after_ns(user):
    return user.panes.timeline.predicted.prediction.after_ps / NS


def truth_ns(faster=None, **figures):
    return pytest.approx(simulated.run(simulated.program(**figures), faster)[1], rel=0.02)


def test_nothing_is_drawn_or_worked_out_until_it_is_asked_for(serial):
    assert serial.state.predictions.gains is None and not serial.panes.timeline.predicted.isVisible()


def test_from_a_finding_to_the_predicted_timeline_and_back(serial):
    serial.click(serial.panes.pane("findings").list.cards[0].what_if_button)
    pane, strip = serial.panes.pane("whatif"), serial.panes.timeline.predicted
    assert not serial.panes.docks["whatif"].visibleRegion().isEmpty() and strip.isVisible()
    assert pane.headline.text().startswith("Predicted: ") and pane.detail.text().startswith("MTE2 then bounds")
    assert after_ns(serial) == truth_ns() and "Not modelled" in pane.limits.text()
    (row,) = pane.rows
    serial.click(row.box, QPoint(6, row.box.height() // 2))
    assert not strip.isVisible()
    serial.click(row.drop_button)
    assert pane.rows == []


def test_a_line_has_a_slider(serial):
    editor = serial.panes.source.editor
    menu = serial.context_menu(editor.viewport(), editor.cursorRect().center())
    serial.choose_in(menu, "What if…", "k.cpp:2 is 2× as fast")
    assert after_ns(serial) == truth_ns({2: 2}, buffers=1)
    row = serial.panes.pane("whatif").rows[-1]
    row.slider.setFocus()
    for _step in range(2):
        serial.press(Qt.Key.Key_Right)
    assert (row.label.text(), after_ns(serial)) == ("k.cpp:2 is 4× as fast", truth_ns({2: 4}, buffers=1))


def test_edits_of_a_lane_and_of_the_pane_combine(serial):
    serial.choose_in(serial.context_menu(serial.viewport, serial.at("VECTOR")), "What if…", "VECTOR is 2× as fast")
    serial.choose_in(serial.button_menu(serial.panes.pane("whatif").add_button), "Each queue has one more buffer")
    assert after_ns(serial) == truth_ns({3: 2})


def test_gains_are_a_gutter_and_a_sort_key(serial):
    serial.press(Qt.Key.Key_Y)
    pane, free = serial.panes.pane("whatif"), simulated.run(simulated.program(buffers=1), {2: 1e9})[1]
    share = f"{1 - free / simulated.run(simulated.program(buffers=1))[1]:.1%}"
    assert serial.panes.source.editor.gutter.texts_of(2)[-1] == share and share in table_of(pane.gains)[0][3]
    header = pane.gains.header()
    serial.click(header.viewport(), QPoint(header.sectionViewportPosition(3) + 20, 5))
    assert names_in(pane.gains)[-1] == "k.cpp:2  CopyIn();"
    serial.click_row(pane.gains, "k.cpp:3  Compute();", double=True)
    assert (serial.source_line[0], pane.rows[-1].label.text()) == (3, "k.cpp:3 is 2× as fast")


def test_a_step_of_the_plan_switches_on_those_before_it(start, tmp_path):
    user = opened(start, tmp_path, tiles=6, rows=32, load=6400, buffers=1, compute=3000)
    pane = user.panes.bring_up("whatif")
    user.qtbot.waitUntil(lambda: user.state.predictions.gains is not None)
    assert pane.tabs.currentIndex() == PLAN
    user.click_row(pane.plan, names_in(pane.plan)[1])
    assert [row.box.isChecked() for row in pane.rows] == [True, True]
    assert after_ns(user) == truth_ns(tiles=6, load=1024, compute=3000)


def test_a_refusal_is_explained_in_the_pane(start, tmp_path):
    text = "\n".join(line for line in simulated.run(simulated.program())[0].splitlines() if "FLAG" not in line)
    user = start().open(write_container(tmp_path, text, CODE))
    user.press(Qt.Key.Key_Y)
    pane = user.panes.pane("whatif")
    assert (pane.headline.text(), "no flags" in pane.detail.text()) == ("No prediction", True)
    assert not (pane.add_button.isVisible() or user.panes.timeline.predicted.isVisible())


def test_a_long_replay_can_be_cancelled_and_taken_up_again(serial, monkeypatch):
    may_end, gains_of = threading.Event(), what_if.gains_of

    def slow(replay, path, checkpoint):
        while not may_end.wait(0.01):
            checkpoint()
        return gains_of(replay, path, checkpoint)

    monkeypatch.setattr(what_if, "gains_of", slow)
    pane = serial.panes.bring_up("whatif")
    serial.qtbot.waitUntil(lambda: serial.state.predictions.plan is not None)
    serial.click(pane.stop_button)
    assert (pane.stop_button.text(), serial.state.predictions.gains) == ("Go on", None)
    may_end.set()
    QTest.mouseClick(pane.stop_button, LEFT)
    serial.settle()
    assert names_in(pane.gains)[0] == "k.cpp:2  CopyIn();" and not pane.stop_button.isVisible()


def test_a_screenshot_of_the_timeline_has_the_marked_strip(qapp, run, tmp_path):
    path = write_container(tmp_path / "run", simulated.run(simulated.program(buffers=1))[0], CODE)

    def tinted_rows(*edits):
        assert run("screenshot", path, "--view", "timeline", "-o", tmp_path / "a.png", *edits).status == 0
        image = QImage(str(tmp_path / "a.png"))
        return sum(image.pixelColor(3, y) == QColor(LIGHT.selected) for y in range(image.height()))

    assert tinted_rows("--double-buffer") > tinted_rows() + 40
    assert run("screenshot", path, "--view", "whatif", "-o", tmp_path / "b.png").status == 0
    assert run("screenshot", path, "--remove", "k.cpp:99", "-o", tmp_path / "c.png").status == 2


def test_the_key_drops_the_barrier_of_a_line_that_has_nothing_else(start, tmp_path):
    user = opened(start, tmp_path, barrier=True)
    user.click(user.panes.pane("findings").list.cards[0].title)
    user.press(Qt.Key.Key_Y)
    assert user.panes.pane("whatif").rows[-1].label.text() == "The barrier at k.cpp:5 is dropped"
    assert after_ns(user) == truth_ns()
