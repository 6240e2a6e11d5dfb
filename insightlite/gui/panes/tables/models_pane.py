"""Benchmarks of whole models: a chart of their latencies above the table."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from insightlite.gui.panes.tables.panes import TablePane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.theme import faded
from insightlite.gui.widgets.labels import scrolled
from insightlite.model.benchmark import Benchmark, Check
from insightlite.support.i18n import _, sentences
from insightlite.tables.benchmarks import benchmarks_table, latency, record_table
from insightlite.tables.table import Table
from insightlite.wording.palette import series_colour

_ROWS_IN_VIEW = 10
_NAME_PX, _RECORD_NAME_PX = 320, 100
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class LatencyChart(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services, self._row_px = services, self.fontMetrics().height() + 14
        self._benchmarks: Sequence[Benchmark] = ()

    def height_for(self, rows: int) -> int:
        return (rows + 1) * self._row_px + 8

    def show_benchmarks(self, benchmarks: Sequence[Benchmark]) -> None:
        self._benchmarks = benchmarks
        self.setMinimumHeight(self.height_for(len(benchmarks)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics, shown = self._services.theme, self.fontMetrics(), self._benchmarks
        left = min(self.width() // 3, max((metrics.horizontalAdvance(b.name) for b in shown), default=0) + 24)
        room_px = self.width() - left - metrics.horizontalAdvance("88,888.888 ms") - 16
        per_us = room_px / (max((time or 0 for b in shown for time in (b.mean_us, b.max_us)), default=0) or 1)
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.muted))
            painter.drawText(
                QRectF(8, 0, self.width(), self._row_px),
                _MIDDLE,
                _("Mean latency. The line goes from the fastest run to the slowest, with a tick at each percentile."),
            )
            for row, benchmark in enumerate(shown, 1):
                area = QRectF(left, row * self._row_px, self.width() - left, self._row_px)
                painter.setPen(QColor(theme.text))
                name = metrics.elidedText(benchmark.name, Qt.TextElideMode.ElideMiddle, left - 16)
                painter.drawText(QRectF(8, area.top(), left, area.height()), _MIDDLE, name)
                self._paint_bar(painter, benchmark, area, per_us)

    def _paint_bar(self, painter: QPainter, benchmark: Benchmark, area: QRectF, per_us: float) -> None:
        theme, y = self._services.theme, area.center().y()
        is_wrong = benchmark.check is Check.FAILED
        if benchmark.mean_us is None:
            painter.setPen(QColor(theme.worse))
            painter.drawText(area, _MIDDLE, _("FAILED"))
            return
        painter.fillRect(
            QRectF(area.left(), area.top() + 4, benchmark.mean_us * per_us, area.height() - 8),
            faded(theme.worse if is_wrong else series_colour(0), 0.55),
        )
        times = [
            time
            for time in (benchmark.min_us, benchmark.max_us, *benchmark.percentiles_us.values())
            if time is not None
        ]
        xs = [area.left() + time * per_us for time in times or [benchmark.mean_us]]
        painter.setPen(QPen(QColor(theme.text), 1))
        painter.drawLines([QLineF(min(xs), y, max(xs), y), *(QLineF(x, y - 4, x, y + 4) for x in xs)])
        painter.drawText(
            area.adjusted(max(xs) - area.left() + 8, 0, 0, 0),
            _MIDDLE,
            sentences(latency(benchmark.mean_us).text, _("FAILED") if is_wrong else ""),
        )


class ModelsPane(TablePane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.chart = LatencyChart(services)
        self._chart_area = scrolled(self.chart)
        self.column.insertWidget(0, self._chart_area)

    def table_of(self, state: ProfileState) -> Table:
        benchmarks = state.profile.benchmarks
        self.chart.show_benchmarks(benchmarks)
        self._chart_area.setFixedHeight(self.chart.height_for(min(len(benchmarks), _ROWS_IN_VIEW)) + 2)
        table, is_one = benchmarks_table(state.profile), len(benchmarks) == 1
        self._chart_area.setVisible(not is_one)  # one bar has nothing to be measured against
        self.tree.setHeaderHidden(is_one)
        self.tree.min_name_px = _RECORD_NAME_PX if is_one else _NAME_PX
        return record_table(table, benchmarks[0]) if is_one else table
