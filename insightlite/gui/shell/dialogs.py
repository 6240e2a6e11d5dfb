"""The small dialogs: clock, whose code, keys, about."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from insightlite import __version__
from insightlite.analysis.whose_code.choices import MINE
from insightlite.gui.shell.window_parts import WindowParts
from insightlite.gui.widgets.labels import plain_label
from insightlite.gui.widgets.prompts import SimpleDialog, open_dialog
from insightlite.model.selection import Selection
from insightlite.model.timeline import PS_PER_US
from insightlite.support.addresses import address_of
from insightlite.support.i18n import _, titled
from insightlite.wording import numbers

_Button = QDialogButtonBox.StandardButton
_CHOICE = _Button.Ok | _Button.Cancel | _Button.RestoreDefaults


def ask_clock(window: WindowParts) -> None:
    state = window.session.shown
    if state is None:
        return
    recovered = state.recovered_clock
    field = QDoubleSpinBox(suffix=" MHz", decimals=1, minimum=1, maximum=100_000, singleStep=50)
    field.setValue(state.profile.clock.mhz if state.profile.clock else 1800)
    text = _("The clock turns times into cycles; the times stay as they are.\nRecovered from this profile: {clock}.")
    if state.profile.retimed:
        text = _("This file counts ticks, and the clock turns them into times. It is now {clock}.")
    dialog = SimpleDialog(window, _("Clock"), text.format(clock=numbers.clock(recovered)), field, _CHOICE)

    def restore() -> None:
        window.session.set_clock(None)
        dialog.reject()

    dialog.buttons.button(_Button.RestoreDefaults).clicked.connect(restore)
    dialog.accepted.connect(
        lambda: window.session.set_clock(None if recovered and recovered.mhz == field.value() else field.value())
    )
    open_dialog(dialog)
    field.selectAll()


def ask_whose_code(window: WindowParts) -> None:
    services, body = window.services, QWidget()
    patterns, places = QPlainTextEdit("\n".join(services.code_choices.library_patterns)), QListWidget()
    patterns.setTabChangesFocus(True)
    for place, owner in services.code_choices.owners.items():
        item = QListWidgetItem(titled(_("Mine") if owner == MINE else _("Library"), place), places)
        item.setData(Qt.ItemDataRole.UserRole, place)
        item.setCheckState(Qt.CheckState.Checked)
    column = QVBoxLayout(body)
    column.setContentsMargins(0, 0, 0, 0)
    column.addWidget(plain_label(_("Further libraries, a pattern a line; * stands for any text:"), wrap=True))
    column.addWidget(patterns)
    if places.count():
        column.addWidget(plain_label(_("Your choices, which win. Untick one to forget it:"), wrap=True))
        column.addWidget(places)
    text = _(
        "Your code is the file with the kernel's entry, and its project. A library's cost goes to the line of yours "
        "that calls it. To overrule that for a file or a folder, right-click it in a stack or among the hot lines."
    )

    def apply() -> None:
        for item in map(places.item, range(places.count())):
            if item.checkState() == Qt.CheckState.Unchecked:
                services.choose_owner(item.data(Qt.ItemDataRole.UserRole), None)
        services.choose_library_patterns(tuple(filter(None, map(str.strip, patterns.toPlainText().split("\n")))))

    dialog = SimpleDialog(window, _("Whose code"), text, body, _Button.Ok | _Button.Cancel)
    dialog.accepted.connect(apply)
    open_dialog(dialog)
    patterns.setFocus()


def show_about(window: QWidget) -> None:
    text = _(
        "insightlite {version}\nA desktop analyzer for NPU kernel profiles, under the MIT licence.\n\n"
        "It uses Qt through PySide6, under the LGPL version 3. The bundled samples are synthetic."
    )
    open_dialog(SimpleDialog(window, _("About insightlite"), text.format(version=__version__), None, _Button.Close))


def ask_range(window: WindowParts) -> None:
    """A box-select for the keyboard. It keeps the selected lanes, and starts from the range in view."""
    state, body = window.state, QWidget()
    timeline, form = state.profile.timeline, QFormLayout(body)
    assert timeline
    form.setContentsMargins(0, 0, 0, 0)
    fields, times = [], state.selection if state.selection.has_range else state.viewpoint
    for title, time_ps in ((_("From"), times.from_ps), (_("To"), times.to_ps)):
        fields.append(field := QDoubleSpinBox(decimals=4, suffix=" µs"))
        field.setRange(*map(timeline.axis_time_us, timeline.extent_ps))
        field.setValue(timeline.axis_time_us(time_ps))
        form.addRow(title, field)

    def select() -> None:
        from_ps, to_ps = sorted(round((field.value() - timeline.axis_origin_us) * PS_PER_US) for field in fields)
        state.select(Selection(state.selection.lanes, from_ps, max(to_ps, from_ps + 1)))
        state.camera.range_revealed.emit(from_ps, to_ps)

    dialog = SimpleDialog(window, _("Select a time range"), "", body, _Button.Ok | _Button.Cancel)
    dialog.accepted.connect(select)
    open_dialog(dialog)
    fields[0].setFocus()
    fields[0].selectAll()


def ask_for_address(window: WindowParts) -> None:
    text = _(
        "Give a run or a folder as [user@]host:path. It is added to Profiles and watched.\n"
        "Your own ssh client connects, so `ssh host` must work without asking for a password."
    )
    settings = window.services.settings.read()
    earlier = (path for path in (*reversed(settings.folders), *settings.recent) if address_of(Path(path)))
    field = QLineEdit(next(earlier, ""), placeholderText="user@host:work/prof")
    dialog = SimpleDialog(window, _("Open from a server"), text, field)

    def allow_if_address() -> None:
        dialog.buttons.button(_Button.Ok).setEnabled(address_of(Path(field.text().strip())) is not None)

    def add() -> None:
        window.workspace.profiles.add_folder(Path(field.text().strip()), opens=True)

    field.textChanged.connect(allow_if_address)
    dialog.accepted.connect(add)
    allow_if_address()
    open_dialog(dialog)
    field.selectAll()
