"""`insightlite whatif` as text."""

from collections.abc import Iterator, Sequence

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.analysis.what_if.tasks import predict
from insightlite.analysis.what_if.what_if import Answer, WhatIf
from insightlite.output.text.layout import table_text, wrapped
from insightlite.support.i18n import _, sentences
from insightlite.tables.tasks import task_gains_table
from insightlite.tables.what_if import gains_table, plan_table
from insightlite.wording import numbers, phrases, task_phrases
from insightlite.wording import what_if_phrases as words

_ROWS_SHOWN = 12
_WORTH_A_ROW = 0.005  # of the span


def prediction_text(analysis: Analysis, answer: Answer) -> Iterator[str]:
    yield from (phrases.run_title(analysis.profile.run), _("What if:"))
    for request in answer.requests:
        yield "  " + words.request_text(request, analysis.diagnosis() if request.kind is Kind.FIX else None)
    yield from ("", words.headline(answer.prediction))
    yield from wrapped(sentences(words.bound_text(answer.prediction), words.unused_text(answer)))
    yield from _limits(analysis.what_if())


def gains_text(analysis: Analysis) -> Iterator[str]:
    profile, what_if = analysis.profile, analysis.what_if()
    yield f"{phrases.run_title(profile.run)}: {numbers.duration(what_if.replay.span_ps)}"
    if plan := what_if.plan():
        yield from ("", _("A plan: the findings' fixes in the best order. All is predicted."))
        yield from table_text(plan_table(plan))
    yield from ("", _("What each can gain alone, as predicted. These gains do not add up."))
    least_ps = _WORTH_A_ROW * what_if.replay.span_ps
    gains = [gain for gain in what_if.gains() if gain.critical_ps >= least_ps and gain.if_free_ps != 0]
    yield from table_text(gains_table(profile, gains), _ROWS_SHOWN)
    yield from _limits(what_if)


def tasks_text(analysis: Analysis, requests: Sequence[Request]) -> Iterator[str]:
    tasks = analysis.replayable_tasks()
    prediction = predict(tasks, requests) if requests else None
    yield f"{phrases.run_title(analysis.profile.run)}: {numbers.duration(tasks.graph.span_ps)}"
    if prediction:
        yield from (_("What if:"), *("  " + words.request_text(request) for request in requests))
        yield from ("", words.headline(prediction), task_phrases.bound_text(prediction))
    else:
        yield from ("", _("What each can gain alone, as predicted. These gains do not add up."))
        yield from table_text(task_gains_table(tasks.gains(), tasks.graph.span_ps))
    yield from ("", *wrapped(task_phrases.limits_text(tasks)))


def _limits(what_if: WhatIf) -> Iterator[str]:
    yield ""
    yield from wrapped(sentences(words.accuracy_text(what_if.replay), words.not_modelled()))
