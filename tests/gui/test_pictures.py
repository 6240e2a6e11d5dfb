import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage

from insightlite.wording.palette import pipe_colour
from tests.helpers.window import CONTROL


def export_dialog(user, subject, form):
    user.press(Qt.Key.Key_E, CONTROL)
    dialog = user.dialog()
    dialog.subject.setCurrentText(subject)
    dialog.format.setCurrentIndex(dialog.format.findText(form, Qt.MatchFlag.MatchStartsWith))
    return dialog


@pytest.mark.parametrize("scale", [1, 4])
def test_a_pane_is_saved_at_any_scale(user, tmp_path, scale):
    user.click(export_dialog(user, "Timeline", f"PNG, {scale}×").save_button)
    user.name_file(tmp_path / "out.png")
    image = QImage(tmp_path / "out.png")
    assert image.size() == user.panes.timeline.size() * scale
    assert image.pixelColor(user.viewport.mapTo(user.panes.timeline, user.at("VECTOR", 650)) * scale) == QColor(
        pipe_colour("VECTOR")
    )


def test_the_timeline_is_saved_as_shapes_and_text(user, tmp_path):
    user.click(export_dialog(user, "Timeline", "SVG").save_button)
    user.name_file(tmp_path / "out.svg")
    root = ElementTree.parse(tmp_path / "out.svg").getroot()
    assert {"SCALAR", "core0.veccore0", "VADD"} <= {text.strip() for text in root.itertext()}
    assert not root.findall(".//{*}image")


def test_the_window_is_copied_to_the_clipboard(user):
    user.click(export_dialog(user, "Whole window", "PNG, 2×").copy_button)
    assert QGuiApplication.clipboard().image().size() == user.window.size() * 2
    QGuiApplication.clipboard().clear()


def test_the_command_draws_the_real_window_with_no_display(samples, tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    command = [sys.executable, "-m", "insightlite", "screenshot", samples / "add-printf", "-o", tmp_path / "out.png"]
    result = subprocess.run(
        [*command, "--pipe", "MTE3", "--size", "1366x768", "--json"],
        env={name: value for name, value in os.environ.items() if name not in hidden},
        capture_output=True,
    )
    remarks = [line for line in result.stderr.splitlines() if b"Call not implemented" not in line]  # that is Wine
    assert (result.returncode, remarks, json.loads(result.stdout)["line"]) == (0, [], 57)
    assert QImage(tmp_path / "out.png").size() == QSize(1366, 768)


@pytest.mark.parametrize("view", ["timeline", "summary", "source", "hotspots"])
def test_the_command_draws_one_pane_at_the_size_asked(qtbot, run, kernel, tmp_path, view):
    outcome = run("screenshot", kernel, "-o", tmp_path / "out.png", "--view", view, "--size", "700x400", "--scale", 2)
    assert (outcome.status, QImage(tmp_path / "out.png").size()) == (0, QSize(1400, 800))


@pytest.mark.parametrize(("name", "cause"), [("missing/out.png", "No such file"), ("out.svg", "must end in .png")])
def test_a_picture_that_cannot_be_saved_says_why(qtbot, run, kernel, tmp_path, name, cause):
    outcome = run("screenshot", kernel, "-o", tmp_path / name)
    assert (outcome.status, cause in outcome.err) == (2, True)
