"""The commands that print one run. They need no Qt, and import what only one of them needs when it runs."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from itertools import chain

from insightlite.analysis.scope import selection_of
from insightlite.cli import inputs, terminal
from insightlite.model.profile import Events
from insightlite.output.documents.common import Document, document, records
from insightlite.output.documents.of_a_run import details_document, summary_document
from insightlite.output.text.board import details_text
from insightlite.output.text.layout import table_text
from insightlite.output.text.summary import runs_text, summary_text
from insightlite.support.i18n import _
from insightlite.tables.overview import Overview
from insightlite.wording import board_phrases, phrases


def summary(arguments: Namespace) -> int:
    found = inputs.search(arguments.path)
    many = inputs.table_of_runs(arguments, found)
    profile = inputs.warned_of(many) if many and many.benchmarks else inputs.open_profile(arguments, found)
    overview = Overview(profile, inputs.scope_of(arguments), many, inputs.grouping(arguments.by, many or profile))
    return _answer(arguments, lambda: summary_document(overview), summary_text(overview))


def lines(arguments: Namespace) -> int:
    from insightlite.output.text.lines import lines_text
    from insightlite.tables.costs import lines_table

    analysis = inputs.analysis_of(arguments, profile := inputs.open_profile(arguments))
    selection = selection_of(profile, inputs.scope_of(arguments))
    is_traced = analysis.has_traced_lines and profile.events is Events.INSTRUCTIONS
    figures = analysis.figures(selection) if is_traced else None
    table = lines_table(profile, figures.lines if figures else analysis.lines, figures)
    if figures and not table:
        terminal.warn(phrases.why_no_lines(figures.attribution))
    elif not (figures or profile.code.line_table):
        terminal.warn(
            board_phrases.how_to_get_lines() if profile.board else _("This kind of profile has no source lines.")
        )
    text = lines_text(analysis, table, figures) if figures or profile.code.line_table else ()
    return _answer(arguments, lambda: document(profile.warnings, lines=records(table)), text)


def details(arguments: Namespace) -> int:
    profile = inputs.open_profile(arguments)
    block, board = inputs.block_of(arguments, profile), profile.board
    assert board
    return _answer(
        arguments, lambda: details_document(profile, board, block), details_text(board, block, arguments.tables)
    )


def diagnose(arguments: Namespace) -> int:
    from insightlite.output.documents.of_a_diagnosis import diagnosis_document
    from insightlite.output.text.diagnosis import diagnosis_text

    analysis = inputs.analysis_of(arguments, profile := inputs.open_profile(arguments, kinds=("simulator", "board")))
    return _answer(arguments, lambda: diagnosis_document(analysis), diagnosis_text(profile, analysis.diagnosis()))


def what_if(arguments: Namespace) -> int:
    from insightlite.output.documents import of_a_prediction as documents
    from insightlite.output.text.what_if import gains_text, prediction_text, tasks_text

    analysis = inputs.analysis_of(arguments, profile := inputs.open_profile(arguments, kinds=("simulator",)))
    requests = inputs.requests_of(arguments)
    if profile.is_task_graph:
        return _answer(
            arguments,
            lambda: document(profile.warnings, **documents.task_figures(analysis, requests)),
            tasks_text(analysis, requests),
        )
    predictions = analysis.what_if()
    if not requests:
        return _answer(arguments, lambda: documents.gains_document(profile, predictions), gains_text(analysis))
    answer = predictions.answer(requests)
    figures = documents.prediction_figures(predictions, answer)
    return _answer(arguments, lambda: document(profile.warnings, **figures), prediction_text(analysis, answer))


def runs(arguments: Namespace) -> int:
    found = inputs.search(arguments.path, lists_all=True)
    listed = [{"path": str(run.shown()), "kind": run.kind, "name": run.name} for run in found.runs]
    unreadable = [{"path": str(each.path), "cause": each.cause} for each in found.unreadable]
    return _answer(arguments, lambda: document(None, runs=listed, unreadable=unreadable), runs_text(found.runs))


def verify(arguments: Namespace) -> int:
    from insightlite.readers.formats import tensor_files
    from insightlite.tables.verification import outcome_text, verification_table

    checks = tensor_files.verify(arguments.expected, arguments.actual, arguments.list, arguments.dtype)
    wrong = verification_table(
        [check for check in checks if check.status is not tensor_files.Status.SAME], arguments.dtype
    )
    text = chain(table_text(wrong, width=200) if wrong else (), [outcome_text(checks)])
    _answer(arguments, lambda: document(None, files=records(verification_table(checks, arguments.dtype))), text)
    return terminal.EXIT_CHECK_FAILED if wrong else 0


def _answer(arguments: Namespace, as_json: Callable[[], Document], text: Iterable[str]) -> int:
    if arguments.json:
        terminal.show_json(as_json(), arguments.brief)
    else:
        terminal.show(text)
    return 0
