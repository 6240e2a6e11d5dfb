"""What the window shows before a profile is open."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from insightlite.gui.state.services import Services
from insightlite.gui.theme import icon
from insightlite.gui.widgets.labels import plain_label, resized
from insightlite.support.i18n import _

_RECENT_SHOWN = 5
_WIDTH_CHARACTERS = 84
_CENTRE = Qt.AlignmentFlag.AlignCenter


class StartPage(QWidget):
    path_chosen = Signal(object)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._recent: Sequence[str] = ()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        logo = QLabel()
        logo.setPixmap(icon("insightlite").pixmap(56, 56))
        self.title = plain_label(wrap=True)
        self.title.setFont(resized(self.font(), 1.8, bold=True))
        hint = plain_label(
            _(
                "An OPPROF_* folder from msprof op or msprof op simulator, or any folder above or inside it;\n"
                "a zip of one, a cannsim or PyPTO report, or any Chrome trace.\n"
                "Drop two runs to compare them. Paste an Axera or Enflame log."
            ),
            muted=True,
            wrap=True,
        )
        self._buttons = QHBoxLayout()
        self._buttons.setAlignment(_CENTRE)
        self.buttons: dict[str, QPushButton] = {}
        self.recent = QLabel()
        self.recent.setTextFormat(Qt.TextFormat.RichText)
        self.recent.linkActivated.connect(self._open_recent)

        zone = QFrame()
        zone.setObjectName("dropZone")
        self._width_px = self.fontMetrics().horizontalAdvance("8") * _WIDTH_CHARACTERS
        zone.setMaximumWidth(self._width_px + 80)
        column = QVBoxLayout(zone)
        column.setContentsMargins(32, 40, 32, 36)
        column.setSpacing(14)
        for label in (logo, self.title, hint, self.recent):
            label.setAlignment(_CENTRE)
            column.addWidget(label)
        column.insertLayout(3, self._buttons)
        grid = QGridLayout(self)
        grid.addWidget(zone, 1, 1)
        for index, (row, side) in enumerate(((2, 1), (0, 100), (3, 1))):
            grid.setRowStretch(index, row)
            grid.setColumnStretch(index, side)
        services.appearance_changed.connect(self.refresh)
        self.refresh()

    def add_button(self, action: QAction, text: str) -> None:
        button = QPushButton(text)
        button.setObjectName("secondary" if self.buttons else "primary")
        button.clicked.connect(action.trigger)
        self.buttons[action.objectName()] = button
        self._buttons.addWidget(button)

    def show_loading(self, name: str) -> None:
        self.title.setText(_("Opening {name}…").format(name=name))

    def refresh(self) -> None:
        self.title.setText(_("Drop a profile here"))
        theme, metrics = self._services.theme, self.fontMetrics()
        self._recent = self._services.settings.read().recent[:_RECENT_SHOWN]
        links = "".join(
            f'<p style="margin: 4px"><a href="{index}" style="color: {theme.accent}; text-decoration: none">'
            f"{escape(metrics.elidedText(path, Qt.TextElideMode.ElideLeft, self._width_px))}</a></p>"
            for index, path in enumerate(self._recent)
        )
        title = escape(_("Recent"))
        self.recent.setText(f'<p style="color: {theme.muted}; margin: 4px; margin-top: 12px">{title}</p>{links}')
        self.recent.setVisible(bool(links))

    def _open_recent(self, index: str) -> None:
        self.path_chosen.emit(Path(self._recent[int(index)]))
