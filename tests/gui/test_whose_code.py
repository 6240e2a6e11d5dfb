"""Above and in the source pane: the call chain, whose code a file is, and a file that is missing."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from insightlite.analysis.whose_code.function_names import function_at
from insightlite.model.code import Frame
from tests.helpers.profiles import write, write_container
from tests.helpers.window import names_in, table_of

ALT = Qt.KeyboardModifier.AltModifier
SOURCE = """class Kernel {
  __aicore__ inline void Helper(int n)
  {
    Add(z, x, y, n);
  }
  __aicore__ inline void Process() {
    for (int i = 0; i < Count(); i++) {
      Helper(8);
      Helper(2);
    }
  }
};
extern "C" __global__ __aicore__ void add(GM_ADDR x) {
  op.Process();
}
"""
WRAPPER = "/p/build/auto_gen/auto_gen_add.cpp:3"
KERNEL = f"""
  VECTOR   0 800 VADD LIB/impl.h:5 LIB/add.h:2 /p/k.cpp:4 /p/k.cpp:8 /p/k.cpp:14 {WRAPPER}
  VECTOR 800 1000 VADD LIB/impl.h:5 LIB/add.h:2 /p/k.cpp:4 /p/k.cpp:9 /p/k.cpp:14 {WRAPPER}
  MTE2     0 300 MOV_OUT_TO_UB LIB/copy.h:7 /p/util/tile.h:2 /p/k.cpp:7 /p/k.cpp:14 {WRAPPER}
