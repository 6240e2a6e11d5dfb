"""The one table of actions. Menus, tool bar, shortcuts and the list of keys are all made from it."""

import sys
from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtWidgets import QMenu

from insightlite.gui.shell import commands, dialogs, export_dialog, sharing
from insightlite.gui.shell.window_parts import WindowParts
from insightlite.support.i18n import LANGUAGES, N_, SYSTEM

if TYPE_CHECKING:
    from insightlite.gui.panes.source.pane import SourcePane
    from insightlite.gui.panes.timeline.pane import TimelinePane


class Needs(Enum):
    NOTHING = auto()
    PROFILE = auto()
    TIMELINE = auto()
    CLOCK = auto()
    CODE = auto()
    ONE_RUN = auto()  # not in a comparison
    OWN_TIMELINE = auto()
    CALLS = auto()
    REPLAY = auto()
    KERNEL = auto()  # one run of one kernel
    BASELINE = auto()
    PAIR = auto()  # a baseline, and another run


class Spec(NamedTuple):
    name: str
    title: str
    run: Callable[[WindowParts], Any]
    keys: tuple[str, ...] = ()
    needs: Needs = Needs.NOTHING
    icon: str = ""
    tool_text: str = ""  # puts it on the tool bar
    is_checked: Callable[[WindowParts], bool] | None = None


class Submenu(NamedTuple):
    """Its items depend on the profile."""

    title: str
    fill: Callable[[WindowParts, QMenu], None]


SEPARATOR, RECENT, PANES = "separator", "recent", "panes"


def control_tab() -> str:
    """On macOS, Qt calls the Command key Ctrl, and the system keeps Command+Tab for itself."""
    return "Meta+Tab" if sys.platform == "darwin" else "Ctrl+Tab"


def _theme(name: str, title: str) -> Spec:
    return Spec(
        f"theme-{name}",
        title,
        lambda w: w.services.choose_theme(name),
        is_checked=lambda w: w.services.theme_choice == name,
    )


def _language(name: str, title: str) -> Spec:
    return Spec(
        f"language-{name}",
        title,
        lambda w: w.services.language_chosen.emit(name),
        is_checked=lambda w: w.services.language_choice == name,
    )


def _lanes(name: str, title: str, option: str, keys: tuple[str, ...] = ()) -> Spec:
    return Spec(
        name,
        title,
        lambda w: w.state.viewpoint.toggle(option),
        keys,
        Needs.TIMELINE,
        is_checked=lambda w: getattr(w.state.viewpoint.options, option),
    )


def _colour(by: str, title: str) -> Spec:
    return Spec(
        f"colour-{by}",
        title,
        lambda w: w.state.viewpoint.change(colour_by=by),
        needs=Needs.TIMELINE,
        is_checked=lambda w: w.state.viewpoint.options.colour_by == by,
    )


def _on_timeline(name: str, title: str, key: str, run: Callable[["TimelinePane"], Any]) -> Spec:
    return Spec(name, title, lambda w: run(w.workspace.timeline), (key,) if key else (), Needs.TIMELINE)


def _on_source(name: str, title: str, key: str, run: Callable[["SourcePane"], Any]) -> Spec:
    return Spec(name, title, lambda w: run(w.workspace.source), (key,), Needs.CODE)


