"""Many cores at once, the new views of the code, pairing, and what stays in view."""

import re
import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QTabBar

from insightlite.gui.panes.audit.pane import LOOP
from insightlite.gui.panes.flame.pane import CRITICAL
from insightlite.gui.shell import actions
from insightlite.gui.shell.session import Session
from insightlite.readers.context import LoadContext
from insightlite.support.saved_views import View
from insightlite.wording.palette import BARRIER_COLOUR, pipe_colour
from tests.helpers.boards import MIX, counter_blocks, write_board
from tests.helpers.kernels import many_cores, nested_loops, tile_loop
from tests.helpers.profiles import NS, write_container
from tests.helpers.window import submenu_of, table_of

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


def headings(user):
    return [row.title for row in user.canvas.rows.headings]


def is_in_view(user, pane):
    return not user.panes.docks[pane].visibleRegion().isEmpty()


@pytest.fixture
def chip(start, tmp_path):
    return start().open(write_container(tmp_path, many_cores(late=5), {"k.cpp": "Init();\nLoad();\nCompute();\n"}))


def test_many_cores_open_folded_with_the_critical_core_of_each_side(chip):
    assert headings(chip) == ["23 like this, cube", "47 like this, vector", "core5.veccore1", "core5.cubecore0"]
    assert [row.title for row in chip.canvas.rows.rows if row.lane is not None] == ["MTE2", "VECTOR", "MTE2", "CUBE"]
    area, picture = chip.canvas.row_area(chip.canvas.rows.headings[1]), chip.viewport.grab().toImage()
    x = chip.at("VECTOR", 750).x()
    assert picture.pixelColor(x, round(area.bottom()) - 4) == QColor(pipe_colour("VECTOR"))
    chip.click(chip.viewport, area.center().toPoint())
    assert len(headings(chip)) == 50


def test_72_collapsed_cores_that_all_differ_fit_at_once(start, tmp_path):
    user = start().open(write_container(tmp_path, many_cores(step=400)))
    user.press(Key.Key_G, SHIFT)
    user.press(Key.Key_E, SHIFT)
    assert (len(headings(user)), user.canvas.max_scroll_px) == (72, 0)


def test_the_cores_map_selects_a_lane_and_marks_the_selection(chip):
    pane = chip.panes.bring_up("cores")
    chip.settle()
    row = [(each.part, each.title) for each in pane.pipe_map.rows].index(("veccore1", "VECTOR"))
    assert pane.pipe_map.values[row, [4, 5]].tolist() == [0.5, 0.75]
    chip.click(pane.pipe_map, pane.pipe_map.cell_area(row, 4).center().toPoint())
    (lane,) = chip.state.selection.lanes
    assert chip.canvas.timeline.lane_name(lane) == "core4.veccore1/VECTOR"
    assert pane.pipe_map.selected == [(row, 4)] and chip.canvas.rows.row_of(lane)


def test_a_barrier_is_drawn_across_its_thin_lane(start, tmp_path):
    user = start().open(write_container(tmp_path, tile_loop(barrier=True)[0]))
    heights = {row.title: row.height for row in user.canvas.rows.rows}
    assert heights["ALL"] < heights["MTE2"] / 1.5
    picture, y = user.viewport.grab().toImage(), user.at("ALL").y()
    assert sum(picture.pixelColor(x, y) == QColor(BARRIER_COLOUR) for x in range(picture.width())) >= 9


def test_the_flame_graph_follows_the_selection_and_a_click_goes_to_the_line(user):
    pane = user.panes.bring_up("flame")
    user.settle()

    def boxes():
        return {box.frame.short: box for box in pane.graph.boxes}

    assert (boxes()["other.h:2"].depth, boxes()["other.h:2"].pipes) == (1, [("VECTOR", 1)])
    assert "add.h:4" not in boxes() and "k.cpp:150" in boxes()
    user.click(pane.figure, pane.figure.tabRect(CRITICAL).center())
    assert boxes()["k.cpp:20"].width == pytest.approx(0.5, abs=0.01) and "k.cpp:150" not in boxes()
    user.drag_over("VECTOR")
    assert "k.cpp:20" not in boxes()
    user.click(pane.graph, pane.graph.area_of(boxes()["k.cpp:31"]).center().toPoint())
    assert user.source_line[0] == 31 and is_in_view(user, "source")


def test_without_lines_a_box_goes_to_its_row_of_the_listing(start, tmp_path):
    user = start().open(write_container(tmp_path, nested_loops()))
    user.drag_over("VECTOR")
    assert user.source_line[1].startswith("0x104") and "12 turns" in user.source_line[1]
    user.press(Key.Key_N)
    assert user.state.highlighter.current.instructions == 12


def test_l_shows_the_listing_and_then_the_source_again(user):
    user.press(Key.Key_L)
    assert "MOV_IN" in user.source_line[1]
    user.press(Key.Key_L)
    assert user.source_line[0] == 20


def test_one_turn_of_the_tile_loop_is_drawn_against_the_ideal(start, tmp_path):
    user = start().open(write_container(tmp_path, tile_loop(buffers=1)[0]))
    pane = user.panes.bring_up("audit")
    user.click(pane.tabs, pane.tabs.tabRect(LOOP).center())
    from_ps, to_ps = pane.turn.turn_ps
    assert (to_ps - from_ps, pane.turn.ideal_ps) == (1400 * NS, 1000 * NS)
    user.click(pane.turn)
    assert user.state.viewpoint.to_ps - user.state.viewpoint.from_ps == pytest.approx(1540 * NS)


