"""A diagnosis as text."""

from collections.abc import Iterator

from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.model.profile import Profile
from insightlite.output.text.layout import wrapped
from insightlite.support.i18n import _, listed, titled
from insightlite.wording import finding_phrases as words
from insightlite.wording import limit_phrases, phrases
from insightlite.wording.phrases import shortened
from insightlite.wording.pipeline_phrases import loop_text

_WIDTH = 100


def diagnosis_text(profile: Profile, diagnosis: Diagnosis) -> Iterator[str]:
    yield phrases.run_title(profile.run)
    yield from wrapped(words.formatted(diagnosis.verdict))
    if profile.board and (advice := limit_phrases.advice(profile.board)):
        yield from wrapped(advice)
    for number, finding in enumerate(diagnosis.findings, 1):
        severity, gain = (
            _("problem") if diagnosis.is_problem(finding) else _("note"),
            words.gain_text(diagnosis, finding),
        )
        yield ""
        title = f"{number}. {words.title_of(finding)} [{listed([severity, finding.rule.id])}]"
        yield titled(title, gain) if gain else title
        if place := words.place_text(profile, finding):
            yield "   " + shortened(place, _WIDTH - 3)
        yield from wrapped(words.formatted(finding.evidence), "   ")
        yield from wrapped(_("Fix: {fix}").format(fix=words.fix_of(finding)), "   ")
        if finding.command:
            yield f"     {finding.command}"
    if closing := words.closing_text(profile, diagnosis):
        yield from ("", *wrapped(closing))
    if (facts := diagnosis.facts) and facts.loop:
        yield from wrapped(loop_text(facts.timeline, facts.loop))
