"""Which findings were fixed, which are new, and the verdict now."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from insightlite.analysis.compare.findings import FindingChange, Status
from insightlite.gui.compare.pane import ComparisonPane
from insightlite.gui.findings.card import Card, CardText
from insightlite.gui.services import Services
from insightlite.gui.widgets.labels import plain_label, scrolled
from insightlite.output import finding_phrases
from insightlite.output.compare import phrases
from insightlite.support.i18n import _, titled

_KINDS = {Status.NEW: "problem", Status.FIXED: "fixed"}


class FindingChangesPane(ComparisonPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.verdict = plain_label(wrap=True)
        self.cards: list[Card] = []
        body = QWidget()
        self._list = QVBoxLayout(body)
        self._list.setContentsMargins(8, 6, 8, 6)
        self._list.setSpacing(7)
        self._list.addWidget(self.verdict)
        self._list.addStretch()
        self.column.addWidget(scrolled(body))

    def reset(self) -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        result, self.cards = self.result, []
        verdict = (
            _("Now: {verdict}").format(verdict=finding_phrases.spelt(result.after.diagnosis.verdict)) if result else ""
        )
        self.verdict.setText(verdict)
        for index, change in enumerate(result.findings if result else ()):
            assert result
            text = CardText(
                kind=_KINDS.get(change.status, "note"),
                title=titled(phrases.status_name(change.status), finding_phrases.title_of(change.finding)),
                gain="",
                place=phrases.finding_place(result, change),
                evidence=phrases.finding_remark(result, change),
                fix=finding_phrases.fix_of(change.after) if change.after else "",
            )
            self.cards.append(card := Card(change, text))
            card.chosen.connect(self._choose)
            self._list.insertWidget(index, card)

    def _choose(self, change: FindingChange) -> None:
        frame, is_after = change.finding.frame, change.after is not None
        if self.comparing and self.result and frame and (line := self.result.line_at(frame, is_after)):
            self.comparing.choose_line(line)
