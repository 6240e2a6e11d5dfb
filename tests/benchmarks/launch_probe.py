"""Runs the real command line, and prints the time of the first window and of the first drawn timeline."""

import os
import sys
import time


def main():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does before it imports numpy
    from PySide6.QtCore import QEvent, QObject, QTimer

    from insightlite import cli
    from insightlite.gui import application

    class Probe(QObject):
        has_seen_window = False

        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                QTimer.singleShot(0, self.after_paint)
            return False

        def after_paint(self):
            window = self.parent()
            if not self.has_seen_window:
                self.has_seen_window = True
                print(time.time(), flush=True)
            if window.session.opened and window.session.opened.figures:
                window.repaint()
                print(time.time(), flush=True)
                os._exit(0)
            QTimer.singleShot(5, self.after_paint)

    class Watched(application.MainWindow):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.installEventFilter(Probe(self))

    application.MainWindow = Watched
    cli.main(sys.argv[1:])


if __name__ == "__main__":
    main()
