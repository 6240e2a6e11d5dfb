"""What would stop the window is bounded. How long each step takes is the benchmark's matter."""

import json
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from insightlite.gui.widgets.row_opener import MOST_ROWS
from tests.benchmarks import axis_inputs
from tests.helpers.profiles import write, write_container
from tests.helpers.window import CONTROL, names_in


def search(user, text, where, is_regex=False):
    pane = user.panes.bring_up("search")
    pane.where.setCurrentIndex(where)
    pane.options[-1].setChecked(is_regex)
    pane.text.insert(text)
    QTest.keyClick(pane.text, Qt.Key.Key_Return)
    user.settle()
    return pane


def opened_summary(start, qtbot, tmp_path):
    cores = "".join(f"core{core}.veccore0\n  VECTOR 0 {100 + core} VADD k.cpp:1\n" for core in range(700))
    user = start().open(write_container(tmp_path, cores))
    tree = user.panes.bring_up("summary").tree
    tree.setFocus()
    user.press(Qt.Key.Key_Asterisk)
    qtbot.waitUntil(lambda: not tree._opener._timer.isActive())
    return user, tree


def test_opening_every_row_stops_at_a_thousand_and_all_of_them_can_be_copied(start, qtbot, tmp_path):
    user, tree = opened_summary(start, qtbot, tmp_path)
    assert 50 < tree.tree_model.level_count <= MOST_ROWS
    user.press(Qt.Key.Key_A, CONTROL)
    assert tree.selectionModel().selection().count() == 1
    user.press(Qt.Key.Key_C, CONTROL)
    assert "core699.veccore0" in QApplication.clipboard().text()


def test_an_expression_that_never_ends_is_given_up(start, tmp_path):
    user = start().open(write_container(tmp_path, "core0.veccore0\n  SCALAR 0 9 ADD k.cpp:1 | " + "a" * 60 + "!"))
    assert "takes too long" in search(user, "(a|aa)+$", 1, is_regex=True).status.text()


def test_an_expression_that_would_unroll_to_gigabytes_is_refused(user):
    assert "takes too long" in search(user, r"(\d{1000}){1000}", 1, is_regex=True).status.text()


def test_operands_are_searched_as_they_are_shown(start, tmp_path):
    events = [{"ph": "X", "name": n, "pid": 1, "tid": 1, "ts": 1, "dur": 1, "args": {"阶段": n * 2}} for n in "甲乙"]
    user = start().open(write(tmp_path / "trace.json", json.dumps(events)))
    assert names_in(search(user, "乙乙", 1).tree) == ["乙"]


def test_a_name_of_a_megabyte_is_shown_by_its_ends(start, tmp_path):
    user = start().open(axis_inputs.long_name(tmp_path, 10**6))
    user.state.inspection.go_to_row(0)
    user.settle()
    shown = user.panes.bring_up("instruction").text.toPlainText()
    assert "kernel<float" in shown and len(shown) < 10_000
    assert max(len(label.text()) for label in user.window.findChildren(QLabel)) < 10_000


def test_a_deep_chain_of_calls_shows_the_frames_around_the_line(start, tmp_path):
    stack = " ".join(f"k.cpp:{line}" for line in range(1, 301))
    user = start().open(write_container(tmp_path, f"core0.veccore0\n  VECTOR 0 9 VADD {stack}", {"k.cpp": "x\n" * 300}))
    links = user.panes.pane("source").chain.links
    assert 4 <= len(links) <= 10 and links[-1].accessibleName() == "k.cpp:1"
    assert all(left.geometry().right() < right.x() for left, right in pairwise(links))
