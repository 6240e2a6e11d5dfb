"""The source pane's commands that reach outside it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QWidget

from insightlite.gui.panes.pane import Pane
from insightlite.gui.panes.source import notes
from insightlite.gui.panes.source.external_editor import open_in_editor, usual_editor
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.prompts import choose_file, open_dialog, show_problem
from insightlite.model.code import base_name
from insightlite.readers.local_sources import LocalSource, located_maps, read_source
from insightlite.support.errors import InputError
from insightlite.support.i18n import _


def locate(pane: Pane, file: str | None, then: Callable[[str, LocalSource], None]) -> None:
    """The folder is remembered, for this profile's other files and for later profiles."""
    state, settings = pane.state, pane.services.settings
    if not (state and file):
        return

    def use(path: Path) -> None:
        try:
            source = read_source(path)
            if mismatch := notes.why_not_the_source(state, file, source):
                raise InputError(mismatch)
        except InputError as error:
            show_problem(pane, _("Cannot read the source"), str(error))
            return
        maps = located_maps(file, path, state.profile.run.path)
        settings.change(lambda old: {"path_maps": old.path_maps | maps})
        state.local_sources = {name: found for name, found in state.local_sources.items() if found}
        if pane.state is state:
            then(file, source)

    choose_file(pane, _("Locate {file}").format(file=base_name(file)), use)


def edit(pane: Pane, source: LocalSource, line: int) -> None:
    if not (command := pane.services.settings.read().editor or usual_editor()):
        ask_editor(pane, pane.services, lambda: edit(pane, source, line))
        return
    try:
        open_in_editor(command, source.path, max(1, line))
    except InputError as error:
        show_problem(pane, _("Cannot start the editor"), str(error))


def ask_editor(parent: QWidget, services: Services, then: Callable[[], None] = lambda: None) -> None:
    def keep(command: str) -> None:
        services.settings.update(editor=command.strip())
        if command.strip():
            then()

    dialog = QInputDialog(parent)
    dialog.setWindowTitle(_("Editor"))
    dialog.setLabelText(_("The command that opens a line, such as: code --goto {file}:{line}"))
    dialog.setTextValue(services.settings.read().editor or usual_editor())
    dialog.textValueSelected.connect(keep)
    open_dialog(dialog)
