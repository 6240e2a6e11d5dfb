"""A sortable tree of numbers, with bars behind the shares."""

from collections.abc import Hashable, Iterator, Sequence

from PySide6.QtCore import QModelIndex, Qt, Signal, Slot
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QTreeView

from insightlite.gui.services import Services
from insightlite.gui.widgets.cell_painter import PADDING_PX, CellPainter
from insightlite.gui.widgets.rows import Column, Rows
from insightlite.gui.widgets.tree_model import ROOT, Index, TreeModel

_MIN_NAME_PX = 110


class FigureTree(QTreeView):
    row_chosen = Signal(object, int)  # the level's Rows and the row, by mouse or keyboard

    def __init__(self, services: Services, columns: Sequence[Column], sort_column: int) -> None:
        super().__init__()
        self.tree_model = TreeModel(columns, self)
        self._opened: dict[tuple[Hashable, ...], bool] = {}  # what the user opened or closed, by path of keys
        self._is_restoring = False
        self.setModel(self.tree_model)
        self.setItemDelegate(CellPainter(services, self, self.tree_model))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUniformRowHeights(True)
        self.setIndentation(12)
        self.setAllColumnsShowFocus(True)
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setSortIndicator(sort_column, Qt.SortOrder.DescendingOrder)
        self.setSortingEnabled(True)
        header.setSortIndicatorShown(False)
        self._sort_column = sort_column
        header.sortIndicatorChanged.connect(self._sort_largest_first)
        for index, column in enumerate(columns[1:], 1):
            widths = (self.fontMetrics().horizontalAdvance(text) for text in (column.sample, f"▾ {column.title}"))
            header.resizeSection(index, max(widths) + 2 * PADDING_PX + 2)
        self.expanded.connect(self._note_opened)
        self.collapsed.connect(self._note_opened)

    def show_rows(self, rows: Rows, open_by_default: Sequence[tuple[Hashable, ...]] = ()) -> None:
        self.tree_model.set_rows(rows)
        wanted = {path for path, is_open in {**dict.fromkeys(open_by_default, True), **self._opened}.items() if is_open}
        self._is_restoring = True
        for index in self._find(wanted, ROOT, ()) if wanted else ():
            self.expand(index)
        self._is_restoring = False

    def forget_opened(self) -> None:
        self._opened.clear()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        # Gaining the focus makes the first row current, with none before it; that is no choice.
        if current.isValid() and previous.isValid():
            self.row_chosen.emit(*self.tree_model.locate(current))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        before = self.currentIndex()
        super().mousePressEvent(event)
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and index == self.currentIndex() and (index == before or not before.isValid()):
            self.row_chosen.emit(*self.tree_model.locate(index))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        others = self.header().length() - self.columnWidth(0)
        self.setColumnWidth(0, max(_MIN_NAME_PX, self.viewport().width() - others))

    @Slot(int, Qt.SortOrder)
    def _sort_largest_first(self, column: int, order: Qt.SortOrder) -> None:
        is_new, self._sort_column = column != self._sort_column, column
        if is_new and column and order == Qt.SortOrder.AscendingOrder:
            self.sortByColumn(column, Qt.SortOrder.DescendingOrder)

    def _find(
        self, paths: set[tuple[Hashable, ...]], parent: Index, above: tuple[Hashable, ...]
    ) -> Iterator[QModelIndex]:
        if not any(len(path) > len(above) and path[: len(above)] == above for path in paths):
            return
        for position in range(self.tree_model.rowCount(parent)):
            index = self.tree_model.index(position, 0, parent)
            rows, row = self.tree_model.locate(index)
            if (path := (*above, rows.key(row))) in paths:
                yield index
                yield from self._find(paths, index, path)

    @Slot(QModelIndex)
    def _note_opened(self, index: QModelIndex) -> None:
        if self._is_restoring:
            return
        path: tuple[Hashable, ...] = ()
        step = index
        while step.isValid():
            rows, row = self.tree_model.locate(step)
            path, step = (rows.key(row), *path), step.parent()
        self._opened[path] = self.isExpanded(index)
