"""Applications and task graphs in the window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from tests.helpers.applications import chain, two_steps
from tests.helpers.other_tools import AXERA_LOG
from tests.helpers.profiles import write
from tests.helpers.window import names_in, table_of

MATMUL = "aclnnMm_MatMul"


def test_a_kernel_opens_to_its_shapes_and_a_box_ranks_what_ran_in_it(start, tmp_path):
    user = start().open(two_steps(tmp_path))
    pane = user.panes.pane("application")
    assert names_in(pane.tree) == [MATMUL, "aclnnCast_Cast", "hcom_allReduce_"]
    assert names_in(pane.tree, MATMUL) == ["64,512", "8,16"]
    assert table_of(pane.tree, MATMUL, "64,512")[0][::8] == ["Launch 5", "64,512  FLOAT"]
    user.click_row(pane.tree, MATMUL, "64,512")
    assert user.state.highlighter.current.instructions == 2
    user.click_row(pane.tree, MATMUL, "64,512", "Launch 5", double=True)
    assert "Input Data Types" in user.panes.pane("instruction").text.toPlainText()
    user.choose("fit")
    QTest.keyClick(pane.grouping, Qt.Key.Key_Down)
    user.settle()
    assert names_in(pane.tree) == ["MatMul", "Cast", "hcom_allReduce_"]
    user.drag(user.at("stream 2", fraction=0.77), user.at("stream 2", fraction=0.998))
    assert names_in(pane.tree) == ["Cast", "MatMul"]


def test_a_step_is_selected_and_a_findings_command_is_copied(start, tmp_path):
    user = start().open(two_steps(tmp_path))
    device = user.panes.pane("device").tree
    assert table_of(device)[0] == ["Whole run", "1.00 ms", "60.0%", "15.0%", "25.0%"]
    user.click_row(device, "Step 1")
    assert names_in(user.panes.pane("application").tree) == [MATMUL, "hcom_allReduce_"]
    assert user.panes.pane("summary").duration.text() == "1.00 ms"
    card = user.panes.pane("findings").list.cards[0]
    user.click(card.copy_button)
    assert QGuiApplication.clipboard().text() == "msprof op --kernel-name=MatMul --launch-count=2 ./app"
    user.click(card.title)
    assert user.state.highlighter.current.instructions == 4


def test_a_gap_says_what_it_waited_for_and_a_kind_of_task_is_made_faster(start, tmp_path):
    user = start().open(chain(tmp_path))
    text = user.panes.pane("instruction").text
    user.click(user.viewport, user.at("AIV", fraction=0.3, core=1))
    assert "idle for 42.00 µs, waiting for data from mul (AIC_0)" in text.toPlainText()
    assert "For the last 3.00 µs it waited for the scheduler." in text.toPlainText()
    path = user.panes.bring_up("path").tree
    assert [row[2] for row in table_of(path)[::2]] == ["", "data", "data", "a core"]
    user.click_row(path, "mul")
    assert user.state.profile.timeline.event(*user.state.inspection.picked).name == "mul"
    pane = user.panes.bring_up("task-gains")
    user.settle()
    user.click_row(pane.tree, "mul")
    assert "≈80 µs" in pane.headline.text()
    QTest.keyClick(pane.slider, Qt.Key.Key_End)
    user.settle()
    assert "≈60 µs" in pane.headline.text()


def test_one_axera_log_is_a_record(start, tmp_path):
    pane = start().open(write(tmp_path / "run.log", AXERA_LOG)).panes.pane("models")
    assert not pane.chart.isVisible()
    assert names_in(pane.tree)[:4] == ["Model", "Mean", "Min", "Max"]
