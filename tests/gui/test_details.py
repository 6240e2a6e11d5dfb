import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage
from PySide6.QtTest import QTest

from insightlite.gui.panes.details.pane import PAGES
from insightlite.gui.theme import LIGHT, heat_colours
from tests.helpers.boards import EVERYTHING, SOURCE, SUMMARY, counter_blocks, write_board, write_csvs
from tests.helpers.profiles import write
from tests.helpers.window import CONTROL, names_in, table_of


@pytest.fixture
def board(tmp_path):
    return write_board(tmp_path / "board", EVERYTHING, SOURCE)


def page(user, name):
    pane = user.panes.pane("details")
    user.click(pane.tabs, pane.tabs.tabRect(list(PAGES).index(name)).center())
    return pane.pages.get(name)


def visible_docks(user):
    return {name for name, dock in user.panes.docks.items() if not dock.isHidden()}


def test_a_board_shows_its_facts_and_means_and_other_panes_step_aside(start, tmp_path):
    user = start().open(write_board(tmp_path, counter_blocks(cur_freq="1000", rated_freq="1000")))
    pane = user.panes.pane("details")
    assert pane.facts.text() == "Ascend910B3 · mix kernel · 120.5 µs · 2 blocks · 1000 of 1000 MHz"
    assert table_of(user.panes.pane("summary").tree, "Vector, mean of 2")[0] == [
        "MTE2",
        "65.0%",
        "40–80%",
        "52.00 µs",
        "–",
        "7",
    ]
    assert not visible_docks(user) & {"timeline", "source", "hotspots"}
    assert [pane.tabs.tabData(index) for index in range(pane.tabs.count())] == list(PAGES)[:4]
    page(user, "roofline")
    assert "--aic-metrics=Roofline" in pane.notice.text()


def test_the_heat_map_shows_all_blocks_and_a_click_picks_one(start, board):
    user = start().open(board)
    grid = page(user, "blocks").pipe_map
    row = next(index for index, row in enumerate(grid.rows) if row.title == "MTE2")
    corner = grid.cell_area(row, 1).topLeft().toPoint() + QPoint(4, 4)
    assert grid.grab().toImage().pixelColor(corner) == QColor(int(heat_colours(LIGHT, np.array([0.4]))[0]))
    assert page(user, "blocks").charts[0].spread.text() == "60.00–100.0 µs, spread 40.0%"
    user.click(grid, corner)
    assert user.panes.pane("details").block.value() == 1


def test_the_memory_diagram_labels_arrows_for_all_blocks_or_one(start, board):
    user = start().open(board)
    memory = page(user, "memory")

    def labels():
        return [memory.picture.label_of(a) for a in memory.picture.diagram.arrows if a.flow.transfer.target == "UB"]

    assert labels() == ["17.4 GB/s"]  # 2 MiB in 120.5 µs
    QTest.keyClick(memory.figures, Qt.Key.Key_Down)
    assert labels() == ["2 MiB"]
    QTest.keyClick(user.panes.pane("details").block, Qt.Key.Key_Up)
    assert labels() == ["1 MiB"]
    assert "Of a core's peak: 9.6%" in memory.picture.tip_at(
        memory.picture.point(*memory.picture.diagram.arrows[0].label_at)
    )


def test_the_roofline_has_a_verdict_and_describes_a_point(start, board):
    roofline = page(start().open(board), "roofline")
    assert roofline.verdict.text().startswith("Memory bound")
    assert "path 0: 90.0% of its roof\n18 Top/s at 10 op/B" in roofline.tip_at(QPointF(*np.log10([10, 18])))


def test_counters_are_filtered_explained_and_copied(start, board):
    user = start().open(board)
    counters = page(user, "counters")
    QTest.keyClicks(counters.filter, "core0 mte2: cycle")
    assert table_of(counters.tree, "Pipe Vector Core0") == [["MTE2: cycle", "52,000", "24,000", "80,000", "cycles"]]
    user.click_row(counters.tree, "Pipe Vector Core0", "MTE2: cycle")
    assert "How long the pipe was busy" in counters.tree.currentIndex().data(Qt.ItemDataRole.ToolTipRole)
    QTest.keyClick(counters.tree, Qt.Key.Key_C, CONTROL)
    user.settle()
    assert QGuiApplication.clipboard().text().splitlines()[1] == "MTE2: cycle\t52000\t24000\t80000\tcycles"
    QGuiApplication.clipboard().clear()


