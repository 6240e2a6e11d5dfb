"""Two on-board runs: every figure with its change, and both on one roofline."""

from html import escape

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel

from insightlite.analysis.compare.balance import times_to_draw
from insightlite.gui.panes.compare.balance_chart import BalanceChart
from insightlite.gui.panes.compare.pane import ComparisonPane
from insightlite.gui.panes.details.roofline_page import label_axes
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, filter_field
from insightlite.gui.widgets.plots import Plot
from insightlite.output.charts.roofline_layout import Move, bounds_of, moves_by_chart, place_of, roof_of
from insightlite.support.i18n import _
from insightlite.tables.figure_changes import figure_changes, figure_tables
from insightlite.wording.compare_phrases import roofline_note
from insightlite.wording.palette import series_colour

_OPEN_AT_FIRST = 3


class FigureChangesPane(ComparisonPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.filter, self.tree = filter_field(_("Filter the figures")), FigureTree(services)
        head = QHBoxLayout()
        head.setContentsMargins(8, 3, 8, 3)
        head.addWidget(self.filter)
        self.balance = BalanceChart()
        self.column.addWidget(self.balance)
        self.column.addLayout(head)
        self._note = ElidedLabel()
        self._note.setContentsMargins(8, 2, 8, 2)
        self.column.addWidget(self.tree, 1)
        self.column.addWidget(self._note)
        self.setFocusProxy(self.tree)
        self.filter.textEdited.connect(self.reset)

    def reset(self) -> None:
        wanted, changes = self.filter.text().lower(), figure_changes(self.result) if self.result else []
        tables = figure_tables([change for change in changes if wanted in f"{change.table} {change.name}".lower()])
        before, after = (
            (side.profile.board for side in (self.result.before, self.result.after)) if self.result else (None, None)
        )
        self._note.setText(
            roofline_note(before, after) if before and after and not (before.rooflines or after.rooflines) else ""
        )
        self.balance.show_times(times_to_draw(self.result) if self.result else None, self.services.theme)
        self.tree.forget_opened()
        self.tree.show_sections(tables, len(tables) if wanted else _OPEN_AT_FIRST)


class RooflinesPane(ComparisonPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._charts: dict[str, list[Move]] = {}
        self.charts, self.plot, self.legend, self._note = QComboBox(), Plot(), QLabel(), ElidedLabel()
        self.charts.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.plot.showGrid(True, True, 0.6)
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        self.legend.setWordWrap(True)
        self.legend.setMargin(6)
        head = QHBoxLayout()
        head.setContentsMargins(8, 3, 8, 3)
        head.setSpacing(8)
        head.addWidget(self.charts)
        head.addWidget(self._note, 1)
        self.column.addLayout(head)
        self.column.addWidget(self.plot, 1)
        self.column.addWidget(self.legend)
        self.charts.activated.connect(self.restyle)

    def reset(self) -> None:
        before, after = (
            (side.profile.board for side in (self.comparing.before, self.comparing.after))
            if self.comparing
            else (None, None)
        )
        self._charts = moves_by_chart(before, after) if after else {}
        self.charts.clear()
        self.charts.addItems(list(self._charts))
        self._note.setText(roofline_note(before, after) if before and after else "")
        self.restyle()

    def restyle(self) -> None:
        plot, theme, legend = self.plot, self.services.theme, []
        plot.clear()
        plot.restyle(theme)
        if not (moves := self._charts.get(self.charts.currentText())):
            return
        bounds = bounds_of([point for move in moves for point in move if point])
        for index, move in enumerate(moves):
            colour, places = series_colour(index), [place_of(point) for point in move if point]
            plot.plot(*roof_of(move.point, bounds), pen=pg.mkPen(colour, width=2), antialias=True)
            plot.plot(*zip(*places, strict=True), pen=pg.mkPen(colour, style=Qt.PenStyle.DashLine), antialias=True)
            for point, fill in zip(move, (theme.surface, colour), strict=True):
                if point:
                    plot.addItem(
                        pg.ScatterPlotItem(pos=[place_of(point)], size=11, brush=fill, pen=pg.mkPen(colour, width=2))
                    )
            legend.append(f'<span style="color: {colour}">●</span>&nbsp;{escape(move.text).replace(" ", "&nbsp;")}')
        self.legend.setText(" &nbsp; &nbsp; ".join(legend))
        label_axes(plot, bounds, theme)
