"""What keeps a task graph from its floors."""

from collections.abc import Callable, Iterator

import numpy as np

from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.analysis.tasks.facts import TaskFacts
from insightlite.support.i18n import N_, _, listed

SERIAL = Rule(
    "serial-stretch",
    N_("A stretch runs on next to no cores"),
    N_("Cut these tasks into more tiles, or give the other cores work that does not depend on them."),
    has_line=False,
)
STRAGGLER = Rule(
    "straggler",
    N_("One task lasts far longer than its like"),
    N_("Even out the tiles of this task. If its tile is no larger, look for a cold cache or a busy memory."),
    outranks=("serial-stretch",),
    has_line=False,
)
SMALL_TASKS = Rule(
    "small-tasks",
    N_("Tasks are too small for their dispatch cost"),
    N_("Use larger tiles, or merge these tasks into their neighbours."),
    has_line=False,
)
PLACEMENT = Rule(
    "bad-placement",
    N_("Ready tasks queue for one core while others idle"),
    N_("Do not tie these tasks to a core, or check the scheduler's policy and the tasks' order of submission."),
    explains=("serial-stretch",),
    has_line=False,
)
PAUSE = Rule(
    "long-pause",
    N_("No core works for a long while"),
    N_("See what the host and the AI CPU do then: they may be preparing the next part of the graph."),
    has_line=False,
)
IDLE_SIDE = Rule(
    "idle-side",
    N_("One kind of core idles while the other works"),
    N_("Split the work into parts that do not depend on each other, so that cube and vector tasks overlap."),
    has_line=False,
)

_FEWEST_CORES, _FEW_OF_THEM = 3, 12  # [H] a stretch is serial with at most one core in so many at work
_STRAGGLES, _FEWEST_ALIKE, _MOST_TRIED = 1.5, 3, 8  # [H] times the median of those that began with it
_FEWEST_SMALL = 8
_SIDE_IDLES_FROM = 0.4  # [H] of the time in which any core works
_LONG_FROM = 0.1  # [H] of the span
_NAMED = 3


