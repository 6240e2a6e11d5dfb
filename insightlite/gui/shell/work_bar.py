"""Says in the status bar which file is being written, and lets the user stop it."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import plain_label, tool_button
from insightlite.support.i18n import _


class WorkBar(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services, self._label = services, plain_label()
        self.cancel_button = tool_button(_("Cancel"), _("Stop, and leave no file"))
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 0, 4, 0)
        row.addWidget(self._label)
        row.addWidget(self.cancel_button)
        self.cancel_button.clicked.connect(self._cancel)
        services.work_changed.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        self._label.setText(" ".join(self._services.work.values()))
        self.setVisible(bool(self._services.work))

    def _cancel(self) -> None:
        for path in list(self._services.work):
            self._services.end_work(path)