# fmt: off
MENUS: dict[str, list[Spec | Submenu | str]] = {
    N_("&File"): [
        Spec("open-folder", N_("Open folder…"), commands.open_folder, ("Ctrl+O",), icon="folder", tool_text=N_("Open")),
        Spec("open-file", N_("Open file…"), commands.open_file, ("Ctrl+Shift+O",)),
        Spec("server", N_("Open from a server…"), dialogs.ask_for_address, ("Ctrl+L",)),
        Spec("paste", N_("Open the pasted log"), commands.open_pasted, ("Ctrl+V",)),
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
        Spec("report", N_("Export a report…"), sharing.export_report, ("Ctrl+R",), Needs.PROFILE),
        Spec("commented-report", N_("Export a report with a comment…"), sharing.export_commented_report,
             ("Ctrl+Shift+R",), Needs.PROFILE),
        Spec("trace", N_("Export the run or selection for Perfetto…"), sharing.export_trace, needs=Needs.TIMELINE),
        Spec("copy-table", N_("Copy the table"), lambda w: commands.on_table(w, lambda t: t.copy(whole=True)),
             needs=Needs.PROFILE),
        Spec("export-table", N_("Export the table as CSV…"), lambda w: commands.on_table(w, lambda t: t.export()),
             ("Ctrl+Shift+E",), Needs.PROFILE),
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
        _on_timeline("zoom-selection", N_("Zoom to the selection"), "Shift+Z", lambda t: t.view.zoom_to_selection()),
        _on_timeline("zoom-back", N_("Back to the last view"), "Backspace", lambda t: t.view.go_back()),
        SEPARATOR,
        Spec("find", N_("Search…"), commands.find, ("Ctrl+F",), Needs.ONE_RUN, "search", N_("Search")),
        Spec("find-next", N_("Next hit"), lambda w: commands.find_next(w, 1), ("F3",), Needs.ONE_RUN),
        Spec("find-previous", N_("Previous hit"), lambda w: commands.find_next(w, -1), ("Shift+F3",), Needs.ONE_RUN),
        SEPARATOR,
        _on_timeline("lane-down", N_("Select the next lane"), "J", lambda t: t.select_lane(1)),
        _on_timeline("lane-up", N_("Select the previous lane"), "K", lambda t: t.select_lane(-1)),
        _on_timeline("event-next", N_("Next instruction of the lane"), ".", lambda t: t.pick_neighbour(1)),
        _on_timeline("event-previous", N_("Previous instruction of the lane"), ",", lambda t: t.pick_neighbour(-1)),
        Spec("range", N_("Select a time range…"), dialogs.ask_range, ("R",), Needs.TIMELINE),
        Spec("clear", N_("Clear the selection"), commands.clear, ("Esc",)),
        SEPARATOR,
        _on_timeline("marker", N_("Add a marker…"), "M", lambda t: t.add_marker()),
        _on_timeline("marker-next", N_("Next marker"), "Shift+M", lambda t: t.step_to_marker(1)),
        _on_timeline("marker-previous", N_("Previous marker"), "Ctrl+Shift+M", lambda t: t.step_to_marker(-1)),
        Submenu(N_("Markers"), lambda w, menu: w.workspace.timeline.list_markers(menu)),
        SEPARATOR,
        Spec("path", N_("Show the critical path"), lambda w: w.services.toggle_path(), ("P",), Needs.TIMELINE,
             is_checked=lambda w: w.services.shows_path),
        Spec("to-cause", N_("Step to the cause"), lambda w: w.state.inspection.step_along(1), ("[",), Needs.TIMELINE),
        Spec("to-effect", N_("Step back to the effect"), lambda w: w.state.inspection.step_along(-1), ("]",),
             Needs.TIMELINE),
        SEPARATOR,
        Spec("cycles", N_("Axis in cycles"), lambda w: w.services.choose_cycles(not w.services.prefers_cycles),
             ("C",), Needs.CLOCK, is_checked=lambda w: w.services.prefers_cycles),
    ],
    N_("&Lanes"): [
        _on_timeline("expand", N_("Spread over sub-rows"), "E", lambda t: t.toggle_lanes("expanded")),
        _on_timeline("pin", N_("Pin to the top"), "Shift+P", lambda t: t.toggle_lanes("pinned")),
        _on_timeline("hide", N_("Hide"), "H", lambda t: t.toggle_lanes("hidden")),
        _on_timeline("filter", N_("Filter…"), "/", lambda t: t.edit_filter()),
        _on_timeline("collapse", N_("Collapse or open all groups"), "Shift+E", lambda t: t.view.toggle_all_sections()),
        SEPARATOR,
        _lanes("by-pipe", N_("Group by pipe"), "by_pipe", ("G",)),
        _lanes("fold-alike", N_("Fold cores that are alike"), "folds_alike", ("Shift+G",)),
        _lanes("slowest-first", N_("Slowest core first"), "slowest_first"),
        _lanes("pipes-by-name", N_("Pipes by name, not as the data flows"), "pipes_by_name"),
        _lanes("hide-idle", N_("Hide idle cores"), "hides_idle"),
        _lanes("hide-flags", N_("Hide flags"), "hides_flags"),
        SEPARATOR,
        _lanes("arrows", N_("Arrows of all flags in view"), "all_arrows", ("F",)),
        Submenu(N_("Types of arrow"), lambda w, menu: w.workspace.timeline.list_arrow_types(menu)),
        SEPARATOR,
        _colour("pipe", N_("Colour by pipe")),
        _colour("name", N_("Colour by instruction name")),
        _colour("line", N_("Colour by source line")),
        SEPARATOR,
        Spec("reset-lanes", N_("Reset the lanes"), lambda w: w.state.viewpoint.reset_lanes(), needs=Needs.TIMELINE),
    ],
    N_("&Code"): [
        _on_source("next-hot", N_("Next hot line"), "N", lambda s: s.step_to_hot_line(1)),
        _on_source("previous-hot", N_("Previous hot line"), "Shift+N", lambda s: s.step_to_hot_line(-1)),
        _on_source("to-caller", N_("Out to the caller"), "Alt+Up", lambda s: s.chain.step(-1)),
        _on_source("to-callee", N_("In to what it calls"), "Alt+Down", lambda s: s.chain.step(1)),
        Spec("line-back", N_("Back"), lambda w: w.state.code.step_in_history(-1), ("Alt+Left",), Needs.CODE),
        Spec("line-forward", N_("Forward"), lambda w: w.state.code.step_in_history(1), ("Alt+Right",), Needs.CODE),
        _on_source("find-source", N_("Find in the source…"), "Ctrl+Shift+F", lambda s: s.find_bar.begin()),
        SEPARATOR,
        Spec("instructions", N_("Table of instruction addresses"), lambda w: w.workspace.bring_up("instructions"),
             ("I",), Needs.CODE),
        Spec("executions", N_("Executions of this line"), commands.show_executions, ("X",), Needs.OWN_TIMELINE),
        Spec("slowest", N_("Go to the slowest execution"), commands.go_to_slowest, ("Shift+X",), Needs.OWN_TIMELINE),
        Spec("calls", N_("Tree of calls"), lambda w: w.workspace.bring_up("calls"), ("T",), Needs.CALLS),
        _on_source("program", N_("Program listing"), "L", lambda s: s.show_program()),
        Spec("what-if", N_("What if this line were faster…"), commands.try_line, ("Y",), Needs.REPLAY),
        SEPARATOR,
        _on_source("edit", N_("Open this line in your editor"), "Ctrl+Return", lambda s: s.edit_line()),
    ],
    N_("Com&pare"): [
        Spec("follow", N_("Follow: open each new run beside the one before"), lambda w: w.services.toggle_follow(),
             ("Ctrl+Shift+L",), icon="follow", tool_text=N_("Follow"),
             is_checked=lambda w: w.services.watching.follows),
        Spec("history", N_("History"), lambda w: w.history.toggle(), ("Ctrl+Shift+H",), icon="history",
             tool_text=N_("History"), is_checked=lambda w: not w.history.isHidden()),
        Spec("name", N_("Name and note…"), commands.name_run, ("F2",)),
        SEPARATOR,
        Spec("baseline", N_("Set this run as the baseline"), commands.use_as_baseline, ("Ctrl+B",), Needs.PROFILE),
        Spec("choose-baseline", N_("Compare with an earlier run…"), commands.ask_for_baseline, needs=Needs.PROFILE),
        SEPARATOR,
        Spec("comparison", N_("Show the comparison"), lambda w: w.session.toggle_comparison(), ("B",), Needs.PAIR,
             "compare", N_("Compare"), lambda w: w.session.shows_comparison),
        Spec("swap", N_("Swap before and after"), lambda w: w.session.swap(), ("Shift+B",), Needs.PAIR),
        Spec("no-baseline", N_("Clear the baseline"), lambda w: w.session.set_baseline(None), needs=Needs.BASELINE),
        SEPARATOR,
        Spec("pair", N_("Pair with a board or simulator run…"), commands.ask_for_partner, needs=Needs.KERNEL),
        Spec("unpair", N_("Undo the pairing"), lambda w: w.state.pairing.clear(), needs=Needs.KERNEL),
        SEPARATOR,
        Spec("verify", N_("Verify output tensors…"), sharing.show_verify),
    ],
    N_("&View"): [
        Spec("next-pane", N_("Next pane"), commands.next_pane, ("F6",)),
        Spec("next-profile", N_("Next open profile"), lambda w: w.session.step(1), (control_tab(),), Needs.PROFILE),
        Spec("maximise", N_("Maximise the pane, or restore"), lambda w: w.workspace.toggle_maximised(),
             ("F11", "Ctrl+Shift+Return"), Needs.PROFILE),
        SEPARATOR,
        PANES,
        Spec("reset-layout", N_("Reset the layout"), lambda w: w.workspace.reset_layout()),
        SEPARATOR,
        _theme("system", N_("System theme")),
        _theme("light", N_("Light theme")),
        _theme("dark", N_("Dark theme")),
    ],
    N_("&Settings"): [
        Spec("clock", N_("Clock…"), dialogs.ask_clock, needs=Needs.OWN_TIMELINE),
        Spec("whose-code", N_("Whose code…"), dialogs.ask_whose_code),
        Spec("editor", N_("Editor…"), commands.ask_editor),
        SEPARATOR,
        Spec("forget-maps", N_("Forget the located source folders"), commands.forget_path_maps),
        Spec("clear-cache", N_("Clear the cache"), commands.clear_cache),
        SEPARATOR,
        _language(SYSTEM, N_("The system's language")),
        *(_language(name, title) for name, title in LANGUAGES.items()),
        SEPARATOR,
        Spec("desktop-install", N_("Add to the desktop's menus"), lambda w: commands.change_desktop(w, True)),
        Spec("desktop-uninstall", N_("Remove from the desktop's menus"), lambda w: commands.change_desktop(w, False)),
    ],
    N_("&Help"): [
        Spec("keys", N_("Commands and keys…"), lambda w: w.commands_requested.emit(), ("F1", "Ctrl+Shift+P")),
        Spec("about", N_("About insightlite"), dialogs.show_about),
    ],
}
# fmt: on

SPECS = [entry for entries in MENUS.values() for entry in entries if isinstance(entry, Spec)]