def serial_stretch(tasks: TaskFacts) -> Iterator[Finding]:
    graph, path = tasks.graph, tasks.path
    if tasks.cores < _FEWEST_CORES:
        return
    few = max(1, tasks.cores // _FEW_OF_THEM)
    serial = tasks.with_at_most(few, np.ones(len(graph), np.bool_))
    on_path_ps = serial.covered_until(path.to_ps) - serial.covered_until(graph.start_ps[path.parts])
    if not on_path_ps.any():
        return
    by_name = np.bincount(graph.name[path.parts], on_path_ps)
    names = [
        graph.timeline.sites.names[name] for name in np.argsort(-by_name)[:_NAMED] if by_name[name] >= by_name.max() / 5
    ]
    parts = path.parts[np.argsort(-on_path_ps)[: np.count_nonzero(on_path_ps)]]
    text = _(
        "For {time:time} of the critical path, no more than {few} of {cores} cores work. The tasks then are {names}."
    )
    evidence = say(text, time=on_path_ps.sum(), few=few, cores=tasks.cores, names=listed(names))
    yield Finding(SERIAL, evidence, int(on_path_ps.sum()), kernel=names[0], rows=tuple(graph.row[parts].tolist()))


def straggler(tasks: TaskFacts, checkpoint: Callable[[], None]) -> Iterator[Finding]:
    """Tasks of one name may do different jobs, so only those that began together are alike."""
    graph, found = tasks.graph, []
    for part in tasks.path.parts[np.argsort(-tasks.path.time_ps)[:_MOST_TRIED]].tolist():
        duration_ps = int(graph.duration_ps[part])
        is_alike = (
            (graph.name == graph.name[part]) & (tasks.side == tasks.side[part]) & (graph.rank == graph.rank[part])
        )
        is_alike &= np.abs(graph.start_ps - graph.start_ps[part]) <= duration_ps / 4
        if (others := int(is_alike.sum()) - 1) < _FEWEST_ALIKE:
            continue
        usual_ps, most_ps = np.percentile(graph.duration_ps[is_alike], (50, 75), method="lower").tolist()
        if duration_ps >= _STRAGGLES * most_ps:
            evened = np.where(is_alike, graph.duration_ps.clip(max=usual_ps), graph.duration_ps)
            text = _("On {core} it takes {time:time}. The {others} that began with it take a median of {usual:time}.")
            found.append(
                Finding(
                    STRAGGLER,
                    say(text, core=graph.core_of(part), time=duration_ps, others=others, usual=usual_ps),
                    tasks.gain_ps(evened, checkpoint) if graph.has_dependencies else duration_ps - usual_ps,
                    is_predicted=graph.has_dependencies,
                    kernel=graph.name_of(part),
                    rows=(int(graph.row[part]),),
                )
            )
    yield from sorted(found, key=lambda finding: -(finding.gain_ps or 0))[:1]


def small_tasks(tasks: TaskFacts) -> Iterator[Finding]:
    graph, path = tasks.graph, tasks.path
    usual_delay_ps = np.median(graph.delay_ps)
    is_small = graph.duration_ps < usual_delay_ps
    if is_small.sum() >= _FEWEST_SMALL and (gaps_ps := path.gap_ps * is_small[path.parts]).any():
        parts = path.parts[np.argsort(-gaps_ps)[: np.count_nonzero(gaps_ps)]]
        text = _(
            "{count:,} of {total:,} tasks last less than the scheduler's usual delay of {delay:time}. "
            "Those on the critical path wait {time:time} for it."
        )
        evidence = say(text, count=is_small.sum(), total=len(graph), delay=usual_delay_ps, time=gaps_ps.sum())
        name = graph.timeline.sites.names[int(np.bincount(graph.name[path.parts], gaps_ps).argmax())]
        yield Finding(SMALL_TASKS, evidence, int(gaps_ps.sum()), kernel=name, rows=tuple(graph.row[parts].tolist()))


def bad_placement(tasks: TaskFacts) -> Iterator[Finding]:
    """The path's time in tasks whose successor was ready, while half of its kind's cores had nothing to do."""
    graph, path = tasks.graph, tasks.path
    queued, ahead = path.parts[1:], path.parts[:-1]
    from_ps = np.maximum(graph.start_ps[ahead], graph.ready_ps[queued]).clip(max=path.to_ps[:-1])
    lost_ps = np.zeros(len(queued), np.int64)
    for side in np.unique(tasks.side).tolist():
        half_idle = tasks.with_at_most(len(np.unique(graph.lane[tasks.side == side])) // 2, tasks.side == side)
        is_it = (graph.before[queued] == ahead) & (tasks.side[queued] == side)
        lost_ps += is_it * (half_idle.covered_until(path.to_ps[:-1]) - half_idle.covered_until(from_ps))
    if lost_ps.sum() >= _LONG_FROM * graph.span_ps > 0:
        parts = queued[np.argsort(-lost_ps)[: np.count_nonzero(lost_ps)]]
        text = _("For {time:time} of the critical path, a ready task waits for {core} while half of such cores idle.")
        evidence = say(text, time=lost_ps.sum(), core=graph.core_of(parts[0]))
        rows = tuple(graph.row[parts].tolist())
        yield Finding(PLACEMENT, evidence, int(lost_ps.sum()), kernel=graph.name_of(parts[0]), rows=rows)


def long_pause(tasks: TaskFacts) -> Iterator[Finding]:
    graph = tasks.graph
    pauses_ps = graph.start_ps[1:] - np.maximum.accumulate(graph.end_ps)[:-1]
    if len(pauses_ps) and (time_ps := int(pauses_ps.max())) >= _LONG_FROM * graph.span_ps > 0:
        part = int(pauses_ps.argmax()) + 1
        text = _("The pause lasts {time:time}, and begins {start:time} into the run. This task ends it.")
        evidence = say(text, time=time_ps, start=graph.start_ps[part] - time_ps - graph.first_ps)
        yield Finding(PAUSE, evidence, time_ps, kernel=graph.name_of(part), rows=(int(graph.row[part]),))


def idle_side(tasks: TaskFacts) -> Iterator[Finding]:
    cube_ps, vector_ps = (tasks.busy(tasks.side == side).union_ps for side in ("cube", "vector"))
    any_ps = tasks.busy(tasks.side != "core").union_ps
    only_cube_ps, only_vector_ps, span_ps = any_ps - vector_ps, any_ps - cube_ps, tasks.graph.span_ps
    if cube_ps and vector_ps and max(only_cube_ps, only_vector_ps) >= _SIDE_IDLES_FROM * any_ps:
        text = _("For {cube:share} of the run only cube cores work, and for {vector:share} only vector cores.")
        gain_ps = min(only_cube_ps, only_vector_ps)
        evidence = say(text, cube=only_cube_ps / span_ps, vector=only_vector_ps / span_ps)
        # With little to overlap, it is still worth knowing.
        is_much = gain_ps >= 0.02 * span_ps
        fix = "" if is_much else _("There is little to overlap. Shorten the busy side's tasks, or give it less to do.")
        yield Finding(IDLE_SIDE, evidence, gain_ps if is_much else None, is_note=not is_much, fix=fix)
