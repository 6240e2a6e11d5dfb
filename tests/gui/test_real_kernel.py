"""The main job on a real profile, which has call stacks and no source."""

import json
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from insightlite.model.code import Frame
from tests.helpers.window import CONTROL, table_of

KERNEL = "kernel/kernel.cpp"


def test_each_lane_of_tilelang_add_leads_to_its_line(start, shared, tmp_path):
    user = start()
    user.panes.profiles.add_folder(shared / "field")
    user.settle()
    user.click_row(user.panes.profiles.tree, "field", "tilelang-add", double=True)
    page = user.panes.pane("source").hot_lines
    for pipe, number, runs in (("VECTOR", 37, "VADD ×32"), ("MTE2", 33, "MOV_SRC_TO"), ("MTE3", 40, "MOV_SRC_TO")):
        user.drag_over(pipe)
        assert page.isVisible() and page.locate_button.isVisible()
        assert page.current_line == Frame(KERNEL, number)
        first = table_of(page.tree)[0]
        assert first[0] == f"kernel.cpp:{number}" and runs in first[-1]
    user.press(Qt.Key.Key_E, CONTROL)
    user.click(user.dialog().save_button)
    user.name_file(tmp_path / "line.png")
    assert QImage(str(tmp_path / "line.png")).width() == 2 * user.window.width()


def test_its_figures_are_the_references_and_the_vendors(run, shared):
    folder = shared / "field" / "tilelang-add"
    command = [sys.executable, "-B", shared.parent / "tools" / "reference.py", next(folder.rglob("trace.json"))]
    reference = json.loads(subprocess.check_output(command))
    summary, lines = run("summary", folder, "--json").json, run("lines", folder, "--json").json["lines"]
    assert (summary["instructions"], summary["warnings"]) == (reference["instructions"], [])
    assert summary["duration_us"] == pytest.approx(reference["duration_us"], abs=1e-5)
    busy = {pipe["name"]: pipe["busy_us"] for pipe in reference["cores"][0]["pipes"]}
    assert {pipe["name"]: pipe["busy_us"] for pipe in summary["pipes"]} == pytest.approx(busy, abs=1e-4)

    expected = {line["line"]: line["time_us"] for line in reference["lines"]}
    expected[54] += expected.pop(0)  # line 0 is no line, so its one instruction goes to the caller
    assert {line["file"] for line in lines} == {KERNEL}
    assert {line["line"]: line["time_us"] for line in lines} == pytest.approx(expected, abs=1e-4)

    rows = [row.split(",") for row in next(folder.rglob("*_code_exe.csv")).read_text("utf-8").splitlines()]
    vendor = {int(row[0].split(":")[1]): int(row[2]) for row in rows if row[0].startswith(KERNEL)}
    assert all(line["cycles"] == vendor[line["line"]] for line in lines)
    assert {x["line"]: x["barrier_cycles"] for x in lines if x["barrier_cycles"]} == {35: 472, 38: 1760}
    assert summary["barrier_cycles"] == 2232
