"""Search, and the tools around the source pane."""

import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from insightlite.gui.theme import LIGHT
from tests.helpers.profiles import NS, write, write_container
from tests.helpers.window import CONTROL, names_in, table_of

Key, Modifier = Qt.Key, Qt.KeyboardModifier
SLOW_THIRD = "".join(f"MTE2 {1000 * i} {1000 * i + (900 if i == 2 else 100)} MOV k.cpp:1\n" for i in range(5))


def picked(user):
    return user.canvas.timeline.event(*user.state.inspection.picked)


def search(user, text, where=0, *options):
    user.press(Key.Key_F, CONTROL)
    pane = user.panes.pane("search")
    for _ in range(where):
        QTest.keyClick(pane.where, Key.Key_Down)
    for option in options:
        user.click(pane.options[option])
    QTest.keyClicks(pane.text, text + "\r")
    user.settle()
    return pane


def test_the_first_screen_has_none_of_them(user):
    in_view = {name for name, dock in user.panes.docks.items() if not dock.visibleRegion().isEmpty()}
    assert in_view == {"profiles", "timeline", "summary", "source", "findings"}


@pytest.mark.parametrize(
    ("text", "where", "options", "names"),
    [
        ("add", 0, (), ["ADD", "VADD"]),
        ("aDD", 0, (0,), []),
        ("k.cpp:31", 0, (), ["VADD"]),
        ("add", 0, (1,), ["ADD"]),
        ("^V(ADD|MUL)$", 0, (2,), ["VMUL", "VADD"]),
        ("x1=0x40", 1, (), ["ST"]),
        ("^XD.*>$", 1, (2,), ["ST"]),
        ("0x1008", 2, (), ["MOV_IN"]),
        ("k.cpp:31", 3, (), ["VADD"]),
        ("step20(", 3, (), ["MOV_IN"]),
    ],
)
def test_search(user, text, where, options, names):
    assert names_in(search(user, text, where, *options).tree) == names


def test_hits_are_counted_highlighted_and_stepped_through(user):
    pane = search(user, "add")
    assert (pane.status.text(), picked(user).name, user.state.highlighter.current.instructions) == (
        "Hit 1 of 2",
        "ADD",
        2,
    )
    user.press(Key.Key_F3)
    assert (picked(user).name, user.source_line[1]) == ("VADD", "Add();")
    user.press(Key.Key_F3, Modifier.ShiftModifier)
    assert picked(user).name == "ADD"


def test_a_bad_regular_expression_is_explained(user):
    assert search(user, "(", 0, 2).status.text().startswith("Not a regular expression")


