"""The commands that need no Qt."""

from argparse import Namespace

from insightlite.analysis.attribution import Attribution
from insightlite.analysis.figures import figures_of
from insightlite.analysis.pipes import summarise
from insightlite.cli import inputs, terminal
from insightlite.output import documents, phrases, text


def summary(arguments: Namespace) -> int:
    profile = inputs.open_profile(arguments)
    assert profile.timeline
    selection = inputs.selection_of(arguments, profile.timeline)
    result = summarise(profile.timeline, selection)
    if arguments.json:
        terminal.show_json(documents.summary_document(profile, result))
    else:
        terminal.show(text.summary_text(profile, selection, result))
    return 0


def lines(arguments: Namespace) -> int:
    profile = inputs.open_profile(arguments)
    assert profile.timeline
    attribution = Attribution(profile.timeline, inputs.library_rule())
    figures = figures_of(profile, attribution, inputs.selection_of(arguments, profile.timeline))
    if not figures.lines.user_lines:
        terminal.warn(phrases.why_no_lines(attribution))
    if arguments.json:
        terminal.show_json(documents.lines_document(profile, figures.lines))
    else:
        terminal.show(text.lines_text(profile, figures))
    return 0


def runs(arguments: Namespace) -> int:
    found = inputs.search(arguments.path).runs
    if arguments.json:
        terminal.show_json(documents.runs_document(found))
    else:
        terminal.show(text.runs_text(found))
    return 0


COMMANDS = {"summary": summary, "lines": lines, "runs": runs}
