"""What the source pane says about its figures and its file."""

from insightlite.analysis.lines import LineCosts
from insightlite.gui.state import ProfileState
from insightlite.model.code import base_name
from insightlite.model.selection import EVERYTHING
from insightlite.output import phrases
from insightlite.support.i18n import _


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


def file_notes(state: ProfileState, file: str, line_count: int) -> list[str]:
    notes, frame = [], state.focused_line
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
