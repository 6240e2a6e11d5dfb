"""Widgets as pictures. The window's export and `insightlite screenshot` both come here."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QRect, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from insightlite.support.errors import InputError, file_error
from insightlite.support.files import write_atomically
from insightlite.support.i18n import _


def picture_of(widget: QWidget, scale: int) -> QImage:
    """Drawn anew at `scale` pixels a point, not enlarged."""
    image = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    if image.isNull():
        raise InputError(_("there is not enough memory for a picture of this size"))
    image.setDevicePixelRatio(scale)
    widget.render(image)
    image.setDevicePixelRatio(1)
    return image


def save_png(widget: QWidget, scale: int, path: Path) -> None:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    picture_of(widget, scale).save(buffer, "PNG")  # type: ignore[call-overload]
    _save(buffer, path)


def save_svg(view: QGraphicsView, path: Path) -> None:
    buffer, generator = QBuffer(), QSvgGenerator()
    area = QRect(0, 0, view.viewport().width(), view.viewport().height())
    generator.setOutputDevice(buffer)
    generator.setSize(area.size())
    generator.setViewBox(area)
    generator.setResolution(view.logicalDpiX())
    generator.setTitle(_("Timeline"))
    generator.setDescription("insightlite")
    with QPainter(generator) as painter:
        painter.fillRect(area, view.backgroundBrush())
        view.scene().render(painter, QRectF(area), QRectF(area))
    _save(buffer, path)


def _save(buffer: QBuffer, path: Path) -> None:
    try:
        write_atomically(path, bytes(buffer.data().data()))
    except OSError as error:
        raise file_error(path, error) from error
