"""The tables of one profile, by name: for `export --table`, the Python API and reports."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from insightlite.analysis import pipe_use
from insightlite.analysis.dependencies.audit import CoreAudit
from insightlite.analysis.launches.groups import By
from insightlite.analysis.pipe_use import CoreUse
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.analysis.scope import Scope, selection_of
from insightlite.analysis.timeline.call_tree import call_tree
from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.model.board import Board
from insightlite.model.launches import Launches
from insightlite.model.profile import Events, Profile
from insightlite.model.selection import Selection
from insightlite.support.errors import file_error
from insightlite.support.i18n import _
from insightlite.tables import audits, board, costs, findings, launches, pipes
from insightlite.tables.applications import worth_tuning_table
from insightlite.tables.events import EventTable
from insightlite.tables.overview import Overview
from insightlite.tables.stated_instructions import stated_instructions_table
from insightlite.tables.table import Table
from insightlite.tables.tasks import floors_table, task_gains_table, task_path_table
from insightlite.tables.what_if import gains_table, plan_table

Part = TypeVar("Part")
_LAUNCHES_AT_ONCE = 10_000


def main_table(profile: Profile) -> str:
    if profile.launches and profile.launches.is_main:
        return "launches"
    parts = {"pipes": profile.board, "events": profile.timeline, "launches": profile.launches, "host": profile.host}
    return next((name for name, part in parts.items() if part), "pipes")


class Catalog:
    """Each of `TABLE_NAMES` is a method, which raises InputError if the profile or the scope does not fit it."""

    def __init__(self, analysis: Analysis, scope: Scope, by: By = By.NAME) -> None:
        self._by = by
        self._analysis, self._profile, self._scope = analysis, analysis.profile, scope

    def table(self, name: str) -> Table:
        table: Table = getattr(self, name.replace("-", "_"))()
        return table

    def for_programs(self, name: str) -> Iterator[Table]:
        """In chunks, of which there is at least one. Events and launches, which can be millions, have more."""
        chunks: Iterable[Table] = self.events() if name == "events" else [self.table(name)]
        if name == "single-launches":
            chunks = (part for table in chunks for part in table.in_parts(_LAUNCHES_AT_ONCE))
        return (chunk.without_times() if self._profile.lacks_clock else chunk for chunk in chunks)

    def events(self) -> Iterator[Table]:
        return EventTable(self._analysis.attribution).chunks(self._selection)

    def pipes(self) -> Table:
        return pipes.pipes_of_cores_table(self._cores, pipes.OF_A_BOARD if self._profile.board else pipes.OF_A_TRACE)

    def overall_pipes(self) -> Table:
        profile = self._whole_profile if self._profile.board or self._profile.launches else self._profile
        table = pipes.overall_pipes_table(profile, self._figures.summary if profile.timeline else None)
        return self._need(table or None, _("it has no ratios of pipes"))

    def cores(self) -> Table:
        table = pipes.cores_table(self._cores)
        return replace(table, shown=("name", "span_us", "instructions")) if self._profile.board else table

    def untraced(self) -> Table:
        self._need(bool(self._profile.untraced), _("it has no cores without a trace"))
        return pipes.untraced_table(self._whole_profile)

    def lines(self) -> Table:
        analysis, selection = self._analysis, self._selection
        figures = analysis.figures(selection) if analysis.has_traced_lines else None
        return costs.lines_table(self._profile, figures.lines if figures else analysis.lines, figures)

    def instructions(self) -> Table:
        return costs.instructions_table(self._figures)

    def addresses(self) -> Table:
        if self._profile.timeline or not self._analysis.instruction_table():
            return costs.addresses_table(self._figures)
        stated = self.instruction_table()
        own = {column.key: column for column in stated.columns}
        columns = {"address": own["address"], "name": own["name"]}
        columns |= {column.key: column for column in costs.unknown_costs(len(stated))} | own
        return replace(stated, columns=list(columns.values()), title=_("Addresses"))

    def instruction_table(self) -> Table:
        self._refuse_selection()
        table = self._need(self._analysis.instruction_table(), _("it has no table of instructions"))
        return stated_instructions_table(table)

    def calls(self, most: int | None = None) -> Table:
        figures = self._figures
        calls = call_tree(figures, shows_library=True).descendants()
        table = costs.calls_table(figures, list(islice(calls, most)))
        note = _("Only the first {count} calls are listed.").format(count=most) if next(calls, None) else ""
        return replace(table, shown=("file", "depth", *table.shown[1:]), note=note)

    def findings(self) -> Table:
        """A diagnosis is of the whole run. A selection keeps the findings whose evidence it touches."""
        selection, diagnosis = self._selection, self._analysis.diagnosis()
        chosen = [finding for finding in diagnosis.findings if finding.selection.meets(selection)]
        return findings.findings_table(self._profile, diagnosis, chosen)

    def critical_path(self) -> Table:
        self._refuse_selection()
        if tasks := self._analysis.diagnosis().tasks:
            return task_path_table(tasks)
        return findings.critical_path_table(self._analysis.attribution.timeline, self._analysis.critical_path())

    def copies(self) -> Table:
        return audits.copies_table(*self._audit)

    def vectors(self) -> Table:
        return audits.vectors_table(*self._audit)

    def overlaps(self) -> Table:
        return audits.overlaps_table(*self._audit)

    def tile_loop(self) -> Table:
        return audits.tile_loop_table(*self._audit)

    def gains(self) -> Table:
        self._refuse_selection()
        if self._profile.is_task_graph:
            tasks = self._analysis.replayable_tasks()
            return task_gains_table(tasks.gains(), tasks.graph.span_ps)
        return gains_table(self._profile, self._analysis.what_if().gains())

    def plan(self) -> Table:
        self._refuse_selection()
        return plan_table(self._analysis.what_if().plan())

    def launches(self) -> Table:
        table = Overview(self._profile, self._scope, by=self._by).launches()
        if table is None and self._profile.events is not Events.INSTRUCTIONS:  # it has host calls only
            return launches.kernels_table(Launches.of([], []))
        return self._need(table, _("it is no table of launches"))

    def single_launches(self) -> Table:
        listed = self._need(self._whole_profile.launches, _("it is no table of launches"))
        self._need(listed.summaries is None, _("it has only summaries of its launches"))
        return launches.launch_records_table(listed)

    def device_time(self) -> Table:
        return self._need(
            Overview(self._whole_profile, Scope()).device_time(), _("it has no launches with start times")
        )

    def worth_tuning(self) -> Table:
        self._refuse_selection()
        return worth_tuning_table(self._need(self._analysis.diagnosis().application, _("it is no table of launches")))

    def floors(self) -> Table:
        self._refuse_selection()
        return floors_table(self._need(self._analysis.diagnosis().tasks, _("it has no tasks")))

    def host(self) -> Table:
        return launches.host_table(self._need(self._whole_profile.host, _("it has no host calls")))

    def counters(self) -> Table:
        return board.counters_table(self._board)

    def counter_means(self) -> Table:
        return board.counter_means_table(self._board, self._board.tables)

    def loads(self) -> Table:
        return board.loads_table(self._board)

    def memory(self) -> Table:
        return board.memory_table(self._board, None)

    def roofline(self) -> Table:
        return board.roofline_table(self._board)

    def limits(self) -> Table:
        return board.limits_table(self._board)

    def stalls(self) -> Table:
        return board.stalls_table(self._board)

    @property
    def _selection(self) -> Selection:
        return selection_of(self._profile, self._scope)

    @property
    def _figures(self) -> SelectionFigures:
        return self._analysis.figures(self._selection)

    @property
    def _cores(self) -> list[CoreUse]:
        return self._need(pipe_use.cores_in(self._profile, self._scope), _("it has no timeline"))

    @property
    def _audit(self) -> tuple[TraceFacts, CoreAudit]:
        """Of the selected core, or else of the one with most of the critical path."""
        cause = _("it has no instructions to audit. Those come from `msprof op simulator`")
        facts = self._need(self._analysis.diagnosis().facts, cause)
        cores = {facts.timeline.lanes[lane].group for lane in self._selection.lanes or ()}
        if self._scope.has_range or self._scope.pipes or len(cores) > 1:
            raise file_error(
                self._profile.run.shown(), _("this table is of one whole core. Select that with --core alone")
            )
        return facts, self._analysis.audit(self._need(self._analysis.audited_core(self._selection), cause))

    @property
    def _board(self) -> Board:
        return self._need(
            self._whole_profile.board, _("it has no hardware counters. Those come from `msprof op` on a board")
        )

    @property
    def _whole_profile(self) -> Profile:
        self._refuse_selection()
        return self._profile

    def _refuse_selection(self) -> None:
        self._need(self._scope.is_whole, _("this table is of the whole run, and takes no selection"))

    def _need(self, part: Part | None, cause: str) -> Part:
        if part is None or part is False:
            raise file_error(self._profile.run.shown(), cause)
        return part
