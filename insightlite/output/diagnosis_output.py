"""A diagnosis as text and as JSON."""

from collections.abc import Iterator

from insightlite.analysis.critical.path import UNEXPLAINED
from insightlite.analysis.findings.diagnosis import Diagnosis
from insightlite.analysis.findings.finding import Finding
from insightlite.model.profile import Profile
from insightlite.model.timeline import NO_ADDRESS, PS_PER_US
from insightlite.output import finding_phrases as words
from insightlite.output import phrases
from insightlite.output.documents import SCHEMA, Document
from insightlite.output.pipeline_phrases import loop_text
from insightlite.output.text import shortened, wrapped
from insightlite.support.i18n import _, listed, titled

_WIDTH = 100


def diagnosis_text(profile: Profile, diagnosis: Diagnosis) -> Iterator[str]:
    yield phrases.run_title(profile.run)
    yield from wrapped(words.spelt(diagnosis.verdict))
    for number, finding in enumerate(diagnosis.findings, 1):
        severity, gain = (
            _("problem") if diagnosis.is_problem(finding) else _("note"),
            words.gain_text(diagnosis, finding),
        )
        yield ""
        title = f"{number}. {words.title_of(finding)} [{listed([severity, finding.rule.value])}]"
        yield titled(title, gain) if gain else title
        if place := words.place_text(profile, finding):
            yield "   " + shortened(place, _WIDTH - 3)
        yield from wrapped(words.spelt(finding.evidence), "   ")
        yield from wrapped(_("Fix: {fix}").format(fix=words.fix_of(finding)), "   ")
    if closing := words.closing_text(profile, diagnosis):
        yield from ("", closing)
    if (facts := diagnosis.facts) and facts.loop:
        yield from wrapped(loop_text(facts.timeline, facts.loop))


def diagnosis_document(profile: Profile, diagnosis: Diagnosis) -> Document:
    return {
        "schema": SCHEMA,
        "bound": diagnosis.bound,
        "verdict": words.spelt(diagnosis.verdict),
        "duration_us": diagnosis.duration_ps / PS_PER_US or None,
        "warnings": list(profile.warnings),
        "findings": [finding_entry(profile, diagnosis, finding) for finding in diagnosis.findings],
        "critical_path": path_entries(diagnosis),
    }


def finding_entry(profile: Profile, diagnosis: Diagnosis, finding: Finding) -> Document:
    timeline = profile.timeline
    return {
        "rule": finding.rule.value,
        "severity": words.severity_of(diagnosis, finding),
        "file": finding.frame.file if finding.frame else None,
        "line": finding.frame.line if finding.frame else None,
        "gain_us": None if finding.gain_ps is None else finding.gain_ps / PS_PER_US,
        "addresses": [
            hex(address)
            for site in finding.sites
            if timeline and (address := int(timeline.sites.address[site])) != NO_ADDRESS
        ],
        "title": words.title_of(finding),
        "evidence": words.spelt(finding.evidence),
        "fix": words.fix_of(finding),
    }


def path_entries(diagnosis: Diagnosis) -> list[Document]:
    if (facts := diagnosis.facts) is None:
        return []
    timeline, (lanes, from_ps, to_ps) = facts.timeline, facts.path.segments
    names: dict[int, Document] = {
        i: {"core": timeline.groups[x.group].name, "pipe": x.name} for i, x in enumerate(timeline.lanes)
    }
    names[UNEXPLAINED] = {"core": None, "pipe": None}
    starts, ends = ((timeline.origin_us + times / PS_PER_US).tolist() for times in (from_ps, to_ps))
    return [
        {**names[lane], "start_us": start, "end_us": end}
        for lane, start, end in zip(lanes.tolist(), starts, ends, strict=True)
    ]
