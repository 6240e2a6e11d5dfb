from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.helpers import other_tools as made
from tests.helpers.kernels import tile_loop
from tests.helpers.other_tools import write_json
from tests.helpers.profiles import write, write_core_folders
from tests.helpers.window import CONTROL, names_in, table_of

Key = Qt.Key


def test_a_pasted_log_opens_and_other_text_is_refused(start, own_folders):
    user = start()
    QApplication.clipboard().setText(made.AXERA_LOG.replace("\n", " ") + made.AXERA_FAILED)
    user.press(Key.Key_V, CONTROL)
    assert [row[:2] for row in table_of(user.panes.pane("models").tree)] == [
        ["demo.axmodel", "2.100 ms"],
        ["bad.axmodel", "FAILED"],
    ]
    QApplication.clipboard().setText("hello")
    user.press(Key.Key_V, CONTROL)
    assert user.dismiss_message().startswith("The pasted text: not a profile")
    assert len(list(own_folders.rglob("*.log"))) == 1


def test_tasks_have_arrows_a_load_and_names_that_follow_the_selection(start, tmp_path):
    user = start().open(write_json(tmp_path / "swim.json", made.merged_swimlane()))
    assert table_of(user.panes.pane("load").tree)[0][:2] == ["AIC_1", "60.0%"]
    user.drag_over("AIC")
    assert [row[:3] for row in table_of(user.panes.pane("names").tree)] == [["matmul", "100.0%", "1"]]
    user.click(user.viewport, user.at("AIC", fraction=0.2))
    for _frame in range(2):
        user.viewport.repaint()
        user.settle()
    assert user.canvas.drawn_arrows == 1


def test_setting_the_clock_gives_ticks_their_times(start, tmp_path):
    tasks = [{"blockIdx": 0, "coreType": "AIV", "tasks": [{"subGraphId": 4, "execStart": 1000, "execEnd": 1150}]}]
    user = start().open(write_json(tmp_path / "raw.json", tasks))
    assert "no clock" in user.window.banner.label.text()
    user.choose("clock")
    QTest.keyClicks(user.dialog().focusWidget(), "50\r")
    user.settle()
    assert "3.00 µs" in user.panes.pane("load").note.text() and not user.window.banner.isVisible()


def test_nested_calls_lie_below_their_callers(start, tmp_path):
    user = start().open(write_json(tmp_path / "t.json", made.chrome_trace()))
    timeline = user.canvas.timeline
    rows = [row for row in user.canvas.rows.rows if row.lane == 0]
    assert [
        {timeline.sites.names[timeline.sites.name[site]] for track in row.tracks.values() for site in track.site}
        for row in rows
    ] == [{"frame"}, {"draw"}, {"vsync"}]


def test_host_calls_have_their_own_table_with_device_time(start, tmp_path):
    user = start().open(write_json(tmp_path / "t.json", made.torch_trace()))
    assert {row[0]: row[-1] for row in table_of(user.panes.pane("host").tree)}["aten::addmm"] == "30.00 µs"
    assert names_in(user.panes.pane("application").tree) == ["gemm", "copy"]


def test_csvs_alone_show_their_counts(start, tmp_path):
    user = start().open(write_core_folders(tmp_path, tile_loop(2)[0], lambda core: False))
    assert user.panes.pane("untraced").isVisible() and "no trace" in user.window.banner.label.text()
    assert ["core0.veccore0", "MTE2", "4"] in [row[:3] for row in table_of(user.panes.pane("untraced").tree)]


def test_outputs_are_verified(start, tmp_path):
    user = start()
    user.choose("verify")
    dialog = user.dialog()
    for field, name, content in ((dialog.expected, "e", "abcd"), (dialog.actual, "a", "abXd")):
        QTest.keyClicks(field, str(write(tmp_path / name / "0" / "out.bin", content).parents[1]))
    user.click(dialog.start_button)
    assert dialog.outcome.text().startswith("Failed: 1 different") and table_of(dialog.tree)[0][:3] == [
        "0/out.bin",
        "different",
        "0x2",
    ]
