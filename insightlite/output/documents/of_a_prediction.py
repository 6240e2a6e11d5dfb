"""The documents of `whatif`."""

from collections.abc import Sequence

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.what_if.requests import Request
from insightlite.analysis.what_if.tasks import predict
from insightlite.analysis.what_if.what_if import Answer, WhatIf
from insightlite.model.profile import Profile
from insightlite.model.timeline import in_us
from insightlite.output.documents.common import Document, document, records
from insightlite.tables.tasks import task_gains_table
from insightlite.tables.what_if import gains_table, plan_table
from insightlite.wording import what_if_phrases as words
from insightlite.wording.task_phrases import limits_text


def prediction_figures(what_if: WhatIf, answer: Answer) -> Document:
    prediction = answer.prediction
    return {
        "before_us": in_us(prediction.before_ps),
        "after_us": in_us(prediction.after_ps),
        "gain_us": in_us(prediction.gain_ps),
        "bound": prediction.bound,
        "bound_share": prediction.bound_share,
        "model_error": what_if.replay.model_error,
        "notes": list(filter(None, [words.unused_text(answer), words.not_modelled()])),
    }


def gains_document(profile: Profile, what_if: WhatIf) -> Document:
    gains = records(table := gains_table(profile, what_if.gains()))
    by_line = table.columns[0].key == "file"
    return document(
        profile.warnings,
        before_us=in_us(what_if.replay.span_ps),
        model_error=what_if.replay.model_error,
        lines=gains if by_line else [],
        addresses=[] if by_line else gains,
        plan=records(plan_table(what_if.plan())),
        notes=[words.not_modelled()],
    )


def task_figures(analysis: Analysis, requests: Sequence[Request]) -> Document:
    """With no requests, what each kind of task can gain."""
    tasks, profile = analysis.replayable_tasks(), analysis.profile
    common = {"model_error": tasks.model_error, "notes": [limits_text(tasks)]}
    if not requests:
        gains = records(task_gains_table(tasks.gains(), tasks.graph.span_ps), profile)
        before_us = profile.in_real_us(profile.duration_us)
        return {"before_us": before_us, "tasks": gains, "lines": [], "addresses": [], "plan": [], **common}
    prediction = predict(tasks, requests)
    times = {"before_us": prediction.before_ps, "after_us": prediction.after_ps, "gain_us": prediction.gain_ps}
    figures = {key: profile.in_real_us(in_us(time_ps)) for key, time_ps in times.items()}
    return {**figures, "bound": prediction.bound, "bound_share": prediction.bound_share, **common}
