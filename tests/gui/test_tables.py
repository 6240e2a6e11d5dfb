import numpy as np
from PySide6.QtCore import QPoint, Qt

from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.tables.levels import Cell, Heading, TreeLevel
from tests.helpers.window import names_in, row_index, table_of

CORE = ("core0.veccore0",)


def click_header(user, tree, column):
    header = tree.header()
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(column) + header.sectionSize(column) // 2, 8))


def test_the_summary_opens_on_the_means_of_each_side(user):
    tree = user.panes.pane("summary").tree
    assert tree.isExpanded(row_index(tree, "Vector, mean of 2"))
    assert ["VECTOR", "44.5%", "245 ns"] in [row[:3] for row in table_of(tree, "Vector, mean of 2")]
    assert table_of(tree, *CORE) == [
        ["MTE2", "50.0%", "500 ns", "0", "500 ns", "2"],
        ["SCALAR", "40.0%", "400 ns", "0", "600 ns", "2"],
        ["VECTOR", "39.0%", "390 ns", "410 ns", "200 ns", "2"],
    ]
    assert names_in(tree, *CORE, "SCALAR") == ["ST", "ADD"]
    assert user.panes.pane("summary").facts.text() == "3 cores (1 stub)"


def test_a_click_on_a_title_sorts_and_stubs_stay_last(user):
    tree = user.panes.pane("summary").tree
    click_header(user, tree, 3)
    assert names_in(tree, *CORE)[0] == "VECTOR"
    click_header(user, tree, 3)
    assert names_in(tree, *CORE)[-1] == "VECTOR"
    assert names_in(tree)[-1] == "1 stub"
    assert tree.isExpanded(row_index(tree, "Vector, mean of 2"))


def test_a_line_row_jumps_to_its_line(user):
    user.click_row(user.panes.pane("hotspots").lines, "other.h:2")
    assert user.source_line == (2, "Add();")


def test_a_name_row_opens_to_its_lines_and_jumps_to_the_top_one(user):
    pane = user.panes.pane("hotspots")
    user.click(pane.tabs, pane.tabs.tabRect(1).center())
    user.click_row(pane.names, "ST")
    assert pane.names.isExpanded(row_index(pane.names, "ST"))
    assert table_of(pane.names, "ST") == [["k.cpp:150", "21.6%", "", "", "1", "300 ns", "300 ns", "300 ns"]]
    assert user.source_line[0] == 150


def test_the_models_keep_qts_rules(user, qtmodeltester):
    for tree in (user.panes.pane("summary").tree, user.panes.pane("hotspots").names):
        assert tree.model().rowCount()
        qtmodeltester.check(tree.model())


def test_millions_of_rows_cost_only_those_in_view(user):
    asked = set()

    class Many(TreeLevel):
        def __len__(self):
            return 3_000_000

        def sort_keys(self, column):
            return np.arange(len(self))

        def cell(self, row, column):
            asked.add(row)
            return Cell(str(row))

    tree = FigureTree(user.window.services, 1)
    tree.set_columns([Heading("name", ""), Heading("value", "")])
    tree.setParent(user.window, Qt.WindowType.Window)
    tree.show_rows(Many())
    tree.grab()
    assert max(asked) == 2_999_999
    assert len(asked) < 500


def test_f6_visits_every_pane_and_tints_its_title(user):
    def tinted():
        titles = {name: dock.grab().toImage() for name, dock in user.panes.docks.items() if dock.isVisible()}
        tint = user.window.services.theme.selected.lower()
        return [name for name, title in titles.items() if title.pixelColor(title.width() // 2, 4).name() == tint]

    user.click_row(user.panes.pane("summary").tree, *CORE)
    assert tinted() == ["summary"]
    shown, visited = [name for name in user.panes.active if not user.panes.docks[name].isHidden()], []
    for _name in shown:
        user.press(Qt.Key.Key_F6)
        visited += tinted()
    assert sorted(visited) == sorted(shown)
