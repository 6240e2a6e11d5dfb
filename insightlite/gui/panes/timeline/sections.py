"""The timeline's groups of lanes, in their order: cores, folds of cores that are alike, or pipes."""

import re
from typing import NamedTuple

from insightlite.gui.state.viewpoint import Viewpoint
from insightlite.model.timeline import Timeline
from insightlite.readers.files.folder import natural_key
from insightlite.support.i18n import _, listed
from insightlite.wording import board_phrases

_FOLDED_FROM = 3  # cores
_FEW_CLASSES = 6


class Section(NamedTuple):
    """A core, or one pipe of all cores."""

    name: str
    lanes: list[int]
    group: int | None = None  # of a fold, the core that is drawn
    folded: tuple[int, ...] = ()  # the cores that it stands for


def sections_of(timeline: Timeline, viewpoint: Viewpoint, pinned: set[int]) -> list[Section]:
    options = viewpoint.options
    words = [_pattern(word) for word in options.filter.split()]

    hidden, shows_all = set(options.hidden), not (options.hidden or pinned or words)

    def is_shown(lane: int) -> bool:
        name = timeline.lane_name(lane)
        return lane not in pinned and name not in hidden and all(word.search(name) for word in words)

    sections = [
        Section(timeline.groups[group].name, lanes, group)
        for group in _cores_in_order(timeline, viewpoint)
        if (lanes := [lane for lane in timeline.lanes_of_group[group] if shows_all or is_shown(lane)])
    ]
    if options.by_pipe:
        by_pipe: dict[str, list[int]] = {name: [] for name in _in_flow_order(timeline)}
        for lane in (lane for section in sections for lane in section.lanes):
            by_pipe[timeline.lanes[lane].name].append(lane)
        names = sorted(by_pipe, key=natural_key) if options.pipes_by_name else by_pipe
        return [Section(name, by_pipe[name]) for name in names if by_pipe[name]]
    for section in sections if options.pipes_by_name else ():
        section.lanes.sort(key=lambda lane: natural_key(timeline.lanes[lane].name))
    return _folded(timeline, viewpoint, sections) if options.folds_alike else sections


def _pattern(word: str) -> re.Pattern[str]:
    """A numbered name is taken whole: core1 is neither core10 nor veccore1."""
    is_numbered = word[-1].isdigit() and word[0].isalpha()
    return re.compile(rf"(?<![a-z0-9]){re.escape(word)}(?!\d)" if is_numbered else re.escape(word), re.IGNORECASE)


def _cores_in_order(timeline: Timeline, viewpoint: Viewpoint) -> list[int]:
    """Many cores go by side. Each side's leader comes after the others if those fold into a few rows, else before."""
    groups, options = timeline.groups, viewpoint.options
    is_by_side = viewpoint.has_many_cores and options.folds_alike and not options.by_pipe
    leaders = viewpoint.likeness.leaders if viewpoint.likeness and is_by_side else []

    others = -1 if viewpoint.likeness and len(viewpoint.likeness.classes) <= _FEW_CLASSES else len(leaders)

    def is_idle(group: int) -> bool:
        return groups[group].is_stub and group != timeline.busiest_group

    def place(group: int) -> tuple[bool, int, str]:
        first, last = timeline.group_spans_ps.get(group, (0, 0))
        if options.slowest_first:
            return is_idle(group), first - last, ""
        rank = leaders.index(group) if group in leaders else others
        return is_idle(group), rank, groups[group].side if is_by_side else ""

    return [group for group in sorted(range(len(groups)), key=place) if not (options.hides_idle and is_idle(group))]


def _folded(timeline: Timeline, viewpoint: Viewpoint, sections: list[Section]) -> list[Section]:
    by_group = {section.group: section for section in sections}
    for cores in viewpoint.likeness.classes if viewpoint.likeness else ():
        members = [core for core in cores if core in by_group and by_group[core].name in viewpoint.collapsed]
        if len(members) >= _FOLDED_FROM and viewpoint.unfolded.isdisjoint(cores):
            first = timeline.groups[members[0]]
            title = _("{count} stubs") if first.is_stub else _("{count} like this")
            if first.side and not first.is_stub and len({group.side for group in timeline.groups}) > 1:
                title = listed([title, board_phrases.side_name(first.side)])
            lanes = [lane for core in members for lane in by_group[core].lanes]
            by_group[members[0]] = Section(title.format(count=len(members)), lanes, members[0], tuple(members))
            for core in members[1:]:
                del by_group[core]
    return list(by_group.values())


def _in_flow_order(timeline: Timeline) -> list[str]:
    """Each core has its pipes in that order, but no core need have them all."""
    ends = None  # before the first name, and after the last
    before: dict[str | None, str | None] = {ends: ends}
    for lanes in sorted(timeline.lanes_of_group, key=len, reverse=True):
        later: str | None = ends
        for name in (timeline.lanes[lane].name for lane in reversed(lanes)):
            if name not in before:
                before[name], before[later] = before[later], name
            later = name
    names, earlier = [], before[ends]
    while earlier is not None:
        names.append(earlier)
        earlier = before[earlier]
    return names[::-1]
