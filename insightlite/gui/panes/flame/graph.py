"""Drawing a flame graph, and finding the box under the cursor."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from insightlite.gui.state.services import Services
from insightlite.gui.theme import faded
from insightlite.gui.widgets.labels import tooltip
from insightlite.model.code import Frame
from insightlite.output.charts.flame_layout import FlameBox
from insightlite.wording.palette import pipe_colour

_STRIP_PX, _MARGIN_PX, _LABELLED_FROM_PX = 5, 8, 24


class FlameGraph(QWidget):
    """A box is tinted by its main pipe; the strip under it has all its pipes."""

    chosen = Signal(object)  # a Frame

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.boxes: list[FlameBox] = []
        self.current: Frame | None = None
        self._row_px = self.fontMetrics().height() + _STRIP_PX + 9
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_boxes(self, boxes: list[FlameBox]) -> None:
        self.boxes = boxes
        self.setMinimumHeight((1 + max((box.depth for box in boxes), default=0)) * self._row_px)
        self.update()

    def area_of(self, box: FlameBox) -> QRectF:
        width = self.width() - 2 * _MARGIN_PX
        left, right = round(box.left * width), round((box.left + box.width) * width)
        return QRectF(_MARGIN_PX + left, box.depth * self._row_px, max(1, right - left - 1), self._row_px - 2)

    def box_at(self, point: QPointF) -> FlameBox | None:
        return next((box for box in self.boxes if self.area_of(box).contains(point)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics = self._services.theme, self.fontMetrics()
        with QPainter(self) as painter:
            for box in self.boxes:
                area = self.area_of(box)
                painter.fillRect(area, faded(pipe_colour(box.pipes[0][0]), 0.35))
                left = area.left()
                for pipe, part in box.pipes:
                    strip = QRectF(left, area.bottom() - _STRIP_PX, part * area.width(), _STRIP_PX)
                    painter.fillRect(strip, QColor(pipe_colour(pipe)))
                    left = strip.right()
                if area.width() >= _LABELLED_FROM_PX:
                    text = metrics.elidedText(box.label, Qt.TextElideMode.ElideRight, int(area.width()) - 6)
                    painter.setPen(QColor(theme.text))
                    painter.drawText(area.adjusted(4, 0, 0, -_STRIP_PX), Qt.AlignmentFlag.AlignVCenter, text)
                if box.frame and box.frame == self.current:
                    painter.setPen(QPen(QColor(theme.accent), 2))
                    painter.drawRect(area.adjusted(1, 1, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (box := self.box_at(event.position())) and box.frame:
            self.chosen.emit(box.frame)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Up and Down step through the lines, and Enter goes to one."""
        frames = list(dict.fromkeys(box.frame for box in self.boxes if box.frame))
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()))
        if step and frames:
            self.current = frames[(frames.index(self.current) + step) % len(frames) if self.current in frames else 0]
            self.update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current:
            self.chosen.emit(self.current)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            box = self.box_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(box.tip if box else ""), self)
            return True
        return super().event(event)
