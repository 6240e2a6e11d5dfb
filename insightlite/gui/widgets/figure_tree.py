"""A sortable tree of numbers, with bars behind the shares."""

from collections.abc import Hashable, Sequence

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    QSignalBlocker,
    Qt,
    QTimer,
    Signal,
    Slot,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QTreeView

from insightlite.gui.state.pane_memory import TreeMemory
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.cell_painter import PADDING_PX, CellPainter
from insightlite.gui.widgets.row_opener import MOST_ROWS, RowOpener
from insightlite.gui.widgets.table_export import copy_rows, export_rows
from insightlite.gui.widgets.tree_model import Index, Snapshot, TreeModel
from insightlite.support.i18n import _
from insightlite.tables.levels import Heading, NoRows, Sections, TreeLevel
from insightlite.tables.table import Table

_MOST_LEVELS_SELECTED = 50
_REFIT_MS = 60
_MAX_REVEALED = 20_000  # the view walks every row above the one it shows
_MIN_NAME_PX, _MAX_SLACK_PX, _MAX_COLUMN_PX = 140, 120, 420
_ROWS_MEASURED = 24


class FigureTree(QTreeView):
    row_chosen = Signal(object, int)  # the level and its row, by mouse or keyboard
    row_opened = Signal(QModelIndex)  # by a double-click or Enter
    menu_opening = Signal(QMenu, object, int)  # the context menu, and the level and row under it

    def __init__(self, services: Services, sort_column: int | None = None) -> None:
        super().__init__()
        self._services = services
        self.tree_model = TreeModel([], self)
        self._painter = CellPainter(services, self, self.tree_model)
        self._default_sort = (-1 if sort_column is None else sort_column, Qt.SortOrder.DescendingOrder)
        self._memory = TreeMemory(self._default_sort)
        self._is_restoring = False
        self._owes_refit = False  # until it is painted: a tree behind a tab need not be measured
        self._name_px = self.min_name_px = _MIN_NAME_PX
        self._scroll_to: int | None = None
        self.setModel(self.tree_model)
        self.setItemDelegate(self._painter)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUniformRowHeights(True)
        self.setIndentation(12)
        self.setAllColumnsShowFocus(True)
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setMinimumSectionSize(16)
        header.setSortIndicator(*self._default_sort)
        self.setSortingEnabled(True)
        header.setSortIndicatorShown(False)
        header.sortIndicatorChanged.connect(self._sort_largest_first)
        self.expanded.connect(self._note_opened)
        self.collapsed.connect(self._note_opened)
        self.doubleClicked.connect(self.row_opened)
        self._refit = QTimer(self, singleShot=True, interval=_REFIT_MS)
        self._refit.timeout.connect(self._fit_rows_in_view)
        self._opener = RowOpener(self, self.tree_model)
        self._opener.cut_short.connect(self._say_cut_short)

    def set_columns(self, columns: Sequence[Heading]) -> None:
        if columns != self.tree_model.columns:
            self.tree_model.set_rows(NoRows(), columns)
            self.sortByColumn(*self._memory.sort)

    def remember_in(self, trees: dict[str, TreeMemory], key: str, sort_column: int | None = None) -> None:
        """Keeps the sorting, the opened rows and the scroll position in a profile's memory."""
        default = self._default_sort if sort_column is None else (sort_column, Qt.SortOrder.DescendingOrder)
        if (memory := trees.setdefault(key, TreeMemory(default))) is not self._memory:
            self._memory, self._scroll_to = memory, memory.top_row
            self.tree_model.set_rows(NoRows())
            self.sortByColumn(*memory.sort)

    def show_rows(self, rows: TreeLevel, open_by_default: Sequence[tuple[Hashable, ...]] = ()) -> None:
        self._is_restoring = True
        self.tree_model.set_rows(rows)
        opened = {**dict.fromkeys(open_by_default, True), **self._memory.opened}
        self._opener.open_paths({path for path, is_open in opened.items() if is_open})
        self._fit_columns()
        self._owes_refit = True
        if len(rows):
            if self._scroll_to:
                self.doItemsLayout()
                self.verticalScrollBar().setValue(self._scroll_to)
            self._memory.top_row, self._scroll_to = self._scroll_to or 0, None
        self._is_restoring = False

    def show_table(self, table: Table | None, open_by_default: Sequence[tuple[Hashable, ...]] = ()) -> None:
        if table is None:
            self.show_rows(NoRows())
            return
        self.setRootIsDecorated(table.below is not None)
        self.set_columns(table.headings)
        self.show_rows(table, open_by_default)

    def show_sections(self, tables: Sequence[Table], opened: int) -> None:
        """Tables with the same columns, each under its title. The first few are open."""
        if tables:
            self.set_columns(tables[0].headings)
        self.show_rows(Sections([table.title for table in tables], tables), [(t.title,) for t in tables[:opened]])

    def reveal_row(self, row: int) -> None:
        """Makes a top-level row current, which is no choice of the user's."""
        with QSignalBlocker(self):
            self.setCurrentIndex(index := self.tree_model.index_of_row(row, _MAX_REVEALED))
        self.scrollTo(index, QTreeView.ScrollHint.PositionAtCenter)

    def height_for(self, rows: int) -> int:
        """In pixels, with the header."""
        return self.header().sizeHint().height() + rows * self.sizeHintForRow(0)

    def forget_opened(self) -> None:
        self._memory.opened.clear()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if self.tree_model.rowCount() and not self._is_restoring:
            self._memory.top_row = self.verticalScrollBar().value()
            if dy:
                self._refit.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy(whole=False)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.row_opened.emit(self.currentIndex())
        elif event.key() == Qt.Key.Key_Asterisk:
            self._opener.open_all_under(self.currentIndex().parent())
        else:
            super().keyPressEvent(event)

    def selectAll(self) -> None:
        """Qt takes the square of the number of opened rows for it. With many, the top rows stand for all."""
        model = self.tree_model
        if model.level_count <= _MOST_LEVELS_SELECTED:
            super().selectAll()
        else:
            self.selectionModel().select(self._top_rows(), QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _top_rows(self) -> QItemSelection:
        model = self.tree_model
        return QItemSelection(model.index(0, 0), model.index(model.rowCount() - 1, model.columnCount() - 1))

    def _say_cut_short(self) -> None:
        self._services.said.emit(
            _("About {count:,} rows are opened at once. The rest stay closed.").format(count=MOST_ROWS)
        )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(_("Copy"), lambda: self.copy(whole=False)).setEnabled(self.selectionModel().hasSelection())
        menu.addAction(_("Copy the table"), lambda: self.copy(whole=True))
        menu.addAction(_("Export as CSV…"), self.export)
        is_by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        if (index := self.currentIndex() if is_by_key else self.indexAt(event.pos())).isValid():
            self.menu_opening.emit(menu, *self.tree_model.locate(index))
        menu.popup(event.globalPos())

    def export(self) -> None:
        export_rows(self._services, self, self.tree_model.columns, [self.tree_model.snapshot(self.isExpanded)])

    def copy(self, whole: bool) -> None:
        model = self.tree_model
        selection = self.selectionModel().selection()
        whole |= model.level_count > _MOST_LEVELS_SELECTED and selection == self._top_rows()
        ranges = [] if whole else [each for each in map(selection.at, range(selection.count())) if each.left() == 0]
        chosen = (model.index(at, 0, each.parent()) for each in ranges for at in range(each.top(), each.bottom() + 1))
        located = map(model.locate, sorted(chosen, key=model.positions_of))
        parts = [Snapshot(rows, np.array([row]), {}) for rows, row in located]
        copy_rows(self._services, model.columns, parts or [model.snapshot(self.isExpanded)])

    def _fit_rows_in_view(self) -> None:
        with self._services.jobs.painting():
            self._fit_columns(grow_only=True)

    def _fit_columns(self, grow_only: bool = False) -> None:
        """To the titles and the first rows; a moment later, to all rows in view."""
        model, metrics = self.tree_model, self.fontMetrics()
        widths = [metrics.horizontalAdvance(f"▾ {column.title}") + 2 * PADDING_PX + 2 for column in model.columns]
        index = self.indexAt(QPoint(0, 0)) if grow_only else model.index(0, 0)
        for _row in range(self.viewport().height() // metrics.height() + 1 if grow_only else _ROWS_MEASURED):
            if not index.isValid():
                break
            for column in range(len(widths)):
                indent = 0 if column else self.visualRect(index).left() + 8
                cell = model.cell(model.createIndex(index.row(), column, index.internalId()))
                widths[column] = max(widths[column], indent + self._painter.width_of(cell))
            index = self.indexBelow(index)
        for column, width in enumerate(widths[1:], 1):
            self.setColumnWidth(column, max(min(width, _MAX_COLUMN_PX), self.columnWidth(column) * grow_only))
        if widths:
            self._name_px = max(widths[0], self._name_px * grow_only)
            self._fit_name()

    def _fit_name(self) -> None:
        """The name takes the room that is left, but not so much that its figures drift away from it."""
        room = self.viewport().width() - (self.header().length() - self.columnWidth(0))
        if self.header().stretchLastSection():  # then that is a text, which can use the room
            room = self._name_px
        self.setColumnWidth(0, max(min(self._name_px, self.min_name_px), min(room, self._name_px + _MAX_SLACK_PX)))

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

    def paintEvent(self, event: QPaintEvent) -> None:
        with self._services.jobs.painting():
            super().paintEvent(event)
        if self._owes_refit:
            self._owes_refit = False
            self._refit.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_name()

    @Slot(int, Qt.SortOrder)
    def _sort_largest_first(self, column: int, order: Qt.SortOrder) -> None:
        is_new, self._memory.sort = column != self._memory.sort[0], (column, order)
        is_number = 0 <= column < self.tree_model.columnCount() and not self.tree_model.is_left(column)
        if is_new and is_number and order == Qt.SortOrder.AscendingOrder:
            self.sortByColumn(column, Qt.SortOrder.DescendingOrder)
        self._fit_columns(grow_only=True)

    @Slot(QModelIndex)
    def _note_opened(self, index: QModelIndex) -> None:
        if self._is_restoring:
            return
        path: tuple[Hashable, ...] = ()
        step = index
        while step.isValid():
            rows, row = self.tree_model.locate(step)
            path, step = (rows.key(row), *path), step.parent()
        self._memory.opened[path] = self.isExpanded(index)
        self._refit.start()
