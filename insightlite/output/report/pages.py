"""Filling the templates. Escaping is on, and nothing is marked safe, so a profile's text stays text."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2

from insightlite import __version__
from insightlite.analysis.compare.comparison import Comparison
from insightlite.analysis.roofline import roofline_verdict
from insightlite.analysis.scope import Scope
from insightlite.analysis.study import Study
from insightlite.output import board_phrases, finding_phrases, numbers, phrases
from insightlite.output.compare import phrases as compare_phrases
from insightlite.output.compare.gutters import Gutters
from insightlite.output.compare.tables import board_tables, figure_changes, tables_of
from insightlite.output.report import board_charts, run_tables, source_excerpts
from insightlite.output.report.timeline_picture import TimelinePicture, timeline_picture
from insightlite.output.summaries import Overview
from insightlite.support.folders import resources_dir
from insightlite.support.i18n import _, language, ngettext

_MAX_TEXT = 2000  # characters of any one text: with the caps on rows, that bounds the page's size


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources_dir() / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(_=_, ngettext=ngettext, version=__version__)
    templates.filters["cut"] = lambda text, length=_MAX_TEXT: text if len(text) <= length else text[:length] + "…"
    return templates


def _render(template: str, is_brief: bool, title: str, warnings: Sequence[str], **parts: Any) -> str:
    frame = "notebook.html" if is_brief else "page.html"
    return (
        _templates()
        .get_template(template)
        .render(
            frame=frame,
            language=language().replace("_", "-"),
            is_brief=is_brief,
            title=title,
            warnings=warnings,
            **parts,
        )
    )


def run_page(study: Study, is_brief: bool = False) -> str:
    """A whole page; or, brief, a part of a notebook."""
    profile, diagnosis, board = study.profile, study.diagnosis, study.profile.board
    return _render(
        "run.html",
        is_brief,
        phrases.run_title(profile.run),
        profile.warnings,
        facts=_facts(study),
        verdict=finding_phrases.spelt(diagnosis.verdict) if diagnosis.duration_ps else "",
        findings=[
            {
                "kind": finding_phrases.severity_of(diagnosis, finding),
                "label": _("problem") if diagnosis.is_problem(finding) else _("note"),
                "title": finding_phrases.title_of(finding),
                "gain": finding_phrases.gain_text(diagnosis, finding),
                "place": finding_phrases.place_text(profile, finding),
                "text": finding_phrases.spelt(finding.evidence),
                "fix": finding_phrases.fix_of(finding),
            }
            for finding in diagnosis.findings
        ],
        timeline=_picture(study, None, is_brief),
        path=finding_phrases.closing_text(study.profile, diagnosis),
        pipes=run_tables.pipe_tables(study),
        pipes_note=board_phrases.scalar_caveat() if board else "",
        hot=run_tables.hot_table(study),
        excerpts=[] if is_brief else source_excerpts.hot_excerpts(study),
        gutters=[_("Instructions")] if study.lines.table else [_("Time"), _("Critical"), _("Cycles")],
        tables=Overview(profile, Scope()).tables(),
        latencies=board_charts.latency_bars(profile.benchmarks),
        loads=board_charts.load_charts(board) if board else [],
        memory=board_charts.memory_chart(board) if board else None,
        rooflines=board_charts.roofline_charts(None, board) if board else [],
        roofline_verdict=board_phrases.verdict_text(roofline_verdict(board)) if board else "",
        counters=run_tables.counter_tables(board) if board else [],
    )


def comparison_page(comparison: Comparison, is_brief: bool = False) -> str:
    studies, titles = (comparison.before, comparison.after), compare_phrases.both_titles(comparison)
    spans = [study.profile.timeline.span_ps for study in studies if study.profile.timeline]
    shared_ps = max((last - first for first, last in spans), default=0)
    before, after = (study.profile.board for study in studies)
    return _render(
        "comparison.html",
        is_brief,
        " → ".join(titles),
        comparison.warnings,
        headline=compare_phrases.headline(comparison),
        sides=[
            {
                "label": label,
                "title": title,
                "facts": _facts(study),
                "verdict": finding_phrases.spelt(study.diagnosis.verdict) if study.diagnosis.duration_ps else "",
                "timeline": _picture(study, shared_ps, is_brief),
                "loads": board_charts.load_charts(study.profile.board)[:2] if study.profile.board else [],
            }
            for label, title, study in zip((_("Before"), _("After")), titles, studies, strict=True)
        ],
        findings=[
            {
                "kind": change.status.value,
                "label": compare_phrases.status_name(change.status),
                "title": finding_phrases.title_of(change.finding),
                "gain": "",
                "place": compare_phrases.finding_place(comparison, change),
                "text": compare_phrases.finding_remark(comparison, change),
                "fix": finding_phrases.fix_of(change.after) if change.after else "",
            }
            for change in comparison.findings
        ],
        tables=tables_of(comparison),
        excerpts=[] if is_brief else source_excerpts.diff_excerpts(comparison),
        gutters=[Gutters(comparison).title],
        rooflines=board_charts.roofline_charts(before, after) if before and after else [],
        roofline_note=compare_phrases.roofline_note(before, after) if before and after else "",
        counters=board_tables(figure_changes(comparison)),
    )


def _picture(study: Study, shared_ps: int | None, is_brief: bool) -> TimelinePicture | None:
    timeline = study.profile.timeline
    return timeline_picture(timeline, study.diagnosis.path, shared_ps, is_brief) if timeline else None


def _facts(study: Study) -> str:
    profile = study.profile
    if profile.board:
        return board_phrases.facts_text(profile.board.facts)
    if study.figures:
        return phrases.totals_text(profile, study.figures.selection, study.figures.summary)
    return numbers.microseconds(profile.duration_us) if profile.duration_us else ""
