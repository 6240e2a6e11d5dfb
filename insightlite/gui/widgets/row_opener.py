"""Opening many rows of a tree a few at a time, since each builds a level."""

import time
from collections import deque
from collections.abc import Hashable, Iterator

from PySide6.QtCore import QModelIndex, QObject, QTimer, Signal
from PySide6.QtWidgets import QTreeView

from insightlite.gui.widgets.tree_model import ROOT, Index, TreeModel

Path = tuple[Hashable, ...]  # the keys of a row and of those above it

MOST_ROWS = 1000  # that `*` brings into view; sorting and selecting walk them all
_SLICE_S, _LEAST_IN_A_SLICE = 0.02, 8


class RowOpener(QObject):
    cut_short = Signal()

    def __init__(self, tree: QTreeView, model: TreeModel) -> None:
        super().__init__(tree)
        self._tree, self._model = tree, model
        self._waiting: Iterator[QModelIndex] = iter(())
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._open_some)
        for voids_indexes in (model.modelAboutToBeReset, model.layoutAboutToBeChanged):
            voids_indexes.connect(self._stop)

    def open_paths(self, paths: set[Path]) -> None:
        self._waiting = self._at(paths, {path[:-1] for path in paths}, ROOT, ())
        self._open_some()

    def open_all_under(self, parent: QModelIndex) -> None:
        self._waiting = self._level_by_level(parent)
        self._open_some()

    def _stop(self) -> None:
        self._timer.stop()
        self._waiting = iter(())

    def _open_some(self) -> None:
        due = time.monotonic() + _SLICE_S
        for count, index in enumerate(self._waiting, 1):
            self._tree.expand(index)
            if count >= _LEAST_IN_A_SLICE and time.monotonic() > due:
                self._timer.start()
                return

    def _at(self, paths: set[Path], parents: set[Path], parent: Index, above: Path) -> Iterator[QModelIndex]:
        for position in range(self._model.rowCount(parent) if above in parents else 0):
            rows, row = self._model.locate(index := self._model.index(position, 0, parent))
            if (path := (*above, rows.key(row))) in paths:
                yield index
                yield from self._at(paths, parents, index, path)

    def _level_by_level(self, top: QModelIndex) -> Iterator[QModelIndex]:
        model, parents, shown = self._model, deque([top]), 0
        while parents:
            parent = parents.popleft()
            for index in (model.index(position, 0, parent) for position in range(model.rowCount(parent))):
                if model.hasChildren(index):
                    if shown >= MOST_ROWS:
                        self.cut_short.emit()
                        return
                    yield index
                    shown += model.rowCount(index)
                    parents.append(index)
