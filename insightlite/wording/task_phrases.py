"""A task graph's path, waits and predictions in words."""

from collections.abc import Iterator

from insightlite.analysis.replay.replay import Prediction
from insightlite.analysis.rules.task_graph.verdict import limit_name
from insightlite.analysis.tasks.facts import TaskFacts
from insightlite.analysis.tasks.graph import NONE, TaskGraph
from insightlite.analysis.tasks.path import Wait, delay_kind
from insightlite.support.i18n import _, listed
from insightlite.wording import numbers

_NAMED = 5


def wait_name(wait: Wait | None) -> str:
    names = {
        Wait.DATA: _("data"),
        Wait.CORE: _("a core"),
        Wait.SCHEDULER: _("the scheduler"),
        Wait.UNKNOWN: _("data or the scheduler"),
    }
    return names[wait] if wait else ""


def gap_name(graph: TaskGraph) -> str:
    return _("waiting for {what}").format(what=wait_name(delay_kind(graph)))


def path_text(tasks: TaskFacts) -> str:
    times = [*list(tasks.path.time_by_name.items())[:_NAMED], (gap_name(tasks.graph), int(tasks.path.gap_ps.sum()))]
    ranked = sorted((pair for pair in times if pair[1]), key=lambda pair: -pair[1])
    shares = listed(f"{name} {numbers.percent(time_ps / tasks.graph.span_ps)}" for name, time_ps in ranked)
    text = _("Critical path: {shares}.") if tasks.graph.has_dependencies else _("On the core that ends last: {shares}.")
    return text.format(shares=shares) if shares else ""


def waits_of(graph: TaskGraph, part: int) -> Iterator[tuple[str, int]]:
    """Why it began no sooner, each with the part that it waited for, or NONE."""
    free_ps, ready_ps = int(graph.free_ps[part]), int(graph.ready_ps[part])
    if ready_ps > free_ps:
        text = _("Its core stood idle for {time}, waiting for data from")
        yield text.format(time=numbers.duration(ready_ps - free_ps)), int(graph.awaited[part])
    elif free_ps > ready_ps and graph.awaited[part] != NONE:
        text = _("Its data was ready, but for {time} it waited for a core, until the end of")
        yield text.format(time=numbers.duration(free_ps - ready_ps)), int(graph.before[part])
    elif graph.before[part] != NONE and graph.has_dependencies:
        yield _("It waited for its core, until the end of"), int(graph.before[part])
    if delay_ps := int(graph.delay_ps[part]):
        text = _("For the last {time} it waited for {what}.")
        yield text.format(time=numbers.duration(delay_ps), what=wait_name(delay_kind(graph))), NONE


def bound_text(prediction: Prediction) -> str:
    text = _("The highest floor is then that of {limit}, at {share:.0%} of the run.")
    return text.format(limit=limit_name(prediction.bound), share=prediction.bound_share)


def limits_text(tasks: TaskFacts) -> str:
    text = _(
        "Each task keeps its core, its turn and its scheduler's delay; a real scheduler may place them better or "
        "worse. With the median delay for all, the model is {error} off this run."
    )
    return text.format(error=numbers.percent(tasks.model_error))
