"""Findings in words, for the window and the terminal alike."""

from collections import Counter
from string import Formatter
from typing import Any, NamedTuple

import numpy as np

from insightlite.analysis.dependencies.path import UNEXPLAINED
from insightlite.analysis.rules import bound_line
from insightlite.analysis.rules.application.kernels import WORTH_TUNING
from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.analysis.rules.finding import Finding, Message
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.analysis.rules.unchecked import unchecked_text
from insightlite.model.profile import Profile
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.support.i18n import _, listed, sentences
from insightlite.wording import board_phrases, numbers, phrases
from insightlite.wording.task_phrases import path_text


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
    frame = finding.first_frame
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
    if finding.rule is WORTH_TUNING:
        text = _("{time} at stake ({share})")
    elif finding.rule is bound_line.RULE:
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
    if finding.kernel:
        return finding.shape if finding.rule is WORTH_TUNING else f"{finding.kernel}  {finding.shape}".strip()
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


class PathPart(NamedTuple):
    name: str
    pipe: str | None  # None is what is unexplained
    share: float


def path_parts(facts: TraceFacts, selection: Selection) -> list[PathPart]:
    """What the time of the selected range is made of, the most first. Trifles are left out."""
    path, lanes = facts.path, len(facts.timeline.lanes)
    lane_ps, span_ps = facts.lane_ps.astype(float), facts.span_ps
    if selection.has_range:
        lane_ps = np.zeros(lanes)
        window = path.edges_ps[[0, -1]].clip(selection.from_ps, selection.to_ps)
        span_ps = int(np.diff(window)[0])
        for lane, stretches in path.by_lane.items():
            if lane != UNEXPLAINED:
                lane_ps[lane] = np.diff(stretches.covered_until(window))[0]
    has_sides = len({core.side for core in facts.timeline.groups if not core.is_stub}) > 1
    times: Counter[tuple[str, str | None]] = Counter({(_("unexplained"), None): round(span_ps - lane_ps.sum())})
    for lane in np.flatnonzero(lane_ps).tolist():
        side, pipe = facts.side_pipe_of(lane)
        times[board_phrases.pipe_of_side(pipe, side) if has_sides else pipe, pipe] += int(lane_ps[lane])
    return [PathPart(*part, time / span_ps) for part, time in times.most_common() if time and time >= 0.005 * span_ps]


def closing_text(profile: Profile, diagnosis: Diagnosis) -> str:
    """What the critical path is made of; or, as counters name no line, how to find one."""
    if profile.board and any(f.rule.has_line and diagnosis.is_problem(f) for f in diagnosis.findings):
        return _("To find the line, build with -g and profile with msprof op simulator.")
    if diagnosis.application or diagnosis.tasks:
        return sentences(path_text(diagnosis.tasks) if diagnosis.tasks else "", unchecked_text(diagnosis.unchecked))
    if (facts := diagnosis.facts) is None or not facts.span_ps:
        return ""
    shares = (f"{part.name} {_whole_percent(part.share)}" for part in path_parts(facts, EVERYTHING))
    return _("Critical path: {shares}").format(shares=listed(shares))
