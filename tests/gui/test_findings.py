import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor

from insightlite.gui.panes.audit.pane import LOOP, OVERLAP, VECTORS
from insightlite.gui.theme import LIGHT
from tests.helpers.boards import write_board
from tests.helpers.kernels import tile_loop
from tests.helpers.profiles import NS, write_container
from tests.helpers.window import names_in, table_of

CODE = {"k.cpp": "Init();\nCopyIn();\nCompute();\n"}


@pytest.fixture
def serial(start, tmp_path):
    return start().open(write_container(tmp_path, tile_loop(4, buffers=1)[0], CODE))


def is_on_top(user, name):
    return not user.panes.docks[name].visibleRegion().isEmpty()


def test_findings_show_on_opening_and_a_click_selects_the_evidence(start, samples):
    user = start().open(samples / "add-printf")
    pane = user.panes.pane("findings")
    assert pane.list.verdict.text().startswith("SCALAR bounds this kernel")
    user.drag_over("MTE3")
    assert is_on_top(user, "hotspots")
    user.press(Qt.Key.Key_Escape)
    user.click(pane.list.cards[0])
    assert is_on_top(user, "findings")
    assert (user.source_line[0], user.state.highlighter.current.title) == (28, "add_custom.asc:28")
    assert {user.canvas.timeline.lanes[lane].name for lane in user.state.selection.lanes} == {"SCALAR", "FLOWCTRL"}


def test_a_board_has_findings_too(start, tmp_path):
    user = start().open(write_board(tmp_path))
    assert user.panes.pane("findings").list.cards[0].title.text() == "Too few cores work"


def test_the_path_is_an_overlay_that_p_hides(serial):
    lane = serial.canvas.rows.row_of(1)
    point = QPoint(serial.at("MTE2", 500).x(), round(serial.canvas.row_area(lane).top()) + 3)
    assert serial.viewport.grab().toImage().pixelColor(point) == QColor(LIGHT.critical)
    serial.press(Qt.Key.Key_P)
    assert serial.viewport.grab().toImage().pixelColor(point) != QColor(LIGHT.critical)


def test_critical_time_is_a_gutter_and_a_column(serial):
    assert serial.panes.pane("source").editor.gutter.texts_of(3)[2] == "28.6%"
    assert [row[2] for row in table_of(serial.panes.pane("hotspots").lines)][:2] == ["71.4%", "28.6%"]


def test_a_click_on_a_wait_gives_its_chain_and_keys_step_along_it(serial):
    serial.click(serial.viewport, serial.at("VECTOR", 2000))
    words = serial.panes.pane("instruction").text.toPlainText().split("\n")
    assert [line for line in words if line][:6] == [
        "VECTOR waited 1.00 µs for flag 0 (MTE2 → VECTOR)",
        "k.cpp:3",
        "← MTE2 set flag 0 (MTE2 → VECTOR)",
        "k.cpp:2",
        "← after MOV_OUT_TO_UB on MTE2, 1.00 µs",
        "k.cpp:2",
    ]
    for _ in range(2):
        serial.press(Qt.Key.Key_BracketLeft)
    assert (serial.canvas.timeline.event(*serial.state.inspection.picked).name, serial.source_line[0]) == (
        "MOV_OUT_TO_UB",
        2,
    )
    for _ in range(2):
        serial.press(Qt.Key.Key_BracketRight)
    assert serial.source_line[0] == 3


def test_a_click_on_a_gap_is_answered_too(serial):
    serial.click(serial.viewport, serial.at("SCALAR", 3000))
    assert is_on_top(serial, "instruction")
    assert "had run its last instruction" in serial.panes.pane("instruction").text.toPlainText()


def test_the_audit_has_operands_overlap_and_the_loop(serial):
    serial.panes.bring_up("audit")
    pane = serial.panes.pane("audit")
    assert table_of(pane.trees[0]) == [[":2  MOV_OUT_TO_UB", "71.4%", "4", "32 KiB", "30.5", "100.0%"]]
    assert table_of(pane.trees[VECTORS])[0][3:] == ["100.0%", "64", "1"]
    assert "VECTOR behind MTE2" in names_in(pane.trees[OVERLAP])
    serial.click(pane.tabs, pane.tabs.tabRect(LOOP).center())
    assert "4 tiles, one every 1.40 µs, against 1.00 µs of work on MTE2" in pane.note.text()
    serial.click_row(pane.trees[LOOP], "Drain")
    assert (serial.state.selection.to_ps - serial.state.selection.from_ps) / NS == 400


def test_a_board_finding_says_how_to_get_to_the_line(start, samples):
    assert "msprof op simulator" in start().open(samples / "add-board").panes.pane("findings").list.remark.text()
