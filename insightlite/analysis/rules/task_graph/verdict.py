"""Running a task graph's rules, and saying which floor is the highest."""

from collections.abc import Callable

from insightlite.analysis.rules.finding import Finding, Message, Rule, say
from insightlite.analysis.rules.task_graph import rules
from insightlite.analysis.rules.unchecked import Remedy
from insightlite.analysis.tasks.facts import DEPENDENCIES, DISPATCH, TaskFacts, highest
from insightlite.support.i18n import _, listed, sentences

RULES = (rules.SERIAL, rules.STRAGGLER, rules.SMALL_TASKS, rules.PLACEMENT, rules.PAUSE, rules.IDLE_SIDE)

_BOUND_FROM = 0.5  # [H] a floor's share of the span
_IDLE_FROM = 0.1


def findings_of(tasks: TaskFacts, checkpoint: Callable[[], None]) -> tuple[list[Finding], dict[Rule, Remedy]]:
    found = [
        *rules.serial_stretch(tasks),
        *rules.straggler(tasks, checkpoint),
        *rules.idle_side(tasks),
        *rules.long_pause(tasks),
    ]
    if not tasks.graph.has_dependencies:
        return found, dict.fromkeys((rules.SMALL_TASKS, rules.PLACEMENT), Remedy.DEPENDENCIES)
    return [*found, *rules.small_tasks(tasks), *rules.bad_placement(tasks)], {}


def limit_name(limit: str) -> str:
    names = {
        DEPENDENCIES: _("dependencies"),
        DISPATCH: _("dispatch"),
        "cube": _("cube capacity"),
        "vector": _("vector capacity"),
    }
    return names.get(limit, _("the cores' capacity"))


def verdict_of(tasks: TaskFacts) -> tuple[str | None, Message]:
    span_ps, top = tasks.graph.span_ps, highest(tasks.floors)
    is_bound = (top.time_ps or 0) >= _BOUND_FROM * span_ps > 0
    if is_bound:
        lead = _("Bound by {limit}, whose floor is {share:share} of the run's {span:time}.")
    elif tasks.graph.has_dependencies:
        lead = _(
            "No one limit bounds it. The highest floor is that of {limit}: {share:share} of the run's {span:time}."
        )
    else:
        lead = _("Not bound by capacity. The highest floor is that of {limit}: {share:share} of the run's {span:time}.")
    known = [floor for floor in tasks.floors if floor.time_ps is not None]
    floors = listed(f"{limit_name(floor.limit)} {{{floor.limit}:time}}" for floor in known)
    lack = (
        ""
        if tasks.graph.has_dependencies
        else _("The file states no dependencies, so their floor and that of dispatch are not known.")
    )
    idle = 1 - tasks.busy(tasks.graph.duration_ps >= 0).union_ps / max(1, span_ps)
    pause = _("For {idle:share} of it, no core works.") if idle >= _IDLE_FROM else ""
    ranks = list(tasks.rank_spans_ps.items())
    slowest = _("Of {ranks} ranks, {rank} is the slowest: {slowest:time}, against {fastest:time} for the fastest.")
    return top.limit if is_bound else None, say(
        sentences(lead, pause, _("Floors: {floors}.").format(floors=floors), lack, slowest if ranks else ""),
        limit=limit_name(top.limit),
        share=(top.time_ps or 0) / max(1, span_ps),
        span=span_ps,
        idle=idle,
        **{floor.limit: floor.time_ps for floor in known},
        **(
            {"ranks": len(ranks), "rank": ranks[0][0], "slowest": ranks[0][1], "fastest": ranks[-1][1]} if ranks else {}
        ),
    )
