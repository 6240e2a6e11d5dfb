"""The source pane's commands that reach outside it."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QInputDialog, QWidget

from insightlite.gui.services import Services
from insightlite.gui.source.external_editor import open_in_editor, usual_editor
from insightlite.gui.widgets.prompts import choose_file, open_dialog, show_problem
from insightlite.model.code import base_name
from insightlite.readers.local_sources import located_maps, read_source
from insightlite.support.errors import InputError
from insightlite.support.i18n import _

if TYPE_CHECKING:
    from collections.abc import Callable

    from insightlite.gui.source.pane import SourcePane


def locate(pane: "SourcePane", then: "Callable[[], None]" = lambda: None) -> None:
    """The folder is remembered, for this profile's other files and for later profiles."""
    state, file, settings = pane.state, pane.file, pane.services.settings
    if not (state and file):
        return

    def use(path: Path) -> None:
        try:
            source = read_source(path)
        except InputError as error:
            show_problem(pane, _("Cannot read the source"), str(error))
            return
        settings.update(path_maps={**settings.read().path_maps, **located_maps(file, path)})
        state.local_sources = {name: found for name, found in state.local_sources.items() if found}
        if pane.state is state:
            pane.use_local(file, source)
            then()

    choose_file(pane, _("Locate {file}").format(file=base_name(file)), use)


def edit_line(pane: "SourcePane") -> None:
    if not (pane.state and pane.file):
        return
    command = pane.services.settings.read().editor or usual_editor()
    if (local := pane.state.local_sources.get(pane.file)) is None:
        locate(pane, lambda: edit_line(pane))
    elif not command:
        ask_editor(pane, pane.services, lambda: edit_line(pane))
    else:
        try:
            open_in_editor(command, local.path, max(1, pane.editor.current_line))
        except InputError as error:
            show_problem(pane, _("Cannot start the editor"), str(error))


def ask_editor(parent: QWidget, services: Services, then: "Callable[[], None]" = lambda: None) -> None:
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
