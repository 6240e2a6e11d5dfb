"""A task graph: its critical path, its floors, and what each kind of task can gain."""

from collections.abc import Sequence
from typing import NamedTuple

from insightlite.analysis.rules.task_graph.verdict import limit_name
from insightlite.analysis.tasks.facts import TaskFacts, TaskGain
from insightlite.analysis.tasks.path import Wait, delay_kind, waited_for
from insightlite.model.fields import Unit
from insightlite.model.timeline import in_us
from insightlite.support.i18n import _
from insightlite.tables import cells
from insightlite.tables.levels import Cell
from insightlite.tables.table import ColumnsOf, Table
from insightlite.tables.what_if import saving_cell
from insightlite.wording import numbers
from insightlite.wording.task_phrases import gap_name, wait_name


class _Step(NamedTuple):
    part: int
    is_gap: bool  # the one before that part
    from_ps: int
    to_ps: int
    wait: Wait | None


def task_path_table(tasks: TaskFacts) -> Table:
    """Tasks and the gaps between them, which tile the run. The row keys are rows of the timeline."""
    graph, path, timeline = tasks.graph, tasks.path, tasks.graph.timeline
    steps: list[_Step] = []
    times = (each.tolist() for each in (path.parts, path.gap_from_ps, graph.start_ps[path.parts], path.to_ps))
    for part, gap_from_ps, from_ps, to_ps in zip(*times, strict=True):
        if gap_from_ps < from_ps:
            steps.append(_Step(part, True, gap_from_ps, from_ps, delay_kind(graph)))
        steps.append(_Step(part, False, from_ps, to_ps, waited_for(graph, part)))
    column = ColumnsOf(steps)
    columns = [
        column(
            "core",
            _("Core"),
            Unit.TEXT,
            lambda x: None if x.is_gap else graph.core_of(x.part),
            cell=lambda x: cells.EMPTY if x.is_gap else Cell(graph.core_of(x.part)),
        ),
        column("pipe", "", Unit.TEXT, lambda x: None if x.is_gap else timeline.lanes[graph.lane[x.part]].name),
        column(
            "start_us",
            _("Start"),
            Unit.US,
            lambda x: timeline.file_time_us(x.from_ps),
            cell=lambda x: Cell(numbers.instant(timeline.axis_time_us(x.from_ps))),
        ),
        column("end_us", "", Unit.US, lambda x: timeline.file_time_us(x.to_ps)),
        column(
            "name",
            _("Task"),
            Unit.TEXT,
            lambda x: None if x.is_gap else graph.name_of(x.part),
            cell=lambda x: Cell(gap_name(graph), is_muted=True) if x.is_gap else Cell(graph.name_of(x.part)),
        ),
        column("duration_us", _("Duration"), Unit.US, lambda x: in_us(x.to_ps - x.from_ps)),
        column(
            "waited_for",
            _("Waited for"),
            Unit.TEXT,
            lambda x: x.wait and x.wait.value,
            _("What held it up last, before the scheduler's turn."),
            lambda x: cells.EMPTY if x.is_gap else Cell(wait_name(x.wait)),
        ),
    ]
    rows = [int(graph.row[step.part]) for step in steps]
    return Table(columns, ("name", "duration_us", "waited_for", "core", "start_us"), _("Critical path"), row_keys=rows)


def floors_table(tasks: TaskFacts) -> Table:
    column, span_ps = ColumnsOf(tasks.floors), max(1, tasks.graph.span_ps)
    columns = [
        column("limit", _("Limit"), Unit.TEXT, lambda x: x.limit, cell=lambda x: Cell(limit_name(x.limit))),
        column("floor_us", _("Floor"), Unit.US, lambda x: in_us(x.time_ps)),
        column("share", _("Share"), Unit.FRACTION, lambda x: None if x.time_ps is None else x.time_ps / span_ps),
        column("cores", _("Cores"), Unit.COUNT, lambda x: x.cores),
    ]
    return Table(columns, title=_("Floors"), note=_("The run would take this long even if nothing else limited it."))


def task_gains_table(gains: Sequence[TaskGain], span_ps: int) -> Table:
    """The row keys are the tasks' names."""
    column = ColumnsOf(gains)
    columns = [
        column("name", _("Task"), Unit.TEXT, lambda x: x.name),
        column(
            "critical_us", _("Critical"), Unit.US, lambda x: in_us(x.critical_ps), _("Its time on the critical path.")
        ),
        column(
            "gain_at_2x_us",
            _("Gain at 2×"),
            Unit.US,
            lambda x: in_us(x.at_2x_ps),
            cell=lambda x: saving_cell(x.at_2x_ps, span_ps),
        ),
        column(
            "gain_if_free_us",
            _("Gain if free"),
            Unit.US,
            lambda x: in_us(x.if_free_ps),
            cell=lambda x: saving_cell(x.if_free_ps, span_ps),
        ),
    ]
    return Table(columns, title=_("Predicted gains"), row_keys=[gain.name for gain in gains])
