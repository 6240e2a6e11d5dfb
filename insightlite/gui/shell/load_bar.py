"""The warning banner above the docks, and the progress of a load below them."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QProgressBar, QPushButton, QWidget

from insightlite.gui.theme import Theme, icon
from insightlite.gui.widgets.labels import plain_label
from insightlite.output.progress import ProgressText
from insightlite.support.i18n import _

_STEPS = 1000


class Banner(QFrame):
    """It cannot be dismissed: it belongs in every screenshot of a doubtful profile."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._sign = QLabel()
        self.label = plain_label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 5, 10, 5)
        row.addWidget(self._sign, 0, Qt.AlignmentFlag.AlignTop)
        row.addWidget(self.label, 1)
        self.hide()

    def show_warnings(self, warnings: Sequence[str], theme: Theme) -> None:
        if warnings:
            self._sign.setPixmap(icon("warning", theme.warning_text).pixmap(16, 16))
        self.label.setText("\n".join(warnings))
        self.setVisible(bool(warnings))


class LoadBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._name, self._text = "", ProgressText()
        self.label = plain_label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(220, 10)
        self.cancel_button = QPushButton(_("Cancel"))
        self.cancel_button.setFixedHeight(self.fontMetrics().height() + 6)
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 0, 0, 0)
        for widget in (self.bar, self.cancel_button, self.label):
            row.addWidget(widget)
        row.addStretch()
        self.hide()

    def begin(self, name: str) -> None:
        self._name, self._text = name, ProgressText()
        self.label.setText(_("Opening {name}…").format(name=name))
        self.bar.setRange(0, 0)
        self.show()

    def advance(self, progress: tuple[int, int]) -> None:
        done_bytes, total_bytes = progress
        self.bar.setRange(0, _STEPS)
        self.bar.setValue(_STEPS * done_bytes // max(1, total_bytes))
        self.label.setText(f"{self._name}: {self._text.at(done_bytes, total_bytes)}")
