"""The document of `diagnose`."""

from insightlite.analysis.profile_analysis import Analysis
from insightlite.model.timeline import in_us
from insightlite.output.documents.common import Document, document, records
from insightlite.tables.applications import device_time_table, worth_tuning_table
from insightlite.tables.findings import critical_path_table, findings_table
from insightlite.tables.tasks import floors_table, task_path_table
from insightlite.wording.finding_phrases import formatted


def diagnosis_document(analysis: Analysis) -> Document:
    profile, diagnosis = analysis.profile, analysis.diagnosis()
    duration_us = in_us(diagnosis.duration_ps or None) if profile.is_one_kernel else profile.duration_us
    content = document(
        profile.warnings,
        bound=diagnosis.bound,
        verdict=formatted(diagnosis.verdict),
        duration_us=profile.in_real_us(duration_us),
        findings=records(findings_table(profile, diagnosis, diagnosis.findings), profile),
        critical_path=records(critical_path_table(profile.timeline, analysis.critical_path())),
        critical_pipes=[
            {"side": side or None, "pipe": pipe, "time_us": in_us(time_ps)}
            for (side, pipe), time_ps in (diagnosis.facts.side_pipe_ps if diagnosis.facts else {}).items()
        ],
        not_checked=[{"rule": rule.id, "needs": how.name.lower()} for rule, how in diagnosis.unchecked.items()],
    )
    if application := diagnosis.application:
        content["device_time"] = records(device_time_table(application.devices))
        content["worth_tuning"] = records(worth_tuning_table(application))
    if tasks := diagnosis.tasks:
        content["critical_path"] = records(task_path_table(tasks), profile)
        content["floors"] = records(floors_table(tasks), profile)
        content["slowest_rank"] = next(iter(tasks.rank_spans_ps), None)
    return content
