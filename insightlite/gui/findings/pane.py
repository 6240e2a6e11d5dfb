"""The verdict, and the findings in their order."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from insightlite.gui.findings.card import Card, text_of
from insightlite.gui.pane import Connections, Pane
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.widgets.labels import plain_label, scrolled
from insightlite.output import finding_phrases as words
from insightlite.support.i18n import _


class FindingsPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.verdict, self.path = plain_label(wrap=True), plain_label(muted=True, wrap=True)
        self.cards: list[Card] = []
        body = QWidget()
        self._list = QVBoxLayout(body)
        self._list.setContentsMargins(8, 6, 8, 6)
        self._list.setSpacing(7)
        self._list.addWidget(self.verdict)
        self._list.addWidget(self.path)
        self._list.addStretch()
        self.column.addWidget(scrolled(body))

    def connections(self, state: ProfileState) -> Connections:
        return [(state.diagnosed, self.reset)]

    def reset(self) -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        state, self.cards = self.state, []
        diagnosis = state.diagnosis if state else None
        self.verdict.setText(
            words.spelt(diagnosis.verdict) if diagnosis else _("Looking for what holds the kernel back…")
        )
        self.path.setText(words.path_text(diagnosis) if diagnosis else "")
        if state and diagnosis:
            self.cards = [Card(finding, text_of(state.profile, diagnosis, finding)) for finding in diagnosis.findings]
            for index, card in enumerate(self.cards, 1):
                card.chosen.connect(state.show_evidence)
                self._list.insertWidget(index, card)
