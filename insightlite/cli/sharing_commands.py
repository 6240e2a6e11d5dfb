"""The commands that compare runs, and those that write a file for someone else. They need no Qt."""

from argparse import Namespace
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from insightlite.analysis.compare.comparability import measure_alike, share_nothing
from insightlite.analysis.compare.comparison import (
    REGRESSION_FROM,
    Comparison,
    is_slower,
)
from insightlite.analysis.compare.comparison import compare as compare_analyses
from insightlite.analysis.compare.series import Step, failed_step, of_the_same_work, step_after
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.scope import selection_of
from insightlite.cli import inputs, terminal
from insightlite.cli.compared_runs import baseline_run, run_to_compare, runs_to_compare
from insightlite.cli.streams import tell
from insightlite.model.benchmark import Check
from insightlite.model.run import Run
from insightlite.output.documents.common import error_of
from insightlite.output.documents.of_a_comparison import comparison_document, comparison_tables
from insightlite.output.export import perfetto, writers
from insightlite.output.text.comparison import comparison_text, headline_text
from insightlite.output.text.layout import table_text
from insightlite.readers.discovery.run_files import save_output
from insightlite.support.addresses import absolute
from insightlite.support.errors import EXIT_BAD_INPUT, InputError, file_error
from insightlite.support.i18n import _
from insightlite.support.patterns import is_named
from insightlite.tables.catalog import Catalog, main_table
from insightlite.tables.changes import series_table
from insightlite.tables.names import COMPARISON_TABLE_NAMES, TABLE_NAMES
from insightlite.wording import compare_phrases

_STDOUT = Path("-")


def compare(arguments: Namespace) -> int:
    """Of a series, the comparison and the check are those of its last step."""
    limit = arguments.fail_slower
    runs = runs_to_compare(arguments.paths, limit is not None, arguments.kernel)
    is_a_folder, steps = len(arguments.paths) == 1, list[Step]()
    last_two, other_kernels = list[Analysis](), list[str]()
    for run in runs:
        try:
            analysis = _analysis(arguments, run)
        except InputError as error:
            if len(runs) == 2 or (limit is not None and run is runs[-1]):
                raise
            terminal.warn(str(error))
            steps.append(failed_step(run, str(error)))
            continue
        if is_a_folder and arguments.kernel and not _has_kernel(analysis, arguments.kernel):
            other_kernels += _kernels_of(analysis)
            continue
        steps.append(step_after(steps, last_two[-1] if last_two else None, analysis, is_a_folder))
        last_two = [*last_two[-1:], analysis]
    if other_kernels and not last_two:
        raise inputs.no_such_kernel(arguments.paths[0], arguments.kernel, other_kernels)
    if len(last_two) < 2:
        raise InputError(_("fewer than two of the runs can be read"))
    before, after = last_two
    if is_a_folder:
        earlier = of_the_same_work([step for step in steps if step.run != after.profile.run], after.work)
        if earlier and earlier[-1].run != before.profile.run:
            before = _analysis(arguments, earlier[-1].run)
        elif not earlier and limit is not None:
            cause = _("no earlier run is of the same kernel and shape, so --fail-slower cannot be checked")
            raise file_error(after.profile.run.shown(), cause)
    if limit is not None and len(set(map(absolute, arguments.paths[-2:]))) == 2:
        _refuse_if_the_same(before.profile.run, after.profile.run)
    comparison = _compared(before, after, arguments.kernel)
    threshold = REGRESSION_FROM if limit is None else limit / 100
    for step in steps[:-1]:
        for doubt in step.warnings if len(runs) > 2 else ():
            terminal.warn(f"{step.run.shown()}: {doubt}")
    series = series_table(steps, threshold)
    try:
        slower, refusal = None if limit is None else _what_is_slower(comparison, limit), None
    except InputError as error:  # the comparison is still shown
        slower, refusal = None, error
    if arguments.json:
        content = comparison_document(comparison, series) | {"slower": slower}
        terminal.show_json(content | ({"error": error_of(refusal)} if refusal else {}), arguments.brief)
    elif len(runs) > 2:
        last = comparison_text(comparison, True) if arguments.all else headline_text(comparison)
        terminal.show(chain(table_text(series), [series.note, ""], last))
    else:
        terminal.show(comparison_text(comparison, arguments.all))
    if refusal:
        tell(f"insightlite: {refusal}")
        return EXIT_BAD_INPUT
    if slower:
        tell(_("insightlite: slower than --fail-slower {limit:g} allows: {change}").format(limit=limit, change=slower))
    return terminal.EXIT_CHECK_FAILED if slower else 0


def _refuse_if_the_same(before: Run, after: Run) -> None:
    """A round whose build failed leaves no new run, and its folder then stands for the last one."""
    if (before.shown(), before.record) == (after.shown(), after.record):
        raise file_error(after.shown(), _("it is the baseline itself, so --fail-slower cannot be checked"))


def _analysis(arguments: Namespace, run: Run) -> Analysis:
    return inputs.analysis_of(arguments, inputs.read(arguments, run))


def _kernels_of(analysis: Analysis) -> list[str]:
    profile = analysis.profile
    if profile.kept and profile.kept.medians:
        return [each.kernel for each in profile.kept.medians]
    return profile.launches.kernels if profile.launches and not profile.benchmarks else [analysis.work.title]


def _has_kernel(analysis: Analysis, pattern: str) -> bool:
    own_name = [] if analysis.profile.launches and not analysis.profile.benchmarks else [analysis.profile.run.name]
    return any(is_named(pattern, name) for name in (*_kernels_of(analysis), *own_name))


