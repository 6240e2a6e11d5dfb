"""How evenly tasks are spread over the cores of each kind."""

from typing import NamedTuple

from insightlite.analysis.timeline.pipes import Summary


class Balance(NamedTuple):
    kind: str
    cores: int  # that ran any task
    utilisation: float  # their mean busy time over the whole run
    imbalance: float  # the busiest one's time over that mean
    busiest: str


def balances(summary: Summary) -> list[Balance]:
    found = []
    for pipe in (pipe for pipe in summary.pipes if pipe.busy_ps):
        busy = {core.name: own.busy_ps for core in summary.cores for own in core.pipes if own.name == pipe.name}
        mean_ps, busiest = pipe.busy_ps / len(busy), max(busy, key=busy.__getitem__)
        found.append(Balance(pipe.name, len(busy), mean_ps / summary.duration_ps, busy[busiest] / mean_ps, busiest))
    return found
