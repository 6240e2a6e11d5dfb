"""The warnings of a profile."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel

from insightlite.gui.theme import Theme, icon
from insightlite.gui.widgets.labels import plain_label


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
