"""The tree of inline stacks, from the top down."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtWidgets import QCheckBox, QMenu

from insightlite.analysis.call_tree import Call, call_tree
from insightlite.analysis.figures import Figures
from insightlite.gui.pane import Connections, OnDemandPane
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.output import cells, numbers
from insightlite.output.rows import Cell, Column, NoRows, Rows
from insightlite.support.i18n import _

_FIGURES = ("inclusive_ps", "own_ps", "wait_ps", "instructions")


class _CallRows(Rows):
    def __init__(self, figures: Figures, caller: Call) -> None:
        self._figures, self.calls = figures, list(caller.callees.values())

    def __len__(self) -> int:
        return len(self.calls)

    def key(self, row: int) -> Hashable:
        return self.calls[row].frame

    def cell(self, row: int, column: int) -> Cell:
        call, figures = self.calls[row], self._figures
        if column == 0:
            if call.frame is None:
                return Cell(_("No line of yours"), is_muted=True)
            code, is_user = figures.profile.code.line(call.frame), call.frame.file in figures.attribution.user_files
            place = (
                call.frame.line if code and is_user and len(figures.attribution.user_files) == 1 else call.frame.short
            )
            return Cell(f"{place}  {code}".strip(), tip=f"{call.frame}\n{code}", is_muted=not is_user, elides_end=True)
        value = getattr(call, _FIGURES[column - 1])
        if column == len(_FIGURES):
            return cells.count(value)
        cell = (
            cells.share(value / (figures.lines.wait_ps if column == 3 else figures.lines.work_ps))
            if value
            else cells.EMPTY
        )
        cell = cell._replace(tip=_("{time}, summed over cores and pipes").format(time=numbers.duration(value)))
        return cell if column == 1 else cell._replace(bar=None)

    def sort_keys(self, column: int) -> Sequence[Any] | NDArray[Any]:
        return (
            np.array([getattr(call, _FIGURES[column - 1]) for call in self.calls])
            if column
            else [c.frame or ("", 0) for c in self.calls]
        )

    def has_children(self, row: int) -> bool:
        return bool(self.calls[row].callees)

    def children(self, row: int) -> Rows:
        return _CallRows(self._figures, self.calls[row])


class CallsPane(OnDemandPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        columns = [
            Column(_("Call"), ""),
            Column(_("Inclusive"), _("Its share of all work, with what it calls."), "%"),
            Column(_("Own"), _("Its share of all work, without the calls that are shown under it."), "%"),
            Column(_("Wait"), _("Its share of all waiting, with what it calls."), "%"),
            Column(_("Instr."), _("Instructions executed, with what it calls.")),
        ]
        self.library, self.tree = QCheckBox(_("Show library frames")), FigureTree(services, columns, 1)
        self.library.setStyleSheet("margin: 4px 8px")
        self.column.addWidget(self.library)
        self.column.addWidget(self.tree, 1)
        self.setFocusProxy(self.tree)
        self.library.clicked.connect(self.reset)
        self.tree.row_chosen.connect(self._choose)
        self.tree.menu_opening.connect(self._extend_menu)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.figures_changed, self.reset)]

    def refresh(self) -> None:
        self.services.jobs.cancel(self)
        if not (self.state and (figures := self.state.figures)):
            self.tree.show_rows(NoRows())
            return

        def done(root: Call) -> None:
            hottest: list[tuple[Hashable, ...]] = [()]
            call = root
            while call.callees:
                call = max(call.callees.values(), key=lambda callee: callee.inclusive_ps)
                hottest.append((*hottest[-1], call.frame))
            self.tree.show_rows(_CallRows(figures, root), hottest[1:])

        shows_library = self.library.isChecked()
        self.tree.remember_in(self.state.views, "call tree")
        self.services.jobs.start(self, lambda checkpoint: call_tree(figures, shows_library), done)

    def _extend_menu(self, menu: QMenu, rows: _CallRows, row: int) -> None:
        if frame := rows.calls[row].frame:
            self.offer_owner(menu, frame.file)

    def _choose(self, rows: _CallRows, row: int) -> None:
        if self.state and (frame := rows.calls[row].frame):
            self.state.focus_line(frame)
            self.state.highlight_line(frame)
