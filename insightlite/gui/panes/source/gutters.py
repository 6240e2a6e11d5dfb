"""The figures beside the source, and the marks of hot lines beside its scroll bar."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from insightlite.analysis.timeline.lines import LineCost, LineCosts
from insightlite.analysis.what_if.line_gains import Gain
from insightlite.gui.panes.source.columns import Coverage, GutterColumn, gain_columns, gutter_columns
from insightlite.gui.state.services import Services
from insightlite.gui.theme import faded
from insightlite.gui.widgets.labels import tooltip
from insightlite.support.i18n import _
from insightlite.wording import numbers, phrases
from insightlite.wording.palette import PREDICTED_COLOUR, pipe_colour

_PADDING_PX = 6
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MIN_MARKED = 0.02  # of the hottest line's time


class VisibleLine(NamedTuple):
    number: int
    top: float
    height: float


class FileCosts(NamedTuple):
    costs: LineCosts
    lines: dict[int, LineCost]
    scope: Coverage
    gains: list[Gain] | None = None  # once they have been asked for

    def columns(self) -> list[GutterColumn]:
        usual = gutter_columns(self.costs, Coverage.USUAL if self.scope is Coverage.GAINS else self.scope)
        # The two predictions take the place of the vendor's sum.
        return [*usual[1:], *gain_columns(self.gains)] if self.gains and self.scope is Coverage.GAINS else usual


class Gutter(QWidget):
    line_clicked = Signal(int)

    def __init__(self, services: Services, visible_lines: Callable[[], Iterator[VisibleLine]], parent: QWidget) -> None:
        super().__init__(parent)
        self._services, self._visible_lines = services, visible_lines
        self.head_px = 0
        self.current_line = 0
        self.set_costs(None, 1)

    def set_costs(self, costs: FileCosts | None, line_count: int) -> None:
        self._lines = costs.lines if costs else {}
        self._columns = costs.columns() if costs else []
        self._largest, self._rights = [], []
        metrics, right = self.fontMetrics(), 0
        for column in self._columns:
            largest = max(self._lines.values(), key=lambda line: column.value(line) or 0, default=None)
            widest = max(map(column.text, self._lines.values()), key=len, default="") + "8"
            right += max(metrics.horizontalAdvance(widest), metrics.horizontalAdvance(column.title)) + 2 * _PADDING_PX
            self._largest.append(column.full or ((column.value(largest) or 0) if largest else 0))
            self._rights.append(right)
        self.width_px = right + metrics.horizontalAdvance("8" * max(3, len(str(line_count)))) + 2 * _PADDING_PX
        self.update()

    def texts_of(self, number: int) -> list[str]:
        line = self._lines.get(number)
        return [column.text(line) for column in self._columns] if line else []

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._services.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.stripe))
            for number, top, height in self._visible_lines():
                self._paint_line(painter, number, QRectF(0, top + self.head_px, self.width(), height))
            painter.fillRect(0, 0, self.width(), self.head_px, QColor(theme.stripe))
            painter.fillRect(0, self.head_px - 1, self.width(), 1, QColor(theme.border))
            painter.fillRect(self.width() - 1, 0, 1, self.height(), QColor(theme.border))
            painter.setPen(QColor(theme.muted))
            for column, right in zip(self._columns, self._rights, strict=True):
                painter.drawText(QRectF(0, 0, right - _PADDING_PX, self.head_px), _RIGHT, column.title)

    def _paint_line(self, painter: QPainter, number: int, area: QRectF) -> None:
        theme, is_current = self._services.theme, number == self.current_line
        if is_current:
            painter.fillRect(area.adjusted(self._rights[-1] if self._rights else 0, 0, 0, 0), QColor(theme.selected))
        painter.setPen(QColor(theme.text if is_current else theme.muted))
        painter.drawText(area.adjusted(0, 0, -_PADDING_PX, 0), _RIGHT, str(number))
        if line := self._lines.get(number):
            for column, largest, left, right in zip(
                self._columns, self._largest, [0, *self._rights], self._rights, strict=False
            ):
                cell = QRectF(left + 2, area.top() + 1, right - left - 4, area.height() - 2)
                painter.setPen(QColor(theme.text if column.opacity else theme.muted))
                if column.opacity and (value := column.value(line)):
                    bar = QRectF(cell.left(), cell.top(), cell.width() * value / largest, cell.height())
                    self._paint_bar(painter, bar, column, line)
                painter.drawText(cell.adjusted(0, -1, 2 - _PADDING_PX, 1), _RIGHT, column.text(line))

    def _paint_bar(self, painter: QPainter, bar: QRectF, column: GutterColumn, line: LineCost) -> None:
        theme = self._services.theme
        parts = [*((pipe_colour(pipe), time) for pipe, time in line.pipe_ps), (theme.wait, line.wait_ps or 0)]
        parts, left = (
            parts if column.is_split else [(PREDICTED_COLOUR if column.is_predicted else theme.heat, 1)],
            bar.left(),
        )
        for colour, part in parts:
            width = bar.width() * part / sum(each for _colour, each in parts)
            painter.fillRect(QRectF(left, bar.top(), width, bar.height()), faded(colour, column.opacity))
            left += width

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if number := self._line_at(event.position().y()):
            self.line_clicked.emit(number)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            column = next((c for c, right in zip(self._columns, self._rights, strict=True) if event.x() < right), None)
            line = self._lines.get(self._line_at(event.y()))
            notes = [phrases.inferred_explanation()] if column and line and line.inferred_ps else []
            if column and column.is_split and line:
                times = [*line.pipe_ps, *([(_("Waiting"), line.wait_ps)] if line.wait_ps else [])]
                notes += [f"{name}: {numbers.duration(time)}" for name, time in times]
                if line.barrier_cycles:
                    notes.append(_("Barriers: {cycles:,} cycles").format(cycles=line.barrier_cycles))
            QToolTip.showText(
                event.globalPos(), tooltip("\n".join([column.definition, *notes]) if column else ""), self
            )
            return True
        return super().event(event)

    def _line_at(self, y: float) -> int:
        y -= self.head_px
        return next(
            (line.number for line in self._visible_lines() if max(0, line.top) <= y < line.top + line.height), 0
        )


class HotMarks(QWidget):
    line_clicked = Signal(int)
    WIDTH_PX = 9

    def __init__(self, services: Services, parent: QWidget) -> None:
        super().__init__(parent)
        self._services = services
        self.heat: dict[int, float] = {}  # by line, as a fraction of the file's hottest
        self._line_count = 1
        self.setToolTip(tooltip(_("The hot lines of this file. Click one to go there.")))

    def set_costs(self, costs: FileCosts | None, line_count: int) -> None:
        lines = costs.lines.items() if costs else ()
        has_path = bool(costs and costs.costs.path_ps)

        def weight(line: LineCost) -> int:
            if line.time_ps is None:
                return line.cycles or line.instructions
            return line.critical_ps if has_path else line.time_ps

        weights = {n: weight(line) for n, line in lines if 0 < n <= line_count}
        hottest = max(weights.values(), default=0)
        self.heat = {n: weight / hottest for n, weight in weights.items() if weight > _MIN_MARKED * hottest}
        self._line_count = line_count
        self.update()

    def y_of(self, number: int) -> float:
        return (number - 0.5) / self._line_count * self.height()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._services.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.surface))
            for number, heat in self.heat.items():
                mark = QRectF(1, round(self.y_of(number)) - 1, self.WIDTH_PX - 2, 3)
                painter.fillRect(mark, faded(theme.heat, 0.45 + 0.55 * heat))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        y = event.position().y()
        if near := [number for number in self.heat if abs(self.y_of(number) - y) <= 6]:
            self.line_clicked.emit(min(near, key=lambda number: (abs(self.y_of(number) - y) > 2, -self.heat[number])))
