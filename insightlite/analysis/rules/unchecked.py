"""The rules that a profile gives no chance to find their fault, and what to collect for them."""

from enum import Enum

from insightlite.analysis.rules import cross_core_wait, debug_print
from insightlite.analysis.rules.board_facts import BoardFacts
from insightlite.analysis.rules.catalog import CHECKS
from insightlite.analysis.rules.finding import Rule
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.support.i18n import N_, _, listed, sentences


class Remedy(Enum):
    COUNTERS = N_("Not checked: {rules}. For those, collect with --aic-metrics=Default.")
    SIMULATOR = N_("Counters cannot show {rules}: for those, run msprof op simulator.")
    BOARD = N_("A trace cannot show {rules}: for that, run msprof op on a board.")
    SOURCE = N_("Not checked: {rules}. For that, build with -g.")
    START_TIMES = N_("Not checked: {rules}. The file has no start times on one clock.")
    TYPES = N_("Not checked: {rules}. The file does not give the types of operators or of cores.")
    BLOCKS = N_("Not checked: {rules}. The file has no block dims, or does not tell how many cores there are.")
    DEPENDENCIES = N_("Not checked: {rules}. The file states no dependencies.")


def unchecked_on_board(facts: BoardFacts) -> dict[Rule, Remedy]:
    found = {}
    for check in CHECKS:
        if check.on_board is None:
            found[check.rule] = Remedy.SIMULATOR
        elif not check.has_its_counters(facts):
            # Only the newest collectors count the waits between cores.
            found[check.rule] = Remedy.SIMULATOR if check.rule is cross_core_wait.RULE else Remedy.COUNTERS
    return found


def unchecked_in_trace(facts: TraceFacts) -> dict[Rule, Remedy]:
    found = {} if facts.attribution.frames else {debug_print.RULE: Remedy.SOURCE}
    return found | {check.rule: Remedy.BOARD for check in CHECKS if check.in_trace is None}


def unchecked_text(unchecked: dict[Rule, Remedy]) -> str:
    by_remedy = {remedy: [rule.id for rule in unchecked if unchecked[rule] is remedy] for remedy in Remedy}
    return sentences(*(_(remedy.value).format(rules=listed(ids)) for remedy, ids in by_remedy.items() if ids))
