"""Which tables one run's report has."""

import contextlib
from dataclasses import replace

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.replay.refusals import Refusal
from insightlite.analysis.scope import Scope
from insightlite.model.profile import Events
from insightlite.support.errors import InputError
from insightlite.support.i18n import _, sentences
from insightlite.tables import pipes
from insightlite.tables.catalog import Catalog
from insightlite.tables.names import TABLE_NAMES
from insightlite.tables.table import Table
from insightlite.tables.what_if import plan_table
from insightlite.wording import phrases, what_if_phrases

_HOT_SPOTS, _MOST_CALLS = 12, 50
# The page has these in its own way, and events are too many.
_NOT_AT_THE_END = (
    "events",
    "findings",
    "plan",
    "launches",
    "host",
    "untraced",
    "counters",
    "counter-means",
    "limits",
    "device-time",
)
_OF_OTHER_EVENTS = ("worth-tuning", "critical-path", "floors", "gains", "overall-pipes", "pipes", "single-launches")


def pipe_tables(analysis: Analysis) -> list[Table]:
    profile = analysis.profile
    if profile.board:
        return list(pipes.tables_by_side(profile.board.sub_blocks).values())
    has_pipes = profile.timeline and profile.events is Events.INSTRUCTIONS
    return pipes.traced_side_tables(analysis.figures().summary) if has_pipes else []


def plan(analysis: Analysis) -> tuple[Table | None, str]:
    """With what is to be said of it, or of why there is none."""
    if not any(finding.edits for finding in analysis.diagnosis().findings):
        return None, ""
    try:
        what_if = analysis.what_if()
    except Refusal as refusal:
        return None, refusal.cause
    note = sentences(what_if_phrases.accuracy_text(what_if.replay), what_if_phrases.not_modelled())
    return (replace(plan_table(steps), title=""), note) if (steps := what_if.plan()) else (None, "")


def hot_table(analysis: Analysis) -> Table | None:
    catalog, profile = Catalog(analysis, Scope()), analysis.profile
    if lines := analysis.lines.user_lines:
        note = _("incl. is with inlined calls, summed over cores.")
        if any(line.inferred_ps for line in lines):
            note = sentences(note, phrases.inferred_explanation())
        return replace(catalog.lines(), title="", note=note).first(_HOT_SPOTS)
    if profile.timeline is None or profile.events is not Events.INSTRUCTIONS:
        return None
    note = phrases.why_no_lines(analysis.attribution) if profile.instruction_set else ""
    return replace(catalog.instructions(), title="", note=note).first(_HOT_SPOTS)


def further_tables(analysis: Analysis) -> list[Table]:
    """Every other table that the profile has, to be opened by a click."""
    catalog, tables = Catalog(analysis, Scope()), {}
    for name in (name for name in TABLE_NAMES if name not in _NOT_AT_THE_END):
        with contextlib.suppress(InputError):
            tables[name] = catalog.calls(_MOST_CALLS) if name == "calls" else catalog.table(name)
    if analysis.profile.events is not Events.INSTRUCTIONS:
        return [tables[name] for name in _OF_OTHER_EVENTS if tables.get(name)]
    return [table for table in tables.values() if table]
