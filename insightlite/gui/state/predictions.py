"""The edits that the user is trying on one profile, and what is predicted of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.replay.refusals import Refusal
from insightlite.analysis.what_if.line_gains import Gain
from insightlite.analysis.what_if.plan import Step
from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.analysis.what_if.what_if import Answer, WhatIf
from insightlite.gui.state.jobs import Checkpoint, Jobs
from insightlite.support.errors import InputError

Result = TypeVar("Result")

_CHANNELS = ("plan", "gains", "answer")


@dataclass(eq=False)
class Switch:
    request: Request
    is_on: bool


class Predictions(QObject):
    """Nothing is replayed until `prepare`, or an edit, asks for it."""

    wanted = Signal()  # the pane is to come up
    edits_changed = Signal()  # which there are; not their switches and factors
    changed = Signal()
    gains_changed = Signal()

    def __init__(self, analysis: Analysis, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.switches: list[Switch] = []
        self._running = set[str]()
        self._forget(analysis)

    def _forget(self, analysis: Analysis) -> None:
        self._analysis, self._is_prepared = analysis, False
        self.what_if: WhatIf | None = None
        self.plan: list[Step] | None = None
        self.gains: list[Gain] | None = None
        self.answer: Answer | None = None  # None with every switch off
        self.problem = ""  # why there is no prediction

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    @property
    def is_refused(self) -> bool:
        return bool(self.problem) and self.what_if is None

    def follow(self, analysis: Analysis) -> None:
        """The clock has changed, or whose code a file is. The findings may be others now."""
        was_prepared = self._is_prepared
        self.cancel()
        self._forget(analysis)
        self.switches = [switch for switch in self.switches if switch.request.kind is not Kind.FIX]
        self.edits_changed.emit()
        self.gains_changed.emit()
        if was_prepared:
            self.prepare()

    def prepare(self) -> None:
        if not self._is_prepared:
            self._is_prepared = True
            self._start("plan", lambda what_if, checkpoint: what_if.plan(checkpoint), self._take_plan)
            self._predict()

    def cancel(self) -> None:
        self._is_prepared = self._is_prepared and not self._running
        for channel in _CHANNELS:
            self._jobs.cancel((self, channel))
        self._running.clear()
        self.changed.emit()

    def add(self, *requests: Request) -> None:
        """Switches them on. One that differs only in its factor takes the other's place."""
        for request in requests:
            alike = (each for each in self.switches if replace(each.request, factor=request.factor) == request)
            if switch := next(alike, None):
                switch.request, switch.is_on = request, True
            else:
                self.switches.append(Switch(request, True))
        self.edits_changed.emit()
        self.wanted.emit()
        self.prepare()
        self._predict()

    def turn(self, switch: Switch, is_on: bool, factor: float | None = None) -> None:
        switch.is_on, switch.request = is_on, replace(switch.request, factor=factor or switch.request.factor)
        self._predict()

    def drop(self, switch: Switch) -> None:
        self.switches.remove(switch)
        self.edits_changed.emit()
        self._predict()

    def follow_plan(self, steps: int) -> None:
        """Its first steps are switched on, and its others off."""
        wanted = [step.finding.rule.id for step in (self.plan or [])[:steps]]
        for switch in self.switches:
            switch.is_on = switch.is_on and switch.request.kind is not Kind.FIX
        self.add(*(Request(Kind.FIX, rule) for rule in wanted))

    def _take_plan(self, plan: list[Step]) -> None:
        self.plan, known = plan, [switch.request for switch in self.switches]
        fixes = (Request(Kind.FIX, step.finding.rule.id) for step in plan)
        self.switches[:0] = [Switch(fix, False) for fix in fixes if fix not in known]
        self.edits_changed.emit()
        self._start("gains", lambda what_if, checkpoint: what_if.gains(checkpoint), self._take_gains)

    def _take_gains(self, gains: list[Gain]) -> None:
        self.gains = gains
        self.gains_changed.emit()

    def _predict(self) -> None:
        if requests := [switch.request for switch in self.switches if switch.is_on]:
            self._start("answer", lambda what_if, checkpoint: what_if.answer(requests, checkpoint), self._take_answer)
        else:
            self._jobs.cancel((self, "answer"))
            self._running.discard("answer")
            self._take_answer(None)
            self.changed.emit()

    def _take_answer(self, answer: Answer | None) -> None:
        self.answer, self.problem = answer, self.problem if self.is_refused else ""

    def _start(
        self, channel: str, work: Callable[[WhatIf, Checkpoint], Result], take: Callable[[Result], None]
    ) -> None:
        analysis = self._analysis

        def run(checkpoint: Checkpoint) -> tuple[WhatIf | None, Result | InputError]:
            what_if = None
            try:
                return (what_if := analysis.what_if(checkpoint)), work(what_if, checkpoint)
            except InputError as error:
                return what_if, error

        def done(result: tuple[WhatIf | None, Result | InputError]) -> None:
            self._running.discard(channel)
            self.what_if, outcome = result
            if isinstance(outcome, InputError):
                self.answer, self.problem = None, outcome.cause if isinstance(outcome, Refusal) else str(outcome)
                self.gains_changed.emit()
            else:
                take(outcome)
            self.changed.emit()

        self._running.add(channel)
        self._jobs.start((self, channel), run, done)
        self.changed.emit()
