"""What the run's time is made of: the critical path by pipe, as one bar with a legend."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import tooltip
from insightlite.support.i18n import _
from insightlite.wording.finding_phrases import PathPart
from insightlite.wording.palette import pipe_colour

_BAR_PX, _CHIP_PX, _GAP_PX = 8, 8, 4
_UNCLIPPED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip  # Chinese is taller than the font


class ShareBar(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.parts: list[PathPart] = []
        self._title = ""
        self.setFixedHeight(_BAR_PX + _GAP_PX + self.fontMetrics().height())

    def show_parts(self, parts: list[PathPart], has_other_lanes: bool = False) -> None:
        self.parts, self._title = parts, _("Critical, all lanes") if has_other_lanes else _("Critical")
        meaning = _("The critical path by pipe: what the run's time is made of.")
        self.setToolTip(tooltip("\n".join([meaning, *map(_label, parts)])))
        self.setVisible(bool(parts))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics, title = self._services.theme, self.fontMetrics(), self._title
        top, height = _BAR_PX + _GAP_PX, metrics.height()
        bar_x, label_x = 0.0, metrics.horizontalAdvance(title) + 3 * _GAP_PX
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.muted))
            painter.drawText(QRectF(0, top, label_x, height), _UNCLIPPED, title)
            painter.setPen(QColor(theme.text))
            for part in self.parts:
                colour = QColor(pipe_colour(part.pipe) if part.pipe else theme.wait)
                painter.fillRect(QRectF(bar_x, 0, max(1, part.share * self.width() - 1), _BAR_PX), colour)
                width = _CHIP_PX + _GAP_PX + metrics.horizontalAdvance(_label(part))
                if label_x + width <= self.width():  # the tooltip has the rest
                    painter.fillRect(QRectF(label_x, top + (height - _CHIP_PX) / 2, _CHIP_PX, _CHIP_PX), colour)
                    painter.drawText(QRectF(label_x + _CHIP_PX + _GAP_PX, top, width, height), _UNCLIPPED, _label(part))
                bar_x += part.share * self.width()
                label_x += width + 3 * _GAP_PX


def _label(part: PathPart) -> str:
    return f"{part.name} {part.share:.0%}"