def test_a_cell_of_the_l2_map_leads_to_its_instructions_and_line(start, board):
    user = start().open(board)
    assert user.source_line[0] == 3
    cache = page(user, "cache")
    user.click(cache.grid, cache.grid.cell_area(1, 2).center().toPoint())
    assert table_of(cache.instructions) == [["0x1200", "MOV_IN", "MTE2", "64", "k.cpp:2", "MOV_IN"]]
    assert user.source_line == (2, "    CopyIn();")
    assert user.panes.pane("source").editor.gutter.texts_of(2) == ["64", "2 KiB", "25.0%"]


def test_stall_reasons_are_ranked(start, board):
    assert table_of(page(start().open(board), "stalls").tree)[0][:3] == ["Scoreboard_Not_Ready", "75.0%", "30"]


def test_an_on_board_timeline_can_be_selected(start, board):
    user = start().open(board)
    user.panes.bring_up("timeline")
    user.settle()
    user.drag_over("VECTOR")
    assert user.panes.pane("summary").facts.text() == "Selection · 1 core"


def test_a_board_and_a_simulator_run_keep_their_views(user, board):
    user.drag_over("SCALAR")
    user.press(Qt.Key.Key_W)
    view = user.state.viewpoint.from_ps, user.state.viewpoint.to_ps
    user.open(board)
    page(user, "memory")
    tabs = user.window.tabs
    user.click(tabs, tabs.tabRect(0).center())
    assert (user.source_line[0], user.state.viewpoint.from_ps, user.state.viewpoint.to_ps) == (150, *view)
    assert "details" not in visible_docks(user)
    user.press(Qt.Key.Key_Tab, CONTROL)
    assert user.panes.pane("details").pages["memory"].isVisible()
    user.press(Qt.Key.Key_W, CONTROL)
    assert (user.source_line[0], tabs.count()) == (150, 0)


def test_many_runs_are_one_table_and_a_double_click_opens_one(start, tmp_path):
    for kernel, launch, duration_us in (("add", 0, 110), ("add", 1, 130), ("mul", 0, 200)):
        write_csvs(tmp_path / "OPPROF_20260102030405_A" / kernel / str(launch), name=kernel, duration_us=duration_us)
    user = start().open(tmp_path)
    tree = user.panes.pane("launches").tree
    assert table_of(tree)[0] == [
        "add",
        "54.5%",
        "2",
        "240.0 µs",
        "120.0 µs",
        "110.0 µs",
        "130.0 µs",
        "MTE2 (vector) 65%",
    ]
    user.click_row(tree, "add", double=True)
    user.click_row(tree, "add", names_in(tree, "add")[0], double=True)
    assert user.state.profile.board.facts.duration_us == 130


def test_an_applications_table_is_filtered_and_a_row_shows_its_pipes_and_columns(start, tmp_path):
    user = start().open(write(tmp_path / "op_summary.csv", SUMMARY))
    pane = user.panes.pane("application")
    QTest.keyClicks(pane.filter, "AD")
    assert (names_in(pane.tree), pane.counts.text()) == (["add"], "2 launches of 1 kernel")
    user.click_row(pane.tree, "add", "8,16")
    assert table_of(user.panes.pane("summary").tree, "Vector cores") == [["MTE2", "80.0%"], ["VECTOR", "20.0%"]]
    assert ["Input Shapes", '"8,16"'] in table_of(user.panes.pane("launch").tree)


@pytest.mark.parametrize("name", PAGES)
def test_every_page_is_a_picture_of_its_own(qtbot, run, board, tmp_path, name):
    outcome = run(
        "screenshot", board, "--view", "details", "--page", name, "--size", "900x600", "-o", tmp_path / "out.png"
    )
    assert (outcome.status, QImage(tmp_path / "out.png").size().toTuple()) == (0, (900, 600))


def test_a_view_that_the_profile_lacks_is_refused(qtbot, run, tmp_path):
    outcome = run("screenshot", write_board(tmp_path), "--view", "timeline", "-o", tmp_path / "out.png")
    assert (outcome.status, "Views: details, findings, summary" in outcome.err) == (2, True)
