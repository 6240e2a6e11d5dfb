"""The progress of a load, in the status bar."""

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QWidget

from insightlite.gui.widgets.labels import plain_label
from insightlite.support.i18n import _
from insightlite.wording.progress import ProgressText

_STEPS = 1000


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