"""


@pytest.fixture
def folder(tmp_path):
    return write_container(tmp_path / "run", KERNEL, {"/p/k.cpp": SOURCE}).parent


@pytest.fixture
def user(start, folder):
    return start().open(folder)


def chain(user):
    return [link.text() for link in user.panes.pane("source").chain.links]


def test_the_chain_names_the_functions_and_the_caller_that_spends_the_time(user):
    assert chain(user) == ["add:14", "Process:8", "Helper:4", "add.h:2"]
    assert user.panes.pane("source").chain.callers_button.text() == "2 callers; this one has 80.0% of its work ▾"


def test_keys_step_out_and_back_in_along_the_chosen_caller(user):
    bar = user.panes.pane("source").chain
    user.choose_in(user.button_menu(bar.callers_button), "add:14 › Process:9\t20.0% of its work")
    lines = []
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Up, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Down):
        user.press(key, ALT)
        lines.append(user.source_line[0])
    assert lines == [9, 14, 14, 9, 4]


def test_a_click_steps_into_the_library_a_frame_at_a_time(user):
    pane = user.panes.pane("source")
    user.click(pane.chain.links[-1])
    assert pane.hot_lines.current_line.short == "add.h:2" and pane.owner_button.text() == "Library ▾"
    assert chain(user)[-2:] == ["add.h:2", "impl.h:5"]
    user.click(pane.chain.links[1])
    assert user.source_line[0] == 8


def test_a_clicked_instruction_shows_its_own_callers(user):
    user.click(user.viewport, user.at("VECTOR", 900))
    assert chain(user)[1] == "Process:9"


def test_a_missing_file_shows_its_hot_lines_and_what_runs_there(user):
    user.drag_over("MTE2")
    page = user.panes.pane("source").hot_lines
    assert page.isVisible() and page.locate_button.isVisible()
    (row,) = table_of(page.tree)
    assert (row[0], row[2], row[-1]) == ("tile.h:2", "100.0%", "MTE2: MOV_OUT_TO_UB ×1")


def test_a_row_of_a_missing_file_highlights_its_instructions(start, tmp_path):
    user = start().open(write_container(tmp_path, KERNEL))
    user.click_row(user.panes.pane("source").hot_lines.tree, "k.cpp:9")
    assert user.state.code.line == Frame("/p/k.cpp", 9) and user.state.highlighter.current.instructions == 1


def test_one_located_file_finds_the_others(start, tmp_path):
    user = start().open(write_container(tmp_path / "runs/a/b/c/d/e/f", KERNEL))
    write(tmp_path / "copied" / "tile.h", "// helpers\nCopy();")
    user.click(user.panes.pane("source").hot_lines.locate_button)
    user.name_file(write(tmp_path / "copied" / "k.cpp", SOURCE))
    assert chain(user)[2] == "Helper:4"
    user.drag_over("MTE2")
    assert user.source_line == (2, "Copy();")


def in_the_hot_spots(user):
    return user.choose_in_context_menu(user.panes.pane("hotspots").lines, ["tile.h:2"], "tile.h is a library")


def in_the_missing_files_lines(user):
    tree = user.panes.pane("source").hot_lines.tree
    user.choose_in_context_menu(tree, ["tile.h:2"], "This folder is a library", "/p/util/")


def in_the_chain(user):
    user.choose_in(user.context_menu(user.panes.pane("source").chain.links[2]), "tile.h is a library")


def in_the_file_picker(user):
    user.choose_in(user.context_menu(user.panes.pane("source").files), "tile.h is a library")


def in_the_pickers_list(user):
    files = user.panes.pane("source").files
    user.click(files)
    point = files.view().visualRect(files.model().index(files.findText("tile.h"), 0)).center()
    user.choose_in(user.context_menu(files.view().viewport(), point), "tile.h is a library")


def beside_the_file_picker(user):
    menu = user.button_menu(user.panes.pane("source").owner_button)
    assert "Yours: it is in the project of the kernel's entry" in [action.text() for action in menu.actions()]
    user.choose_in(menu, "tile.h is a library")


def in_the_tree_of_calls(user):
    user.press(Qt.Key.Key_T)
    path = ["k.cpp:14  op.Process();", "k.cpp:7  for (int i = 0; i < Count(); i++) {", "tile.h:2"]
    user.choose_in_context_menu(user.panes.pane("calls").tree, path, "tile.h is a library")


def in_an_instructions_stack(user):
    user.click(user.viewport, user.at("MTE2", 100))
    text = user.panes.pane("instruction").text
    text.moveCursor(QTextCursor.MoveOperation.Start)
    assert text.find("tile.")
    user.choose_in(user.context_menu(text.viewport(), text.cursorRect().center()), "tile.h is a library")


@pytest.mark.parametrize(
    "overrule",
    [
        in_the_hot_spots,
        in_the_missing_files_lines,
        in_the_chain,
        in_the_file_picker,
        in_the_pickers_list,
        beside_the_file_picker,
        in_the_tree_of_calls,
        in_an_instructions_stack,
    ],
)
def test_the_user_overrules_it_where_they_are_and_it_is_remembered(user, folder, run, overrule):
    user.drag_over("MTE2")
    overrule(user)
    assert user.source_line[0] == 7
    assert "tile.h" not in run("lines", folder).out


def test_a_library_becomes_the_users_and_the_choice_can_be_forgotten(user, start, folder):
    user.choose_in(user.context_menu(user.panes.pane("source").chain.links[-1]), "add.h is mine")
    later = start().open(folder)
    assert names_in(later.panes.pane("hotspots").lines)[0] == "add.h:2"
    later.choose_in(later.button_menu(later.panes.pane("source").owner_button), "Forget my choice")
    assert later.source_line[0] == 4


def test_the_settings_list_the_choices(user):
    user.choose_in(user.context_menu(user.panes.pane("source").chain.links[-1]), "add.h is mine")
    user.choose("whose-code")
    dialog = user.dialog()
    QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Tab)
    assert dialog.focusWidget().item(0).text().endswith("latest/add.h")
    QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Space)
    user.click(dialog.buttons.button(dialog.buttons.StandardButton.Ok))
    assert user.source_line[0] == 4


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("k.cpp", "template <class T>\nvoid K<T>::Run(int a,\n  int b) const {\n  if (f(a)) { // }\n    x();", "Run"),
        ("k.cpp", "void One() { a(); }\nvoid Two() { b(); }", "Two"),
        (
            "k.cpp",
            "namespace n {\nstruct S {\n  void operator()(int a) {\n    auto f = [&](int) {\n g();",
            "operator()",
        ),
        ("k.cpp", "void One() {}\nint global = 3;", None),
        ("k.py", "def one():\n    pass\ndef two(\n    a,\n):\n    for i in a:\n        x = 1", "two"),
    ],
)
def test_the_function_of_the_last_line(file, text, name):
    assert function_at(file, text, text.count("\n") + 1) == name
