"""The key to the timeline's shapes."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from insightlite.gui.panes.timeline.lane_painter import band, class_colour
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import tooltip
from insightlite.model.timeline import EventClass
from insightlite.support.i18n import _
from insightlite.wording import phrases
from insightlite.wording.palette import BARRIER_COLOUR, series_colour


class Legend(QWidget):
    _SWATCH_PX, _GAP_PX = 12, 4

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        metrics = self.fontMetrics()
        self._widths = [
            metrics.horizontalAdvance(phrases.class_name(c)) + self._SWATCH_PX + 3 * self._GAP_PX for c in EventClass
        ]
        self.show_path(False)
        self.setToolTip(
            tooltip(
                _(
                    "Work has its pipe's colour; the paler a pixel, the less busy it is.\n"
                    "A wait only blocks. Sync is a set flag, or in violet a barrier.\n"
                    "A note, such as a cache miss, is no instruction and is in no total.\n"
                    "A red line on a lane marks where the critical path runs through it."
                )
            )
        )

    def show_path(self, is_shown: bool, colour_by: str = "pipe") -> None:
        self._is_by_pipe = colour_by == "pipe"
        self.update()
        self._path_text = _("critical") if is_shown else ""
        path_px = self.fontMetrics().horizontalAdvance(self._path_text) + self._SWATCH_PX + 2 * self._GAP_PX
        self.setFixedSize(sum(self._widths) + (path_px if is_shown else 0), self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, x = self._services.theme, 0
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.muted))
            for event_class, width in zip(EventClass, self._widths, strict=True):
                swatch = band(event_class, QRectF(x, 0, self._SWATCH_PX, self.height()), is_note_lane=True)
                if event_class in (EventClass.SYNC, EventClass.NOTE):
                    swatch.adjust(4, 0, -4, 0)
                painter.fillRect(swatch, QColor(class_colour(event_class, "SCALAR", theme)))
                if event_class == EventClass.SYNC:
                    painter.fillRect(QRectF(swatch.right() + 2, 2, 2, self.height() - 3), QColor(BARRIER_COLOUR))
                if event_class == EventClass.WORK and not self._is_by_pipe:
                    for third in range(3):
                        painter.fillRect(swatch.adjusted(third * 4, 0, 0, 0), QColor(series_colour(third)))
                label = QRectF(x + self._SWATCH_PX + self._GAP_PX, 0, width, self.height())
                painter.drawText(label, Qt.AlignmentFlag.AlignVCenter, phrases.class_name(event_class))
                x += width
            painter.fillRect(QRectF(x, 2, self._SWATCH_PX, 3), QColor(theme.critical))
            painter.drawText(
                QRectF(self.rect()).adjusted(x + self._SWATCH_PX + self._GAP_PX, 0, 0, 0),
                Qt.AlignmentFlag.AlignVCenter,
                self._path_text,
            )
