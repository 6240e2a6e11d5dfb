#!/usr/bin/env python3
"""Draws the manual's pictures and the program's icons again, from the bundled samples and the SVG."""

import os
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from insightlite.readers.samples import unpack_samples

ROOT = Path(__file__).resolve().parent.parent
PICTURES = {
    "board": "add-board",
    "findings": "add-printf",
    "window": "add-printf --pipe SCALAR",
    "what-if": "add-printf --fix debug-print",
    "compare": "add-clean --baseline add-printf",
}
PICTURES |= {f"{name}-zh": f"{options} --language zh_CN" for name, options in PICTURES.items() if name != "what-if"}


def icon_png(size: int) -> bytes:
    image, buffer = QImage(size, size, QImage.Format.Format_ARGB32), QBuffer()
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources/icons/insightlite.svg")).render(painter)
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def draw_icons() -> None:
    """Both formats may simply wrap a PNG."""
    png, folder = icon_png(256), ROOT / "resources" / "icons"
    (folder / "insightlite.ico").write_bytes(struct.pack("<3H4B2H2I", 0, 1, 1, 0, 0, 0, 0, 1, 32, len(png), 22) + png)
    (folder / "insightlite.icns").write_bytes(
        struct.pack(">4sI4sI", b"icns", len(png) + 16, b"ic08", len(png) + 8) + png
    )


def draw_history() -> None:
    """Two samples play the rounds, in a history of their own."""
    with tempfile.TemporaryDirectory() as scratch:
        for number, sample in enumerate(("add-printf", "add-clean"), 1):
            shutil.copytree(unpack_samples() / sample, f"{scratch}/prof/v{number}", copy_function=shutil.copyfile)
        options = ["prof", "--view", "history", "--size", "1366x200", "-o", str(ROOT / "docs/images/history.png")]
        command = [sys.executable, "-m", "insightlite", "--language", "en", "screenshot", *options]
        subprocess.run(command, cwd=scratch, env={**os.environ, "INSIGHTLITE_CONFIG_DIR": scratch}, check=True)


def main() -> None:
    draw_history()
    for name, options in PICTURES.items():
        target = ROOT / "docs" / "images" / f"{name}.png"
        command = [
            sys.executable,
            "-m",
            "insightlite",
            "--language",
            "en",
            "screenshot",
            *options.split(),
            "--size",
            "1366x768",
            "-o",
            str(target),
        ]
        subprocess.run(command, cwd=unpack_samples(), check=True)
    application = QGuiApplication(["pictures", "-platform", "offscreen"])
    draw_icons()
    application.shutdown()


if __name__ == "__main__":
    main()
