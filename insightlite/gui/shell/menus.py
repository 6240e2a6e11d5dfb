"""Menus, tool bar and the list of keys, made from the table of actions."""

import re
from functools import partial
from string import ascii_lowercase

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar

from insightlite.gui.shell.actions import MENUS, PANES, RECENT, SPECS, Needs, Spec, Submenu
from insightlite.gui.shell.command_list import CommandList, Entry, shortcut_text
from insightlite.gui.shell.window_parts import WindowParts
from insightlite.gui.theme import icon
from insightlite.gui.widgets.labels import tooltip
from insightlite.gui.widgets.prompts import open_dialog
from insightlite.support.i18n import _, titled

_SHOWN_WHEN_USABLE = "comparison"  # the first screen stays calm


def list_commands(window: WindowParts) -> None:
    entries = [
        Entry(titled(re.sub(r"\(&.\)|&", "", _(title)), _(spec.title).rstrip("…")), shortcut_text(action), action)
        for title, specs in MENUS.items()
        for spec in specs
        if isinstance(spec, Spec) and (action := window.action[spec.name])
    ]
    open_dialog(CommandList(window, entries))


def _fill(window: WindowParts, menu: QMenu, submenu: Submenu) -> None:
    menu.clear()
    submenu.fill(window, menu)
    if not menu.actions():
        menu.addAction(_("None yet")).setEnabled(False)


def build_actions(window: WindowParts, tool_bar: QToolBar, recent_menu: QMenu) -> dict[str, QAction]:
    actions: dict[str, QAction] = {}
    for title, entries in MENUS.items():
        menu = window.menuBar().addMenu(_(title))
        tools = [entry for entry in entries if isinstance(entry, Spec) and entry.tool_text]
        if tool_bar.actions() and any(tool.name != _SHOWN_WHEN_USABLE for tool in tools):
            tool_bar.addSeparator()
        for entry in entries:
            if isinstance(entry, Spec):
                actions[entry.name] = _action(window, entry)
                menu.addAction(actions[entry.name])
                if entry.tool_text:
                    tool_bar.addAction(actions[entry.name])
            elif isinstance(entry, Submenu):
                submenu = menu.addMenu(_(entry.title))
                submenu.aboutToShow.connect(partial(_fill, window, submenu, entry))
            elif entry == RECENT:
                menu.addMenu(recent_menu)
            elif entry == PANES:
                menu.addActions([dock.toggleViewAction() for dock in window.workspace.docks.values()])
            else:
                menu.addSeparator()
        _give_mnemonics(menu)
    return actions


def _give_mnemonics(menu: QMenu) -> None:
    """A letter of its own, a word's first if that is free. A Chinese title gets one of its English, in brackets."""
    free = list(ascii_lowercase)
    for action in (action for action in menu.actions() if action.isVisible() and not action.isSeparator()):
        text, tool_text = action.property("title") or action.text(), action.iconText()
        english = action.property("english") or ""
        action.setProperty("title", text)
        action.setText(text)
        starts = [word.start() for word in re.finditer(r"\b[A-Za-z]", text)]
        at = next((at for at in (*starts, *range(len(text))) if text[at].lower() in free), None)
        if at is not None:
            free.remove(text[at].lower())
            action.setText(f"{text[:at]}&{text[at:]}")
        elif free and not text.removesuffix("…").isascii():
            title = text.removesuffix("…")
            letter = next((each for each in english.lower() if each in free), free[0])
            free.remove(letter)
            action.setText(f"{title}(&{letter.upper()}){text[len(title) :]}")
        action.setIconText(tool_text)


def _action(window: WindowParts, spec: Spec) -> QAction:
    action = QAction(_(spec.title), window, checkable=spec.is_checked is not None)
    action.setObjectName(spec.name)
    action.setProperty("english", spec.title)
    action.setShortcuts([QKeySequence(key) for key in spec.keys])
    action.setIconText(_(spec.tool_text) if spec.tool_text else "")
    action.setIconVisibleInMenu(False)
    action.setToolTip(tooltip(f"{_(spec.title)} ({shortcut_text(action, 1)})" if spec.keys else _(spec.title)))
    action.triggered.connect(lambda: spec.run(window))
    window.addAction(action)
    return action


def update_actions(window: WindowParts) -> None:
    session, panes = window.session, window.workspace.active
    profile = session.shown.profile if session.shown else None
    has_timeline = bool(profile and profile.timeline)
    has = {
        Needs.NOTHING: True,
        Needs.PROFILE: profile is not None,
        Needs.TIMELINE: has_timeline and ("timeline" in panes or "timelines" in panes),
        Needs.OWN_TIMELINE: has_timeline and "timeline" in panes,
        Needs.CLOCK: has_timeline and "timeline" in panes and bool(profile and profile.clock),
        Needs.ONE_RUN: profile is not None and "changes" not in panes,
        Needs.CODE: "source" in panes,
        Needs.CALLS: has_timeline and "calls" in panes,
        Needs.REPLAY: has_timeline and "whatif" in panes,
        Needs.KERNEL: "findings" in panes and bool(profile and profile.is_one_kernel),
        Needs.BASELINE: session.baseline is not None,
        Needs.PAIR: session.baseline not in (None, session.opened),
    }
    for spec in SPECS:
        action = window.action[spec.name]
        action.setEnabled(has[spec.needs])
        action.setVisible(spec.name != _SHOWN_WHEN_USABLE or has[spec.needs])
        if spec.is_checked:
            action.setChecked(has[spec.needs] and spec.is_checked(window))
        if spec.icon:
            action.setIcon(icon(spec.icon, window.services.theme.text))
    # There are more panes than letters, so only those of this profile get one.
    for holder in window.workspace.docks["profiles"].toggleViewAction().associatedObjects():
        if isinstance(holder, QMenu):
            _give_mnemonics(holder)
