"""From an analysed run to what the history stores of it."""

import io
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

import xxhash

from insightlite.analysis.compare import figures
from insightlite.analysis.compare.balance import core_times_us
from insightlite.analysis.compare.comparability import Coverage, mhz_of
from insightlite.analysis.compare.findings import would_show
from insightlite.analysis.compare.medians import Case, Timing, timings_by_case
from insightlite.analysis.profile_analysis import Analysis
from insightlite.history.records import Facts
from insightlite.history.store import Entry, encoded
from insightlite.model.kept import KeptFigures, KeptFinding, KeptLine, KeptMedian, KeptTimes
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.model.warnings import WarningCode
from insightlite.readers.discovery.catalog import needed_files
from insightlite.support.errors import InputError
from insightlite.wording.finding_phrases import formatted

_COPIED_UP_TO_BYTES = 32 * 10**6  # packing more would hold the next round up
_FEW_KERNELS = 8  # a table with more is an application, and has one record
_OF_A_HALF_WRITTEN_RUN = {
    *(WarningCode.CUT_SHORT, WarningCode.DAMAGED, WarningCode.NO_TRACE, WarningCode.NO_DURATION),
    *(WarningCode.PART_LEFT_OUT, WarningCode.ROWS_LEFT_OUT),
}


def may_grow(profile: Profile) -> bool:
    return any(warning.code in _OF_A_HALF_WRITTEN_RUN for warning in profile.warnings)


def entries_of(analyses: list[Analysis], recorded_at: float, checkpoint: Callable[[], None]) -> list[Entry]:
    return [_entry_of(analysis.completed(checkpoint), recorded_at, checkpoint) for analysis in analyses]


def _entry_of(analysis: Analysis, recorded_at: float, checkpoint: Callable[[], None]) -> Entry:
    run, timings, whole = analysis.profile.run, timings_by_case(analysis.profile), _facts_of(analysis)
    has_few = 0 < len(timings) <= _FEW_KERNELS
    return Entry(
        str(run.shown()),
        recorded_at,
        [whole.of_case(case, timing) for case, timing in timings.items()] if has_few else [whole],
        zlib.compress(encoded(_figures_of(analysis, {} if analysis.profile.benchmarks else timings))),
        _copy_of(run, checkpoint),
    )


def _facts_of(analysis: Analysis) -> Facts:
    profile, diagnosis, run = analysis.profile, analysis.diagnosis(), analysis.profile.run
    found = {finding.rule.id for finding in diagnosis.findings}
    timing = Timing.of(list(run.launches_us)) if run.launches_us else None
    return Facts(
        work=analysis.work,
        run_name=run.name,
        format=run.format,
        duration_us=timing.median_us if timing else profile.in_real_us(profile.duration_us),
        quartiles_us=timing and timing.quartiles_us,
        launches_us=run.launches_us,
        is_incomplete=profile.is_incomplete,
        is_partial=profile.is_partial,
        may_grow=may_grow(profile),
        cores=xxhash.xxh3_64_hexdigest(repr(sorted(Coverage.of(profile).cores)).encode()),
        bound=diagnosis.bound,
        verdict=formatted(diagnosis.verdict) if diagnosis.duration_ps else "",
        problems=tuple(dict.fromkeys(f.rule.id for f in diagnosis.findings if diagnosis.is_problem(f))),
        findings=tuple(sorted(found)),
        ruled_out=tuple(sorted({rule.id for rule in diagnosis.checked if would_show(diagnosis, rule)} - found)),
        warnings=tuple((warning.code.value, str(warning)) for warning in profile.warnings),
    )


def _figures_of(analysis: Analysis, timings: dict[Case, Timing]) -> KeptFigures:
    profile, diagnosis, costs = analysis.profile, analysis.diagnosis(), analysis.lines
    times = {subject: figures.times_of(subject, analysis) for subject in figures.SUBJECTS}
    return KeptFigures(
        work=analysis.work,
        duration_us=profile.duration_us,
        chip=profile.chip,
        mhz=mhz_of(profile),
        lacks_clock=profile.lacks_clock,
        times_host=profile.times_host,
        is_partial=profile.is_partial,
        warnings=[(warning.code.value, str(warning)) for warning in profile.warnings],
        cores=sorted(Coverage.of(profile).cores),
        working_cores=figures.working_cores(analysis),
        has_two_sides=figures.has_two_sides(analysis),
        core_times_us=core_times_us(analysis),
        times={subject: KeptTimes(dict(each.named), each.absent) for subject, each in times.items()},
        sources={file: text for file, text in profile.code.sources.items() if analysis.ownership.is_user(file)},
        lines=[KeptLine(*x.frame, x.instructions, x.time_ps, x.wait_ps, x.critical_ps) for x in costs.user_lines],
        work_ps=costs.work_ps,
        wait_ps=costs.wait_ps,
        path_ps=costs.path_ps,
        lines_are_timed=costs.table is None,
        is_diagnosed=profile.can_be_diagnosed,
        bound=diagnosis.bound,
        verdict=formatted(diagnosis.verdict),
        findings=[
            KeptFinding(
                *(each.rule.id, each.title, formatted(each.evidence), each.gain_ps, each.is_note, each.is_predicted),
                frame=each.frame,
                frames=[(*frame, share) for frame, share in each.frames],
            )
            for each in diagnosis.findings
        ],
        checked=sorted(rule.id for rule in diagnosis.checked),
        medians=tuple(KeptMedian(**case._asdict(), **timing._asdict()) for case, timing in timings.items()),
    )


def _copy_of(run: Run, checkpoint: Callable[[], None]) -> bytes | None:
    """A small run's own files, as a zip: it then opens whole, and a later release reads it anew."""
    try:
        files = {file for batch in needed_files(run) for file in batch if file.is_file()}
        if sum(file.stat().st_size for file in files) > _COPIED_UP_TO_BYTES:
            return None
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for file in sorted(files):
                checkpoint()
                archive.write(file, Path(run.path.parent.name) / file.relative_to(run.path.parent))
    except (OSError, InputError, ValueError):  # it was deleted meanwhile, or is a part of a run; its figures remain
        return None
    return packed.getvalue()
