"""The commands of the tuning loop: `history` and `watch`."""

import contextlib
import json
import time
from argparse import Namespace
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path, PurePosixPath

from insightlite.analysis.compare.comparison import Comparison, compare
from insightlite.analysis.profile_analysis import Analysis
from insightlite.cli import inputs, terminal
from insightlite.cli.streams import tell
from insightlite.history import reopening
from insightlite.history.keeper import Keeper, present_records
from insightlite.history.records import Record, series_of
from insightlite.history.store import HistoryStore
from insightlite.history.watch import Arrival, Watch
from insightlite.output.documents.brief import brief_json
from insightlite.output.documents.common import Document, document, records
from insightlite.output.text.layout import table_text
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.passed_over import PassedOver, warnings_about
from insightlite.readers.discovery.search import find_runs
from insightlite.readers.discovery.survey import Survey, survey_if_there
from insightlite.readers.remote.listing import full_name
from insightlite.support.addresses import absolute, address_of
from insightlite.support.errors import EXIT_BAD_INPUT, UNREACHABLE, InputError, file_error, missing
from insightlite.support.i18n import _
from insightlite.tables.changes import change_tables
from insightlite.tables.history import history_table, name_of, outcome_of
from insightlite.wording import compare_phrases
from insightlite.wording.history_phrases import kernel_title, rule_titles

Report = tuple[Document, list[str]]  # for a program, and for people

_LINES_TOLD = 3
_RETRY_AFTER_S = 10.0


def history(arguments: Namespace) -> int:
    keeper = keeper_of(arguments)
    survey, known, unreadable = caught_up(arguments, keeper)
    if arguments.kernel:
        works = [record.facts.work for record in known]
        if not (known := reopening.records_of_kernel(known, arguments.kernel)):
            names = [name for work in works for name in ([work.title] if work.title else work.kernels)]
            raise inputs.no_such_kernel(arguments.path, arguments.kernel, names)
    if arguments.name is not None or arguments.note is not None:
        if (arguments.name or "").strip().isdecimal():
            raise InputError(_("a name cannot be a number: @{name} would be another run").format(name=arguments.name))
        chosen = _chosen(known, arguments.run)
        newer = [
            x for x in unreadable if survey and survey.recorded_at(survey.place_of(x.path)) > chosen[0].recorded_at
        ]
        if newer and not arguments.run:
            raise file_error(
                newer[0].path, _("the newest run cannot be read, so nothing is named. --run names another")
            )
        for record in chosen:
            keeper.store.label(record.id, arguments.name, arguments.note)
        known = [(keeper.store.numbered(x.id) or x)._replace(facts=x.facts) if x in chosen else x for x in known]
    elif arguments.run:
        raise InputError(_("--run says which run takes --name or --note"))
    present = present_records(survey, known)
    tables = [history_table(series, present) for series in series_of(known)]
    if arguments.json:
        rows = [row for table in tables for row in records(table)]
        terminal.show_json(document(warnings_about(unreadable), runs=rows), arguments.brief, keeps_last="runs")
    else:
        terminal.show(
            line for at, x in enumerate(tables) for line in (*[""][:at], x.title, *table_text(x.without_empty()))
        )
    return 0


def caught_up(arguments: Namespace, keeper: Keeper) -> tuple[Survey | None, list[Record], list[PassedOver]]:
    """The survey is None if the folder has been deleted."""
    survey, unreadable = survey_if_there(arguments.path), []
    with contextlib.closing(terminal.ProgressLine()) as progress:
        for step in keeper.catch_up(survey, _context(arguments, progress), oldest_first=True) if survey else ():
            unreadable += step.unreadable
            progress.say(_("Reading… {count:,} to go").format(count=step.places_left))
    known = keeper.records_of(survey) if survey else keeper.store.under(full_name(arguments.path))
    if not known:
        find_runs(arguments.path)  # it says why there are none
        raise (
            InputError(str(unreadable[0])) if unreadable else file_error(arguments.path, _("no run here has a history"))
        )
    for warning in warnings_about(unreadable):
        terminal.warn(warning)
    return survey, known, unreadable


def _chosen(known: list[Record], wanted: Path | None) -> list[Record]:
    """The newest, with the other kernels of the same profiling."""
    if wanted is not None:
        number, place = str(wanted).removeprefix("@"), absolute(wanted)
        known = [x for x in known if number in (str(x.id), x.name) or Path(x.path).is_relative_to(place)]
        if not known:
            raise file_error(wanted, _("not one of the runs that `insightlite history` lists"))
    newest = max(known, key=lambda record: (record.recorded_at, record.id))
    return [record for record in known if record.profiling == newest.profiling]


