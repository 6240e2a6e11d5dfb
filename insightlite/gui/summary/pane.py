"""Duration, cores, clock and shares, above the tree of pipe ratios."""

import html

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from insightlite.gui.pane import Connections, Pane
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.summary.rows import BUSY, ROOT_KEY, SummaryRows, columns
from insightlite.gui.summary.share_bar import ShareBar
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice, plain_label, resized, tooltip
from insightlite.gui.widgets.rows import NoRows
from insightlite.model.selection import EVERYTHING
from insightlite.output import numbers, phrases
from insightlite.support.i18n import _


class SummaryPane(Pane):
    clock_clicked = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.duration = plain_label()
        self.duration.setFont(resized(self.font(), 1.5, bold=True))
        self.duration.setToolTip(tooltip(_("From the first instruction's start to the last one's end.")))
        self.facts = ElidedLabel()
        self.clock = QLabel()
        self.clock.setTextFormat(Qt.TextFormat.RichText)
        self.clock.setToolTip(tooltip(_("No file states the clock; it is recovered from the times. Click to set it.")))
        self.clock.linkActivated.connect(self.clock_clicked)
        self.share_bar = ShareBar(services)
        self.tree = FigureTree(services, columns(), BUSY)
        self.tree.row_chosen.connect(self._reveal)
        self._notice = empty_notice()

        headline = QHBoxLayout()
        headline.setSpacing(10)
        headline.addWidget(self.duration)
        headline.addWidget(self.facts, 1)
        headline.addWidget(self.clock)
        self._head = QWidget()
        head = QVBoxLayout(self._head)
        head.setContentsMargins(8, 4, 8, 4)
        head.setSpacing(4)
        head.addLayout(headline)
        head.addWidget(self.share_bar)
        self.column.addWidget(self._head)
        self.column.addWidget(self.tree, 1)
        self.column.addWidget(self._notice, 1)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.figures_changed, self._show_figures)]

    def reset(self) -> None:
        self.tree.forget_opened()
        self._show_figures()

    def restyle(self) -> None:
        self._show_clock()

    def _show_figures(self) -> None:
        figures = self.state.figures if self.state else None
        self._head.setVisible(figures is not None)
        self.tree.setVisible(figures is not None)
        self._notice.setVisible(figures is None)
        if self.state is None or figures is None:
            self._notice.setText(_("The pipe ratios appear when the trace has been read."))
            self.tree.show_rows(NoRows())
            return
        summary, scope = figures.summary, phrases.scope(self.state.profile, figures.selection)
        self.duration.setText(numbers.duration(summary.duration_ps))
        is_whole = figures.selection == EVERYTHING and not self.state.profile.is_partial
        self.facts.setText(phrases.cores_text(summary) if is_whole else f"{scope} · {phrases.cores_text(summary)}")
        self._show_clock()
        self.share_bar.set_shares(summary.shares)
        busiest = max(summary.working_cores or summary.cores, key=lambda core: core.busy_ps, default=None)
        self.tree.show_rows(SummaryRows.top(figures, scope), [(ROOT_KEY,), (ROOT_KEY, busiest and busiest.group)])

    def _show_clock(self) -> None:
        clock = self.state.profile.clock if self.state else None
        text = html.escape(numbers.clock(clock) if clock else _("Clock unknown: set it…"))
        self.clock.setText(
            f'<a href="clock" style="color: {self.services.theme.accent}; text-decoration: none">{text}</a>'
        )

    def _reveal(self, rows: SummaryRows, row: int) -> None:
        if self.state and len(lanes := rows.lines[row].lanes) == 1:
            self.state.lane_revealed.emit(lanes[0])
