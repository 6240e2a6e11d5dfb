"""Findings in words, for the window and the terminal alike."""

from string import Formatter
from typing import Any

from insightlite.analysis.rules import bound_line
from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.analysis.rules.finding import Finding, Message
from insightlite.model.profile import Profile
from insightlite.support.i18n import _, listed, sentences
from insightlite.wording import numbers, phrases


class _FigureFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        spell = {"time": numbers.duration, "share": _whole_percent, "size": numbers.binary_size, "short": numbers.short}
        return spell[format_spec](value) if format_spec in spell else super().format_field(value, format_spec)


def _whole_percent(fraction: float) -> str:
    return "<1%" if 0 < fraction < 0.005 else f"{fraction:.1%}" if 0.045 <= fraction < 0.05 else f"{fraction:.0%}"


def formatted(message: Message) -> str:
    return sentences(_FigureFormatter().format(message.template, **message.figures))


def title_of(finding: Finding) -> str:
    return finding.title or _(finding.rule.title)


def fix_of(finding: Finding) -> str:
    frame = finding.frame or next((frame for frame, _share in finding.frames), None)
    if frame and frame.file.endswith(".py") and finding.rule.python_fix:
        return _(finding.rule.python_fix)
    return finding.fix or _(finding.rule.fix)


def severity_of(diagnosis: Diagnosis, finding: Finding) -> str:
    """For JSON, so never translated."""
    return "problem" if diagnosis.is_problem(finding) else "note"


def gain_kind(finding: Finding) -> str | None:
    """For JSON, so never translated."""
    return None if finding.gain_ps is None else "predicted" if finding.is_predicted else "at most"


def gain_text(diagnosis: Diagnosis, finding: Finding) -> str:
    if not finding.gain_ps:
        return ""
    if finding.rule is bound_line.RULE:
        text = (
            _("if it were free: predicted {time} less ({share})")
            if finding.is_predicted
            else _("if it were free: at most {time} less ({share})")
        )
    else:
        text = _("predicted to save {time} ({share})") if finding.is_predicted else _("saves at most {time} ({share})")
    return text.format(
        time=numbers.duration(finding.gain_ps), share=_whole_percent(finding.gain_ps / diagnosis.duration_ps)
    )


def place_text(profile: Profile, finding: Finding) -> str:
    if finding.frame:
        return f"{finding.frame.short}  {profile.code.line(finding.frame)}".strip()
    if finding.frames:
        shares = (f"{frame.short} ({_whole_percent(share)})" for frame, share in finding.frames)
        return _("Spread over several lines: {lines}").format(lines=listed(shares))
    timeline = profile.timeline
    return (
        listed(f"{phrases.site_address(timeline, s)} {phrases.site_name(timeline, s)}" for s in finding.sites)
        if timeline
        else ""
    )


def closing_text(profile: Profile, diagnosis: Diagnosis) -> str:
    """What the critical path is made of; or, as counters name no line, how to find one."""
    if profile.board and any(f.rule.has_line and diagnosis.is_problem(f) for f in diagnosis.findings):
        return _("To find the line, build with -g and profile with msprof op simulator.")
    if (facts := diagnosis.facts) is None or not facts.span_ps:
        return ""
    parts = {**facts.pipe_ps, _("unexplained"): facts.time_of(~facts.is_explained)}
    shares = (
        f"{name} {_whole_percent(facts.share(time))}" for name, time in parts.items() if facts.share(time) >= 0.005
    )
    return _("Critical path: {shares}").format(shares=listed(shares))
