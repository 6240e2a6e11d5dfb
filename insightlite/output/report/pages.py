"""Filling the templates. Escaping is on, and nothing is marked safe, so a profile's text stays text."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2

from insightlite import __version__
from insightlite.analysis.board.roofline import roofline_verdict
from insightlite.analysis.compare.balance import changed_balance, times_to_draw
from insightlite.analysis.compare.comparison import Comparison
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.scope import Scope
from insightlite.history.views import RunView
from insightlite.model.selection import EVERYTHING
from insightlite.model.warnings import ProfileWarning, sentences_of
from insightlite.output.diff_gutters import Gutters
from insightlite.output.report import board_charts, run_charts, run_tables, source_excerpts
from insightlite.output.report.timeline_picture import TimelinePicture, timeline_picture
from insightlite.support.folders import resources_dir
from insightlite.support.i18n import _, language, ngettext
from insightlite.support.saved_views import views_dir
from insightlite.tables.board import counter_means_table, limits_table
from insightlite.tables.changes import change_tables
from insightlite.tables.figure_changes import figure_changes, figure_tables
from insightlite.tables.overview import Overview
from insightlite.wording import board_phrases, finding_phrases, limit_phrases, numbers, phrases
from insightlite.wording import compare_phrases as compare_phrases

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


def _render(template: str, is_brief: bool, title: str, warnings: Sequence[ProfileWarning], **parts: Any) -> str:
    frame = "notebook.html" if is_brief else "page.html"
    return (
        _templates()
        .get_template(template)
        .render(
            frame=frame,
            language=language().replace("_", "-"),
            is_brief=is_brief,
            title=title,
            warnings=sentences_of(warnings),
            **parts,
        )
    )


def run_page(analysis: Analysis, is_brief: bool = False, comment: str = "") -> str:
    """A whole page; or, brief, a part of a notebook."""
    profile, diagnosis, board = analysis.profile, analysis.diagnosis(), analysis.profile.board
    plan, plan_note = run_tables.plan(analysis)
    return _render(
        "run.html",
        is_brief,
        phrases.run_title(profile.run),
        profile.warnings,
        comment=comment.strip(),
        facts=_facts(analysis),
        verdict=finding_phrases.formatted(diagnosis.verdict) if diagnosis.duration_ps else "",
        findings=[
            {
                "kind": finding_phrases.severity_of(diagnosis, finding),
                "label": _("problem") if diagnosis.is_problem(finding) else _("note"),
                "title": finding_phrases.title_of(finding),
                "gain": finding_phrases.gain_text(diagnosis, finding),
                "place": finding_phrases.place_text(profile, finding),
                "text": finding_phrases.formatted(finding.evidence),
                "fix": finding_phrases.fix_of(finding),
                "command": finding.command,
            }
            for finding in diagnosis.findings
        ],
        advice=limit_phrases.advice(board) if board else "",
        limits=limits_table(board) if board else None,
        cores=None if is_brief else run_charts.cores_chart(analysis),
        flames=[] if is_brief else run_charts.flame_charts(analysis),
        plan=plan,
        plan_note=plan_note,
        timeline=_picture(analysis, None, is_brief),
        path=finding_phrases.closing_text(analysis.profile, diagnosis),
        pipes=run_tables.pipe_tables(analysis),
        pipes_note=board_phrases.scalar_caveat() if board else "",
        hot=run_tables.hot_table(analysis),
        excerpts=[] if is_brief else source_excerpts.hot_excerpts(analysis),
        gutters=[_("Instr. incl.")] if analysis.lines.table else [_("Work"), _("Critical"), _("Cycles incl.")],
        tables=Overview(profile, Scope()).other_tables(),
        latencies=board_charts.latency_bars(profile.benchmarks),
        loads=board_charts.load_charts(board) if board else [],
        memory=board_charts.memory_chart(board) if board else None,
        rooflines=board_charts.roofline_charts(None, board) if board else [],
        roofline_verdict=board_phrases.verdict_text(roofline_verdict(board)) if board else "",
        roofline_origin=limit_phrases.roofline_origin(board) if board else "",
        counters=[counter_means_table(board, [table]) for table in board.distinct_tables] if board else [],
        further=[] if is_brief else run_tables.further_tables(analysis),
    )


def comparison_page(comparison: Comparison, is_brief: bool = False, comment: str = "") -> str:
    analyses, titles = (comparison.before, comparison.after), compare_phrases.both_titles(comparison)
    spans = [analysis.profile.timeline.span_ps for analysis in analyses if analysis.profile.timeline]
    shared_ps = max((last - first for first, last in spans), default=0)
    before, after = (analysis.profile.board for analysis in analyses)
    times = times_to_draw(comparison)
    return _render(
        "comparison.html",
        is_brief,
        " → ".join(titles),
        comparison.warnings,
        comment=comment.strip(),
        headline=compare_phrases.headline(comparison),
        balance=board_charts.balance_charts(times) if times and (before or changed_balance(comparison)) else [],
        sides=[
            {
                "label": label,
                "title": title,
                "facts": _facts(analysis),
                "verdict": finding_phrases.formatted(analysis.diagnosis().verdict)
                if analysis.diagnosis().duration_ps
                else "",
                "timeline": _picture(analysis, shared_ps, is_brief),
                "memory": board_charts.memory_chart(board)
                if (board := analysis.profile.board) and not is_brief
                else None,
            }
            for label, title, analysis in zip((_("Before"), _("After")), titles, analyses, strict=True)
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
        tables=[table for table in change_tables(comparison).values() if table],
        excerpts=[] if is_brief else source_excerpts.diff_excerpts(comparison),
        gutters=[Gutters(comparison).title],
        rooflines=board_charts.roofline_charts(before, after) if before and after else [],
        roofline_note=compare_phrases.roofline_note(before, after) if before and after else "",
        counters=figure_tables(figure_changes(comparison)),
    )


def _picture(analysis: Analysis, shared_ps: int | None, is_brief: bool) -> TimelinePicture | None:
    """With the markers that the user has set in the window."""
    if not (timeline := analysis.profile.timeline):
        return None
    markers = RunView(analysis.profile, views_dir()).read().markers
    return timeline_picture(timeline, analysis.diagnosis().path, shared_ps, is_brief, markers)


def _facts(analysis: Analysis) -> str:
    profile = analysis.profile
    if profile.board:
        return board_phrases.facts_text(profile.board.facts)
    if profile.timeline:
        return phrases.totals_text(profile, EVERYTHING, analysis.figures().summary)
    return numbers.microseconds(profile.duration_us) if profile.duration_us else ""