def test_the_table_of_addresses_has_the_files_columns_and_is_linked_both_ways(start, samples):
    user = start().open(samples / "add-printf")
    user.press(Key.Key_I)
    pane = user.panes.pane("instructions")
    titles = [column.title for column in pane.tree.model().columns]
    assert titles[:6] == ["Address", "Name", "Pipe", "Cycles", "Count", "Line"]
    assert {"Source", "Process Bytes", "GPR Count", "UB Read Conflict"} <= set(titles)
    QTest.keyClicks(pane.filter, "ub_to_out")
    (row,) = table_of(pane.tree)
    assert (*row[4:6], row[titles.index("Process Bytes")]) == ("16", "add_custom.asc:57", "384 KiB")
    user.click_row(pane.tree, row[0])
    assert (user.source_line[0], user.state.highlighter.current.instructions) == (57, 16)
    pane.filter.clear()
    user.click(pane.only_line, QPoint(8, pane.only_line.height() // 2))
    assert len(table_of(pane.tree)) == 4
    user.click(user.viewport, user.at("MTE2", fraction=0.02))
    assert int(pane.tree.currentIndex().data(), 0) == picked(user).address


def test_without_a_table_in_the_file_the_addresses_come_from_the_trace(user):
    user.press(Key.Key_I)
    QTest.keyClick(user.panes.pane("source").cores, Key.Key_End)
    user.settle()
    assert table_of(user.panes.pane("instructions").tree) == [["0x101c", "MOV", "SCALAR", "–", "1", "–", "MOV"]]


def test_hot_lines_are_stepped_through_and_history_goes_back(user):
    lines = []
    for key, modifier in (
        (Key.Key_N, Modifier.NoModifier),
        (Key.Key_N, Modifier.NoModifier),
        (Key.Key_Left, Modifier.AltModifier),
        (Key.Key_Right, Modifier.AltModifier),
        (Key.Key_N, Modifier.ShiftModifier),
    ):
        user.press(key, modifier)
        lines.append(user.source_line[0])
    assert lines == [2, 150, 2, 150, 2]


def test_find_in_the_source(user):
    pane = user.panes.pane("source")
    user.click(pane.editor.viewport())
    user.press(Key.Key_F, CONTROL)
    QTest.keyClicks(pane.find_bar.text, "STEP19\r")
    assert (user.source_line[0], pane.find_bar.status.text(), pane.editor.textCursor().selectedText()) == (
        191,
        "3 of 11 lines",
        "step19",
    )
    user.press(Key.Key_Escape)
    assert not pane.find_bar.isVisible()


def test_own_and_inclusive_cost(user):
    pane, texts = user.panes.pane("source"), []
    for _ in range(2):
        QTest.keyClick(pane.scopes, Key.Key_Down)
        texts.append(pane.editor.gutter.texts_of(31))
    assert texts == [["", "", "", ""], ["–", "1", "28.1%", "39.0%"]]


def test_the_gutter_bar_is_split_by_pipe_and_waiting(start, tmp_path):
    text = "MTE2 0 500 MOV k.cpp:1 \n VECTOR 0 500 WAIT_FLAG k.cpp:1"
    gutter = start().open(write_container(tmp_path, text, {"k.cpp": "a();"})).panes.pane("source").editor.gutter
    picture, y = gutter.grab().toImage(), gutter.head_px + 6
    work, wait = (picture.pixelColor(x, y) for x in (gutter._rights[0] + 4, gutter._rights[1] - 4))
    assert work.blue() > work.red() + 40
    assert abs(wait.blue() - wait.red()) < 20
    assert wait != QColor(LIGHT.stripe)


def test_the_executions_of_a_line_lead_to_the_slowest(start, tmp_path):
    user = start().open(write_container(tmp_path, SLOW_THIRD, {"k.cpp": "Copy();"}))
    user.press(Key.Key_X)
    pane = user.panes.pane("executions")
    assert pane.names.currentText() == "k.cpp:1: 5 × MOV"
    assert pane.facts.text().startswith("Median 100 ns, mean 260 ns, slowest 900 ns")
    user.click(pane.slowest)
    assert picked(user).start_ps / NS == 2000


def test_the_tree_of_calls_folds_or_shows_library_frames(user):
    user.press(Key.Key_T)
    pane, caller = user.panes.pane("calls"), "k.cpp:31  step31(); // <b>line</b> 31"
    assert [caller, "28.1%", "", "", "1"] in table_of(pane.tree)
    assert table_of(pane.tree, caller) == [["other.h:2  Add();", "28.1%", "28.1%", "", "1"]]
    user.click(pane.library, QPoint(16, pane.library.height() // 2))
    assert names_in(pane.tree, caller, "other.h:2  Add();") == ["add.h:4"]


def test_a_located_folder_is_remembered_for_other_files_and_runs(start, tmp_path):
    write(tmp_path / "mine" / "lib" / "util.h", "helper")
    user = start().open(write_container(tmp_path / "a" / "b" / "one", "VECTOR 0 9 VADD /ci/job/src/k.cpp:1"))
    user.click(user.panes.pane("source").locate_button)
    user.name_file(write(tmp_path / "mine" / "src" / "k.cpp", "kernel"))
    assert start().open(write_container(tmp_path / "two", "VECTOR 0 9 VADD /ci/job/lib/util.h:1")).source_line == (
        1,
        "helper",
    )


def test_a_changed_local_file_is_warned_of_and_opens_in_the_editor(start, tmp_path, qtbot):
    local, log = write(tmp_path / "a;$(b).cpp", "edited\n\n"), tmp_path / "log"
    user = start().open(write_container(tmp_path / "run", f"VECTOR 0 9 VADD {local}:2", {str(local): "as\nit was"}))
    assert ("has changed since the run" in user.panes.pane("source").note.text(), user.source_line[1]) == (
        True,
        "it was",
    )
    script = write(tmp_path / "editor.py", f"import sys; open({str(log)!r}, 'w').write(repr(sys.argv[1:]))")
    user.choose("editor")
    QTest.keyClicks(user.dialog().focusWidget(), f'"{sys.executable}" "{script}" +{{line}} {{file}}\r')
    user.press(Key.Key_Return, CONTROL)
    qtbot.waitUntil(lambda: log.exists() and log.read_text("utf-8") == repr(["+2", str(local)]))


def test_a_table_is_exported_with_full_figures_and_inert_text(start, tmp_path):
    user = start().open(write_container(tmp_path, "VECTOR 0 1234 =SUM(A1)"))
    user.panes.bring_up("hotspots")
    viewport = user.panes.pane("hotspots").names.viewport()
    QApplication.sendEvent(
        viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(9, 9), viewport.mapToGlobal(QPoint(9, 9)))
    )
    menu = QApplication.activePopupWidget()
    user.click(menu, menu.actionGeometry(menu.actions()[-1]).center())
    user.name_file(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() == [
        "Instruction,Work (%),Critical (%),Wait (%),Instr.,Total (µs),Mean (µs),Max (µs)",
        "'=SUM(A1),100,100,,1,1.234,1.234,1.234",
    ]


def test_a_key_goes_to_the_slowest_execution_and_zooms_to_it(start, tmp_path):
    user = start().open(write_container(tmp_path, SLOW_THIRD + "MTE2 90000 90100 MOV k.cpp:1", {"k.cpp": "copy();"}))
    user.press(Key.Key_X, Modifier.ShiftModifier)
    user.settle()
    assert picked(user).start_ps == 2000 * NS
    assert user.state.viewpoint.to_ps < 6000 * NS


def test_a_huge_table_is_copied_in_part_and_says_so(start, tmp_path, monkeypatch):
    monkeypatch.setattr("insightlite.gui.widgets.table_export._MAX_COPIED", 3)
    user = start().open(write_container(tmp_path, SLOW_THIRD))
    search(user, "MOV").tree.setFocus()
    user.choose("copy-table")
    assert len(QApplication.clipboard().text().splitlines()) == 1 + 3
    assert "first 3 rows only" in user.window.statusBar().currentMessage()
