"""One finding. A click, Enter or Space shows its evidence."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase, QKeyEvent, QMouseEvent, QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from insightlite.analysis.findings.diagnosis import Diagnosis
from insightlite.analysis.findings.finding import Finding
from insightlite.gui.widgets.labels import ElidedLabel, heading, plain_label, tooltip
from insightlite.model.profile import Profile
from insightlite.output import finding_phrases as words
from insightlite.support.i18n import _


class Card(QFrame):
    chosen = Signal(object)

    def __init__(self, profile: Profile, diagnosis: Diagnosis, finding: Finding) -> None:
        super().__init__()
        self.finding, is_problem = finding, diagnosis.is_problem(finding)
        self.setObjectName("problemCard" if is_problem else "noteCard")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.title = heading(
            words.title_of(finding) if is_problem else _("Note: {title}").format(title=words.title_of(finding))
        )
        self.title.setWordWrap(True)
        self.setAccessibleName(self.title.text())
        gain = plain_label(words.gain_text(diagnosis, finding), muted=not is_problem)
        gain.setToolTip(tooltip(_("An estimate. The gains of several findings do not add up.")))
        self.place = ElidedLabel(muted=False)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.place.setFont(font)
        self.place.setForegroundRole(QPalette.ColorRole.Link)
        self.place.setText(words.place_text(profile, finding))

        head = QHBoxLayout()
        head.addWidget(self.title, 1)
        head.addWidget(gain, 0, Qt.AlignmentFlag.AlignTop)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 5, 8, 6)
        column.setSpacing(3)
        column.addLayout(head)
        column.addWidget(self.place)
        column.addWidget(plain_label(words.spelt(finding.evidence), wrap=True))
        column.addWidget(plain_label(words.fix_of(finding), muted=True, wrap=True))
        self.place.setVisible(bool(self.place.text()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(self.finding)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.chosen.emit(self.finding)
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.focusNextPrevChild(event.key() == Qt.Key.Key_Down)
        else:
            super().keyPressEvent(event)
