"""The one table of actions. Menus, tool bar, shortcuts and the list of keys are all made from it."""

from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar

from insightlite.gui.shell import commands, dialogs, export_dialog
from insightlite.gui.theme import icon
from insightlite.gui.widgets.labels import tooltip
from insightlite.support.i18n import N_, _

if TYPE_CHECKING:
    from insightlite.gui.shell.window import MainWindow


class Needs(Enum):
    NOTHING = auto()
    PROFILE = auto()
    TIMELINE = auto()
    CLOCK = auto()


class Spec(NamedTuple):
    name: str
    title: str
    run: Callable[["MainWindow"], Any]
    keys: tuple[str, ...] = ()
    needs: Needs = Needs.NOTHING
    icon: str = ""
    tool_text: str = ""  # puts it on the tool bar
    is_checked: Callable[["MainWindow"], bool] | None = None


SEPARATOR, RECENT, PANES = "separator", "recent", "panes"


def _theme(name: str, title: str) -> Spec:
    return Spec(
        f"theme-{name}",
        title,
        lambda w: w.services.choose_theme(name),
        is_checked=lambda w: w.services.theme_choice == name,
    )


# fmt: off
MENUS: dict[str, list[Spec | str]] = {
    N_("&File"): [
        Spec("open-folder", N_("Open folder…"), commands.open_folder, ("Ctrl+O",), icon="folder", tool_text=N_("Open")),
        Spec("open-file", N_("Open file…"), commands.open_file, ("Ctrl+Shift+O",)),
        RECENT,
        Spec("open-sample", N_("Open the sample"), commands.open_sample),
        Spec("add-folder", N_("Add a folder to Profiles…"), lambda w: w.workspace.profiles.ask_for_folder()),
        Spec("reload", N_("Read it again"), lambda w: w.session.reload(), ("F5",), Needs.PROFILE),
        Spec("close", N_("Close profile"), lambda w: w.session.close_profile(), ("Ctrl+W",), Needs.PROFILE),
        SEPARATOR,
        Spec("screenshot", N_("Export a screenshot…"), export_dialog.ask, ("Ctrl+E",), Needs.PROFILE,
             "camera", N_("Screenshot")),
        Spec("copy-screenshot", N_("Copy a screenshot of the window"), commands.copy_window, ("Ctrl+Shift+C",),
             Needs.PROFILE),
        SEPARATOR,
        Spec("quit", N_("Quit"), lambda w: w.close(), ("Ctrl+Q",)),
    ],
    N_("&Timeline"): [
        Spec("zoom-in", N_("Zoom in"), lambda w: w.workspace.timeline.zoom_step(1), ("W", "+", "="),
             Needs.TIMELINE, "zoom-in", N_("Zoom in")),
        Spec("zoom-out", N_("Zoom out"), lambda w: w.workspace.timeline.zoom_step(-1), ("S", "-"),
             Needs.TIMELINE, "zoom-out", N_("Zoom out")),
        Spec("pan-left", N_("Pan left"), lambda w: w.workspace.timeline.pan_step(-1), ("A",), Needs.TIMELINE),
        Spec("pan-right", N_("Pan right"), lambda w: w.workspace.timeline.pan_step(1), ("D",), Needs.TIMELINE),
        Spec("fit", N_("Fit the whole run"), lambda w: w.workspace.timeline.view.fit(), ("Ctrl+0", "0"),
             Needs.TIMELINE, "fit", N_("Fit")),
        SEPARATOR,
        Spec("clear", N_("Clear the selection"), commands.clear, ("Esc",)),
        SEPARATOR,
        Spec("path", N_("Show the critical path"), lambda w: w.services.toggle_path(), ("P",), Needs.TIMELINE,
             is_checked=lambda w: w.services.shows_path),
        Spec("to-cause", N_("Step to the cause"), lambda w: w.state.step_along(1), ("[",), Needs.TIMELINE),
        Spec("to-effect", N_("Step back to the effect"), lambda w: w.state.step_along(-1), ("]",), Needs.TIMELINE),
        SEPARATOR,
        Spec("cycles", N_("Axis in cycles"), lambda w: w.services.choose_cycles(not w.services.prefers_cycles),
             ("C",), Needs.CLOCK, is_checked=lambda w: w.services.prefers_cycles),
    ],
    N_("&View"): [
        Spec("next-profile", N_("Next open profile"), lambda w: w.session.step(1), ("Ctrl+Tab",), Needs.PROFILE),
        SEPARATOR,
        PANES,
        Spec("reset-layout", N_("Reset the layout"), lambda w: w.workspace.reset_layout()),
        SEPARATOR,
        _theme("system", N_("System theme")),
        _theme("light", N_("Light theme")),
        _theme("dark", N_("Dark theme")),
    ],
    N_("&Settings"): [
        Spec("clock", N_("Clock…"), dialogs.ask_clock, needs=Needs.TIMELINE),
        Spec("library-patterns", N_("Library patterns…"), dialogs.ask_library_patterns),
        SEPARATOR,
        Spec("clear-cache", N_("Clear the cache"), commands.clear_cache),
    ],
    N_("&Help"): [
        Spec("keys", N_("Mouse and keys"), lambda w: dialogs.show_keys(w, keys_by_title()), ("F1",)),
        Spec("about", N_("About insightlite"), dialogs.show_about),
    ],
}
# fmt: on

