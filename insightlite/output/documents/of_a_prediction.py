"""The documents of `whatif`."""

from insightlite.analysis.what_if.what_if import Answer, WhatIf
from insightlite.model.profile import Profile
from insightlite.model.timeline import in_us
from insightlite.output.documents.common import Document, document, records
from insightlite.tables.what_if import gains_table, plan_table
from insightlite.wording import what_if_phrases as words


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
