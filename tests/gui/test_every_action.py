"""Every item of every menu and context menu is clicked, on each kind of profile. An exception fails the test."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractItemView, QAbstractScrollArea, QApplication, QDialog, QToolButton

from tests.helpers import other_tools
from tests.helpers.boards import EVERYTHING, SUMMARY, write_board, write_csvs
from tests.helpers.kernels import tile_loop
from tests.helpers.other_tools import write_json
from tests.helpers.profiles import write, write_container, write_core_folders
from tests.helpers.window import submenu_of

KINDS = {
    "nothing": None,
    "simulator": lambda at: write_container(at, tile_loop()[0], {"k.cpp": "a\nb\nc\nd"}),
    "no source": lambda at: write_container(at, tile_loop()[0].replace("k.cpp:2", "LIB/copy.h:1 k.cpp:2")),
    "no lines": lambda at: write_container(at, "VECTOR 0 30 VADD \n SCALAR 0 10 ADD"),
    "tables only": lambda at: write_core_folders(at, tile_loop()[0], traced=lambda core: False),
    "board": lambda at: write_board(at, EVERYTHING),
    "board CSVs": write_csvs,
    "application": lambda at: write(at / "op_summary_1.csv", SUMMARY),
    "npusim": lambda at: write_json(at / "trace_core0.json", other_tools.new_cannsim()),
    "tasks": lambda at: write_json(at / "merged_swimlane.json", other_tools.merged_swimlane()),
    "torch": lambda at: write_json(at / "torch.json", other_tools.torch_trace()),
    "chrome": lambda at: write_json(at / "chrome.json", other_tools.chrome_trace()),
    "axera": lambda at: write(at / "axera.log", other_tools.AXERA_LOG),
    "enflame": lambda at: write(at / "topsprof.log", other_tools.TOPSPROF_LOG),
}
# These take the profile or the window away, so they come last, in this order.
LAST = ("Swap before and after", "Clear the baseline", "Close profile", "Open the sample", "Quit")


# Each kind takes seconds, so all but two are left to `.ci/run`.
SWEEPS = [
    pytest.param(kind, marks=() if kind in ("simulator", "board") else pytest.mark.endurance)
    for kind in (*KINDS, "two simulator", "two board")
]


@pytest.fixture(params=SWEEPS)
def user(request, start, tmp_path):
    user, make = start(), KINDS[request.param.removeprefix("two ")]
    if request.param.startswith("two "):
        user.drop(make(tmp_path / "before"), make(tmp_path / "after"))
    elif make:
        user.open(make(tmp_path / "run"))
    assert (user.state is None) == (make is None)
    return user


def close_popups(user):
    while popup := QApplication.activePopupWidget():
        popup.close()
    for dialog in user.window.findChildren(QDialog):
        dialog.reject()
    user.settle()


def usable(menu):
    return [action for action in menu.actions() if action.isVisible() and action.isEnabled() and action.text()]


def paths_in(menu):
    """The titles that lead to each item."""
    for action in usable(menu):
        if submenu := submenu_of(action):
            submenu.aboutToShow.emit()
            yield from ((action.text(), *path) for path in paths_in(submenu))
        else:
            yield (action.text(),)


def follow(user, menu, path):
    """False if an earlier item has taken this one away."""
    for title in path:
        action = next((action for action in usable(menu) if action.text() == title), None) if menu else None
        if action is None:
            break
        menu = user.click_item(menu, action)
    user.settle()
    close_popups(user)
    return action is not None


def test_the_menu_bar(user):
    bar = user.window.menuBar()
    paths = [(title.text(), *path) for title in bar.actions() for path in paths_in(submenu_of(title))]
    paths.sort(key=lambda path: LAST.index(title) if (title := path[-1].replace("&", "")) in LAST else -1)
    panes = {dock.toggleViewAction().text() for name, dock in user.panes.docks.items() if name in user.panes.active}
    assert panes <= {path[-1] for path in paths}
    clicked = 0
    for path in paths:
        is_toggle = (path[0] == "&View" and path[-1] in panes) or path[-1].replace("&", "") == "Show the comparison"
        for _time in range(2 if is_toggle else 1):
            clicked += follow(user, bar, path)
    assert clicked >= len(paths) and not user.window.isVisible()


def context_menus(user, pane):
    """For each, a function that opens it."""
    for area in [area for area in pane.findChildren(QAbstractScrollArea) if area.isVisible()]:
        is_list = isinstance(area, QAbstractItemView)
        points = [QPoint(30, 8)] if is_list else [area.viewport().rect().center(), QPoint(30, 70)]
        yield from (lambda area=area, point=point: user.context_menu(area.viewport(), point) for point in points)
    for button in [button for button in pane.findChildren(QToolButton) if button.isVisible() and button.menu()]:
        yield lambda button=button: user.button_menu(button)


def test_the_context_menus(user):
    clicked, panes = 0, user.panes.active
    for name in reversed(panes):  # Profiles last: its items open other things
        for open_menu in list(context_menus(user, user.panes.bring_up(name))):
            user.panes.bring_up(name)
            user.settle()
            paths = list(paths_in(menu)) if (menu := open_menu()) else []
            close_popups(user)
            clicked += sum(follow(user, open_menu(), path) for path in paths)
    assert clicked >= len(panes) - 1 and (clicked or user.state is None)
