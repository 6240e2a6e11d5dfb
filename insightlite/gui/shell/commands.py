"""What the simpler actions do."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from insightlite.gui.shell.pictures import window_picture
from insightlite.gui.shell.window_parts import WindowParts
from insightlite.gui.widgets.prompts import choose_file, choose_folder, show_problem
from insightlite.readers.samples import DEMO, unpack_samples
from insightlite.support import disk_cache
from insightlite.support.errors import InputError
from insightlite.support.i18n import _
from insightlite.wording import numbers

if TYPE_CHECKING:
    from insightlite.gui.widgets.figure_tree import FigureTree


def open_folder(window: WindowParts) -> None:
    choose_folder(window, _("Open a profile folder"), window.session.open, _last_folder(window))


def open_file(window: WindowParts) -> None:
    filters = [_("Profiles (*.bin *.json *.csv *.log *.txt *.gz *.zip *.tar *.tgz)"), _("All files (*)")]
    choose_file(window, _("Open a profile"), window.session.open, _last_folder(window), filters)


def open_pasted(window: WindowParts) -> None:
    if data := QGuiApplication.clipboard().mimeData():
        window.open_data(data)


def _last_folder(window: WindowParts) -> str:
    return next((str(Path(path).parent) for path in window.services.settings.read().recent), "")


def ask_for_baseline(window: WindowParts) -> None:
    choose_folder(window, _("Choose the earlier run"), window.session.choose_baseline, _last_folder(window))


def ask_for_partner(window: WindowParts) -> None:
    title = _("Choose the simulator run") if window.state.profile.board else _("Choose the on-board run")
    choose_folder(window, title, window.state.pairing.choose, _last_folder(window))


def use_as_baseline(window: WindowParts) -> None:
    window.session.set_baseline(window.session.opened, pins=True)
    window.say(_("This is the baseline. Open another run to see what changed."))


def name_run(window: WindowParts) -> None:
    in_history = window.history.isAncestorOf(window.focusWidget())
    (window.history.pane if in_history else window.workspace.profiles).name_current()


def open_sample(window: WindowParts) -> None:
    try:
        samples = unpack_samples()
    except InputError as error:
        window.session.refused.emit(str(error))
    else:
        window.open_paths([samples / DEMO, samples])


def clear(window: WindowParts) -> None:
    """Esc undoes the most passing thing first: a drag, then a load, then the selection."""
    if window.workspace.timeline.gestures.abandon():
        return
    if window.session.loader.is_loading:
        window.session.cancel(by_user=True)
    elif shown := window.session.shown:
        for state in (shown, shown.comparing.before) if shown.comparing else (shown,):
            state.clear()


def copy_window(window: WindowParts) -> None:
    window.workspace.timeline.gestures.end_hover()
    window.say("")
    QGuiApplication.clipboard().setImage(window_picture(window, max(1, round(window.devicePixelRatioF()))))
    window.say(_("Copied to the clipboard"))


def clear_cache(window: WindowParts) -> None:
    def done(trimmed: disk_cache.Trimmed) -> None:
        freed = _("Cleared the cache: {size} freed").format(size=numbers.size(trimmed.freed_bytes))
        both = _("{freed}. {size} is in use by open profiles, and goes at the next start")
        window.say(both.format(freed=freed, size=numbers.size(trimmed.in_use_bytes)) if trimmed.in_use_bytes else freed)

    gc.collect()  # closed profiles may still have their files mapped
    window.services.jobs.start("clear cache", lambda checkpoint: disk_cache.clear(), done)


def _is_in_source(window: WindowParts) -> bool:
    return "source" in window.workspace.active and window.workspace.source.isAncestorOf(window.focusWidget())


def find(window: WindowParts) -> None:
    """In the source if it has the keyboard, else among the instructions."""
    if _is_in_source(window):
        window.workspace.source.find_bar.begin()
    elif "search" in window.workspace.active:
        window.workspace.bring_up("search")
        window.workspace.search.text.selectAll()
    elif "launches" in window.workspace.active:
        window.workspace.bring_up("launches")


def find_next(window: WindowParts, direction: int) -> None:
    if _is_in_source(window) and (bar := window.workspace.source.find_bar).isVisible():
        bar.step(direction)
    elif "search" in window.workspace.active:
        window.workspace.search.step(direction)


def next_pane(window: WindowParts) -> None:
    workspace = window.workspace
    names = [name for name in workspace.active if not workspace.docks[name].isHidden()]
    at = next(
        (index for index, name in enumerate(names) if workspace.docks[name].isAncestorOf(window.focusWidget())), -1
    )
    if names and not (pane := workspace.bring_up(names[(at + 1) % len(names)])).focusProxy():
        # Not the next in the window's tab order, which may lie outside the pane.
        inside = (widget for widget in pane.findChildren(QWidget) if widget.isVisible() and widget.isEnabled())
        next((widget for widget in inside if widget.focusPolicy() & Qt.FocusPolicy.TabFocus), pane).setFocus()


def ask_editor(window: WindowParts) -> None:
    from insightlite.gui.panes.source import commands

    commands.ask_editor(window, window.services)


def forget_path_maps(window: WindowParts) -> None:
    window.services.settings.update(path_maps={})
    for state in window.session.states:
        state.local_sources.clear()
        state.figures_changed.emit()
    window.say(_("The located source folders are forgotten"))


def show_executions(window: WindowParts) -> None:
    if window.state.highlighter.current is None:
        window.state.highlighter.show_line(window.state.code.line)
    window.workspace.bring_up("executions")


def go_to_slowest(window: WindowParts) -> None:
    show_executions(window)
    window.workspace.executions.go_to_slowest()


def on_table(window: WindowParts, act: Callable[["FigureTree"], None]) -> None:
    """The table that has the keyboard; else the first one in view."""
    from insightlite.gui.widgets.figure_tree import FigureTree

    trees = [tree for tree in window.findChildren(FigureTree) if not tree.visibleRegion().isEmpty()]
    if tree := next((tree for tree in trees if tree is window.focusWidget()), trees[0] if trees else None):
        act(tree)


def change_desktop(window: WindowParts, installs: bool) -> None:
    from insightlite import desktop

    def work(checkpoint: object) -> str:
        try:
            return "\n".join(desktop.install() if installs else desktop.uninstall())
        except InputError as error:
            return str(error)

    def done(text: str) -> None:
        show_problem(window, "insightlite", text).setIcon(QMessageBox.Icon.Information)

    window.services.jobs.start("desktop", work, done)


def try_line(window: WindowParts) -> None:
    """With no line to try, the pane still comes up."""
    window.state.predictions.add(*window.workspace.source.requests[:1])
