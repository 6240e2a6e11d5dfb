"""What the source pane says about its figures and its file."""

from insightlite.analysis.timeline.lines import LineCosts
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.gui.state.profile_state import ProfileState
from insightlite.model.code import base_name
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.readers.local_sources import LocalSource
from insightlite.support.i18n import _
from insightlite.wording import phrases


def figure_notes(state: ProfileState, costs: LineCosts | None) -> list[str]:
    figures = state.figures
    if state.profile.board and costs and costs.table:
        return [_("A board counts executions, not time. A line includes those that it calls")]
    if figures is None:
        return [_("From the profile's line table; line time follows")]
    if figures.selection == EVERYTHING:
        return []
    if not figures.lines.user_lines:
        return [_("No line of yours in the selection")]
    notes = [phrases.selection_text(figures.attribution.timeline, figures.selection)]
    if not all(line.from_table for line in figures.lines.user_lines):
        notes.append(_("≈ counts a flag as one cycle"))
    return notes


def listing_notes(attribution: Attribution, selection: Selection, has_only_addresses: bool) -> list[str]:
    notes = [] if selection == EVERYTHING else [phrases.selection_text(attribution.timeline, selection)]
    return [*notes, phrases.why_no_lines(attribution)] if has_only_addresses else notes


def file_notes(state: ProfileState, file: str, line_count: int) -> list[str]:
    notes, frame = [], state.code.line
    if frame and frame.file == file and not 0 < frame.line <= line_count:
        notes.append(_("This file has no line {line}").format(line=frame.line))
    if state.local_sources.get(file) and file not in state.profile.code.sources:
        notes.append(_("Read from disk: it may have changed since the run"))
    return notes


def change_warning(state: ProfileState, file: str) -> str:
    local, embedded = state.local_sources.get(file), state.profile.code.sources.get(file)
    if local and embedded is not None and embedded.rstrip() != local.text.rstrip():
        return _("⚠ Your file has changed since the run: {file}").format(file=local.path.name)
    return ""


def missing_text(state: ProfileState, file: str) -> str:
    if file not in state.local_sources:
        return _("Looking for {file}…").format(file=base_name(file))
    return _("{file} is not in the profile, and was not found on this machine.").format(file=file)


def why_not_the_source(state: ProfileState, file: str, source: LocalSource) -> str:
    """Empty if it may be. Beside a file that is too short, the figures of the missing lines could not be shown."""
    table, lines = state.profile.code.line_table, source.text.count("\n") + 1
    frames = (*(state.attribution.frames if state.attribution else ()), *(table.lines if table else ()))
    last = max((frame.line for frame in frames if frame.file == file), default=0)
    if last <= lines or file in state.profile.code.sources:
        return ""
    return _("{path} is not the file that was profiled: it has no line {line}.").format(path=source.path, line=last)
