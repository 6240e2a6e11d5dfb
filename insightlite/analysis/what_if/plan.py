"""The findings' fixes, one after another. Their gains do not add up, because each changes what the next can gain."""

from collections.abc import Callable
from typing import NamedTuple

from insightlite.analysis.replay.edits import Edit
from insightlite.analysis.replay.replay import Prediction, Replay
from insightlite.analysis.rules import bound_line
from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.analysis.rules.finding import Finding


class Step(NamedTuple):
    finding: Finding
    gain_ps: int  # beyond that of the steps before
    after: Prediction


def plan_of(diagnosis: Diagnosis, replay: Replay, checkpoint: Callable[[], None]) -> list[Step]:
    """Next comes the fix that gains most, given those before it."""
    left = [finding for finding in diagnosis.findings if finding.is_predicted and finding.rule is not bound_line.RULE]
    steps, span_ps = list[Step](), replay.span_ps
    done: tuple[Edit, ...] = ()
    while left:
        options = ((finding, replay.predict(done + finding.edits, checkpoint)) for finding in left)
        finding, after = min(options, key=lambda option: option[1].after_ps)
        steps.append(Step(finding, span_ps - after.after_ps, after))
        left.remove(finding)
        done, span_ps = done + finding.edits, after.after_ps
    return steps
