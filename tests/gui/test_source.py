import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from insightlite.output.lexing import lex
from insightlite.wording.palette import pipe_colour
from tests.helpers.profiles import write, write_container


def test_it_opens_on_the_hottest_user_line_with_its_figures(user):
    assert user.source_line == (20, "step20(); // <b>line</b> 20")
    assert user.panes.pane("source").editor.gutter.texts_of(20) == ["–", "36.0%", "50.0%"]
    assert user.panes.pane("source").editor.gutter.texts_of(19) == []


def test_a_click_on_a_line_highlights_its_instructions(user):
    editor = user.panes.pane("source").editor
    user.click(editor.viewport(), editor.cursorRect().center() + QPoint(20, 0))
    picture = user.viewport.grab().toImage()
    assert picture.pixelColor(user.at("MTE2", 130)) == QColor(pipe_colour("MTE2"))
    assert picture.pixelColor(user.at("SCALAR", 130)) != QColor(pipe_colour("SCALAR"))
    assert user.panes.timeline.caption.text().startswith("1 instruction of k.cpp:20")


def test_a_mark_beside_the_scroll_bar_leads_to_its_hot_line(user):
    marks = user.panes.pane("source").editor.marks
    user.click_row(user.panes.bring_up("hotspots").lines, "k.cpp:150")
    user.click(marks, QPoint(4, round(marks.y_of(20))))
    assert user.source_line[0] == 20
    assert 150 not in marks.heat  # it works, but off the critical path


def test_the_pickers_change_file_and_core(user):
    pane = user.panes.pane("source")
    QTest.keyClick(pane.cores, Qt.Key.Key_Down)
    QTest.keyClick(pane.cores, Qt.Key.Key_Down)
    user.settle()
    assert (pane.editor.gutter.texts_of(40)[1], pane.editor.gutter.texts_of(20)) == ("100.0%", [])
    QTest.keyClick(pane.files, Qt.Key.Key_Down)
    user.settle()
    assert pane.editor.toPlainText() == "// one\nAdd();"


def test_a_file_beside_the_profile_stands_in_for_embedded_source(start, tmp_path):
    write(tmp_path / "k.cpp", "one\ntwo")
    user = start().open(write_container(tmp_path / "run", "VECTOR 0 9 VADD /gone/k.cpp:2"))
    assert user.source_line == (2, "two")
    assert "Read from disk" in user.panes.pane("source").note.text()


def test_locate_finds_a_missing_file(start, tmp_path):
    user = start().open(write_container(tmp_path / "run", "VECTOR 0 9 VADD /gone/k.cpp:2"))
    assert "/gone/k.cpp is not in the profile" in user.panes.pane("source").hot_lines.notice.text()
    user.click(user.panes.pane("source").hot_lines.locate_button)
    user.name_file(write(tmp_path / "elsewhere" / "renamed.cpp", "one\ntwo"))
    assert user.source_line == (2, "two")


def test_without_line_information_it_says_so_and_lists_the_program(start, tmp_path):
    pane = start().open(write_container(tmp_path, "VECTOR 0 30 VADD \n SCALAR 0 10 ADD")).panes.pane("source")
    assert "-g" in pane.note.text()
    assert [line.split() for line in pane.editor.toPlainText().split("\n")] == [["0x1000", "VADD"], ["0x1004", "ADD"]]
    assert [pane.editor.gutter.texts_of(row)[2] for row in (1, 2)] == ["75.0%", "25.0%"]


def test_library_patterns_can_be_changed_and_are_remembered(user, run, kernel):
    user.choose("whose-code")
    dialog = user.dialog()
    dialog.focusWidget().appendPlainText("other.h")
    user.click(dialog.buttons.button(dialog.buttons.StandardButton.Ok))
    user.drag_over("VECTOR")
    assert user.source_line[0] == 31
    assert "other.h" not in run("lines", kernel).out


@pytest.mark.parametrize(
    ("file", "text", "roles"),
    [
        (
            "k.asc",
            "__aicore__ half /* a\nb */ Add(1);",
            [["keyword", "type_name", "comment"], ["comment", "function", "number"]],
        ),
        ("k.py", "def f(): # a\n  1", [["keyword", "function", "comment"], ["number"]]),
    ],
)
def test_highlighting(file, text, roles):
    assert [[span.role for span in line] for line in lex(file, text, lambda: None)[:2]] == roles
