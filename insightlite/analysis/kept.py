"""The lines and the diagnosis of a run of which only figures were kept."""

from insightlite.analysis.rules import bound_line
from insightlite.analysis.rules.application import verdict as of_application
from insightlite.analysis.rules.application.kernels import WORTH_TUNING
from insightlite.analysis.rules.catalog import CHECKS
from insightlite.analysis.rules.diagnosis import Diagnosis
from insightlite.analysis.rules.finding import UNTRUSTWORTHY, Finding, say
from insightlite.analysis.rules.task_graph import verdict as of_tasks
from insightlite.analysis.timeline.lines import LineCost, LineCosts
from insightlite.model.code import Frame
from insightlite.model.kept import KeptFigures
from insightlite.model.timeline import PS_PER_US

_OF_KERNELS = (*(check.rule for check in CHECKS), bound_line.RULE, UNTRUSTWORTHY)
RULES = {rule.id: rule for rule in (*_OF_KERNELS, *of_application.RULES, WORTH_TUNING, *of_tasks.RULES)}


def kept_lines(kept: KeptFigures) -> LineCosts:
    costs = [
        LineCost(
            Frame(x.file, x.line), True, x.instructions, None, False, False, x.time_ps, x.wait_ps, 0, x.critical_ps
        )
        for x in kept.lines
    ]
    return LineCosts(costs, kept.work_ps, kept.wait_ps, kept.path_ps)


def kept_diagnosis(kept: KeptFigures) -> Diagnosis:
    findings = [
        Finding(
            RULES[each.rule],
            say("{text}", text=each.evidence),
            each.gain_ps,
            each.is_note,
            frame=Frame(*each.frame) if each.frame else None,
            frames=tuple((Frame(file, line), share) for file, line, share in each.frames),
            title=each.title,
            is_predicted=each.is_predicted,
        )
        for each in kept.findings
        if each.rule in RULES
    ]
    checked = frozenset(RULES[rule] for rule in kept.checked if rule in RULES)
    duration_ps = round((kept.duration_us or 0) * PS_PER_US) if kept.is_diagnosed else 0
    return Diagnosis(kept.bound, say("{text}", text=kept.verdict), duration_ps, findings, checked=checked)
