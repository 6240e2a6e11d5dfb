"""All that is worked out about one profile. Every surface asks here, so they cannot disagree."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from insightlite.analysis.dependencies.audit import CoreAudit, audit_core
from insightlite.analysis.dependencies.path import CriticalPath, critical_path
from insightlite.analysis.dependencies.program import Program
from insightlite.analysis.dependencies.walk import Causes
from insightlite.analysis.timeline.executions import instruction_table_of, with_user_lines
from insightlite.analysis.timeline.figures import SelectionFigures, figures_of, with_critical_time
from insightlite.analysis.timeline.lines import LineCosts, line_costs_of_table
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.analysis.whose_code.ownership import Ownership
from insightlite.analysis.work import work_of
from insightlite.model.code import InstructionTable
from insightlite.model.kept import Work
from insightlite.model.profile import Profile
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.support.errors import InputError, file_error, never_cancel
from insightlite.support.i18n import _

if TYPE_CHECKING:
    from insightlite.analysis.replay.refusals import Refusal
    from insightlite.analysis.replay.replay import Replay
    from insightlite.analysis.rules.diagnosis import Diagnosis
    from insightlite.analysis.tasks.facts import TaskFacts
    from insightlite.analysis.what_if.what_if import WhatIf

Checkpoint = Callable[[], None]

_REPLAYED_UNASKED = 1_000_000  # instructions of one core: beyond them a replay would hold the diagnosis up for seconds


class Analysis:
    """Each result is computed when it is first asked for, and kept. A cancelled computation leaves nothing behind."""

    def __init__(self, profile: Profile, choices: CodeChoices) -> None:
        self.profile, self.choices = profile, choices
        self._path: CriticalPath | None = None
        self._diagnosis: Diagnosis | None = None
        self._what_if: WhatIf | InputError | None = None
        self._what_if_lock = threading.Lock()
        self._audits: dict[int, CoreAudit] = {}
        self._whole: SelectionFigures | None = None

    @cached_property
    def attribution(self) -> Attribution:
        """Raises InputError for a profile with no timeline."""
        if self.profile.timeline is None:
            raise file_error(self.profile.run.shown(), _("it has no timeline"))
        return Attribution(self.profile.timeline, self.choices)

    @cached_property
    def ownership(self) -> Ownership:
        if self.profile.timeline and self.profile.timeline.has_stacks:
            return self.attribution.ownership
        return Ownership.of_tables(self.profile.code, self.choices)

    @cached_property
    def causes(self) -> Causes | None:
        """None unless the reader knows what the instructions mean."""
        return Causes(Program(self.profile)) if self.profile.timeline and self.profile.instruction_set else None

    def critical_path(self, checkpoint: Checkpoint = never_cancel) -> CriticalPath | None:
        if self._path is None and self.causes:
            self._path = critical_path(self.causes, self.attribution, checkpoint)
        return self._path

    def diagnosis(self, checkpoint: Checkpoint = never_cancel) -> "Diagnosis":
        # The commands that need no rule start sooner without them.
        from insightlite.analysis.rules.diagnosis import diagnose
        from insightlite.analysis.rules.trace_facts import TraceFacts

        if self._diagnosis is None and self.profile.kept:
            from insightlite.analysis.kept import kept_diagnosis

            self._diagnosis = kept_diagnosis(self.profile.kept)
        if self._diagnosis is None:
            causes, path = self.causes, self.critical_path(checkpoint)
            facts = TraceFacts(self.profile, causes, self.attribution, path, checkpoint) if causes and path else None
            self._diagnosis = diagnose(self.profile, facts, lambda: self._replay_for_findings(checkpoint), checkpoint)
        return self._diagnosis

    def what_if(self, checkpoint: Checkpoint = never_cancel) -> "WhatIf":
        """Raises a `Refusal` that says why, if the run cannot be replayed."""
        from insightlite.analysis.replay.refusals import Refusal, not_a_trace
        from insightlite.analysis.replay.replay import Replay
        from insightlite.analysis.what_if.what_if import WhatIf

        with self._what_if_lock:
            if self._what_if is None:
                try:
                    if self.causes is None:
                        raise not_a_trace()
                    replay = Replay(self.profile, self.causes, self.attribution, checkpoint)
                    self._what_if = WhatIf(replay, self.diagnosis)
                except Refusal as refusal:
                    self._what_if = Refusal(f"{self.profile.run.shown()}: {refusal}", refusal.code, str(refusal))
        if isinstance(self._what_if, InputError):
            raise self._what_if.with_traceback(None)
        return self._what_if

    def replayable_tasks(self, checkpoint: Checkpoint = never_cancel) -> "TaskFacts":
        """Of a task graph. Raises a `Refusal` likewise."""
        from insightlite.analysis.replay.refusals import Refusal
        from insightlite.analysis.what_if.tasks import check_replayable

        tasks = self.diagnosis(checkpoint).tasks
        assert tasks
        try:
            check_replayable(self.profile, tasks)
        except Refusal as refusal:
            raise Refusal(f"{self.profile.run.shown()}: {refusal}", refusal.code, str(refusal)) from None
        return tasks

    def _replay_for_findings(self, checkpoint: Checkpoint) -> "Replay | Refusal | None":
        from insightlite.analysis.replay.refusals import Refusal

        timeline = self.attribution.timeline
        sizes = (sum(timeline.lanes[lane].instructions for lane in lanes) for lanes in timeline.lanes_of_group)
        if max(sizes) > _REPLAYED_UNASKED:
            return None
        try:
            return self.what_if(checkpoint).replay
        except Refusal as refusal:
            return refusal

    def figures(
        self, selection: Selection = EVERYTHING, checkpoint: Checkpoint = never_cancel, waits_for_path: bool = True
    ) -> SelectionFigures:
        """Without `waits_for_path`, critical time is there only if the path is known already."""
        is_whole = selection == EVERYTHING
        figures = (self._whole if is_whole else None) or figures_of(
            self.profile, self.attribution, selection, checkpoint
        )
        path = self.critical_path(checkpoint) if waits_for_path else self._path
        if path and figures.lines.path_ps is None:
            figures = with_critical_time(figures, path)
        if is_whole:
            self._whole = figures
        return figures

    @property
    def has_traced_lines(self) -> bool:
        """Lines come from the trace if that has stacks, and else from the profile's own table."""
        timeline = self.profile.timeline
        return timeline is not None and (timeline.has_stacks or not self.profile.code.line_table)

    @cached_property
    def lines(self) -> LineCosts:
        """Of the whole run."""
        if self.profile.kept:
            from insightlite.analysis.kept import kept_lines

            return kept_lines(self.profile.kept)
        if self.has_traced_lines:
            return self.figures().lines
        table = self.profile.code.line_table
        return line_costs_of_table(table, self.ownership) if table else LineCosts([], 0)

    @cached_property
    def work(self) -> Work:
        if self.profile.kept:
            return self.profile.kept.work
        causes = self.causes
        return work_of(self.profile, self.attribution if causes else None, causes.program if causes else None)

    def instruction_table(self, core: int | None = None) -> InstructionTable | None:
        """The profile's own, of one core or all; else one counted from the trace."""
        code, timeline, clock = self.profile.code, self.profile.timeline, self.profile.clock
        name = timeline.groups[core].name if timeline and core is not None else None
        table = code.instruction_table or code.read_instruction_table(name)
        if timeline is None:
            return table
        table = table or instruction_table_of(self.attribution, core, clock.mhz if clock else None)
        return with_user_lines(table, self.attribution)

    def audited_core(self, selection: Selection) -> int | None:
        """The core with most of the critical path, unless the selection is of others."""
        if (facts := self.diagnosis().facts) is None:
            return None
        selected = {
            facts.timeline.lanes[lane].group for lane in selection.lanes or ()
        } & facts.timeline.group_spans_ps.keys()
        return facts.core if not selected or facts.core in selected else min(selected)

    def audit(self, core: int, checkpoint: Callable[[], None] = never_cancel) -> CoreAudit:
        assert self.causes
        if core not in self._audits:
            self._audits[core] = audit_core(self.causes.program, self.attribution, core, checkpoint)
        return self._audits[core]

    def completed(self, checkpoint: Checkpoint = never_cancel) -> "Analysis":
        """Does the slow work on the whole run now, where it can be cancelled."""
        self.diagnosis(checkpoint)
        if self.profile.timeline:
            self.figures(EVERYTHING, checkpoint)
        return self
