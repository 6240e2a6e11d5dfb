"""A rule, with how to look for it in each kind of profile."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from insightlite.analysis.rules.board_facts import BoardFacts
from insightlite.analysis.rules.finding import Finding, Rule
from insightlite.analysis.rules.trace_facts import TraceFacts


class Check(NamedTuple):
    rule: Rule
    in_trace: Callable[[TraceFacts], Iterable[Finding]] | None = None
    on_board: Callable[[BoardFacts], Iterable[Finding]] | None = None
    has_its_counters: Callable[[BoardFacts], bool] = lambda facts: True
