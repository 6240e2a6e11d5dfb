"""The commands that need no Qt."""

from argparse import Namespace
from collections.abc import Iterable
from itertools import chain

from insightlite.analysis.attribution import Attribution
from insightlite.analysis.figures import figures_of
from insightlite.analysis.lines import LineCosts, line_costs_of_table
from insightlite.analysis.scope import selection_of
from insightlite.analysis.whose_code.ownership import Ownership
from insightlite.cli import inputs, terminal
from insightlite.model.profile import Events
from insightlite.output import (
    board_documents,
    board_phrases,
    board_text,
    documents,
    phrases,
    text,
    verification,
)
from insightlite.output.summaries import Overview
from insightlite.readers import tensor_files
from insightlite.support.i18n import _


def summary(arguments: Namespace) -> int:
    found = inputs.search(arguments.path)
    many = inputs.table_of_runs(arguments, found)
    profile = inputs.warned_of(many) if many and many.benchmarks else inputs.open_profile(arguments, found)
    overview = Overview(profile, inputs.scope_of(arguments), many)
    return _answer(
        arguments, documents.of_known_times(overview.document(), profile) if arguments.json else {}, overview.text()
    )


def lines(arguments: Namespace) -> int:
    profile = inputs.open_profile(arguments)
    selection, choices = selection_of(profile, inputs.scope_of(arguments)), inputs.code_choices(arguments)
    if (
        profile.timeline
        and profile.events is Events.INSTRUCTIONS
        and (profile.timeline.has_stacks or not profile.code.line_table)
    ):
        figures = figures_of(profile, Attribution(profile.timeline, choices), selection)
        if not figures.lines.user_lines:
            terminal.warn(phrases.why_no_lines(figures.attribution))
        return _answer(arguments, documents.lines_document(profile, figures.lines), text.lines_text(profile, figures))
    if profile.code.line_table:
        costs = line_costs_of_table(profile.code.line_table, ownership := Ownership.of_tables(profile.code, choices))
        return _answer(
            arguments, documents.lines_document(profile, costs), text.table_lines_text(profile, costs, ownership)
        )
    terminal.warn(board_phrases.how_to_get_lines() if profile.board else _("This kind of profile has no source lines."))
    return _answer(arguments, documents.lines_document(profile, LineCosts([], 0)), ())


def details(arguments: Namespace) -> int:
    profile = inputs.open_profile(arguments)
    block = inputs.block_of(arguments, profile)
    assert profile.board
    shown = board_text.details_text(profile.board, block, arguments.tables)
    return _answer(arguments, board_documents.details_document(profile, block), shown)


def diagnose(arguments: Namespace) -> int:
    from insightlite.analysis.findings import diagnosis  # the other commands start sooner without it
    from insightlite.output.diagnosis_output import diagnosis_document, diagnosis_text

    profile = inputs.open_profile(arguments)
    result = diagnosis.diagnose(
        profile, Attribution(profile.timeline, inputs.code_choices(arguments)) if profile.timeline else None
    )
    return _answer(
        arguments, diagnosis_document(profile, result) if arguments.json else {}, diagnosis_text(profile, result)
    )


def runs(arguments: Namespace) -> int:
    found = inputs.search(arguments.path, lists_all=True)
    unreadable = {each.path: each.cause for each in found.unreadable}
    return _answer(arguments, documents.runs_document(found.runs, unreadable), text.runs_text(found.runs))


def _answer(arguments: Namespace, document: documents.Document, shown: Iterable[str]) -> int:
    terminal.show_json(document) if arguments.json else terminal.show(shown)
    return 0


def verify(arguments: Namespace) -> int:
    checks = tensor_files.verify(arguments.expected, arguments.actual, arguments.list, arguments.dtype)
    wrong = [check for check in checks if check.status is not tensor_files.Status.SAME]
    table = text.table_text(verification.verification_table(wrong, arguments.dtype), width=200) if wrong else ()
    _answer(arguments, verification.verification_document(checks), chain(table, [verification.outcome_text(checks)]))
    return terminal.EXIT_CHECK_FAILED if wrong else 0
