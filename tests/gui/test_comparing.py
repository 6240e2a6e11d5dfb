import json
import os
import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.helpers.boards import counter_blocks, roofline, write_board
from tests.helpers.window import CONTROL, names_in, table_of

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def runs(samples, tmp_path):
    for day, (name, sample) in enumerate((("v1", "add-printf"), ("v2", "add-clean"), ("v3", "add-printf")), 1):
        os.utime(shutil.copytree(samples / sample, tmp_path / "runs" / name), (day * 86400,) * 2)
    return tmp_path / "runs"


@pytest.fixture
def user(start, runs):
    user = start()
    user.drop(runs / "v2", runs / "v1")
    return user


def outcome(user):
    pane = user.panes.pane("changes")
    assert pane.isVisible()
    return pane.outcome.text()


def diff_row(user):
    view = user.panes.pane("diff").view
    assert 0 < view.top_of(view.current) < view.viewport().height()
    return view.diff.rows[view.current][:2]


def test_two_dropped_folders_compare_the_older_first_with_the_commands_numbers(user, run, runs):
    assert outcome(user) in run("compare", runs / "v1", runs / "v2").out
    assert table_of(user.panes.pane("changes").tree)[0][1:4] == ["48.32 µs", "0", "−48.32 µs"]
    assert diff_row(user) == (28, None)
    assert [card.title.text() for card in user.panes.pane("finding-changes").list.cards] == [
        "Fixed: Debug printing is left on"
    ]


def test_the_timelines_move_together_from_their_first_instructions(user):
    def ranges():
        canvases = [side.view.canvas for side in user.panes.pane("timelines").sides]
        assert canvases[0].plot.width() == canvases[1].plot.width()
        return {
            (c.viewpoint.from_ps - c.timeline.span_ps[0], c.viewpoint.to_ps - c.timeline.span_ps[0]) for c in canvases
        }

    assert ranges() == {(0, round(user.window.session.baseline.profile.duration_us * 1e6))}
    user.wheel(user.at("MTE2", fraction=0.8), 3, CONTROL)
    ((from_ps, to_ps),) = ranges()
    assert 20e6 < from_ps < to_ps < 45e6


def test_lines_and_timelines_lead_to_the_diff_and_back(user):
    tree = user.panes.pane("changes").tree
    user.click_row(tree, next(name for name in names_in(tree) if name.startswith("42  DataCopy")))
    before = user.window.session.baseline
    assert (diff_row(user), before.highlighter.current.title, user.state.highlighter.current.title) == (
        (37, 42),
        "add_custom.asc:37",
        "add_custom.asc:42",
    )
    user.click(user.panes.pane("timelines").sides[0].view.viewport(), QPoint(300, 5))
    user.drag_over("SCALAR")
    assert (diff_row(user), tree.currentIndex().row()) == ((28, None), 0)
    view = user.panes.pane("diff").view
    user.click(view.viewport(), QPoint(200, view.top_of(view.current - 1) + 3))
    assert user.state.highlighter.current.title == "add_custom.asc:33"


def test_keys_swap_leave_and_return(user):
    user.press(Key.Key_B, SHIFT)
    assert "as slow" in outcome(user)
    user.press(Key.Key_B)
    assert user.source_line[0] == 28 and not user.panes.pane("changes").isVisible()
    user.press(Key.Key_B)
    assert "as slow" in outcome(user)
    user.window.session.close_profile(user.window.session.baseline)
    assert "changes" not in user.panes.active and not user.window.action["comparison"].isVisible()


def test_a_baseline_set_in_the_dock_stands_beside_each_opened_run(start, runs):
    user = start().open(runs)
    tree = user.panes.profiles.tree
    user.choose_in_context_menu(tree, ("runs", "v1"), "Set as the baseline")
    assert outcome(user) == "No change"
    user.click_row(tree, "runs", "v2", double=True)
    assert outcome(user).startswith("3.03× as fast")


def test_a_series_marks_the_regression_and_opens_it(start, runs):
    user = start().open(runs)
    user.choose_in_context_menu(user.panes.profiles.tree, ("runs",), "Compare as a series…")
    tree = user.dialog().tree
    assert [(row[0], row[5]) for row in table_of(tree)] == [("v1", ""), ("v2", ""), ("v3", "REGRESSION")]
    user.click_row(tree, "v3", double=True)
    assert outcome(user).startswith("3.03× as slow")


def test_boards_share_a_roofline_and_a_banner_warns(start, tmp_path):
    user = start()
    user.drop(
        *(
            write_board(tmp_path / soc, {**counter_blocks(soc=soc), 0x0D: roofline((10, tops))})
            for soc, tops in (("A", 5), ("B", 10))
        )
    )
    assert "25.0% of its roof → 50.0% of its roof" in user.panes.pane("rooflines").legend.text().replace("&nbsp;", " ")
    assert "different chips" in user.window.banner.label.text()
    pane = user.panes.pane("figure-changes")
    QTest.keyClicks(pane.filter, "of its roof")
    assert names_in(pane.tree) == ["Roofline"]


def test_the_file_menu_writes_a_report_and_a_trace_of_the_selection(user, tmp_path):
    user.choose("report")
    user.name_file(tmp_path / "r.html")
    assert "3.03× as fast" in (tmp_path / "r.html").read_text("utf-8")
    user.drag_over("MTE3")
    user.choose("trace")
    user.name_file(tmp_path / "t.json")
    assert {
        e["name"] for e in json.loads((tmp_path / "t.json").read_text("utf-8"))["traceEvents"] if e.get("cat") == "work"
    } == {"MOV_UB_TO_OUT"}
