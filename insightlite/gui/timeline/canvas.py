"""The one graphics item of the timeline: its geometry, and the order in which it is painted."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPaintEngine, QPainter

from insightlite.analysis.pixels import Scale
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.timeline import marks
from insightlite.gui.timeline.colouring import site_colours
from insightlite.gui.timeline.lane_painter import LanePainter, Style
from insightlite.gui.timeline.row_titles import INDENT_PX, TitlePainter
from insightlite.gui.timeline.rows import Row, RowLayout
from insightlite.gui.widgets.labels import resized
from insightlite.model.selection import Selection
from insightlite.model.timeline import Track

_RIGHT_MARGIN_PX = 2
_MAX_NAMES_PX = 220
_MAX_DENSITY = 4

Placed = list[tuple[Row, QRectF]]


class Canvas(pg.GraphicsObject):
    """Scene coordinates are the view's pixels: names on the left, the axis on top, events in the rest."""

    def __init__(self, state: ProfileState, services: Services, font: QFont) -> None:
        super().__init__()
        assert state.profile.timeline
        self.state, self.timeline, self.services, self.viewpoint = (
            state,
            state.profile.timeline,
            services,
            state.viewpoint,
        )
        self.font, self.label_font, self.metrics = font, resized(font, 0.9), QFontMetrics(font)
        self._lanes = LanePainter(self.timeline, self.label_font)
        self.line_px, self.axis_px = self.metrics.height() + 6, self.metrics.height() + 8
        names = {part.name for part in self.timeline.groups} | {part.name for part in self.timeline.lanes}
        names |= {series.name for series in self.timeline.series}
        self.names_px = min(
            _MAX_NAMES_PX, max(map(self.metrics.horizontalAdvance, [*names, "CACHEMISS"])) + INDENT_PX + 20
        )
        self._titles = TitlePainter(self)
        self._colours: tuple[object, Any] = None, None
        self.hovered: tuple[Track, int] | None = None
        self.hovered_name: int | None = None  # the lane whose name the cursor is on
        self.dragged: Selection | None = None
        self.grid_ps: list[int] = []
        self.unit_text = ""
        self.drawn_arrows = 0
        self.arrange(1, 1)

    def arrange(self, width: int, height: int) -> None:
        self.prepareGeometryChange()
        self._bounds = QRectF(0, 0, width, height)
        self.plot = QRectF(
            self.names_px, self.axis_px, max(1, width - self.names_px - _RIGHT_MARGIN_PX), max(1, height - self.axis_px)
        )
        self.rows = rows = RowLayout(self.timeline, self.viewpoint, self.line_px, int(self.plot.height()))
        # Far enough for a heading, not half a core, to lie at the top.
        least, tops = max(0, rows.height - int(self.plot.height())), [row.top - rows.pinned_px for row in rows.headings]
        self.max_scroll_px = next((top for top in tops if top >= least), least)
        is_busiest = (
            row.section is not None and row.section.group == self.timeline.busiest_group for row in rows.headings
        )
        self._first_scroll_px = next((top for top, is_it in zip(tops, is_busiest, strict=True) if is_it), 0)

    @property
    def scroll_px(self) -> int:
        wanted = self.viewpoint.scroll_px
        return max(0, min(self._first_scroll_px if wanted is None else wanted, self.max_scroll_px))

    def time_scale(self, density: int = 1) -> Scale:
        return Scale(self.viewpoint.from_ps, self.viewpoint.to_ps, int(self.plot.width()) * density)

    def content_y(self, y: float) -> float:
        y -= self.axis_px
        return y if 0 <= y < self.rows.pinned_px else y + self.scroll_px

    def row_area(self, row: Row) -> QRectF:
        top = self.axis_px + row.top - (self.scroll_px if row.section else 0)
        return QRectF(self.plot.left(), top, self.plot.width(), row.height)

    def scrolled_rows(self) -> list[Row]:
        return self.rows.between(self.scroll_px + self.rows.pinned_px, self.scroll_px + self.plot.height())

    def clipped(self, area: QRectF, from_ps: int, to_ps: int) -> QRectF | None:
        """The part of a row that a time range takes."""
        scale = self.time_scale()
        if to_ps < scale.from_ps or from_ps > scale.to_ps:
            return None
        left, right = round(scale.x_of(max(from_ps, scale.from_ps))), round(scale.x_of(min(to_ps, scale.to_ps)))
        return QRectF(area.left() + left, area.top(), max(1, right - left), area.height())

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_options: Any) -> None:
        theme, width = self.services.theme, self._bounds.width()
        density = max(1, min(_MAX_DENSITY, round(painter.deviceTransform().m11())))
        style = Style(self.time_scale(density), density, theme, self.state.highlight, self._site_colours())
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
        for row, area in placed:
            if row.series:
                self._lanes.paint_series(painter, row.series, area, style)
            elif row.lane is not None:
                self._lanes.paint(painter, row, area, style, as_shapes)
        if diagnosis and diagnosis.path and self.services.shows_path:
            self._lanes.paint_path(painter, diagnosis.path, placed, style, as_shapes)
        marks.paint_selection(painter, self, placed)
        marks.paint_outlines(painter, self, placed)

    def _site_colours(self) -> Any:
        key = self.viewpoint.options.colour_by, self.state.attribution
        if key != self._colours[0]:
            self._colours = key, site_colours(self.timeline, *key)
        return self._colours[1]
