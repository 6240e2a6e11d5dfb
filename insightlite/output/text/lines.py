"""`insightlite lines` as text."""

from collections.abc import Iterator
from dataclasses import replace

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.output.text.layout import table_text, wrapped
from insightlite.support.i18n import _
from insightlite.tables import costs
from insightlite.tables.table import Table
from insightlite.wording import numbers, phrases
from insightlite.wording.owner_phrases import decision_text

_ADDRESSES_SHOWN = 15
_MUCH_WITHOUT_A_LINE = 0.2


def lines_text(analysis: Analysis, table: Table, figures: SelectionFigures | None) -> Iterator[str]:
    """With no line of the user's, the hottest addresses."""
    if figures and not table:
        if addresses := costs.addresses_table(figures).first(_ADDRESSES_SHOWN):
            yield from table_text(replace(addresses, shown=("address", "share", "critical_share", "instructions")))
        return
    yield from (*table_text(table), "")
    lines = figures.lines.user_lines if figures else []
    if lines:
        yield from wrapped(_("Work, Crit. and Wait are shares of all work, of the critical path, and of all waiting."))
        yield _("Cycles and Instructions include inlined calls.")
    if figures and figures.lines.work_ps:
        share = 1 - sum(line.time_ps or 0 for line in lines) / figures.lines.work_ps
        if share >= _MUCH_WITHOUT_A_LINE:
            yield _("{share} of the work has no line of yours.").format(share=numbers.percent(share))
    if "barrier_cycles" in table.shown:
        yield _("Barriers: the cycles for which the line's own barriers stalled.")
    if any(line.inferred_ps for line in lines):
        yield from wrapped(phrases.inferred_explanation())
    if any(line.cycles is not None and not line.from_table for line in lines):
        yield from wrapped(
            _(
                "≈ is counted from the trace, which draws flags as one cycle. "
                "For lines that have those, it is far below the profile's own table."
            )
        )
    yield from wrapped(decision_text(analysis.ownership, analysis.profile.source_files()) or phrases.all_is_library())
