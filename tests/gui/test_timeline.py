import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from insightlite.model.selection import EVERYTHING
from insightlite.wording.palette import pipe_colour
from tests.helpers.profiles import NS, write_container
from tests.helpers.window import CONTROL, LEFT, NO_KEY, names_in, table_of

Key = Qt.Key


def range_ns(user):
    return user.state.viewpoint.from_ps / NS, user.state.viewpoint.to_ps / NS


def colour_at(user, point):
    return user.viewport.grab().toImage().pixelColor(point)


def test_work_waits_and_idle_time_look_different(user):
    theme = user.window.services.theme
    assert colour_at(user, user.at("VECTOR", 650)) == QColor(pipe_colour("VECTOR"))
    assert colour_at(user, user.at("VECTOR", 230)) == QColor(theme.wait)
    assert colour_at(user, user.at("VECTOR", 130)) == QColor(theme.surface)


def test_a_box_describes_what_is_in_it_and_escape_clears(user):
    user.drag(user.at("SCALAR", 200), user.at("MTE2", 450))
    assert user.state.figures.summary.duration_ps / NS == pytest.approx(250, abs=3)
    assert names_in(user.panes.pane("summary").tree, "core0.veccore0") == ["MTE2", "SCALAR"]
    assert names_in(user.panes.pane("hotspots").lines) == ["k.cpp:20", "k.cpp:150"]
    assert user.panes.pane("source").editor.gutter.texts_of(10) == []
    user.press(Key.Key_Escape)
    assert user.state.selection == EVERYTHING
    assert user.panes.pane("summary").duration.text() == "1.00 µs"


def test_escape_drops_a_drag_that_is_under_way(user):
    QTest.mousePress(user.viewport, LEFT, NO_KEY, user.at("SCALAR", 100))
    QTest.mouseMove(user.viewport, user.at("SCALAR", 300))
    user.press(Key.Key_Escape)
    QTest.mouseRelease(user.viewport, LEFT, NO_KEY, user.at("SCALAR", 300))
    assert user.state.selection == EVERYTHING


def test_an_empty_box_leaves_the_source_where_it_was(user):
    before = user.source_line
    user.drag(user.at("SCALAR", 700), user.at("SCALAR", 900))
    assert (user.state.figures.summary.instructions, user.source_line) == (0, before)


def test_a_click_on_a_name_selects_the_lane(user):
    user.click(user.viewport, QPoint(30, user.at("SCALAR").y()))
    assert user.source_line[0] == 150


def test_keys_zoom_pan_and_fit(user):
    user.press(Key.Key_W)
    start, end = range_ns(user)
    assert end - start == pytest.approx(1000 / 1.5, abs=1)
    user.press(Key.Key_D)
    assert range_ns(user)[0] > start
    user.press(Key.Key_A)
    user.press(Key.Key_A)
    assert range_ns(user)[0] < start
    user.press(Key.Key_S)
    assert range_ns(user) == (0, 1000)
    user.press(Key.Key_W)
    user.press(Key.Key_0, CONTROL)
    assert range_ns(user) == (0, 1000)


def test_the_wheel_zooms_about_the_cursor_down_to_cycles(user):
    point = user.at("MTE2", 300)
    user.wheel(point, 5, CONTROL)
    assert abs(user.at("MTE2", 300).x() - point.x()) <= 3
    user.wheel(point, 50, CONTROL)
    assert range_ns(user)[1] - range_ns(user)[0] == pytest.approx(2)


@pytest.mark.parametrize("with_space", [False, True])
def test_dragging_pans_with_the_middle_button_or_space(user, with_space):
    user.wheel(user.at("MTE2"), 3, CONTROL)
    start, end = user.at("MTE2", 500), user.at("MTE2", 400)
    if with_space:
        QTest.keyPress(user.panes.timeline.view, Key.Key_Space)
    user.drag(start, end, LEFT if with_space else Qt.MouseButton.MiddleButton)
    assert abs(user.at("MTE2", 500).x() - end.x()) <= 1
    assert user.state.selection == EVERYTHING


def test_stubs_start_collapsed_and_a_click_opens_them(user):
    assert user.state.viewpoint.collapsed == {"core1.veccore0"}
    user.click(user.viewport, user.at(None, core=2))
    assert user.state.viewpoint.collapsed == set()


def test_the_first_view_shows_the_busiest_core_and_the_wheel_scrolls(start, tmp_path):
    cores = (f"core{i}.veccore0 \n VECTOR 0 {900 if i == 30 else 100} VADD \n" for i in range(72))
    user = start().open(write_container(tmp_path, "".join(cores)))
    assert [row.title for row in user.canvas.scrolled_rows()] == ["71 like this", "core30.veccore0", "VECTOR"]
    user.press(Key.Key_E, Qt.KeyboardModifier.ShiftModifier)
    user.press(Key.Key_E, Qt.KeyboardModifier.ShiftModifier)
    user.wheel(QPoint(200, 100), -2)
    assert user.canvas.rows.at(user.canvas.scroll_px).section.group > 0


def test_hovering_shows_a_card(user):
    user.hover(user.viewport, user.at("MTE2", 300))
    card = user.panes.timeline.gestures.card
    assert card.isVisible()
    assert all(part in card.text() for part in ("MOV_IN", "500 ns", "k.cpp:20"))


def test_a_click_shows_the_instruction_with_library_frames_folded(user):
    user.click(user.viewport, user.at("SCALAR", 250))
    text = user.panes.pane("instruction").text
    assert not text.viewport().visibleRegion().isEmpty()
    assert all(part in text.toPlainText() for part in ("ST", "300 ns", "0x1004", "XD:X1=0x40, <i>", "2 library frames"))
    assert "print.h" not in text.toPlainText()
    assert user.source_line[0] == 150
    text.anchorClicked.emit(QUrl("unfold"))
    assert "print.h:3" in text.toPlainText()


def test_the_clock_can_be_set_and_the_axis_then_counts_cycles(user):
    assert not user.window.action["cycles"].isEnabled()
    user.choose("clock")
    QTest.keyClicks(user.dialog().focusWidget(), "2000\r")
    user.press(Key.Key_C)
    assert user.panes.timeline.view.axis.range == [0, 2000]
    assert user.panes.pane("source").editor.gutter.texts_of(20)[0] == "≈1,000"
    assert table_of(user.panes.pane("hotspots").names)[0][5] == "500 ns"
