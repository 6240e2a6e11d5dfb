"""The whole run as a thin strip. Dragging its frame moves the view; dragging beside the frame makes a new one."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from insightlite.analysis.drawing.pixels import Scale, occupancy
from insightlite.gui.panes.timeline.canvas import Canvas
from insightlite.gui.panes.timeline.track_picture import Strip, levels_of
from insightlite.gui.panes.timeline.view import TimelineView
from insightlite.gui.state.services import Services
from insightlite.gui.theme import faded
from insightlite.gui.widgets.labels import resized, tooltip
from insightlite.model.timeline import EventClass
from insightlite.support.i18n import _
from insightlite.wording.palette import pipe_colour

_LANES = 4
_MIN_FRAME_PX = 6


class Overview(QWidget):
    def __init__(self, view: TimelineView, services: Services) -> None:
        super().__init__()
        self._view, self._services = view, services
        self._strips: tuple[object, list[Strip]] = None, []
        self._pressed_ps = 0
        self._grip_ps: int | None = None  # where in the frame it is held
        self.setFixedHeight(self.fontMetrics().height() + 2)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip(_("The busiest core's whole run. Drag the frame to pan, or drag beside it to zoom.")))
        view.moved.connect(self.update)

    def _scale(self, canvas: Canvas) -> Scale:
        first, last = canvas.timeline.extent_ps
        return Scale(first, max(last, first + 1), int(canvas.plot.width()))

    def frame(self, canvas: Canvas) -> QRectF:
        left, right = (
            canvas.plot.left() + self._scale(canvas).x_of(t) for t in (canvas.viewpoint.from_ps, canvas.viewpoint.to_ps)
        )
        spare = max(0, _MIN_FRAME_PX - (right - left)) / 2
        return QRectF(left - spare, 1, right - left + 2 * spare, self.height() - 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (canvas := self._view.canvas) is None:
            return
        theme, scale, timeline = self._services.theme, self._scale(canvas), canvas.timeline
        if self._strips[0] != (id(canvas), scale):
            lanes = timeline.lanes_of_group[timeline.busiest_group]
            tracks = [track for lane in lanes if (track := timeline.tracks[lane].get(EventClass.WORK))]
            busiest = [tracks[index] for index in sorted(np.argsort([-track.union_ps for track in tracks])[:_LANES])]
            strips = [Strip(levels_of(occupancy(t, scale)), pipe_colour(timeline.lanes[t.lane].name)) for t in busiest]
            self._strips = (id(canvas), scale), strips
        area, frame = QRectF(canvas.plot.left(), 2, canvas.plot.width(), self.height() - 4), self.frame(canvas)
        with QPainter(self) as painter:
            painter.setFont(resized(self.font(), 0.9))
            painter.setPen(QColor(theme.muted))
            painter.drawText(
                QRectF(8, 0, canvas.names_px, self.height()), Qt.AlignmentFlag.AlignVCenter, _("Whole run")
            )
            for index, strip in enumerate(self._strips[1]):
                height = area.height() / len(self._strips[1])
                strip.draw(
                    painter, QRectF(area.left(), area.top() + index * height, area.width(), height), as_shapes=False
                )
            for left, right in ((area.left(), frame.left()), (frame.right(), area.right())):
                painter.fillRect(QRectF(left, 0, max(0, right - left), self.height()), faded(theme.surface, 0.3))
            is_zoomed = frame.width() < 0.95 * area.width()
            painter.setPen(QPen(QColor(theme.accent if is_zoomed else theme.border), 1 + is_zoomed))
            painter.drawRect(frame)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if canvas := self._view.canvas:
            canvas.viewpoint.remember_range()
            frame, self._pressed_ps = self.frame(canvas), self._time_at(canvas, event)
            is_gripped = (
                frame.left() <= event.position().x() <= frame.right() and frame.width() < 0.95 * canvas.plot.width()
            )
            self._grip_ps = self._pressed_ps - canvas.viewpoint.from_ps if is_gripped else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if canvas := self._view.canvas:
            time_ps, length = self._time_at(canvas, event), canvas.viewpoint.to_ps - canvas.viewpoint.from_ps
            if self._grip_ps is not None:
                self._view.show_range(time_ps - self._grip_ps, time_ps - self._grip_ps + length)
            elif abs(time_ps - self._pressed_ps) > 3 * self._scale(canvas).ps_per_px:
                self._view.show_range(*sorted((time_ps, self._pressed_ps)))
            else:  # a click centres the view
                self._view.show_range(time_ps - length / 2, time_ps + length / 2)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def _time_at(self, canvas: Canvas, event: QMouseEvent) -> int:
        return self._scale(canvas).time_at(event.position().x() - canvas.plot.left())
