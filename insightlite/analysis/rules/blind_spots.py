"""What the rules cannot judge, because names or operands are not understood."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from insightlite.analysis.dependencies.audit import Audit
from insightlite.analysis.dependencies.pipeline import MIN_TILES
from insightlite.analysis.rules.audited import CRITICAL_SHARE
from insightlite.analysis.rules.catalog import CHECKS
from insightlite.analysis.rules.finding import UNTRUSTWORTHY, Finding, Needs, Rule, say
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.model.timeline import EventClass, PipeKind
from insightlite.support.i18n import _, listed

_NAMES_SHOWN = 3
_MAY_REACH_GM = (PipeKind.LOAD, PipeKind.STORE, PipeKind.DRAIN)


class BlindSpot(NamedTuple):
    rules: list[Rule]
    note: Finding


def unknown_names(facts: TraceFacts) -> BlindSpot | None:
    program, sites = facts.program, facts.timeline.sites
    time_ps: dict[str, float] = {}
    for track in program.tracks_of(facts.core, EventClass.WORK):
        pipe = facts.timeline.lanes[track.lane].name
        is_unknown = np.array([not program.instruction_set.knows(pipe, name) for name in sites.names])
        if is_unknown.any():
            facts.checkpoint()
            own_ps = np.diff(track.covered_ps, prepend=0)
            if facts.timeline.lanes[track.lane].kind is PipeKind.OTHER and len(track) >= MIN_TILES:
                own_ps = np.diff(track.reach_ps, prepend=track.start_ps[0])  # a barrier is drawn short, and holds all
            by_name = np.bincount(sites.name[track.site], own_ps, len(sites.names))
            for name in np.flatnonzero(is_unknown & (by_name > 0)).tolist():
                time_ps[sites.names[name]] = time_ps.get(sites.names[name], 0) + by_name[name]
    if facts.share(sum(time_ps.values())) < CRITICAL_SHARE:
        return None
    text = _("These instructions are not known, and may wait rather than work: {names}. Not checked: {rules}.")
    return _blind_spot(text, sorted(time_ps, key=lambda name: -time_ps[name]), Needs.NAMES)


def unread_operands(facts: TraceFacts) -> Iterator[BlindSpot]:
    """Those of instructions that hold enough of the critical path for a rule to speak of them."""
    meanings = facts.program.instruction_set

    def matter(entries: list[Audit]) -> bool:
        return facts.share(facts.critical_ps([site for entry in entries for site in entry.sites])) >= CRITICAL_SHARE

    known = [entry for entry in facts.audits if meanings.knows(entry.pipe, entry.name)]
    copies = [entry for entry in known if facts.kind_of(entry.pipe) in _MAY_REACH_GM and not entry.copies]
    vectors = [entry for entry in known if meanings.takes_mask(entry.name) and entry.lane_use is None]
    text = _("The operands of {names} are missing, or not understood. Not checked: {rules}.")
    if matter(copies):
        yield _blind_spot(text, [entry.name for entry in copies], Needs.COPY_OPERANDS)
    if matter(vectors):
        lacks_addresses = matter([entry for entry in vectors if not entry.uses])
        needs = (Needs.MASKS, Needs.VECTOR_OPERANDS) if lacks_addresses else (Needs.MASKS,)
        yield _blind_spot(text, [entry.name for entry in vectors], *needs)


def _blind_spot(text: str, names: list[str], *needs: Needs) -> BlindSpot:
    rules = [check.rule for check in CHECKS if check.rule.needs in needs]
    shown = [name or "?" for name in dict.fromkeys(names)][:_NAMES_SHOWN]
    note = Finding(
        UNTRUSTWORTHY,
        say(text, names=listed(shown), rules=listed(rule.id for rule in rules)),
        is_note=True,
        title=_("Some checks could not run"),
        fix=_("Check these instructions yourself: the Event pane shows their operands as the file has them."),
    )
    return BlindSpot(rules, note)
