"""The shares of compute, transfer, scalar and waiting, as one bar with a legend."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import tooltip
from insightlite.model.timeline import Role
from insightlite.support.i18n import _
from insightlite.wording import numbers
from insightlite.wording.palette import role_colour

_BAR_PX, _CHIP_PX, _GAP_PX = 8, 8, 4
_UNCLIPPED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip  # Chinese is taller than the font


class ShareBar(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.shares: dict[Role | None, float] = {}
        self.setFixedHeight(_BAR_PX + _GAP_PX + self.fontMetrics().height())
        self.setToolTip(
            tooltip(_("Compute, transfer, scalar and waiting, as shares of all pipes' time. Stubs are left out."))
        )

    def set_shares(self, shares: dict[Role | None, float]) -> None:
        self.shares = shares
        self.setVisible(bool(shares))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics = self._services.theme, self.fontMetrics()
        labels = [
            f"{numbers.share_name(role)} {'<1%' if 0 < share < 0.005 else format(share, '.0%')}"
            for role, share in self.shares.items()
        ]
        widths = [_CHIP_PX + _GAP_PX + metrics.horizontalAdvance(label) for label in labels]
        if sum(widths) + len(widths) * _GAP_PX > self.width():  # too narrow for the names; the tooltip has them
            labels = [label.rpartition(" ")[2] for label in labels]
            widths = [_CHIP_PX + _GAP_PX + metrics.horizontalAdvance(label) for label in labels]
        title = _("Pipe time")
        has_room = metrics.horizontalAdvance(title) + sum(widths) + len(widths) * _GAP_PX <= self.width()
        title_px = metrics.horizontalAdvance(title) if has_room else 0
        spacing = min(24.0, max(_GAP_PX, (self.width() - title_px - sum(widths)) / max(1, len(widths))))
        bar_x, label_x = 0.0, title_px + spacing if has_room else title_px
        top, height = _BAR_PX + _GAP_PX, metrics.height()
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.muted))
            painter.drawText(
                QRectF(0, top, title_px + 1, height), _UNCLIPPED | Qt.AlignmentFlag.AlignLeft, title if has_room else ""
            )
            painter.setPen(QColor(theme.text))
            for (role, share), label, width in zip(self.shares.items(), labels, widths, strict=True):
                colour = QColor(role_colour(role) if role else theme.wait)
                painter.fillRect(QRectF(bar_x, 0, share * self.width(), _BAR_PX), colour)
                painter.fillRect(QRectF(label_x, top + (height - _CHIP_PX) / 2, _CHIP_PX, _CHIP_PX), colour)
                painter.drawText(
                    QRectF(label_x, top, width + 1, height), _UNCLIPPED | Qt.AlignmentFlag.AlignRight, label
                )
                bar_x += share * self.width()
                label_x += width + spacing
