"""Where everything lies in the timeline, and what the cursor is on."""

import heapq

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontInfo, QFontMetrics

from insightlite.analysis.drawing.pixels import Scale
from insightlite.gui.panes.timeline.rows import Row, RowLayout
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import bounded, resized
from insightlite.model.selection import Selection
from insightlite.model.timeline import Track

_RIGHT_MARGIN_PX = 2
_MAX_NAMES_PX, _LEAST_LETTERS, _NAMES_MEASURED = 220, 7, 200
_FILL_ANY_SCREEN = 2000  # rows, whose heights then do not depend on the room
INDENT_PX = 18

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
        self.small_font = resized(font, 0.75)
        # A Chinese font's height has much room in it already.
        self.line_px = max(self.metrics.height() + 2, QFontInfo(font).pixelSize() + 7)
        self.axis_px = self.line_px + 3
        names = {part.name for part in self.timeline.groups} | {part.name for part in self.timeline.lanes}
        names |= {series.name for series in self.timeline.series}
        longest = [*map(bounded, heapq.nlargest(_NAMES_MEASURED, names, key=len)), "M" * _LEAST_LETTERS]
        self.names_px = min(_MAX_NAMES_PX, max(map(self.metrics.horizontalAdvance, longest)) + INDENT_PX + 20)
        self.hovered: tuple[Track, int] | None = None
        self.hovered_name: int | None = None  # the lane whose name the cursor is on
        self.dragged: Selection | None = None
        self.grid_ps: list[int] = []
        self.unit_text = ""
        self.drawn_arrows = 0
        self._bounds = self.plot = QRectF()  # the view arranges it before anything else

    def arrange(self, width: int, height: int, is_resized: bool = False) -> None:
        self.prepareGeometryChange()
        self._bounds = QRectF(0, 0, width, height)
        self.plot = QRectF(
            self.names_px, self.axis_px, max(1, width - self.names_px - _RIGHT_MARGIN_PX), max(1, height - self.axis_px)
        )
        if not (is_resized and len(self.rows.rows) > _FILL_ANY_SCREEN):
            self.rows: RowLayout = RowLayout(self.timeline, self.viewpoint, self.line_px, int(self.plot.height()))
        rows = self.rows
        # Far enough for a heading, not half a core, to lie at the top.
        least, tops = max(0, rows.height - int(self.plot.height())), [row.top - rows.pinned_px for row in rows.headings]
        self.max_scroll_px = next((top for top in tops if top >= least), least)
        is_busiest = (
            row.section is not None and row.section.group == self.timeline.busiest_group for row in rows.headings
        )
        self._first_scroll_px = next((top for top, is_it in zip(tops, is_busiest, strict=True) if is_it), 0)
        if self.viewpoint.has_many_cores and self.viewpoint.likeness and not self.viewpoint.options.by_pipe:
            # No further than it takes to have the whole of the first leader in view.
            its_rows = [
                row for row in rows.rows if row.section and row.section.group == self.viewpoint.likeness.leaders[0]
            ]
            needed = min(its_rows[0].top, its_rows[-1].bottom - self.plot.height()) if its_rows else 0
            self._first_scroll_px = next((top for top in tops if top >= needed - rows.pinned_px), 0)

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
