"""The verdict, and the findings in their order."""

from insightlite.analysis.rules.finding import Finding
from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.gui.panes.findings.card import Card, CardList, text_of
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import scrolled
from insightlite.support.i18n import _
from insightlite.wording import finding_phrases as words


class FindingsPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.list = CardList()
        self.list.chosen.connect(self._choose)
        self.list.tried.connect(self._try)
        self.column.addWidget(scrolled(self.list))

    def connections(self, state: ProfileState) -> Connections:
        return [(state.diagnosed, self.reset)]

    def reset(self) -> None:
        if (state := self.state) and (diagnosis := state.diagnosis):
            cards = (Card(f, text_of(state.profile, diagnosis, f), f.is_predicted) for f in diagnosis.findings)
            self.list.fill(words.formatted(diagnosis.verdict), cards, words.closing_text(state.profile, diagnosis))
        else:
            self.list.fill(_("Looking for what holds the kernel back…"))

    def _try(self, finding: Finding) -> None:
        if self.state:
            self.state.predictions.add(Request(Kind.FIX, finding.rule.id))

    def _choose(self, finding: Finding) -> None:
        if self.state:
            self.state.show_evidence(finding)
