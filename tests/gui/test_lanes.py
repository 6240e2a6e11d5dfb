"""Arranging lanes, arrows, moving about, and markers."""

import json
import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from insightlite.gui.panes.timeline.marks import ruler_text
from insightlite.model.identity import fingerprint_of
from insightlite.support.saved_views import LaneOptions, Marker, SavedView, View, saved_view_file, views_dir
from insightlite.wording.palette import category_colour, pipe_colour
from tests.helpers.kernels import tile_loop
from tests.helpers.profiles import NS, merged_events, trace_bytes, write, write_container

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


def titles(user):
    return [row.title for row in user.canvas.rows.rows]


def range_ns(user):
    return user.state.viewpoint.from_ps / NS, user.state.viewpoint.to_ps / NS


def colour_at(user, point):
    return user.viewport.grab().toImage().pixelColor(point)


def choose_in_context_menu(user, point, text):
    QApplication.sendEvent(
        user.viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, user.viewport.mapToGlobal(point))
    )
    menu = QApplication.activePopupWidget()
    user.click(menu, menu.actionGeometry(next(a for a in menu.actions() if a.text() == text)).center())


def arrows(user):
    for _ in range(2):  # the first paint asks for them
        user.viewport.grab()
        user.settle()
    return user.canvas.drawn_arrows


def test_a_lane_spreads_over_sub_rows_whose_events_can_be_clicked(start, tmp_path):
    user = start().open(
        write_container(
            tmp_path, "MTE2 0 900 LONG k.cpp:1 \n MTE2 100 500 COVERED k.cpp:2 \n MTE2 600 1000 NEXT k.cpp:3"
        )
    )
    user.click(user.viewport, QPoint(user.canvas.names_px - 8, user.at("MTE2").y()))
    _heading, _first, second = user.canvas.rows.rows
    point = QPoint(user.at("MTE2", 150).x(), round(user.canvas.row_area(second).center().y()))
    user.click(user.viewport, point)
    assert user.canvas.timeline.event(*user.state.inspection.picked).name == "COVERED"
    user.press(Key.Key_X)
    assert (
        colour_at(user, point)
        == QColor(pipe_colour("MTE2"))
        != colour_at(user, point + QPoint(user.at("MTE2", 650).x() - point.x(), 0))
    )
    user.press(Key.Key_E)
    assert len(user.canvas.rows.rows) == 2


def test_arrows_of_the_picked_flag_of_all_in_view_and_by_type(start, tmp_path):
    user = start().open(write_container(tmp_path, tile_loop(4, buffers=1)[0]))
    assert arrows(user) == 0
    user.click(user.viewport, user.at("VECTOR", 2000))
    assert arrows(user) == 1
    user.press(Key.Key_F)
    assert arrows(user) == 7
    user.state.viewpoint.toggle("hidden_arrows", "MTE2 → VECTOR")
    assert arrows(user) == 3


def test_an_arrow_crosses_cores(start, tmp_path):
    text = "core0.cubecore0 \n CUBE 0 500 MMAD \n CUBE 499 500 SET_CROSS_CORE \n"
    text += "core0.veccore0 \n VECTOR 0 502 WAIT_FLAG_DEV \n VECTOR 502 600 VADD"
    user = start().open(write_container(tmp_path, text))
    user.press(Key.Key_F)
    assert arrows(user) == 1


def test_flags_and_idle_cores_are_hidden(user):
    user.choose("hide-flags")
    user.choose("hide-idle")
    assert colour_at(user, user.at("VECTOR", 230)) == QColor(user.window.services.theme.surface)
    assert "core1.veccore0" not in titles(user)


def test_lanes_are_grouped_by_pipe_filtered_pinned_and_hidden(user):
    user.press(Key.Key_G)
    assert titles(user) == [
        "SCALAR",
        "core0.veccore0",
        "core1.veccore0",
        "MTE2",
        "core0.veccore0",
        "VECTOR",
        "core0.veccore0",
        "core0.veccore1",
    ]
    user.press(Key.Key_G)
    choose_in_context_menu(user, user.at("VECTOR", core=1), "Pin to the top")
    choose_in_context_menu(user, user.at("SCALAR"), "Hide SCALAR on all cores")
    assert titles(user) == ["0.vec1 VECTOR", "core0.veccore0", "MTE2", "VECTOR"]
    user.press(Key.Key_Slash)
    QTest.keyClicks(user.panes.timeline.filter, "mte")
    assert titles(user) == ["0.vec1 VECTOR", "core0.veccore0", "MTE2"]
    user.choose("reset-lanes")
    assert len(titles(user)) == 7


