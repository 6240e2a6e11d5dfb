"""One steady turn of the tile loop: its pipes and waits, beside the ideal in which all pipes overlap."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from insightlite.analysis.dependencies.pipeline import TileLoop, working_tracks
from insightlite.analysis.dependencies.program import Program
from insightlite.analysis.drawing.pixels import Scale, occupancy
from insightlite.gui.panes.timeline.track_picture import Strip, levels_of
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import tooltip
from insightlite.model.timeline import EventClass, Track
from insightlite.support.i18n import _
from insightlite.wording import numbers
from insightlite.wording.palette import pipe_colour

_MARGIN_PX, _GAP_PX = 8, 14


class TurnRow(NamedTuple):
    pipe: str
    work: Track
    waits: Track | None
    work_ps: int


class TurnPicture(QWidget):
    """Both halves have one scale."""

    clicked = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services, self._line_px = services, self.fontMetrics().height() + 2
        self.rows: list[TurnRow] = []
        self.turn_ps, self.period_ps, self.ideal_ps = (0, 1), 0, 0
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        meaning = _("Grey is waiting. Ideally all pipes overlap, and the busiest sets the pace. A click zooms to it.")
        self.setToolTip(tooltip(meaning))

    def show_turn(self, program: Program, loop: TileLoop) -> None:
        timeline, self.turn_ps = program.timeline, loop.steady_turn_ps
        self.period_ps, self.ideal_ps = loop.period_ps, loop.work_per_tile_ps  # medians, as in the sentence below
        self.rows = [
            TurnRow(
                timeline.lanes[track.lane].name,
                track,
                timeline.tracks[track.lane].get(EventClass.WAIT),
                int(np.diff(track.covered_until(np.array(self.turn_ps)))[0]),
            )
            for track in sorted(working_tracks(program, timeline.lanes[loop.lane].group), key=lambda t: t.lane)
        ]
        self.setFixedHeight((len(self.rows) + 1) * self._line_px + 6)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line_px, (from_ps, to_ps) = self._services.theme, self._line_px, self.turn_ps
        if not self.rows or to_ps <= from_ps:
            return
        left = 2 * _MARGIN_PX + max(self.fontMetrics().horizontalAdvance(row.pipe) for row in self.rows)
        ideal = _("Ideal: {time}").format(time=numbers.duration(self.ideal_ps))
        room_px = self.width() - left - _MARGIN_PX - _GAP_PX
        real_px = round(room_px * (to_ps - from_ps) / (to_ps - from_ps + self.ideal_ps))
        scale = Scale(from_ps, to_ps, max(1, min(real_px, room_px - self.fontMetrics().horizontalAdvance(ideal))))
        ideal_left = left + scale.width_px + _GAP_PX
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.text))
            real = _("One turn: {time}").format(time=numbers.duration(self.period_ps))
            for x, text in ((left, real), (ideal_left, ideal)):
                painter.drawText(QRectF(x, 0, self.width(), line_px), Qt.AlignmentFlag.AlignVCenter, text)
            for index, row in enumerate(self.rows, 1):
                area, colour = QRectF(left, index * line_px + 2, scale.width_px, line_px - 3), pipe_colour(row.pipe)
                name_area = QRectF(_MARGIN_PX, area.top() - 2, left, line_px)
                painter.drawText(name_area, Qt.AlignmentFlag.AlignVCenter, row.pipe)
                painter.fillRect(area, QColor(theme.stripe))
                if row.waits:
                    waits = Strip(levels_of(occupancy(row.waits, scale)), theme.wait)
                    waits.draw(painter, area.adjusted(0, 4, 0, -4), as_shapes=False)
                Strip(levels_of(occupancy(row.work, scale)), colour).draw(painter, area, as_shapes=False)
                packed = QRectF(
                    ideal_left, area.top(), min(row.work_ps, self.ideal_ps) / scale.ps_per_px, area.height()
                )
                painter.fillRect(packed, QColor(colour))
            painter.setPen(QPen(QColor(theme.muted), 1, Qt.PenStyle.DashLine))
            xs = (left, left + scale.width_px, ideal_left, ideal_left + self.ideal_ps / scale.ps_per_px)
            painter.drawLines([QLineF(x, line_px, x, self.height() - 4) for x in xs])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()
