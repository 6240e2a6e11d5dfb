"""When a replay would be confident and wrong. With no edit it is exact whatever the graph, which proves nothing."""

import numpy as np

from insightlite.analysis.dependencies.edges import Why
from insightlite.analysis.dependencies.flags import FlagPairs
from insightlite.analysis.replay.core import Core
from insightlite.model.instruction_set import Op
from insightlite.model.profile import Profile
from insightlite.model.warnings import WarningCode
from insightlite.support.errors import InputError
from insightlite.support.i18n import _, sentences

MAX_MODEL_ERROR = 0.05  # of the span
_NEGLIGIBLE = 0.01  # of the span
_MAX_GUESSED_ISSUES = 8


class Refusal(InputError):
    """There is no prediction, and the message says why."""

    def __init__(self, message: str, code: str, cause: str = "") -> None:
        super().__init__(message, code)
        self.cause = cause or message  # without the file's name


def not_a_trace() -> Refusal:
    text = _("A prediction needs the instructions of one kernel. Record them with `msprof op simulator`.")
    return Refusal(text, "no-trace")


def check_whole(profile: Profile) -> None:
    if profile.is_incomplete:
        cause = next(warning for warning in profile.warnings if warning.voids_duration)
        raise Refusal(sentences(_("A prediction needs a whole run."), str(cause)), "cut-short")


def check_run(profile: Profile) -> None:
    timeline = profile.timeline
    assert timeline
    check_whole(profile)
    if not timeline.has_waits:
        causes = (str(warning) for warning in profile.warnings if warning.code is WarningCode.NO_WAITS)
        raise Refusal(sentences(_("A prediction needs the flags between the pipes."), *causes), "no-flags")
    if all(group.is_stub for group in timeline.groups):
        raise Refusal(_("The trace holds only start-up code, so there is nothing to predict."), "no-work")


def check_core(profile: Profile, core: Core, pairs: FlagPairs, span_ps: int) -> None:
    """`pairs` are those of its waits for other cores. One that did not block may do so after an edit."""
    group = core.program.timeline.groups[core.instructions.group]
    waits = core.instructions.row[core.instructions.with_op(Op.CROSS_WAIT)]
    if len(waits) and (profile.is_partial or not np.isin(waits, pairs.wait_row).all()):
        text = _("{core} waits for a core that is not in the trace. Open or record all cores.")
        raise Refusal(text.format(core=group.name), "core-missing")
    if not group.is_stub and _lacks_flags(core, span_ps):
        raise _no_flags()
    if not group.is_stub and _has_guessed_order(core):
        text = _("The trace's addresses do not give the order of its program, so edits cannot be replayed.")
        raise Refusal(text, "no-order")


def check_error(model_error: float) -> None:
    if model_error > MAX_MODEL_ERROR:
        text = _(
            "The model of this run is {error:.1%} off, and past {limit:.0%} its predictions would mislead. "
            "The critical path shows the gaps that nothing explains."
        )
        raise Refusal(text.format(error=model_error, limit=MAX_MODEL_ERROR), "model-error")


def _no_flags() -> Refusal:
    text = _(
        "The trace lacks the flags between its pipes, so nothing says what waits for what. "
        "In msprof, --aic-metrics=PipeUtilization leaves them out: record without it."
    )
    return Refusal(text, "no-flags")


def _lacks_flags(core: Core, span_ps: int) -> bool:
    """A kernel that uses only barriers has no flags either, but its pipes never stall without a cause."""
    instructions, graph = core.instructions, core.graph
    if 2 * len(core.edges_of(Why.FLAG)) > len(instructions.with_op(Op.WAIT)):
        return False
    edges = core.edges
    is_guessed = np.isin(graph.why, (Why.COINCIDES, Why.UNEXPLAINED)) & ~np.repeat(instructions.is_in_stream, 2)
    stated = np.flatnonzero(is_guessed[edges.target] & ~edges.is_inferred)
    ready_ps = np.zeros(len(is_guessed), np.int64)
    np.maximum.at(ready_ps, edges.target[stated], instructions.time_ps[edges.source[stated]])
    stalled = np.flatnonzero(ready_ps)
    return bool((instructions.time_ps[stalled] - ready_ps[stalled]).sum() > _NEGLIGIBLE * span_ps)


def _has_guessed_order(core: Core) -> bool:
    """By time, an instruction seems to be issued by whatever scalar code ran as it began."""
    issuers = core.edges.source[core.edges_of(Why.ISSUE)]
    return core.instructions.is_by_time and len(np.unique(issuers)) > _MAX_GUESSED_ISSUES