def watch(arguments: Namespace) -> int:
    watching, context = Watch(arguments.path, keeper_of(arguments)), LoadContext(use_cache=not arguments.no_cache)
    watching.look(context)
    if watching.survey is None:
        _refuse_unless_its_parent_is_there(arguments.path)
    watching.keep_newest(context)
    tell(_("Watching {path} for new runs. Ctrl+C stops.").format(path=arguments.path))
    as_json = brief_json if arguments.brief else json.dumps
    for count, reports in enumerate(_reports(arguments, watching, context), 1):
        lines = (line for content, text in reports for line in ([as_json(content)] if arguments.json else [*text, ""]))
        if not terminal.show(lines) or count == arguments.count:
            return EXIT_BAD_INPUT if "error" in reports[0][0] else 0
    return 0


def _refuse_unless_its_parent_is_there(path: Path) -> None:
    """The collector makes the last folder itself. More than that missing is a typing error."""
    parent = (
        Path(f"{address.host}:{PurePosixPath(address.path).parent}") if (address := address_of(path)) else path.parent
    )
    if not (survey_if_there(parent) if address else parent.is_dir()):
        raise missing(path)
    terminal.warn(_("{path} is not there yet").format(path=path))


def _reports(arguments: Namespace, watching: Watch, context: LoadContext) -> Iterator[list[Report]]:
    """For each run, one for each of its kernels."""
    is_cut_off = False
    while True:
        time.sleep(_RETRY_AFTER_S if is_cut_off else watching.pause_s)
        try:
            news = watching.look(context)
        except InputError as error:
            if error.code != UNREACHABLE:
                raise
            if not is_cut_off:
                terminal.warn(_("{cause}. Trying again.").format(cause=error))
            is_cut_off = True
            continue
        if is_cut_off:
            tell(_("Connected again."))
        is_cut_off = False
        for each in news.unreadable:
            error_of_it = {"code": "bad-input", "message": str(each)}
            content = document(None, path=str(each.path), duration_us=None, speedup=None, error=error_of_it)
            yield [(content, [str(each)])]
        for place, arrivals in groupby(news.arrivals, lambda arrival: arrival.round.record.place):
            if wanted := [each for arrival in arrivals for each in _of_kernel(arrival, arguments.kernel)]:
                yield [_report(arrival, _comparison(arrival, context)) for arrival in wanted]
            else:
                tell(_("{path} has no kernel named {name}.").format(path=place, name=arguments.kernel))


def _of_kernel(arrival: Arrival, pattern: str | None) -> list[Arrival]:
    """Of an application, one for each shape of that kernel."""
    own = arrival.round
    if pattern is None:
        return [arrival]
    if own.record.facts.work.title:
        return [arrival] if reopening.records_of_kernel([own.record], pattern) else []
    rounds = series_of(reopening.records_of_kernel({*filter(None, (own.first, own.previous, own.record))}, pattern))
    return [arrival._replace(round=each[-1]) for each in rounds if each[-1].record.id == own.record.id]


def _comparison(arrival: Arrival, context: LoadContext) -> Comparison | None:
    if (previous := arrival.round.previous) is None:
        return None
    try:
        before = Analysis(reopening.load(previous.run, context), arrival.analysis.choices)
    except InputError as error:
        terminal.warn(str(error))
        return None
    kernel = arrival.round.record.facts.work.kernel if arrival.analysis.profile.launches else None
    return compare(before, arrival.analysis, kernel=kernel or None)


def _report(arrival: Arrival, comparison: Comparison | None) -> Report:
    each, record, facts = arrival.round, arrival.round.record, arrival.round.record.facts
    warnings = comparison.warnings if comparison else arrival.analysis.profile.warnings
    moved = compare_phrases.headline(comparison).moved if comparison else []
    lines = change_tables(comparison)["lines"].first(_LINES_TOLD) if comparison else None
    content = document(
        warnings,
        **records(history_table([each], {record.id}))[0],
        before_path=each.previous and each.previous.path,
        before_us=each.previous and each.previous.facts.duration_us,
        verdict=facts.verdict,
        changes=moved,
        lines=records(lines),
    )
    del content["series"], content["deleted"]
    findings = ((_("Fixed"), each.fixed), (_("New"), each.new))
    details = [
        outcome_of(each),
        *moved,
        *(
            _("{status}: {titles}.").format(status=status, titles=rule_titles(rules))
            for status, rules in findings
            if rules
        ),
        facts.verdict,
        *(_("warning: {message}").format(message=warning) for warning in warnings),
    ]
    head = f"{name_of(record)}  {kernel_title(facts.work)} {facts.work.shape}".rstrip() + f"  {record.path}"
    return content, [head, *(f"  {line}" for line in details if line)]


def keeper_of(arguments: Namespace) -> Keeper:
    return Keeper(HistoryStore.of_user(), inputs.code_choices(arguments))


def _context(arguments: Namespace, progress: terminal.ProgressLine) -> LoadContext:
    return LoadContext(on_progress=progress.update, use_cache=not arguments.no_cache)
