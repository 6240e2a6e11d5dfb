"""What lies behind and beside the events: headings, lane names and the grid."""

from itertools import groupby

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen, QPolygonF, QStaticText

from insightlite.gui.panes.timeline.canvas import INDENT_PX, Canvas, Placed
from insightlite.gui.panes.timeline.lane_painter import class_colour
from insightlite.gui.panes.timeline.rows import Row
from insightlite.gui.panes.timeline.sections import Section
from insightlite.gui.theme import faded
from insightlite.gui.widgets.labels import bounded
from insightlite.model.timeline import EventClass
from insightlite.support.i18n import _
from insightlite.wording import phrases

HANDLE_PX = 16  # at the right of a lane's name: it spreads the lane over sub-rows
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


class TitlePainter:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._texts: dict[str, QStaticText] = {}
        self._thin_texts: dict[str, QStaticText] = {}

    def paint(self, painter: QPainter, placed: Placed) -> None:
        canvas = self._canvas
        if not placed:
            return
        painter.setFont(canvas.font)
        for row, area in placed:
            self._paint_heading(painter, row, area) if row.is_heading else self._paint_name(painter, row, area)
        self._name_thin_rows(painter, placed)
        scale, left = canvas.time_scale(), canvas.plot.left()
        painter.setPen(QPen(faded(canvas.services.theme.border, 0.6), 1))
        xs = [left - 1, *(left + round(scale.x_of(time_ps)) for time_ps in canvas.grid_ps)]
        painter.drawLines([QLineF(x, placed[0][1].top(), x, placed[-1][1].bottom()) for x in xs])

    def paint_spans(self, painter: QPainter, placed: Placed) -> None:
        """A heading says how long its core ran. It goes over the activity of a collapsed one."""
        canvas, theme = self._canvas, self._canvas.services.theme
        painter.setFont(canvas.label_font)
        for row, area in placed:
            if row.is_heading and row.section and row.height >= canvas.line_px and (text := self._span(row.section)):
                label = QRectF(area).adjusted(0, 2, 0, -2)
                label.setLeft(area.right() - painter.fontMetrics().horizontalAdvance(text) - 8)
                painter.fillRect(label, faded(theme.chrome, 0.85))
                painter.setPen(faded(theme.worse if self._is_odd(row.section) else theme.muted, 1))
                painter.drawText(area.adjusted(0, 0, -4, 0), _RIGHT, text)

    def _span(self, section: Section) -> str:
        timeline = self._canvas.timeline
        if section.group not in timeline.group_spans_ps:
            return ""
        core, span = timeline.groups[section.group], phrases.spans_text(timeline, section.folded or [section.group])
        if core.is_stub:
            return _("{span}, start-up code only").format(span=span)
        if self._is_odd(section):
            return _("unlike the others, {span}").format(span=span)
        scale = self._canvas.time_scale()
        ends_px = scale.x_of(timeline.group_spans_ps[section.group][1])
        would_hide_work = ends_px > scale.width_px - self._canvas.metrics.horizontalAdvance(span)
        return "" if would_hide_work and self._canvas.rows.is_collapsed(section) else span

    def _is_odd(self, section: Section) -> bool:
        likeness = self._canvas.viewpoint.likeness
        return likeness is not None and section.group in likeness.odd

    def _paint_heading(self, painter: QPainter, row: Row, area: QRectF) -> None:
        canvas, theme, section = self._canvas, self._canvas.services.theme, row.section
        assert section
        painter.fillRect(QRectF(0, area.top(), area.right() + 2, area.height()), faded(theme.chrome, 1))
        is_stub = section.group is not None and canvas.timeline.groups[section.group].is_stub
        colour = theme.muted if is_stub else theme.worse if self._is_odd(section) else theme.text
        if row.height >= canvas.line_px:
            self._paint_triangle(painter, QPointF(9, area.center().y()), not canvas.rows.is_collapsed(section))
            self._paint_text(painter, row.title, area, colour)

    def _name_thin_rows(self, painter: QPainter, placed: Placed) -> None:
        """As many as there is room for, each with a tick at its row."""
        canvas, theme = self._canvas, self._canvas.services.theme
        painter.setFont(canvas.small_font)
        painter.setPen(faded(theme.muted, 1))
        height_px = QFontMetrics(canvas.small_font).height() - 2
        for is_thin, run in groupby(placed, lambda each: each[0].height < canvas.line_px):
            rows = list(run) if is_thin else []
            free_y = -1e9
            for row, area in rows:
                is_cut = row.is_heading and area.top() + height_px > rows[-1][1].bottom() + 2
                if not row.is_heading or (area.top() >= free_y and not is_cut):
                    label = QRectF(INDENT_PX, area.top(), canvas.names_px - INDENT_PX, max(height_px, row.height))
                    painter.drawStaticText(
                        QPointF(INDENT_PX, label.center().y() - height_px / 2 - 1), self._thin(row.title)
                    )
                    free_y = label.bottom()
                    if row.height < height_px:
                        painter.fillRect(QRectF(area.left() - 6, area.top() + 1, 5, 1), faded(theme.muted, 1))

    def _thin(self, title: str) -> QStaticText:
        if title not in self._thin_texts:
            self._thin_texts[title] = self._laid_out(title, QFontMetrics(self._canvas.small_font))
        return self._thin_texts[title]

    def _laid_out(self, name: str, metrics: QFontMetrics) -> QStaticText:
        room_px = self._canvas.names_px - INDENT_PX - 2
        text = QStaticText(metrics.elidedText(bounded(name), Qt.TextElideMode.ElideMiddle, room_px))
        text.setTextFormat(Qt.TextFormat.PlainText)
        return text

    def _paint_name(self, painter: QPainter, row: Row, area: QRectF) -> None:
        canvas, theme = self._canvas, self._canvas.services.theme
        if not row.is_first:
            return
        painter.fillRect(QRectF(0, area.top() - 1, area.right() + 2, 1), faded(theme.chrome, 1))
        if row.height < canvas.line_px:
            return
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
            self._texts[name] = self._laid_out(name, metrics)
        painter.setPen(faded(colour, 1))
        painter.drawStaticText(INDENT_PX, round(area.center().y() - metrics.height() / 2), self._texts[name])
