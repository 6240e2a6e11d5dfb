"""The figures behind the findings, for the core that holds most of the critical path, or for the selection's."""

from itertools import zip_longest
from typing import cast

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabBar

from insightlite.analysis.dependencies.audit import CoreAudit
from insightlite.analysis.rules.trace_facts import TraceFacts
from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.gui.panes.audit.turn_picture import TurnPicture
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, plain_label
from insightlite.model.selection import Selection
from insightlite.support.i18n import _
from insightlite.tables.audits import copies_table, overlaps_table, tile_loop_table, vectors_table
from insightlite.tables.levels import TreeLevel
from insightlite.tables.table import Table

COPIES, VECTORS, OVERLAP, LOOP = range(4)
_TABLES = (copies_table, vectors_table, overlaps_table, tile_loop_table)


class AuditPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._audit: CoreAudit | None = None
        self._tables: list[Table] = []
        self.tabs, self._core, self.note = QTabBar(drawBase=False), ElidedLabel(), plain_label(wrap=True)
        self.note.setContentsMargins(8, 2, 8, 4)
        self.trees = [FigureTree(services, None if page == LOOP else 1) for page in range(len(_TABLES))]
        self._pages = QStackedWidget()
        for tree, title in zip(self.trees, (_("Copies"), _("Vector"), _("Overlap"), _("Tile loop")), strict=True):
            tree.row_chosen.connect(self._choose)
            self.tabs.addTab(title)
            self._pages.addWidget(tree)
        head = QHBoxLayout()
        head.setContentsMargins(0, 2, 8, 0)
        head.setSpacing(12)
        head.addWidget(self.tabs)
        head.addWidget(self._core, 1)
        self.column.addLayout(head)
        self.turn = TurnPicture(services)
        self.turn.clicked.connect(self._zoom_to_turn)
        self.column.addWidget(self.turn)
        self.column.addWidget(self.note)
        self.column.addWidget(self._pages, 1)
        self.tabs.currentChanged.connect(self._show_page)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.diagnosed, self.reset), (state.selection_changed, self._follow_selection)]

    def reset(self) -> None:
        self.services.jobs.cancel(self)
        self._show(None)
        self._follow_selection()

    @property
    def _facts(self) -> TraceFacts | None:
        return self.state.diagnosis.facts if self.state and self.state.diagnosis else None

    def _follow_selection(self) -> None:
        if not (self.state and self._facts):
            return
        analysis = self.state.analysis
        group = analysis.audited_core(self.state.selection)
        if group is None or (self._audit and self._audit.group == group):
            self.services.jobs.cancel(self)
        else:
            self.services.jobs.start(self, lambda checkpoint: analysis.audit(group, checkpoint), self._show)

    def _show(self, audit: CoreAudit | None) -> None:
        self._audit, facts = audit, self._facts
        self._tables = [make(facts, audit) for make in _TABLES] if audit and facts else []
        self._core.setText(facts.timeline.groups[audit.group].name if audit and facts else "")
        for tree, table in zip_longest(self.trees, self._tables):
            tree.show_table(table)
        if audit and facts and audit.loop:
            self.turn.show_turn(facts.program, audit.loop)
        else:
            self.turn.rows = []  # they would keep a closed profile's files mapped
        self._show_page()

    def _zoom_to_turn(self) -> None:
        if self.state and self._audit and self._audit.loop:
            self.state.camera.lane_revealed.emit(self._audit.loop.lane)
            self.state.camera.range_zoomed.emit(*self.turn.turn_ps)

    def _show_page(self) -> None:
        page = self.tabs.currentIndex()
        self._pages.setCurrentIndex(page)
        self.turn.setVisible(page == LOOP and bool(self._audit and self._audit.loop))
        self.note.setText(self._tables[page].note if self._tables else _("The audit appears after the diagnosis."))
        self.note.setVisible(bool(self.note.text()))

    def _choose(self, rows: TreeLevel, row: int) -> None:
        state, result, facts, page = self.state, self._audit, self._facts, self.tabs.currentIndex()
        if not (state and result and facts):
            return
        if page == LOOP:
            state.select(
                Selection(
                    frozenset(facts.timeline.lanes_of_group[result.group]), *cast(tuple[int, int], rows.key(row))
                ),
                by_hand=False,
            )
        elif page == OVERLAP:
            state.select(Selection(frozenset(result.overlaps[row][:2])), by_hand=False)
        else:
            entry = (result.copies if page == COPIES else result.vectors)[row]
            state.highlighter.show_sites(entry.name, np.isin(np.arange(len(facts.timeline.sites)), entry.sites))
            if entry.place.line != NO_LINE:
                state.code.focus_line(facts.attribution.frames[entry.place.line])
