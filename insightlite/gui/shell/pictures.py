"""Widgets as pictures. The window's export and `insightlite screenshot` both come here."""

from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtCore import QBuffer, QIODevice, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QDockWidget, QGraphicsView, QWidget

from insightlite.gui.panes.pane import Pane
from insightlite.support.errors import InputError
from insightlite.support.i18n import _

_WRAP = Qt.TextFlag.TextWordWrap


def picture_of(widget: QWidget, scale: int) -> QImage:
    """Drawn anew at `scale` pixels a point, not enlarged."""
    image = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    if image.isNull():
        raise InputError(_("there is not enough memory for a picture of this size"))
    image.setDevicePixelRatio(scale)
    widget.render(image)
    image.setDevicePixelRatio(1)
    return image


def window_picture(window: QWidget, scale: int) -> QImage:
    """Floating panes are put below the window, so that none is lost."""
    floating = [dock for dock in window.findChildren(QDockWidget) if dock.isFloating() and dock.isVisible()]
    return _stacked([picture_of(widget, scale) for widget in (window, *floating)], window)


def pane_picture(pane: Pane, scale: int) -> QImage:
    with pane.showing_warnings():
        return picture_of(pane, scale)


def _stacked(images: list[QImage], window: QWidget) -> QImage:
    if len(images) == 1:
        return images[0]
    whole = QImage(max(image.width() for image in images), sum(image.height() for image in images), images[0].format())
    whole.fill(window.palette().window().color())
    with QPainter(whole) as painter:
        for image, bottom in zip(images, accumulate(image.height() for image in images), strict=True):
            painter.drawImage(0, bottom - image.height(), image)
    return whole


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg_of(view: QGraphicsView, warnings: Sequence[str]) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator()
    area = QRect(0, 0, view.viewport().width(), view.viewport().height())
    generator.setOutputDevice(buffer)
    text = "\n".join(warnings)
    caveat = view.fontMetrics().boundingRect(area.adjusted(8, area.height() + 4, -8, area.height()), _WRAP, text)
    whole = area.adjusted(0, 0, 0, caveat.height() + 8 if text else 0)
    generator.setSize(whole.size())
    generator.setViewBox(whole)
    generator.setResolution(view.logicalDpiX())
    generator.setTitle(_("Timeline"))
    generator.setDescription("insightlite")
    with QPainter(generator) as painter:
        painter.fillRect(whole, view.backgroundBrush())
        painter.setFont(view.font())
        painter.setPen(view.palette().text().color())
        painter.drawText(caveat.adjusted(0, 0, 4, 0), _WRAP, text)
        view.scene().render(painter, QRectF(area), QRectF(area))
    return bytes(buffer.data().data())
