"""Drawing one cell of a `FigureTree`."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from insightlite.gui.state.services import Services
from insightlite.gui.theme import faded
from insightlite.gui.widgets.tree_model import Index, TreeModel
from insightlite.tables.levels import Cell

PADDING_PX = 4
_MIN_BAR_PX = 58
_BAR_OPACITY = {"light": 0.6, "dark": 0.55}
# Qt's flags are slow to combine in Python, and a table paints hundreds of cells.
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
_SELECTED = QStyle.StateFlag.State_Selected
_ELIDE = {False: Qt.TextElideMode.ElideMiddle, True: Qt.TextElideMode.ElideRight}


class CellPainter(QStyledItemDelegate):
    """Asks the model once a cell; the stock delegate asks for seven roles."""

    def __init__(self, services: Services, tree: QTreeView, model: TreeModel) -> None:
        super().__init__(tree)
        self._services, self._tree, self._model = services, tree, model
        bold = QFont(tree.font())
        bold.setBold(True)
        self._fonts = {False: (tree.font(), tree.fontMetrics()), True: (bold, QFontMetrics(bold))}
        self._height_px = tree.fontMetrics().height() + 5

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        cell = self._model.cell(index)
        return QSize(self.width_of(cell), self._height_px)

    def width_of(self, cell: Cell) -> int:
        text_px = self._fonts[cell.is_bold][1].horizontalAdvance(cell.text) + 2 * PADDING_PX + 2
        return text_px if cell.bar is None else max(text_px, _MIN_BAR_PX)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, theme, area = self._model.cell(index), self._services.theme, option.rect
        if _SELECTED in option.state:
            painter.fillRect(area, faded(theme.selected, 1))
        if cell.bar is not None:
            trough = QRectF(area).adjusted(2, 2, 0, -2)
            painter.fillRect(trough, faded(theme.muted, 0.1))
            trough.setWidth(trough.width() * min(cell.bar, 1))
            fill = faded(cell.colour, _BAR_OPACITY[theme.name]) if cell.colour else faded(theme.heat, 0.75)
            painter.fillRect(trough, fill)
        if cell.text:
            font, metrics = self._fonts[cell.is_bold]
            area = area.adjusted(self._indent_px(index.column()), 0, -PADDING_PX, 0)
            painter.setFont(font)
            painter.setPen(faded(theme.muted if cell.is_muted else theme.colour_of_tone(cell.tone), 1))
            text = metrics.elidedText(cell.text, _ELIDE[cell.elides_end], area.width())
            painter.drawText(area, _LEFT if self._model.is_left(index.column()) else _RIGHT, text)

    def _indent_px(self, column: int) -> int:
        return PADDING_PX if column else 2 if self._tree.rootIsDecorated() else 8
