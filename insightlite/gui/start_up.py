"""Making the Qt application, or saying in one sentence why it cannot be made."""

import os
import re
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from insightlite.support.errors import EXIT_BAD_INPUT, no_window
from insightlite.support.i18n import _


def create_application() -> QApplication:
    """Qt aborts the process if it finds no display, or one of its libraries is missing."""
    remarks: list[str] = []

    def listen(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        remarks.append(message)
        if kind == QtMsgType.QtFatalMsg:
            print(f"insightlite: {no_window(_cause_in(' '.join(remarks)))}", file=sys.stderr, flush=True)
            os._exit(EXIT_BAD_INPUT)

    handler = qInstallMessageHandler(listen)
    try:
        return QApplication(["insightlite"])
    finally:
        qInstallMessageHandler(handler)


def _cause_in(remarks: str) -> str:
    if display := re.search(r"could not connect to display (\S*)", remarks):
        text = _("the display {name} cannot be reached; check DISPLAY, or connect with `ssh -X`")
        return text.format(name=display[1])
    if (name := os.environ.get("QT_QPA_PLATFORM")) and f'Could not find the Qt platform plugin "{name}"' in remarks:
        return _("Qt has no platform called {name}; unset QT_QPA_PLATFORM").format(name=name)
    if sys.platform != "linux":
        return _("Qt cannot start its window system; install insightlite again")
    return _(
        "Qt cannot start its window system; on Debian or Ubuntu, run `sudo apt install libxcb-cursor0 libxcb-icccm4 "
        "libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxkbcommon-x11-0`"
    )
