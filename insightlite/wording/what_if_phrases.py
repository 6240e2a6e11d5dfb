"""Predictions in words. Each says that it is one, and is rounded."""

import math

from insightlite.analysis.replay.replay import Prediction, Replay
from insightlite.analysis.rules.catalog import CHECKS
from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.analysis.what_if.what_if import Answer
from insightlite.model.code import base_name
from insightlite.support.i18n import _, sentences
from insightlite.wording import numbers
from insightlite.wording.finding_phrases import title_of

_BOUND_FROM = 0.5  # of the predicted critical path


def rounded(time_ps: float | None) -> str:
    """To three digits: the model is good for no more."""
    if not time_ps:
        return numbers.duration(time_ps)
    value, _space, unit = numbers.duration(time_ps).partition(" ")
    return f"{numbers.short(float(value))} {unit}"


def request_text(request: Request, diagnosis: Diagnosis | None = None) -> str:
    target = base_name(request.target)
    if request.kind is Kind.FIX:
        found = (title_of(each) for each in (diagnosis.findings if diagnosis else ()) if each.rule.id == request.target)
        titles = (_(check.rule.title) for check in CHECKS if check.rule.id == request.target)
        return _("Fix: {fix}").format(fix=next(found, None) or next(titles, request.target))
    if request.kind is Kind.FASTER and request.factor is not None and math.isfinite(request.factor):
        return _("{target} is {factor} as fast").format(target=target, factor=f"{request.factor:g}×")
    return {
        Kind.FASTER: _("{target} is removed"),
        Kind.REMOVE: _("{target} is removed"),
        Kind.DROP_BARRIER: _("The barrier at {target} is dropped"),
        Kind.MERGE_COPIES: _("The copies of {target} are merged"),
        Kind.DOUBLE_BUFFER: _("Each queue has one more buffer"),
        Kind.BALANCE: _("The cores have equal numbers of tiles"),
    }[request.kind].format(target=target)


def headline(prediction: Prediction) -> str:
    before, after = numbers.duration(prediction.before_ps), rounded(prediction.after_ps)
    if not prediction.gain_ps:
        return _("Predicted: no gain. It stays at {before}.").format(before=before)
    share = prediction.gain_ps / prediction.before_ps
    return _("Predicted: {before} → ≈{after}, {gain} less ({share}).").format(
        before=before,
        after=after,
        gain=rounded(prediction.gain_ps),
        share=numbers.percent(share) if share < 0.01 else f"{share:.0%}",
    )


def bound_text(prediction: Prediction) -> str:
    text = (
        _("{pipe} then bounds the kernel, with {share:.0%} of the critical path.")
        if prediction.bound_share >= _BOUND_FROM
        else _("No one pipe then bounds the kernel: {pipe} has most of the critical path, {share:.0%}.")
    )
    return text.format(pipe=prediction.bound, share=prediction.bound_share)


def unused_text(answer: Answer) -> str:
    """Why some edits changed nothing."""
    causes = {
        Kind.DOUBLE_BUFFER: _("No loop waits for a free buffer, so one more changes nothing."),
        Kind.BALANCE: _("No core has more than its share of the tiles."),
        Kind.MERGE_COPIES: _("{target} has no run of copies without a flag between them, so none were merged."),
    }
    other = _("{target} has only flags and barriers, which stay. A barrier is dropped by an edit of its own.")
    if not (answer.unused or answer.prediction.gain_ps) and answer.requests:
        return _("What this shortens is hidden behind other work, or has to wait for it anyway.")
    return sentences(*(causes.get(each.kind, other).format(target=base_name(each.target)) for each in answer.unused))


def accuracy_text(replay: Replay) -> str:
    text = _("Replayed without its residuals, the model is {error} off this run.")
    error = "<0.1%" if replay.model_error < 0.0005 else numbers.percent(replay.model_error)
    timeline = replay.program.timeline
    working = [group for group in timeline.group_spans_ps if not timeline.groups[group].is_stub]
    replayed = [core.instructions.group for core in replay.cores if core.instructions.group in working]
    if len(replayed) < len(working):
        text += " " + _("{count} of {cores} cores are replayed; the others run no more than those, and end sooner.")
    return text.format(error=error, count=len(replayed), cores=len(working))


def not_modelled() -> str:
    return _(
        "Not modelled: buffer space, shared bandwidth, caches, bank conflicts, what the new code costs, and whether "
        "the kernel stays correct."
    )