def _compared(before: Analysis, after: Analysis, kernel: str | None = None) -> Comparison:
    for analysis in (before, after):
        if kernel and not _has_kernel(analysis, kernel):
            raise inputs.no_such_kernel(analysis.profile.run.shown(), kernel, _kernels_of(analysis))
    comparison = compare_analyses(before, after, kernel=kernel)
    for warning in comparison.warnings:
        terminal.warn(warning)
    return comparison


def _what_is_slower(comparison: Comparison, percent: float) -> str | None:
    """A check that cannot be made must not pass."""
    before, after = comparison.before.profile, comparison.after.profile
    if before.run.kind != after.run.kind or not measure_alike(before, after) or share_nothing(before, after):
        raise InputError(_("the runs do not measure the same thing, so --fail-slower cannot be checked"))
    judged = [change for change in comparison.medians if change.change_us is not None]
    if comparison.medians and not judged:
        raise InputError(_("no kernel has the same shape in both runs, so --fail-slower cannot be checked"))
    for profile in (before, after):
        if not (profile.duration_us or comparison.is_of_medians):
            raise file_error(profile.run.shown(), _("it has no duration, so --fail-slower cannot be checked"))
        if any(benchmark.check is Check.FAILED for benchmark in profile.benchmarks):
            raise file_error(profile.run.shown(), _("its outputs are wrong, so --fail-slower cannot be checked"))
    if incomplete := comparison.incomplete:
        raise file_error(incomplete.run.shown(), _("it is no complete run, so --fail-slower cannot be checked"))
    if judged and is_slower(1, judged[0].factor, percent / 100):
        return compare_phrases.median_text(judged[0])
    judges_the_whole = comparison.lone_kernels or not comparison.is_of_medians
    if judges_the_whole and is_slower(comparison.before_us, comparison.after_us, percent / 100):
        return compare_phrases.signed_share(comparison.before_us, comparison.after_us)
    return None


def report(arguments: Namespace) -> int:
    from insightlite.output.report import pages  # the other commands start sooner without it

    if arguments.output != _STDOUT and arguments.output.suffix.lower() not in (".html", ".htm"):
        raise file_error(arguments.output, _("the name must end in .html"))
    if arguments.baseline:
        runs = [baseline_run(arguments.baseline), run_to_compare(arguments.path, arguments.run)]
        comparison = _compared(_analysis(arguments, runs[0]), _analysis(arguments, runs[1]))
        page = pages.comparison_page(comparison, comment=arguments.comment)
    else:
        found = inputs.search(arguments.path)
        analysis = inputs.analysis_of(arguments, inputs.open_profile(arguments, found))
        runs, page = found.runs, pages.run_page(analysis, comment=arguments.comment)
    return _write(arguments.output, [page.encode(errors="replace")], runs)


def export(arguments: Namespace) -> int:
    output: Path = arguments.output
    by_name = {".csv": "csv", ".json": "perfetto" if "perfetto" in output.name.lower() else "json", "": "csv"}
    chosen = arguments.format or by_name.get(output.suffix.lower())
    if output.suffix.lower() in (".gz", ".zip"):
        raise file_error(output, _("exports are not packed. Leave that suffix out, or use -o - and a pipe"))
    if chosen is None:
        raise file_error(output, _("the name must end in .csv or .json, or --format must be given"))
    if chosen == "perfetto" and arguments.table not in (None, "events"):
        raise InputError(_("a trace holds the events; --table is for CSV and JSON"))
    if arguments.baseline:
        return _export_comparison(arguments, chosen)
    if arguments.table not in (None, *TABLE_NAMES):
        raise InputError(_("the table {name} is of two runs, and needs --baseline").format(name=arguments.table))
    found = inputs.search(arguments.path)
    profile, scope = inputs.open_profile(arguments, found), inputs.scope_of(arguments)
    analysis, name = inputs.analysis_of(arguments, profile), arguments.table or main_table(profile)
    if chosen == "perfetto":
        return _write(output, perfetto.trace_pieces(analysis, selection_of(profile, scope)), found.runs)
    chunks = Catalog(analysis, scope, inputs.grouping(arguments.by, profile)).for_programs(name)
    pieces = writers.csv_pieces(chunks) if chosen == "csv" else writers.json_pieces(name, chunks, profile.warnings)
    return _write(output, pieces, found.runs)


def _export_comparison(arguments: Namespace, chosen: str) -> int:
    name = arguments.table
    if name not in COMPARISON_TABLE_NAMES or chosen == "perfetto" or not inputs.scope_of(arguments).is_whole:
        text = _("--baseline takes no selection, and needs one of these as --table: {names}")
        raise InputError(text.format(names=", ".join(COMPARISON_TABLE_NAMES)))
    runs = [baseline_run(arguments.baseline), run_to_compare(arguments.path, arguments.run)]
    comparison = _compared(_analysis(arguments, runs[0]), _analysis(arguments, runs[1]))
    chunks = [comparison_tables(comparison)[name.replace("-", "_")]]
    pieces = writers.csv_pieces(chunks) if chosen == "csv" else writers.json_pieces(name, chunks, comparison.warnings)
    return _write(arguments.output, pieces, runs)


def _write(output: Path, pieces: Iterable[bytes], runs: Iterable[Run]) -> int:
    if output == _STDOUT:
        terminal.show_bytes(pieces)
    else:
        save_output(output, pieces, runs)
        terminal.show([_("Saved {file}").format(file=output)])
    return 0
