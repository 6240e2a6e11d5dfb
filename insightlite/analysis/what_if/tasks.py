"""Predicting a task graph with some kinds of task made faster."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.replay.refusals import Refusal, check_whole
from insightlite.analysis.replay.replay import Prediction
from insightlite.analysis.replay.targets import NO_SUCH_TARGET
from insightlite.analysis.tasks.facts import JOINED, TaskFacts
from insightlite.analysis.what_if.requests import Kind, Request, factor_of
from insightlite.model.profile import Profile
from insightlite.support.errors import InputError, never_cancel
from insightlite.support.i18n import _, listed
from insightlite.support.patterns import is_named

_NAMES_OFFERED = 12


def check_replayable(profile: Profile, tasks: TaskFacts) -> None:
    check_whole(profile)
    if not tasks.graph.has_dependencies:
        text = _("A prediction needs the dependencies between the tasks. Open a merged swimlane, or add deps.json.")
        raise Refusal(text, "no-dependencies")


def predict(tasks: TaskFacts, requests: Sequence[Request], checkpoint: Callable[[], None] = never_cancel) -> Prediction:
    """Its bound is the highest floor then."""
    duration_ps = tasks.graph.duration_ps
    for request in requests:
        if request.kind not in (Kind.FASTER, Kind.REMOVE):
            raise InputError(_("A task graph takes --faster and --remove, with the name of a task."), NO_SUCH_TARGET)
        duration_ps = tasks.faster(_targets(tasks, request.target), factor_of(request), duration_ps)
    before_ps, floor = tasks.graph.span_ps, tasks.bound_with(duration_ps, checkpoint)
    after_ps = max(0, before_ps - tasks.gain_ps(duration_ps, checkpoint))
    return Prediction(before_ps, after_ps, floor.limit, min(1, (floor.time_ps or 0) / max(1, after_ps)), 0, [])


def _targets(tasks: TaskFacts, target: str) -> NDArray[np.bool_]:
    """A task's name, or else a kind of core."""
    graph, timeline = tasks.graph, tasks.graph.timeline
    for is_it in (
        np.array([name in (target, *target.split(JOINED)) for name in timeline.sites.names])[graph.name],
        np.array([is_named(target, name) for name in timeline.sites.names])[graph.name],
        np.array([is_named(target, lane.name) for lane in timeline.lanes])[graph.lane] | (tasks.side == target.lower()),
    ):
        if is_it.any():
            return np.asarray(is_it)
    names = listed(list(tasks.path.time_by_name)[:_NAMES_OFFERED])
    text = _("No task is called {target}. On the critical path: {names}.")
    raise InputError(text.format(target=target, names=names), NO_SUCH_TARGET)
