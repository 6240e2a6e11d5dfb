"""A tree model that costs the same for ten rows and ten million.

It sorts an index array, hands rows to the view a page at a time, and builds a level when it is opened.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractItemModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from insightlite.gui.widgets.labels import bounded, tooltip
from insightlite.tables.levels import Cell, Heading, NoRows, TreeLevel

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
PAGE_ROWS = 200
_MAX_CACHED_CELLS = 5000

_Role = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass
class _Level:
    id: int
    rows: TreeLevel
    parent: "_Level | None"
    parent_row: int
    order: NDArray[np.intp]  # the row at each position
    shown: int
    children: dict[int, "_Level"] = field(default_factory=dict)  # by row
    position: int = 0  # of the parent row


class Snapshot(NamedTuple):
    """Some rows in their order, safe to read on another thread."""

    rows: TreeLevel
    order: NDArray[np.intp]
    children: dict[int, "Snapshot"]  # by row


class TreeModel(QAbstractItemModel):
    def __init__(self, columns: Sequence[Heading], parent: QObject) -> None:
        super().__init__(parent)
        self.columns = columns
        self._sort: tuple[int, bool] | None = None  # column, descending
        self._levels: list[_Level] = []
        self.set_rows(NoRows())

    def set_rows(self, rows: TreeLevel, columns: Sequence[Heading] | None = None) -> None:
        self.beginResetModel()
        self.columns = columns or self.columns
        if self._sort and self._sort[0] >= len(self.columns):
            self._sort = None
        self._levels = []
        self._cells: dict[tuple[int, int, int], Cell] = {}
        self._add_level(rows, None, 0)
        self.endResetModel()

    @property
    def level_count(self) -> int:
        return len(self._levels)

    def snapshot(self, is_open: Callable[[QModelIndex], bool], level: _Level | None = None) -> Snapshot:
        level = level or self._levels[0]
        position_of = {row: at for at, row in enumerate(level.order[: level.shown].tolist())}
        opened = (
            row
            for row in level.children
            if row in position_of and is_open(self.createIndex(position_of[row], 0, level.id))
        )
        return Snapshot(level.rows, level.order, {row: self.snapshot(is_open, level.children[row]) for row in opened})

    def index_of_row(self, row: int, furthest: int) -> QModelIndex:
        """Of the top level. It hands the view the pages up to there."""
        level = self._levels[0]
        position = int(np.flatnonzero(level.order == row)[0])
        if position <= furthest:
            self._show_up_to(ROOT, level, position + PAGE_ROWS // 2)
        return self.index(position, 0)

    def locate(self, index: Index) -> tuple[TreeLevel, int]:
        level = self._levels[index.internalId()]
        return level.rows, int(level.order[index.row()])

    def positions_of(self, index: Index) -> list[int]:
        """From the top level down. They sort as the rows are shown."""
        level, positions = self._levels[index.internalId()], [index.row()]
        while level.parent:
            level, positions = level.parent, [level.position, *positions]
        return positions

    def cell(self, index: Index) -> Cell:
        key = (index.internalId(), index.row(), index.column())
        if key not in self._cells:
            if len(self._cells) > _MAX_CACHED_CELLS:
                self._cells.clear()
            rows, row = self.locate(index)
            cell = rows.cell(row, key[2])
            self._cells[key] = cell if (text := bounded(cell.text)) is cell.text else cell._replace(text=text)
        return self._cells[key]

    def index(self, row: int, column: int, parent: Index = ROOT) -> QModelIndex:
        level = self._level_under(parent)
        if level is None or not (0 <= row < level.shown and 0 <= column < len(self.columns)):
            return QModelIndex()
        return self.createIndex(row, column, level.id)

    def parent(self, index: Index = ROOT) -> QModelIndex:  # type: ignore[override]
        level = self._levels[index.internalId()] if index.isValid() else None
        return self.createIndex(level.position, 0, level.parent.id) if level and level.parent else QModelIndex()

    def rowCount(self, parent: Index = ROOT) -> int:
        level = self._level_under(parent)
        return level.shown if level else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def hasChildren(self, parent: Index = ROOT) -> bool:
        if not parent.isValid():
            return self._levels[0].shown > 0
        rows, row = self.locate(parent)
        return parent.column() == 0 and rows.has_children(row)

    def canFetchMore(self, parent: Index) -> bool:
        level = self._level_under(parent)
        return level is not None and level.shown < len(level.order)

    def fetchMore(self, parent: Index) -> None:
        if level := self._level_under(parent):
            self._show_up_to(parent, level, level.shown + PAGE_ROWS)

    def _show_up_to(self, parent: Index, level: _Level, count: int) -> None:
        if level.shown < (shown := min(len(level.order), count)):
            self.beginInsertRows(parent, level.shown, shown - 1)
            level.shown = shown
            self.endInsertRows()

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        if role == _Role.DisplayRole:
            return self.cell(index).text
        if role == _Role.ToolTipRole:
            cell = self.cell(index)
            return tooltip(cell.tip or (self.columns[index.column()].definition if index.column() else cell.text))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.columns):
            return None
        if role == _Role.DisplayRole:
            return self._title(section)
        if role == _Role.ToolTipRole:
            return tooltip(self.columns[section].definition)
        return (_LEFT if self.is_left(section) else _RIGHT) if role == _Role.TextAlignmentRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.layoutAboutToBeChanged.emit()
        self._sort = (column, order == Qt.SortOrder.DescendingOrder) if column >= 0 else None
        before = self.persistentIndexList()
        rows = [self.locate(index)[1] for index in before]
        positions = {}
        self._cells.clear()
        for level in self._levels:
            level.order = self._order_of(level.rows)
            positions[level.id] = {row: at for at, row in enumerate(level.order[: level.shown].tolist())}
        reachable = {0}
        for level in self._levels[1:]:  # parents come before their children
            if level.parent and level.parent.id in reachable and level.parent_row in positions[level.parent.id]:
                level.position = positions[level.parent.id][level.parent_row]
                reachable.add(level.id)
        after = [
            self.createIndex(positions[level_id][row], index.column(), level_id)
            if (level_id := index.internalId()) in reachable and row in positions[level_id]
            else QModelIndex()
            for index, row in zip(before, rows, strict=True)
        ]
        self.changePersistentIndexList(before, after)
        self.layoutChanged.emit()

    def is_left(self, column: int) -> bool:
        return column == 0 or self.columns[column].is_text

    def _title(self, section: int) -> str:
        """Qt's own sort arrow would lie on top of a right-aligned title."""
        title = self.columns[section].title
        if self._sort is None or self._sort[0] != section:
            return title
        arrow = "▾" if self._sort[1] else "▴"
        return f"{title} {arrow}" if self.is_left(section) else f"{arrow} {title}"

    def _level_under(self, parent: Index) -> _Level | None:
        if not parent.isValid():
            return self._levels[0]
        if not self.hasChildren(parent):
            return None
        level, (rows, row) = self._levels[parent.internalId()], self.locate(parent)
        if row not in level.children:
            level.children[row] = self._add_level(rows.children(row), level, row)
        level.children[row].position = parent.row()
        return level.children[row]

    def _add_level(self, rows: TreeLevel, parent: _Level | None, parent_row: int) -> _Level:
        level = _Level(len(self._levels), rows, parent, parent_row, self._order_of(rows), min(len(rows), PAGE_ROWS))
        self._levels.append(level)
        return level

    def _order_of(self, rows: TreeLevel) -> NDArray[np.intp]:
        order = np.arange(len(rows))
        if self._sort and len(rows):
            column, descending = self._sort
            keys = rows.sort_keys(column)
            if isinstance(keys, np.ndarray):
                order = np.argsort(-keys if descending else keys, kind="stable")
            else:
                order = np.array(sorted(range(len(keys)), key=keys.__getitem__, reverse=descending), np.intp)
        if tiers := rows.tiers():
            order = order[np.argsort(np.array(tiers)[order], kind="stable")]
        return order
