"""Making the Qt application, or saying in one sentence why it cannot be made."""

import os
import re
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from insightlite.support.i18n import _

_EXIT_BAD_INPUT = 2


def create_application() -> QApplication:
    """Qt aborts the process if it finds no display, or one of its libraries is missing."""
    remarks: list[str] = []

    def listen(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        remarks.append(message)
        if kind == QtMsgType.QtFatalMsg:
            print(f"insightlite: {_why_no_window(' '.join(remarks))}", file=sys.stderr, flush=True)
            os._exit(_EXIT_BAD_INPUT)

    handler = qInstallMessageHandler(listen)
    try:
        return QApplication(["insightlite"])
    finally:
        qInstallMessageHandler(handler)


def _why_no_window(remarks: str) -> str:
    if display := re.search(r"could not connect to display (\S*)", remarks):
        cause = _("the display {name} cannot be reached; check DISPLAY, or connect with `ssh -X`").format(
            name=display[1]
        )
    elif (name := os.environ.get("QT_QPA_PLATFORM")) and f'Could not find the Qt platform plugin "{name}"' in remarks:
        cause = _("Qt has no platform called {name}; unset QT_QPA_PLATFORM").format(name=name)
    else:
        cause = _(
            "Qt cannot start its window system; on Debian or Ubuntu, run `sudo apt install "
            "libxcb-cursor0 libxcb-icccm4 "
            "libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxkbcommon-x11-0`"
        )
    return _("{cause}. Without a window, use `insightlite diagnose`, `summary` or `report`.").format(cause=cause)
