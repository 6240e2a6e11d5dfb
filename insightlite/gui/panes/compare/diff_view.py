"""Two versions of a file side by side, each with its gutter. Only the rows in view are painted."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from insightlite.analysis.compare.source_diff import Edit, FileDiff
from insightlite.gui.state.services import Services
from insightlite.gui.theme import faded
from insightlite.gui.widgets.labels import fixed_font
from insightlite.output.diff_gutters import Gutters
from insightlite.output.lexing import Span
from insightlite.support.i18n import _

_MAX_CHARACTERS = 400
_TAB_WIDTH = 4
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SIGNS = {Edit.REMOVED: "−", Edit.ADDED: "+", Edit.EDITED: "~", Edit.MOVED: "↕"}
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -10, Qt.Key.Key_PageDown: 10}


class DiffView(QAbstractScrollArea):
    row_chosen = Signal(int)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.diff: FileDiff | None = None
        self._gutters: Gutters | None = None
        self.spans: list[list[list[Span]]] = [[], []]  # by side and line
        self.current = -1
        self.setFont(fixed_font(self.font()))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.row_px, self._character_px = self.fontMetrics().height() + 2, self.fontMetrics().horizontalAdvance("8")

    def show_diff(self, diff: FileDiff | None, gutters: Gutters | None) -> None:
        self.diff, self._gutters, self.spans, self.current = diff, gutters, [[], []], -1
        self._fit_scroll_bars()
        self.verticalScrollBar().setValue(0)
        self.viewport().update()

    def go_to(self, row: int) -> None:
        self.current, bar = row, self.verticalScrollBar()
        if not bar.value() <= row < bar.value() + bar.pageStep():
            bar.setValue(row - bar.pageStep() // 2)
        self.viewport().update()

    def top_of(self, row: int) -> int:
        return (row - self.verticalScrollBar().value() + 1) * self.row_px

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bars()
        if self.current >= 0:
            self.go_to(self.current)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (y := int(event.position().y())) >= self.row_px:
            self._choose(self.verticalScrollBar().value() + y // self.row_px - 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            self._choose(self.current + _STEPS[Qt.Key(event.key())])
        elif event.matches(QKeySequence.StandardKey.Copy) and self.current >= 0:
            QGuiApplication.clipboard().setText(self._text(self.current, 1) or self._text(self.current, 0))
        else:
            super().keyPressEvent(event)

    def _choose(self, row: int) -> None:
        if self.diff and self.diff.rows:
            self.go_to(min(max(row, 0), len(self.diff.rows) - 1))
            self.row_chosen.emit(self.current)

    def _text(self, row: int, side: int) -> str:
        assert self.diff
        lines, pair = self.diff.after_lines if side else self.diff.before_lines, self.diff.rows[row]
        number = pair.after if side else pair.before
        return lines[number - 1] if number and number <= len(lines) else ""

    @property
    def _margins_px(self) -> tuple[int, int]:
        """The right edges of the gutter and of the line numbers."""
        digits = len(str(len(self.diff.rows))) if self.diff else 0
        return 10 * self._character_px, (14 + digits) * self._character_px

    def _fit_scroll_bars(self) -> None:
        diff, page = self.diff, max(1, self.viewport().height() // self.row_px - 1)
        widest = min(_MAX_CHARACTERS, max(map(len, [*diff.before_lines, *diff.after_lines, ""]))) if diff else 0
        room_px = self.viewport().width() // 2 - self._margins_px[1]
        self.verticalScrollBar().setRange(0, max(0, len(diff.rows) - page) if diff else 0)
        self.verticalScrollBar().setPageStep(page)
        self.horizontalScrollBar().setRange(0, max(0, (widest + 2) * self._character_px - room_px))
        self.horizontalScrollBar().setPageStep(max(1, room_px))
        self.horizontalScrollBar().setSingleStep(4 * self._character_px)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.diff is None or self._gutters is None:
            return
        theme, bar, (gutter_px, code_px) = self._services.theme, self.verticalScrollBar(), self._margins_px
        half_px, height = self.viewport().width() // 2, self.viewport().height()
        with QPainter(self.viewport()) as painter:
            for side, title in enumerate((_("Before"), _("After"))):
                left = side * half_px
                painter.fillRect(QRectF(left, 0, code_px, height), QColor(theme.stripe))
                painter.setPen(QColor(theme.muted))
                painter.drawText(QRectF(left, 0, gutter_px - 4, self.row_px), _RIGHT, self._gutters.title)
                painter.drawText(
                    QRectF(left + code_px + 2, 0, half_px, self.row_px), Qt.AlignmentFlag.AlignVCenter, title
                )
                for row in range(bar.value(), min(len(self.diff.rows), bar.value() + bar.pageStep() + 1)):
                    self._paint_line(painter, row, side, QRectF(left, self.top_of(row), half_px, self.row_px))
            painter.fillRect(QRectF(half_px, 0, 1, height), QColor(theme.border))
            if self.current >= bar.value():
                painter.setPen(QColor(theme.accent))
                painter.drawRect(QRectF(0, self.top_of(self.current), 2 * half_px - 1, self.row_px - 1))

    def _paint_line(self, painter: QPainter, row: int, side: int, area: QRectF) -> None:
        assert self.diff and self._gutters
        theme, pair, (gutter_px, code_px) = self._services.theme, self.diff.rows[row], self._margins_px
        if (number := pair.after if side else pair.before) is None:
            painter.fillRect(area, QColor(theme.stripe))
            return
        tints = {Edit.REMOVED: theme.worse, Edit.ADDED: theme.better, Edit.EDITED: theme.heat, Edit.MOVED: theme.accent}
        if tint := tints.get(pair.edit):
            painter.fillRect(area.adjusted(gutter_px, 0, 0, 0), faded(tint, 0.08 if pair.edit is Edit.MOVED else 0.16))
        cell, gutter = (
            self._gutters.cell(self.diff, number, bool(side)),
            QRectF(area.left(), area.top(), gutter_px, area.height()),
        )
        painter.fillRect(gutter.adjusted(2, 1, -(gutter_px - 2) * (1 - (cell.bar or 0)), -1), faded(theme.heat, 0.6))
        painter.setPen(QColor(theme.muted if cell.is_muted else theme.text))
        painter.drawText(gutter.adjusted(0, 0, -4, 0), _RIGHT, cell.text)
        painter.setPen(QColor(theme.muted))
        painter.drawText(
            gutter.adjusted(gutter_px, 0, code_px - gutter_px - 2, 0), _RIGHT, f"{number} {_SIGNS.get(pair.edit, ' ')}"
        )
        painter.save()
        painter.setClipRect(area.adjusted(code_px, 0, -1, 0))
        painter.setPen(QColor(theme.text))
        self._laid_out(row, side, number).draw(
            painter, QPointF(area.left() + code_px + 2 - self.horizontalScrollBar().value(), area.top() + 1)
        )
        painter.restore()

    def _laid_out(self, row: int, side: int, number: int) -> QTextLayout:
        layout, option, formats = QTextLayout(self._text(row, side)[:_MAX_CHARACTERS], self.font()), QTextOption(), []
        for span in self.spans[side][number - 1] if number <= len(self.spans[side]) else ():
            formats.append(part := QTextLayout.FormatRange())
            part.start, part.length = span.start, span.length
            part.format.setForeground(QColor(getattr(self._services.theme, span.role)))
        option.setTabStopDistance(_TAB_WIDTH * self._character_px)
        layout.setTextOption(option)
        layout.setFormats(formats)
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        return layout
