"""All that is predicted for one profile, each part computed when it is first asked for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from insightlite.analysis.replay.edits import DropBarrier
from insightlite.analysis.replay.replay import Prediction, Replay
from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.analysis.what_if.line_gains import Gain, gains_of
from insightlite.analysis.what_if.plan import Step, plan_of
from insightlite.analysis.what_if.requests import Kind, Request, edits_of
from insightlite.support.errors import never_cancel

Checkpoint = Callable[[], None]


class Answer(NamedTuple):
    requests: Sequence[Request]
    prediction: Prediction
    unused: list[Request]  # they found nothing to change in this run


class WhatIf:
    def __init__(self, replay: Replay, diagnosis: Callable[[Checkpoint], Diagnosis]) -> None:
        self.replay, self._diagnosis = replay, diagnosis
        self._gains: list[Gain] | None = None
        self._plan: list[Step] | None = None

    def answer(self, requests: Sequence[Request], checkpoint: Checkpoint = never_cancel) -> Answer:
        diagnosis = self._diagnosis(checkpoint) if any(request.kind is Kind.FIX for request in requests) else None
        edits = [edits_of(request, self.replay, diagnosis) for request in requests]
        unused = [
            request for request, own in zip(requests, edits, strict=True) if not any(map(self.replay.applies, own))
        ]
        if any(isinstance(edit, DropBarrier) for own in edits for edit in own):
            unused = [request for request in unused if request.kind is not Kind.DOUBLE_BUFFER]
        return Answer(requests, self.replay.predict([edit for own in edits for edit in own], checkpoint), unused)

    def gains(self, checkpoint: Checkpoint = never_cancel) -> list[Gain]:
        if self._gains is None:
            facts = self._diagnosis(checkpoint).facts
            assert facts
            self._gains = gains_of(self.replay, facts.path, checkpoint)
        return self._gains

    def plan(self, checkpoint: Checkpoint = never_cancel) -> list[Step]:
        if self._plan is None:
            self._plan = plan_of(self._diagnosis(checkpoint), self.replay, checkpoint)
        return self._plan
