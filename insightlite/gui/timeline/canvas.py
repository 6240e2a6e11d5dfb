"""The one graphics item of the timeline. It paints the visible rows only, in pixels."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPaintEngine, QPainter, QPen, QPolygonF, QStaticText

from insightlite.analysis.pixels import Scale
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.theme import faded
from insightlite.gui.timeline.lane_painter import LanePainter, Style, class_colour
from insightlite.gui.timeline.rows import Row, RowLayout
from insightlite.gui.widgets.labels import resized
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.model.timeline import EventClass, Track
from insightlite.output import numbers
from insightlite.support.i18n import _

_INDENT_PX = 18
_RIGHT_MARGIN_PX = 2
_MAX_NAMES_PX = 220
_MAX_DENSITY = 4
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Canvas(pg.GraphicsObject):
    """Scene coordinates are the view's pixels: names on the left, the axis on top, events in the rest."""

    def __init__(self, state: ProfileState, services: Services, font: QFont) -> None:
        super().__init__()
        assert state.profile.timeline
        self.state, self.timeline, self._services = state, state.profile.timeline, services
        self._font, self._label_font = font, resized(font, 0.9)
        self._metrics = QFontMetrics(font)
        self._lanes = LanePainter(self.timeline, self._label_font)
        self.line_px = self._metrics.height() + 6
        self.axis_px = self._metrics.height() + 8
        names = {part.name for part in self.timeline.groups} | {lane.name for lane in self.timeline.lanes}
        self.names_px = min(
            _MAX_NAMES_PX, max(map(self._metrics.horizontalAdvance, [*names, "CACHEMISS"])) + _INDENT_PX + 8
        )
        self._names: dict[str, QStaticText] = {}
        self.hovered: tuple[Track, int] | None = None
        self.dragged: Selection | None = None
        self.grid_ps: list[int] = []
        self.unit_text = ""
        self.arrange(1, 1)

    def arrange(self, width: int, height: int) -> None:
        self.prepareGeometryChange()
        self._bounds = QRectF(0, 0, width, height)
        self.plot = QRectF(
            self.names_px, self.axis_px, max(1, width - self.names_px - _RIGHT_MARGIN_PX), max(1, height - self.axis_px)
        )
        self.rows = RowLayout(self.timeline, self.state.viewpoint.collapsed, self.line_px, int(self.plot.height()))
        # Far enough for a heading, not half a core, to lie at the top.
        least = max(0, self.rows.height - int(self.plot.height()))
        self.max_scroll_px = next((row.top for row in self.rows.headings if row.top >= least), least)
        busiest = self.rows.find(self.timeline.busiest_group, None)
        self._first_scroll_px = busiest.top if busiest else 0

    @property
    def scroll_px(self) -> int:
        wanted = self.state.viewpoint.scroll_px
        return max(0, min(self._first_scroll_px if wanted is None else wanted, self.max_scroll_px))

    def time_scale(self, density: int = 1) -> Scale:
        viewpoint = self.state.viewpoint
        return Scale(viewpoint.from_ps, viewpoint.to_ps, int(self.plot.width()) * density)

    def content_y(self, y: float) -> float:
        return y - self.axis_px + self.scroll_px

    def row_area(self, row: Row) -> QRectF:
        return QRectF(self.plot.left(), self.axis_px + row.top - self.scroll_px, self.plot.width(), row.height)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_options: Any) -> None:
        theme, scroll = self._services.theme, self.scroll_px
        as_shapes = painter.paintEngine().type() == QPaintEngine.Type.SVG
        density = max(1, min(_MAX_DENSITY, round(painter.deviceTransform().m11())))
        style = Style(self.time_scale(density), density, theme, self.state.highlight)
        visible = [(row, self.row_area(row)) for row in self.rows.between(scroll, scroll + self.plot.height())]

        painter.setFont(self._font)
        for row, area in visible:
            self._paint_heading(painter, row, area) if row.lane is None else self._paint_name(painter, row.lane, area)
        self._paint_grid(painter, visible[-1][1].bottom() if visible else 0)
        painter.setFont(self._label_font)
        for row, area in visible:
            if row.lane is None:
                self._paint_span(painter, row.group, area)
            else:
                self._lanes.paint(painter, row.lane, area, style, as_shapes)
        if self.state.diagnosis and self.state.diagnosis.path and self._services.shows_path:
            self._lanes.paint_path(painter, self.state.diagnosis.path, visible, style, as_shapes)
        self._paint_selection(painter, visible)
        self._paint_idleness(painter, visible)
        self._paint_outline(painter, visible, self.hovered, QPen(faded(theme.text, 0.7), 1))
        self._paint_outline(painter, visible, self.state.picked, QPen(QColor(theme.text), 2))

        # The axis's background goes last, over whatever is scrolled half under it.
        painter.fillRect(QRectF(0, 0, self._bounds.width(), self.axis_px), QColor(theme.surface))
        painter.fillRect(QRectF(0, self.axis_px - 1, self._bounds.width(), 1), QColor(theme.border))
        painter.setFont(self._font)
        painter.setPen(QColor(theme.accent if self.state.profile.clock else theme.muted))
        painter.drawText(QRectF(8, 0, self.names_px - 8, self.axis_px), _LEFT, self.unit_text)

    def _paint_heading(self, painter: QPainter, row: Row, area: QRectF) -> None:
        theme, group = self._services.theme, self.timeline.groups[row.group]
        painter.fillRect(QRectF(0, area.top(), self._bounds.width(), area.height()), QColor(theme.chrome))
        is_collapsed = row.group in self.state.viewpoint.collapsed
        corners = ((-2, -4), (3, 0), (-2, 4)) if is_collapsed else ((-4, -2), (4, -2), (0, 3))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.muted))
        painter.drawPolygon(QPolygonF([QPointF(9 + x, area.center().y() + y) for x, y in corners]))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self._paint_text(painter, group.name, area, theme.muted if group.is_stub else theme.text)

    def _paint_name(self, painter: QPainter, index: int, area: QRectF) -> None:
        theme, lane = self._services.theme, self.timeline.lanes[index]
        painter.fillRect(QRectF(0, area.bottom() - 1, self._bounds.width(), 1), QColor(theme.chrome))
        colour = class_colour(EventClass.WORK if lane.instructions else EventClass.NOTE, lane.name, theme)
        painter.fillRect(QRectF(7, area.center().y() - 5, 4, 10), QColor(colour))
        self._paint_text(painter, lane.name, area, theme.text if lane.instructions else theme.muted)

    def _paint_text(self, painter: QPainter, name: str, area: QRectF, colour: str) -> None:
        if name not in self._names:
            shown = self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, self.names_px - _INDENT_PX - 2)
            self._names[name] = QStaticText(shown)
            self._names[name].setTextFormat(Qt.TextFormat.PlainText)
        painter.setPen(faded(colour, 1))
        painter.drawStaticText(_INDENT_PX, round(area.center().y() - self._metrics.height() / 2), self._names[name])

    def _paint_grid(self, painter: QPainter, bottom: float) -> None:
        scale, left = self.time_scale(), self.plot.left()
        painter.setPen(QPen(faded(self._services.theme.border, 0.6), 1))
        xs = [left - 1, *(left + round(scale.x_of(time_ps)) for time_ps in self.grid_ps)]
        painter.drawLines([QLineF(x, self.axis_px, x, bottom) for x in xs])

    def _paint_span(self, painter: QPainter, group: int, area: QRectF) -> None:
        """A heading says how long its core ran, and a collapsed one shows when."""
        theme, span = self._services.theme, self.timeline.group_spans_ps.get(group)
        if span is None:
            return
        if group in self.state.viewpoint.collapsed and (bar := self._clipped(area, *span)):
            painter.fillRect(bar.adjusted(0, 3, 0, -3), faded(theme.wait, 0.6))
        text = _("{span}, start-up code only") if self.timeline.groups[group].is_stub else "{span}"
        painter.setPen(QColor(theme.muted))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(area.adjusted(0, 0, -4, 0), right, text.format(span=numbers.duration(span[1] - span[0])))

    def _paint_selection(self, painter: QPainter, visible: list[tuple[Row, QRectF]]) -> None:
        selection, accent = self.dragged or self.state.selection, self._services.theme.accent
        if selection == EVERYTHING:
            return
        blocks: list[QRectF] = []
        gap: list[Row] = []
        for row, area in visible:
            if any(map(selection.has_lane, self.rows.lanes_of(row))):
                if blocks and not any(map(self.rows.lanes_of, gap)):
                    blocks[-1] = blocks[-1].united(area)  # across an open core's heading too
                else:
                    blocks.append(area)
                gap = []
            else:
                gap.append(row)
        painter.setPen(QPen(QColor(accent), 2, j=Qt.PenJoinStyle.MiterJoin))
        painter.setBrush(faded(accent, 0.14))
        for block in blocks:
            painter.fillRect(QRectF(0, block.top(), self.names_px, block.height()), faded(accent, 0.16))
            if box := self._clipped(block, selection.from_ps, selection.to_ps):
                painter.drawRect(box)

    def _paint_idleness(self, painter: QPainter, visible: list[tuple[Row, QRectF]]) -> None:
        if (idle := self.state.idleness) is None:
            return
        for row, area in visible:
            if row.lane == idle.lane and (box := self._clipped(area, idle.from_ps, idle.to_ps)):
                painter.setPen(QPen(QColor(self._services.theme.accent), 2, Qt.PenStyle.DashLine))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(box.adjusted(0, 1, 0, -2))
        for cause in idle.causes:
            if cause.row is not None:
                self._paint_outline(
                    painter, visible, self.timeline.locate(cause.row), QPen(QColor(self._services.theme.accent), 2)
                )

    def _paint_outline(
        self, painter: QPainter, visible: list[tuple[Row, QRectF]], event: tuple[Track, int] | None, pen: QPen
    ) -> None:
        """The whole of an event, also where others cover it."""
        if event is None:
            return
        track, index = event
        for row, area in visible:
            if row.lane == track.lane and (
                box := self._clipped(area, int(track.start_ps[index]), int(track.end_ps[index]))
            ):
                painter.setPen(pen)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(box.adjusted(0, 1, 0, -2))

    def _clipped(self, area: QRectF, from_ps: int, to_ps: int) -> QRectF | None:
        scale = self.time_scale()
        if to_ps < scale.from_ps or from_ps > scale.to_ps:
            return None
        left, right = (round(scale.x_of(max(from_ps, scale.from_ps))), round(scale.x_of(min(to_ps, scale.to_ps))))
        return QRectF(area.left() + left, area.top(), max(1, right - left), area.height())
