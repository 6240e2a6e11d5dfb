"""What each line, or without lines each address, would gain at double speed and if it were free."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from insightlite.analysis.dependencies.path import UNEXPLAINED, CriticalPath
from insightlite.analysis.replay.edits import Faster, Remove
from insightlite.analysis.replay.replay import Replay
from insightlite.analysis.replay.targets import Target, at_sites
from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.model.code import Frame

_INSTRUCTIONS_REPLAYED = 3_000_000  # in all; a few seconds
_FEWEST_PLACES, _MOST_PLACES = 8, 200
_WORTH_A_REPLAY = 0.005  # of the span, for an address: a kernel has thousands


class Gain(NamedTuple):
    frame: Frame | None
    site: int | None
    span_ps: int  # of the run
    critical_ps: int
    at_2x_ps: int | None  # None if it was not replayed. It is then no more than the critical time
    if_free_ps: int | None


def gains_of(replay: Replay, path: CriticalPath, checkpoint: Callable[[], None]) -> list[Gain]:
    """The largest first. Only what is on the critical path can gain, so nothing else is replayed."""
    is_explained, frames = path.lane != UNEXPLAINED, replay.attribution.frames
    by_line = bool((path.line != NO_LINE).any())
    steps, place = (path.line != NO_LINE, path.line) if by_line else (is_explained, path.site)
    critical_ps = np.bincount(place[steps], path.time_ps[steps])
    places = np.flatnonzero(critical_ps > (0 if by_line else _WORTH_A_REPLAY * path.span_ps))
    replayed = min(_MOST_PLACES, max(_FEWEST_PLACES, _INSTRUCTIONS_REPLAYED // (2 * replay.instructions)))
    gains = []
    for rank, each in enumerate(places[np.argsort(-critical_ps[places], kind="stable")].tolist()):
        frame, site = (frames[each], None) if by_line else (None, each)
        gain = Gain(frame, site, path.span_ps, int(critical_ps[each]), None, None)
        if rank < replayed:
            target = Target("", lines=frozenset([each])) if by_line else at_sites([each])
            free_ps = replay.gain_ps([Remove(target)], checkpoint)
            at_2x_ps = replay.gain_ps([Faster(target, 2)], checkpoint) if free_ps else 0
            gain = gain._replace(at_2x_ps=at_2x_ps, if_free_ps=free_ps)
        gains.append(gain)
    hidden = np.setdiff1d(replay.attribution.stated_line, [NO_LINE, *places]).tolist() if by_line else []
    gains += [Gain(frames[line], None, path.span_ps, 0, 0, 0) for line in hidden]
    return sorted(gains, key=lambda gain: (-(gain.if_free_ps or 0), -(gain.at_2x_ps or 0)))
