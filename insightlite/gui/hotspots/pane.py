"""The selection, or the whole profile, ranked by user line and by instruction name."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QStackedWidget, QTabBar

from insightlite.gui.pane import Connections, Pane
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice
from insightlite.gui.widgets.ranking import TIME, LineRanking, NameRanking, Ranking, ranking_columns
from insightlite.output import phrases
from insightlite.output.rows import NoRows
from insightlite.support.i18n import _

BY_LINE, BY_NAME = range(2)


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
        self.lines = FigureTree(services, ranking_columns(_("Your line")), TIME)
        self.lines.setRootIsDecorated(False)
        self.names = FigureTree(services, ranking_columns(_("Instruction")), TIME)
        self.lines.min_name_px = self.names.min_name_px = 100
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
            self.lines.remember_in(self.state.views, "hot lines")
            self.names.remember_in(self.state.views, "hot names")
        self._show_figures()

    def _show_figures(self) -> None:
        figures = self.state.figures if self.state else None
        self.names.forget_opened()
        self.lines.show_rows(LineRanking(figures, figures.by_line) if figures else NoRows())
        self.names.show_rows(NameRanking(figures, figures.by_name) if figures else NoRows())
        scope = phrases.scope(figures.profile, figures.selection) if figures else ""
        has_stubs = figures and 0 < len(figures.summary.working_cores) < len(figures.summary.cores)
        self._scope.setText(_("{scope}, stubs included").format(scope=scope) if has_stubs else scope)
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

    def _extend_menu(self, menu: QMenu, rows: Ranking, row: int) -> None:
        if frame := rows.top_line(row):
            self.offer_owner(menu, frame.file)

    def _jump(self, rows: Ranking, row: int) -> None:
        if self.state is None:
            return
        if frame := rows.top_line(row):
            self.state.focus_line(frame)
        if isinstance(rows, NameRanking):
            sites, name = rows.figures.attribution.timeline.sites, int(rows.totals.key[row])
            self.state.highlight_sites(sites.names[name], sites.name == name)
        else:
            self.state.highlight_line(frame)
