"""The verdict, and the findings in their order."""

from dataclasses import replace

from PySide6.QtWidgets import QPushButton

from insightlite.analysis.pairing import Pair
from insightlite.analysis.rules.finding import Finding
from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.gui.panes.findings.card import Card, CardList, CardText, text_of
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import menu_text, scrolled, tooltip
from insightlite.support.i18n import _
from insightlite.wording import finding_phrases as words
from insightlite.wording import limit_phrases
from insightlite.wording.phrases import shortened


class FindingsPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.list = CardList()
        self.leads: list[QPushButton] = []
        self.list.chosen.connect(self._choose)
        self.list.tried.connect(self._try)
        self.column.addWidget(scrolled(self.list))

    def connections(self, state: ProfileState) -> Connections:
        return [(state.diagnosed, self.reset), (state.pairing.paired, self.reset)]

    def reset(self) -> None:
        state, self.leads = self.state, []
        advice = limit_phrases.advice(state.profile.board) if state and state.profile.board else ""
        self.list.advice.setText(advice)
        self.list.advice.setVisible(bool(advice))
        if not (state and (diagnosis := state.diagnosis)):
            self.list.fill(_("Looking for what holds the kernel back…"))
            return
        cards = [
            Card(f, text_of(state.profile, diagnosis, f), bool(f.is_predicted and f.edits)) for f in diagnosis.findings
        ]
        remark = "" if diagnosis.facts else words.closing_text(state.profile, diagnosis)
        if state.profile.board and (pair := state.pairing.pair):
            remark = ""
            for card, finding in zip(cards, diagnosis.findings, strict=True):
                if lead := pair.leads.get(finding.rule):
                    card.add_lead(self._lead_button(pair, lead))
            if pair.verdict_lead and not self.leads:
                text = CardText("note", _("Where the simulator spends this time"), "", "", "", "")
                cards.insert(0, Card(None, text))
                cards[0].add_lead(self._lead_button(pair, pair.verdict_lead))
        self.list.fill(words.formatted(diagnosis.verdict), cards, remark)

    def _lead_button(self, pair: Pair, lead: Finding) -> QPushButton:
        profile = pair.simulator.profile
        frame = lead.first_frame
        place = frame.short if frame else words.place_text(profile, replace(lead, sites=lead.sites[:1]))
        button = QPushButton(menu_text(_("Show {place} in the simulator run").format(place=shortened(place, 32))))
        button.setToolTip(tooltip(f"{words.place_text(profile, lead)}\n{profile.run.shown()}"))
        button.clicked.connect(lambda: self.services.evidence_requested.emit(profile, lead))
        self.leads.append(button)
        return button

    def _try(self, finding: Finding) -> None:
        if self.state:
            self.state.predictions.add(Request(Kind.FIX, finding.rule.id))

    def _choose(self, finding: Finding | None) -> None:
        if self.state and finding:
            self.state.show_evidence(finding)