SPECS = [entry for entries in MENUS.values() for entry in entries if isinstance(entry, Spec)]


def keys_by_title() -> list[tuple[str, str]]:
    return [(_(spec.title).rstrip("…"), _spelt(spec.keys)) for spec in SPECS if spec.keys]


def _spelt(keys: tuple[str, ...]) -> str:
    return ",  ".join(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in keys)


def build_actions(window: "MainWindow", tool_bar: QToolBar, recent_menu: QMenu) -> dict[str, QAction]:
    actions: dict[str, QAction] = {}
    for title, entries in MENUS.items():
        menu = window.menuBar().addMenu(_(title))
        if tool_bar.actions() and any(isinstance(entry, Spec) and entry.tool_text for entry in entries):
            tool_bar.addSeparator()
        for entry in entries:
            if isinstance(entry, Spec):
                actions[entry.name] = _action(window, entry)
                menu.addAction(actions[entry.name])
                if entry.tool_text:
                    tool_bar.addAction(actions[entry.name])
            elif entry == RECENT:
                menu.addMenu(recent_menu)
            elif entry == PANES:
                menu.addActions([dock.toggleViewAction() for dock in window.workspace.docks.values()])
            else:
                menu.addSeparator()
    return actions


def _action(window: "MainWindow", spec: Spec) -> QAction:
    action = QAction(_(spec.title), window, checkable=spec.is_checked is not None)
    action.setObjectName(spec.name)
    action.setShortcuts([QKeySequence(key) for key in spec.keys])
    action.setIconText(_(spec.tool_text) if spec.tool_text else "")
    action.setIconVisibleInMenu(False)
    action.setToolTip(tooltip(f"{_(spec.title)} ({_spelt(spec.keys[:1])})" if spec.keys else _(spec.title)))
    action.triggered.connect(lambda: spec.run(window))
    window.addAction(action)
    return action


def update_actions(window: "MainWindow") -> None:
    profile = window.session.shown.profile if window.session.shown else None
    has = {
        Needs.NOTHING: True,
        Needs.PROFILE: profile is not None,
        Needs.TIMELINE: bool(profile and profile.timeline),
        Needs.CLOCK: bool(profile and profile.clock),
    }
    for spec in SPECS:
        action = window.action[spec.name]
        action.setEnabled(has[spec.needs])
        if spec.is_checked:
            action.setChecked(spec.is_checked(window))
        if spec.icon:
            action.setIcon(icon(spec.icon, window.services.theme.text))
