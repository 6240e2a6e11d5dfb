"""Edits as the user asks for them, in the window, on the command line or in Python."""

import math
from dataclasses import dataclass
from enum import Enum

from insightlite.analysis.replay.balance import Balance
from insightlite.analysis.replay.edits import DoubleBuffer, DropBarrier, Edit, Faster, Remove
from insightlite.analysis.replay.merge_copies import MergeCopies
from insightlite.analysis.replay.replay import Replay
from insightlite.analysis.replay.targets import NO_SUCH_TARGET, parse_target
from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.support.errors import InputError
from insightlite.support.i18n import _, listed


class Kind(Enum):
    """The values are the options of `insightlite whatif`."""

    FASTER = "faster"
    REMOVE = "remove"
    DROP_BARRIER = "drop-barrier"
    MERGE_COPIES = "merge-copies"
    DOUBLE_BUFFER = "double-buffer"
    BALANCE = "balance"
    FIX = "fix"


@dataclass(frozen=True)
class Request:
    kind: Kind
    target: str = ""  # FILE:LINE, 0xADDRESS or a pipe; for a fix, its rule
    factor: float | None = None  # infinity makes the target free


def edits_of(request: Request, replay: Replay, diagnosis: Diagnosis | None) -> tuple[Edit, ...]:
    """Only a fix needs the diagnosis. Raises InputError for a target that this run does not have."""
    if request.kind is Kind.FIX:
        assert diagnosis
        return _fix(request.target.strip().lower(), diagnosis)
    if request.kind in (Kind.DOUBLE_BUFFER, Kind.BALANCE):
        return (DoubleBuffer() if request.kind is Kind.DOUBLE_BUFFER else Balance(),)
    target = parse_target(request.target, replay.program, replay.attribution)
    if request.kind is Kind.DROP_BARRIER:
        if not replay.applies(edit := DropBarrier(target)):
            raise InputError(_("{target} has no barrier.").format(target=target.label), NO_SUCH_TARGET)
        return (edit,)
    if request.kind is Kind.MERGE_COPIES:
        return (MergeCopies(target),)
    factor = factor_of(request)
    return (Remove(target) if math.isinf(factor) else Faster(target, factor),)


def factor_of(request: Request) -> float:
    factor = math.inf if request.factor is None else request.factor
    if not factor >= 1:
        text = _("{target}={factor:g}: the factor must be 1 or more; 2 is twice as fast.")
        raise InputError(text.format(target=request.target, factor=factor))
    return factor


def _fix(rule: str, diagnosis: Diagnosis) -> tuple[Edit, ...]:
    fixable = {finding.rule.id: finding.edits for finding in diagnosis.findings if finding.is_predicted}
    if rule in fixable:
        return fixable[rule]
    is_found = any(finding.rule.id == rule for finding in diagnosis.findings)
    text = _("The fix of {rule} cannot be replayed on this run.") if is_found else _("This run has no finding {rule}.")
    if fixable:
        text += " " + _("Those that can be replayed: {rules}.")
    raise InputError(text.format(rule=rule, rules=listed(fixable)), "no-such-fix")