def test_the_slowest_core_comes_first_and_a_pinned_lane_does_not_scroll(start, tmp_path):
    user = start().open(
        write_container(tmp_path, "".join(f"core{i}.veccore0 \n VECTOR 0 {100 + i} VADD \n" for i in range(72)))
    )
    user.choose("fold-alike")
    user.press(Key.Key_E, SHIFT)
    user.press(Key.Key_E, SHIFT)
    user.choose("slowest-first")
    assert titles(user)[:3:2] == ["core71.veccore0", "core70.veccore0"]
    user.press(Key.Key_J)
    user.press(Key.Key_P, SHIFT)
    before = user.at("VECTOR")
    user.press(Key.Key_PageDown)
    assert (user.canvas.scroll_px > 0, user.at("VECTOR")) == (True, before)


@pytest.mark.parametrize(("by", "key"), [("name", "MOV_IN"), ("line", "k.cpp:20")])
def test_work_is_coloured_by_name_or_line(user, by, key):
    user.choose(f"colour-{by}")
    assert colour_at(user, user.at("MTE2", 130)) == QColor(category_colour(key))


def test_zoom_to_the_selection_and_back_with_a_ruler(user):
    user.state.set_clock(2000)
    user.drag(user.at("MTE2", 200), user.at("MTE2", 400))
    assert ruler_text(user.canvas).endswith(" cycles")
    assert int(ruler_text(user.canvas).split()[3]) == pytest.approx(400, abs=8)
    user.press(Key.Key_Z, SHIFT)
    assert range_ns(user) == pytest.approx((190, 410), abs=4)
    user.press(Key.Key_Right)
    assert range_ns(user)[0] > 200
    for _ in range(2):
        user.press(Key.Key_Backspace)
    assert range_ns(user) == (0, 1000)


def test_the_overview_zooms_and_pans(user):
    overview = user.panes.timeline.overview
    at = {time: QPoint(user.at("MTE2", time).x(), 8) for time in (100, 200, 300, 700)}
    user.drag(at[100], at[300], widget=overview)
    assert range_ns(user) == pytest.approx((100, 300), abs=3)
    user.drag(at[200], at[700], widget=overview)
    assert range_ns(user) == pytest.approx((600, 800), abs=4)


def test_keys_alone_select_a_lane_and_walk_its_instructions(user):
    user.press(Key.Key_J)
    assert user.source_line[0] == 150
    user.press(Key.Key_J)
    names = []
    for key in (Key.Key_Period, Key.Key_Period, Key.Key_Comma):
        user.press(key)
        names.append(user.canvas.timeline.event(*user.state.inspection.picked).name)
    assert names == ["MOV_IN", "SET_FLAG", "MOV_IN"]


def test_markers_and_the_view_come_back_also_for_a_moved_profile(user, start, kernel, tmp_path):
    user.drag(user.at("MTE2", 200), user.at("MTE2", 400))
    user.press(Key.Key_M)
    QTest.keyClicks(user.dialog().focusWidget(), "<b>copy\r")
    user.press(Key.Key_Z, SHIFT)
    user.press(Key.Key_G)
    view = range_ns(user)
    user.window.close()
    later = start().open(shutil.move(kernel, tmp_path / "moved"))
    (marker,) = later.state.viewpoint.markers
    assert (marker.name, marker.to_us - marker.from_us) == ("<b>copy", pytest.approx(0.2, abs=0.004))
    assert (range_ns(later), titles(later)[0]) == (pytest.approx(view), "SCALAR")
    choose_in_context_menu(later, QPoint(later.at("MTE2", 205).x(), later.viewport.height() - 5), "Delete")
    assert [json.loads(file.read_text("utf-8"))["markers"] for file in views_dir().glob("*.json")] == [[]]


