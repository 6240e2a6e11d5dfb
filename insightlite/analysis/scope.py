"""A selection as users name it: cores, pipes, and a range in the file's own times."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from insightlite.model.board import SubBlocks
from insightlite.model.profile import Profile
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.model.timeline import PS_PER_US, Timeline
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _

_CHOICES_SHOWN = 12


class Scope(NamedTuple):
    cores: Sequence[str] = ()
    pipes: Sequence[str] = ()
    from_us: float | None = None
    to_us: float | None = None

    @property
    def has_range(self) -> bool:
        return self.from_us is not None or self.to_us is not None

    @property
    def is_whole(self) -> bool:
        return not (self.cores or self.pipes or self.has_range)


def sub_blocks_in(profile: Profile, scope: Scope) -> SubBlocks | None:
    """None if the scope is about the timeline, which an on-board run may have too, with other names for its cores."""
    names_traced_cores = profile.timeline and any(not core.startswith("block") for core in scope.cores)
    if profile.board is None or scope.has_range or names_traced_cores:
        return None
    sub_blocks = profile.board.sub_blocks
    names = [sub_blocks.name(index) for index in range(len(sub_blocks))]
    cores, pipes = _cores(scope, names), _pipes(scope, list(sub_blocks.pipes))
    return sub_blocks.narrowed(np.array([name in cores for name in names], np.bool_), pipes)


def selection_of(profile: Profile, scope: Scope) -> Selection:
    timeline = profile.timeline
    if scope.is_whole:
        return EVERYTHING
    if timeline is None:
        raise file_error(profile.run.shown(), _("it has no timeline to select from"))
    cores = _cores(scope, [group.name for group in timeline.groups])
    names = (lane.name for lane in timeline.lanes if timeline.groups[lane.group].name in cores)
    pipes = _pipes(scope, list(dict.fromkeys(names)))
    lanes = frozenset(
        index
        for index, lane in enumerate(timeline.lanes)
        if lane.name in pipes and timeline.groups[lane.group].name in cores
    )
    return Selection(lanes if scope.cores or scope.pipes else None, *_time_range(scope, timeline))


def _cores(scope: Scope, names: list[str]) -> set[str]:
    complaint = _("there is no core {name}. Cores: {choices}")
    return _chosen(scope.cores, names, lambda name, one: name == one or name.startswith(one + "."), complaint)


def _pipes(scope: Scope, names: list[str]) -> set[str]:
    complaint = _("there is no pipe {name} here. Pipes: {choices}")
    return _chosen(scope.pipes, names, lambda name, one: name.upper() == one.upper(), complaint)


def _chosen(wanted: Sequence[str], names: list[str], matches: Callable[[str, str], bool], complaint: str) -> set[str]:
    for one in wanted:
        if not any(matches(name, one) for name in names):
            choices = [*names[:_CHOICES_SHOWN], *(["..."] if len(names) > _CHOICES_SHOWN else [])]
            raise InputError(complaint.format(name=one, choices=", ".join(choices)))
    return {name for name in names if not wanted or any(matches(name, one) for one in wanted)}


def _time_range(scope: Scope, timeline: Timeline) -> tuple[int, int]:
    low, high = EVERYTHING.from_ps, EVERYTHING.to_ps

    def time_ps(time_us: float) -> int:
        """Where the axis counts from the first event, a time may be given either way."""
        is_of_axis = timeline.axis_origin_us != timeline.origin_us and abs(time_us) < abs(timeline.origin_us) / 2
        return round(time_us * PS_PER_US) if is_of_axis else timeline.time_ps(time_us)

    from_ps = low if scope.from_us is None else max(low, time_ps(scope.from_us))
    to_ps = high if scope.to_us is None else min(high, time_ps(scope.to_us))
    first, last = timeline.span_ps
    if scope.from_us is not None and scope.to_us is not None and scope.from_us >= scope.to_us:
        raise InputError(_("the start of the time range must be less than its end"))
    if from_ps > last or to_ps < first:
        message = _("the time range is outside the run, which lasts from {start:.4f} to {end:.4f} µs")
        raise InputError(message.format(start=timeline.file_time_us(first), end=timeline.file_time_us(last)))
    return from_ps, to_ps
