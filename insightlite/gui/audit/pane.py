"""The figures behind the findings, for the core that holds most of the critical path, or for the selection's."""

from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabBar

from insightlite.analysis.attribution import NO_LINE
from insightlite.analysis.audit import SAMPLES_PER_SITE, Audit, audit
from insightlite.analysis.findings.trace_facts import TraceFacts
from insightlite.analysis.pipeline import Overlap, TileLoop, overlaps, tile_loop
from insightlite.gui.jobs import Checkpoint
from insightlite.gui.pane import Connections, Pane
from insightlite.gui.services import Services
from insightlite.gui.state import ProfileState
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, plain_label
from insightlite.model.fields import Unit
from insightlite.model.selection import Selection
from insightlite.output import cells, numbers, phrases
from insightlite.output.pipeline_phrases import loop_text
from insightlite.output.rows import Cell, Column, ListedRows, NoRows, Rows
from insightlite.support.i18n import _

COPIES, VECTORS, OVERLAP, LOOP = range(4)
_ODD_TILES_LISTED = 500


class _CoreAudit(NamedTuple):
    group: int
    copies: list[Audit]
    vectors: list[Audit]
    overlaps: list[Overlap]
    loop: TileLoop | None


def _columns() -> list[list[Column]]:
    common = [
        Column(_("Line"), ""),
        Column(_("Critical"), _("Its share of the critical path. What is hidden behind the bound costs nothing."), "%"),
        Column(_("Count"), _("Instructions executed on this core.")),
    ]
    return [
        [
            *common,
            Column(_("Bytes"), _("Of one copy, on average."), "B"),
            Column(_("GiB/s"), _("Bytes over the copies' own time.")),
            Column(_("Aligned"), _("The copies whose GM address and rows are multiples of 512 B."), "%"),
        ],
        [
            *common,
            Column(_("Lanes"), _("The vector lanes that the mask leaves on."), "%"),
            Column(_("Repeats"), _("Of 256 B each, in one instruction.")),
            Column(
                _("Bank ways"), _("The most blocks of one repeat in one UB bank group. Two aligned sources give 2.")
            ),
        ],
        [
            Column(_("Pipes"), ""),
            Column(_("Hidden"), _("How much of the less busy pipe's work runs while the busier one works too."), "%"),
            Column(_("Together"), _("The time in which both work."), "µs"),
        ],
        [Column(_("Part"), ""), Column(_("Time"), _("A click selects it in the timeline."), "µs")],
    ]


class AuditPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._audit: _CoreAudit | None = None
        self._ranges: list[tuple[int, int]] = []
        self.tabs, self._core, self.note = QTabBar(drawBase=False), ElidedLabel(), plain_label(wrap=True)
        self.note.setContentsMargins(8, 2, 8, 4)
        self.trees = [
            FigureTree(services, columns, 1 if page != LOOP else None) for page, columns in enumerate(_columns())
        ]
        self._pages = QStackedWidget()
        for tree, title in zip(self.trees, (_("Copies"), _("Vector"), _("Overlap"), _("Tile loop")), strict=True):
            tree.setRootIsDecorated(False)
            tree.row_chosen.connect(self._choose)
            self.tabs.addTab(title)
            self._pages.addWidget(tree)
        head = QHBoxLayout()
        head.setContentsMargins(0, 2, 8, 0)
        head.setSpacing(12)
        head.addWidget(self.tabs)
        head.addWidget(self._core, 1)
        self.column.addLayout(head)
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
        if not (self.state and (facts := self._facts)):
            return
        groups = {
            facts.timeline.lanes[lane].group for lane in self.state.selection.lanes or ()
        } & facts.timeline.group_spans_ps.keys()
        group = facts.core if not groups or facts.core in groups else min(groups)

        def work(checkpoint: Checkpoint) -> _CoreAudit:
            entries = [e for e in audit(facts.program, facts.attribution, [group], checkpoint) if e.has_figures]
            copies, vectors = [entry for entry in entries if entry.copies], [entry for entry in entries if entry.uses]
            return _CoreAudit(group, copies, vectors, overlaps(facts.program, group), tile_loop(facts.program, group))

        if self._audit and self._audit.group == group:
            self.services.jobs.cancel(self)
        else:
            self.services.jobs.start(self, work, self._show)

    def _show(self, result: _CoreAudit | None) -> None:
        self._audit, facts = result, self._facts
        rows: list[Rows] = [NoRows()] * len(self.trees)
        if result and facts:
            lanes = facts.timeline.lanes
            pairs = [
                [
                    Cell(_("{} behind {}").format(lanes[each.second].name, lanes[each.first].name)),
                    cells.share(each.share),
                    cells.duration(each.time_ps),
                ]
                for each in result.overlaps
            ]
            entries = ([_entry_row(facts, entry) for entry in part] for part in (result.copies, result.vectors))
            rows = [*map(ListedRows, entries), ListedRows(pairs), ListedRows(self._loop_rows(result.loop))]
        self._core.setText(facts.timeline.groups[result.group].name if result and facts else "")
        for tree, its_rows in zip(self.trees, rows, strict=True):
            tree.show_rows(its_rows)
        self._show_page()

    def _loop_rows(self, loop: TileLoop | None) -> list[list[Cell]]:
        if loop is None:
            return []
        ends = loop.ends_ps.tolist()
        parts = {
            _("Prologue and first tile"): (ends[0] - loop.prologue_ps, ends[0]),
            _("Steady state"): (ends[0], ends[-1]),
            _("Drain"): (ends[-1], ends[-1] + loop.drain_ps),
            **{
                _("Odd tile {number}").format(number=k + 1): (ends[k - 1], ends[k])
                for k in loop.odd_tiles[:_ODD_TILES_LISTED]
            },
        }
        self._ranges = list(parts.values())
        return [[Cell(name), cells.duration(end - start)] for name, (start, end) in parts.items()]

    def _show_page(self) -> None:
        page, result, facts = self.tabs.currentIndex(), self._audit, self._facts
        self._pages.setCurrentIndex(page)
        if not (result and facts):
            note = _("The audit appears after the diagnosis.")
        elif page == LOOP:
            note = (
                loop_text(facts.timeline, result.loop)
                if result.loop
                else _("No copy or computation repeats three times.")
            )
        elif page == OVERLAP:
            note = ""
        elif not (entries := result.copies if page == COPIES else result.vectors):
            note = _("This core has no such instructions, or the trace lacks their operands.")
        else:
            note = _("≈ is from {count} executions of each instruction.").format(count=SAMPLES_PER_SITE)
            note *= any(entry.is_sampled for entry in entries)
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def _choose(self, rows: Rows, row: int) -> None:
        state, result, facts, page = self.state, self._audit, self._facts, self.tabs.currentIndex()
        if not (state and result and facts):
            return
        if page == LOOP:
            state.select(
                Selection(frozenset(facts.timeline.lanes_of_group[result.group]), *self._ranges[row]), by_hand=False
            )
        elif page == OVERLAP:
            state.select(Selection(frozenset(result.overlaps[row][:2])), by_hand=False)
        else:
            entry = (result.copies if page == COPIES else result.vectors)[row]
            state.highlight_sites(entry.name, np.isin(np.arange(len(facts.timeline.sites)), entry.sites))
            if entry.place.line != NO_LINE:
                state.focus_line(facts.attribution.frames[entry.place.line])


def _entry_row(facts: TraceFacts, entry: Audit) -> list[Cell]:
    def figure(value: float | None, unit: Unit) -> Cell:
        text = numbers.short(value) if value is not None and unit is Unit.UNKNOWN else numbers.quantity(value, unit)
        scaled = None if value is None else value * numbers.unit_factor(unit)
        return Cell("≈" * (entry.is_sampled and value is not None) + text, is_muted=value is None, value=scaled)

    line, site = entry.place
    place = phrases.site_address(facts.timeline, site) if line == NO_LINE else facts.attribution.frames[line].short
    figures = (
        ((entry.bytes_per_copy, Unit.BYTES), (entry.gib_per_s, Unit.UNKNOWN), (entry.aligned_share, Unit.FRACTION))
        if entry.copies
        else ((entry.lane_use, Unit.FRACTION), (entry.repeats, Unit.UNKNOWN), (entry.bank_ways, Unit.UNKNOWN))
    )
    code = "" if line == NO_LINE else facts.profile.code.line(facts.attribution.frames[line])
    short = ":" + place.rpartition(":")[2] if line != NO_LINE and len(facts.attribution.user_files) == 1 else place
    return [
        Cell(f"{short}  {entry.name}", tip=f"{place}  {code}\n{entry.name}, {entry.pipe}", elides_end=True),
        cells.share(facts.share(facts.critical_ps(entry.sites))),
        cells.count(entry.instructions),
        *(figure(*each) for each in figures),
    ]
