"""The one graphics item of the timeline, and the order in which it is painted."""

from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPaintEngine, QPainter

from insightlite.gui.panes.timeline import marks
from insightlite.gui.panes.timeline.activity import paint_activity
from insightlite.gui.panes.timeline.canvas import Canvas, Placed
from insightlite.gui.panes.timeline.colouring import site_colours
from insightlite.gui.panes.timeline.lane_painter import LanePainter, Style
from insightlite.gui.panes.timeline.row_titles import TitlePainter
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services

_MAX_DENSITY = 4


class PaintedCanvas(Canvas):
    def __init__(self, state: ProfileState, services: Services, font: QFont) -> None:
        super().__init__(state, services, font)
        self._lanes, self._titles = LanePainter(state.profile, self.label_font), TitlePainter(self)
        self._colours: tuple[object, Any] = None, None

    def paint(self, painter: QPainter, *_options: Any) -> None:
        theme, width = self.services.theme, self._bounds.width()
        density = max(1, min(_MAX_DENSITY, round(painter.deviceTransform().m11())))
        style = Style(self.time_scale(density), density, theme, self.state.highlighter.current, self._site_colours())
        scrolled, pinned = (
            [(row, self.row_area(row)) for row in rows] for rows in (self.scrolled_rows(), self.rows.pinned)
        )
        self._paint_rows(painter, scrolled, style)
        if pinned:
            painter.fillRect(QRectF(0, self.axis_px, width, self.rows.pinned_px), QColor(theme.stripe))
            self._paint_rows(painter, pinned, style)
            painter.fillRect(QRectF(0, self.axis_px + self.rows.pinned_px - 1, width, 2), QColor(theme.muted))
        self.drawn_arrows = marks.paint_arrows(painter, self, pinned + scrolled)
        marks.paint_markers(painter, self)
        marks.paint_ruler(painter, self, pinned + scrolled)
        # The axis's background goes last, over whatever is scrolled half under it.
        painter.fillRect(QRectF(0, 0, width, self.axis_px), QColor(theme.surface))
        painter.fillRect(QRectF(0, self.axis_px - 1, width, 1), QColor(theme.border))
        painter.setFont(self.font)
        painter.setPen(QColor(theme.accent if self.state.profile.clock else theme.muted))
        painter.drawText(QRectF(8, 0, self.names_px - 8, self.axis_px), Qt.AlignmentFlag.AlignVCenter, self.unit_text)

    def _paint_rows(self, painter: QPainter, placed: Placed, style: Style) -> None:
        as_shapes, diagnosis = painter.paintEngine().type() == QPaintEngine.Type.SVG, self.state.diagnosis
        self._titles.paint(painter, placed)
        painter.setFont(self.label_font)
        collapsed = []
        for row, area in placed:
            if row.series:
                self._lanes.paint_series(painter, row.series, area, style)
            elif row.lane is not None:
                self._lanes.paint(painter, row, area, style, as_shapes)
            elif row.section and row.section.group is not None and self.rows.is_collapsed(row.section):
                drawn = set(self.timeline.lanes_of_group[row.section.group])
                collapsed.append(([lane for lane in row.section.lanes if lane in drawn], area))
        paint_activity(painter, self.timeline, collapsed, style.scale, as_shapes)
        if diagnosis and diagnosis.path and self.services.shows_path:
            of_lanes = [(self.rows.lanes_of(row) if row.is_first else [], area) for row, area in placed]
            self._lanes.paint_path(painter, diagnosis.path, of_lanes, style, as_shapes)
        self._titles.paint_spans(painter, placed)
        marks.paint_selection(painter, self, placed)
        marks.paint_outlines(painter, self, placed)

    def _site_colours(self) -> Any:
        key = self.viewpoint.options.colour_by, self.state.attribution
        if key != self._colours[0]:
            self._colours = key, site_colours(self.timeline, *key)
        return self._colours[1]
