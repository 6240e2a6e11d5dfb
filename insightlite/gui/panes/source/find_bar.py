"""Finding text in the shown source file."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from insightlite.gui.panes.source.editor import SourceEditor
from insightlite.gui.widgets.labels import filter_field, plain_label, tool_button
from insightlite.support.i18n import _


class FindBar(QWidget):
    def __init__(self, editor: SourceEditor) -> None:
        super().__init__()
        self._editor = editor
        self.text, self.status = filter_field(_("Find in this file")), plain_label(muted=True)
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 2, 6, 2)
        row.addWidget(self.text, 1)
        row.addWidget(self.status)
        for text, tip, run in (
            ("▲", _("Previous (Shift+F3)"), lambda: self.step(-1)),
            ("▼", _("Next (F3)"), lambda: self.step(1)),
            ("×", _("Close (Esc)"), self.dismiss),
        ):
            row.addWidget(button := tool_button(text, tip))
            button.clicked.connect(run)
        self.text.textEdited.connect(lambda: self.step(0))
        self.text.returnPressed.connect(lambda: self.step(1))
        self.text.installEventFilter(self)
        self.hide()

    def begin(self) -> None:
        self.show()
        self.text.setFocus()
        self.text.selectAll()

    def dismiss(self) -> None:
        self.hide()
        self._editor.setFocus()

    def step(self, direction: int) -> None:
        """By lines. With 0 the current line counts too."""
        wanted, current = self.text.text().lower(), self._editor.current_line
        lines = [
            n for n, line in enumerate(self._editor.toPlainText().lower().split("\n"), 1) if wanted and wanted in line
        ]
        self.status.setText(_("Not found") if wanted and not lines else "")
        if lines:
            at = sum(number < current + (direction > 0) for number in lines) - (direction < 0)
            self._editor.choose_far(lines[at % len(lines)])
            self._editor.select_text(wanted)
            self.status.setText(_("{number} of {count} lines").format(number=at % len(lines) + 1, count=len(lines)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()  # before the window's own Esc takes it
            if event.type() == QEvent.Type.KeyPress:
                self.dismiss()
            return True
        return False
