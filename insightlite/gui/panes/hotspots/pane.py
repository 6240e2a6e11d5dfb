"""The selection, or the whole profile, ranked by user line and by instruction name."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QStackedWidget, QTabBar

from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice
from insightlite.model.code import Frame
from insightlite.support.i18n import _
from insightlite.tables.costs import instructions_table, line_ranking
from insightlite.tables.table import Table
from insightlite.wording import phrases

BY_LINE, BY_NAME = range(2)
_OF_LINES = ("line", "share", "critical_share", "wait_share")  # few, to leave the room to the code


class HotSpotsPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.tabs = QTabBar()
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.addTab(_("By line"))
        self.tabs.addTab(_("By instruction"))
        self._scope = ElidedLabel()
        self._scope.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.lines, self.names = FigureTree(services, 1), FigureTree(services, 1)
        self.names.min_name_px = 100
        self._notice = empty_notice()
        self._pages = QStackedWidget()
        for page in (self.lines, self.names, self._notice):
            self._pages.addWidget(page)
        self._is_fresh = True

        head = QHBoxLayout()
        head.setContentsMargins(0, 2, 8, 0)
        head.addWidget(self.tabs)
        head.addWidget(self._scope, 1)
        self.column.addLayout(head)
        self.column.addWidget(self._pages, 1)
        self.tabs.currentChanged.connect(self._show_page)
        self.lines.row_chosen.connect(self._jump)
        self.names.row_chosen.connect(self._jump)
        self.lines.menu_opening.connect(self._extend_menu)
        self.names.menu_opening.connect(self._extend_menu)
        self.names.clicked.connect(self.names.expand)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.figures_changed, self._show_figures)]

    def reset(self) -> None:
        self._is_fresh = True
        if self.state:
            self.lines.remember_in(self.state.memory.trees, "hot lines")
            self.names.remember_in(self.state.memory.trees, "hot names")
        self._show_figures()

    def _show_figures(self) -> None:
        figures = self.state.figures if self.state else None
        self.names.forget_opened()
        self.lines.show_table(replace(line_ranking(figures, figures.by_line), shown=_OF_LINES) if figures else None)
        self.names.show_table(instructions_table(figures) if figures else None)
        scope = phrases.scope(figures.profile, figures.selection) if figures else ""
        has_stubs = figures and 0 < len(figures.summary.working_cores) < len(figures.summary.cores)
        self._scope.setText(_("{scope}, without stubs").format(scope=scope) if has_stubs else scope)
        if figures and self._is_fresh:
            self._is_fresh = False
            self.tabs.setCurrentIndex(BY_LINE if figures.attribution.is_user.any() else BY_NAME)
        self._show_page()

    def _show_page(self) -> None:
        figures = self.state.figures if self.state else None
        notice = ""
        if figures is None:
            notice = _("The ranking appears when the trace has been read.")
        elif not figures.summary.instructions:
            notice = _("The selection holds no instructions. Drag over a busier stretch, or press Esc.")
        elif self.tabs.currentIndex() == BY_LINE and not figures.lines.user_lines:
            notice = phrases.why_no_lines(figures.attribution)
        self._notice.setText(notice)
        self._pages.setCurrentWidget(self._notice if notice else (self.lines, self.names)[self.tabs.currentIndex()])

    def _top_line(self, table: Table, row: int) -> Frame | None:
        """Where choosing the row takes the source pane: for an instruction name, to its hottest line."""
        lines = table.children(row) if table.below else table.take([row])
        keys = (lines.key(each) for each in range(len(lines)))
        line = next((key for key in keys if isinstance(key, int) and key != NO_LINE), None)
        return (
            self.state.attribution.frames[line] if line is not None and self.state and self.state.attribution else None
        )

    def _extend_menu(self, menu: QMenu, table: Table, row: int) -> None:
        if frame := self._top_line(table, row):
            self.offer_what_if(menu, None if table.below else frame)
            self.offer_owner(menu, frame.file)

    def _jump(self, table: Table, row: int) -> None:
        if not (self.state and (timeline := self.state.profile.timeline)):
            return
        if frame := self._top_line(table, row):
            self.state.code.focus_line(frame)
        if table.below:
            self.state.highlighter.show_sites(table.cell(row, 0).text, timeline.sites.name == table.key(row))
        else:
            self.state.highlighter.show_line(frame)