def test_two_windows_keep_each_others_markers(user, start, kernel):
    other = start().open(kernel)
    for each, name in ((user, "one"), (other, "two")):
        each.press(Key.Key_M)
        QTest.keyClicks(each.dialog().focusWidget(), f"{name}\r")
    user.window.close()
    assert {marker.name for marker in start().open(kernel).state.viewpoint.markers} == {"one", "two"}


def test_version_1_of_a_saved_view_opens_whole(user, tmp_path):
    """As a release stored it. The two names by which views are found must never change."""
    stored = """{"version": 1, "markers": [{"name": "a", "from_us": 1.0, "to_us": 2.0}],
    "view": {"from_us": 0.1, "to_us": 0.3,
    "scroll_px": 4, "collapsed": ["core0.veccore1"], "lanes": {"by_pipe": true, "pinned": ["core0.veccore0/MTE2"]}}}"""
    write(tmp_path / "name.json", stored)
    lanes = LaneOptions(by_pipe=True, pinned=("core0.veccore0/MTE2",))
    assert saved_view_file(tmp_path, "name").read() == SavedView(
        (Marker("a", 1, 2),), View(0.1, 0.3, 4, ("core0.veccore1",), lanes)
    )
    profile = user.state.profile
    assert (fingerprint_of(profile.timeline), profile.digest) == (
        "63bc2b9335d96518022311a1e1fe1802",
        "d9a9a600bd39d125",
    )


def test_throughput_marks_misses_overhead_and_warps_have_their_lanes(start, tmp_path):
    text = (
        "VECTOR 0 3000 VADD \n VECTOR 0 10 ccu_time \n WARP_3 0 50 SIMT_ADD \n USERMARK 0 900 Mark \n CACHEMISS 5 6 0x1"
    )
    counters = [
        {"ph": "C", "name": "GM_TO_UB", "pid": "MTE Throughput", "tid": 0, "ts": t, "args": {"throughput(MB/s)": v}}
        for t, v in enumerate((100, 800, 0))
    ]
    user = start().open(write(tmp_path / "trace.json", trace_bytes(merged_events(text) + counters)))
    assert titles(user) == ["core0.veccore0", "VECTOR", "WARP_3", "CACHEMISS", "USERMARK", "Counters", "GM_TO_UB"]
    y = round(user.canvas.row_area(user.canvas.rows.rows[-1]).center().y())
    low, high = (QPoint(user.at("VECTOR", time).x(), y) for time in (700, 1700))
    assert colour_at(user, low) != colour_at(user, high)
    user.hover(user.viewport, high)
    assert "800 MiB/s" in user.panes.timeline.gestures.card.text()


def test_a_numbered_name_in_the_filter_is_taken_whole(user):
    user.press(Key.Key_Slash)
    QTest.keyClicks(user.panes.timeline.filter, "core1")
    assert [title for title in titles(user) if "core" in title] == ["core1.veccore0"]


def test_hiding_a_lane_ends_its_selection(user):
    user.drag_over("SCALAR")
    user.press(Key.Key_H)
    assert user.state.selection.lanes is None


def test_keys_alone_select_a_range_mark_it_and_come_back_to_it(user):
    user.press(Key.Key_R)
    QTest.keyClicks(user.dialog().focusWidget(), "0.5\r")
    user.settle()
    assert (user.state.selection.from_ps, user.state.selection.to_ps) == (500_000, 1_000_000)
    user.press(Key.Key_M)
    QTest.keyClick(user.dialog(), Key.Key_Return)
    user.press(Key.Key_M, Qt.KeyboardModifier.ShiftModifier)
    assert 400_000 < user.state.viewpoint.from_ps <= 500_000


def test_arrows_of_a_spread_lane_end_on_their_flags_sub_row(start, tmp_path, monkeypatch):
    user, drawn = start().open(write_container(tmp_path, tile_loop(2, buffers=2)[0])), []
    user.click(user.viewport, user.at("VECTOR", 500))
    user.press(Key.Key_E)
    monkeypatch.setattr("PySide6.QtGui.QPainter.drawLines", lambda painter, lines: drawn.extend(lines))
    arrows(user)
    row = user.canvas.rows.row_with(*user.state.inspection.picked)
    assert not row.is_first
    assert user.canvas.row_area(row).center().y() in [line.y1() for line in drawn]
