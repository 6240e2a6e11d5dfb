"""What the rules cannot judge, because names or operands are spelt in a way that is not understood."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from insightlite.analysis.audit import Audit
from insightlite.analysis.findings.finding import Finding, Rule, say
from insightlite.analysis.findings.operand_rules import CRITICAL_SHARE
from insightlite.analysis.findings.trace_facts import TraceFacts
from insightlite.model.instruction_set import Op
from insightlite.model.timeline import EventClass
from insightlite.support.i18n import _, listed

_NAMES_SHOWN = 3
# These take a pipe's busy time for work.
NEED_NAMES = (Rule.NO_OVERLAP, Rule.BARRIER_ALL, Rule.CROSS_CORE_WAIT, Rule.BOUND_LINE)


class BlindSpot(NamedTuple):
    rules: tuple[Rule, ...]
    note: Finding


def unknown_names(facts: TraceFacts) -> BlindSpot | None:
    program, sites = facts.program, facts.timeline.sites
    time_ps: dict[str, float] = {}
    for track in program.tracks_of(facts.core, EventClass.WORK):
        pipe = facts.timeline.lanes[track.lane].name
        is_unknown = np.array([not program.instruction_set.knows(pipe, name) for name in sites.names])
        if is_unknown.any():
            facts.checkpoint()
            by_name = np.bincount(sites.name[track.site], np.diff(track.covered_ps, prepend=0), len(sites.names))
            for name in np.flatnonzero(is_unknown & (by_name > 0)).tolist():
                time_ps[sites.names[name]] = time_ps.get(sites.names[name], 0) + by_name[name]
    if facts.share(sum(time_ps.values())) < CRITICAL_SHARE:
        return None
    text = _("These instructions are not known, and may wait rather than work: {names}. Not checked: {rules}.")
    return _blind_spot(text, sorted(time_ps, key=lambda name: -time_ps[name]), NEED_NAMES)


def unread_operands(facts: TraceFacts) -> Iterator[BlindSpot]:
    """Those of instructions that hold enough of the critical path for a rule to speak of them."""
    meanings = facts.program.instruction_set

    def matter(entries: list[Audit]) -> bool:
        return facts.share(facts.critical_ps([site for entry in entries for site in entry.sites])) >= CRITICAL_SHARE

    known = [entry for entry in facts.audits if meanings.knows(entry.pipe, entry.name)]
    # The rules on copies are about GM, which MTE1 never reaches.
    copies = [e for e in known if meanings.op(e.pipe, e.name) is Op.COPY and e.pipe != "MTE1" and not e.copies]
    vectors = [entry for entry in known if meanings.takes_mask(entry.name) and entry.lane_use is None]
    text = _("The operands of {names} are missing, or not understood. Not checked: {rules}.")
    if matter(copies):
        yield _blind_spot(text, [entry.name for entry in copies], (Rule.SMALL_COPIES, Rule.MISALIGNED_COPIES))
    if matter(vectors):
        lacks_addresses = matter([entry for entry in vectors if not entry.uses])
        rules = (Rule.LOW_LANE_USE, Rule.BANK_CONFLICTS) if lacks_addresses else (Rule.LOW_LANE_USE,)
        yield _blind_spot(text, [entry.name for entry in vectors], rules)


def _blind_spot(text: str, names: list[str], rules: tuple[Rule, ...]) -> BlindSpot:
    shown = [name or "?" for name in dict.fromkeys(names)][:_NAMES_SHOWN]
    note = Finding(
        Rule.UNTRUSTWORTHY,
        say(text, names=listed(shown), rules=listed(rule.value for rule in rules)),
        is_note=True,
        title=_("Some checks could not run"),
        fix=_("Check these instructions yourself: the Event pane shows their operands as the file has them."),
    )
    return BlindSpot(rules, note)
