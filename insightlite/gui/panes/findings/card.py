"""Findings as cards. A click, Enter or Space shows the evidence of one."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent, QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from insightlite.analysis.rules.application.kernels import WORTH_TUNING
from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.analysis.rules.finding import Finding
from insightlite.gui.widgets.labels import ElidedLabel, fixed_font, heading, plain_label, resized, tool_button, tooltip
from insightlite.model.profile import Profile
from insightlite.support.i18n import _
from insightlite.wording import finding_phrases as words


class CardText(NamedTuple):
    kind: str  # problem, note or fixed
    title: str
    gain: str
    place: str
    evidence: str
    fix: str
    command: str = ""


def text_of(profile: Profile, diagnosis: Diagnosis, finding: Finding) -> CardText:
    title = words.title_of(finding)
    return CardText(
        kind=words.severity_of(diagnosis, finding),
        title=title
        if diagnosis.is_problem(finding) or finding.rule is WORTH_TUNING
        else _("Note: {title}").format(title=title),
        gain=words.gain_text(diagnosis, finding),
        place=words.place_text(profile, finding),
        evidence=words.formatted(finding.evidence),
        fix="" if finding.rule is WORTH_TUNING else words.fix_of(finding),
        command=finding.command,
    )


class Card(QFrame):
    chosen = Signal(object)  # its subject
    tried = Signal(object)

    def __init__(self, subject: object, text: CardText, can_be_tried: bool = False) -> None:
        super().__init__()
        self.subject = subject
        self.setObjectName(f"{text.kind}Card")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.title = heading(text.title)
        self.title.setWordWrap(True)
        self.setAccessibleName(text.title)
        gain = plain_label(text.gain, muted=text.kind != "problem")
        gain.setToolTip(
            tooltip(
                _("Predicted comes from a replay; at most is a ceiling. The gains of several findings do not add up.")
            )
        )
        self.place = ElidedLabel(muted=False)
        self.place.setFont(fixed_font(self.font()))
        self.place.setForegroundRole(QPalette.ColorRole.Link)
        self.place.setText(text.place)

        head = QHBoxLayout()
        head.addWidget(self.title, 1)
        head.addWidget(gain, 0, Qt.AlignmentFlag.AlignTop)
        second = QHBoxLayout()
        second.addWidget(self.place, 1)
        self.what_if_button = tool_button(_("What if…"), _("Predict the run with this fixed"))
        self.what_if_button.setAutoRaise(False)
        self.what_if_button.clicked.connect(lambda: self.tried.emit(self.subject))
        second.addWidget(self.what_if_button, 0, Qt.AlignmentFlag.AlignRight)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 5, 8, 6)
        column.setSpacing(3)
        column.addLayout(head)
        column.addLayout(second)
        self.fix = plain_label(text.fix, wrap=True)
        self.fix.setFont(resized(self.font(), 1, bold=text.kind == "problem"))
        column.addWidget(self.fix)
        column.addWidget(plain_label(text.evidence, muted=bool(text.fix), wrap=True))
        self.fix.setVisible(bool(text.fix))
        if text.command:
            column.addLayout(self._command_row(text.command))
        self._column = column
        self.what_if_button.setVisible(can_be_tried)
        self.place.setVisible(bool(self.place.text()))

    def _command_row(self, command: str) -> QHBoxLayout:
        label, row = ElidedLabel(muted=False), QHBoxLayout()
        label.setFont(fixed_font(self.font()))
        label.setText(command)
        self.copy_button = tool_button(_("Copy"), _("Copy the command that profiles this kernel"))
        self.copy_button.setAutoRaise(False)
        self.copy_button.clicked.connect(lambda: QGuiApplication.clipboard().setText(command))
        row.addWidget(label, 1)
        row.addWidget(self.copy_button)
        return row

    def add_lead(self, lead: QWidget) -> None:
        self._column.insertWidget(2, lead)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(self.subject)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.chosen.emit(self.subject)
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.focusNextPrevChild(event.key() == Qt.Key.Key_Down)
        else:
            super().keyPressEvent(event)


class CardList(QWidget):
    """A verdict, cards, and a remark under them."""

    chosen = Signal(object)  # a card's subject
    tried = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.remark = plain_label(wrap=True), plain_label(muted=True, wrap=True)
        self.verdict.setFont(resized(self.font(), 1.08, bold=True))
        self.advice = plain_label(wrap=True)
        self.advice.setFont(resized(self.font(), 1, bold=True))
        self.advice.hide()
        self.cards: list[Card] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(8, 6, 8, 6)
        self._column.setSpacing(7)
        self._column.addWidget(self.verdict)
        self._column.addWidget(self.advice)
        self._column.addWidget(self.remark)
        self._column.addStretch()

    def fill(self, verdict: str, cards: Iterable[Card] = (), remark: str = "") -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        self.verdict.setText(verdict)
        self.remark.setText(remark)
        self.cards = list(cards)
        for index, card in enumerate(self.cards, 2):
            card.chosen.connect(self.chosen)
            card.tried.connect(self.tried)
            self._column.insertWidget(index, card)