def test_a_board_finding_leads_to_the_line_of_the_simulator_run_beside_it(start, samples, tmp_path):
    for sample, name in (("add-board", "board"), ("add-printf", "sim")):
        shutil.copytree(samples / sample, tmp_path / "add" / name)
    user = start().open(tmp_path / "add" / "board")
    assert table_of(user.panes.pane("summary").paired)[0][::2] == ["SCALAR", "98.6%"]
    user.click(user.panes.pane("findings").leads[0])
    assert user.source_line[0] == 28 and user.panes.pane("summary").paired.isVisible()


def test_another_kernel_beside_it_is_not_paired(start, samples, tmp_path):
    write_board(tmp_path / "OPPROF_1", counter_blocks({(0, "vector0"): MIX[0, "vector0"]}, name="Cummin_kernel"))
    shutil.copytree(samples / "add-printf", tmp_path / "OPPROF_2" / "simulator")
    assert start().open(tmp_path / "OPPROF_1").state.pairing.pair is None


def test_a_view_stored_before_there_were_folds_opens_folded_unless_it_was_arranged(chip, tmp_path):
    for scroll_px, is_folded in ((0, True), (300, False)):
        chip.state.viewpoint._stored.change(lambda _saved, px=scroll_px: {"view": View(0.1, 0.9, px)})
        chip.window.session.close_profile()
        chip.open(tmp_path)
        assert (chip.state.viewpoint.from_ps, len(headings(chip)) < 72) == (100 * NS, is_folded)


def test_the_user_pairs_runs_that_do_not_lie_side_by_side(start, samples):
    user = start().open(samples / "add-board")
    assert not user.panes.pane("findings").leads
    for name, is_accepted in (("add-board", False), ("add-printf", True)):
        user.choose("pair")
        user.name_file(samples / name)
        assert is_accepted or "one simulator run" in user.dismiss_message()
    assert "add_custom.asc:28" in user.panes.pane("findings").leads[0].text()
    user.choose("unpair")
    assert not user.panes.pane("findings").leads


def test_the_headline_is_the_critical_path_and_the_verdict_stays_in_view(start, samples):
    user = start().open(samples / "add-printf")
    first = user.panes.pane("summary").share_bar.parts[0]
    assert (first.name, round(first.share, 2)) == ("SCALAR", 1)
    user.drag_over("MTE2")
    assert is_in_view(user, "findings") and is_in_view(user, "hotspots")
    user.open(samples / "add-clean")
    assert is_in_view(user, "findings")


def test_a_core_the_verdict_and_15_lines_fit_a_small_screen(start, samples):
    user = start()
    user.window.resize(1366, 740)
    user.open(samples / "add-printf")
    editor, verdict = user.panes.source.editor, user.panes.pane("findings").list.verdict
    assert sum(line.top + line.height <= editor.viewport().height() for line in editor.visible_lines()) >= 15
    assert verdict.visibleRegion().boundingRect() == verdict.rect()
    assert user.canvas.max_scroll_px == 0


def test_f11_maximises_a_pane_and_that_is_not_stored(user, start, kernel):
    user.click(user.viewport, QPoint(300, 5))
    user.press(Key.Key_F11)
    assert [name for name in user.panes.active if is_in_view(user, name)] == ["timeline"]
    user.window.remember_layout()
    user.press(Key.Key_F11)
    assert is_in_view(user, "source") and is_in_view(start().open(kernel), "source")


def test_no_two_items_of_a_menu_share_a_mnemonic(user):
    for title in user.window.menuBar().actions():
        texts = [
            action.text() for action in submenu_of(title).actions() if action.isVisible() and not action.isSeparator()
        ]
        letters = [letter.lower() for text in texts for letter in re.findall("&(.)", text)]
        assert len(set(letters)) == len(letters) >= 0.7 * len(texts)


def test_macos_gets_control_tab_and_not_command_tab(monkeypatch):
    monkeypatch.setattr(actions.sys, "platform", "darwin")
    assert actions.control_tab() == "Meta+Tab"


def test_reopening_in_another_language_keeps_a_tab_whose_file_is_gone(user, kernel, samples):
    user.open(samples / "add-clean")
    shutil.rmtree(kernel)
    session = Session(user.window.services, LoadContext(), user.window)
    session.reopen_as(user.window.session)
    user.qtbot.waitUntil(lambda: len(session.states) == 2 and not session.loader.is_loading)
    user.settle()
    assert [state.profile.run for state in session.states] == [s.profile.run for s in user.window.session.states]


@pytest.mark.parametrize("view", ["cores", "flame", "program", "loop"])
def test_the_new_views_are_screenshots(qtbot, run, samples, tmp_path, view):
    outcome = run("screenshot", samples / "matmul-scalar", "--view", view, "-o", tmp_path / "out.png")
    picture = QImage(tmp_path / "out.png")
    colours = {picture.pixel(x, y) for x in range(0, picture.width(), 3) for y in range(0, picture.height(), 3)}
    assert outcome.status == 0 and len(colours) > 50


def test_the_report_has_the_cores_map_and_the_flame_graph(run, samples, tmp_path):
    run("report", samples / "matmul-scalar", "-o", tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert '<table class="map">' in page and re.search(r'class="flame".*?>78 REGIST_MATMUL_OBJ', page, re.DOTALL)


def test_a_pane_behind_a_tab_works_only_once_it_is_raised(user):
    user.drag_over("VECTOR")
    assert not user.panes.pane("flame").graph.boxes
    tabs = next(bar for bar in user.panes.findChildren(QTabBar) if bar.isVisible() and bar.tabText(2) == "Flame graph")
    user.click(tabs, tabs.tabRect(2).center())
    assert [box.frame.short for box in user.panes.pane("flame").graph.boxes] == ["k.cpp:31", "other.h:2"]
