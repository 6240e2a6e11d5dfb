"""Which findings were fixed, which are new, and the verdict now."""

from insightlite.analysis.compare.comparison import Comparison
from insightlite.analysis.compare.findings import FindingChange, Status
from insightlite.gui.panes.compare.pane import ComparisonPane
from insightlite.gui.panes.findings.card import Card, CardList, CardText
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import scrolled
from insightlite.support.i18n import _, titled
from insightlite.wording import compare_phrases, finding_phrases

_KINDS = {Status.NEW: "problem", Status.FIXED: "fixed"}


class FindingChangesPane(ComparisonPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.list = CardList()
        self.list.chosen.connect(self._choose)
        self.column.addWidget(scrolled(self.list))

    def reset(self) -> None:
        if result := self.result:
            verdict = _("Now: {verdict}").format(verdict=finding_phrases.formatted(result.after.diagnosis().verdict))
            self.list.fill(verdict, (Card(change, _text_of(result, change)) for change in result.findings))
        else:
            self.list.fill("")

    def _choose(self, change: FindingChange) -> None:
        frame, is_after = change.finding.frame, change.after is not None
        if self.comparing and self.result and frame and (line := self.result.line_at(frame, is_after)):
            self.comparing.choose_line(line)


def _text_of(result: Comparison, change: FindingChange) -> CardText:
    return CardText(
        kind=_KINDS.get(change.status, "note"),
        title=titled(compare_phrases.status_name(change.status), finding_phrases.title_of(change.finding)),
        gain="",
        place=compare_phrases.finding_place(result, change),
        evidence=compare_phrases.finding_remark(result, change),
        fix=finding_phrases.fix_of(change.after) if change.after else "",
    )
