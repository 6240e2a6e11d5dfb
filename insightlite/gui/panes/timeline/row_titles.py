"""What lies behind and beside the events: headings, lane names and the grid."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF, QStaticText

from insightlite.gui.panes.timeline.canvas import INDENT_PX, Canvas, Placed
from insightlite.gui.panes.timeline.lane_painter import class_colour
from insightlite.gui.panes.timeline.rows import Row
from insightlite.gui.theme import faded
from insightlite.model.timeline import EventClass
from insightlite.support.i18n import _
from insightlite.wording import numbers

HANDLE_PX = 16  # at the right of a lane's name: it spreads the lane over sub-rows
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


class TitlePainter:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._texts: dict[str, QStaticText] = {}

    def paint(self, painter: QPainter, placed: Placed) -> None:
        canvas = self._canvas
        if not placed:
            return
        painter.setFont(canvas.font)
        for row, area in placed:
            self._paint_heading(painter, row, area) if row.is_heading else self._paint_name(painter, row, area)
        scale, left = canvas.time_scale(), canvas.plot.left()
        painter.setPen(QPen(faded(canvas.services.theme.border, 0.6), 1))
        xs = [left - 1, *(left + round(scale.x_of(time_ps)) for time_ps in canvas.grid_ps)]
        painter.drawLines([QLineF(x, placed[0][1].top(), x, placed[-1][1].bottom()) for x in xs])
        painter.setFont(canvas.label_font)
        for row, area in placed:
            if row.is_heading and row.section and row.section.group is not None:
                self._paint_span(painter, row.section.group, area)

    def _paint_heading(self, painter: QPainter, row: Row, area: QRectF) -> None:
        canvas, theme = self._canvas, self._canvas.services.theme
        painter.fillRect(QRectF(0, area.top(), area.right() + 2, area.height()), faded(theme.chrome, 1))
        self._paint_triangle(painter, QPointF(9, area.center().y()), row.title not in canvas.viewpoint.collapsed)
        is_stub = row.section and row.section.group is not None and canvas.timeline.groups[row.section.group].is_stub
        self._paint_text(painter, row.title, area, theme.muted if is_stub else theme.text)

    def _paint_name(self, painter: QPainter, row: Row, area: QRectF) -> None:
        canvas, theme = self._canvas, self._canvas.services.theme
        if not row.is_first:
            return
        painter.fillRect(QRectF(0, area.top() - 1, area.right() + 2, 1), faded(theme.chrome, 1))
        if row.lane is None:
            self._paint_text(painter, row.title, area, theme.muted)
            return
        lane = canvas.timeline.lanes[row.lane]
        colour = class_colour(EventClass.WORK if lane.instructions else EventClass.NOTE, lane.name, theme)
        painter.fillRect(QRectF(7, area.center().y() - 5, 4, 10), faded(colour, 1))
        self._paint_text(painter, row.title, area, theme.text if lane.instructions else theme.muted)
        is_expanded = (
            bool(canvas.viewpoint.options.expanded)
            and canvas.timeline.lane_name(row.lane) in canvas.viewpoint.options.expanded
        )
        if row.section and (is_expanded or row.lane == canvas.hovered_name):
            self._paint_triangle(painter, QPointF(canvas.names_px - HANDLE_PX / 2 - 1, area.center().y()), is_expanded)

    def _paint_triangle(self, painter: QPainter, centre: QPointF, is_open: bool) -> None:
        corners = ((-4, -2), (4, -2), (0, 3)) if is_open else ((-2, -4), (3, 0), (-2, 4))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(self._canvas.services.theme.muted, 1))
        painter.drawPolygon(QPolygonF([centre + QPointF(x, y) for x, y in corners]))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _paint_text(self, painter: QPainter, name: str, area: QRectF, colour: str) -> None:
        metrics = self._canvas.metrics
        if name not in self._texts:
            room_px = self._canvas.names_px - INDENT_PX - 2
            self._texts[name] = QStaticText(metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room_px))
            self._texts[name].setTextFormat(Qt.TextFormat.PlainText)
        painter.setPen(faded(colour, 1))
        painter.drawStaticText(INDENT_PX, round(area.center().y() - metrics.height() / 2), self._texts[name])

    def _paint_span(self, painter: QPainter, group: int, area: QRectF) -> None:
        """A heading says how long its core ran, and a collapsed one shows when."""
        canvas, theme, core = self._canvas, self._canvas.services.theme, self._canvas.timeline.groups[group]
        if (span := canvas.timeline.group_spans_ps.get(group)) is None:
            return
        if core.name in canvas.viewpoint.collapsed and (bar := canvas.clipped(area, *span)):
            painter.fillRect(bar.adjusted(0, 3, 0, -3), faded(theme.wait, 0.6))
        text = _("{span}, start-up code only") if core.is_stub else "{span}"
        painter.setPen(faded(theme.muted, 1))
        painter.drawText(area.adjusted(0, 0, -4, 0), _RIGHT, text.format(span=numbers.duration(span[1] - span[0])))
