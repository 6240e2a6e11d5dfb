"""How long each execution of the highlighted instructions took."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from insightlite.analysis.timeline.executions import BINS, Executions, executions_by_name
from insightlite.gui.panes.pane import Connections, OnDemandPane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice
from insightlite.gui.widgets.plots import Plot
from insightlite.support.i18n import _
from insightlite.wording import numbers
from insightlite.wording.phrases import shortened

_LEAST_ROOM_PS = 10_000
_MOST_LETTERS = 200
_FAINTEST = 0.02  # of the tallest bar: one slow execution among thousands must be seen


class ExecutionsPane(OnDemandPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._found: list[Executions] = []
        self._owes_slowest = False
        self.names, self.slowest, self.facts = QComboBox(), QPushButton(_("Go to the slowest")), ElidedLabel()
        self.names.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.plot, self._notice, self._body = Plot(), empty_notice(), QWidget()
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._notice.setText(_("Click a source line, or a row of Hot spots or Addresses, to see all its executions."))
        head, body = QHBoxLayout(), QVBoxLayout(self._body)
        head.addWidget(self.names, 1)
        head.addWidget(self.slowest)
        body.setContentsMargins(8, 3, 8, 3)
        body.addLayout(head)
        body.addWidget(self.facts)
        body.addWidget(self.plot, 1)
        self.column.addWidget(self._body, 1)
        self.column.addWidget(self._notice, 1)
        self.setFocusProxy(self.slowest)
        self.plot.tip_at = self._tip_at
        self.plot.clicked.connect(self._choose_bin)
        self.names.activated.connect(self.restyle)
        self.slowest.clicked.connect(self.go_to_slowest)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.highlighter.changed, self.reset)]

    def refresh(self) -> None:
        self.services.jobs.cancel(self)
        self._found = []
        if self.state and (highlight := self.state.highlighter.current) and (timeline := self.state.profile.timeline):
            self.services.jobs.start(
                self,
                lambda check: executions_by_name(timeline, highlight, check),
                lambda found: self._show(highlight.title, found),
            )
        else:
            self._show("", [])

    def _show(self, title: str, found: list[Executions]) -> None:
        self._found = found
        self.names.clear()
        self.names.addItems([shortened(f"{title}: {each.count:,} × {each.name}", _MOST_LETTERS) for each in found])
        self._body.setVisible(bool(found))
        self._notice.setVisible(not found)
        self.restyle()
        if found and self._owes_slowest:
            self.go_to_slowest()

    def restyle(self) -> None:
        if not self._found:
            return
        each, plot, theme = self._found[self.names.currentIndex()], self.plot, self.services.theme
        figures = map(numbers.duration, (each.median_ps, each.total_ps / each.count, each.edges_ps[-1]))
        self.facts.setText(_("Median {}, mean {}, slowest {}. A click on a bar goes there.").format(*figures))
        tallest = int(each.counts.max())
        plot.clear()
        plot.restyle(theme)
        heights = np.where(each.counts > 0, np.maximum(each.counts, _FAINTEST * tallest), 0)
        plot.addItem(
            pg.BarGraphItem(x0=np.arange(BINS), width=0.9, height=heights, brush=theme.heat, pen=pg.mkPen(None))
        )
        plot.setRange(xRange=(-1, BINS + 3), yRange=(0, tallest * 1.15), padding=0)
        plot.getAxis("left").setTicks([[(tallest, numbers.count(tallest))]])
        plot.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance(numbers.count(tallest)) + 12)
        plot.getAxis("bottom").setTicks(
            [[(x, numbers.duration(each.edges_ps[x])) for x in range(0, BINS + 1, BINS // 4)]]
        )

    def _bin_at(self, point: QPointF) -> tuple[Executions, int] | None:
        each = self._found[self.names.currentIndex()] if self._found else None
        return (each, int(point.x())) if each and 0 <= point.x() < BINS and each.counts[int(point.x())] else None

    def _tip_at(self, point: QPointF) -> str:
        if (found := self._bin_at(point)) is None:
            return ""
        each, index = found
        low, high = map(numbers.duration, each.edges_ps[index : index + 2])
        return _("{count:,} from {low} to {high}").format(count=each.counts[index], low=low, high=high)

    def _choose_bin(self, point: QPointF) -> None:
        if found := self._bin_at(point):
            self._go_to(int(found[0].slowest_of_bin[found[1]]))

    def go_to_slowest(self) -> None:
        """Waits for the executions, if they are still being counted."""
        self._owes_slowest = not self._found
        if self._found:
            self._go_to(self._found[self.names.currentIndex()].slowest)

    def _go_to(self, row: int) -> None:
        if self.state and (timeline := self.state.profile.timeline):
            start_ps, end_ps = int(timeline.columns.start_ps[row]), int(timeline.columns.end_ps[row])
            room_ps = 2 * max(end_ps - start_ps, _LEAST_ROOM_PS)
            self.state.camera.range_zoomed.emit(start_ps - room_ps, end_ps + room_ps)
            self.state.inspection.go_to_row(row)
