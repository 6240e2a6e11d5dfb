"""The headline of a comparison, and its tables."""

from PySide6.QtWidgets import QTabBar, QVBoxLayout

from insightlite.analysis.compare.balance import changed_balance, times_to_draw
from insightlite.analysis.compare.lines import LineChange
from insightlite.gui.panes.compare.balance_chart import BalanceChart
from insightlite.gui.panes.compare.pane import ComparisonPane
from insightlite.gui.panes.pane import Connections
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import plain_label, resized
from insightlite.support.i18n import _
from insightlite.tables.changes import change_tables
from insightlite.tables.table import Table
from insightlite.wording import compare_phrases


class ChangesPane(ComparisonPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._tables: list[Table] = []
        self.durations, self.outcome, self.moved = plain_label(), plain_label(wrap=True), plain_label(wrap=True)
        self.durations.setFont(resized(self.font(), 1.5, bold=True))
        self.outcome.setFont(resized(self.font(), 1.2, bold=True))
        self.tabs, self._note = QTabBar(expanding=False, drawBase=False), plain_label(muted=True, wrap=True)
        self.tree, self.balance = FigureTree(services), BalanceChart(lines_high=5)
        head = QVBoxLayout()
        head.setContentsMargins(8, 6, 8, 6)
        head.setSpacing(3)
        for label in (self.durations, self.outcome, self.moved):
            head.addWidget(label)
        self._note.setContentsMargins(8, 2, 8, 2)
        self.column.addLayout(head)
        self.column.addWidget(self.balance)
        self.column.addWidget(self.tabs)
        self.column.addWidget(self.tree, 1)
        self.column.addWidget(self._note)
        self.setFocusProxy(self.tree)
        self.tabs.currentChanged.connect(self._show_table)
        self.tree.row_chosen.connect(lambda rows, row: self._choose(row))

    def connections(self, state: ProfileState) -> Connections:
        return [*super().connections(state), (state.comparing.line_shown, self._reveal)] if state.comparing else []

    @property
    def _shows_lines(self) -> bool:
        """If there are any, they are the first tab."""
        return bool(self._tables and self.result and self.result.lines) and self.tabs.currentIndex() == 0

    def _reveal(self, line: LineChange) -> None:
        if self.result and self._shows_lines:
            row = self.result.lines.index(line)
            if (
                not self.tree.currentIndex().isValid()
                or self.tree.tree_model.locate(self.tree.currentIndex())[1] != row
            ):
                self.tree.reveal_row(row)

    def reset(self) -> None:
        result, shown = self.result, self.tabs.tabText(self.tabs.currentIndex())
        headline = compare_phrases.headline(result) if result else compare_phrases.Headline(_("Comparing…"), "", 0, [])
        self.durations.setText(headline.durations)
        self.outcome.setText(headline.outcome)
        self.outcome.setStyleSheet(f"color: {self.services.theme.colour_of_tone(headline.tone)}")
        self.moved.setText("\n".join([*headline.moved, *compare_phrases.findings_text(result)]) if result else "")
        self.moved.setVisible(bool(self.moved.text()))
        self._tables = []
        while self.tabs.count():
            self.tabs.removeTab(0)
        tables = change_tables(result) if result else {}
        self._tables = [table for table in tables.values() if table]
        is_by_balance = result is not None and changed_balance(result) is not None
        if result and is_by_balance and not result.lines:
            shown = tables["cores"].title
        # Two on-board runs have the chart in the pane of their figures.
        has_chart = result and is_by_balance and not (result.before.profile.board and result.after.profile.board)
        self.balance.show_times(times_to_draw(result) if result and has_chart else None, self.services.theme)
        for table in self._tables:
            index = self.tabs.addTab(table.title)
            if table.title == shown:
                self.tabs.setCurrentIndex(index)
        self._show_table()

    def _show_table(self) -> None:
        table = self._tables[self.tabs.currentIndex()] if self._tables else None
        self.tree.show_table(table)
        self._note.setText(table.note if table else "")

    def _choose(self, row: int) -> None:
        if self.comparing and self.result and self._shows_lines:
            self.comparing.choose_line(self.result.lines[row])
