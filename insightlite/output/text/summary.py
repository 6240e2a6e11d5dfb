"""`insightlite summary` as text: whatever parts a profile has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from insightlite.analysis import pipe_use
from insightlite.analysis.timeline.barriers import barriers_in
from insightlite.analysis.timeline.pipes import Summary
from insightlite.model.fields import Unit
from insightlite.model.profile import Events, Profile
from insightlite.model.run import Run
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.output.text.board import board_summary_text
from insightlite.output.text.layout import aligned, sections_text, table_text, wrapped
from insightlite.support.i18n import _, ngettext, titled
from insightlite.tables import pipes
from insightlite.tables.overview import Overview
from insightlite.tables.table import Table
from insightlite.wording import numbers, phrases

_CORES_IN_FULL = 4
_LANES_SHOWN = 15
_ROWS_SHOWN = 30


def summary_text(overview: Overview) -> Iterator[str]:
    profile = overview.profile
    if profile.board and overview.sub_blocks is not None:
        yield from board_summary_text(profile.board, overview.sub_blocks)
    elif overview.summary:
        yield from _trace_text(profile, overview.selection, overview.summary)
    else:
        yield phrases.run_title(overview.listed.run)
    for table in overview.other_tables():
        yield from ("", table.title, *filter(None, table.note.split("\n")))
        yield from _benchmarks_text(table) if overview.listed.benchmarks else table_text(table, _ROWS_SHOWN)


def _trace_text(profile: Profile, selection: Selection, summary: Summary) -> Iterator[str]:
    assert profile.timeline
    yield phrases.run_title(profile.run)
    if selection != EVERYTHING:
        yield phrases.selection_text(profile.timeline, selection)
    yield phrases.totals_text(profile, selection, summary)
    if profile.events is Events.OTHER:
        lanes = pipes.pipes_of_cores_table(pipe_use.of_summary(summary), ("name", "instructions", "busy_us", "ratio"))
        titles = {"core": _("Group"), "pipe": _("Lane"), "instructions": _("Count")}
        lanes = replace(lanes, columns=[replace(x, title=titles.get(x.key, x.title)) for x in lanes.columns])
        yield from ("", *table_text(lanes.take(np.argsort(-lanes["busy_us"].plain(), kind="stable")), _LANES_SHOWN))
    elif profile.events is Events.INSTRUCTIONS:
        if barriers := phrases.barriers_text(profile, barriers_in(profile, selection)):
            yield barriers
        yield from _pipes_text(summary)


def _pipes_text(summary: Summary) -> Iterator[str]:
    tables = zip(summary.sides, pipes.traced_side_tables(summary), strict=True)
    sections = [table for side, table in tables if len(side.cores) > 1]
    ranked = sorted(summary.working_cores or summary.cores, key=lambda core: -core.busy_ps)
    busiest_of_side = {core.side: core for core in reversed(ranked)}
    shown = sorted(ranked, key=lambda core: core is not busiest_of_side[core.side])[:_CORES_IN_FULL]
    for core in shown:
        title = _("{core}, stub, {span}") if core.is_stub else _("{core}, {span}")
        its_pipes = pipes.busiest_first(map(pipe_use.of_traced_pipe, core.pipes))
        sections.append(
            pipes.pipes_table(its_pipes, title=title.format(core=core.name, span=numbers.duration(core.span_ps)))
        )
    if sections:
        yield from ("", *sections_text(sections))
    if rest := len(summary.cores) - len(shown):
        text = ngettext(
            "{count} less busy core is not shown. Use --core or --json.",
            "{count} less busy cores are not shown. Use --core or --json.",
            rest,
        )
        yield from ("", text.format(count=rest))


def _benchmarks_text(table: Table) -> Iterator[str]:
    """The figures as a table, and the many words below it."""
    words = [column.key for column in table.shown_columns[1:] if column.unit is Unit.TEXT]
    yield from table_text(replace(table, shown=[key for key in table.shown if key not in words]), _ROWS_SHOWN)
    of_words = replace(table, shown=["name", *words])
    for name, *row in of_words.cell_rows(last=_ROWS_SHOWN):
        filled = [
            titled(h.title, cell.text)
            for h, cell in zip(of_words.headings[1:], row, strict=True)
            if cell.text != numbers.MISSING
        ]
        yield from ("", name.text, *wrapped(_("; ").join(filled), "  "))


def runs_text(runs: Sequence[Run]) -> list[str]:
    return aligned([(_("Name"), _("Kind"), _("Path")), *((run.name, run.kind_text, str(run.shown())) for run in runs)])
