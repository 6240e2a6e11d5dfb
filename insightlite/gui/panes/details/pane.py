"""The basic facts, above one page of counters."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QStackedWidget, QTabBar, QVBoxLayout

from insightlite.gui.panes.details.blocks_page import BlocksPage
from insightlite.gui.panes.details.cache_page import CachePage
from insightlite.gui.panes.details.counters_page import CountersPage
from insightlite.gui.panes.details.memory_page import MemoryPage
from insightlite.gui.panes.details.page import Page
from insightlite.gui.panes.details.roofline_page import RooflinePage
from insightlite.gui.panes.details.stalls_page import StallsPage
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice, plain_label, resized, scrolled, tooltip
from insightlite.model.board import Board
from insightlite.support.i18n import N_, _
from insightlite.wording import board_phrases, phrases

_ALL_BLOCKS = -1


class _PageSpec(NamedTuple):
    title: str
    make: Callable[[Services], Page]
    has_data: Callable[[Board], object]
    metrics: str  # the collector's option that fills it
    is_usual: bool = True  # the others have no tab while they have no data


PAGES = {
    "blocks": _PageSpec(N_("Blocks"), BlocksPage, lambda board: len(board.sub_blocks), "Default"),
    "memory": _PageSpec(N_("Memory"), MemoryPage, lambda board: board.transfers, "Default"),
    "roofline": _PageSpec(N_("Roofline"), RooflinePage, lambda board: board.rooflines, "Roofline"),
    "counters": _PageSpec(N_("Counters"), CountersPage, lambda board: board.tables, "Default"),
    "cache": _PageSpec(N_("L2 map"), CachePage, lambda board: board.cache_map, "MemoryDetail", False),
    "stalls": _PageSpec(N_("Stalls"), StallsPage, lambda board: board.stalls, "PcSampling", False),
}


class DetailsPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.name, self.facts = ElidedLabel(muted=False), plain_label(muted=True, wrap=True)
        self.name.setFont(resized(self.font(), 1.15, bold=True))
        self.tabs = QTabBar()
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        self.block = QSpinBox(prefix=_("Block") + " ", minimum=_ALL_BLOCKS)
        self.block.setSpecialValueText(_("All blocks"))
        self.block.setToolTip(tooltip(_("Whose figures the page shows. A click in the heat map picks a block too.")))
        policy = self.block.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.block.setSizePolicy(policy)
        self.pages: dict[str, Page] = {}  # each is made when it is first shown
        self.notice = empty_notice()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.notice)

        head = QVBoxLayout()
        head.setContentsMargins(8, 4, 8, 2)
        head.setSpacing(1)
        head.addWidget(self.name)
        head.addWidget(self.facts)
        choices = QHBoxLayout()
        choices.setContentsMargins(0, 0, 8, 0)
        choices.addWidget(self.tabs)
        choices.addStretch()
        choices.addWidget(self.block)
        self.column.addLayout(head)
        self.column.addLayout(choices)
        self.column.addWidget(self._stack, 1)
        self.tabs.currentChanged.connect(lambda index: self.show_page(self.tabs.tabData(index)))
        self.block.valueChanged.connect(self._choose_block)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.part_chosen, self.reset)]

    def show_page(self, name: str) -> None:
        if self.state:
            self.state.memory.details_page = name
            self.reset()

    def restyle(self) -> None:
        self.reset()

    def reset(self) -> None:
        state = self.state
        if state is None or (board := state.profile.board) is None:
            return
        name = state.memory.details_page
        self.name.setText(phrases.run_title(state.profile.run))
        self.facts.setText(board_phrases.facts_text(board.facts))
        for widget in (self.tabs, self.block):
            widget.blockSignals(True)
        names = [key for key, spec in PAGES.items() if spec.is_usual or key == name or spec.has_data(board)]
        if names != [self.tabs.tabData(index) for index in range(self.tabs.count())]:
            while self.tabs.count():
                self.tabs.removeTab(0)
            for key in names:
                self.tabs.setTabData(self.tabs.addTab(_(PAGES[key].title)), key)
        self.tabs.setCurrentIndex(names.index(name))
        self.block.setMaximum(board.blocks - 1)
        self.block.setValue(_ALL_BLOCKS if state.block is None else state.block)
        for widget in (self.tabs, self.block):
            widget.blockSignals(False)

        page = self._page(name) if PAGES[name].has_data(board) else None
        if page:
            page.show_board(state, board)
        self.notice.setText(
            board_phrases.why_no_roofline(board)
            if name == "roofline"
            else board_phrases.how_to_collect(PAGES[name].metrics)
        )
        self._stack.setCurrentIndex(1 + list(self.pages).index(name) if page else 0)
        self.block.setVisible(bool(page and page.follows_block and board.blocks > 1))

    def _page(self, name: str) -> Page:
        if name not in self.pages:
            self.pages[name] = PAGES[name].make(self.services)
            self._stack.addWidget(scrolled(self.pages[name]))
        return self.pages[name]

    def _choose_block(self, block: int) -> None:
        if self.state:
            self.state.choose_block(None if block == _ALL_BLOCKS else block)
