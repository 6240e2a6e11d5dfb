"""Which cores behave alike, which are odd, and which to look at first."""

from dataclasses import dataclass

import numpy as np

from insightlite.model.timeline import EventClass, Timeline

_ALIKE_WITHIN = 0.05  # of the run: in start, end, and each pipe's busy time
_USUAL_FROM = 0.5  # of a side's cores
_ODD_UP_TO = 0.2


@dataclass(frozen=True)
class Likeness:
    classes: list[list[int]]  # of cores, each of one side; the stubs are one class
    odd: frozenset[int]  # among a side that is mostly alike
    leaders: list[int]  # one for each side; the first is the one that ends the run


def likeness_of(timeline: Timeline) -> Likeness:
    groups, spans = timeline.groups, timeline.group_spans_ps
    working = [group for group in spans if not groups[group].is_stub]
    classes, odd = [], set()
    sides = [[g for g in working if groups[g].side == side] for side in dict.fromkeys(groups[g].side for g in working)]
    for cores in sides:
        found = _classes_of(timeline, cores)
        if max(map(len, found)) > _USUAL_FROM * len(cores):
            few = max(1, _ODD_UP_TO * len(cores))
            odd |= {core for members in found if len(members) <= few < len(cores) - 1 for core in members}
        classes += found
    stubs = [group for group, core in enumerate(groups) if core.is_stub]
    last = max(working, key=lambda group: spans[group][1], default=timeline.busiest_group)

    def lead(group: int) -> tuple[bool, bool, int]:
        return group == last, groups[group].family == groups[last].family, spans[group][1]

    leaders = sorted((max(cores, key=lead) for cores in sides), key=lead, reverse=True)
    return Likeness([*classes, *([stubs] if stubs else [])], frozenset(odd), leaders or [last])


def _classes_of(timeline: Timeline, cores: list[int]) -> list[list[int]]:
    """Each core is compared with the first of each class."""
    pipes = {name: index for index, name in enumerate({lane.name for lane in timeline.lanes})}
    traits = np.zeros((len(cores), len(pipes) + 2))
    for row, core in enumerate(cores):
        traits[row, -2:] = timeline.group_spans_ps[core]
        for lane in timeline.lanes_of_group[core]:
            if work := timeline.tracks[lane].get(EventClass.WORK):
                traits[row, pipes[timeline.lanes[lane].name]] = work.union_ps
    tolerance_ps = _ALIKE_WITHIN * (timeline.span_ps[1] - timeline.span_ps[0])
    classes, left = [], np.arange(len(cores))
    while len(left):
        is_alike = np.abs(traits[left] - traits[left[0]]).max(axis=1) <= tolerance_ps
        classes.append([cores[row] for row in left[is_alike].tolist()])
        left = left[~is_alike]
    return classes
