"""One track, ready to draw: a strip one pixel high that is stretched over its lane, and some labels."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QStaticText

from insightlite.analysis.drawing.pixels import MIN_BOX_PX, NO_BOXES, Boxes, Scale, boxes, occupancy, owners
from insightlite.gui.panes.timeline.colouring import SiteColours
from insightlite.model.timeline import EventClass, Sites, Track

_FORMAT = QImage.Format.Format_ARGB32_Premultiplied
_LEVELS = 32
_FAINTEST = 0.14  # a pixel that holds anything at all must be seen
_MARK_LEVEL = 18  # the least for what would be missed when faint: a lone pixel, sync and notes
_FEW_MARKS = 0.04  # of the pixels; more would make a nearly idle lane look busy
_EDGE_LEVEL = 9
_MIN_LABEL_PX = 30
_LABEL_STEP_PX = 8
_LABEL_PADDING_PX = 6
_MAX_CACHED_LABELS, _MAX_LABEL_LETTERS = 20_000, 200


class Label(NamedTuple):
    left_px: float
    text: QStaticText


class Labeller:
    """Laying text out is slow, so each name is laid out once for each step of width."""

    def __init__(self, sites: Sites, font: QFont) -> None:
        self._sites, self._font, self._metrics = sites, font, QFontMetrics(font)
        self._cache: dict[tuple[int, int], tuple[QStaticText, float] | None] = {}
        self.height_px = self._metrics.height()

    def labels(self, track: Track, found: Boxes, density: int) -> list[Label]:
        width = (found.right_px - found.left_px) // density
        wide = np.flatnonzero(width >= _MIN_LABEL_PX)
        if not len(wide):
            return []
        names = self._sites.name.take(track.site.take(found.index[wide]))
        steps = np.minimum((width[wide] - _LABEL_PADDING_PX) // _LABEL_STEP_PX, 40)
        centres = (found.left_px[wide] + found.right_px[wide]) / (2 * density)
        if len(self._cache) > _MAX_CACHED_LABELS:
            self._cache.clear()
        labels = []
        for key, centre in zip(zip(names.tolist(), steps.tolist(), strict=True), centres.tolist(), strict=True):
            if key not in self._cache:
                self._cache[key] = self._lay_out(*key)
            if laid_out := self._cache[key]:
                labels.append(Label(round(centre - laid_out[1]), laid_out[0]))
        return labels

    def _lay_out(self, name: int, steps: int) -> tuple[QStaticText, float] | None:
        whole = self._sites.names[name][:_MAX_LABEL_LETTERS]
        shown = self._metrics.elidedText(whole, Qt.TextElideMode.ElideRight, steps * _LABEL_STEP_PX)
        if len(shown) < 3 and shown != whole:
            return None
        text = QStaticText(shown)
        text.setTextFormat(Qt.TextFormat.PlainText)
        text.prepare(font=self._font)
        return text, self._metrics.horizontalAdvance(shown) / 2


def levels_of(fractions: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.fmax(fractions * (_LEVELS - 1) + 1.5, 0).astype(np.intp)  # fmax turns NaN into 0


class Strip:
    """A level for each pixel: 0 is empty, and the rest go from faint to full."""

    def __init__(
        self, levels: NDArray[np.intp], colour: str | tuple[str, ...], which: NDArray[np.intp] | None = None
    ) -> None:
        """With several colours, `which` picks one for each pixel. Levels in several rows make bands."""
        shades = _shades(colour) if isinstance(colour, str) else _shade_table(colour)
        # The image does not own its memory.
        self._pixels = shades.take(levels if which is None else which * (_LEVELS + 1) + levels)
        self._image = QImage(self._pixels.data, levels.shape[-1], len(np.atleast_2d(levels)), _FORMAT)

    def draw(self, painter: QPainter, area: QRectF, as_shapes: bool) -> None:
        if not as_shapes:
            painter.drawImage(area, self._image)
            return
        step, height = area.width() / self._image.width(), area.height() / self._image.height()
        for row, pixels in enumerate(np.atleast_2d(self._pixels)):
            edges = [0, *(np.flatnonzero(np.diff(pixels)) + 1).tolist(), len(pixels)]
            for left, right in pairwise(edges):
                if pixels[left]:
                    box = QRectF(area.left() + left * step, area.top() + row * height, (right - left) * step, height)
                    painter.fillRect(box, self._image.pixelColor(left, row))


class TrackPicture:
    def __init__(
        self, track: Track, scale: Scale, density: int, colour: str, labeller: Labeller, by_site: SiteColours | None
    ) -> None:
        """`scale` is in device pixels, of which `density` make one point."""
        levels = levels_of(occupancy(track, scale))
        is_mark = levels > 0
        if track.event_class in (EventClass.WORK, EventClass.WAIT):
            is_mark[1:-1] &= (levels[:-2] | levels[2:]) == 0
        if np.count_nonzero(is_mark) < _FEW_MARKS * scale.width_px:
            np.maximum(levels, _MARK_LEVEL, out=levels, where=is_mark)
        found = boxes(track, scale) if track.longest_ps >= (MIN_BOX_PX - 1) * scale.ps_per_px else NO_BOXES
        self.labels: list[Label] = []
        if len(found.index):
            # A faint pixel at each edge tells neighbours apart, for no extra drawing.
            edges = np.concatenate((found.left_px, found.right_px))
            edges = edges[(edges > 0) & (edges < scale.width_px)]
            levels[edges] = np.minimum(levels[edges], _EDGE_LEVEL)
            self.labels = labeller.labels(track, found, density)
        if by_site:
            sites = owners(track, scale)
            for index, left, right in zip(*(column.tolist() for column in found), strict=True):
                sites[left:right] = track.site[index]
            self.strip = Strip(levels, by_site.colours, by_site.of_site.take(sites))
        else:
            self.strip = Strip(levels, colour)

    def draw_labels(self, painter: QPainter, left: float, top: float) -> None:
        for label in self.labels:
            painter.drawStaticText(QPointF(left + label.left_px, top), label.text)


@lru_cache(maxsize=8)
def _shade_table(colours: tuple[str, ...]) -> NDArray[np.uint32]:
    return np.concatenate([_shades(colour) for colour in colours])


@lru_cache(maxsize=256)
def _shades(colour: str) -> NDArray[np.uint32]:
    opacity = np.append(0, np.linspace(_FAINTEST, 1, _LEVELS))
    rgb = QColor(colour)
    alpha, red, green, blue = (
        np.rint(opacity * part).astype(np.uint32) for part in (255, rgb.red(), rgb.green(), rgb.blue())
    )
    shades: NDArray[np.uint32] = (alpha << 24 | red << 16 | green << 8 | blue).astype(np.uint32)
    return shades
