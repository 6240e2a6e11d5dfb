"""Giving a run a name and a note, which the history keeps."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.prompts import SimpleDialog, open_dialog, show_problem
from insightlite.model.run import Run
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _

if TYPE_CHECKING:
    from insightlite.history.records import Record

_NOTE_LINES = 5


def ask_for_name(parent: QWidget, services: Services, run: Run) -> None:
    """The run is put into the history first, so that what the user types has a place to go."""
    from insightlite.history.keeper import Keeper
    from insightlite.history.store import HistoryStore

    keeper = Keeper(HistoryStore.of_user(), services.code_choices)

    def find(checkpoint: Checkpoint) -> "Record | str":
        try:
            if run.record is not None:
                gone = file_error(run.shown(), _("it is no longer in the history"))
                return keeper.store.numbered(run.record) or str(gone)
            if run.archive:
                return str(file_error(run.shown(), _("a run in an archive has no history. Unpack it first")))
            return keeper.record_of(run, replace(services.load_context, checkpoint=checkpoint))
        except InputError as error:
            return str(error)

    def ask(record: "Record | str") -> None:
        services.said.emit("")
        if isinstance(record, str):
            show_problem(parent, _("Name and note"), record)
        else:
            _ask(parent, services, record, record.name, record.note)

    services.said.emit(_("Reading the run…"))
    services.jobs.start("naming", find, ask)


def change_history(services: Services, change: Callable[[], None], on_failure: Callable[[str], object]) -> None:
    """Off the GUI thread, as another window may hold the store."""

    def work(checkpoint: Checkpoint) -> str:
        try:
            change()
        except InputError as error:
            return str(error)
        return ""

    services.jobs.start(change, work, lambda problem: _after_change(services, problem, on_failure))


def _after_change(services: Services, problem: str, on_failure: Callable[[str], object]) -> None:
    services.watching.wake()
    if problem:
        on_failure(problem)


def _ask(parent: QWidget, services: Services, record: "Record", name: str, note: str, problem: str = "") -> None:
    from insightlite.history.store import HistoryStore

    body, name_field, note_field = QWidget(), QLineEdit(name), QPlainTextEdit()
    note_field.setPlainText(note)
    note_field.setTabChangesFocus(True)
    note_field.setFixedHeight(note_field.fontMetrics().height() * _NOTE_LINES)
    form = QFormLayout(body)
    form.setContentsMargins(0, 0, 0, 0)
    form.addRow(_("Name"), name_field)
    form.addRow(_("Note"), note_field)
    dialog = SimpleDialog(parent, _("Name and note"), problem or record.path, body)

    def save() -> None:
        name, note = name_field.text(), note_field.toPlainText()
        # What was left alone is not written, as another window may have changed it.
        changed = (None if name == record.name else name, None if note == record.note else note)
        change_history(
            services,
            lambda: HistoryStore.of_user().label(record.id, *changed),
            lambda problem: _ask(parent, services, record, name, note, problem),
        )

    dialog.accepted.connect(save)
    open_dialog(dialog)
    name_field.setFocus()
    name_field.selectAll()
